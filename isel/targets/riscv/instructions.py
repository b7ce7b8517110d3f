"""What RISC-V's integer instructions compute, by mnemonic: I, M, Zba, Zbb, Zbs, Zbkb, Zbc and Zicond.

After the unprivileged ISA manual. Each function takes the source operands in the order of the assembly, XLEN bits wide.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Final

import z3

from isel.meanings import bits
from isel.meanings.registry import Term

Compute = Callable[..., Term]


def _amount(b: Term) -> Term:
    return b & (b.size() - 1)


def _single_bit(b: Term) -> Term:
    return z3.BitVecVal(1, b.size()) << _amount(b)


def _word(compute: Compute) -> Compute:
    """On the low 32 bits of the operands, with the result's sign extended."""
    return lambda *operands: bits.sext(compute(*(bits.zext(operand, 32) for operand in operands)), 64)


def _wide_word(compute: Compute, is_signed: bool) -> Compute:
    """The same, but computed in 64 bits, so that a solver meets the very operation that a pattern's source has."""
    extend = bits.sext_low if is_signed else bits.zext_low
    return lambda a, b: bits.sext_low(compute(extend(a, 32), extend(b, 32)), 32)


def _carryless(a: Term, b: Term) -> Term:
    wide = bits.zext(a, 2 * a.size())
    rows = (z3.If(one == 1, wide << position, 0) for position, one in enumerate(bits.pieces(b, 1)))
    return reduce(lambda total, row: total ^ row, rows)


def _pack(a: Term, b: Term, size: int) -> Term:
    return bits.zext(z3.Concat(bits.zext(b, size), bits.zext(a, size)), a.size())


def _zip(a: Term) -> Term:
    ones = bits.pieces(a, 1)
    return bits.joined([one for pair in zip(ones[:16], ones[16:], strict=True) for one in pair])


BY_MNEMONIC: Final[dict[str, Compute]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "and": lambda a, b: a & b,
    "or": lambda a, b: a | b,
    "xor": lambda a, b: a ^ b,
    "sll": lambda a, b: a << _amount(b),
    "srl": lambda a, b: z3.LShR(a, _amount(b)),
    "sra": lambda a, b: a >> _amount(b),
    "slt": lambda a, b: bits.bit(a < b, a.size()),
    "sltu": lambda a, b: bits.bit(z3.ULT(a, b), a.size()),
    "lui": lambda a: bits.sext_low(a << 12, 32),
    # M
    "mul": lambda a, b: a * b,
    "mulh": lambda a, b: bits.high_half(bits.product(a, b, is_signed=True)),
    "mulhu": lambda a, b: bits.high_half(bits.product(a, b, is_signed=False)),
    "mulhsu": lambda a, b: bits.high_half(bits.sext(a, 2 * a.size()) * bits.zext(b, 2 * a.size())),
    "div": lambda a, b: z3.If(b == 0, -1, a / b),
    "divu": lambda a, b: z3.If(b == 0, -1, z3.UDiv(a, b)),
    "rem": lambda a, b: z3.If(b == 0, a, z3.SRem(a, b)),
    "remu": lambda a, b: z3.If(b == 0, a, z3.URem(a, b)),
    "mulw": lambda a, b: bits.sext_low(a * b, 32),
    # Zba
    **{f"sh{count}add": lambda a, b, count=count: (a << count) + b for count in (1, 2, 3)},
    **{f"sh{count}add.uw": lambda a, b, count=count: (bits.zext_low(a, 32) << count) + b for count in (1, 2, 3)},
    "add.uw": lambda a, b: bits.zext_low(a, 32) + b,
    "slli.uw": lambda a, b: bits.zext_low(a, 32) << _amount(b),
    # Zbb
    "andn": lambda a, b: a & ~b,
    "orn": lambda a, b: a | ~b,
    "xnor": lambda a, b: ~(a ^ b),
    "clz": bits.leading_zeros,
    "ctz": bits.trailing_zeros,
    "cpop": bits.count_ones,
    "min": lambda a, b: bits.minimum(a, b, is_signed=True),
    "max": lambda a, b: bits.maximum(a, b, is_signed=True),
    "minu": lambda a, b: bits.minimum(a, b, is_signed=False),
    "maxu": lambda a, b: bits.maximum(a, b, is_signed=False),
    "sext.b": lambda a: bits.sext_low(a, 8),
    "sext.h": lambda a: bits.sext_low(a, 16),
    "zext.h": lambda a: bits.zext_low(a, 16),
    "rol": bits.rotate_left,
    "ror": bits.rotate_right,
    "orc.b": lambda a: bits.joined([-bits.bit(byte != 0, 8) for byte in bits.pieces(a, 8)]),
    "rev8": lambda a: bits.reverse(a, 8),
    # Zbs
    "bclr": lambda a, b: a & ~_single_bit(b),
    "bset": lambda a, b: a | _single_bit(b),
    "binv": lambda a, b: a ^ _single_bit(b),
    "bext": lambda a, b: z3.LShR(a, _amount(b)) & 1,
    # Zbkb
    "pack": lambda a, b: _pack(a, b, a.size() // 2),
    "packh": lambda a, b: _pack(a, b, 8),
    "brev8": lambda a: bits.reverse(bits.reverse(a), 8),
    "zip": _zip,
    "unzip": lambda a: bits.joined(bits.pieces(a, 1)[::2] + bits.pieces(a, 1)[1::2]),
    # Zbc
    "clmul": lambda a, b: bits.zext(_carryless(a, b), a.size()),
    "clmulh": lambda a, b: bits.high_half(_carryless(a, b)),
    "clmulr": lambda a, b: bits.high_half(_carryless(a, b) << 1),
    # Zicond
    "czero.eqz": lambda a, b: z3.If(b == 0, 0, a),
    "czero.nez": lambda a, b: z3.If(b != 0, 0, a),
}
_WORDS = ("add", "sub", "sll", "srl", "sra", "rol", "ror", "clz", "ctz", "cpop", "pack")
BY_MNEMONIC.update({f"{name}w": _word(BY_MNEMONIC[name]) for name in _WORDS})
BY_MNEMONIC.update(
    {f"{name}w": _wide_word(BY_MNEMONIC[name], "u" not in name) for name in ("div", "divu", "rem", "remu")}
)

SIGNED_12: Final = "a signed 12-bit immediate"
UNSIGNED_20: Final = "an unsigned 20-bit immediate"
SHIFT: Final = "a shift amount below XLEN"
WORD_SHIFT: Final = "a shift amount below 32"
# Each instruction whose last operand is an immediate: the one that computes the same, and what the immediate must be.
WITH_IMMEDIATE: Final = {
    **{f"{name}i": (name, SIGNED_12) for name in ("add", "and", "or", "xor", "slt")},
    **{f"{name}i": (name, SHIFT) for name in ("sll", "srl", "sra", "ror", "bclr", "bset", "binv", "bext")},
    **{f"{name}iw": (f"{name}w", WORD_SHIFT) for name in ("sll", "srl", "sra", "ror")},
    "addiw": ("addw", SIGNED_12),
    "sltiu": ("sltu", SIGNED_12),
    "slli.uw": ("slli.uw", SHIFT),
    "lui": ("lui", UNSIGNED_20),
}


def fits(immediate: Term, field: str) -> Term:
    if field == SIGNED_12:
        return bits.sext_low(immediate, 12) == immediate
    return z3.ULT(immediate, {UNSIGNED_20: 1 << 20, SHIFT: immediate.size(), WORD_SHIFT: 32}[field])
