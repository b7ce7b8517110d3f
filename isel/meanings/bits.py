"""Operations on bit vectors that Z3 lacks. Z3's own `<`, `>>` and `/` are signed."""

from __future__ import annotations

from collections.abc import Sequence

import z3

from isel.meanings.registry import Term


def zext(value: Term, bits: int) -> Term:
    """Extended with zeros, or cut, to this width."""
    more = bits - value.size()
    return z3.ZeroExt(more, value) if more > 0 else z3.Extract(bits - 1, 0, value) if more else value


def sext(value: Term, bits: int) -> Term:
    return z3.SignExt(bits - value.size(), value) if bits > value.size() else zext(value, bits)


def extend(value: Term, bits: int, is_signed: bool) -> Term:
    return sext(value, bits) if is_signed else zext(value, bits)


def zext_low(value: Term, bits: int) -> Term:
    """The low bits, with zeros above them."""
    return zext(zext(value, bits), value.size())


def sext_low(value: Term, bits: int) -> Term:
    return sext(zext(value, bits), value.size())


def bit(condition: Term, bits: int = 1) -> Term:
    return z3.If(condition, z3.BitVecVal(1, bits), z3.BitVecVal(0, bits))


def pieces(value: Term, bits: int) -> list[Term]:
    """The lowest first."""
    return [z3.Extract(low + bits - 1, low, value) for low in range(0, value.size(), bits)]


def joined(parts: Sequence[Term]) -> Term:
    """The reverse of `pieces`."""
    return z3.Concat(*reversed(parts)) if len(parts) > 1 else parts[0]


def reverse(value: Term, unit: int = 1) -> Term:
    return joined(pieces(value, unit)[::-1])


def count_ones(value: Term) -> Term:
    narrow = value.size().bit_length()
    return zext(z3.Sum([zext(one, narrow) for one in pieces(value, 1)]), value.size())


def _first_one(ones: Sequence[Term]) -> Term:
    count = z3.BitVecVal(len(ones), len(ones))
    for position in reversed(range(len(ones))):
        count = z3.If(ones[position] == 1, z3.BitVecVal(position, len(ones)), count)
    return count


def trailing_zeros(value: Term) -> Term:
    return _first_one(pieces(value, 1))


def leading_zeros(value: Term) -> Term:
    return _first_one(pieces(value, 1)[::-1])


def product(a: Term, b: Term, is_signed: bool) -> Term:
    """Twice as wide."""
    return extend(a, 2 * a.size(), is_signed) * extend(b, 2 * a.size(), is_signed)


def high_half(value: Term) -> Term:
    return pieces(value, value.size() // 2)[1]


def less(a: Term, b: Term, is_signed: bool) -> Term:
    return a < b if is_signed else z3.ULT(a, b)


def minimum(a: Term, b: Term, is_signed: bool) -> Term:
    return z3.If(less(a, b, is_signed), a, b)


def maximum(a: Term, b: Term, is_signed: bool) -> Term:
    return z3.If(less(a, b, is_signed), b, a)


def magnitude(value: Term) -> Term:
    return z3.If(value < 0, -value, value)


def compare(relation: str, a: Term, b: Term, is_signed: bool) -> Term:
    """`relation` is eq, ne, lt, le, gt or ge."""
    if relation in ("eq", "ne"):
        return a == b if relation == "eq" else a != b
    strict = less(a, b, is_signed) if relation in ("lt", "ge") else less(b, a, is_signed)
    return strict if relation in ("lt", "gt") else z3.Not(strict)


def modulo(amount: Term, bits: int) -> Term:
    """An amount of any width, reduced modulo `bits`, in that width."""
    wide = zext(amount, max(amount.size(), bits))
    return zext(wide & (bits - 1) if bits.bit_count() == 1 else z3.URem(wide, bits), bits)


def funnel_left(high: Term, low: Term, amount: Term) -> Term:
    """The amount is as wide as the halves, and at most their width."""
    return high << amount | z3.LShR(low, high.size() - amount)


def funnel_right(high: Term, low: Term, amount: Term) -> Term:
    return high << (high.size() - amount) | z3.LShR(low, amount)


def rotate_left(value: Term, amount: Term) -> Term:
    return funnel_left(value, value, modulo(amount, value.size()))


def rotate_right(value: Term, amount: Term) -> Term:
    return funnel_right(value, value, modulo(amount, value.size()))
