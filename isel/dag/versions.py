"""How DAGs differ between versions of LLVM, and so which could have printed one.

Where a change's version is not known, the range is wider.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, TypeAlias

from isel.dag.memory import MemoryOperand
from isel.support.releases import NEWEST, NEWEST_TABLE, OLDEST

Span: TypeAlias = tuple[int, int]  # the first and the last version

ATOMIC_VALUE_FIRST_SINCE: Final = 18  # until then, an atomic store had its address before its value

NEWER: Final = range(
    NEWEST + 1, NEWEST_TABLE + 1
)  # a dump that shows no sign of them counts as of NEWEST at the latest
# One operation under its names up to NEWEST and after it.
_RENAMED = (("ISD::CTLZ_ZERO_UNDEF", "ISD::CTLZ_ZERO_POISON"), ("ISD::CTTZ_ZERO_UNDEF", "ISD::CTTZ_ZERO_POISON"))
OTHER_NAME: Final = dict(_RENAMED) | {new: old for old, new in _RENAMED}
NEWER_OPERATIONS: Final = frozenset(
    {
        "ctlz_zero_poison",
        "cttz_zero_poison",
        "abs_min_poison",
        "pext",
        "pdep",
        "cond_loop",
        "pseudo_fmin",
        "pseudo_fmax",
    }
)

_FLAGS = {
    "vector-reduction": (OLDEST, 11),
    "disjoint": (18, NEWEST),
    "nneg": (18, NEWEST),
    "samesign": (20, NEWEST),
    "inbounds": (21, NEWEST),
}
_OPERATIONS = {
    "freeze": (11, NEWEST),
    "AssertAlign": (11, NEWEST),
    "poison": (21, NEWEST),
    "AssertNoFPClass": (21, NEWEST),
    "flt_rounds": (OLDEST, 15),
}
FIRST_TO_MARK_DIVERGENCE = 16  # with `# D:1`


def value_and_address(opcode: str, llvm: int) -> tuple[int, int]:
    """Which operands of a store they are."""
    return (2, 1) if opcode == "ISD::ATOMIC_STORE" and llvm < ATOMIC_VALUE_FIRST_SINCE else (1, 2)


def within_all(clues: Iterable[Span]) -> range:
    """A clue that contradicts the earlier ones, as in a list typed by hand, is ignored."""
    first, last = OLDEST, NEWEST
    for low, high in clues:
        if low <= last and high >= first:
            first, last = max(first, low), min(last, high)
    return range(first, last + 1)


def clue_of_entry(types: Sequence[str]) -> Span:
    return (15, NEWEST) if len(types) > 1 else (OLDEST, 15)


def clues_in(name: str, flags: Iterable[str], details: str, accesses: Iterable[MemoryOperand]) -> Iterator[Span]:
    """What the printed parts of one node say."""
    yield from (_FLAGS[flag] for flag in flags if flag in _FLAGS)
    if name in _OPERATIONS:
        yield _OPERATIONS[name]
    if name.endswith(("::RET_FLAG", "::RET_GLUE")):
        yield (OLDEST, 16) if name.endswith("FLAG") else (17, NEWEST)
    for memory in accesses:
        if memory.size_type:
            yield 13, NEWEST
        elif memory.bits is not None:
            yield OLDEST, 12
        if "* null`" in memory.place:
            yield OLDEST, 16
    if name.endswith("GlobalAddress"):
        if details.startswith("<ptr "):
            yield 14, NEWEST
        elif "* @" in details:
            yield OLDEST, 16
