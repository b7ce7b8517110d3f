"""Sequences whose entries are made when they are first asked for."""

from __future__ import annotations

from abc import abstractmethod
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import TypeVar, overload

_Entry = TypeVar("_Entry")


class LazySequence(Sequence[_Entry]):
    def __init__(self, length: int) -> None:
        self._indexes = range(length)
        self._made: dict[int, _Entry] = {}

    @abstractmethod
    def _make(self, index: int) -> _Entry: ...

    def __len__(self) -> int:
        return len(self._indexes)

    def __iter__(self) -> Iterator[_Entry]:
        return map((self._made if len(self._made) == len(self) else self).__getitem__, self._indexes)

    @overload
    def __getitem__(self, index: int) -> _Entry: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[_Entry]: ...

    def __getitem__(self, index: int | slice) -> _Entry | Sequence[_Entry]:
        if isinstance(index, slice):
            return [self[each] for each in self._indexes[index]]
        index = self._indexes[index]
        if index not in self._made:
            self._made[index] = self._make(index)
        return self._made[index]


class GrowingSequence(LazySequence[_Entry]):
    """Several sequences as one, without asking any for its entries."""

    def __init__(self) -> None:
        super().__init__(0)
        self._starts: list[int] = []
        self._parts: list[Sequence[_Entry]] = []

    def extend(self, part: Sequence[_Entry]) -> None:
        self._starts.append(len(self))
        self._parts.append(part)
        self._indexes = range(len(self) + len(part))

    def _make(self, index: int) -> _Entry:
        number = bisect_right(self._starts, index) - 1
        return self._parts[number][index - self._starts[number]]
