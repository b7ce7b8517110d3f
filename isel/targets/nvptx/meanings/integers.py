"""PTX's integer, bit and predicate instructions."""

from __future__ import annotations

import z3

from isel.meanings import bits
from isel.meanings.registry import Term
from isel.targets.nvptx.meanings.statements import Meaning, Statement

_UNSIGNED_RELATIONS = {"lo": "lt", "ls": "le", "hi": "gt", "hs": "ge"}
RELATIONS = ("eq", "ne", "lt", "le", "gt", "ge")
# For each mode of prmt and each value of the selector's low two bits: the byte that each byte of the result gets.
PERMUTATIONS = {
    "f4e": (0x3210, 0x4321, 0x5432, 0x6543),
    "b4e": (0x5670, 0x6701, 0x7012, 0x0123),
    "rc8": (0x0000, 0x1111, 0x2222, 0x3333),
    "ecl": (0x3210, 0x3211, 0x3222, 0x3333),
    "ecr": (0x0000, 0x1110, 0x2210, 0x3210),
    "rc16": (0x1010, 0x3232, 0x1010, 0x3232),
}


def with_carry(a: Term, b: Term, carry: Term, subtracts: bool) -> tuple[Term, Term]:
    """The sum and its carry, or the difference and its borrow."""
    a, b, carry = (bits.zext(value, a.size() + 1) for value in (a, b, carry))
    total = a - (b + carry) if subtracts else a + b + carry
    return bits.zext(total, total.size() - 1), bits.bit(total < 0)


def _sum(s: Statement) -> Term:
    a, b = s.operands
    subtracts, takes_carry, sets_carry = s.opcode.startswith("sub"), s.opcode.endswith("c"), s.take("cc")
    if not sets_carry and not takes_carry:
        return a - b if subtracts else a + b
    before = s.op.carry_in if s.op.node.carry is None else s.op.node.carry
    total, after = with_carry(a, b, before if takes_carry else z3.BitVecVal(0, 1), subtracts)
    s.op.node.carry = after if sets_carry else before
    return total


def _product(s: Statement) -> Term:
    a, b, part = s.source(0), s.source(1), s.take("lo", "hi", "wide")
    if not part:
        raise s.missing
    wide = bits.product(a, b, s.type.is_signed)
    product = {"lo": a * b, "hi": bits.high_half(wide), "wide": wide}[part]
    return product + s.source(2, product.size()) if s.opcode == "mad" else product


def _divide(s: Statement) -> Term:
    a, b = s.operands
    quotient, remainder = (a / b, z3.SRem(a, b)) if s.type.is_signed else (z3.UDiv(a, b), z3.URem(a, b))
    return z3.If(b == 0, s.op.unspecified(a.size()), quotient if s.opcode == "div" else remainder)


def _clamped(amount: Term, size: int) -> Term:
    return bits.zext(z3.If(z3.ULT(amount, size), amount, size), size)


def _shift(s: Statement) -> Term:
    a, amount = s.source(0), _clamped(s.source(1, 32), s.type.bits)
    return a << amount if s.opcode == "shl" else a >> amount if s.type.is_signed else z3.LShR(a, amount)


def funnel(low: Term, high: Term, amount: Term, is_left: bool, clamps: bool) -> Term:
    amount = _clamped(amount, 32) if clamps else amount & 31
    return (bits.funnel_left if is_left else bits.funnel_right)(high, low, amount)


def _funnel_shift(s: Statement) -> Term:
    low, high, amount = s.operands
    return funnel(low, high, amount, s.take("l", "r") == "l", s.take("clamp", "wrap") == "clamp")


def _field(value: Term, start: Term, length: Term) -> tuple[Term, Term, Term]:
    """Of both numbers only the low byte counts. The mask has `length` low bits."""
    start, length = (bits.zext(number & 0xFF, value.size()) for number in (start, length))
    return start, length, ~(z3.BitVecVal(-1, value.size()) << length)


def extract_field(value: Term, start: Term, length: Term, is_signed: bool) -> Term:
    start, length, mask = _field(value, start, length)
    if not is_signed:
        return z3.LShR(value, start) & mask
    sign = (value >> (start + length - 1)) & 1  # beyond the value, that is its top bit
    return z3.If(length == 0, 0, (value >> start) & mask | -sign & ~mask)


def insert_field(field: Term, base: Term, start: Term, length: Term) -> Term:
    start, _, mask = _field(base, start, length)
    return base & ~(mask << start) | (field & mask) << start


def permute(a: Term, b: Term, selector: Term, mode: str) -> Term:
    if mode:
        rows = bits.joined([z3.BitVecVal(row, 16) for row in PERMUTATIONS[mode]])
        selector = z3.LShR(rows, bits.zext(selector & 3, 64) << 4)
    chosen = []
    for nibble in bits.pieces(selector, 4)[:4]:
        byte = bits.zext(z3.LShR(z3.Concat(b, a), bits.zext(nibble & 7, 64) << 3), 8)
        chosen.append(z3.If(nibble < 0, byte >> 7, byte))  # the nibble's top bit asks for the byte's sign
    return bits.joined(chosen)


def _compare(s: Statement) -> Term:
    relation = s.take(*RELATIONS, *_UNSIGNED_RELATIONS)
    if not relation or (s.type.kind == "b" and relation not in ("eq", "ne")):
        raise s.missing
    a, b = s.operands
    is_signed = s.type.is_signed and relation in RELATIONS
    return bits.compare(_UNSIGNED_RELATIONS.get(relation, relation), a, b, is_signed)


# These take floats too, as bits.
MOVES: dict[str, Meaning] = {
    "mov": lambda s: s.source(0),
    "selp": lambda s: z3.If(s.source(2, 1) == 1, s.source(0), s.source(1)),
}
OPCODES: dict[str, Meaning] = {
    **MOVES,
    **dict.fromkeys(("add", "sub", "addc", "subc"), _sum),
    **dict.fromkeys(("mul", "mad"), _product),
    **dict.fromkeys(("div", "rem"), _divide),
    **dict.fromkeys(("shl", "shr"), _shift),
    "shf": _funnel_shift,
    "setp": _compare,
    "and": lambda s: s.source(0) & s.source(1),
    "or": lambda s: s.source(0) | s.source(1),
    "xor": lambda s: s.source(0) ^ s.source(1),
    "not": lambda s: ~s.source(0),
    "neg": lambda s: -s.source(0),
    "abs": lambda s: bits.magnitude(s.source(0)),
    "min": lambda s: bits.minimum(s.source(0), s.source(1), s.type.is_signed),
    "max": lambda s: bits.maximum(s.source(0), s.source(1), s.type.is_signed),
    "popc": lambda s: bits.zext(bits.count_ones(s.source(0)), 32),
    "clz": lambda s: bits.zext(bits.leading_zeros(s.source(0)), 32),
    "brev": lambda s: bits.reverse(s.source(0)),
    "bfe": lambda s: extract_field(s.source(0), s.source(1, 32), s.source(2, 32), s.type.is_signed),
    "bfi": lambda s: insert_field(s.source(0), s.source(1), s.source(2, 32), s.source(3, 32)),
    "prmt": lambda s: permute(s.source(0), s.source(1), s.source(2), s.take(*PERMUTATIONS)),
}
