"""Runs a function every way that its unknown conditions allow, and keeps what all the ways agree on."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any

from isel.cxx.places import Cell, Operand, Place, value_of
from isel.cxx.run.frames import Choices, Frame, Machine, Mark
from isel.cxx.values import AbortError, CxxValue, Object, StuckError, Unknown, UnknownError
from isel.support.tuples import NamedTuple

MAX_PATHS = 64


class _Outcome(NamedTuple):
    result: Operand
    value: CxxValue  # of the result, if that is a place
    written: dict[Cell, CxxValue]
    effects: Hashable


def explore(machine: Machine, start: Mark, run: Callable[[Choices], Operand], is_pure: Callable[[], bool]) -> Operand:
    """A result or variable on which the ways differ becomes unknown. If the effects differ, the function is stuck.

    Of a function that `is_pure`, only the result matters, so the search ends as soon as that is unknown.
    """
    choices = Choices()
    outcomes: list[_Outcome] = []
    for _ in range(MAX_PATHS):
        try:
            result = run(choices)
        except AbortError as abort:
            if choices.doubt is None:
                raise
            if abort.is_reported:
                raise StuckError(choices.doubt) from None
        except StuckError:
            if choices.doubt is None or not outcomes:
                raise
            raise StuckError(choices.doubt) from None
        else:
            if choices.doubt is None:
                return result
            written = machine.store.written(start.journal, start.clock)
            outcomes.append(_Outcome(result, value_of(result), written, machine.host.changes(start.host)))
            first, last = outcomes[0], outcomes[-1]
            is_scalar = not isinstance(last.value, Object)
            is_lost = isinstance(last.value, Unknown) or (is_scalar and first.value != last.value)
            if first.effects != last.effects or (is_lost and is_pure()):
                raise StuckError(choices.doubt)
            last_path = choices.made[: choices.used]
        machine.roll_back(start)
        if not choices.start_next_path():
            if not outcomes:
                break
            if outcomes[0].effects is not None:  # the last way is run again, to make its effects real
                choices.made = last_path
                result = run(choices)
                written = machine.store.written(start.journal, start.clock)
                outcomes[-1] = _Outcome(result, value_of(result), written, None)
                machine.store.undo(start.journal)
            return _merge(outcomes[::-1], choices.doubt)
    assert choices.doubt is not None
    raise StuckError(choices.doubt)


def run_both(frame: Frame, doubt: Unknown, *branches: Callable[[], object]) -> bool:
    """Run each branch of an `if` and merge the variables, if all only assign. That spares running the rest twice.

    Otherwise this changes nothing, and returns false.
    """
    machine, outer = frame.machine, (frame.choices, frame.variables)
    start, outcomes = machine.mark(), list[_Outcome]()
    for branch in branches:
        frame.choices = Choices()
        try:
            is_plain = branch() is None and frame.choices.doubt is None and machine.host.changes(start.host) is None
        except (UnknownError, AbortError):
            is_plain = False
        finally:
            frame.choices, frame.variables = outer
        outcomes.append(_Outcome(None, None, machine.store.written(start.journal, start.clock), None))
        machine.roll_back(start)
        if not is_plain:
            return False
    _merge(outcomes, doubt)
    return True


def _merge(outcomes: list[_Outcome], doubt: Unknown) -> Operand:
    def merge(first: Any, second: Any) -> Any:
        if first is second or (type(first) is type(second) and first == second) or isinstance(first, Unknown):
            return first
        if isinstance(first, Object) and type(first) is type(second) and (both := first.merged(second, merge)):
            return both
        return doubt

    for cell in {cell: None for outcome in outcomes for cell in outcome.written}:
        value = outcomes[0].written.get(cell, cell.value)
        for outcome in outcomes[1:]:
            value = merge(value, outcome.written.get(cell, cell.value))
        cell.set(value)
    result = outcomes[0].result
    if isinstance(result, Place) and all(outcome.result == result for outcome in outcomes):
        return result
    value = outcomes[0].value
    for outcome in outcomes[1:]:
        value = merge(value, outcome.value)
    return value
