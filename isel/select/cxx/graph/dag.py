"""SelectionDAG: the calls that make and replace nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from isel.cxx.kinds import Braces
from isel.cxx.library.containers import Optional, Vector, between
from isel.cxx.library.floats import APFloat
from isel.cxx.library.integers import APInt, width
from isel.cxx.modelled import Model, effect, lenient, spelled
from isel.cxx.places import Pointer
from isel.cxx.values import (
    CONDITION_CODES,
    CxxValue,
    Object,
    Unknown,
    UnknownError,
    boolean,
    elements,
    instance,
    integer,
)
from isel.dag.editor import EditError
from isel.dag.nodes import FLOAT_CONSTANTS, Node, Symbol, Value, leaf_label
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.folding import integer_constant, made
from isel.select.cxx.graph.leaves import Referent
from isel.select.cxx.graph.marks import Flags
from isel.select.cxx.graph.memory import Access
from isel.select.cxx.graph.node_list import NodeIterator
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, dag_value, pointer_of
from isel.select.cxx.graph.queries import DAG_QUERIES
from isel.select.cxx.graph.types import PossibleTypes, TypeList, ValueType, type_name
from isel.select.cxx.target.function import MachineFunction, data_layout
from isel.select.cxx.target.globals import GlobalValue
from isel.select.reach import mark_out_of_order
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, GLUE, POINTER, shape, sign_extend

_KNOWN_BY_NAME = ("TargetExternalSymbol", "MCSymbol")  # a DAG has one of each, with the type that was first asked for


class _Parts(NamedTuple):
    types: list[str]
    operands: list[Value]
    flags: tuple[str, ...]


class Graph(Object):
    classes = ("SelectionDAG",)
    is_handle = answers_queries = True

    def __init__(self, env: Environment) -> None:
        self.env = env
        self.moved_before: dict[Node, Node] = {}  # by RepositionNode, the last move of each node
        self.replaced: list[tuple[Value, Value]] = []  # while one node is selected

    def field(self, name: str) -> Any:
        return self.env.lowering if name == "TLI" else MachineFunction(self.env) if name == "MF" else NotImplemented

    def type(self, argument: CxxValue) -> str:
        name = type_name(argument)
        return self.env.context.pointer_type if name == POINTER else name

    def parts(self, given: Sequence[CxxValue]) -> _Parts:
        """The result types, operands and flags, however an overload groups them."""
        types, operands, flags = list[str](), list[Value](), tuple[str, ...]()
        for argument in given:
            for item in argument.items if isinstance(argument, (Vector, Braces)) else [argument]:
                if isinstance(item, (ValueType, PossibleTypes)):
                    types.append(self.type(item))
                elif isinstance(item, Flags):
                    flags = item.printed
                elif not isinstance(item, Optional):
                    operands.append(self.live(item))
        return _Parts(types, operands, flags)

    def live(self, argument: CxxValue) -> Value:
        self.alive(argument)
        return dag_value(argument)

    def alive(self, argument: CxxValue) -> Node:
        self.env.settle()
        node = pointer_of(argument).held
        if node.is_dead:
            raise UnknownError(f"the C++ uses {node.label}, which isel has already deleted")
        return node

    def value(self, value: Value) -> NodeValue:
        return NodeValue.of(self.env, value)

    def pointer(self, node: Node) -> NodePointer:
        return NodePointer(self.env, node)

    # Leaves

    def constant(self, number: CxxValue, kind: CxxValue, is_target: bool, is_opaque: CxxValue = False) -> NodeValue:
        context, type = self.env.context, self.type(kind)
        form = shape(type)
        held = number if isinstance(number, APInt) else getattr(number, "value", None)
        value = sign_extend(held.value if isinstance(held, APInt) else integer(number), width(form.element_bits))
        if (
            not form.is_integer
            or form.is_scalable
            or (form.is_vector and form.element not in ("i32", context.pointer_type))
        ):
            raise UnknownError(f"the C++ makes a constant of type {type}")
        if is_target and not boolean(is_opaque):
            lane = context.constant(value, form.element)
        else:
            lane = integer_constant(context, value, form.element, boolean(is_opaque))
        return self.value(context.node("ISD::BUILD_VECTOR", [type], [lane] * form.lanes) if form.is_vector else lane)

    def float_constant(self, number: CxxValue, kind: CxxValue, is_target: bool) -> NodeValue:
        context, type = self.env.context, self.type(kind)
        if isinstance(number, NodePointer) and number.node.opcode in FLOAT_CONSTANTS and number.node.type == type:
            return self.value(context.to_target(number.node) if is_target else number.node)
        held = number if isinstance(number, APFloat) else APFloat(type, instance(number, float))
        opcode = "ISD::TargetConstantFP" if is_target else "ISD::ConstantFP"
        if type not in ("f32", "f64"):
            bits = instance(held.to_bits(), APInt).value
            return self.value(context.leaf(opcode, type, held.value, f"<APFloat({bits})>"))
        if float(f"{held.value:e}") != held.value:
            raise UnknownError("the C++ makes a float that a dump would round")
        return self.value(context.leaf(opcode, type, held.value, f"<{held.value:e}>"))

    def leaf(self, name: str, type: str, value: Any = None, details: str = "") -> NodeValue:
        context = self.env.context
        if name in _KNOWN_BY_NAME:
            same = (context.dag.leaves.get(leaf_label(name, (other,), details)) for other in ("i64", "i32", "i16"))
            type = next((node.type for node in same if node and node.uses), type)
        return self.value(context.leaf(f"ISD::{name}", type, value, details))

    def symbol(self, name: str, symbol: Symbol, kind: CxxValue, offset: CxxValue, flags: CxxValue) -> NodeValue:
        """`offset` is None for a symbol that has none."""
        distance = 0 if offset is None else sign_extend(integer(offset), shape(self.env.context.pointer_type).bits)
        symbol = symbol._replace(offset=distance, target_flags=integer(flags))
        details = f"'{symbol.name}'" if name.endswith("ExternalSymbol") else f"<{symbol.text}>"
        details += "" if offset is None else f" + {distance}" if distance > 0 else f" {distance}"
        return self.leaf(
            name, self.type(kind), symbol, details + f" [TF={symbol.target_flags}]" * bool(symbol.target_flags)
        )

    def register(self, register: CxxValue, type: str) -> Node:
        return self.env.context.register(self.env.numbering.printed_register(register), type)

    # Operations and instructions

    def node(self, opcode: CxxValue, location: CxxValue, *given: CxxValue) -> NodeValue:
        context, (types, operands, flags) = self.env.context, self.parts(given)
        count = len(context.dag.nodes)
        value = made(context, self.env.numbering.opcode_name(opcode), types, operands)
        if flags and value.node in context.dag.nodes[count:]:
            value.node.flags = flags
        return self.value(value)

    def memory_node(self, opcode: CxxValue, location: CxxValue, *given: CxxValue) -> NodeValue:
        *lists, kind, access = given
        types, operands, _ = self.parts(lists)
        memory = instance(access, Access).memory
        memory = memory._replace(extension="", memory_type=kind.name if isinstance(kind, ValueType) else "")
        name = self.env.numbering.opcode_name(opcode)
        return self.value(self.env.context.node(name, types, operands, None, f"<({memory.text})>", [memory]))

    def instruction(self, symbol: str, *given: CxxValue) -> Node:
        types, operands, _ = self.parts(given)
        return self.env.context.machine_node(symbol, types, operands)

    def machine_node(self, opcode: CxxValue, location: CxxValue, *given: CxxValue) -> NodePointer:
        return self.pointer(self.instruction(self.env.numbering.instruction_symbol(opcode), *given))

    def subregister(self, name: str, index: CxxValue, *given: CxxValue) -> NodeValue:
        number = self.constant(index, ValueType("i32"), is_target=True)
        return self.value(self.instruction(f"TargetOpcode::{name}", *given, number))

    def copy_to_register(self, chain: CxxValue, location: CxxValue, register: CxxValue, *given: CxxValue) -> NodeValue:
        value, *glue = given
        source = self.live(value)
        target = self.live(register) if isinstance(register, NodeValue) else self.register(register, source.type)
        operands = [self.live(chain), target, source, *(self.live(it) for it in glue if boolean(it))]
        return self.value(self.env.context.node("ISD::CopyToReg", [CHAIN, GLUE][: 1 + len(glue)], operands))

    def copy_from_register(
        self, chain: CxxValue, location: CxxValue, register: CxxValue, *given: CxxValue
    ) -> NodeValue:
        kind, *glue = given
        type = self.type(kind)
        operands = [self.live(chain), self.register(register, type), *(self.live(it) for it in glue if boolean(it))]
        return self.value(self.env.context.node("ISD::CopyFromReg", [type, CHAIN, GLUE][: 2 + len(glue)], operands))

    # Changes

    def select_node_to(self, target: CxxValue, opcode: CxxValue, *given: CxxValue) -> NodePointer:
        node, (types, operands, _) = self.alive(target), self.parts(given)
        before = [(value.result, value.type) for value in node.results if value.uses]
        if any(index >= len(types) or (type in (CHAIN, GLUE) and types[index] != type) for index, type in before):
            raise UnknownError(f"the C++ gives {node.name} other results than those in use")
        result = self.env.context.morph(node, self.env.numbering.instruction_symbol(opcode), types, operands)
        self.replaced.append((node, result))
        return self.pointer(result)

    def morph_node_to(self, target: CxxValue, opcode: CxxValue, *given: CxxValue) -> NodePointer:
        context, node, (types, operands, _) = self.env.context, self.alive(target), self.parts(given)
        old = node.operands
        result = context.reshape(node, self.env.numbering.opcode_name(opcode), types, operands)
        for operand in old if result is node else ():
            context.remove_if_unused(operand.node)
        mark_out_of_order(context, [result])
        return self.pointer(result)

    def update_operands(self, target: CxxValue, *given: CxxValue) -> NodePointer:
        context, node, operands = self.env.context, self.alive(target), self.parts(given).operands
        if tuple(operands) == tuple(node.operands):
            return self.pointer(node)
        mark_out_of_order(context, [node])
        return self.pointer(context.reshape(node, node.opcode, node.types, operands))

    def replace_value(self, old: CxxValue, new: CxxValue) -> None:
        context, before = self.env.context, dag_value(old)
        if before.uses:
            mark_out_of_order(context, list(before.user_log))
            context.replace_uses(before, self.live(new))
            self.replaced.append((before, dag_value(new)))

    def replace_values(self, old: CxxValue, new: CxxValue, count: CxxValue) -> None:
        pairs = list(zip(between(old, count), between(new, count), strict=True))
        if any(after == before for _, after in pairs for before, _ in pairs):
            raise UnknownError("the C++ swaps values in one replacement")
        for before, after in pairs:
            self.replace_value(before, after)

    def replace_all(self, old: CxxValue, new: CxxValue) -> None:
        if isinstance(old, NodeValue):
            return self.replace_value(old, new)
        pointer = pointer_of(old)
        count = len(pointer.node.types)
        news = [new.result(index) for index in range(count)] if isinstance(new, NodePointer) else between(new, count)
        for index, after in enumerate(news):
            self.replace_value(pointer.result(index), after)
        return None

    def remove(self, target: CxxValue) -> None:
        self.env.context.remove_if_unused(pointer_of(target).node)

    def remove_dead_nodes(self, *listed: CxxValue) -> None:
        context = self.env.context
        self.env.settle()
        for node in [pointer_of(it).node for it in elements(listed[0])] if listed else list(context.dag.nodes):
            context.remove_if_unused(node)

    def set_memory(self, target: CxxValue, accesses: CxxValue) -> None:
        listed = [accesses] if isinstance(accesses, Access) else elements(accesses)
        self.env.context.set_memory(pointer_of(target).node, [instance(it, Access).memory for it in listed])

    def set_root(self, root: CxxValue) -> None:
        dag, new = self.env.context.dag, self.live(root)
        dag.root.uses -= 1
        dag.root = new
        new.uses += 1

    def reposition(self, position: CxxValue, target: CxxValue) -> None:
        node = pointer_of(target).node
        self.moved_before.pop(node, None)
        self.moved_before[node] = pointer_of(instance(position, NodeIterator).pointee()).node


def changing(function: Callable[..., Any]) -> Model:
    """A method that changes the DAG, or may."""

    def change(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except EditError as fault:
            raise UnknownError(str(fault)) from None

    return effect(change)


def _global(dag: Graph, name: str, target: CxxValue, kind: CxxValue, offset: CxxValue, flags: CxxValue) -> NodeValue:
    held = instance(target, GlobalValue)
    return dag.symbol(f"{name}Global{'TLS' * held.is_thread_local}Address", held.symbol, kind, offset, flags)


def _frame_index(dag: Graph, index: CxxValue, kind: CxxValue, is_target: CxxValue) -> NodeValue:
    name = "TargetFrameIndex" if boolean(is_target) else "FrameIndex"
    return dag.leaf(name, dag.type(kind), integer(index), f"<{integer(index)}>")


def _resized(extension: str) -> Model:
    def resize(dag: Graph, value: CxxValue, location: CxxValue, kind: CxxValue) -> NodeValue:
        operand, type = dag.live(value), dag.type(kind)
        opcode = extension if shape(type).bits > shape(operand.type).bits else "ISD::TRUNCATE"
        return dag.value(made(dag.env.context, opcode, [type], [operand]))

    return changing(resize)


def _pointer_constant(dag: Graph, value: CxxValue, location: CxxValue, is_target: CxxValue = False) -> NodeValue:
    return dag.constant(value, ValueType(POINTER), boolean(is_target))


def _type_list(dag: Graph, *given: CxxValue) -> TypeList:
    if len(given) == 2 and isinstance(given[0], (Pointer, Vector)):
        given = (Vector(between(*given)),)
    return TypeList([ValueType(type) for type in dag.parts(given).types])


Graph.methods = DAG_QUERIES | spelled(
    {
        # What surrounds it
        "getMachineFunction": lambda dag: MachineFunction(dag.env),
        "getSubtarget": lenient(lambda dag, *kind: dag.env.subtarget),
        "getTarget": lambda dag: dag.env.machine,
        "getTargetLoweringInfo": lambda dag: instance(dag.env.lowering, Object).pointee(),
        "getDataLayout": lambda dag: data_layout(dag.env),
        "getOptLevel": lambda dag: dag.env.context.opt_level,
        "shouldOptForSize": lambda dag: MachineFunction(dag.env).should_be_small(),
        "dump": lambda dag, *_: None,
        # Leaves
        "getEntryNode": lambda dag: dag.value(dag.env.context.entry),
        "getRoot": lambda dag: dag.value(dag.env.context.dag.root),
        "getVTList": _type_list,
        "getTargetConstant getSignedTargetConstant": lambda dag, value, location, kind, is_opaque=False: dag.constant(
            value, kind, True, is_opaque
        ),
        "getConstant getSignedConstant": lambda dag, value, location, kind, is_target=False, is_opaque=False: (
            dag.constant(value, kind, boolean(is_target), is_opaque)
        ),
        "getAllOnesConstant": lambda dag, location, kind, is_target=False: dag.constant(-1, kind, boolean(is_target)),
        "getIntPtrConstant": _pointer_constant,
        "getTargetConstantFP": lambda dag, value, location, kind: dag.float_constant(value, kind, True),
        "getConstantFP": lambda dag, value, location, kind, is_target=False: dag.float_constant(
            value, kind, boolean(is_target)
        ),
        "getUNDEF": lambda dag, kind: dag.leaf("UNDEF", dag.type(kind)),
        "getValueType": lambda dag, kind: dag.leaf("VALUETYPE", CHAIN, dag.type(kind), f":{dag.type(kind)}"),
        "getCondCode": lambda dag, code: dag.leaf("CONDCODE", CHAIN, CONDITION_CODES[integer(code)]),
        "getRegister": lambda dag, register, kind: dag.value(dag.register(register, dag.type(kind))),
        "getTargetFrameIndex": lambda dag, index, kind: _frame_index(dag, index, kind, True),
        "getFrameIndex": lambda dag, index, kind, is_target=False: _frame_index(dag, index, kind, is_target),
        "getTargetGlobalAddress": lambda dag, target, location, kind, offset=0, flags=0: _global(
            dag, "Target", target, kind, offset, flags
        ),
        "getTargetExternalSymbol": lambda dag, name, kind, flags=0: dag.symbol(
            "TargetExternalSymbol", Symbol(instance(name, str)), kind, None, flags
        ),
        "getTargetConstantPool": lambda dag, constant, kind, alignment=None, offset=0, flags=0: dag.symbol(
            "TargetConstantPool", instance(constant, Referent).symbol, kind, offset, flags
        ),
        "getConstantPool": lambda dag, constant, kind: dag.symbol(
            "ConstantPool", instance(constant, Referent).symbol, kind, 0, 0
        ),
        "getContext": lambda dag: Unknown("isel does not model an LLVMContext"),
        "getTargetBlockAddress": lambda dag, block, kind, offset=0, flags=0: dag.symbol(
            "TargetBlockAddress", instance(block, Referent).symbol, kind, offset, flags
        ),
        "getTargetJumpTable": lambda dag, index, kind, flags=0: dag.symbol(
            "TargetJumpTable", Symbol(str(integer(index)), text=str(integer(index))), kind, None, flags
        ),
        "getMCSymbol": lambda dag, label, kind: dag.leaf(
            "MCSymbol", dag.type(kind), None, instance(label, Referent).symbol.text
        ),
        # Operations and instructions
        "getNode": changing(Graph.node),
        "CreateStackTemporary": lambda dag, *_: Unknown("a dump does not give the number of the next stack object"),
        "getMemIntrinsicNode": changing(Graph.memory_node),
        "getBitcast": changing(
            lambda dag, kind, value: dag.value(
                made(dag.env.context, "ISD::BITCAST", [dag.type(kind)], [dag.live(value)])
            )
        ),
        "getZExtOrTrunc": _resized("ISD::ZERO_EXTEND"),
        "getSExtOrTrunc": _resized("ISD::SIGN_EXTEND"),
        "getAnyExtOrTrunc": _resized("ISD::ANY_EXTEND"),
        "getCopyToReg": changing(Graph.copy_to_register),
        "getCopyFromReg": changing(Graph.copy_from_register),
        "getMachineNode": changing(Graph.machine_node),
        "getTargetExtractSubreg": changing(
            lambda dag, index, location, *given: dag.subregister("EXTRACT_SUBREG", index, *given)
        ),
        "getTargetInsertSubreg": changing(
            lambda dag, index, location, *given: dag.subregister("INSERT_SUBREG", index, *given)
        ),
        # Changes
        "SelectNodeTo": changing(Graph.select_node_to),
        "MorphNodeTo": changing(Graph.morph_node_to),
        "UpdateNodeOperands": changing(Graph.update_operands),
        "ReplaceAllUsesOfValueWith": changing(Graph.replace_value),
        "ReplaceAllUsesOfValuesWith": changing(Graph.replace_values),
        "ReplaceAllUsesWith": changing(Graph.replace_all),
        "RemoveDeadNode DeleteNode": changing(Graph.remove),
        "RemoveDeadNodes": changing(Graph.remove_dead_nodes),
        "setNodeMemRefs": changing(Graph.set_memory),
        "setRoot": changing(Graph.set_root),
        "RepositionNode": changing(Graph.reposition),
        "transferDbgValues salvageDebugInfo copyExtraInfo": lenient(lambda dag, *given: None),
        # The list of nodes
        "allnodes allnodes_begin": lambda dag: NodeIterator(dag.env, 0),
        "allnodes_end": lambda dag: NodeIterator(dag.env, None),
    }
)
