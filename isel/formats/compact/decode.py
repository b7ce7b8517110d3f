"""Decode the compact encoding, in place, into steps."""

from __future__ import annotations

from typing import Any

from isel.formats.compact import format as compact_format
from isel.formats.compact.format import EXPLICIT_CHILD, JUMP, KINDS, LABEL_POOLS, SUBJECT_SHIFT
from isel.formats.operands import read_operands, read_variable
from isel.formats.safety import TableFault, effect_of, state_after
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.steps import BRANCHES, CURRENT, FINISHING, Op, Step

_POSITIONS_PER_PATTERN = 1000  # far above real use; shared bytes could otherwise unfold without end
_CHILD_OPS = compact_format.WITH_SUBJECT | compact_format.TO_A_CHILD


class Link(NamedTuple):
    label: str | int
    offset: int
    advance: int  # what it adds to the pattern counter


def read_item(table: Table, offset: int) -> tuple[Step | None, list[Link], int]:
    """An item apart from any context, its links, and the offset after it. A jump has no step, and one link."""
    code = table.code
    try:
        if code[offset] == JUMP:
            distance, end = read_variable(code, offset + 1)
            return None, [Link("", end + distance, 0)], end
        subject, kind = divmod(code[offset], 1 << SUBJECT_SHIFT)
        op, fields = KINDS[kind]
        child, end = read_variable(code, offset + 1) if subject == EXPLICIT_CHILD else (subject - 1, offset + 1)
        values: list[Any] = list(Step(op, offset, child=child))
        end = read_operands(fields, code, end, values, table.pools, {})
        links, end = _read_links(table, op, end) if op in BRANCHES else ([], end)
    except IndexError:
        raise TableFault(table, offset, "the item or one of its operands is out of range") from None
    step = Step._make(values)
    has_bad_child = op in compact_format.TO_A_CHILD if child == CURRENT else op not in _CHILD_OPS
    if has_bad_child or (op == Op.RECORD and min(step.slots, default=CURRENT - 1) < CURRENT):
        raise TableFault(table, offset, "the item names no valid child")
    return step, links, end


def _read_links(table: Table, op: Op, offset: int) -> tuple[list[Link], int]:
    code, number = table.code, int.from_bytes
    count, offset = read_variable(code, offset)
    widths = code[offset]
    label_end = widths & 15
    distance_end = label_end + (widths >> 4 & 3) + 1
    size = distance_end + (widths >> 6)
    end = offset + 1 + count * size
    if end > len(code):
        raise IndexError(end)
    pool = table.pools[LABEL_POOLS[op]] if op in LABEL_POOLS else None
    links = []
    for at in range(offset + 1, end, size):
        label = number(code[at : at + label_end], "little", signed=pool is None)
        distance = number(code[at + label_end : at + distance_end], "little")
        advance = number(code[at + distance_end : at + size], "little")
        links.append(Link(label if pool is None else pool[label], end + distance, advance))
    return links, end


class CompactSteps(dict[int, Step]):
    """Steps by position. Each way into shared bytes gets positions of its own, so to a reader the table is a tree."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._results: bytes = table.sections.get("results", b"")
        self._limit = len(table.code) + _POSITIONS_PER_PATTERN * len(self._results) // 2
        # For each position: the offset, the pattern counter, the depth of the current value, and the filled slots.
        self._contexts = [(0, 0, 0, 0)]

    def is_after_jump(self, position: int) -> bool:
        return self._table.code[self._contexts[position][0]] == JUMP

    def __missing__(self, position: int) -> Step:
        table, contexts = self._table, self._contexts
        if not 0 <= position < len(contexts):
            raise KeyError(position)
        offset, counter, depth, recorded = contexts[position]
        step, links, end = read_item(table, offset)
        if step is None:
            step, links, end = read_item(table, links[0].offset)
        if step is None or len(contexts) + len(links) > self._limit:
            raise TableFault(table, offset, "its links lead too far")
        first = len(contexts)
        if step.op in BRANCHES:
            targets = range(first, first + len(links))
            cases = {} if step.op == Op.SCOPE else {link.label: first + index for index, link in enumerate(links)}
            step = step._replace(recorded=recorded, targets=tuple(targets), cases=cases)
            contexts += [(start, counter + advance, depth, recorded) for _, start, advance in links]
        elif step.op in FINISHING:
            step = self._finished(step._replace(recorded=recorded), counter)
            state_after(table, step, effect_of(table, step), depth)
        else:
            step = step._replace(next=first, recorded=recorded)
            contexts.append((end, counter, *state_after(table, step, effect_of(table, step), depth)))
        self[position] = step
        return step

    def _finished(self, step: Step, counter: int) -> Step:
        table = self._table
        try:
            number = self._results[2 * counter] | self._results[2 * counter + 1] << 8
            instruction = table.instruction_pool[number] if step.op == Op.MORPH_NODE_TO else ""
            return step._replace(symbol=instruction, pattern=table.finish_patterns[counter])
        except IndexError:
            raise TableFault(table, step.offset, "the item finishes no pattern") from None
