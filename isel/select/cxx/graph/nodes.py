"""SDNode, SDValue and SDUse. The methods of SDNode's subclasses are in the files beside this one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, ClassVar

from isel.cxx.arithmetic import negation
from isel.cxx.kinds import Kind, ModelKind
from isel.cxx.library.containers import Vector
from isel.cxx.library.integers import APInt
from isel.cxx.modelled import Functions, effect, lenient, mutator, spelled
from isel.cxx.places import Pointer
from isel.cxx.run.frames import Function
from isel.cxx.values import U32, U64, CxxValue, Object, Unknown, UnknownError, instance, integer, truth
from isel.dag.nodes import CONSTANTS, INTRINSICS, UNKNOWN, Node, Value
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.marks import LOCATION, Flags, Location, LocationKind
from isel.select.cxx.graph.types import TypeList, ValueType
from isel.select.reach import reaches
from isel.support.valuetypes import GLUE, shape

_FIRST_WITH_USES_AS_SDUSE = 20
_MEMORY = ("MemSDNode", "SDNode")
_LEAVES = "Constant ConstantFP GlobalAddress FrameIndex ConstantPool ExternalSymbol JumpTable BlockAddress"
_CLASSES: dict[str, tuple[str, ...]] = {
    **{f"ISD::{form}{name}": (f"{name}SDNode", "SDNode") for name in _LEAVES.split() for form in ("", "Target")},
    **{f"ISD::{form}GlobalTLSAddress": ("GlobalAddressSDNode", "SDNode") for form in ("", "Target")},
    **{
        f"ISD::{name}": (f"{name}SDNode", "SDNode")
        for name in ("Register", "RegisterMask", "BasicBlock", "MCSymbol", "TargetIndex", "AssertAlign")
    },
    "ISD::CONDCODE": ("CondCodeSDNode", "SDNode"),
    "ISD::VALUETYPE": ("VTSDNode", "SDNode"),
    "ISD::SRCVALUE": ("SrcValueSDNode", "SDNode"),
    "ISD::MDNODE_SDNODE": ("MDNodeSDNode", "SDNode"),
    "ISD::BUILD_VECTOR": ("BuildVectorSDNode", "SDNode"),
    "ISD::VECTOR_SHUFFLE": ("ShuffleVectorSDNode", "SDNode"),
    "ISD::ADDRSPACECAST": ("AddrSpaceCastSDNode", "SDNode"),
    "ISD::LOAD": ("LoadSDNode", "LSBaseSDNode", *_MEMORY),
    "ISD::STORE": ("StoreSDNode", "LSBaseSDNode", *_MEMORY),
    "ISD::MLOAD": ("MaskedLoadSDNode", "MaskedLoadStoreSDNode", *_MEMORY),
    "ISD::MSTORE": ("MaskedStoreSDNode", "MaskedLoadStoreSDNode", *_MEMORY),
    "ISD::MGATHER": ("MaskedGatherSDNode", "MaskedGatherScatterSDNode", *_MEMORY),
    "ISD::MSCATTER": ("MaskedScatterSDNode", "MaskedGatherScatterSDNode", *_MEMORY),
}
_KNOWN_CLASSES = {"MachineSDNode", "AtomicSDNode", "MemIntrinsicSDNode"}.union(*_CLASSES.values())


@lru_cache(maxsize=4096)
def _classes_of(opcode: str, has_memory: bool) -> tuple[str, ...]:
    if opcode.startswith("ISD::ATOMIC_") and opcode != "ISD::ATOMIC_FENCE":
        return ("AtomicSDNode", *_MEMORY)
    if opcode in _CLASSES or not has_memory:
        return _CLASSES.get(opcode, ("SDNode",))
    is_intrinsic = opcode in INTRINSICS or opcode == "ISD::PREFETCH" or not opcode.startswith("ISD::")
    return ("MemIntrinsicSDNode", *_MEMORY) if is_intrinsic else _MEMORY


def _is_same(first: Node | None, second: Node | None) -> bool:
    """A node that is made again, on another way through the code, has the same id."""
    return first is second or (first is not None and second is not None and first.id == second.id != "")


class NodePointer(Object):
    __slots__ = ("env", "held", "own_classes")
    is_handle = True
    by_class: ClassVar[dict[str, Functions]] = {}

    def __init__(self, env: Environment, node: Node, own_classes: tuple[str, ...] = ()) -> None:
        self.env = env
        self.held = node
        self.own_classes = own_classes  # of the target's, which it has been cast to

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodePointer) and _is_same(self.held, other.held)

    def __hash__(self) -> int:
        return hash(self.held.id or self.held)

    @property
    def node(self) -> Node:
        self.env.settle()
        node = self.held
        if node.opcode == UNKNOWN:
            raise UnknownError(f"the paste does not show {node.id or 'an operand'}")
        return node

    @property
    def classes(self) -> Sequence[str]:
        node = self.held
        if node.is_machine:
            return "MachineSDNode", "SDNode"
        return self.own_classes + _classes_of(node.opcode, bool(node.memory_operands))

    def method(self, name: str) -> Callable[..., Any] | None:
        for owner in self.classes:
            if owner in self.own_classes and (kind := self.env.scope.kind(owner, ())) and kind.own_method(name):  # type: ignore[attr-defined]
                return None
            if found := self.by_class.get(owner, _NONE).get(name):
                return found
        return (lambda pointer, *_: pointer.node) if self.held.opcode == UNKNOWN else None

    def is_a(self, kind: str) -> bool | Unknown:
        if self.node and kind in self.classes:
            return True
        if kind in _KNOWN_CLASSES:
            return False
        test = self.env.scope.callee(f"{kind}::classof", ())
        return truth(test(self)) if isinstance(test, Function) else Unknown(f"the C++ class {kind} is not modelled")

    def as_a(self, kind: Kind) -> NodePointer:
        own = tuple(name for name in getattr(kind, "lineage", ()) if name not in _KNOWN_CLASSES)
        return NodePointer(self.env, self.held, own) if own and kind.name not in _KNOWN_CLASSES else self

    def operand(self, index: CxxValue) -> NodeValue:
        operands, position = self.node.operands, integer(index)
        if not 0 <= position < len(operands):
            raise UnknownError(f"the C++ reads operand {position} of {self.node.name}, which the dump does not show")
        return NodeValue(self.env, operands[position].node, operands[position].result)

    def result(self, index: CxxValue) -> NodeValue:
        return NodeValue(self.env, self.held, integer(index))

    def constant(self) -> APInt:
        if self.node.opcode not in CONSTANTS or not isinstance(self.node.value, int):
            raise UnknownError(f"the C++ takes {self.node.name} for a ConstantSDNode")
        return APInt(shape(self.node.type).bits, self.node.value)

    def has_uses(self, values: Sequence[Value], wanted: int) -> bool | Unknown:
        context, seen = self.env.context, sum(value.uses for value in values)
        if context.dag.is_partial and seen > wanted:
            return False
        return next((count for count in map(context.use_count, values) if isinstance(count, Unknown)), seen == wanted)

    def operand_uses(self) -> Vector:
        return Vector([Use(self.env, self.held, index) for index in range(len(self.node.operands))])

    def uses(self) -> list[Use]:
        """The newest first. Being the DAG's root is a use too, by a node that no dump shows."""
        node, context = self.node, self.env.context
        for value in node.results:
            instance(context.use_count(value), int)
        if context.dag.root.node is node:
            raise UnknownError("the C++ goes through the users of the DAG's root")
        users = dict.fromkeys(user for value in node.results[::-1] for user in value.user_log[::-1] if not user.is_dead)
        places = ((user, index) for user in users for index in range(len(user.operands))[::-1])
        return [Use(self.env, user, index) for user, index in places if user.operands[index].node is node]


_NONE: Functions = {}


class NodeValue(Object):
    """An SDValue. The null one has no node."""

    __slots__ = ("env", "held", "result")
    classes: Sequence[str] = ("SDValue",)

    def __init__(self, env: Environment, node: Node | None, result: int = 0) -> None:
        self.env = env
        self.held = node
        self.result = result

    @classmethod
    def of(cls, env: Environment, value: Value) -> NodeValue:
        return cls(env, value.node, value.result)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodeValue) and self.result == other.result and _is_same(self.held, other.held)

    def __hash__(self) -> int:
        return hash((self.held and (self.held.id or self.held), self.result))

    def arrow(self) -> NodePointer:
        if self.held is None:
            raise UnknownError("the C++ uses an SDValue that has no node")
        return NodePointer(self.env, self.held)

    def pointer(self) -> NodePointer | None:
        return None if self.held is None else NodePointer(self.env, self.held)

    def truth(self) -> bool:
        return self.held is not None

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!=") and isinstance(other, NodeValue):
            return (self == other) == (operator == "==")
        return NotImplemented

    def field(self, name: str) -> Any:
        return self.pointer() if name == "Node" else U32(self.result) if name == "ResNo" else NotImplemented

    @property
    def value(self) -> Value:
        node = self.arrow().held
        self.env.settle()
        if not 0 <= self.result < len(node.types):
            raise UnknownError(f"the C++ reads result {self.result} of {node.name}, which has none")
        return node.result_value(self.result)

    @property
    def type(self) -> ValueType:
        value = self.value
        if value.type == UNKNOWN:
            raise UnknownError(f"the paste does not show the type of {value.node.id or 'an operand'}")
        return ValueType(value.type)


class Use(NodeValue):
    __slots__ = ("index", "user")
    classes = ("SDUse", "SDValue")

    def __init__(self, env: Environment, user: Node, index: int) -> None:
        super().__init__(env, user.operands[index].node, user.operands[index].result)
        self.user = user
        self.index = index


class UseIterator(Object):
    """It leads to the users, or from LLVM 20 on to the uses."""

    def __init__(self, uses: Sequence[Use], gives_uses: bool) -> None:
        self.uses = uses  # those that are left
        self.gives_uses = gives_uses

    def elements(self) -> Sequence[CxxValue]:
        return self.uses if self.gives_uses else [NodePointer(use.env, use.user) for use in self.uses]

    def pointee(self) -> CxxValue:
        return UseIterator(self.uses[:1], self.gives_uses).elements()[0]

    def until(self, end: CxxValue) -> Sequence[CxxValue]:
        return self.elements()[: len(self.uses) - len(instance(end, UseIterator).uses)]

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!="):
            return (len(self.uses) == len(instance(other, UseIterator).uses)) == (operator == "==")
        return UseIterator(self.uses[integer(other) :], self.gives_uses) if operator == "+" else NotImplemented


UseIterator.methods = spelled(
    {
        "getUse": lambda it: it.uses[0],
        "getOperandNo": lambda it: U32(it.uses[0].index),
        "atEnd empty": lambda it: not it.uses,
        "begin": lambda it: it,
        "end": lambda it: UseIterator((), it.gives_uses),
    }
)


def pointer_of(value: CxxValue) -> NodePointer:
    """An argument that must be a node, or one of its results."""
    return value.arrow() if isinstance(value, NodeValue) else instance(value, NodePointer)


def dag_value(value: CxxValue) -> Value:
    return instance(value, NodeValue).value


def _assign(field: str, convert: Callable[[Any], Any]) -> Callable[..., None]:
    def assign(pointer: NodePointer, value: CxxValue) -> None:
        if getattr(pointer.node, field) != (new := convert(value)):
            pointer.env.note_change(pointer.node)
            setattr(pointer.node, field, new)

    return effect(assign)


def _set_id(pointer: NodePointer, number: CxxValue) -> None:
    if not pointer.node.is_machine:  # for those, isel needs no mark that they are selected
        _assign("rank", integer)(pointer, number)


def _use_iterator(pointer: NodePointer, is_end: bool = False) -> UseIterator:
    return UseIterator(() if is_end else pointer.uses(), pointer.env.table.llvm >= _FIRST_WITH_USES_AS_SDUSE)


def _depends_on(user: NodePointer, operand: CxxValue) -> bool:
    if user.env.context.dag.is_partial:
        raise UnknownError("a pasted tree does not show all that a node depends on")
    return reaches(user.env.context, [user.node], [pointer_of(operand).node], set())


def _glued_user(pointer: NodePointer) -> CxxValue:
    return next((NodePointer(pointer.env, use.user) for use in pointer.uses() if use.value.type == GLUE), None)


def _is_generic(node: Node) -> bool:
    return node.is_machine or node.opcode.startswith("ISD::")


_SHARED = spelled(
    {
        "getOpcode": lambda p: p.env.numbering.opcode_of(p.node),
        "isMachineOpcode": lambda p: p.node.is_machine,
        "getMachineOpcode": lambda p: p.env.numbering.instruction_of(p.node),
        "isTargetOpcode": lambda p: not _is_generic(p.node),
        "isTargetMemoryOpcode": lambda p: not _is_generic(p.node) and bool(p.node.memory_operands),
        "isUndef": lambda p: p.node.opcode in ("ISD::UNDEF", "ISD::POISON"),
        "getNumOperands": lambda p: U32(len(p.node.operands)),
        "getOperand": NodePointer.operand,
        "getConstantOperandVal": lambda p, index: U64.of(p.operand(index).arrow().constant().value),
        "getConstantOperandAPInt": lambda p, index: p.operand(index).arrow().constant(),
        "getDebugLoc": lambda p: LOCATION,
        "dump dumpr print": lenient(lambda p, *given: None),
    }
)

NodePointer.by_class["SDNode"] = _SHARED | spelled(
    {
        "getNumValues": lambda p: U32(len(p.node.types)),
        "getValueType getSimpleValueType": lambda p, index: p.result(index).type,
        "getValueSizeInBits": lambda p, index: p.result(index).type.size,
        "getVTList values": lambda p: TypeList([ValueType(type) for type in p.node.types]),
        "value_begin": lambda p: Pointer.into(Vector([ValueType(type) for type in p.node.types])),
        "value_end": lambda p: Pointer.into(None, len(p.node.types)),
        "ops op_values": NodePointer.operand_uses,
        "op_begin": lambda p: Pointer.into(p.operand_uses()),
        "op_end": lambda p: Pointer.into(p.operand_uses(), len(p.node.operands)),
        "uses use_begin": _use_iterator,
        "use_end user_end": lambda p: _use_iterator(p, is_end=True),
        "users user_begin": lambda p: UseIterator(p.uses(), gives_uses=False),
        "use_size": lambda p: U64(len(p.uses())),
        "hasOneUse": lambda p: p.has_uses(p.node.results, 1),
        "use_empty": lambda p: p.has_uses(p.node.results, 0),
        "hasNUsesOfValue": lambda p, count, index: p.has_uses([p.result(index).value], integer(count)),
        "hasAnyUseOfValue": lambda p, index: negation(p.has_uses([p.result(index).value], 0)),
        "isOnlyUserOf": lambda p, other: {use.user for use in pointer_of(other).uses()} == {p.node},
        "isOperandOf": lambda p, user: any(operand.node is p.node for operand in pointer_of(user).node.operands),
        "hasPredecessor": _depends_on,
        "isPredecessorOf": lambda p, user: _depends_on(pointer_of(user), p),
        "getGluedNode": lambda p: p.node.glue and NodePointer(p.env, p.node.glue.node),
        "getGluedUser": _glued_user,
        "isStrictFPOpcode": lambda p: p.node.opcode.startswith("ISD::STRICT_"),
        "isTargetStrictFPOpcode": lambda p: not _is_generic(p.node) and "STRICT_" in p.node.opcode,
        "getFlags": lambda p: Flags(p.node.flags),
        "setFlags": _assign("flags", lambda flags: instance(flags, Flags).printed),
        "isDivergent": lambda p: p.env.is_divergent(p.node),
        "getNodeId": lambda p: -1 if p.node.is_machine else p.node.rank,
        "setNodeId": effect(_set_id),
        "getAsAPIntVal": NodePointer.constant,
        "getAsZExtVal": lambda p: U64.of(p.constant().value),
    }
)


def _through(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda value, *given: method(value.arrow(), *given)


NodeValue.methods = {name: _through(method) for name, method in _SHARED.items()} | spelled(
    {
        "getNode": NodeValue.pointer,
        "getResNo": lambda v: U32(v.result),
        "getValue": lambda v, index: v.arrow().result(index),
        "getValueType getSimpleValueType": lambda v: v.type,
        "getValueSizeInBits": lambda v: v.type.size,
        "getScalarValueSizeInBits": lambda v: U64(ValueType(v.type.shape.element).bits),
        "hasOneUse": lambda v: v.arrow().has_uses([v.value], 1),
        "use_empty": lambda v: v.arrow().has_uses([v.value], 0),
        "isOperandOf": lambda v, user: v.value in pointer_of(user).node.operands,
        "setNode": mutator(lambda v, node: NodeValue(v.env, pointer_of(node).held, v.result)),
    }
)
Use.methods = dict(NodeValue.methods) | spelled(
    {
        "get": lambda use: NodeValue(use.env, use.held, use.result),
        "getUser": lambda use: NodePointer(use.env, use.user),
        "getOperandNo": lambda use: U32(use.index),
    }
)


def node_kinds(env: Environment) -> Mapping[str, Kind]:
    def value(node: CxxValue = None, result: CxxValue = 0) -> NodeValue:
        return NodeValue(env, None if node is None else instance(node, NodePointer).held, integer(result))

    return {
        **{name: ModelKind(name, NodeValue, value) for name in ("SDValue", "SDUse")},
        **{name: LocationKind(name, Location, Location, (NodeValue, NodePointer)) for name in Location.classes},
        "SDNodeFlags": ModelKind("SDNodeFlags", Flags, lambda: Flags()),
        **{
            f"{owner}::{name}_iterator": Kind("auto")
            for owner, name in (("SDNode", "use"), ("SDNode", "user"), ("SDNode", "op"), ("SelectionDAG", "allnodes"))
        },
    }
