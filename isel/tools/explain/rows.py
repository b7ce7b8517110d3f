"""Lines a pattern up against the DAG, part by part, and picks the patterns that come nearest."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from isel.cxx.values import Unknown
from isel.dag.nodes import UNKNOWN, Value
from isel.dag.opcodes import name_for
from isel.support.valuetypes import to_dump
from isel.table.pattern_text import conjuncts, describe, operand_name
from isel.table.rules import Check, intrinsic_operand
from isel.table.shapes import Shape, shape_of
from isel.table.steps import Op, is_fixed_type
from isel.tools.explain.explanation import FAILS, HOLDS, UNSURE, Near, Row, listed
from isel.tools.fit.compare import Comparer, Comparison, Objection
from isel.tools.trace.collect import value_at, wanted_by
from isel.tools.trace.reasons import code_text, node_facts, values_text

_SHOWN = 3
_ALTERNATIVES = r"\b(\w+\(\)) == \d+(?: \|\| \1 == \d+){2,}"
_NODE_PREDICATES = (Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS)
_OWN_ROWS = (*_NODE_PREDICATES, Op.CHECK_COMPLEX_PAT, Op.CHECK_FOLDABLE_CHAIN_NODE)
# How far a failure of each kind puts a pattern from the node. Any other kind counts 5.
_DISTANCES = {Op.CHECK_PATTERN_PREDICATE: 1, Op.CHECK_PREDICATE: 2, Op.CHECK_TYPE: 3}


def by_distance(comparisons: Iterable[Comparison]) -> list[Comparison]:
    """Nearest first. Among equals the table's order stays."""
    return sorted(comparisons, key=lambda each: (_distance(each), len(each.doubts)))


def _distance(comparison: Comparison) -> int:
    return sum(_DISTANCES.get(check.op, 5) for check in comparison.failures)


def nearest(comparer: Comparer, comparisons: Sequence[Comparison]) -> tuple[Near, ...]:
    """The first, and a few that are no farther and fail in other ways."""
    kinds: dict[object, Comparison] = {}
    for comparison in comparisons:
        if len(kinds) < _SHOWN and _distance(comparison) <= _distance(comparisons[0]):
            kinds.setdefault(tuple(check[:3] for check in comparison.failures), comparison)
    nears = [lined_up(comparer, comparison) for comparison in kinds.values()]
    written = [(near.pattern.source, near.pattern.place) for near in nears]  # hardware modes make copies
    return tuple(near for index, near in enumerate(nears) if written[index] not in written[:index])


def lined_up(comparer: Comparer, comparison: Comparison) -> Near:
    table, rule = comparer.context.table, comparison.rule
    objections = {id(objection.check): objection for objection in comparison.objections}
    rows = [] if comparer.root is None else list(_shape_rows(comparer, shape_of(table, rule), objections))
    for check in rule.checks:
        if check.op is Op.CHECK_PATTERN_PREDICATE:
            rows += condition_rows(comparer, check)
        elif check.op is Op.EMIT_MERGE_INPUT_CHAINS and id(check) in objections:
            rows.append(_own_row(comparer, check, objections[id(check)]))
    return Near(describe(table, rule.pattern), tuple(rows))


def condition_rows(comparer: Comparer, check: Check) -> list[Row]:
    """One for each predicate that the condition joins, with the values that it read."""
    runner, rows = comparer.context.cxx, []
    for part in conjuncts(comparer.context.table.conditions[int(check.wanted)]):
        outcome = runner.pattern_predicate(part)
        found = outcome.reason if isinstance(outcome, Unknown) else values_text(runner.reads(part))
        rows.append(Row(_mark(outcome), "requires", condition_text(part), found or str(outcome).lower()))
    if comparer.outcome(check) is False and all(row.mark != FAILS for row in rows):
        suspects = [row for row in rows if row.mark == UNSURE] or rows
        found = "false, says LLVM's log" if len(suspects) == 1 else "one of these is false, says LLVM's log"
        return [row._replace(mark=FAILS, found=found) if row in suspects else row for row in rows]
    return rows


def condition_text(code: str) -> str:
    """With a long run of alternatives as a list."""

    def as_list(found: re.Match[str]) -> str:
        return f"{found[1]} to be {listed(re.findall(r'== (.?[0-9]+)', found[0]), most=20)}"

    return re.sub(_ALTERNATIVES, as_list, code_text(code))


def value_text(value: Value | None) -> str:
    if value is None:
        return "not shown"
    node = value.node
    if node.opcode == UNKNOWN:
        return f"{value.label}, not shown"
    return f"{to_dump(value.type)} {node.name}" if node.operands or node.label == node.id else value.label


def _mark(outcome: bool | Unknown) -> str:
    return UNSURE if isinstance(outcome, Unknown) else HOLDS if outcome else FAILS


def _shape_rows(comparer: Comparer, root: Shape, objections: dict[int, Objection]) -> Iterator[Row]:
    assert comparer.root is not None
    table = comparer.context.table
    is_mistyped = any(check.op is Op.CHECK_TYPE and doubt is None for check, doubt in objections.values())
    pending = [root]
    while pending:
        shape = pending.pop()
        plain = [check for check in shape.checks if check.op not in _OWN_ROWS]
        faults = [objections[id(check)] for check in plain if id(check) in objections]
        words = [wanted_by(table, check) for check in plain if check.op not in (Op.CHECK_TYPE, Op.CHECK_OPCODE)]
        operation = table.intrinsic_names.get(shape.intrinsic or -1) or name_for(shape.opcode)
        type = comparer.context.shown_type(shape.type)
        wanted = " ".join(filter(None, (to_dump(type), operation, *words)))
        mark = FAILS if any(fault.doubt is None for fault in faults) else UNSURE if faults else HOLDS
        value = value_at(comparer.root, shape.path)
        if is_mistyped and value is not None and is_other_type(type, value.type):
            mark = FAILS  # the table leaves out a type check that another one implies
        if wanted:
            yield Row(mark, operand_name(shape.path), wanted, value_text(value))
        if any(fault.check.op is Op.CHECK_OPCODE for fault in faults):
            continue
        for check in shape.checks:
            if check.op in _OWN_ROWS and id(check) in objections:
                yield _own_row(comparer, check, objections[id(check)])
        numbers = sorted(shape.operands.keys() - {intrinsic_operand(shape.opcode)}, reverse=True)
        pending += (shape.operands[number] for number in numbers)


def is_other_type(wanted: str, found: str) -> bool:
    """Whether a value surely lacks the type that a pattern gives it."""
    return bool(wanted) and is_fixed_type(wanted) and found not in (wanted, UNKNOWN)


def _own_row(comparer: Comparer, check: Check, objection: Objection) -> Row:
    assert comparer.root is not None
    wanted = wanted_by(comparer.context.table, check)
    if objection.doubt is not None:
        return Row(UNSURE, operand_name(check.path), wanted, objection.doubt.reason)
    if check.op in (Op.CHECK_FOLDABLE_CHAIN_NODE, Op.EMIT_MERGE_INPUT_CHAINS):
        return Row(FAILS, operand_name(check.path), wanted, str(comparer.obstacle(check)))
    value = value_at(comparer.root, check.path)
    if check.op is not Op.CHECK_PREDICATE or value is None:
        return Row(FAILS, operand_name(check.path), wanted, value_text(value))
    code = comparer.context.table.node_predicates[int(check.wanted)].code
    facts = [values_text(comparer.context.cxx.reads(code, value)), *node_facts(code, value)]
    if len(text := condition_text(code)) < 100 and ";" not in text:
        wanted = text
    return Row(FAILS, operand_name(check.path), wanted, ", ".join(filter(None, facts)) or value_text(value))
