"""A table that gains the patterns of a root opcode when a node first has that opcode.

Each root is a small table of its own, a *part*. Parts are put one after the other behind one switch, so offsets and the
numbers of patterns are not LLVM's, and depend on the order of the questions. All else is as in the whole table.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import ChainMap
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Protocol

from isel.support.lazy import GrowingSequence
from isel.support.monitor import Monitor
from isel.support.tuples import NamedTuple
from isel.table.description import Instruction, PatternInfo
from isel.table.model import LLVM_LAYOUT, Table
from isel.table.steps import CODE_SECTIONS, NOWHERE, Op, Step

_JOINED = (*CODE_SECTIONS.values(), "fragments", "mode_pool")


class Supplier(Protocol):
    def part(self, opcode: str) -> Table | None:
        """Its first step checks the opcode. None if no pattern has that root."""

    def instruction(self, symbol: str) -> Instruction | None: ...

    def whole(self, monitor: Monitor) -> Table: ...

    def remember(self, monitor: Monitor) -> None: ...


def excerpt(target: Table, supplier: Supplier) -> Table:
    """`target` has all that is not about one pattern or one instruction."""
    steps = _Steps(supplier)
    return Excerpt(target.name, ChainMap(steps.sections, target.sections))  # type: ignore[arg-type]


class Excerpt(Table):
    @cached_property
    def steps(self) -> _Steps:
        steps: _Steps = self.sections["steps"]
        return steps

    @property
    def patterns(self) -> Sequence[PatternInfo]:
        return self.steps.patterns

    @cached_property
    def notes(self) -> Mapping[int, str]:
        return self.steps.notes

    @cached_property
    def symbol_values(self) -> Mapping[str, int]:
        return self.steps.symbol_values

    def cover(self, opcode: str) -> None:
        self.steps.cover(opcode)

    def instruction(self, symbol: str) -> Instruction | None:
        return self.steps.supplier.instruction(symbol)

    def whole(self, monitor: Monitor) -> Table:
        return self.steps.supplier.whole(monitor).replaced({"checkout": self.checkout})

    def remember(self, monitor: Monitor) -> None:
        self.steps.supplier.remember(monitor)


class _Part(NamedTuple):
    """What comes before it in each array."""

    table: Table
    offset: int
    pattern: int
    code: Mapping[Op, int]


class _Steps(dict[int, Step]):
    """The steps of all parts, and the sections that they refer to."""

    def __init__(self, supplier: Supplier) -> None:
        super().__init__({0: Step(Op.SWITCH_OPCODE)})
        self.supplier = supplier
        self.patterns = GrowingSequence[PatternInfo]()
        self.notes: dict[int, str] = {}
        self.symbol_values: dict[str, int] = {}
        self.sections: dict[str, Any] = {name: [] for name in (*_JOINED, "finish_offsets", "finish_patterns")}
        self.sections |= {"steps": self, LLVM_LAYOUT: bytearray(1)}
        self._asked: set[str] = set()
        self._parts: list[_Part] = []

    def cover(self, opcode: str) -> None:
        if opcode not in self._asked:
            if (table := self.supplier.part(opcode)) is not None:
                self._append(opcode, table)
            self._asked.add(opcode)

    def _append(self, opcode: str, table: Table) -> None:
        sections, switch = self.sections, self[0]
        before = {op: len(sections[name]) for op, name in CODE_SECTIONS.items()}
        part = _Part(table, len(sections[LLVM_LAYOUT]), len(self.patterns), before)
        self._parts.append(part)
        self.patterns.extend(table.patterns)
        self.notes.update({part.offset + offset: note for offset, note in table.notes.items()})
        self.symbol_values.update(table.symbol_values)
        for name in _JOINED:
            sections[name] += getattr(table, name)
        sections[LLVM_LAYOUT] += table.code
        sections["finish_offsets"] += [part.offset + offset for offset in table.finish_offsets]
        sections["finish_patterns"] += [part.pattern + pattern for pattern in table.finish_patterns]
        start = part.offset + table.steps[0].next
        targets, ends = (*switch.targets, start), (*switch.ends, len(sections[LLVM_LAYOUT]))
        self[0] = switch._replace(targets=targets, ends=ends, cases={**switch.cases, opcode: start})

    def __missing__(self, position: int) -> Step:
        part = self._parts[bisect_right(self._parts, position, key=lambda it: it.offset) - 1]
        step, shift = part.table.steps[position - part.offset], part.offset
        self[position] = step = step._replace(
            offset=position,
            next=NOWHERE if step.next == NOWHERE else shift + step.next,
            value=step.value + part.code.get(step.op, 0),
            pattern=NOWHERE if step.pattern == NOWHERE else part.pattern + step.pattern,
            targets=tuple([shift + target for target in step.targets]),
            ends=tuple([shift + end for end in step.ends]),
            cases={label: shift + target for label, target in step.cases.items()},
        )
        return step
