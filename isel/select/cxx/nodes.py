"""SDNode, its subclasses and SDValue, as the C++ in patterns sees them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from isel.cxx.arithmetic import negation
from isel.cxx.evaluator import Array
from isel.cxx.modelled import Modelled, spelled
from isel.cxx.numbers import APFloat, APInt
from isel.cxx.values import CxxValue, Int, Object, Symbol, Unknown, UnknownError, int64, integer, unsigned
from isel.dag.floats import is_rounded
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, UNKNOWN, Node, Value
from isel.select.cxx.types import Size, ValueType
from isel.select.hook_context import HookContext
from isel.support.valuetypes import shape


def _with_target_forms(*names: str) -> frozenset[str]:
    return frozenset(f"ISD::{prefix}{name}" for name in names for prefix in ("", "Target"))


GLOBALS = _with_target_forms("GlobalAddress", "GlobalTLSAddress")
_CLASSES = {
    "ConstantSDNode": CONSTANTS,
    "ConstantFPSDNode": FLOAT_CONSTANTS,
    "GlobalAddressSDNode": GLOBALS,
    **{f"{name}SDNode": _with_target_forms(name) for name in ("FrameIndex", "ConstantPool", "ExternalSymbol")},
    **{f"{name}SDNode": _with_target_forms(name) for name in ("JumpTable", "BlockAddress")},
    "RegisterSDNode": {"ISD::Register"},
    "BasicBlockSDNode": {"ISD::BasicBlock"},
    "CondCodeSDNode": {"ISD::CONDCODE"},
    "VTSDNode": {"ISD::VALUETYPE"},
    "LoadSDNode": {"ISD::LOAD"},
    "StoreSDNode": {"ISD::STORE"},
    "LSBaseSDNode": {"ISD::LOAD", "ISD::STORE"},
    "MaskedLoadSDNode": {"ISD::MLOAD"},
    "MaskedStoreSDNode": {"ISD::MSTORE"},
    "MaskedGatherSDNode": {"ISD::MGATHER"},
    "MaskedScatterSDNode": {"ISD::MSCATTER"},
    "BuildVectorSDNode": {"ISD::BUILD_VECTOR"},
    "ShuffleVectorSDNode": {"ISD::VECTOR_SHUFFLE"},
    "AddrSpaceCastSDNode": {"ISD::ADDRSPACECAST"},
}
_ORDERINGS = {
    "": "NotAtomic",
    "unordered": "Unordered",
    "monotonic": "Monotonic",
    "acquire": "Acquire",
    "release": "Release",
    "acq_rel": "AcquireRelease",
    "seq_cst": "SequentiallyConsistent",
}
_EXTENSIONS = {"sext": "ISD::SEXTLOAD", "zext": "ISD::ZEXTLOAD", "anyext": "ISD::EXTLOAD"}
_FLAGS = {
    "hasNoUnsignedWrap": "nuw",
    "hasNoSignedWrap": "nsw",
    "hasExact": "exact",
    "hasDisjoint": "disjoint",
    "hasNonNeg": "nneg",
    "hasSameSign": "samesign",
    "hasNoNaNs": "nnan",
    "hasNoInfs": "ninf",
    "hasNoSignedZeros": "nsz",
    "hasAllowReciprocal": "arcp",
    "hasAllowContract": "contract",
    "hasApproximateFuncs": "afn",
    "hasAllowReassociation": "reassoc",
    "hasNoFPExcept": "nofpexcept",
}


class NodePointer(Modelled):
    """A pointer to an SDNode or to any subclass of it."""

    __slots__ = ("context", "value")
    is_shared = True

    def __init__(self, context: HookContext, value: Value) -> None:
        self.context = context
        self.value = value

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and isinstance(other, NodePointer) and self.value is other.value

    def __hash__(self) -> int:
        return hash(self.value)

    @property
    def node(self) -> Node:
        node = self.value.node
        if node.opcode == UNKNOWN:
            raise UnknownError(f"the paste does not show {node.id or 'an operand'}")
        return node

    @property
    def memory(self) -> MemoryOperand:
        if self.node.memory is None:
            raise UnknownError(f"the dump shows no memory operand for {self.node.id or self.node.name}")
        return self.node.memory

    def held(self, kind: str) -> Any:
        """The contents of a leaf that the C++ takes to be of this class."""
        if self.node.opcode not in _CLASSES[kind] or self.node.value is None:
            raise UnknownError(f"the C++ takes {self.node.name} for a {kind}")
        return self.node.value

    def operand(self, index: int) -> NodeValue:
        if not 0 <= index < len(self.node.operands):
            raise UnknownError(f"the C++ reads operand {index} of {self.node.name}, which the dump does not show")
        return NodeValue(self.context, self.node.operands[index])

    def result(self, index: int) -> NodeValue:
        if not 0 <= index < len(self.node.types):
            raise UnknownError(f"the C++ reads result {index} of {self.node.name}, which has none")
        return NodeValue(self.context, self.node.result_value(index))

    def constant(self) -> APInt:
        return APInt(shape(self.node.type).bits, self.held("ConstantSDNode"))

    def has_uses(self, values: Sequence[Value], wanted: int) -> bool | Unknown:
        seen = sum(value.uses for value in values)
        if self.context.dag.is_partial and seen > wanted:
            return False
        counts = map(self.context.use_count, values)
        return next((count for count in counts if isinstance(count, Unknown)), seen == wanted)

    def is_a(self, kind: str) -> bool | Unknown:
        node = self.node
        if kind in _CLASSES:
            return node.opcode in _CLASSES[kind]
        is_atomic = node.opcode.startswith("ISD::ATOMIC_") and node.opcode != "ISD::ATOMIC_FENCE"
        known = {"SDNode": True, "MachineSDNode": node.is_machine, "AtomicSDNode": is_atomic}
        known["MemSDNode"] = node.memory is not None and not node.is_machine
        return known.get(kind, Unknown(f"the C++ class {kind} is not modelled"))

    def operate(self, operator: str, other: CxxValue) -> CxxValue:
        if operator in ("==", "!=") and type(other) is type(self):
            return (self == other) == (operator == "==")
        return super().operate(operator, other)

    def call(self, method: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
        if method in _CONSTANT_METHODS and self.node.opcode in CONSTANTS:
            return self.constant().call(method, template, arguments)
        if method in _FLOAT_METHODS and self.node.opcode in FLOAT_CONSTANTS:
            return _float_constant(self).call(method, template, arguments)
        return super().call(method, template, arguments)


class NodeValue(NodePointer):
    """An SDValue. Its use count is that of one result, and `->` leads to its node."""

    __slots__ = ()

    def pointee(self) -> NodePointer:
        return NodePointer(self.context, self.value.node)

    @property
    def type(self) -> ValueType:
        if self.value.type == UNKNOWN:
            raise UnknownError(f"the paste does not show the type of {self.value.node.id or 'an operand'}")
        return ValueType(self.value.type)


class Flags(Object):
    __slots__ = ("printed",)

    def __init__(self, printed: Sequence[str]) -> None:
        self.printed = printed

    def call(self, method: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
        return _FLAGS[method] in self.printed if method in _FLAGS else super().call(method, template, arguments)


class Referent(Object):
    """The global or the name that a symbol node refers to. It can only be passed on to a new node."""

    __slots__ = ("node",)

    def __init__(self, node: Node) -> None:
        self.node = node


def _float_constant(pointer: NodePointer) -> APFloat:
    node, context = pointer.node, pointer.context
    if node.opcode in FLOAT_CONSTANTS and node.float_bits is not None:
        return APFloat(node.type, 0.0, node.float_bits)
    printed = APFloat(node.type, pointer.held("ConstantFPSDNode"))
    if printed.value == 0 or not math.isfinite(printed.value) or context.dag.has_exact_floats or not is_rounded(node):
        return printed
    patterns = context.function.body.floats if context.function else ()
    literals = [APFloat("f64", 0.0, bits).value for bits in patterns]
    alike = {
        value for value in literals if f"{value:e}" == f"{node.value:e}" and APFloat(node.type, value).value == value
    }
    if len(alike) == 1:
        return APFloat(node.type, alike.pop())
    if printed.value in alike:
        raise UnknownError(f"the function has several constants that a dump prints as {node.value:e}")
    message = "a dump rounds floats to seven digits; where a pattern tests one, the printed value is used"
    context.reporter.note(message, once="rounded floats")
    return printed


def _memory_type(pointer: NodePointer) -> CxxValue:
    name = pointer.node.memory_type
    return ValueType(name) if name else Unknown(f"the dump does not give the type that {pointer.node.name} accesses")


def _alignment(pointer: NodePointer) -> CxxValue:
    align = pointer.memory.align
    return Unknown("the dump does not give the alignment") if align is None else Size(align)


def _ordering(name: str) -> Symbol:
    return Symbol("AtomicOrdering::" + _ORDERINGS[name])


def _merged_ordering(memory: MemoryOperand) -> Symbol:
    success, failure = memory.ordering, memory.failure_ordering
    if failure == "acquire":
        success = {"monotonic": "acquire", "release": "acq_rel"}.get(success, success)
    return _ordering(failure if failure == "seq_cst" else success)


def _base_pointer(pointer: NodePointer) -> CxxValue:
    index = {"ISD::LOAD": 1, "ISD::STORE": 2, "ISD::ATOMIC_LOAD": 1}.get(pointer.node.opcode)
    return Unknown("the C++ method getBasePtr() is not modelled here") if index is None else pointer.operand(index)


def _symbol(pointer: NodePointer) -> Any:
    if not hasattr(pointer.node.value, "target_flags"):
        raise UnknownError(f"the C++ takes {pointer.node.name} for a symbol")
    return pointer.node.value


def _is_divergent(pointer: NodePointer) -> CxxValue:
    known = pointer.node.is_divergent
    return Unknown("the dump does not say which nodes are divergent") if known is None else known


def _opcode(pointer: NodePointer) -> CxxValue:
    node = pointer.node
    return Symbol("machine " + node.name if node.is_machine else node.opcode)


def _users(pointer: NodePointer) -> CxxValue:
    if isinstance(count := pointer.context.use_count(pointer.node), Unknown):
        return count
    return Array([NodePointer(pointer.context, user) for user in pointer.node.all_users()])


def _is_undefined(pointer: NodePointer) -> bool:
    return pointer.node.opcode in ("ISD::UNDEF", "ISD::POISON")


_CONSTANT_METHODS = {"getZExtValue", "getSExtValue", "getLimitedValue", "isZero", "isNullValue", "isOne"}
_CONSTANT_METHODS |= {"isAllOnes", "isAllOnesValue", "isMinSignedValue", "isMaxSignedValue"}
_FLOAT_METHODS = {"isExactlyValue", "isZero", "isNaN", "isInfinity", "isNegative"}

_SHARED_METHODS = spelled(
    {
        "getOpcode": _opcode,
        "isMachineOpcode": lambda p: p.node.is_machine,
        "getMachineOpcode": lambda p: Symbol(p.node.opcode),
        "isUndef": _is_undefined,
        "getNumOperands": lambda p: unsigned(len(p.node.operands)),
        "getOperand": lambda p, index: p.operand(integer(index)),
        "getConstantOperandVal": lambda p, index: p.operand(integer(index)).constant().call("getZExtValue", (), ()),
        "getConstantOperandAPInt": lambda p, index: p.operand(integer(index)).constant(),
    }
)

NodePointer.methods = _SHARED_METHODS | spelled(
    {
        "getNumValues": lambda p: unsigned(len(p.node.types)),
        "getValueType getSimpleValueType": lambda p, index: p.result(integer(index)).type,
        "getValueSizeInBits": lambda p, index: Size(p.result(integer(index)).type.bits),
        "ops op_values": lambda p: Array([NodeValue(p.context, operand) for operand in p.node.operands]),
        "users": _users,
        "getFlags": lambda p: Flags(p.node.flags),
        "isDivergent": _is_divergent,
        "hasOneUse": lambda p: p.has_uses(p.node.results, 1),
        "use_empty": lambda p: p.has_uses(p.node.results, 0),
        "hasNUsesOfValue": lambda p, count, index: p.has_uses([p.result(integer(index)).value], integer(count)),
        "hasAnyUseOfValue": lambda p, index: negation(p.has_uses([p.result(integer(index)).value], 0)),
        # Leaves
        "getAPIntValue getAsAPIntVal": NodePointer.constant,
        "getAsZExtVal": lambda p: p.constant().call("getZExtValue", (), ()),
        "isOpaque": lambda p: p.node.name.startswith("Opaque"),
        "getValueAPF": _float_constant,
        "get": lambda p: Symbol(p.held("CondCodeSDNode")),
        "getVT": lambda p: ValueType(p.held("VTSDNode")),
        "getIndex": lambda p: Int(p.held("FrameIndexSDNode")),
        "getGlobal getSymbol": lambda p: _symbol(p) and Referent(p.node),
        "getOffset": lambda p: int64(_symbol(p).offset),
        "getTargetFlags": lambda p: unsigned(_symbol(p).target_flags),
        "getSrcAddressSpace": lambda p: unsigned(p.held("AddrSpaceCastSDNode")[0]),
        "getDestAddressSpace": lambda p: unsigned(p.held("AddrSpaceCastSDNode")[1]),
        "getMask": lambda p: Array([Int(lane) for lane in p.held("ShuffleVectorSDNode")]),
        "getMaskElt": lambda p, index: Array([*map(Int, p.held("ShuffleVectorSDNode"))]).operate("[]", index),
        # Memory
        "getMemOperand": lambda p: p,
        "getMemoryVT": _memory_type,
        "getAlign getAlignment": _alignment,
        "getAddressSpace getAddrSpace": lambda p: unsigned(p.memory.address_space),
        "getChain": lambda p: p.operand(0),
        "getBasePtr": _base_pointer,
        "isVolatile": lambda p: p.memory.is_volatile,
        "isNonTemporal": lambda p: "non-temporal" in p.memory.qualifiers,
        "isInvariant": lambda p: "invariant" in p.memory.qualifiers,
        "isDereferenceable": lambda p: "dereferenceable" in p.memory.qualifiers,
        "readMem isLoad": lambda p: p.memory.is_load,
        "writeMem isStore": lambda p: p.memory.is_store,
        "isAtomic": lambda p: bool(p.memory.ordering),
        "isSimple": lambda p: not p.memory.ordering and not p.memory.is_volatile,
        "isUnordered": lambda p: p.memory.ordering in ("", "unordered") and not p.memory.is_volatile,
        "getOrdering getSuccessOrdering": lambda p: _ordering(p.memory.ordering),
        "getFailureOrdering": lambda p: _ordering(p.memory.failure_ordering),
        "getMergedOrdering": lambda p: _merged_ordering(p.memory),
        "getExtensionType": lambda p: Symbol(_EXTENSIONS.get(p.memory.extension, "ISD::NON_EXTLOAD")),
        "isTruncatingStore": lambda p: p.memory.extension == "trunc",
        "getAddressingMode": lambda p: Symbol("ISD::" + (p.memory.indexing.upper().replace("-", "_") or "UNINDEXED")),
        "isIndexed": lambda p: bool(p.memory.indexing),
        "isUnindexed": lambda p: not p.memory.indexing,
        "isExpandingLoad": lambda p: "expanding" in p.memory.modes,
        "isCompressingStore": lambda p: "compressing" in p.memory.modes,
    }
)

NodeValue.methods = _SHARED_METHODS | spelled(
    {
        "getNode": NodeValue.pointee,
        "getResNo": lambda v: unsigned(v.value.result),
        "getValue": lambda v, index: v.result(integer(index)),
        "getValueType getSimpleValueType": lambda v: v.type,
        "getValueSizeInBits": lambda v: Size(v.type.bits),
        "getScalarValueSizeInBits": lambda v: Size(v.type.shape.element_bits),
        "hasOneUse": lambda v: v.has_uses([v.value], 1),
        "use_empty": lambda v: v.has_uses([v.value], 0),
    }
)
