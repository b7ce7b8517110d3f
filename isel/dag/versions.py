"""Which versions of LLVM could have printed a DAG. Where a change's version is not known, the range is wider."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from isel.dag.nodes import Dag, Node, Symbol
from isel.support.releases import NEWEST, OLDEST

ATOMIC_VALUE_FIRST_SINCE: Final = 18  # until then, an atomic store had its address before its value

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


def value_and_address(opcode: str, llvm: int) -> tuple[int, int]:
    """Which operands of a store they are."""
    return (2, 1) if opcode == "ISD::ATOMIC_STORE" and llvm < ATOMIC_VALUE_FIRST_SINCE else (1, 2)


def versions_of(dag: Dag) -> range:
    """A clue that contradicts the earlier ones, as in a list typed by hand, is ignored."""
    first, last = OLDEST, NEWEST
    clues = [clue for node in dag.nodes for clue in _clues(node)]
    if dag.entry is not None:  # last, because people type `ch = EntryToken` whatever their version
        clues.append((15, NEWEST) if len(dag.entry.types) > 1 else (OLDEST, 15))
    for low, high in clues:
        if low <= last and high >= first:
            first, last = max(first, low), min(last, high)
    return range(first, last + 1)


def _clues(node: Node) -> Iterator[tuple[int, int]]:
    yield from (_FLAGS[flag] for flag in node.flags if flag in _FLAGS)
    if node.name in _OPERATIONS:
        yield _OPERATIONS[node.name]
    if node.name.endswith(("::RET_FLAG", "::RET_GLUE")):
        yield (OLDEST, 16) if node.name.endswith("FLAG") else (17, NEWEST)
    for memory in node.memory_operands:
        if memory.size_type:
            yield 13, NEWEST
        elif memory.bits is not None:
            yield OLDEST, 12
        if "* null`" in memory.place:
            yield OLDEST, 16
    if isinstance(node.value, Symbol) and node.opcode.endswith("GlobalAddress"):
        if node.value.text.startswith("ptr "):
            yield 14, NEWEST
        elif "* @" in node.value.text:
            yield OLDEST, 16
