"""LLVM's APInt, and KnownBits."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from isel.cxx.arithmetic import COMPARISONS, INTEGER_OPERATORS, truncated_quotient, truncated_remainder
from isel.cxx.kinds import ModelKind
from isel.cxx.modelled import Functions, mutator, spelled, writing
from isel.cxx.places import Place
from isel.cxx.values import I64, U32, U64, CxxValue, Object, Unknown, UnknownError, boolean, instance, integer
from isel.support.valuetypes import sign_extend, zero_extend

MAX_WIDTH = 1 << 16


def width(value: CxxValue) -> int:
    """A number of bits, which must be small enough to compute with."""
    bits = integer(value)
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


class APInt(Object):
    __slots__ = ("bits", "value")

    def __init__(self, bits: int, value: int) -> None:
        self.bits = width(bits)
        self.value = zero_extend(value, self.bits)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, APInt) and (self.bits, self.value) == (other.bits, other.value)

    def __hash__(self) -> int:
        return hash(self.value)

    @property
    def signed(self) -> int:
        return sign_extend(self.value, self.bits)

    def like(self, value: int) -> APInt:
        return APInt(self.bits, value)

    def operate(self, operator: str, other: CxxValue) -> Any:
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
        return self.like(_plain(other)) if operator == "=" and isinstance(other, int) else NotImplemented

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


def _span(low: CxxValue, high: CxxValue) -> int:
    return low_bits(width(high)) & ~low_bits(width(low))


def _rotated(a: APInt, amount: int) -> APInt:
    return a.like((a.value << a.bits | a.value) >> (amount % max(a.bits, 1)))


def _splat(bits: int, part: APInt) -> APInt:
    return APInt(bits, sum(part.value << start for start in range(0, bits, max(part.bits, 1))))


def _scaled(mask: APInt, bits: int) -> APInt:
    """Each new bit is set if any of the old bits that it overlaps is."""
    spans = (_span(i * mask.bits // bits, -(-(i + 1) * mask.bits // bits)) for i in range(bits))
    return APInt(bits, sum(bool(mask.value & span) << index for index, span in enumerate(spans)))


def _inserted(a: APInt, part: CxxValue, start: CxxValue, count: CxxValue = None) -> APInt:
    bits = instance(part, APInt).bits if count is None else width(count)
    return a.like(a.value & ~(low_bits(bits) << width(start)) | zero_extend(_plain(part), bits) << width(start))


def shifted_mask(value: int, start: Place | None, length: Place | None) -> bool:
    if is_shifted_mask(value) and start is not None and length is not None:
        start.set(U32(trailing_zeros(value, 0)))
        length.set(U32(value.bit_count()))
    return is_shifted_mask(value)


def _overflowing(operator: str, is_signed: bool) -> Callable[..., APInt]:
    def compute(a: APInt, b: CxxValue, overflow: Place) -> APInt:
        exact = INTEGER_OPERATORS[operator](*((a.signed, _signed(b)) if is_signed else (a.value, _plain(b))))
        overflow.set(exact != (a.like(exact).signed if is_signed else a.like(exact).value))
        return a.like(exact)

    return writing(compute, 2)


def _shifted_with_overflow(a: APInt, amount: CxxValue, overflow: Place) -> APInt:
    count = min(_plain(amount), a.bits)
    overflow.set(count == a.bits or a.value.bit_length() + count > a.bits)
    return a.like(a.value << count)


_CHANGES: Functions = {
    "setBit": lambda a, bit: a.like(a.value | 1 << width(bit)),
    "clearBit": lambda a, bit: a.like(a.value & ~(1 << width(bit))),
    "setBitVal": lambda a, bit, on: _inserted(a, boolean(on), bit, 1),
    "flipBit": lambda a, bit: a.like(a.value ^ 1 << width(bit)),
    "setSignBit": lambda a: a.like(a.value | 1 << width(a.bits - 1)),
    "clearSignBit": lambda a: a.like(a.value & low_bits(a.bits) >> 1),
    "setBits": lambda a, low, high: a.like(a.value | _span(low, high)),
    "clearBits": lambda a, low, high: a.like(a.value & ~_span(low, high)),
    "setBitsFrom": lambda a, low: a.like(a.value | -1 << width(low)),
    "setLowBits": lambda a, count: a.like(a.value | low_bits(width(count))),
    "setHighBits": lambda a, count: a.like(a.value | -1 << width(a.bits - width(count))),
    "clearLowBits": lambda a, count: a.like(a.value & -1 << width(count)),
    "clearHighBits": lambda a, count: a.like(a.value & low_bits(width(a.bits - width(count)))),
    "setAllBits": lambda a: a.like(-1),
    "clearAllBits": lambda a: a.like(0),
    "flipAllBits": lambda a: a.like(~a.value),
    "negate": lambda a: a.like(-a.value),
    "lshrInPlace": lambda a, amount: a.like(a.value >> min(_plain(amount), a.bits)),
    "ashrInPlace": lambda a, amount: a.like(a.signed >> min(_plain(amount), a.bits)),
    "insertBits": _inserted,
}

APInt.methods = _comparisons() | spelled(
    {
        **{name: mutator(change) for name, change in _CHANGES.items()},
        **{
            f"{sign}{name}_ov": _overflowing(operator, sign == "s")
            for name, operator in (("add", "+"), ("sub", "-"), ("mul", "*"))
            for sign in "su"
        },
        "ushl_ov": writing(_shifted_with_overflow, 2),
        "getNumSignBits": lambda a: U32(a.bits - max(a.signed, ~a.signed).bit_length()),
        "isNonPositive": lambda a: a.signed <= 0,
        "isOneBitSet": lambda a, bit: a.value == 1 << width(bit),
        "isNegatedPowerOf2": lambda a: a.signed < 0 and (-a.signed).bit_count() == 1,
        "isSplat": lambda a, bits: a == _splat(a.bits, APInt(width(bits), a.value)),
        "exactLogBase2": lambda a: a.value.bit_length() - 1 if a.value.bit_count() == 1 else -1,
        "ceilLogBase2": lambda a: U32(zero_extend(a.value - 1, a.bits).bit_length()),
        "rotr": lambda a, amount: _rotated(a, _plain(amount)),
        "rotl": lambda a, amount: _rotated(a, -_plain(amount)),
        "reverseBits": lambda a: a.like(int(f"{a.value:0{a.bits}b}"[::-1], 2)),
        "byteSwap": lambda a: a.like(int.from_bytes(a.value.to_bytes((a.bits + 7) // 8), "little")),
        "zextOrSelf": lambda a, bits: APInt(max(width(bits), a.bits), a.value),
        "sextOrSelf": lambda a, bits: APInt(max(width(bits), a.bits), a.signed),
        "truncOrSelf": lambda a, bits: APInt(min(width(bits), a.bits), a.value),
        "extractBitsAsZExtValue": lambda a, bits, start: U64.of(a.value >> width(start) & low_bits(width(bits))),
        "getZExtValue": lambda a: _within_64_bits(a.value < 1 << 64, U64.of(a.value)),
        "getSExtValue": lambda a: _within_64_bits(fits_signed(a.signed, 64), I64.of(a.signed)),
        "getLimitedValue": lambda a, limit=None: U64.of(min(a.value, low_bits(64) if limit is None else _plain(limit))),
        "getBitWidth": lambda a: U32.of(a.bits),
        "getActiveBits": lambda a: U32.of(a.value.bit_length()),
        "getMinSignedBits getSignificantBits": lambda a: U32.of(max(a.signed, ~a.signed).bit_length() + 1),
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
        "isShiftedMask": writing(lambda a, start=None, length=None: shifted_mask(a.value, start, length), 1, 2),
        "isSubsetOf": lambda a, b: a.value & ~_plain(b) == 0,
        "intersects": lambda a, b: a.value & _plain(b) != 0,
        "eq": lambda a, b: a.value == _plain(b),
        "ne": lambda a, b: a.value != _plain(b),
        "countTrailingZeros countr_zero": lambda a: U32.of(trailing_zeros(a.value, a.bits)),
        "countTrailingOnes countr_one": lambda a: U32.of(trailing_ones(a.value)),
        "countLeadingZeros countl_zero": lambda a: U32.of(a.bits - a.value.bit_length()),
        "countLeadingOnes countl_one": lambda a: U32.of(leading_ones(a.value, a.bits)),
        "countPopulation popcount": lambda a: U32.of(a.value.bit_count()),
        "logBase2": lambda a: U32.of(a.value.bit_length() - 1),
        "shl": lambda a, amount: a.operate("<<", amount),
        "lshr": lambda a, amount: a.like(a.value >> min(_plain(amount), a.bits)),
        "ashr": lambda a, amount: a.like(a.signed >> min(_plain(amount), a.bits)),
        "udiv": lambda a, b: a.like(a.value // _divisor(_plain(b))),
        "urem": lambda a, b: (a.like if isinstance(b, APInt) else U64.of)(a.value % _divisor(_plain(b))),
        "sdiv": lambda a, b: a.like(truncated_quotient(a.signed, _divisor(_signed(b)))),
        "srem": lambda a, b: (a.like if isinstance(b, APInt) else I64.of)(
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
        "APInt::getBitsSet": lambda bits, low, high: APInt(width(bits), _span(low, high)),
        "APInt::getSignedMaxValue": lambda bits: APInt(width(bits), low_bits(width(bits)) >> 1),
        "APInt::getSplat": lambda bits, part: _splat(width(bits), instance(part, APInt)),
        "APInt::isSameValue": lambda a, b: _plain(a) == _plain(b),
        "APIntOps::ScaleBitMask": lambda mask, bits: _scaled(instance(mask, APInt), width(bits)),
        "APIntOps::umin": lambda a, b: min(a, b, key=_plain),
        "APIntOps::umax": lambda a, b: max(a, b, key=_plain),
        "APIntOps::smin": lambda a, b: min(a, b, key=_signed),
        "APIntOps::smax": lambda a, b: max(a, b, key=_signed),
        "APInt::getZero APInt::getNullValue APInt::getMinValue": lambda bits: APInt(width(bits), 0),
        "APInt::getAllOnes APInt::getAllOnesValue APInt::getMaxValue": lambda bits: APInt(width(bits), -1),
        "APInt::getOneBitSet": lambda bits, bit: APInt(width(bits), 1 << width(bit)),
        "APInt::getLowBitsSet": lambda bits, count: APInt(width(bits), low_bits(width(count))),
        "APInt::getHighBitsSet": lambda bits, count: APInt(width(bits), -1 << width(width(bits) - width(count))),
        "APInt::getBitsSetFrom": lambda bits, start: APInt(width(bits), -1 << width(start)),
        "APInt::getSignMask APInt::getSignedMinValue": lambda bits: APInt(width(bits), 1 << width(width(bits) - 1)),
    }
)


def _made(bits: CxxValue = 1, value: CxxValue = 0, is_signed: CxxValue = False, truncates: CxxValue = False) -> APInt:
    return APInt(width(bits), _signed(value) if boolean(is_signed) else _plain(value))


class KnownBits(Object):
    """Its arithmetic is left to the checkout."""

    __slots__ = ("one", "zero")

    def __init__(self, zero: CxxValue, one: CxxValue) -> None:
        self.zero, self.one = zero, one

    @classmethod
    def of(cls, bits: int, zero: int = 0, one: int = 0) -> KnownBits:
        return cls(APInt(bits, zero), APInt(bits, one))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, KnownBits) and (self.zero, self.one) == (other.zero, other.one)

    def __hash__(self) -> int:
        return hash((self.zero, self.one))

    def field(self, name: str) -> Any:
        return self.zero if name == "Zero" else self.one if name == "One" else NotImplemented

    def with_field(self, name: str, value: CxxValue) -> KnownBits:
        return KnownBits(value, self.one) if name == "Zero" else KnownBits(self.zero, value)

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator not in ("&", "|", "^"):
            return NotImplemented
        (zero, one), (other_zero, other_one) = self.masks, instance(other, KnownBits).masks
        zeros, ones = {
            "&": (zero | other_zero, one & other_one),
            "|": (zero & other_zero, one | other_one),
            "^": (zero & other_zero | one & other_one, zero & other_one | one & other_zero),
        }[operator]
        return KnownBits.of(self.bits, zeros, ones)

    @property
    def bits(self) -> int:
        return instance(self.zero, APInt).bits

    @property
    def masks(self) -> tuple[int, int]:
        return instance(self.zero, APInt).value, instance(self.one, APInt).value


KnownBits.methods = spelled(
    {
        "getBitWidth": lambda known: U32(known.bits),
        "countMinTrailingZeros": lambda known: U32(trailing_ones(known.masks[0])),
        "countMinLeadingZeros": lambda known: U32(leading_ones(known.masks[0], known.bits)),
        "isNonNegative": lambda known: bool(known.masks[0] >> known.bits - 1),
        "isNegative": lambda known: bool(known.masks[1] >> known.bits - 1),
    }
)

INTEGER_KINDS = {
    "APInt": ModelKind("APInt", APInt, _made),
    "KnownBits": ModelKind(
        "KnownBits",
        KnownBits,
        lambda zero=1, one=None: KnownBits.of(width(zero)) if one is None else KnownBits(zero, one),
    ),
}
