"""IEEE 754 floats, between Z3's terms and their bits.

Z3 has one NaN, so the payloads of NaNs play no part in a proof unless a pattern reads them as an integer.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

import z3

from isel.meanings.registry import Term

FORMATS: Final = {"f16": (5, 11), "bf16": (8, 8), "f32": (8, 24), "f64": (11, 53), "f128": (15, 113)}
NEAREST: Final = z3.RNE()
_RELATIONS = {"eq": z3.fpEQ, "lt": z3.fpLT, "le": z3.fpLEQ, "gt": z3.fpGT, "ge": z3.fpGEQ}


def sort(type: str) -> z3.FPSortRef:
    return z3.FPSort(*FORMATS[type])


def constant(value: float, like: Term) -> Term:
    return z3.FPVal(value, like.sort())


def from_bits(bits: Term, type: str) -> Term:
    """Undoes `to_bits` on the spot, which keeps the solver from ever seeing the bits of most floats."""
    if z3.is_app_of(bits, z3.Z3_OP_ITE) and z3.is_app_of(bits.arg(2), z3.Z3_OP_FPA_TO_IEEE_BV):
        value = bits.arg(2).arg(0)
        if value.sort() == sort(type) and bits.arg(0).eq(z3.fpIsNaN(value)):
            return value
    return z3.fpBVToFP(bits, sort(type))


def to_bits(value: Term, unspecified: Callable[[int], Term]) -> Term:
    if z3.is_app_of(value, z3.Z3_OP_FPA_TO_FP) and value.num_args() == 1:
        return value.arg(0)
    quiet_nan = ((1 << value.ebits() + 1) - 1) << value.sbits() - 2
    return z3.If(z3.fpIsNaN(value), unspecified(value.ebits() + value.sbits()) | quiet_nan, z3.fpToIEEEBV(value))


def flush(value: Term) -> Term:
    """A denormal becomes the zero of its sign."""
    zero = z3.If(z3.fpIsNegative(value), z3.fpMinusZero(value.sort()), z3.fpPlusZero(value.sort()))
    return z3.If(z3.fpIsSubnormal(value), zero, value)


def with_sign(value: Term, sign_bits: Term) -> Term:
    return z3.If(sign_bits < 0, z3.fpNeg(z3.fpAbs(value)), z3.fpAbs(value))


def unordered(a: Term, b: Term) -> Term:
    return z3.Or(z3.fpIsNaN(a), z3.fpIsNaN(b))


def compare(relation: str, a: Term, b: Term) -> Term:
    """`relation` is eq, ne, lt, le, gt or ge. Each is false if there is a NaN."""
    return z3.Or(z3.fpLT(a, b), z3.fpGT(a, b)) if relation == "ne" else _RELATIONS[relation](a, b)


def extreme(a: Term, b: Term, is_max: bool, keeps_nan: bool) -> Term:
    """The lesser or the greater, with -0 below +0. Unless it `keeps_nan`, it is a NaN only if both are."""
    is_below = z3.Or(z3.fpLT(a, b), z3.And(z3.fpIsNegative(a), z3.fpIsPositive(b)))
    ordered = z3.If(is_below, b, a) if is_max else z3.If(is_below, a, b)
    return z3.If(z3.fpIsNaN(a), a if keeps_nan else b, z3.If(z3.fpIsNaN(b), b if keeps_nan else a, ordered))


def from_integer(value: Term, is_signed: bool, type: str, rounding: Term = NEAREST) -> Term:
    return (z3.fpSignedToFP if is_signed else z3.fpUnsignedToFP)(rounding, value, sort(type))


def to_integer(value: Term, is_signed: bool, bits: int, rounding: Term) -> tuple[Term, Term]:
    """The integer, saturated and unspecified for a NaN, and whether it is exact: neither of those."""
    whole = z3.fpRoundToIntegral(rounding, value)
    size = bits - is_signed
    # A bound that is too large for the format becomes infinite, and then only an infinity is beyond it.
    bound = z3.simplify(z3.fpUnsignedToFP(NEAREST, z3.BitVecVal(1 << size, size + 1), value.sort()))
    is_high = z3.fpGEQ(whole, bound)
    is_low = z3.fpLT(whole, z3.fpNeg(bound) if is_signed else constant(0.0, value))
    is_low = z3.Or(is_low, z3.And(z3.fpIsInf(whole), z3.fpIsNegative(whole)))
    converted = (z3.fpToSBV if is_signed else z3.fpToUBV)(rounding, value, z3.BitVecSort(bits))
    lowest, highest = z3.BitVecVal(is_signed << size, bits), z3.BitVecVal((1 << size) - 1, bits)
    saturated = z3.If(is_high, highest, z3.If(is_low, lowest, converted))
    return saturated, z3.Not(z3.Or(is_high, is_low, z3.fpIsNaN(value)))
