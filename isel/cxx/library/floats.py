"""LLVM's APFloat."""

from __future__ import annotations

import math
import struct
from typing import Any

from isel.cxx.arithmetic import COMPARISONS
from isel.cxx.kinds import ModelKind
from isel.cxx.library.integers import APInt
from isel.cxx.modelled import spelled
from isel.cxx.values import F32, CxxValue, Object, Unknown, UnknownError, Unnumbered, instance, integer
from isel.support.valuetypes import zero_extend

_FORMATS = {"f16": ("e", 16), "f32": ("f", 32), "f64": ("d", 64), "bf16": ("f", 16)}
SEMANTICS = {"f16": "IEEEhalf", "bf16": "BFloat", "f32": "IEEEsingle", "f64": "IEEEdouble", "f128": "IEEEquad"}


class APFloat(Object):
    __slots__ = ("exact_bits", "is_rounded", "type", "value")

    def __init__(self, type: str, value: float, exact_bits: int | None = None) -> None:
        if type not in _FORMATS:
            raise UnknownError(f"the C++ tests a constant of type {type}, which is not modelled")
        self.type = type
        self.exact_bits = exact_bits
        self.is_rounded = False  # a dump has cut it to seven digits
        self.value = _rounded(type, value) if exact_bits is None else _from_bits(type, exact_bits)

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator == "u-" and self.exact_bits is None:
            return APFloat(self.type, -self.value)
        if operator in COMPARISONS and isinstance(other, APFloat):
            return COMPARISONS[operator](self.value, other.value)
        return NotImplemented

    @property
    def has_neighbour_printed_alike(self) -> bool:
        bits = _to_bits(self.type, self.value)
        return any(f"{_from_bits(self.type, bits + step):e}" == f"{self.value:e}" for step in (-1, 1))

    def to_bits(self) -> CxxValue:
        if self.exact_bits is None and math.isnan(self.value):
            return Unknown("the dump does not print the bits of a NaN")
        if self.is_rounded:
            return Unknown(f"the dump prints only seven digits of {self.value:e}")
        bits = _to_bits(self.type, self.value) if self.exact_bits is None else self.exact_bits
        return APInt(_FORMATS[self.type][1], bits)

    def is_exactly(self, other: CxxValue) -> bool:
        wanted = _rounded(
            self.type,
            other.value if isinstance(other, APFloat) else other if isinstance(other, float) else integer(other),
        )
        return self.value == wanted and math.copysign(1, self.value) == math.copysign(1, wanted)


def _to_bits(type: str, value: float) -> int:
    code = _FORMATS[type][0]
    try:
        bits = int.from_bytes(struct.pack(">" + code, value))
    except OverflowError:
        bits = int.from_bytes(struct.pack(">" + code, math.copysign(math.inf, value)))
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16 if type == "bf16" else bits


def _from_bits(type: str, bits: int) -> float:
    code, size = _FORMATS[type]
    bits = zero_extend(bits, size) << (16 if type == "bf16" else 0)
    value: float = struct.unpack(">" + code, bits.to_bytes(struct.calcsize(code)))[0]
    return value


def _rounded(type: str, value: float) -> float:
    return _from_bits(type, _to_bits(type, float(value)))


def _is_negative(number: APFloat) -> bool:
    return math.copysign(1, number.value) < 0


APFloat.methods = spelled(
    {
        "convertToDouble": lambda a: a.value,
        "convertToFloat": lambda a: F32.of(a.value),
        "bitcastToAPInt": APFloat.to_bits,
        "getSemantics": lambda a: Unnumbered("APFloat::" + SEMANTICS[a.type]),
        "isExactlyValue bitwiseIsEqual": APFloat.is_exactly,
        "isZero": lambda a: a.value == 0,
        "isNonZero": lambda a: a.value != 0,
        "isPosZero": lambda a: a.value == 0 and not _is_negative(a),
        "isNegZero": lambda a: a.value == 0 and _is_negative(a),
        "isNegative": _is_negative,
        "isNaN": lambda a: math.isnan(a.value),
        "isInfinity": lambda a: math.isinf(a.value),
        "isPosInfinity": lambda a: a.value == math.inf,
        "isNegInfinity": lambda a: a.value == -math.inf,
        "isFinite": lambda a: math.isfinite(a.value),
        "isInteger": lambda a: a.value.is_integer(),
    }
)


def _made(first: CxxValue, bits: CxxValue = None) -> APFloat:
    if bits is None:
        return APFloat("f32" if isinstance(first, F32) else "f64", instance(first, float))
    types = [type for type, name in SEMANTICS.items() if instance(first, Unnumbered).name == "APFloat::" + name]
    return APFloat(types[0], 0.0, instance(bits, APInt).value)


APFLOAT = ModelKind("APFloat", APFloat, _made)
APFLOAT_FUNCTIONS = {
    f"APFloat::{name}": lambda name=name: Unnumbered(f"APFloat::{name}") for name in SEMANTICS.values()
}
