"""The free functions on integers, most of them from LLVM's MathExtras.h, and the limits of the integer types."""

from __future__ import annotations

import struct
from collections.abc import Callable

from isel.cxx.arithmetic import bits_of
from isel.cxx.kinds import NumberKind, arithmetic_kind, kind_like
from isel.cxx.library.integers import (
    fits_signed,
    is_mask,
    leading_ones,
    low_bits,
    shifted_mask,
    trailing_ones,
    trailing_zeros,
    width,
)
from isel.cxx.modelled import Model, spelled, writing
from isel.cxx.values import F32, I64, U32, U64, CxxValue, Unknown, c_int, instance, integer
from isel.support.valuetypes import sign_extend, zero_extend


def _u32(value: CxxValue) -> int:
    return zero_extend(integer(value), 32)


def _u64(value: CxxValue) -> int:
    return zero_extend(integer(value), 64)


def _i64(value: CxxValue) -> int:
    return sign_extend(integer(value), 64)


def _limit(kind: CxxValue, highest: bool) -> CxxValue:
    number = instance(kind, NumberKind)
    if not issubclass(number.held, int):
        return Unknown("the limits of a C++ float are not modelled")
    is_signed = number.wrap(-1) < 0
    magnitude = number.bits - is_signed
    return number.convert(low_bits(magnitude) if highest else -is_signed << magnitude)


def _counter(count: Callable[[int, int], int], result: type[int]) -> Callable[..., CxxValue]:
    """A bit count in the width of the argument, or of the template argument if there is one."""

    def counted(first: CxxValue, second: CxxValue = None) -> CxxValue:
        if isinstance(first, NumberKind):
            return result(count(zero_extend(integer(second), first.bits), first.bits))
        bits = bits_of(instance(first, int))
        return result(count(zero_extend(integer(first), bits), bits))

    return counted


def _of_own_type(function: Callable[[int, int], int | bool]) -> Callable[..., CxxValue]:
    def compute(first: CxxValue, second: CxxValue = None) -> CxxValue:
        kind = instance(first if second is not None else kind_like(first), NumberKind)
        result = function(zero_extend(integer(first if second is None else second), kind.bits), kind.bits)
        return result if isinstance(result, bool) else kind.convert(U64.of(result))

    return compute


def _rotation(direction: int) -> Callable[..., CxxValue]:
    def rotate(*given: CxxValue) -> CxxValue:
        amount = direction * integer(given[-1])
        return _of_own_type(lambda value, bits: (value << bits | value) >> amount % bits)(*given[:-1])

    return rotate


def _mask(kind: CxxValue, count: CxxValue, leading: bool, ones: bool) -> CxxValue:
    number = instance(kind, NumberKind)
    mask = -1 << width(number.bits - width(count)) if leading else low_bits(width(count))
    return number.convert(U64.of(mask if ones else ~mask))


def _extension(wrap: Callable[[int], int]) -> Callable[..., CxxValue]:
    return Model(lambda value, bits: wrap(sign_extend(integer(value), width(bits))), template_is_last=True)


def _bit_cast(kind: CxxValue, value: CxxValue) -> CxxValue:
    target = instance(kind, NumberKind)
    if isinstance(value, float):
        value = U64(int.from_bytes(struct.pack(">f" if isinstance(value, F32) else ">d", value)))
    if issubclass(target.held, int):
        return target.convert(value)
    data = zero_extend(integer(value), target.bits).to_bytes(target.bits // 8)
    return target.convert(struct.unpack(">f" if target.bits == 32 else ">d", data)[0])


_COUNTS: dict[tuple[str, str], Callable[[int, int], int]] = {
    ("countTrailingZeros", "countr_zero"): trailing_zeros,
    ("countTrailingOnes", "countr_one"): lambda value, bits: trailing_ones(value),
    ("countLeadingZeros", "countl_zero"): lambda value, bits: bits - value.bit_length(),
    ("countLeadingOnes", "countl_one"): leading_ones,
    ("countPopulation", "popcount"): lambda value, bits: value.bit_count(),
}

# Template arguments come first, as ordinary ones.
BIT_FUNCTIONS = spelled(
    {
        "isInt isIntN": lambda bits, value: fits_signed(_i64(value), width(bits)),
        "isUInt isUIntN": lambda bits, value: _u64(value).bit_length() <= width(bits),
        "isShiftedInt": lambda bits, shift, value: (
            fits_signed(_i64(value), width(bits) + width(shift)) and not _u64(value) & low_bits(width(shift))
        ),
        "isShiftedUInt": lambda bits, shift, value: (
            _u64(value).bit_length() <= width(bits) + width(shift) and not _u64(value) & low_bits(width(shift))
        ),
        "isPowerOf2_32": lambda value: _u32(value).bit_count() == 1,
        "isPowerOf2_64": lambda value: _u64(value).bit_count() == 1,
        "isMask_32": lambda value: is_mask(_u32(value)),
        "isMask_64": lambda value: is_mask(_u64(value)),
        "isShiftedMask_32": writing(lambda value, start=None, size=None: shifted_mask(_u32(value), start, size), 1, 2),
        "isShiftedMask_64": writing(lambda value, start=None, size=None: shifted_mask(_u64(value), start, size), 1, 2),
        "Log2_32": lambda value: U32.of(_u32(value).bit_length() - 1),
        "Log2_64": lambda value: U32.of(_u64(value).bit_length() - 1),
        "Lo_32": lambda value: U32.of(_u64(value)),
        "Hi_32": lambda value: U32.of(_u64(value) >> 32),
        "maskTrailingOnes": lambda kind, count: _mask(kind, count, leading=False, ones=True),
        "maskLeadingOnes": lambda kind, count: _mask(kind, count, leading=True, ones=True),
        "maskTrailingZeros": lambda kind, count: _mask(kind, count, leading=False, ones=False),
        "maskLeadingZeros": lambda kind, count: _mask(kind, count, leading=True, ones=False),
        "INT64_C": lambda value: I64.of(integer(value)),
        "UINT64_C": lambda value: U64.of(integer(value)),
        "Log2_32_Ceil": lambda value: U32(_u32(_u32(value) - 1).bit_length()),
        "Log2_64_Ceil": lambda value: U32(_u64(_u64(value) - 1).bit_length()),
        "Make_64": lambda high, low: U64(_u32(high) << 32 | _u32(low)),
        "maxUIntN": lambda bits: U64.of(low_bits(width(bits))),
        "maxIntN": lambda bits: I64.of(low_bits(width(bits)) >> 1),
        "minIntN": lambda bits: I64.of(-1 << width(integer(bits) - 1)),
        "PowerOf2Ceil": lambda value: U64.of(1 << (_u64(value) - 1).bit_length() if _u64(value) else 0),
        "PowerOf2Floor": lambda value: U64(1 << _u64(value).bit_length() >> 1),
        "NextPowerOf2": lambda value: U64.of(1 << _u64(value).bit_length()),
        "MinAlign": lambda a, b: U64((_u64(a) | _u64(b)) & -(_u64(a) | _u64(b))),
        "alignTo": lambda value, step: U64.of(-(-_u64(value) // _u64(step)) * _u64(step)),
        "alignDown": lambda value, step: U64(_u64(value) // _u64(step) * _u64(step)),
        "divideCeil": lambda value, step: U64(-(-_u64(value) // _u64(step))),
        "has_single_bit": _of_own_type(lambda value, bits: value.bit_count() == 1),
        "bit_floor": _of_own_type(lambda value, bits: 1 << value.bit_length() >> 1),
        "bit_ceil": _of_own_type(lambda value, bits: 1 << max(value - 1, 0).bit_length()),
        "reverseBits": _of_own_type(lambda value, bits: int(f"{value:0{bits}b}"[::-1], 2)),
        "bit_width": lambda value: zero_extend(integer(value), bits_of(instance(value, int))).bit_length(),
        "byteswap": _of_own_type(lambda value, bits: int.from_bytes(value.to_bytes(bits // 8), "little")),
        "rotl": _rotation(-1),
        "rotr": _rotation(1),
        "bit_cast": _bit_cast,
        "FloatToBits": lambda value: _bit_cast(arithmetic_kind("uint32_t"), F32.of(instance(value, float))),
        "DoubleToBits": lambda value: _bit_cast(arithmetic_kind("uint64_t"), float(instance(value, float))),
        "BitsToFloat": lambda value: _bit_cast(arithmetic_kind("float"), value),
        "BitsToDouble": lambda value: _bit_cast(arithmetic_kind("double"), value),
        "SignExtend32": _extension(c_int),
        "SignExtend64": _extension(I64.of),
        "std::numeric_limits::digits": lambda kind: integer(_limit(kind, highest=True)).bit_length(),
        "std::numeric_limits::max": lambda kind: _limit(kind, highest=True),
        "std::numeric_limits::min": lambda kind: _limit(kind, highest=False),
        **{old: _counter(count, U32) for (old, _), count in _COUNTS.items()},
        **{f"{new} std::{new}": _counter(count, int) for (_, new), count in _COUNTS.items()},
    }
)

LIMITS = {
    f"{prefix}_{'MAX' if highest else 'MIN'}": _limit(
        arithmetic_kind(f"{prefix[: -len(size) or None].lower()}{bits}_t"), highest
    )
    for size, bits in (("", 32), ("8", 8), ("16", 16), ("32", 32), ("64", 64))
    for prefix in (f"INT{size}", f"UINT{size}")
    for highest in (False, True)
} | {"CHAR_BIT": 8}
