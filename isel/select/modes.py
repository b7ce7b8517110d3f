"""What a type that depends on the hardware mode stands for, on one function's subtarget."""

from __future__ import annotations

from collections.abc import Callable

from isel.cxx.values import Unknown, UnknownError
from isel.table.model import Table
from isel.table.modes import DEFAULT_MODE, MODE_QUERY, types_by_mode

_NO_TYPE = ""


class Modes:
    """`holds` evaluates a mode's condition, as it does a pattern predicate."""

    def __init__(self, table: Table, holds: Callable[[str], bool | Unknown]) -> None:
        self._table = table
        self._holds = holds
        self._possible: dict[str, tuple[set[str], Unknown | None]] = {}

    def is_type(self, found: str, by_mode: str) -> bool | Unknown:
        """Even where the mode is unknown, a type that it has in no mode does not fit."""
        types, doubt = self._resolved(by_mode)
        return found in types if doubt is None or (types and found not in types) else doubt

    def actual_type(self, by_mode: str) -> str:
        types, doubt = self._resolved(by_mode)
        if doubt is not None:
            raise UnknownError(doubt)
        (type,) = types
        if type == _NO_TYPE:
            raise UnknownError(f"the result has the type {by_mode}, which is none in this hardware mode")
        return type

    def _resolved(self, by_mode: str) -> tuple[set[str], Unknown | None]:
        if by_mode not in self._possible:
            self._possible[by_mode] = self._resolve(by_mode)
        return self._possible[by_mode]

    def _resolve(self, by_mode: str) -> tuple[set[str], Unknown | None]:
        """The types that it may be, and why it is not known which. There are none if it may be any."""
        types = types_by_mode(by_mode)
        if not types:
            return set(), Unknown(f"the type {by_mode} depends on the hardware mode, in a way that is not known")
        possible, doubt = {types.pop(DEFAULT_MODE, _NO_TYPE)}, None
        for mode, type in types.items():
            answer = self._holds(self._condition(mode))
            if answer is True:
                return {type}, None
            if isinstance(answer, Unknown):
                possible.add(type)
                doubt = answer
        return possible, doubt if len(possible) > 1 else None

    def _condition(self, mode: int) -> str:
        """An .inc knows a mode only by its number."""
        modes = self._table.modes
        return (modes[mode - 1].condition or "true") if mode <= len(modes) else f"Subtarget->{MODE_QUERY}() == {mode}"
