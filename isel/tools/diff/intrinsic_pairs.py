"""Which intrinsic number of one table is which of another.

Names settle it. An `.inc` has none, but LLVM numbers intrinsics in the order of their names, so the two lists can be
lined up by their patterns, as a text diff lines up two files.
"""

from __future__ import annotations

from collections.abc import Mapping
from difflib import SequenceMatcher
from operator import attrgetter

from isel.support.tuples import NamedTuple
from isel.table.model import Table


class Signature(NamedTuple):
    """What can be recognised of one pattern of an intrinsic."""

    instructions: tuple[str, ...]  # those that have names
    source: object
    gate: frozenset[str]


Signatures = Mapping[int, frozenset[Signature]]


def pair_intrinsics(before: Table, after: Table, old: Signatures, new: Signatures) -> dict[int, int]:
    if before.intrinsic_names and after.intrinsic_names:
        numbers = {number: after.intrinsic_numbers.get(before.intrinsic_names.get(number, "")) for number in old}
        return {number: other for number, other in numbers.items() if other is not None and other in new}
    olds, news = sorted(old), sorted(new)
    pairs: dict[int, int] = {}
    matcher = SequenceMatcher(None, [old[number] for number in olds], [new[number] for number in news], autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        ones, others = olds[old_start:old_end], news[new_start:new_end]
        pairs.update(zip(ones, others, strict=True) if tag == "equal" else _most_alike(ones, others, old, new))
    return pairs


def _most_alike(ones: list[int], others: list[int], old: Signatures, new: Signatures) -> list[tuple[int, int]]:
    """Pair, in order, intrinsics whose patterns changed: they still share an instruction, or a source."""
    pairs = []
    for part in (attrgetter("instructions"), attrgetter("source")):
        words = {number: set(map(part, new[number])) - {()} for number in others}
        start = 0
        for one in list(ones):
            wanted = set(map(part, old[one]))
            found = next((index for index in range(start, len(others)) if wanted & words[others[index]]), None)
            if found is not None:
                ones.remove(one)
                pairs.append((one, others.pop(start := found)))
    return pairs
