"""LLVM's APInt and APFloat."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable

from isel.cxx.arithmetic import COMPARISONS, INTEGER_OPERATORS, to_single, truncated_quotient, truncated_remainder
from isel.cxx.modelled import Functions, Modelled, instance, spelled
from isel.cxx.values import CxxValue, Float, Symbol, Unknown, UnknownError, int64, integer, truth, uint64, unsigned
from isel.support.valuetypes import sign_extend, zero_extend

MAX_WIDTH = 1 << 16
_FORMATS = {"f16": ("e", 16), "f32": ("f", 32), "f64": ("d", 64), "bf16": ("f", 16)}
SEMANTICS = {"f16": "IEEEhalf", "bf16": "BFloat", "f32": "IEEEsingle", "f64": "IEEEdouble", "f128": "IEEEquad"}


def width(value: CxxValue | int) -> int:
    """A number of bits, which must be small enough to compute with."""
    bits = value if isinstance(value, int) else integer(value)
    if not 0 <= bits <= MAX_WIDTH:
        raise UnknownError(f"the C++ asks for a width of {bits} bits")
    return int(bits)


def low_bits(count: int) -> int:
    return (1 << count) - 1


def trailing_zeros(value: int, bits: int) -> int:
    return (value & -value).bit_length() - 1 if value else bits


def trailing_ones(value: int) -> int:
    return (~value & (value + 1)).bit_length() - 1


def leading_ones(value: int, bits: int) -> int:
    return bits - zero_extend(~value, bits).bit_length()


def is_mask(value: int) -> bool:
    return value != 0 and value & (value + 1) == 0


def is_shifted_mask(value: int) -> bool:
    return value != 0 and is_mask(value | (value - 1))


def fits_signed(value: int, bits: int) -> bool:
    return sign_extend(value, bits) == value


class APInt(Modelled):
    __slots__ = ("bits", "value")

    def __init__(self, bits: int, value: int) -> None:
        self.bits = width(bits)
        self.value = zero_extend(value, self.bits)

    @property
    def signed(self) -> int:
        return sign_extend(self.value, self.bits)

    def like(self, value: int) -> APInt:
        return APInt(self.bits, value)

    def operate(self, operator: str, other: CxxValue) -> CxxValue:
        if operator in ("u-", "u~"):
            return self.like(-self.value if operator == "u-" else ~self.value)
        if operator in ("==", "!="):
            return COMPARISONS[operator](self.value, _plain(other))
        if operator in ("+", "-", "*", "&", "|", "^"):
            return self.like(INTEGER_OPERATORS[operator](self.value, _plain(other)))
        if operator == "<<":
            return self.like(self.value << min(_plain(other), self.bits))
        if operator == "[]":
            return bool(self.value >> width(other) & 1)
        return self.like(_plain(other)) if operator == "=" else super().operate(operator, other)

    def truth(self) -> bool:
        return self.value != 0


def _plain(value: CxxValue) -> int:
    """An operand that is an APInt or a uint64_t."""
    return value.value if isinstance(value, APInt) else zero_extend(integer(value), 64)


def _signed(value: CxxValue) -> int:
    return value.signed if isinstance(value, APInt) else sign_extend(integer(value), 64)


def _divisor(value: int) -> int:
    if not value:
        raise UnknownError("C++ divides by zero")
    return value


def _within_64_bits(fits: bool, value: CxxValue) -> CxxValue:
    return value if fits else Unknown("the C++ reads an integer wider than 64 bits as one of 64")


def _comparisons() -> dict[str, Callable[..., CxxValue]]:
    def pair(name: str, compare: Callable[[int, int], bool]) -> Functions:
        return {
            "u" + name: lambda a, b: compare(a.value, _plain(b)),
            "s" + name: lambda a, b: compare(a.signed, _signed(b)),
        }

    names = {"lt": "<", "le": "<=", "gt": ">", "ge": ">="}
    return {key: function for name, sign in names.items() for key, function in pair(name, COMPARISONS[sign]).items()}


APInt.methods = _comparisons() | spelled(
    {
        "getZExtValue": lambda a: _within_64_bits(a.value < 1 << 64, uint64(a.value)),
        "getSExtValue": lambda a: _within_64_bits(fits_signed(a.signed, 64), int64(a.signed)),
        "getLimitedValue": lambda a, limit=None: uint64(min(a.value, low_bits(64) if limit is None else _plain(limit))),
        "getBitWidth": lambda a: unsigned(a.bits),
        "getActiveBits": lambda a: unsigned(a.value.bit_length()),
        "getMinSignedBits getSignificantBits": lambda a: unsigned(max(a.signed, ~a.signed).bit_length() + 1),
        "getBoolValue": lambda a: a.value != 0,
        "isIntN": lambda a, bits: a.value.bit_length() <= width(bits),
        "isSignedIntN": lambda a, bits: fits_signed(a.signed, width(bits)),
        "isZero isNullValue isMinValue": lambda a: a.value == 0,
        "isOne isOneValue": lambda a: a.value == 1,
        "isAllOnes isAllOnesValue isMaxValue": lambda a: a.signed == -1,
        "isNegative isSignBitSet": lambda a: a.signed < 0,
        "isNonNegative isSignBitClear": lambda a: a.signed >= 0,
        "isStrictlyPositive": lambda a: a.signed > 0,
        "isMinSignedValue isSignMask": lambda a: a.value * 2 == 1 << a.bits,
        "isMaxSignedValue": lambda a: a.value == low_bits(a.bits) >> 1,
        "isPowerOf2": lambda a: a.value.bit_count() == 1,
        "isMask": lambda a, bits=None: is_mask(a.value) if bits is None else a.value == low_bits(width(bits)),
        "isShiftedMask": lambda a: is_shifted_mask(a.value),
        "isSubsetOf": lambda a, b: a.value & ~_plain(b) == 0,
        "intersects": lambda a, b: a.value & _plain(b) != 0,
        "eq": lambda a, b: a.value == _plain(b),
        "ne": lambda a, b: a.value != _plain(b),
        "countTrailingZeros countr_zero": lambda a: unsigned(trailing_zeros(a.value, a.bits)),
        "countTrailingOnes countr_one": lambda a: unsigned(trailing_ones(a.value)),
        "countLeadingZeros countl_zero": lambda a: unsigned(a.bits - a.value.bit_length()),
        "countLeadingOnes countl_one": lambda a: unsigned(leading_ones(a.value, a.bits)),
        "countPopulation popcount": lambda a: unsigned(a.value.bit_count()),
        "logBase2": lambda a: unsigned(a.value.bit_length() - 1),
        "shl": lambda a, amount: a.operate("<<", amount),
        "lshr": lambda a, amount: a.like(a.value >> min(_plain(amount), a.bits)),
        "ashr": lambda a, amount: a.like(a.signed >> min(_plain(amount), a.bits)),
        "udiv": lambda a, b: a.like(a.value // _divisor(_plain(b))),
        "urem": lambda a, b: (a.like if isinstance(b, APInt) else uint64)(a.value % _divisor(_plain(b))),
        "sdiv": lambda a, b: a.like(truncated_quotient(a.signed, _divisor(_signed(b)))),
        "srem": lambda a, b: (a.like if isinstance(b, APInt) else int64)(
            truncated_remainder(a.signed, _divisor(_signed(b)))
        ),
        "abs": lambda a: a.like(abs(a.signed)),
        "trunc zext zextOrTrunc": lambda a, bits: APInt(width(bits), a.value),
        "sext sextOrTrunc": lambda a, bits: APInt(width(bits), a.signed),
        "getLoBits": lambda a, bits: a.like(a.value & low_bits(width(bits))),
        "getHiBits": lambda a, bits: a.like(a.value >> width(a.bits - width(bits))),
        "extractBits": lambda a, bits, start: APInt(width(bits), a.value >> width(start)),
        "concat": lambda a, b: APInt(a.bits + instance(b, APInt).bits, a.value << b.bits | b.value),
    }
)

APINT_FUNCTIONS = spelled(
    {
        "APInt": lambda bits, value, signed=False: APInt(
            width(bits), _signed(value) if truth(signed) is True else _plain(value)
        ),
        "APInt::getZero APInt::getNullValue": lambda bits: APInt(width(bits), 0),
        "APInt::getAllOnes APInt::getAllOnesValue": lambda bits: APInt(width(bits), -1),
        "APInt::getOneBitSet": lambda bits, bit: APInt(width(bits), 1 << width(bit)),
        "APInt::getLowBitsSet": lambda bits, count: APInt(width(bits), low_bits(width(count))),
        "APInt::getHighBitsSet": lambda bits, count: APInt(width(bits), -1 << width(width(bits) - width(count))),
        "APInt::getBitsSetFrom": lambda bits, start: APInt(width(bits), -1 << width(start)),
        "APInt::getSignMask": lambda bits: APInt(width(bits), 1 << width(width(bits) - 1)),
    }
)


class APFloat(Modelled):
    __slots__ = ("exact_bits", "type", "value")

    def __init__(self, type: str, value: float, exact_bits: int | None = None) -> None:
        if type not in _FORMATS:
            raise UnknownError(f"the C++ tests a constant of type {type}, which is not modelled")
        self.type = type
        self.exact_bits = exact_bits
        self.value = _rounded(type, value) if exact_bits is None else _from_bits(type, exact_bits)

    def to_bits(self) -> CxxValue:
        if self.exact_bits is None and math.isnan(self.value):
            return Unknown("the dump does not print the bits of a NaN")
        bits = _to_bits(self.type, self.value) if self.exact_bits is None else self.exact_bits
        return APInt(_FORMATS[self.type][1], bits)

    def is_exactly(self, other: CxxValue) -> bool:
        wanted = _rounded(self.type, other.value if isinstance(other, (Float, APFloat)) else integer(other))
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
        "convertToDouble": lambda a: Float(a.value),
        "convertToFloat": lambda a: Float(to_single(a.value), 32),
        "bitcastToAPInt": APFloat.to_bits,
        "getSemantics": lambda a: Symbol("APFloat::" + SEMANTICS[a.type]),
        "isExactlyValue": APFloat.is_exactly,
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
