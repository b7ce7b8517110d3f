"""Dictionaries that note what one statement finds in them and adds to them."""

from __future__ import annotations

from collections.abc import ValuesView
from itertools import repeat
from operator import is_
from typing import Any

from isel.support.tuples import NamedTuple

_ABSENT = object()


class Traffic(NamedTuple):
    """Between one statement and one dictionary."""

    names: Tracked
    found: dict[Any, Any]
    tested: dict[Any, bool]  # keys of which only the presence counted
    added: dict[Any, Any]
    saw_all: bool

    @property
    def would_repeat(self) -> bool:
        """Whether the statement would find the very same objects now."""
        names = repeat(self.names)
        return (
            not self.saw_all
            and all(map(is_, map(dict.get, names, self.found, repeat(_ABSENT)), self.found.values()))
            and all(map(is_, map(dict.__contains__, names, self.tested), self.tested.values()))
        )


class Tracked(dict[Any, Any]):
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._found: dict[Any, Any] = {}
        self._tested: dict[Any, bool] = {}
        self._added: dict[Any, Any] = {}
        self._saw_all = False

    def take_traffic(self) -> Traffic | None:
        """Since the last call."""
        if not (self._found or self._tested or self._added or self._saw_all):
            return None
        traffic = Traffic(self, self._found, self._tested, self._added, self._saw_all)
        self._start()
        return traffic

    def get(self, key: Any, default: Any = None) -> Any:
        value = dict.get(self, key, _ABSENT)
        if key not in self._added:
            self._found[key] = value
        return default if value is _ABSENT else value

    def __getitem__(self, key: Any) -> Any:
        if (value := self.get(key, _ABSENT)) is _ABSENT:
            raise KeyError(key)
        return value

    def __contains__(self, key: Any) -> bool:
        is_there = dict.__contains__(self, key)
        if key not in self._added:
            self._tested[key] = is_there
        return is_there

    def __setitem__(self, key: Any, value: Any) -> None:
        dict.__setitem__(self, key, value)
        self._added[key] = value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def values(self) -> ValuesView[Any]:  # type: ignore[override]
        self._saw_all = True
        return dict.values(self)
