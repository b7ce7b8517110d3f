"""The limits of evaluation. A file of three lines can ask for more records or longer lists than any machine holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from isel.tablegen.errors import LimitError, TableGenError
from isel.tablegen.values import Value

MAX_RECORDS = 2_000_000
MAX_STEPS = 10_000_000
MAX_LIST_LENGTH = 1 << 20
MAX_STRING_LENGTH = 1 << 24
MAX_BITS_WIDTH = 1 << 16
MAX_INSTANCE_DEPTH = 1000
LARGE = 1000  # a string, list or record up to this size is too small to count as work
_LONG_LOOP = 100
_SAMPLED_ROUNDS = 3


def too_many_records() -> LimitError:
    return LimitError(f"this makes more than the limit of {MAX_RECORDS:,} records")


class Budget:
    """The work so far. A step is about one round of a loop."""

    def __init__(self) -> None:
        self.steps = 0
        self.records = 0  # with those inside multiclasses and loops; the count also numbers them

    def spend(self, steps: int, coming_records: int = 0) -> None:
        """Count work, and stop when it and the records that are about to be made pass the limits."""
        self.steps += steps
        if self.records + coming_records > MAX_RECORDS:
            raise too_many_records()
        if self.steps > MAX_STEPS:
            raise LimitError(f"this takes more than the limit of {MAX_STEPS:,} steps of evaluation")

    def allow_list(self, length: int) -> None:
        if length > MAX_LIST_LENGTH:
            raise TableGenError(f"a list of {length:,} elements is over the limit of {MAX_LIST_LENGTH:,}")
        if length > LARGE:
            self.spend(length >> 3)

    def allow_string(self, length: int) -> None:
        if length > MAX_STRING_LENGTH:
            raise TableGenError(f"a string is over the limit of {MAX_STRING_LENGTH:,} characters")
        if length > LARGE:
            self.spend(length >> 6)

    def counted(self, items: Sequence[Value]) -> Iterable[Value]:
        """The items of a loop, counted as work."""
        self.spend(len(items))
        return items if len(items) < _LONG_LOOP else self._extrapolated(items)

    def _extrapolated(self, items: Sequence[Value]) -> Iterator[Value]:
        # When even the cheapest of the first rounds, repeated, passes a limit, do not wait to get there.
        costs = []
        for item in items[:_SAMPLED_ROUNDS]:
            steps, records = self.steps, self.records
            yield item
            costs.append((self.steps - steps, self.records - records))
        steps, records = (min(column) * (len(items) - _SAMPLED_ROUNDS) for column in zip(*costs, strict=True))
        self.spend(steps, records)
        self.steps -= steps
        yield from items[_SAMPLED_ROUNDS:]
