"""Finds, for each node of LLVM's selected DAG, its instruction in the log's machine code.

The two list the same graph in different orders. A node and an instruction can be a pair if they compute the same from
the same, floats taken to seven digits. Registers that leave the block, and the order of side effects, settle the rest.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Sequence
from typing import TypeAlias

from isel.dag.floats import float_value, seven_digits
from isel.dag.machine_code import LoggedInstruction
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Dag, Node, Symbol, Value, is_chain
from isel.ir.literals import older_spelling
from isel.ir.syntax import double_bits, narrowed
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import GLUE

Use: TypeAlias = tuple[Node, int]  # a user, and the position of the operand

_UNDEFINED = "IMPLICIT_DEF"
_TYPES = {"float": "f32", "double": "f64"}


class _Step(NamedTuple):
    """A node or an instruction."""

    shape: int  # the same for all that compute the same from the same
    inputs: tuple[int, ...]  # the steps that it reads, by position in their list


class _Result(NamedTuple):
    step: int
    number: int


class _Steps:
    def __init__(self, shapes: dict[Hashable, int]) -> None:
        self.steps: list[_Step] = []
        self._shapes = shapes

    def add(self, opcode: str, operands: Sequence[_Result | str]) -> int:
        """Empty text is an operand of a kind that is not compared."""
        key = [
            each if isinstance(each, str) else (self.steps[each.step].shape, each.number) for each in operands if each
        ]
        inputs = tuple(each.step for each in operands if isinstance(each, _Result))
        self.steps.append(_Step(self._shapes.setdefault((opcode, *key), len(self._shapes)), inputs))
        return len(self.steps) - 1


def float_operand(text: str) -> tuple[str, int] | None:
    """The type and bits of an operand such as `float 0x3FF0000020000000`."""
    kind, _, literal = text.partition(" ")
    if kind not in _TYPES:
        return None
    try:
        return _TYPES[kind], narrowed(double_bits(older_spelling(literal, kind)), kind)
    except (ValueError, OverflowError):
        return None


def logged_bits(selected: Dag, instructions: list[LoggedInstruction]) -> dict[Use, int]:
    """The bits of each f32 and f64 operand whose instruction is found."""
    shapes: dict[Hashable, int] = {}
    opcodes = {instruction.opcode for instruction in instructions} - {_UNDEFINED}
    nodes, code = _Nodes(selected, opcodes, shapes), _Code(instructions, shapes)
    pairing = _Pairing(nodes.steps, code.steps)
    for register, result in nodes.exported:
        if isinstance(theirs := code.values.get(register), _Result) and not pairing.add(result.step, theirs.step):
            return {}
    if not pairing.add_in_order([step for step, node in enumerate(nodes.nodes) if node.chain is not None]):
        return {}
    found: dict[Use, int] = {}
    for step, node in enumerate(nodes.nodes):
        uses = [(node, at) for at, operand in enumerate(node.operands) if _is_rounded_type(operand.node)]
        if uses and step in pairing.pairs:
            found.update(zip(uses, code.floats[pairing.pairs[step]], strict=True))
    return found


def _is_rounded_type(leaf: Node) -> bool:
    return leaf.opcode in FLOAT_CONSTANTS and leaf.type in _TYPES.values()


class _Nodes(_Steps):
    def __init__(self, dag: Dag, opcodes: set[str], shapes: dict[Hashable, int]) -> None:
        """A dump does not show that a lower-case name is an instruction's, so `opcodes` says which are."""
        super().__init__(shapes)
        self.nodes: list[Node] = []
        self.exported: list[tuple[str, _Result]] = []  # each register that a node's result is copied to
        self._values: dict[Value, _Result | str] = {}
        for node in dag.live_nodes():
            operands = [self._operand(each) for each in node.operands if not is_chain(each) and each.type != GLUE]
            if node.opcode == "ISD::CopyToReg" and len(operands) == 2 and isinstance(operands[1], _Result):
                self.exported.append((str(operands[0]), operands[1]))
            elif operands and (node.opcode == "ISD::CopyFromReg" or node.name == "COPY"):
                self._values[node] = operands[0]
            elif node.name in opcodes:
                step = self.add(node.name, operands)
                self.nodes.append(node)
                self._values |= {value: _Result(step, value.result) for value in node.results}

    def _operand(self, value: Value) -> _Result | str:
        leaf = value.node
        if value in self._values:
            return self._values[value]
        if _is_rounded_type(leaf):
            return f"{leaf.type} {seven_digits(leaf.value)}"
        if isinstance(leaf.value, Symbol):
            return f"{leaf.value.name}{leaf.value.offset:+}"
        if leaf.opcode == "ISD::TargetFrameIndex":
            return f"%stack.{leaf.value}"
        if leaf.opcode == "ISD::Register" and leaf.value.startswith("%"):
            return str(leaf.value)
        return str(leaf.value) if leaf.opcode in CONSTANTS else ""


class _Code(_Steps):
    def __init__(self, instructions: list[LoggedInstruction], shapes: dict[Hashable, int]) -> None:
        super().__init__(shapes)
        self.values: dict[str, _Result | str] = {}  # by register
        self.floats: list[list[int]] = []  # of each step
        for results, opcode, texts in instructions:
            operands = list(map(self._operand, texts))
            if results and opcode in ("COPY", _UNDEFINED):
                self.values[f"%{results[0]}"] = operands[0] if operands else ""
                continue
            step = self.add(opcode, operands)
            self.floats.append([bits for _, bits in filter(None, map(float_operand, texts))])
            self.values |= {f"%{register}": _Result(step, number) for number, register in enumerate(results)}

    def _operand(self, text: str) -> _Result | str:
        if constant := float_operand(text):
            return f"{constant[0]} {seven_digits(float_value(constant[1], constant[0]))}"
        if found := re.fullmatch(r'[@&]"?(.*?)"?(?: ([-+]) (\d+))?', text):
            return f"{found[1]}{found[2] or '+'}{found[3] or 0}"
        if found := re.match(r"(?:\w+ )*(%\d+):", text):
            return self.values.get(found[1], found[1])
        found = re.match(r"%stack\.\d+|-?\d+$", text)
        return found[0] if found else ""


class _Pairing:
    def __init__(self, ours: list[_Step], theirs: list[_Step]) -> None:
        self.pairs: dict[int, int] = {}
        self._taken: set[int] = set()
        self._ours, self._theirs = ours, theirs
        self._by_shape: dict[int, list[int]] = {}  # the last instruction first
        for index in reversed(range(len(theirs))):
            self._by_shape.setdefault(theirs[index].shape, []).append(index)

    def add(self, ours: int, theirs: int) -> bool:
        """Pair two steps, and all that they read. False, with nothing changed, if that contradicts another pair."""
        if self._ours[ours].shape != self._theirs[theirs].shape:
            return True  # an operand is printed in two ways, so these stay without a pair
        added, pending = list[int](), [(ours, theirs)]
        while pending:
            ours, theirs = pending.pop()
            if self.pairs.get(ours) == theirs:
                continue
            if ours in self.pairs or theirs in self._taken:
                self._taken.difference_update([self.pairs.pop(step) for step in added])
                return False
            self.pairs[ours] = theirs
            self._taken.add(theirs)
            added.append(ours)
            pending += zip(self._ours[ours].inputs, self._theirs[theirs].inputs, strict=True)
        return True

    def add_in_order(self, steps: list[int]) -> bool:
        """Side effects that are alike come in the same order on both sides. Those that have no like go first."""
        for step in sorted(steps, key=lambda step: len(self._by_shape.get(self._ours[step].shape, ())) > 1):
            candidates = self._by_shape.get(self._ours[step].shape, [])
            if step in self.pairs or not candidates:
                continue
            while len(candidates) > 1 and candidates[-1] in self._taken:
                candidates.pop()
            if not any(self.add(step, candidate) for candidate in reversed(candidates)):
                return False
        return True
