"""Decode LLVM's layout, in place, into steps."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, TypeAlias

from isel.formats.layout.versions import closing, forms, label_field
from isel.formats.operands import read_operands, read_variable
from isel.formats.safety import MAX_NESTING, MAX_PATH, Effect, TableFault, effect_of, state_after
from isel.support.monitor import SILENT, Monitor
from isel.table.model import Table
from isel.table.steps import BRANCHES, FINISHING, NOWHERE, Op, Step

# Where an item stands: its offset, the end of the body that holds it, the depth of the current value, the filled
# slots, the scopes and switches around it, and the items before it.
_Context: TypeAlias = tuple[int, int, int, int, int, int]

_OFFSET, _NEXT, _PATTERN, _RECORDED = map(Step._fields.index, ("offset", "next", "pattern", "recorded"))
_NO_BRANCHES = Step(Op.SCOPE)[_RECORDED + 1 :]


class LayoutSteps(dict[int, Step]):
    """Steps by offset. An offset at which no item starts is a KeyError.

    Without `keeps_steps` memory stays small, but each step can be had only once, and after the one that leads to it.
    """

    def __init__(self, table: Table, *, keeps_steps: bool = True) -> None:
        super().__init__()
        self._keeps_steps = keeps_steps
        self._table = table
        self._code = table.code
        self._pools = table.pools
        self._overflow = table.overflowed
        known = forms(table.llvm)
        self._forms = [known.get(key) for key in table.form_pool]
        self._start: _Context = (0, len(self._code) - len(closing(table.llvm)), 0, 0, 0, 0)
        self._contexts = {0: self._start}
        self._known: dict[bytes, tuple[Op, tuple[Any, ...], Effect]] = {}  # most items occur many times
        self._last_lengths = [1] * 256

    def __missing__(self, offset: int) -> Step:
        if offset not in self._contexts:
            self._approach(offset)
        step, following = self._decode(self._contexts[offset])
        del self._contexts[offset]
        for context in following:
            self._contexts[context[0]] = context
        if self._keeps_steps:
            self[offset] = step
        return step

    def _approach(self, offset: int) -> None:
        """Decode the path from the start to `offset`."""
        position = 0
        while 0 <= position < offset:
            step = self[position]
            before = bisect_right(step.targets, offset)
            position = step.targets[before - 1] if before else step.next

    def sweep(self, monitor: Monitor = SILENT) -> Iterator[tuple[Step, int]]:
        """Every step in the order of the bytes, with its nesting. None is kept, so memory stays small."""
        pending = [self._start]
        while pending:
            context = pending.pop()
            step, following = self._decode(context)
            yield step, context[4]
            if not following:
                monitor.update(step.offset, len(self._code))
            pending += following[::-1]

    def _decode(self, context: _Context) -> tuple[Step, list[_Context]]:
        offset, limit, depth, recorded, nesting, path = context
        table, code = self._table, self._code
        if path > MAX_PATH:
            raise TableFault(table, offset, f"a pattern is over the limit of {MAX_PATH} items")
        if limit == 0 and code == closing(table.llvm):
            return Step(Op.SCOPE), []  # a target with no patterns
        # No item's bytes start with those of another, so a hit is right even if the length was only a guess.
        end = offset + self._last_lengths[code[offset]]
        known = self._known.get(code[offset:end])
        if known:
            op, operands, effect = known
            step = tuple.__new__(Step, (op, offset, end, *operands, recorded, *_NO_BRANCHES))
        else:
            try:
                step, end = self._decode_anew(context)
            except IndexError:
                raise TableFault(table, offset, "the item or one of its operands is out of range") from None
            if step.op in BRANCHES:
                spans = zip(step.targets, step.ends, strict=True)
                return step, [(start, end, depth, recorded, nesting + 1, path + 1) for start, end in spans]
            effect = effect_of(table, step)
            if step.next != NOWHERE and not self._overflow:
                self._last_lengths[code[offset]] = end - offset
                self._known[code[offset:end]] = step.op, step[_NEXT + 1 : _RECORDED], effect
        depth, recorded = state_after(table, step, effect, depth)
        if step.next == NOWHERE:
            if end != limit:
                raise TableFault(table, offset, f"the finishing item ends at {end}, but its body ends at {limit}")
            return step, []
        if end >= limit:
            raise TableFault(table, offset, "the body ends without a finishing item")
        return step, [(end, limit, depth, recorded, nesting, path + 1)]

    def _decode_anew(self, context: _Context) -> tuple[Step, int]:
        offset, limit, _, recorded, _, _ = context
        table = self._table
        form = self._forms[self._code[offset]]
        if form is None:
            raise TableFault(table, offset, f"LLVM {table.llvm} has no such opcode")
        op = form.implied.op
        if op in BRANCHES:
            return self._decode_branch(op, context), limit
        values: list[Any] = list(form.implied)
        end = read_operands(form.fields, self._code, offset + 1, values, self._pools, self._overflow)
        values[_OFFSET] = offset
        values[_RECORDED] = recorded
        if op in FINISHING:
            values[_PATTERN] = table.finish_patterns[bisect_left(table.finish_offsets, offset)]
        else:
            values[_NEXT] = end
        return tuple.__new__(Step, values), end

    def _decode_branch(self, op: Op, context: _Context) -> Step:
        offset, limit, _, recorded, nesting, _ = context
        table, code = self._table, self._code
        if nesting >= MAX_NESTING:
            raise TableFault(table, offset, f"scopes are nested over the limit of {MAX_NESTING}")
        label = None if op == Op.SCOPE else label_field(op, table.llvm)
        targets: list[int] = []
        ends: list[int] = []
        cases: dict[str | int, int] = {}
        size, position = read_variable(code, offset + 1)
        while size:
            if label:
                values = list(Step(op))
                position = read_operands((label,), code, position, values, self._pools, self._overflow)
                case = Step._make(values)
                cases.setdefault(case.symbol if op == Op.SWITCH_OPCODE else case.types[0], position)
            targets.append(position)
            ends.append(position + size)
            if position + size >= limit:
                raise TableFault(table, offset, "a scope or case runs past the end of what holds it")
            size, position = read_variable(code, position + size)
        if position != limit:
            raise TableFault(table, offset, "items follow the end of a scope or switch")
        return Step(op, offset, recorded=recorded, targets=tuple(targets), ends=tuple(ends), cases=cases)
