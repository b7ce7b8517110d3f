"""Flatten a table into one row for each finishing item, which says what that pattern tests and what else it does.

A row names each subject by its path from the root, so it has no moves. Trying the rows in order selects what the table
does, since back-tracking restores all state and the cases of a switch exclude each other.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from isel.formats.compact.format import MOVES, WITH_SUBJECT
from isel.formats.layout.decode import LayoutSteps
from isel.support.diagnostics import IselError, Location
from isel.support.monitor import Monitor
from isel.support.valuetypes import POINTER
from isel.table.model import Table
from isel.table.steps import CURRENT, FINISHING, SWITCHES, Op, Step

Path: TypeAlias = tuple[int, ...]
Question: TypeAlias = tuple[Op, Path]  # a switch, and its subject

_SWITCH_OF = {
    Op.CHECK_OPCODE: Op.SWITCH_OPCODE,
    Op.CHECK_TYPE: Op.SWITCH_TYPE,
    Op.CHECK_INTEGER: Op.SWITCH_INTEGER,
    Op.CHECK_COND_CODE: Op.SWITCH_COND_CODE,
}
CHECK_OF = {switch: check for check, switch in _SWITCH_OF.items()}
_ON_THE_CURRENT_VALUE = WITH_SUBJECT | {
    *(Op.RECORD, Op.RECORD_MEMREF, Op.CAPTURE_GLUE_INPUT, Op.CAPTURE_DEACTIVATION_SYMBOL, Op.CHECK_TYPE_RES),
    *(Op.CHECK_AND_IMM, Op.CHECK_OR_IMM, Op.CHECK_PREDICATE_WITH_OPERANDS),
    *(Op.CHECK_IMM_ALL_ONES_V, Op.CHECK_IMM_ALL_ZEROS_V, Op.CHECK_FOLDABLE_CHAIN_NODE),
}
_MOST_RECORDED = 255
_MOST_GROWTH = 30  # items in rows, for each byte of the table; LLVM's tables have about one


class Action(NamedTuple):
    """An item whose place among the others matters. MOVE_CHILD only requires that the subject exists."""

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

    def __init__(self, number: int, state: _State, instruction: str) -> None:
        self.number = number  # among the finishing items
        self.tests = dict(state.tests)
        self.actions = state.actions
        self.done = 0  # how many of the actions are placed
        self.instruction = instruction


class _State(NamedTuple):
    path: Path = ()
    is_proven: bool = True  # an item has looked at the value at `path`, and so failed if there is none
    tests: tuple[tuple[Question, str | int], ...] = ()
    actions: tuple[Action, ...] = ()


def rows(table: Table, monitor: Monitor) -> Iterator[Row]:
    starts: dict[int, _State | None] = {}  # None in a case whose label an earlier case has
    state: _State | None = _State()
    actions: dict[Action, Action] = {}
    number = 0
    room = _MOST_GROWTH * max(len(table.code), 10_000)
    for step, _ in LayoutSteps(table).sweep(monitor):
        state = starts.pop(step.offset, state)
        if step.op == Op.SCOPE or (step.op in SWITCHES and state is None):
            starts |= dict.fromkeys(step.targets, state)
        elif state is not None and step.op in SWITCHES:
            if POINTER in step.cases:
                raise IselError(f"the switch at offset {step.offset} has a case for iPTR", Location(table.name))
            starts |= dict.fromkeys(step.targets)
            starts |= {target: _tested(state, step.op, state.path, label) for label, target in step.cases.items()}
        elif state is not None:
            state = _after(state, step, actions)
        if step.op in FINISHING:
            if state is not None:
                yield Row(number, state, step.symbol)
                room -= len(state.tests) + len(state.actions)
            if room < 0:
                cause = f"its patterns have over {_MOST_GROWTH} items for each of its bytes; use --encoding llvm"
                raise IselError(f"this table cannot be compacted: {cause}", Location(table.name))
            number += 1


def _after(state: _State, step: Step, interned: dict[Action, Action]) -> _State:
    op, path = step.op, state.path
    actions = state.actions
    if op == Op.MOVE_CHILD:
        return _State((*path, step.child), False, state.tests, actions)
    subject = None
    if op in _ON_THE_CURRENT_VALUE:
        subject = path if step.child == CURRENT else (*path, step.child)
    elif not state.is_proven:
        actions += (Action(Op.MOVE_CHILD, path),)
    if op in MOVES:
        return _State((*path[:-1], step.child), False, state.tests, actions)
    if op == Op.MOVE_PARENT:
        return _State(path[:-1], True, state.tests, actions)
    if op in _SWITCH_OF and subject is not None and step.types != (POINTER,):
        label = step.value if op == Op.CHECK_INTEGER else step.symbol or "".join(step.types)
        return _tested(state, _SWITCH_OF[op], subject, label)
    if op == Op.RECORD:
        actions = _recorded(actions, path if step.slots == (CURRENT,) else path + step.slots)
    elif op != Op.COVERAGE:
        symbol = "" if op == Op.MORPH_NODE_TO else step.symbol
        action = Action(op, subject, step.value, symbol, step.types, step.slots, step.flags)
        actions += (interned.setdefault(action, action),)
    return _State(path, True, state.tests, actions)


def check_action(question: Question, label: str | int) -> Action:
    """The check that a question has one answer."""
    switch, path = question
    if isinstance(label, int):
        return Action(CHECK_OF[switch], path, value=label)
    if switch == Op.SWITCH_TYPE:
        return Action(CHECK_OF[switch], path, types=(label,))
    return Action(CHECK_OF[switch], path, symbol=label)


def _tested(state: _State, switch: Op, subject: Path, label: str | int) -> _State:
    question = (switch, subject)
    for asked, _ in state.tests:
        if asked == question:
            return _State(state.path, True, state.tests, (*state.actions, check_action(question, label)))
    return _State(state.path, True, (*state.tests, (question, label)), state.actions)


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
