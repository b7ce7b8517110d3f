"""Sort the steps of each rule into tests, which may be asked in any order, and actions, whose order is kept.

Trying the rows in order selects what the table does, since back-tracking restores all state and the cases of a switch
exclude each other.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from isel.formats.layout.decode import LayoutSteps
from isel.support.diagnostics import IselError, Location
from isel.support.monitor import Monitor
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.rules import Path, Rule, flatten
from isel.table.steps import AT_CURRENT, CHECK_OF_SWITCH, CURRENT, MOVES, SWITCHES, Op, Step, is_fixed_type

Question: TypeAlias = tuple[Op, Path]  # a switch, and its subject

_SWITCH_OF = {check: switch for switch, check in CHECK_OF_SWITCH.items()}
_MOST_RECORDED = 255
_MOST_GROWTH = 30  # items in rows, for each byte of the table; LLVM's tables have about one


class Action(NamedTuple):
    """A step apart from its place in the table. MOVE_CHILD only requires that the subject exists."""

    op: Op
    path: Path | None  # of the subject, if it has one
    value: int = 0
    symbol: str = ""
    types: tuple[str, ...] = ()
    slots: tuple[int, ...] = ()
    flags: int = 0


class Row:
    """`tests` run no C++ and have no effect, so they may come first and in any order."""

    __slots__ = ("actions", "done", "instruction", "number", "tests")

    def __init__(self, number: int, sorted: _Sorted, instruction: str) -> None:
        self.number = number  # among the finishing items
        self.tests = dict(sorted.tests)
        self.actions = sorted.actions
        self.done = 0  # how many of the actions are placed
        self.instruction = instruction


class _Sorted(NamedTuple):
    """The first few steps of a rule."""

    tests: tuple[tuple[Question, str | int], ...] = ()
    actions: tuple[Action, ...] = ()
    unseen: Path = ()  # a value that was moved to, and that no step has looked at since


def rows(table: Table, monitor: Monitor) -> Iterator[Row]:
    room = _MOST_GROWTH * max(len(table.code), 10_000)
    interned: dict[Action, Action] = {}
    earlier: tuple[tuple[Step, Path], ...] = ()
    prefixes = [_Sorted()]  # after each step of the rule before, whose start most rules share
    for number, rule in enumerate(flatten(LayoutSteps(table, keeps_steps=False))):
        monitor.update(rule.offset, len(table.code))
        if not _can_be_reached(table, rule):
            continue
        shared = next(count for count, step in enumerate(rule.steps) if not earlier or step is not earlier[count])
        del prefixes[shared + 1 :]
        for step, path in rule.steps[shared:]:
            prefixes.append(_with(prefixes[-1], step, path, interned))
        earlier, whole = rule.steps, prefixes[-1]
        yield Row(number, whole, earlier[-1][0].symbol)
        room -= len(whole.tests) + len(whole.actions)
        if room < 0:
            cause = f"its patterns have over {_MOST_GROWTH} items for each of its bytes; use --encoding llvm"
            raise IselError(f"this table cannot be compacted: {cause}", Location(table.name))


def _can_be_reached(table: Table, rule: Rule) -> bool:
    """False in a case whose label an earlier case has. One for iPTR would hide a later one on some subtargets only."""
    for op, _, wanted, _, step in rule.checks:
        if wanted == "":
            return False
        if step.op in SWITCHES and op is Op.CHECK_TYPE and not is_fixed_type(str(wanted)):
            raise IselError(f"the switch at offset {step.offset} has a case for {wanted}", Location(table.name))
    return True


def _with(before: _Sorted, step: Step, path: Path, interned: dict[Action, Action]) -> _Sorted:
    op = step.op
    tests, actions, unseen = before
    if unseen and not (path[: len(unseen)] == unseen and (op in AT_CURRENT or op in MOVES)):
        actions += (Action(Op.MOVE_CHILD, unseen),)
    if op in MOVES:
        return _Sorted(tests, actions, path)
    if op in _SWITCH_OF and all(map(is_fixed_type, step.types)):
        question = _SWITCH_OF[op], path
        if all(asked != question for asked, _ in tests):
            return _Sorted((*tests, (question, step.wanted)), actions)
    if op is Op.RECORD:
        return _Sorted(tests, _recorded(actions, path if step.slots == (CURRENT,) else path + step.slots))
    if op is Op.COVERAGE:
        return _Sorted(tests, actions)
    action = action_of(step, path if op in AT_CURRENT else None)
    return _Sorted(tests, (*actions, interned.setdefault(action, action)))


def action_of(step: Step, path: Path | None) -> Action:
    symbol = "" if step.op is Op.MORPH_NODE_TO else step.symbol  # which is in the table's `results`
    return Action(step.op, path, step.value, symbol, step.types, step.slots, step.flags)


def _recorded(actions: tuple[Action, ...], subject: Path) -> tuple[Action, ...]:
    """Join the record to the one before, if they are of one node and only checks lie between."""
    parent, child = (subject[:-1], subject[-1]) if subject else ((), CURRENT)
    for index in reversed(range(len(actions))):
        earlier = actions[index]
        if earlier.op == Op.RECORD and earlier.path == parent and len(earlier.slots) < _MOST_RECORDED:
            return (*actions[:index], Action(Op.RECORD, parent, slots=(*earlier.slots, child)), *actions[index + 1 :])
        if earlier.op == Op.RECORD or earlier.path is None:
            break
    return (*actions, Action(Op.RECORD, parent, slots=(child,)))
