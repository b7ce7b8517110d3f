"""Words for a check that failed: what it wanted, and what it found."""

from __future__ import annotations

from collections.abc import Sequence

from isel.dag.nodes import CONSTANTS, Node, Value
from isel.dag.opcodes import name_for
from isel.select.events import Mismatch
from isel.select.matcher.checks import Checks, Stack
from isel.select.vocabulary import intrinsic_number
from isel.support.valuetypes import shape, to_dump, zero_extend
from isel.table.model import Table
from isel.table.steps import SWITCHES, Op, Step, UnhandledStepError

_SHOWN_CASES = 6
_TYPE_OPS = (Op.CHECK_TYPE, Op.SWITCH_TYPE)
_CODE_OPS = (Op.CHECK_COMPLEX_PAT, Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS)
_INTEGER_OPS = (Op.CHECK_INTEGER, Op.SWITCH_INTEGER)


def missing_operand(step: Step, node: Node) -> Mismatch:
    count = len(node.operands)
    return Mismatch(None, f"an operand {max(step.child, *step.slots, 0)}", f"{count} operand{'s' * (count != 1)}")


def describe(checks: Checks, step: Step, stack: Stack, slots: Sequence[Value] = ()) -> Mismatch:
    """For a check or a switch, with the arguments of `Checks.evaluate`."""
    subject, parent = stack[-1], stack[-2].node if len(stack) > 1 else None
    table, op, node = checks.context.table, step.op, subject.node
    if op == Op.CHECK_FOLDABLE_CHAIN_NODE:
        return Mismatch(subject, "a node that can be folded", checks.obstacle(step, stack, slots))
    if op == Op.EMIT_MERGE_INPUT_CHAINS:
        return Mismatch(None, "chains that can be merged", checks.obstacle(step, stack, slots))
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
    if op in _CODE_OPS and (checkout := checks.context.checkout) is not None and checkout.last_refusal:
        found += f": {checkout.last_refusal}"

    def spelled(label: str | int) -> str:
        if isinstance(label, int):
            return table.intrinsic_names.get(label, str(label)) if names_intrinsic else str(label)
        return to_dump(checks.context.shown_type(label)) if op in _TYPE_OPS else name_for(label)

    if op in SWITCHES:
        labels = [spelled(label) for label, _ in zip(step.cases, range(_SHOWN_CASES), strict=False)]
        last = f"{len(step.cases) - len(labels)} others" if len(step.cases) > len(labels) else "".join(labels[-1:])
        first = labels if len(step.cases) > len(labels) else labels[:-1]
        return Mismatch(subject, f"{', '.join(first)} or {last}" if first else last or "nothing", found)
    if op in (Op.CHECK_OPCODE, Op.CHECK_COND_CODE, Op.CHECK_INTEGER, Op.CHECK_TYPE):
        return Mismatch(subject, spelled(step.wanted), found)
    return Mismatch(subject, _wanted(table, step, subject, slots), found)


def _wanted(table: Table, step: Step, subject: Value, slots: Sequence[Value]) -> str:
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
        case Op.CHECK_UNDEF:
            return "undef or poison"
        case Op.CHECK_IMM_ALL_ONES_V | Op.CHECK_IMM_ALL_ZEROS_V:
            return f"a vector of all {'ones' if step.op == Op.CHECK_IMM_ALL_ONES_V else 'zeros'}"
    raise UnhandledStepError(step)
