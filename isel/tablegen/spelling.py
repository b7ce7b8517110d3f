"""Values as `llvm-tblgen` prints them. Each compound value has a method `spell`, which asks here for its parts."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol, TypeAlias

from isel.tablegen.errors import TableGenError

MAX_PRINTED_LENGTH = 1 << 29  # of a value and its parts; one class of AMDGPU prints a line of tens of megabytes
_BRIEF_LENGTH = 120
_BRIEF_ROOM = 1 << 24


class Code(str):
    """A string that was written `[{ so }]`, and differs from others only in that it prints so."""

    __slots__ = ()


class _SpellsItself(Protocol):
    def spell(self, speller: Speller) -> str: ...


Spellable: TypeAlias = _SpellsItself | int | str | None


class Speller:
    """Spells one value. Values share their parts, so a small file can hold one whose text would never end."""

    __slots__ = ("_known", "_room")

    def __init__(self, room: int) -> None:
        self._room = room
        self._known: dict[int, tuple[str, Spellable]] = {}  # holding the value keeps its id its own

    def one(self, value: Spellable) -> str:
        if value is None:
            return "?"
        if isinstance(value, int):
            return str(int(value))
        if isinstance(value, str):
            return f"[{{{value}}}]" if isinstance(value, Code) else f'"{value}"'
        if id(value) not in self._known:
            self._known[id(value)] = value.spell(self), value
        return self._known[id(value)][0]

    def each(self, values: Iterable[Spellable]) -> list[str]:
        texts = []
        for value in values:
            texts.append(text := self.one(value))
            self._room -= len(text)
            if self._room < 0:
                raise TableGenError("a value is too large to print")
        return texts

    def joined(self, values: Iterable[Spellable]) -> str:
        return ", ".join(self.each(values))


def spell(value: Spellable, room: int = MAX_PRINTED_LENGTH) -> str:
    return Speller(room).one(value)


def brief(value: Spellable) -> str:
    """For a message."""
    try:
        text = spell(value, _BRIEF_ROOM)
    except (TableGenError, RecursionError):
        return "a very large value"
    return text if len(text) <= _BRIEF_LENGTH else text[:_BRIEF_LENGTH] + "..."
