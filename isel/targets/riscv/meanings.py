"""RISC-V's meanings: its instructions by their assembly, its own nodes, and the C++ that its patterns call."""

from __future__ import annotations

import z3

from isel.machine.template import Field, parse_template
from isel.meanings import bits, generic
from isel.meanings.case import UnmodelledError
from isel.meanings.integer_nodes import divisor
from isel.meanings.operation import Node, Operation
from isel.meanings.registry import ANY_INSTRUCTION, POINTER_BITS, Meanings, Term
from isel.targets.riscv.instructions import BY_MNEMONIC, WITH_IMMEDIATE, fits

meanings = Meanings(true=1)

_CONDITIONS = ("SETEQ", "SETNE", "SETLT", "SETGE", "SETULT", "SETUGE")  # of branches, in the back end's order


def xlen(op: Operation) -> int:
    return 64 if op.setting("+64bit") else 32


meanings.convention(POINTER_BITS)(xlen)
meanings.function("getXLen")(xlen)
meanings.function("getXLenVT")(lambda op: f"i{xlen(op)}")
meanings.function("is64Bit")(lambda op: xlen(op) == 64)
meanings.register("X0")(lambda op: 0)

# Instructions


@meanings.instruction(ANY_INSTRUCTION)
def by_assembly(op: Operation, *operands: Term) -> Term:
    assert op.instruction is not None
    mnemonic = "".join(op.instruction.assembly.split()[:1])
    name, field = WITH_IMMEDIATE.get(mnemonic, (mnemonic, ""))
    template = parse_template(op.instruction, "#")
    if name not in BY_MNEMONIC or template is None or len(op.instruction.outputs) != 1:
        raise UnmodelledError(f"the instruction {op.instruction.name}")
    _, *numbers = (piece.start - 1 for piece in template.pieces if isinstance(piece, Field))
    sources = [bits.sext(operands[number], op.bits) for number in numbers]
    if field and not op.node.operands[numbers[-1]].is_symbol:
        op.require(fits(sources[-1], field), f"{mnemonic} takes {field}")
    return BY_MNEMONIC[name](*sources)


# A symbol stands for what the linker puts in its place: the high or the low part of an address, or all of it.
meanings.instruction("PseudoMovAddr")(lambda op, high, low: BY_MNEMONIC["lui"](high) + low)
meanings.instruction("PseudoLLA")(lambda op, address: address)
meanings.instruction("PseudoAddTPRel")(lambda op, a, b, symbol: a + b)


@meanings.instruction("Select_GPR_Using_CC_GPR", "PseudoCCMOVGPR")
def select(op: Operation, a: Term, b: Term, code: Term, first: Term, second: Term) -> Term:
    assert op.instruction is not None
    yes, no = (first, second) if op.instruction.name.startswith("Select") else (second, first)
    return z3.If(generic.holds(op, a, b, _CONDITIONS[op.number(code)]), yes, no)


# Nodes. Most are defined as the instruction that they are named after.

for _name in (
    *("sllw", "srlw", "sraw", "rolw", "rorw", "clzw", "ctzw", "mulhsu"),
    *("orc.b", "brev8", "zip", "unzip", "clmul", "clmulh", "clmulr", "czero.eqz", "czero.nez"),
):

    @meanings.node(f"RISCVISD::{_name.upper().replace('.', '_')}")
    def as_instruction(op: Operation, *operands: Term, mnemonic: str = _name) -> Term:
        if mnemonic in ("rolw", "rorw") and op.node.operands[1].is_constant:
            op.guaranteed(operands[1] != 0, "LLVM folds a rotate by 0 before it makes this node")
        return BY_MNEMONIC[mnemonic](*operands)


@meanings.node("RISCVISD::DIVW", "RISCVISD::DIVUW", "RISCVISD::REMUW")
def divide_words(op: Operation, a: Term, b: Term) -> Term:
    mnemonic = op.node.opcode.rpartition("::")[2].lower()
    divisor(op, bits.zext(a, 32), bits.zext(b, 32), is_signed="u" not in mnemonic)
    return BY_MNEMONIC[mnemonic](a, b)


@meanings.node("RISCVISD::ABSW")
def magnitude_of_word(op: Operation, a: Term) -> Term:
    """Lowering makes this node only of an operand whose sign it has extended."""
    op.assume(bits.sext_low(a, 32) == a)
    return bits.sext(bits.magnitude(bits.zext(a, 32)), op.bits)


@meanings.node("RISCVISD::SELECT_CC")
def select_by_condition(op: Operation, a: Term, b: Term, condition: str, yes: Term, no: Term) -> Term:
    op.assume(condition in _CONDITIONS)
    return z3.If(generic.holds(op, a, b, condition), yes, no)


meanings.node("RISCVISD::SHL_ADD")(lambda op, a, count, b: (a << count) + b)
meanings.node("RISCVISD::HI")(lambda op, high: BY_MNEMONIC["lui"](high))
meanings.node("RISCVISD::ADD_LO")(lambda op, base, low: base + low)
meanings.node("RISCVISD::ADD_TPREL")(lambda op, a, b, symbol: a + b)
meanings.node("RISCVISD::LLA")(lambda op, address: address)


@meanings.node("RISCVISD::GREV", "RISCVISD::GORC")
def exchange_blocks(op: Operation, a: Term, control: Term) -> Term:
    """From a draft of the B extension. Bit n of `control` swaps neighbouring blocks of 2**n bits, or ORs them."""
    for stage in range(op.bits.bit_length() - 1):
        blocks = bits.pieces(a, 1 << stage)
        swapped = bits.joined([blocks[number ^ 1] for number in range(len(blocks))])
        a = z3.If(control >> stage & 1 == 1, swapped if op.node.opcode.endswith("GREV") else a | swapped, a)
    return a


# What holds between the value that a complex pattern matches, and the operand that it gives.

meanings.complex_pattern("SelectAddrFI")(lambda op, matched, base: matched == base)
meanings.complex_pattern("selectShiftMaskXLen")(lambda op, matched, amount: (matched ^ amount) & (op.bits - 1) == 0)
meanings.complex_pattern("selectShiftMask32")(lambda op, matched, amount: (matched ^ amount) & 31 == 0)
meanings.complex_pattern("selectSExti32")(lambda op, matched, a: matched == bits.sext_low(a, 32))
meanings.complex_pattern("selectZExti32", "selectZExtImm32")(lambda op, matched, a: matched == bits.zext_low(a, 32))
meanings.complex_pattern("selectSExtBits")(lambda op, size, matched, a: matched == bits.sext_low(a, size))
meanings.complex_pattern("selectZExtBits")(lambda op, size, matched, a: matched == bits.zext_low(a, size))
meanings.complex_pattern("selectSHXADDOp")(lambda op, count, matched, a: matched == a << count)
meanings.complex_pattern("selectSHXADD_UWOp")(lambda op, count, matched, a: matched == bits.zext_low(a, 32) << count)
meanings.complex_pattern("selectSETEQ")(lambda op, matched, a: matched == op.boolean(a == 0))
meanings.complex_pattern("selectSETNE")(lambda op, matched, a: matched == op.boolean(a != 0))
meanings.complex_pattern("selectNegImm")(lambda op, matched, a: matched == -a)
meanings.complex_pattern("selectInvLogicImm")(lambda op, matched, a: matched == ~a)

# The C++ of predicates and transforms.

meanings.function("getRISCVCCForIntCC", "getCondFromIntCC")(lambda op, code: _CONDITIONS.index(code[len("ISD::") :]))


def _users_read(size: int, op: Operation, node: Node) -> bool:
    if is_so := op.case.choose(lambda: (True, False)):
        node.used_bits = size
    return is_so


for _letter, _size in (("B", 8), ("H", 16), ("W", 32)):
    meanings.function(f"hasAll{_letter}Users")(lambda op, node, size=_size: _users_read(size, op, node))
