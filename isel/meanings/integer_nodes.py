"""LLVM's generic scalar integer nodes, and the instructions that every target has."""

from __future__ import annotations

from collections.abc import Callable

import z3

from isel.meanings import bits
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import Meanings, Term
from isel.support.valuetypes import shape

meanings = Meanings()

_PLAIN: dict[str, Callable[..., Term]] = {
    "ADD": lambda a, b: a + b,
    "SUB": lambda a, b: a - b,
    "MUL": lambda a, b: a * b,
    "AND": lambda a, b: a & b,
    "OR": lambda a, b: a | b,
    "XOR": lambda a, b: a ^ b,
    "MULHS": lambda a, b: bits.high_half(bits.product(a, b, is_signed=True)),
    "MULHU": lambda a, b: bits.high_half(bits.product(a, b, is_signed=False)),
    "SMIN": lambda a, b: bits.minimum(a, b, is_signed=True),
    "SMAX": lambda a, b: bits.maximum(a, b, is_signed=True),
    "UMIN": lambda a, b: bits.minimum(a, b, is_signed=False),
    "UMAX": lambda a, b: bits.maximum(a, b, is_signed=False),
    "ABDS": lambda a, b: z3.If(a < b, b - a, a - b),
    "ABDU": lambda a, b: z3.If(z3.ULT(a, b), b - a, a - b),
    "UADDSAT": lambda a, b: z3.If(z3.ULT(a + b, a), -1, a + b),
    "USUBSAT": lambda a, b: z3.If(z3.ULT(a, b), 0, a - b),
    "SADDSAT": lambda a, b: _saturated(z3.SignExt(1, a) + z3.SignExt(1, b)),
    "SSUBSAT": lambda a, b: _saturated(z3.SignExt(1, a) - z3.SignExt(1, b)),
    "ABS": bits.magnitude,
    "ROTL": bits.rotate_left,
    "ROTR": bits.rotate_right,
    "FSHL": lambda high, low, amount: bits.funnel_left(high, low, bits.modulo(amount, high.size())),
    "FSHR": lambda high, low, amount: bits.funnel_right(high, low, bits.modulo(amount, high.size())),
    "BITREVERSE": bits.reverse,
    "BSWAP": lambda a: bits.reverse(a, 8),
    "BUILD_PAIR": lambda low, high: z3.Concat(high, low),
}
for _name, _function in _PLAIN.items():
    meanings.node(f"ISD::{_name}")(lambda op, *operands, function=_function: function(*operands))

meanings.node("ISD::ZERO_EXTEND", "ISD::TRUNCATE")(lambda op, a: bits.zext(a, op.bits))
meanings.node("ISD::SIGN_EXTEND")(lambda op, a: bits.sext(a, op.bits))
meanings.node("ISD::ANY_EXTEND")(lambda op, a: z3.Concat(op.unspecified(op.bits - a.size()), a))
meanings.node("ISD::SIGN_EXTEND_INREG")(lambda op, a, type: bits.sext_low(a, shape(type).bits))
meanings.node("ISD::UNDEF")(lambda op: op.unspecified(op.bits))
meanings.node("ISD::BITCAST")(lambda op, a: op.node.operands[0].value)
meanings.node("ISD::CTPOP")(lambda op, a: bits.zext(bits.count_ones(a), op.bits))
meanings.node("ISD::CTLZ", "ISD::CTLZ_ZERO_UNDEF")(lambda op, a: _count(op, a, bits.leading_zeros))
meanings.node("ISD::CTTZ", "ISD::CTTZ_ZERO_UNDEF")(lambda op, a: _count(op, a, bits.trailing_zeros))
meanings.node("ISD::SHL")(lambda op, a, amount: a << _shift_amount(op, amount))
meanings.node("ISD::SRA")(lambda op, a, amount: a >> _shift_amount(op, amount))
meanings.node("ISD::SRL")(lambda op, a, amount: z3.LShR(a, _shift_amount(op, amount)))
meanings.node("ISD::SDIV")(lambda op, a, b: a / divisor(op, a, b, is_signed=True))
meanings.node("ISD::SREM")(lambda op, a, b: z3.SRem(a, divisor(op, a, b, is_signed=True)))
meanings.node("ISD::UDIV")(lambda op, a, b: z3.UDiv(a, divisor(op, a, b, is_signed=False)))
meanings.node("ISD::UREM")(lambda op, a, b: z3.URem(a, divisor(op, a, b, is_signed=False)))

meanings.instruction("COPY", "COPY_TO_REGCLASS")(lambda op, value, register_class=None: value)
meanings.instruction("IMPLICIT_DEF")(lambda op: op.unspecified(op.bits))


def _count(op: Operation, a: Term, zeros: Callable[[Term], Term]) -> Term:
    if op.node.opcode.endswith("_ZERO_UNDEF"):
        op.poison_if(a == 0)
    return bits.zext(zeros(a), op.bits)


def _saturated(wide: Term) -> Term:
    """Back to one bit less."""
    size = wide.size() - 1
    limit = z3.BitVecVal(1 << size - 1, size)
    return z3.If(bits.sext_low(wide, size) == wide, bits.zext(wide, size), z3.If(wide < 0, limit, ~limit))


def _shift_amount(op: Operation, amount: Term) -> Term:
    op.poison_if(z3.UGE(bits.zext(amount, max(amount.size(), 16)), op.bits))
    return bits.zext(amount, op.bits)


def divisor(op: Operation, a: Term, b: Term, is_signed: bool) -> Term:
    """`b`. Division by zero, and a quotient that overflows, are undefined."""
    op.assume(b != 0)
    if is_signed:
        op.assume(z3.Or(a != 1 << a.size() - 1, b != -1))
    return b


def _assertion(extend: Callable[[Term, int], Term]) -> Callable[[Operation, Term], Term]:
    def meaning(op: Operation, a: Term) -> Term:
        """Its second operand is a type that patterns leave out, and predicates read."""
        size = op.case.choose(lambda: [size for size in (64, 32, 16, 8, 1) if size < op.bits - 1] + [op.bits - 1])
        op.node.operands.append(Node("ISD::VALUETYPE", "Other", label=f"i{size}"))
        op.assume(extend(a, size) == a)
        return a

    return meaning


meanings.node("ISD::AssertSext")(_assertion(bits.sext_low))
meanings.node("ISD::AssertZext")(_assertion(bits.zext_low))
