"""Arrange rows into a decision tree that asks each question once and keeps the rows' order.

    add(mul, _):i32   add(_, imm):i64   add(_, imm):i32   add(_, _):i32

become a switch on the root's type, whose case for i32 is a scope of three, and whose case for i64 is one check.
"""

from __future__ import annotations

from collections.abc import Iterator

from isel.formats.compact.format import WITH_SUBJECT
from isel.formats.compact.rows import Action, Question, Row, action_of
from isel.table.rules import Path
from isel.table.steps import CURRENT, FINISHING, Op, Step


class Run:
    """Items in a line. The last either finishes a pattern, or is a scope or switch with `branches`."""

    __slots__ = ("branches", "cursor", "first", "steps")

    def __init__(self, first: int, cursor: Path) -> None:
        self.first = first  # the lowest number of a row below
        self.cursor = cursor  # the path of the current value after `steps`
        self.steps: list[Step] = []
        self.branches: list[tuple[str | int, Run]] = []

    def add(self, action: Action) -> None:
        op, path, value, symbol, types, slots, flags = action
        child = CURRENT
        if op == Op.RECORD and path is not None and (*path, *slots) == self.cursor and len(slots) == 1:
            slots = (CURRENT,)
        elif path is not None and path != self.cursor:
            if path and op in WITH_SUBJECT:
                path, child = path[:-1], path[-1]
            self._move_to(path)
        if op != Op.MOVE_CHILD:
            self.steps.append(Step(op, 0, 0, child, value, symbol, types, slots, flags))

    def _move_to(self, path: Path) -> None:
        cursor, shared = self.cursor, 0
        while shared < min(len(path), len(cursor)) and path[shared] == cursor[shared]:
            shared += 1
        up, down = len(cursor) - shared, path[shared:]
        turns = bool(up and down)
        self.steps += [Step(Op.MOVE_PARENT)] * (up - turns)
        for index, child in enumerate(down):
            self.steps.append(Step(Op.MOVE_SIBLING if turns and not index else Op.MOVE_CHILD, child=child))
        self.cursor = path


def plan(rows: list[Row]) -> list[Run]:
    """Every run of the tree, each before those that it branches to. This uses the rows up."""
    runs = []
    pending = [(Run(0, ()), rows)]
    while pending:
        run, rows = pending.pop()
        runs.append(run)
        branches = [(label, Run(group[0].number, run.cursor), group) for label, group in _extend(run, rows)]
        run.branches = [(label, branch) for label, branch, _ in branches]
        pending += [(branch, group) for _, branch, group in reversed(branches)]
    return runs


def _extend(run: Run, rows: list[Row]) -> list[tuple[str | int, list[Row]]]:
    """Add what the rows have in common, up to where they part. Returns the label and the rows of each branch."""
    while True:
        groups = list(_groups(rows))
        if len(groups) != 1:
            run.add(Action(Op.SCOPE, None))
            return [(0, group) for _, group in groups]
        question = groups[0][0]
        if question is None:
            action = rows[0].actions[rows[0].done]
            run.add(action)
            if action.op in FINISHING:
                return []
            for row in rows:
                row.done += 1
            continue
        cases: dict[str | int, list[Row]] = {}
        for row in rows:
            cases.setdefault(row.tests.pop(question), []).append(row)
        if len(cases) > 1:
            run.add(Action(*question))
            return list(cases.items())
        switch, path = question
        run.add(action_of(Step(switch).case(next(iter(cases))), path))


def _groups(rows: list[Row]) -> Iterator[tuple[Question | None, list[Row]]]:
    """Cut the rows into stretches that all ask one question or, with nothing left to ask, all take one action next."""
    start = 0
    while start < len(rows):
        first, end = rows[start], start + 1
        questions = list(first.tests)
        if questions:
            while end < len(rows) and (common := [each for each in questions if each in rows[end].tests]):
                questions, end = common, end + 1
        elif (action := first.actions[first.done]).op not in FINISHING:
            while end < len(rows) and not rows[end].tests and rows[end].actions[rows[end].done] == action:
                end += 1
        yield questions[0] if questions else None, rows[start:end]
        start = end
