"""NVPTX's meanings: PTX for its instructions, its own nodes, and the C++ that its patterns call."""

from __future__ import annotations

import z3

from isel.meanings import bits, floats
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import ANY_INSTRUCTION, FLUSHES, POINTER_BITS, Meanings, Term
from isel.targets.nvptx import modes
from isel.targets.nvptx.llvm22.floats import COMPARISONS
from isel.targets.nvptx.meanings import integers, reals, statements

meanings = Meanings(true=-1)


def _by_type(s: statements.Statement) -> Term:
    meaning = (reals.OPCODES if s.type.is_float else integers.OPCODES).get(s.opcode)
    if meaning is None or len(s.types) > 1:
        raise s.missing
    return meaning(s)


_OPCODES = {**dict.fromkeys((*integers.OPCODES, *reals.OPCODES), _by_type), "cvt": reals.convert}
meanings.instruction(ANY_INSTRUCTION)(lambda op, *operands: statements.run(op, operands, _OPCODES))

# The back end's one switch for f32 also makes it flush f16, on purpose.
meanings.convention(FLUSHES)(lambda op, type: type in reals.FLUSHABLE and op.setting("useF32FTZ"))
meanings.convention(POINTER_BITS)(lambda op: op.setting("pointer bits", (32, 64)))
meanings.function("useF32FTZ")(lambda op: op.setting("useF32FTZ"))
meanings.function("allowFMA")(lambda op: op.setting("allowFMA"))
meanings.function("allowUnsafeFPMath")(lambda op: op.setting("UnsafeFPMath"))


@meanings.function("getPTXCmpMode")
def comparison_mode(op: Operation, condition: Node) -> Term:
    name = modes.COMPARISONS[modes.float_comparison(f"ISD::{condition.label}") or 0]
    return z3.BitVecVal(COMPARISONS.index(name), 32)


def _own(*names: str) -> list[str]:
    return [f"NVPTXISD::{name}" for name in names]


meanings.node(*_own("Wrapper", "MoveParam"))(lambda op, value: value)
meanings.node(*_own("IMAD"))(lambda op, a, b, c: a * b + c)
meanings.node(*_own("MUL_WIDE_SIGNED"))(lambda op, a, b: bits.product(a, b, is_signed=True))
meanings.node(*_own("MUL_WIDE_UNSIGNED"))(lambda op, a, b: bits.product(a, b, is_signed=False))
meanings.node(*_own("BUILD_VECTOR"))(lambda op, *parts: bits.joined([part.value for part in op.node.operands]))
meanings.node(*_own("FCOPYSIGN"))(lambda op, value, sign: floats.with_sign(value, op.node.operands[1].value))
meanings.node(*_own("BFI"))(lambda op, field, base, start, length: integers.insert_field(field, base, start, length))
meanings.node(*_own("FSHL_CLAMP"))(lambda op, high, low, amount: integers.funnel(low, high, amount, True, True))
meanings.node(*_own("FSHR_CLAMP"))(lambda op, high, low, amount: integers.funnel(low, high, amount, False, True))
meanings.node(*_own("FUN_SHFL_CLAMP"))(lambda op, low, high, amount: integers.funnel(low, high, amount, True, True))
meanings.node(*_own("FUN_SHFR_CLAMP"))(lambda op, low, high, amount: integers.funnel(low, high, amount, False, True))


@meanings.node(*_own("BFE"))
def bit_field(op: Operation, value: Term, start: Term, length: Term) -> Term:
    """The node has no sign, and LLVM has patterns for it with both."""
    return op.either(*(integers.extract_field(value, start, length, is_signed) for is_signed in (True, False)))


@meanings.node(*_own("PRMT"))
def permute(op: Operation, a: Term, b: Term, selector: Term, mode: Term) -> Term:
    names = ("", *integers.PERMUTATIONS)
    op.assume(z3.ULT(mode, len(names)))
    return integers.permute(a, b, selector, names[op.number(mode)])


@meanings.node("ISD::ADDC", "ISD::ADDE", "ISD::SUBC", "ISD::SUBE")
def add_with_carry(op: Operation, a: Term, b: Term) -> Term:
    """What their glue holds is up to the target. In PTX it is a carry or a borrow."""
    before = op.carry_in if op.node.opcode.endswith("E") else z3.BitVecVal(0, 1)
    total, op.node.carry = integers.with_carry(a, b, before, subtracts="SUB" in op.node.opcode)
    return total
