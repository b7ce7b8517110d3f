"""Runs an instruction's assembly string, which may hold several statements and registers of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

import z3

from isel.machine.template import Field, parse_template
from isel.meanings import bits, floats
from isel.meanings.case import UnmodelledError
from isel.meanings.operation import Operation
from isel.meanings.registry import Term
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import sign_extend
from isel.targets.nvptx.llvm22.printer import Ptx22Printer
from isel.targets.nvptx.ptx.print_methods import PRINT_METHODS

_TYPE = re.compile(r"([bsuf]|bf)(8|16|32|64|128)|pred")
_PLAIN_METHODS = ("printOperand", "printHexu32imm", "printMemOperand")
_OLD_COMPARISON_MODIFIERS = ("base", "ftz")  # LLVM 21 renumbered the comparisons as it renamed these


class Type(NamedTuple):
    name: str
    kind: str  # b, s, u, f, bf or pred
    bits: int

    @property
    def is_signed(self) -> bool:
        return self.kind == "s"

    @property
    def is_float(self) -> bool:
        return self.kind in ("f", "bf")


def _type(word: str) -> Type | None:
    found = _TYPE.fullmatch(word)
    return found and Type(word, found[1] or word, int(found[2] or 1))


class Statement:
    """`add.rn.f32 d, a, b` has the opcode `add`, one modifier, one type, and the sources `a` and `b`."""

    def __init__(self, op: Operation, mnemonic: str, sources: Sequence[Term]) -> None:
        self.op = op
        self.opcode, *words = mnemonic.split(".")
        self.types = [type for word in words if (type := _type(word))]
        self.modifiers = [word for word in words if not _type(word)]
        self.sources = sources
        self.missing = UnmodelledError(f"the PTX instruction {mnemonic}")
        if not self.types:
            raise self.missing
        self.type = self.types[-1]  # of the sources

    def take(self, *choices: str) -> str:
        """Which of these modifiers it has, if any. One that no meaning takes leaves the statement unmodelled."""
        found = next((word for word in self.modifiers if word in choices), "")
        if found:
            self.modifiers.remove(found)
        return found

    def source(self, number: int, size: int = 0) -> Term:
        """An immediate is printed with its sign, and then cut to the size that the statement reads."""
        value, size = self.sources[number], size or self.type.bits
        return bits.bit(value != 0) if size == 1 else bits.sext(value, size)

    @property
    def operands(self) -> list[Term]:
        return [self.source(number) for number in range(len(self.sources))]


Meaning = Callable[[Statement], Term]


def run(op: Operation, operands: Sequence[Term], opcodes: Mapping[str, Meaning]) -> Term:
    assert op.instruction is not None
    outputs = len(op.instruction.outputs)
    template = parse_template(op.instruction, "//")
    if template is None or outputs != 1:
        raise UnmodelledError(f"the instruction {op.instruction.name}")
    values = dict(enumerate(operands, outputs))
    text = "".join(piece if isinstance(piece, str) else _spelled(op, piece, values) for piece in template.pieces)
    registers = {f"${number}": value for number, value in values.items()} | {"$0": op.unspecified(op.bits)}
    for line in re.sub(r"//.*", "", text).split(";"):
        mnemonic, rest = [*line.lstrip("{} \t\n").split(None, 1), "", ""][:2]
        if mnemonic == ".reg":
            type, *names = rest.replace(",", " ").split()
            if (declared := _type(type[1:])) is None:
                raise UnmodelledError(f"a PTX register of type {type}")
            registers |= {name: op.unspecified(declared.bits) for name in names}
        elif mnemonic:
            _execute(op, mnemonic, re.findall(r"\{[^}]*\}|[^,\s]+", rest), registers, opcodes)
    return registers["$0"]


def _spelled(op: Operation, field: Field, values: Mapping[int, Term]) -> str:
    """A value by its number, and a mode as LLVM prints it."""
    if field.method in _PLAIN_METHODS:
        return ", ".join(f"${number}" for number in range(field.start, field.stop))
    is_old = field.modifier in _OLD_COMPARISON_MODIFIERS
    method = (PRINT_METHODS if is_old else Ptx22Printer.print_methods).get(field.method)
    value = values[field.start]
    text = method and method(None, [sign_extend(op.number(value), value.size())], field.modifier)  # type: ignore[arg-type]
    if text is None or (field.method == "printCmpMode" and not field.modifier):
        raise UnmodelledError(f"an operand that {field.method}() prints")
    return text


def _execute(
    op: Operation, mnemonic: str, operands: Sequence[str], registers: dict[str, Term], opcodes: Mapping[str, Meaning]
) -> None:
    if mnemonic.partition(".")[0] not in opcodes:
        raise UnmodelledError(f"the PTX instruction {mnemonic.partition('.')[0]}")
    statement = Statement(op, mnemonic, [_read(operand, registers) for operand in operands[1:]])
    result = opcodes[statement.opcode](statement)
    if statement.modifiers:
        raise statement.missing
    if z3.is_fp(result):
        result = floats.to_bits(result, op.unspecified)
    elif z3.is_bool(result):
        result = bits.bit(result)
    targets = _elements(operands[0])
    parts = bits.pieces(result, result.size() // len(targets)) if len(targets) > 1 else [result]
    for target, part in zip(targets, parts, strict=True):
        if target == "_":
            continue
        size = registers[target].size()
        if size != part.size() and not (statement.opcode == "cvt" and size > part.size()):
            raise UnmodelledError(f"{mnemonic} into a register of {size} bits")
        registers[target] = bits.extend(part, size, statement.types[0].is_signed)


def _elements(operand: str) -> list[str]:
    return operand.strip("{}").replace(",", " ").split()


def _read(operand: str, registers: Mapping[str, Term]) -> Term:
    if operand.startswith("{"):
        return bits.joined([_read(element, registers) for element in _elements(operand)])
    if operand in registers:
        return registers[operand]
    if found := re.fullmatch(r"0[fFdD]([0-9a-fA-F]{8}|[0-9a-fA-F]{16})", operand):
        return z3.BitVecVal(int(found[1], 16), 4 * len(found[1]))
    if found := re.fullmatch(r"(-?(?:0[xX][0-9a-fA-F]+|0|[1-9]\d*))U?", operand):
        return z3.BitVecVal(int(found[1], 0), 64)
    raise UnmodelledError(f"the PTX operand {operand}")
