"""PTX's float instructions that round exactly, and `cvt`. Those with `.approx` or `.full` have no meaning."""

from __future__ import annotations

from collections.abc import Callable

import z3

from isel.meanings import bits, floats
from isel.meanings.registry import Term
from isel.targets.nvptx.meanings.integers import MOVES, RELATIONS
from isel.targets.nvptx.meanings.statements import Meaning, Statement, Type

FLUSHABLE = ("f16", "f32")
_ROUNDINGS = {"rn": floats.NEAREST, "rz": z3.RTZ(), "rm": z3.RTN(), "rp": z3.RTP()}
_TO_INTEGER = {f"{name}i": mode for name, mode in _ROUNDINGS.items()}
_TESTS: dict[str, Callable[[Term], Term]] = {
    "finite": lambda a: z3.Not(z3.Or(z3.fpIsInf(a), z3.fpIsNaN(a))),
    "infinite": z3.fpIsInf,
    "number": lambda a: z3.Not(z3.fpIsNaN(a)),
    "notanumber": z3.fpIsNaN,
    "subnormal": z3.fpIsSubnormal,
}


def _rounding(s: Statement, is_optional: bool = False) -> Term:
    name = s.take(*_ROUNDINGS)
    if not name and not is_optional:
        raise s.missing
    return _ROUNDINGS[name or "rn"]


def _clamped(s: Statement, value: Term) -> Term:
    zero, one = floats.constant(0.0, value), floats.constant(1.0, value)
    if s.take("relu"):
        return z3.If(z3.fpIsNegative(value), zero, value)
    return z3.If(z3.fpGT(value, zero), z3.If(z3.fpGT(value, one), one, value), zero) if s.take("sat") else value


def _on_floats(compute: Callable[..., Term]) -> Meaning:
    """With `.ftz`, which flushes the operands and the result, and with `.sat` and `.relu`."""

    def meaning(s: Statement) -> Term:
        if s.type.name == "bf16" and s.take("ftz"):
            s.op.require(z3.BoolVal(False), f"PTX has no {s.opcode}.ftz.bf16")
        flush = floats.flush if s.type.name in FLUSHABLE and s.take("ftz") else lambda value: value
        result = compute(s, *(flush(floats.from_bits(operand, s.type.name)) for operand in s.operands))
        return _clamped(s, flush(result)) if z3.is_fp(result) else result

    return meaning


def _compare(s: Statement, a: Term, b: Term) -> Term:
    relation = s.take(*RELATIONS, *(f"{name}u" for name in RELATIONS), "num", "nan")
    has_nan = floats.unordered(a, b)
    if relation in ("num", "nan"):
        return has_nan if relation == "nan" else z3.Not(has_nan)
    return z3.If(has_nan, relation.endswith("u"), floats.compare(relation[:2], a, b))


def _roundings_of_convert(to: Type, given: Type) -> tuple[str, ...]:
    """Those that `cvt` takes. An empty one stands for none."""
    if not given.is_float:
        return (*_ROUNDINGS,) if to.is_float else ("",)
    if not to.is_float:
        return (*_TO_INTEGER,)
    if to == given:
        return "", *_TO_INTEGER
    if to.bits < given.bits:
        return (*_ROUNDINGS,)
    return ("", *_ROUNDINGS) if "bf16" in (to.name, given.name) else ("",)


def convert(s: Statement) -> Term:
    if len(s.types) != 2:
        raise s.missing
    to, given = s.types
    rounding = next((word for word in s.modifiers if word in _ROUNDINGS or word in _TO_INTEGER), "")
    if rounding not in _roundings_of_convert(to, given):
        for modifier in (rounding, "ftz", "sat", "relu"):
            s.take(modifier)
        s.op.require(z3.BoolVal(False), f"PTX has no cvt{'.' * bool(rounding)}{rounding}.{to.name}.{given.name}")
        return s.op.unspecified(to.bits)
    if not given.is_float:
        if to.is_float:
            return _clamped(s, floats.from_integer(s.source(0), given.is_signed, to.name, _rounding(s)))
        return bits.extend(s.source(0), to.bits, given.is_signed)
    flushes = "f32" in (to.name, given.name) and s.take("ftz")
    value = floats.from_bits(s.source(0), given.name)
    if flushes and given.name == "f32":
        value = floats.flush(value)
    if not to.is_float:
        s.take("sat")  # it always saturates
        number, _ = floats.to_integer(value, to.is_signed, to.bits, _TO_INTEGER[s.take(*_TO_INTEGER)])
        return z3.If(z3.fpIsNaN(value), 1 << to.bits - 1 if 64 in (to.bits, given.bits) else 0, number)
    if to != given:
        value = z3.fpFPToFP(_rounding(s, is_optional=to.bits > given.bits), value, floats.sort(to.name))
    elif whole := s.take(*_TO_INTEGER):
        value = z3.fpRoundToIntegral(_TO_INTEGER[whole], value)
    return _clamped(s, floats.flush(value) if flushes and to.name == "f32" else value)


OPCODES: dict[str, Meaning] = {
    **MOVES,
    "add": _on_floats(lambda s, a, b: z3.fpAdd(_rounding(s, is_optional=True), a, b)),
    "sub": _on_floats(lambda s, a, b: z3.fpSub(_rounding(s, is_optional=True), a, b)),
    "mul": _on_floats(lambda s, a, b: z3.fpMul(_rounding(s, is_optional=True), a, b)),
    "fma": _on_floats(lambda s, a, b, c: z3.fpFMA(_rounding(s), a, b, c)),
    "div": _on_floats(lambda s, a, b: z3.fpDiv(_rounding(s), a, b)),
    "rcp": _on_floats(lambda s, a: z3.fpDiv(_rounding(s), floats.constant(1.0, a), a)),
    "sqrt": _on_floats(lambda s, a: z3.fpSqrt(_rounding(s), a)),
    "neg": _on_floats(lambda s, a: z3.fpNeg(a)),
    "abs": _on_floats(lambda s, a: z3.fpAbs(a)),
    "min": _on_floats(lambda s, a, b: floats.extreme(a, b, is_max=False, keeps_nan=bool(s.take("NaN")))),
    "max": _on_floats(lambda s, a, b: floats.extreme(a, b, is_max=True, keeps_nan=bool(s.take("NaN")))),
    "copysign": _on_floats(lambda s, sign, value: floats.with_sign(value, s.source(0))),
    "testp": _on_floats(lambda s, a: _TESTS[s.take(*_TESTS)](a)),
    "setp": _on_floats(_compare),
}
