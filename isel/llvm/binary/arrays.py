"""The arrays that isel reads, under the names that TableGen gives them."""

from __future__ import annotations

from typing import Final

from isel.support.tuples import NamedTuple

# One of each for a target. The key of such an array is "TARGET.NAME".
MATCHER: Final = "MatcherTable"
OPERAND_LISTS: Final = "OperandLists"
INSTRUCTION_NAMES: Final = "InstrNameData"
INSTRUCTION_OFFSETS: Final = "InstrNameIndices"
REGISTER_NAMES: Final = "RegStrings"
REGISTERS: Final = "RegDesc"
NODE_NAMES: Final = "SDNodeNamesStorage"
FEATURES: Final = "FeatureKV"  # rows that point to their strings
PROCESSORS: Final = "SubTypeKV"
PACKED_FEATURES: Final = "FeatureKVStorage"  # from LLVM 23: rows followed by their strings
PACKED_PROCESSORS: Final = "SubTypeKVStorage"

# One of each for the library.
INTRINSIC_NAMES: Final = "IntrinsicNameTableStorage"
SIGNATURES: Final = "IIT_Table"
LONG_SIGNATURES: Final = "IIT_LongEncodingTable"

FEATURE_ROW: Final = 72
PROCESSOR_ROW: Final = 112


class Arrays(NamedTuple):
    spans: dict[str, tuple[int, int]]  # the offset in the file and the size. The size may be too large
    pointers: dict[int, int]  # for each pointer to a string in those: its own offset, and the string's


class NotUnderstood(Exception):
    """The argument says why the library cannot be read."""


def pointer_places(key: str, size: int) -> list[int]:
    """Where, from its start, an array has pointers to strings."""
    name = key.partition(".")[2]
    if name == FEATURES:
        return [row + field for row in range(0, size - FEATURE_ROW + 1, FEATURE_ROW) for field in (0, 8)]
    return list(range(0, size - PROCESSOR_ROW + 1, PROCESSOR_ROW)) if name == PROCESSORS else []
