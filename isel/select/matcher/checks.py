"""What each check and switch of a table asks of the DAG. The interpreter and every tool get their answers here."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from isel.cxx.values import Unknown, UnknownError
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, UNKNOWN, Node, Value
from isel.select.context import Context
from isel.select.hooks import call_hook
from isel.select.matcher.chains import fold_obstacle, input_chains
from isel.select.speed import plain_code
from isel.support.valuetypes import POINTER, shape, zero_extend
from isel.table.steps import CHECK_OF_SWITCH, Op, Step, UnhandledStepError

Answer: TypeAlias = "bool | Unknown"
# Two checks hand on values when they hold: a complex pattern its operands, and a merge the chains to wait for.
Outcome: TypeAlias = "Answer | list[Value]"
Label: TypeAlias = "str | int | Unknown | None"  # of a switch's case
Stack: TypeAlias = tuple[Value, ...]  # the way from the root down to a value, which is the last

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
    def __init__(self, context: Context) -> None:
        self.context = context
        self._table = context.table
        self._conditions: dict[int, Answer] = {}
        self._conditions_hold_for: object = None
        # The checks and switches that need nothing but the value that they look at.
        self.of_one_value: dict[Op, Callable[[Step, Value], Any]] = {
            Op.CHECK_OPCODE: lambda step, value: _is(_opcode_of(value), step.symbol),
            Op.CHECK_INTEGER: lambda step, value: _is(_integer_of(value), step.value),
            Op.CHECK_COND_CODE: lambda step, value: _is(_cond_code_of(value), step.symbol),
            Op.CHECK_TYPE: self._type,
            Op.CHECK_TYPE_RES: self._result_type,
            Op.CHECK_VALUE_TYPE: self._value_type,
            Op.CHECK_AND_IMM: self._mask,
            Op.CHECK_OR_IMM: self._mask,
            Op.CHECK_IMM_ALL_ONES_V: self._splat,
            Op.CHECK_IMM_ALL_ZEROS_V: self._splat,
            Op.CHECK_UNDEF: self._undefined,
            Op.CHECK_PATTERN_PREDICATE: lambda step, value: self.condition(step.value),
            Op.CHECK_PREDICATE: lambda step, value: self.node_predicate(step.value, value),
            **dict.fromkeys(CHECK_OF_SWITCH, self.case),
        }

    def evaluate(self, check: Step, stack: Stack, others: Sequence[Value] = ()) -> Outcome:
        """Ask a check of the last value of `stack`. `others` are the values in its slots."""
        value = stack[-1]
        if test := self.of_one_value.get(check.op):
            answer: Answer = test(check, value)
            return answer
        match check.op:
            case Op.EMIT_MERGE_INPUT_CHAINS:
                chains = input_chains(self.context, stack[0].node, others)
                return False if isinstance(chains, str) else chains
            case Op.CHECK_COMPLEX_PAT:
                operands = self.complex_pattern(check.value, value, stack[-2].node if len(stack) > 1 else None)
                return False if operands is None else operands if isinstance(operands, Unknown) else list(operands)
            case Op.CHECK_SAME:
                return not_shown(value) if UNKNOWN in (value.label, others[0].label) else value is others[0]
            case Op.CHECK_PREDICATE_WITH_OPERANDS:
                return self.node_predicate(check.value, value, others)
            case Op.CHECK_FOLDABLE_CHAIN_NODE:
                obstacle = fold_obstacle(self.context, stack)
                return obstacle if isinstance(obstacle, Unknown) else not obstacle
        raise UnhandledStepError(check)

    def case(self, switch: Step, value: Value) -> Label:
        """The label of the case that fits `value`, or None if none does."""
        label = _LABELS[switch.op](value)
        if label == self.context.pointer_type and POINTER in switch.cases:
            return next(case for case in switch.cases if case in (label, POINTER))
        return label if label in switch.cases or isinstance(label, Unknown) else None

    def obstacle(self, check: Step, stack: Stack, others: Sequence[Value]) -> str:
        """In words, what makes a fold or a merge of chains fail."""
        if check.op is Op.CHECK_FOLDABLE_CHAIN_NODE:
            found: object = fold_obstacle(self.context, stack)
        else:
            found = input_chains(self.context, stack[0].node, others)
        return found if isinstance(found, str) else ""

    def start_block(self) -> None:
        context = self.context
        situation = context.function, context.opt_level, context.pointer_type
        if situation != self._conditions_hold_for:
            self._conditions_hold_for = situation
            self._conditions.clear()

    def condition(self, number: int) -> Answer:
        """A pattern predicate, which is the same for every node of a function."""
        answer = self._conditions.get(number)
        if answer is None:
            code = self._table.conditions[number]
            if (answer := plain_code.pattern_predicate(self.context, code)) is None:
                answer = self.context.cxx.pattern_predicate(code)
            self._conditions[number] = answer
        return answer

    def node_predicate(self, number: int, value: Value, operands: Sequence[Value] | None = None) -> Answer:
        if value.node.opcode == UNKNOWN:
            return not_shown(value)
        context = self.context
        predicate = (self._table.node_predicates if operands is None else self._table.operand_predicates)[number]
        hook = context.hooks.predicates.get(predicate.name)
        if hook is None:
            plain = plain_code.node_predicate(context, predicate.code, value)
            return context.cxx.node_predicate(predicate.code, value, operands or ()) if plain is None else plain
        answer = self._call(hook, value.node, *(operands or ()))
        return answer if isinstance(answer, Unknown) else bool(answer)

    def complex_pattern(self, number: int, value: Value, parent: Node | None) -> Sequence[Value] | Unknown | None:
        """The operands that it appends, or None if it does not match."""
        pattern = self._table.complex_patterns[number]
        hook = self.context.hooks.complex_patterns.get(pattern.function)
        self.context.parent = parent
        if hook is None:
            return self.context.cxx.complex_pattern(pattern, value)
        operands: Sequence[Value] | Unknown | None = self._call(hook, value)
        if operands is None or isinstance(operands, Unknown):
            return operands
        count = pattern.operand_count + pattern.has_chain
        if not isinstance(operands, (list, tuple)) or len(operands) != count or not all(map(_is_value, operands)):
            return Unknown(f"the hook for {pattern.function}() must return None or a list of {count} values")
        return operands

    def _call(self, hook: Callable[..., Any], *arguments: Value) -> Any:
        try:
            return call_hook(hook, self.context, *arguments)
        except UnknownError as fault:
            return fault.unknown

    def _undefined(self, step: Step, value: Value) -> Answer:
        return not_shown(value) if value.node.opcode == UNKNOWN else value.node.opcode in _UNDEFINED

    def _type(self, step: Step, value: Value) -> Answer:
        if value.type == UNKNOWN:
            return not_shown(value)
        return value.type == step.types[0] or self.context.is_type(value.type, step.types[0])

    def _result_type(self, step: Step, value: Value) -> Answer:
        node = value.node
        if node.opcode == UNKNOWN:
            return not_shown(value)
        return step.value < len(node.types) and self.context.is_type(node.types[step.value], step.types[0])

    def _value_type(self, step: Step, value: Value) -> Answer:
        node = value.node
        if node.opcode == UNKNOWN:
            return not_shown(value)
        return node.opcode == "ISD::VALUETYPE" and self.context.is_type(node.value, step.types[0])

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
        if self.context.checkout is not None:
            return self.context.checkout.bits_are(masked, wanted & ~actual, int(is_or))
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


def _opcode_of(value: Value) -> Label:
    return not_shown(value) if value.node.opcode == UNKNOWN else value.node.opcode


def _type_of(value: Value) -> Label:
    return not_shown(value) if value.type == UNKNOWN else value.type


def _integer_of(value: Value) -> Label:
    node = value.node
    if node.opcode == UNKNOWN and not node.id:  # a dump prints constants inline, so an operand that has an id is none
        return not_shown(value)
    return node.value if node.opcode in CONSTANTS else None


def _cond_code_of(value: Value) -> Label:
    node = value.node
    return not_shown(value) if node.opcode == UNKNOWN else node.value if node.opcode == "ISD::CONDCODE" else None


_LABELS = {
    Op.SWITCH_OPCODE: _opcode_of,
    Op.SWITCH_TYPE: _type_of,
    Op.SWITCH_INTEGER: _integer_of,
    Op.SWITCH_COND_CODE: _cond_code_of,
}


def _is(found: Label, wanted: str | int) -> Answer:
    return found if isinstance(found, Unknown) else found == wanted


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
