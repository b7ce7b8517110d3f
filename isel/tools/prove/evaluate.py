"""Computes both sides of a pattern, in one case."""

from __future__ import annotations

import re
from collections.abc import Sequence

import z3

from isel.cxx.values import Unknown
from isel.meanings import floats
from isel.meanings.case import Case, EmptyCaseError, UnmodelledError
from isel.meanings.generic import FLOAT_CONDITIONS, INTEGER_CONDITIONS
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import (
    ANY_INSTRUCTION,
    COMPLEX_PATTERN,
    CONVENTION,
    INSTRUCTION,
    NODE,
    POINTER_BITS,
    REGISTER,
    Term,
)
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, POINTER, shape
from isel.table import description
from isel.table.description import ComplexPattern, HwMode, Tree
from isel.table.modes import DEFAULT_MODE, is_by_mode, types_by_mode
from isel.table.pattern_text import operand_name
from isel.table.rules import Path
from isel.table.steps import Op
from isel.tools.prove.calls import call, compute
from isel.tools.prove.code import Code
from isel.tools.prove.forms import Action, Form

_CONSTANT = re.compile(r"ISD::(Target)?Constant(FP)?")
_SYMBOL = re.compile(
    r"ISD::(Target)?(Global(TLS)?Address|ExternalSymbol|FrameIndex|JumpTable|ConstantPool|BlockAddress)"
)


class Input(NamedTuple):
    name: str
    node: Node
    is_free: bool  # no predicate speaks of it


class Sides(NamedTuple):
    case: Case
    inputs: list[Input]
    source: Node
    result: Node


class Evaluation:
    def __init__(self, form: Form, modes: Sequence[HwMode], code: Code, case: Case) -> None:
        self._form = form
        self._modes = modes
        self._code = code
        self._case = case
        self._nodes: dict[Path, Node] = {}
        self._named: dict[str, Node] = {}
        self._slots: dict[int, Node] = {}
        self._inputs: list[Input] = []

    def sides(self) -> Sides:
        if self._form.condition and self._code.holds(self._case, self._form.condition) is False:
            raise EmptyCaseError
        source = self._match(self._form.source, ())
        for slot, path in enumerate(self._form.slots):
            if path in self._nodes:
                self._slots[slot] = self._nodes[path]
        for action in self._form.actions:
            result = self._slots[action.slot] = self._build(action)
        if result.value is None or result.value.size() != source.value.size():
            raise UnmodelledError("a result of another size than the source")
        return Sides(self._case, self._inputs, source, result)

    def _type(self, types: Sequence[str]) -> str:
        """The first, in this case's hardware mode."""
        type = types[0] if types else CHAIN
        if is_by_mode(type):
            numbers = range(1, len(self._modes) + 1)
            mode = next((number for number in numbers if self._is_in_mode(self._modes[number - 1])), DEFAULT_MODE)
            by_mode = types_by_mode(type)
            if not (type := by_mode.get(mode) or by_mode.get(DEFAULT_MODE, "")):
                raise EmptyCaseError
        if type != POINTER:
            return type
        if (pointer_bits := self._case.meaning(CONVENTION, POINTER_BITS)) is None:
            raise UnmodelledError("the size of iPTR")
        return f"i{pointer_bits(Operation(self._case, Node('', CHAIN), is_source=True))}"

    def _is_in_mode(self, mode: HwMode) -> bool:
        holds = self._code.holds(self._case, mode.condition)
        if not isinstance(holds, Unknown):
            return holds
        self._case.doubts.append(f"the hardware mode {mode.name} may rule it out: {holds.reason}")
        return bool(self._case.setting(mode.name))

    # The source

    def _match(self, tree: Tree, path: Path) -> Node:
        complex_pattern = next((found for found in self._form.complex_patterns if found[0] == path), None)
        if complex_pattern is not None:
            node = self._complex(tree, *complex_pattern)
        else:
            node = self._node(tree, path)
            earlier = self._named.setdefault(tree.binding, node) if tree.binding else node
            if earlier is not node and node.value is not None:
                self._case.facts.append(earlier.value == node.value)
        self._nodes[path] = node
        for predicate in self._form.predicates:
            if predicate.path == path:
                operands = [self._nodes[at] for at in predicate.operands if at in self._nodes]
                holds = self._code.holds(self._case, predicate.code, node, operands)
                if isinstance(holds, Unknown):
                    self._case.doubts.append(f"its predicate may rule that out: {holds.reason}")
                elif not holds:
                    raise EmptyCaseError
        return node

    def _node(self, tree: Tree, path: Path) -> Node:
        type = self._type(tree.types)
        if tree.kind == description.INTEGER:
            return Node("ISD::Constant", type, z3.BitVecVal(int(tree.name), shape(type).bits), is_constant=True)
        if tree.kind == description.CONDITION_CODE or tree.name == "ISD::CONDCODE":
            return Node("ISD::CONDCODE", CHAIN, label=self._condition(tree, path))
        if tree.kind == description.VALUE_TYPE and type == CHAIN:
            return Node("ISD::VALUETYPE", CHAIN, label=tree.name)
        if tree.kind == description.REGISTER or (type == CHAIN and not tree.children):
            raise UnmodelledError(f"{tree.name} in a source")
        if tree.kind != description.OPERATOR:
            return self._named.get(tree.binding) or self._input(tree.binding, Node("", type), path)
        is_constant, is_symbol = (bool(kind.fullmatch(tree.name)) for kind in (_CONSTANT, _SYMBOL))
        if is_constant or is_symbol:
            return self._input(tree.binding, Node(tree.name, type, is_constant=is_constant, is_symbol=is_symbol), path)
        return self._operation(tree, path, type)

    def _operation(self, tree: Tree, path: Path, type: str) -> Node:
        is_intrinsic = "::" not in tree.name
        name = f"the {'intrinsic' if is_intrinsic else 'node'} {tree.name}"
        if (meaning := self._case.meaning(NODE, tree.name)) is None:
            raise UnmodelledError(name)
        if len(tree.types) != 1:
            raise UnmodelledError("nodes with several results, or none")
        children = list(enumerate(tree.children))[is_intrinsic:]
        node = Node(tree.name, type, operands=[self._match(child, (*path, number)) for number, child in children])
        node.value = compute(meaning, name, Operation(self._case, node, is_source=True), *map(_typed, node.operands))
        return node

    def _condition(self, tree: Tree, path: Path) -> str:
        if tree.kind == description.CONDITION_CODE:
            return tree.name
        compared = self._nodes.get((*path[:-1], 0))
        options = FLOAT_CONDITIONS if compared and shape(compared.type).is_float else INTEGER_CONDITIONS
        return str(self._case.setting(f"${tree.binding}" if tree.binding else operand_name(path), options))

    def _input(self, binding: str, node: Node, path: Path, is_free: bool = True) -> Node:
        node.value = self._case.variable(shape(node.type).bits)
        is_free &= all(predicate.path != path for predicate in self._form.predicates)
        self._inputs.append(Input(f"${binding}" if binding else operand_name(path), node, is_free))
        return node

    def _complex(self, tree: Tree, path: Path, pattern: ComplexPattern, slot: int) -> Node:
        function, _, template = pattern.function.partition("<")
        meaning = self._case.meaning(COMPLEX_PATTERN, function)
        if meaning is None:
            self._case.doubts.append(f"the complex pattern {pattern.function}() may make it right, and has no meaning")
        node = self._input("", Node("", self._type(tree.types)), path, is_free=False)
        parts = tree.children or (tree,) * pattern.operand_count
        for number, part in enumerate(parts):
            name = part.binding if tree.children or len(parts) == 1 else f"{tree.binding}.{number}"
            operand = self._named.get(name) or self._input(name, Node("", self._type(part.types)), path)
            self._slots[slot + number] = self._named.setdefault(name, operand) if name else operand
        if meaning is not None:
            self._case.trusted.add(function)
            numbers = [int(number) for number in re.findall(r"\b\d+\b", template)]
            values = [self._slots[slot + number].value for number in range(len(parts))]
            op = Operation(self._case, node, is_source=True)
            op.assume(call(meaning, f"{function}()", op, *numbers, node.value, *values))
        return node

    # The result

    def _build(self, action: Action) -> Node:
        if any(slot not in self._slots for slot in action.operands):
            raise UnmodelledError("instructions with several results")
        operands = [self._slots[slot] for slot in action.operands]
        if action.op in (Op.EMIT_CONVERT_TO_TARGET, Op.COMPLETE_MATCH):
            return operands[0]
        if action.transform is not None:
            made = self._code.transformed(self._case, action.transform.code, operands[0])
            if isinstance(made, Unknown):
                raise UnmodelledError(f"the transform {action.transform.name}: {made.reason}")
            return made
        node = Node("", self._type(action.types), operands=operands)
        op = Operation(self._case, node, is_source=False, instruction=action.instruction)
        if action.op is Op.EMIT_INTEGER:
            node.is_constant, node.label = True, action.symbol
            node.value = z3.BitVecVal(action.value, op.bits) if op.bits and not action.symbol else None
        elif action.op is Op.EMIT_REGISTER:
            name = action.symbol.rpartition("::")[2] or "zero_reg"
            if (meaning := self._case.meaning(REGISTER, name)) is None:
                raise UnmodelledError(f"the register {name}")
            node.value = compute(meaning, f"the register {name}", op)
        elif action.instruction is not None:
            name = action.instruction.name
            meaning = self._case.meaning(INSTRUCTION, name) or self._case.meaning(INSTRUCTION, ANY_INSTRUCTION)
            if meaning is None or not op.bits:
                raise UnmodelledError(f"the instruction {name}")
            values = [operand.label if operand.value is None else operand.value for operand in operands]
            node.value = compute(meaning, f"the instruction {name}", op, *values)
        else:
            raise UnmodelledError("operands in physical registers")
        return node


def _typed(node: Node) -> Term:
    if node.value is None:
        return node.label
    return floats.from_bits(node.value, node.type) if shape(node.type).is_float else node.value
