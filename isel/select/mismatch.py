"""Words for a check that failed: what it wanted, and what it found."""

from __future__ import annotations

from collections.abc import Sequence

from isel.dag.nodes import CONSTANTS, Node, Value
from isel.dag.opcodes import name_for
from isel.select.context import Context
from isel.select.events import Mismatch
from isel.select.vocabulary import intrinsic_number
from isel.support.valuetypes import shape, to_dump, zero_extend
from isel.table.steps import SWITCHES, Op, Step

_SHOWN_CASES = 6
_TYPE_OPS = (Op.CHECK_TYPE, Op.SWITCH_TYPE)
_INTEGER_OPS = (Op.CHECK_INTEGER, Op.SWITCH_INTEGER)


def describe(
    context: Context, step: Step, subject: Value | None, parent: Node | None, slots: Sequence[Value]
) -> Mismatch:
    """`subject` is None if the operand is missing. `slots` holds the values of `step.slots`."""
    if subject is None:
        count = len(parent.operands) if parent else 0
        return Mismatch(None, f"an operand {max(step.child, *step.slots, 0)}", f"{count} operand{'s' * (count != 1)}")
    table, op, node = context.table, step.op, subject.node
    if op == Op.CHECK_PATTERN_PREDICATE:
        return Mismatch(None, table.conditions[step.value], "false")
    names_intrinsic = op in _INTEGER_OPS and parent is not None and intrinsic_number(parent) is subject
    if names_intrinsic and parent is not None and parent.value:
        found = parent.name
    elif op in _TYPE_OPS:
        found = to_dump(subject.type)
    elif op == Op.CHECK_TYPE_RES:
        found = ",".join(map(to_dump, node.types))
    elif op in _INTEGER_OPS and node.opcode in CONSTANTS:
        found = str(node.value)
    elif op in (Op.CHECK_OPCODE, Op.SWITCH_OPCODE, Op.CHECK_COND_CODE, Op.SWITCH_COND_CODE):
        found = node.name
    elif op == Op.CHECK_SAME:
        found = subject.label
    elif op in (Op.CHECK_AND_IMM, Op.CHECK_OR_IMM) and len(node.operands) == 2:
        found = f"{node.name} with {node.operands[1].label}"
    else:
        found = f"{node.name}{node.details}" if node.operands else subject.label

    def spelled(label: str | int) -> str:
        if isinstance(label, int):
            return table.intrinsic_names.get(label, str(label)) if names_intrinsic else str(label)
        return to_dump(label) if op in _TYPE_OPS else name_for(label)

    if op in SWITCHES:
        labels = [spelled(label) for label, _ in zip(step.cases, range(_SHOWN_CASES), strict=False)]
        last = f"{len(step.cases) - len(labels)} others" if len(step.cases) > len(labels) else "".join(labels[-1:])
        first = labels if len(step.cases) > len(labels) else labels[:-1]
        return Mismatch(subject, f"{', '.join(first)} or {last}" if first else last or "nothing", found)
    if op in (Op.CHECK_OPCODE, Op.CHECK_COND_CODE, Op.CHECK_INTEGER, Op.CHECK_TYPE):
        return Mismatch(subject, spelled(step.types[0] if op == Op.CHECK_TYPE else step.symbol or step.value), found)
    return Mismatch(subject, _wanted(context, step, subject, slots), found)


def _wanted(context: Context, step: Step, subject: Value, slots: Sequence[Value]) -> str:
    table = context.table
    match step.op:
        case Op.CHECK_SAME:
            return f"{slots[0].label} again"
        case Op.CHECK_TYPE_RES:
            return f"{to_dump(step.types[0])} as result {step.value}"
        case Op.CHECK_VALUE_TYPE:
            return f"ValueType:ch:{to_dump(step.types[0])}"
        case Op.CHECK_AND_IMM | Op.CHECK_OR_IMM:
            mask = zero_extend(step.value, min(shape(subject.type).bits or 64, 64))
            return f"{'and' if step.op == Op.CHECK_AND_IMM else 'or'} with {mask:#x}"
        case Op.CHECK_PREDICATE:
            return table.node_predicates[step.value].name
        case Op.CHECK_PREDICATE_WITH_OPERANDS:
            return table.operand_predicates[step.value].name
        case Op.CHECK_COMPLEX_PAT:
            return table.complex_patterns[step.value].name or table.complex_patterns[step.value].function
        case _:
            return f"a vector of all {'ones' if step.op == Op.CHECK_IMM_ALL_ONES_V else 'zeros'}"
