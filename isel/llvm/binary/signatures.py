"""The types of an intrinsic, from the codes in LLVM's signature tables. A known type is its text in IR."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, repeat
from typing import Final, TypeAlias

from isel.llvm.binary.arrays import NotUnderstood
from isel.support.tuples import NamedTuple

# How a `Derived` type follows from an overloaded one.
SAME: Final = "same"
WIDER: Final = "elements twice as wide"
NARROWER: Final = "elements half as wide"
ELEMENT: Final = "its element"
INTEGERS: Final = "integers as wide"
SUBDIVIDED: Final = "`detail` times as many elements in the same bits"
FEWER: Final = "`detail` times fewer elements"
SAME_LANES: Final = "as many elements, of the type `detail`"

_PLAIN = {
    1: "i1", 2: "i8", 3: "i16", 4: "i32", 5: "i64", 30: "i128", 47: "i2", 48: "i4",
    6: "half", 7: "float", 8: "double", 33: "fp128", 40: "bfloat", 43: "ppc_fp128",
    14: "ptr", 45: "ptr addrspace(10)", 46: "ptr addrspace(20)", 17: "<1 x i64>", 42: "x86_amx",
    0: "void", 18: "token", 19: "metadata", 26: "...", 49: 'target("aarch64.svcount")',
}  # fmt: skip
_LANES = {25: 1, 9: 2, 44: 3, 10: 4, 50: 6, 11: 8, 51: 10, 12: 16, 13: 32, 16: 64}
_LANES |= {39: 128, 41: 256, 31: 512, 32: 1024, 52: 2048, 53: 4096}
_RULES = {22: (WIDER, 0), 23: (NARROWER, 0), 34: (ELEMENT, 0), 38: (INTEGERS, 0)}
_RULES |= {36: (SUBDIVIDED, 2), 37: (SUBDIVIDED, 4)}
_ANY, _MATCH, _STRUCT, _POINTER_IN, _FEWER, _SAME_LANES, _POINTERS, _SCALABLE = 15, 20, 21, 24, 27, 28, 29, 35
_IS_LONG = 1 << 15
_KINDS = {1: "integer", 2: "float", 3: "vector", 4: "pointer"}
_KINDS_OF_ELEMENTS = {1: "integer", 2: "float", 3: "pointer"}
_MATCHES = 7  # in place of a kind, where that shares a byte with the number
_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128}
_FLOATS = {16: "half", 32: "float", 64: "double", 128: "fp128"}


class Overloaded(NamedTuple):
    """A type that the caller chooses, and that the intrinsic's full name spells out."""

    number: int  # among the overloaded types
    kind: str  # any, integer, float, vector, pointer, or pointers: a vector of them, as long as another vector


class Derived(NamedTuple):
    number: int  # of the overloaded type that it follows from
    rule: str
    detail: int | str = 0


Type: TypeAlias = str | Overloaded | Derived


class Signature(NamedTuple):
    results: tuple[Type, ...]  # several make a struct
    parameters: tuple[Type, ...]  # the last may be "..."

    @property
    def overloads(self) -> list[str]:
        """The kind of each type that the caller chooses. An integer or a float may be a vector of them."""
        return [kind for _, kind in sorted(it for it in self.results + self.parameters if isinstance(it, Overloaded))]

    def with_types(self, chosen: Sequence[str]) -> tuple[str, list[str]] | None:
        """The return type and the parameters' types, or None if one of them cannot be derived from `chosen`."""
        results, parameters = ([_resolved(type, chosen) for type in types] for types in self)
        if not all(results + parameters):
            return None
        return (f"{{ {', '.join(results)} }}" if len(results) > 1 else "".join(results) or "void"), parameters


class Packing(Enum):
    """How an overloaded type's number and kind are stored. It changed twice on the way from LLVM 22 to 23."""

    KIND_IN_LOW_BITS = auto()
    KIND_IN_HIGH_BITS = auto()
    SEPARATE_BYTES = auto()


# Only the right packing reads this one so.
TELLING: Final = "llvm.lround", Signature((Overloaded(0, "integer"),), (Overloaded(1, "float"),))


def read_signature(table: bytes, long_table: bytes, number: int, packing: Packing) -> Signature:
    entry = int.from_bytes(table[2 * number - 2 : 2 * number], "little")
    stored = long_table[entry - _IS_LONG :] if entry & _IS_LONG else [entry >> shift & 15 for shift in (0, 4, 8, 12)]
    reader = _Reader(chain(stored, repeat(0)), packing)
    first = next(reader.codes)
    if first == _STRUCT:
        results = [reader.type(next(reader.codes)) for _ in range(next(reader.codes) + 2)]
    else:
        results = [reader.type(first)] if first else []
    return Signature(tuple(results), tuple(map(reader.type, iter(reader.codes.__next__, 0))))


class _Reader(NamedTuple):
    codes: Iterator[int]
    packing: Packing

    def type(self, code: int) -> Type:
        codes = self.codes
        if code in _PLAIN:
            return _PLAIN[code]
        if code in _LANES:
            if (following := next(codes)) == _SCALABLE:  # from LLVM 23; before that, it comes first
                return f"<vscale x {_LANES[code]} x {self.type(next(codes))}>"
            return f"<{_LANES[code]} x {self.type(following)}>"
        if code == _SCALABLE:
            return str(self.type(next(codes))).replace("<", "<vscale x ", 1)
        if code == _POINTER_IN:
            return f"ptr addrspace({next(codes)})"
        if code == _ANY:
            return self._overloaded()
        if code == _MATCH:
            return Derived(next(codes), SAME) if self.packing is Packing.SEPARATE_BYTES else "{}"
        if code in _RULES:
            return Derived(self._number_and_kind()[0], *_RULES[code])
        if code == _SAME_LANES:
            return Derived(self._number_and_kind()[0], SAME_LANES, str(self.type(next(codes))))
        if code == _FEWER:
            return Derived(next(codes), FEWER, next(codes))
        if code == _POINTERS:
            own, _ = next(codes), next(codes)
            return Overloaded(own, "pointers")
        raise NotUnderstood(f"there is the unknown code {code}")

    def _number_and_kind(self) -> tuple[int, int]:
        code = next(self.codes)
        if self.packing is Packing.KIND_IN_LOW_BITS:
            return code >> 3, code & 7
        return (code & 31, code >> 5) if self.packing is Packing.KIND_IN_HIGH_BITS else (code, 0)

    def _overloaded(self) -> Type:
        number, kind = self._number_and_kind()
        if self.packing is Packing.SEPARATE_BYTES:
            shape, element = divmod(next(self.codes), 16)
            return Overloaded(number, "vector" if shape == 1 else _KINDS_OF_ELEMENTS.get(element, "any"))
        return Derived(number, SAME) if kind == _MATCHES else Overloaded(number, _KINDS.get(kind, "any"))


def _resolved(type: Type, chosen: Sequence[str]) -> str:
    """Empty if there is no such type."""
    if isinstance(type, str):
        return type
    base = chosen[type.number]
    if isinstance(type, Overloaded) or type.rule == SAME:
        return base
    vector = re.fullmatch(r"<(vscale x )?(\d+) x (.+)>", base)
    scalable, lanes, element = (vector[1] or "", int(vector[2]), vector[3]) if vector else ("", 0, base)
    if not vector and type.rule not in (WIDER, NARROWER, SAME_LANES):
        return ""
    if type.rule == ELEMENT:
        return element
    if type.rule == SAME_LANES:
        element = str(type.detail)
    elif type.rule == FEWER:
        lanes, left_over = divmod(lanes, int(type.detail))
        element = "" if left_over else element
    elif type.rule == INTEGERS:
        element = f"i{_bits(element)}" if _bits(element) else ""
    elif type.rule == SUBDIVIDED:
        lanes, element = lanes * int(type.detail), _resized(element, _bits(element) // int(type.detail))
    else:
        element = _resized(element, _bits(element) * 2 if type.rule == WIDER else _bits(element) // 2)
    return f"<{scalable}{lanes} x {element}>" if vector and element else element


def _bits(scalar: str) -> int:
    return int(scalar[1:]) if re.fullmatch(r"i\d+", scalar) else _FLOAT_BITS.get(scalar, 0)


def _resized(scalar: str, bits: int) -> str:
    if scalar in _FLOAT_BITS:
        return _FLOATS.get(bits, "")
    return f"i{bits}" if bits else ""
