"""The array in which LLVM 23 and later keep the slots that instructions take as operands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from isel.formats.operands import variable

Slots: TypeAlias = tuple[int, ...]


def lay_out(uses: Iterable[Slots]) -> tuple[bytes, dict[Slots, int]]:
    """The array, and the index of each list. One that is the tail of another takes no room of its own.

    `(0, 1)`, `(2, 0, 1)` and `(0, 2)` make `2 0 1 0 2`, and start at 1, 0 and 3.
    """
    encoded = {slots: b"".join(map(variable, slots)) for slots in set(uses) if slots}
    array, indexes, tails = bytearray(), dict[Slots, int](), list[Slots]()
    # In this order, a tail comes just before the lists that end with it.
    ordered = sorted(encoded, key=lambda slots: encoded[slots][::-1])
    for slots, following in zip(ordered, [*ordered[1:], None], strict=False):
        tails.append(slots)
        if following is None or not encoded[following].endswith(encoded[slots]):
            array += encoded[slots]
            indexes |= {tail: len(array) - len(encoded[tail]) for tail in tails}
            tails.clear()
    return bytes(array), indexes
