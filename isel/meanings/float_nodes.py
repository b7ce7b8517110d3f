"""LLVM's generic scalar float nodes, in the default rounding mode."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import z3

from isel.meanings import bits, floats
from isel.meanings.floats import NEAREST
from isel.meanings.operation import Operation
from isel.meanings.registry import CONVENTION, FLUSHES, Meanings, Term
from isel.support.valuetypes import shape

meanings = Meanings()


def maybe_flushed(op: Operation, type: str, values: Sequence[Term]) -> Sequence[Term]:
    """Where a function lets denormals be flushed, an operation may flush its operands, its result, both or neither."""
    flushes = op.case.meaning(CONVENTION, FLUSHES)
    if flushes is None or not flushes(op, type):
        return values
    is_flushed = op.unspecified(0)
    return [z3.If(is_flushed, floats.flush(value), value) for value in values]


def _arithmetic(name: str, compute: Callable[..., Term]) -> None:
    @meanings.node(*(f"ISD::{each}" for each in name.split()))
    def meaning(op: Operation, *operands: Term) -> Term:
        result = compute(op, *maybe_flushed(op, op.node.operands[0].type, operands))
        return maybe_flushed(op, op.type, [result])[0]


def _any_zero(op: Operation, a: Term, b: Term, is_max: bool) -> Term:
    """`minnum` and `maxnum` do not order the zeros."""
    are_zeros = z3.And(z3.fpIsZero(a), z3.fpIsZero(b))
    return z3.If(are_zeros, op.either(a, b), floats.extreme(a, b, is_max, keeps_nan=False))


_arithmetic("FADD", lambda op, a, b: z3.fpAdd(NEAREST, a, b))
_arithmetic("FSUB", lambda op, a, b: z3.fpSub(NEAREST, a, b))
_arithmetic("FMUL", lambda op, a, b: z3.fpMul(NEAREST, a, b))
_arithmetic("FDIV", lambda op, a, b: z3.fpDiv(NEAREST, a, b))
_arithmetic("FMA", lambda op, a, b, c: z3.fpFMA(NEAREST, a, b, c))
_arithmetic("FSQRT", lambda op, a: z3.fpSqrt(NEAREST, a))
_arithmetic("FNEG", lambda op, a: z3.fpNeg(a))
_arithmetic("FABS", lambda op, a: z3.fpAbs(a))
_arithmetic("FCANONICALIZE", lambda op, a: a)
_arithmetic("FMINNUM", lambda op, a, b: _any_zero(op, a, b, is_max=False))
_arithmetic("FMAXNUM", lambda op, a, b: _any_zero(op, a, b, is_max=True))
_arithmetic("FMINIMUM", lambda op, a, b: floats.extreme(a, b, is_max=False, keeps_nan=True))
_arithmetic("FMAXIMUM", lambda op, a, b: floats.extreme(a, b, is_max=True, keeps_nan=True))
_arithmetic("FMINIMUMNUM", lambda op, a, b: floats.extreme(a, b, is_max=False, keeps_nan=False))
_arithmetic("FMAXIMUMNUM", lambda op, a, b: floats.extreme(a, b, is_max=True, keeps_nan=False))
_arithmetic("FCEIL", lambda op, a: z3.fpRoundToIntegral(z3.RTP(), a))
_arithmetic("FFLOOR", lambda op, a: z3.fpRoundToIntegral(z3.RTN(), a))
_arithmetic("FTRUNC", lambda op, a: z3.fpRoundToIntegral(z3.RTZ(), a))
_arithmetic("FROUND", lambda op, a: z3.fpRoundToIntegral(z3.RNA(), a))
_arithmetic("FRINT FNEARBYINT FROUNDEVEN", lambda op, a: z3.fpRoundToIntegral(NEAREST, a))
_arithmetic("FP_ROUND FP_EXTEND", lambda op, a: z3.fpFPToFP(NEAREST, a, floats.sort(op.type)))

meanings.node("ISD::FCOPYSIGN")(lambda op, a, b: floats.with_sign(a, op.node.operands[1].value))
meanings.node("ISD::SINT_TO_FP")(lambda op, a: floats.from_integer(a, True, op.type))
meanings.node("ISD::UINT_TO_FP")(lambda op, a: floats.from_integer(a, False, op.type))
meanings.node("ISD::FP_TO_SINT")(lambda op, a: _truncated(op, a, is_signed=True))
meanings.node("ISD::FP_TO_UINT")(lambda op, a: _truncated(op, a, is_signed=False))
meanings.node("ISD::FP_TO_SINT_SAT")(lambda op, a, type: _saturated(op, a, type, is_signed=True))
meanings.node("ISD::FP_TO_UINT_SAT")(lambda op, a, type: _saturated(op, a, type, is_signed=False))


def _truncated(op: Operation, a: Term, is_signed: bool) -> Term:
    (a,) = maybe_flushed(op, op.node.operands[0].type, [a])
    value, fits = floats.to_integer(a, is_signed, op.bits, z3.RTZ())
    op.poison_if(z3.Not(fits))
    return value


def _saturated(op: Operation, a: Term, type: str, is_signed: bool) -> Term:
    value, _ = floats.to_integer(a, is_signed, shape(type).bits, z3.RTZ())
    return z3.If(z3.fpIsNaN(a), 0, bits.extend(value, op.bits, is_signed))
