"""The table's checks on values. Each answers True, False or `Unknown`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from isel.cxx.values import Unknown, UnknownError
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, UNKNOWN, Node, Value
from isel.select.context import Context
from isel.select.hooks import call_hook
from isel.support.valuetypes import POINTER, shape, zero_extend
from isel.table.steps import Op, Step

Answer: TypeAlias = "bool | Unknown"

_UNDEFINED = ("ISD::UNDEF", "ISD::POISON")
_FIRST_WITH_SPLATS = 12


def not_shown(value: Value) -> Unknown:
    return Unknown(f"{value.label} is not shown" if value.node.id else "an operand is not known")


def placeholder() -> Node:
    """Stands for a value that cannot be known."""
    node = Node("", UNKNOWN, UNKNOWN, (UNKNOWN,))
    node.label = UNKNOWN
    return node


class Checks:
    """`by_op[step.op](step, value)` for the checks that need only their subject."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._table = context.table
        self._conditions: dict[int, Answer] = {}
        self._conditions_hold_for: object = None
        self.by_op: dict[Op, Callable[[Step, Value], Answer]] = {
            Op.CHECK_OPCODE: self._opcode,
            Op.CHECK_TYPE: self._type,
            Op.CHECK_TYPE_RES: self._result_type,
            Op.CHECK_INTEGER: self._integer,
            Op.CHECK_COND_CODE: self._condition_code,
            Op.CHECK_VALUE_TYPE: self._value_type,
            Op.CHECK_AND_IMM: self._mask,
            Op.CHECK_OR_IMM: self._mask,
            Op.CHECK_IMM_ALL_ONES_V: self._splat,
            Op.CHECK_IMM_ALL_ZEROS_V: self._splat,
            Op.CHECK_PATTERN_PREDICATE: lambda step, value: self.condition(step.value),
            Op.CHECK_PREDICATE: lambda step, value: self.node_predicate(step.value, value),
        }

    def start_block(self) -> None:
        context = self._context
        situation = context.function, context.opt_level, context.pointer_type
        if situation != self._conditions_hold_for:
            self._conditions_hold_for = situation
            self._conditions.clear()

    def condition(self, number: int) -> Answer:
        """A pattern predicate, which is the same for every node of a function."""
        answer = self._conditions.get(number)
        if answer is None:
            answer = self._conditions[number] = self._context.cxx.pattern_predicate(self._table.conditions[number])
        return answer

    def node_predicate(self, number: int, value: Value, operands: Sequence[Value] | None = None) -> Answer:
        if value.node.opcode == UNKNOWN:
            return not_shown(value)
        context = self._context
        predicate = (self._table.node_predicates if operands is None else self._table.operand_predicates)[number]
        hook = context.hooks.predicates.get(predicate.name)
        if hook is None:
            return context.cxx.node_predicate(predicate.code, value, operands or ())
        answer = self._call(hook, value.node, *(operands or ()))
        return answer if isinstance(answer, Unknown) else bool(answer)

    def complex_pattern(self, number: int, value: Value, parent: Node | None) -> Sequence[Value] | Unknown | None:
        """The operands that it appends, or None if it does not match."""
        pattern = self._table.complex_patterns[number]
        hook = self._context.hooks.complex_patterns.get(pattern.function)
        if hook is None:
            return Unknown(f"the complex pattern {pattern.function}() has no hook")
        self._context.parent = parent
        operands: Sequence[Value] | Unknown | None = self._call(hook, value)
        if operands is None or isinstance(operands, Unknown):
            return operands
        count = pattern.operand_count + pattern.has_chain
        if not isinstance(operands, (list, tuple)) or len(operands) != count or not all(map(_is_value, operands)):
            return Unknown(f"the hook for {pattern.function}() must return None or a list of {count} values")
        return operands

    def _call(self, hook: Callable[..., Any], *arguments: Value) -> Any:
        try:
            return call_hook(hook, self._context, *arguments)
        except UnknownError as fault:
            return fault.unknown

    def _opcode(self, step: Step, value: Value) -> Answer:
        opcode = value.node.opcode
        return not_shown(value) if opcode == UNKNOWN else opcode == step.symbol

    def _type(self, step: Step, value: Value) -> Answer:
        return not_shown(value) if value.type == UNKNOWN else value.type == self._context.actual_type(step.types[0])

    def _result_type(self, step: Step, value: Value) -> Answer:
        node = value.node
        if node.opcode == UNKNOWN:
            return not_shown(value)
        return step.value < len(node.types) and self._type(step, node.result_value(step.value))

    def _integer(self, step: Step, value: Value) -> Answer:
        node = value.node
        # A dump prints constants inline, so an operand that is only an id is none.
        if node.opcode == UNKNOWN and not node.id:
            return not_shown(value)
        return node.opcode in CONSTANTS and node.value == step.value

    def _condition_code(self, step: Step, value: Value) -> Answer:
        node = value.node
        return (
            not_shown(value) if node.opcode == UNKNOWN else node.opcode == "ISD::CONDCODE" and node.value == step.symbol
        )

    def _value_type(self, step: Step, value: Value) -> Answer:
        node = value.node
        if node.opcode == UNKNOWN:
            return not_shown(value)
        return node.opcode == "ISD::VALUETYPE" and node.value == self._context.actual_type(step.types[0])

    def _mask(self, step: Step, value: Value) -> Answer:
        node = value.node
        if node.opcode == UNKNOWN:
            return not_shown(value)
        is_or = step.op == Op.CHECK_OR_IMM
        if node.opcode != ("ISD::OR" if is_or else "ISD::AND") or len(node.operands) != 2:
            return False
        masked, constant = node.operands
        if constant.node.opcode not in CONSTANTS:
            return False
        bits = shape(constant.type).bits
        wanted, actual = zero_extend(zero_extend(step.value, 64), bits), zero_extend(constant.node.value, bits)
        if actual == wanted or actual & ~wanted:
            return actual == wanted
        from isel.select.known_bits import bits_are

        return bits_are(masked, wanted & ~actual, int(is_or))

    def _splat(self, step: Step, value: Value) -> Answer:
        node = value.node
        while node.opcode == "ISD::BITCAST" and node.operands:
            node = node.operands[0].node
        if node.opcode == UNKNOWN:
            return not_shown(node)
        is_splat = node.opcode == "ISD::SPLAT_VECTOR" and self._table.llvm >= _FIRST_WITH_SPLATS
        if node.opcode != "ISD::BUILD_VECTOR" and not is_splat:
            return False
        lanes = list(dict.fromkeys(lane.node for lane in node.operands if lane.node.opcode not in _UNDEFINED))
        wants_ones = step.op == Op.CHECK_IMM_ALL_ONES_V
        if not lanes or (wants_ones and len(lanes) > 1):
            return False
        answers = [_is_filled(lane, shape(node.type).element_bits, wants_ones) for lane in lanes]
        if any(answer is False for answer in answers):
            return False
        return next((answer for answer in answers if isinstance(answer, Unknown)), True)


def _is_value(thing: object) -> bool:
    return isinstance(thing, Value)


def _is_filled(lane: Node, bits: int, with_ones: bool) -> Answer:
    """Whether the low `bits` of a constant are all ones, or all zeros."""
    if lane.opcode in FLOAT_CONSTANTS and lane.float_bits is None:
        if with_ones:
            return Unknown("a dump does not show the bits of a NaN") if math.isnan(lane.value) else False
        return bool(lane.value == 0 and math.copysign(1, lane.value) > 0)
    number = lane.float_bits if lane.opcode in FLOAT_CONSTANTS else lane.value if lane.opcode in CONSTANTS else None
    return number is not None and zero_extend(number + with_ones, bits) == 0


def case_for(step: Step, value: Value, pointer_type: str) -> str | int | Unknown | None:
    """The label of the case of a switch that fits `value`, or None."""
    node = value.node
    label: str | int | None
    if node.opcode == UNKNOWN:
        return None if step.op == Op.SWITCH_INTEGER and node.id else not_shown(value)
    if step.op == Op.SWITCH_OPCODE:
        label = node.opcode
    elif step.op == Op.SWITCH_TYPE:
        label = value.type
        if label == pointer_type and POINTER in step.cases:
            label = next(case for case in step.cases if case in (label, POINTER))
    elif step.op == Op.SWITCH_INTEGER:
        label = node.value if node.opcode in CONSTANTS else None
    else:
        label = node.value if node.opcode == "ISD::CONDCODE" else None
    return label if label in step.cases else None
