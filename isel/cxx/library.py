"""The free functions and constants of LLVM and the standard library that do not involve a DAG."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from isel.cxx.arithmetic import binary, integer_type, unary
from isel.cxx.modelled import instance, invoke, spelled
from isel.cxx.numbers import (
    APINT_FUNCTIONS,
    SEMANTICS,
    fits_signed,
    is_mask,
    is_shifted_mask,
    leading_ones,
    low_bits,
    trailing_ones,
    trailing_zeros,
    width,
)
from isel.cxx.values import CxxValue, Int, Symbol, Unknown, UnknownError, int64, integer, uint64, unsigned, wrap
from isel.support.valuetypes import sign_extend, zero_extend


def _u32(value: CxxValue) -> int:
    return zero_extend(integer(value), 32)


def _u64(value: CxxValue) -> int:
    return zero_extend(integer(value), 64)


def _i64(value: CxxValue) -> int:
    return sign_extend(integer(value), 64)


def _named_type(name: CxxValue) -> Int:
    """Zero in the integer type that a template argument names."""
    found = integer_type(instance(name, Symbol).name)
    if found is None:
        raise UnknownError("a C++ template argument is not an integer type")
    return Int(0, *found)


def _limit(zero: Int, highest: bool) -> Int:
    magnitude = zero.bits - zero.signed
    return zero._replace(value=low_bits(magnitude) if highest else -zero.signed << magnitude)


def _counter(count: Callable[[int, int], int], signed: bool) -> Callable[..., CxxValue]:
    """A bit count in the width of the argument, or of the template argument if there is one."""

    def counted(first: CxxValue, second: CxxValue = None) -> CxxValue:
        bits = instance(first, Int).bits if second is None else _named_type(first).bits
        return wrap(count(zero_extend(integer(first if second is None else second), bits), bits), 32, signed)

    return counted


def _pick(operator: str, first: CxxValue, second: CxxValue) -> CxxValue:
    return second if instance(binary(operator, second, first), bool) else first


def _mask(kind: CxxValue, count: CxxValue, leading: bool, ones: bool) -> Int:
    bits = _named_type(kind).bits
    mask = -1 << width(bits - width(count)) if leading else low_bits(width(count))
    return wrap(mask if ones else ~mask, bits, False)


def _is_among(value: CxxValue, namespace: str, names: str) -> bool:
    symbol = instance(value, Symbol)
    if not symbol.name.startswith(namespace):
        raise UnknownError(f"the C++ constant {symbol.name} is not known")
    return symbol.name.removeprefix(namespace) in names.split()


_COUNTS: dict[tuple[str, str], Callable[[int, int], int]] = {
    ("countTrailingZeros", "countr_zero"): trailing_zeros,
    ("countTrailingOnes", "countr_one"): lambda value, bits: trailing_ones(value),
    ("countLeadingZeros", "countl_zero"): lambda value, bits: bits - value.bit_length(),
    ("countLeadingOnes", "countl_one"): leading_ones,
    ("countPopulation", "popcount"): lambda value, bits: value.bit_count(),
}
_ORDERING = "AtomicOrdering::"
_STRONGEST = " AcquireRelease SequentiallyConsistent"

# Template arguments come first, as ordinary ones.
_FUNCTIONS = spelled(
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
        "isShiftedMask_32": lambda value: is_shifted_mask(_u32(value)),
        "isShiftedMask_64": lambda value: is_shifted_mask(_u64(value)),
        "Log2_32": lambda value: unsigned(_u32(value).bit_length() - 1),
        "Log2_64": lambda value: unsigned(_u64(value).bit_length() - 1),
        "Lo_32": lambda value: unsigned(_u64(value)),
        "Hi_32": lambda value: unsigned(_u64(value) >> 32),
        "maskTrailingOnes": lambda kind, count: _mask(kind, count, leading=False, ones=True),
        "maskLeadingOnes": lambda kind, count: _mask(kind, count, leading=True, ones=True),
        "maskTrailingZeros": lambda kind, count: _mask(kind, count, leading=False, ones=False),
        "maskLeadingZeros": lambda kind, count: _mask(kind, count, leading=True, ones=False),
        "INT64_C": lambda value: int64(integer(value)),
        "UINT64_C": lambda value: uint64(integer(value)),
        "std::numeric_limits::max": lambda kind: _limit(_named_type(kind), highest=True),
        "std::numeric_limits::min": lambda kind: _limit(_named_type(kind), highest=False),
        "std::min": lambda first, second: _pick("<", first, second),
        "std::max": lambda first, second: _pick(">", first, second),
        "std::abs abs": lambda value: _pick(">", value, unary("-", value)),
        "isAcquireOrStronger": lambda value: _is_among(value, _ORDERING, "Acquire" + _STRONGEST),
        "isReleaseOrStronger": lambda value: _is_among(value, _ORDERING, "Release" + _STRONGEST),
        "isStrongerThanMonotonic": lambda value: _is_among(value, _ORDERING, "Acquire Release" + _STRONGEST),
        "isSignedIntSetCC ISD::isSignedIntSetCC": lambda code: _is_among(code, "ISD::SET", "GT GE LT LE"),
        "isUnsignedIntSetCC ISD::isUnsignedIntSetCC": lambda code: _is_among(code, "ISD::SET", "UGT UGE ULT ULE"),
        "isIntEqualitySetCC ISD::isIntEqualitySetCC": lambda code: _is_among(code, "ISD::SET", "EQ NE"),
        **APINT_FUNCTIONS,
        **{old: _counter(count, signed=False) for (old, _), count in _COUNTS.items()},
        **{f"{new} std::{new}": _counter(count, signed=True) for (_, new), count in _COUNTS.items()},
    }
)
_SIGN_EXTENSIONS = {"SignExtend32": 32, "SignExtend64": 64}

CONSTANTS: dict[str, Int] = {
    f"{prefix}_{'MAX' if highest else 'MIN'}": _limit(Int(0, bits, prefix[0] != "U"), highest)
    for size, bits in (("", 32), ("8", 8), ("16", 16), ("32", 32), ("64", 64))
    for prefix in (f"INT{size}", f"UINT{size}")
    for highest in (False, True)
}


def call_library(name: str, template: Sequence[CxxValue], arguments: Sequence[CxxValue]) -> CxxValue:
    """The result of a library function; None if there is none of that name."""
    if function := _FUNCTIONS.get(name):
        return invoke(name, function, (*template, *arguments))
    if name in _SIGN_EXTENSIONS:
        if len(template) + len(arguments) != 2:
            return Unknown(f"this form of the C++ function {name}() is not modelled")
        value, bits = (*arguments, *template)
        return wrap(sign_extend(integer(value), width(bits)), _SIGN_EXTENSIONS[name])
    if name.removeprefix("APFloat::") in SEMANTICS.values():
        return Symbol(name)
    return None
