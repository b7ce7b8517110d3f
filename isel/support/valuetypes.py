"""Machine value types.

A type is its MVT name, a plain string: `i32`, `v4f32`, `nxv2i64`, `iPTR`, `Other` (a chain), `Glue`. Numbers differ
between LLVM versions, and names do not.
"""

from __future__ import annotations

import re
from functools import lru_cache

from isel.support.tuples import NamedTuple

CHAIN = "Other"
GLUE = "Glue"
POINTER = "iPTR"

_FROM_DUMP = {"ch": CHAIN, "glue": GLUE}
_TO_DUMP = {name: printed for printed, name in _FROM_DUMP.items()}
_SHAPE = re.compile(r"(?:(nx)?v(\d{1,9}))?((i|f|bf|ppcf)(\d{1,9}))")


class TypeShape(NamedTuple):
    """What a type's name says. A type that is neither integer nor float has no bits."""

    element: str
    element_bits: int = 0
    is_integer: bool = False
    is_float: bool = False
    lanes: int = 0  # 0 for a scalar; the minimum for a scalable vector
    is_scalable: bool = False

    @property
    def is_vector(self) -> bool:
        return self.lanes > 0

    @property
    def bits(self) -> int:
        return self.element_bits * (self.lanes or 1)


@lru_cache(maxsize=4096)
def shape(name: str) -> TypeShape:
    found = _SHAPE.fullmatch(name)
    if not found:
        return TypeShape(name)
    scalable, lanes, element, family, bits = found.groups()
    return TypeShape(element, int(bits), family == "i", family != "i", int(lanes or 0), bool(scalable))


def from_dump(printed: str) -> str:
    return _FROM_DUMP.get(printed, printed)


def to_dump(name: str) -> str:
    return _TO_DUMP.get(name, name)


def sign_extend(value: int, bits: int) -> int:
    """The low `bits` of `value`, read as two's complement."""
    value &= (1 << bits) - 1
    return value - (1 << bits) if bits and value >> (bits - 1) else value


def zero_extend(value: int, bits: int) -> int:
    return value & ((1 << bits) - 1)
