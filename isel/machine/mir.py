"""Machine code in the syntax of LLVM's debug output."""

from __future__ import annotations

import math
import re
import struct
from collections.abc import Iterable, Iterator, Sequence

from isel.dag.floats import float_value
from isel.machine.inline_assembly import effects_in, groups_in
from isel.machine.model import (
    INLINE_ASSEMBLY,
    BlockOperand,
    FloatConstant,
    FrameSlot,
    Line,
    MachineBlock,
    MachineFunction,
    MachineInstruction,
    Operand,
    PhysicalRegister,
    SymbolOperand,
    VirtualRegister,
)

_ROLES = {"regdef": "def ", "regdef-ec": "def early-clobber ", "clobber": "def early-clobber "}
_SIGILS = {"global": "@", "external": "&"}
_HEXADECIMAL_FLOATS = {"f16": "half 0xH{:04X}", "bf16": "bfloat 0xR{:04X}", "f80": "x86_fp80 0xK{:020X}"}


def mir_lines(functions: Iterable[MachineFunction]) -> Iterator[Line]:
    for index, function in enumerate(functions):
        if index:
            yield Line("")
        if function.name:
            yield Line(f"# Machine code for function {function.name}: IsSSA")
        yield from map(Line, _heading(function))
        for block in function.blocks:
            if function.name:
                yield Line("")
            yield Line(_label(block))
            if block.successors:
                yield Line("  successors: " + ", ".join(f"%bb.{number}" for number in block.successors))
            for instruction in block.instructions:
                parts = format_instruction(instruction), remark_on(instruction), instruction.source
                yield Line("  " + " ; ".join(filter(None, parts)), instruction)
        if function.name:
            yield Line("")
            yield Line(f"# End machine code for function {function.name}.")


def _heading(function: MachineFunction) -> Iterator[str]:
    if function.missing:
        yield f"# Only a listing: {function.missing}."
    if function.stack:
        yield "Frame Objects:"
        yield from (f"  fi#{index}: size={size}, align={align}" for index, (size, align) in function.stack.items())
    if function.jump_tables:
        yield "Jump Tables:"
        for number, targets in function.jump_tables.items():
            yield f"%jump-table.{number}: " + " ".join(f"%bb.{target}" for target in targets)


def _label(block: MachineBlock) -> str:
    return f"bb.{block.number}.{block.name}:" if block.name else f"bb.{block.number}:"


def remark_on(instruction: MachineInstruction) -> str:
    """What a reader must know before trusting the instruction, for a comment."""
    if not instruction.is_selected:
        return f"{instruction.node or instruction.name} was not selected"
    floats = [operand for operand in instruction.inputs if isinstance(operand, FloatConstant)]
    rounded = [constant.printed for constant in floats if not constant.is_exact]
    remarks = [f"rounded: {', '.join(rounded)}"] if rounded else []
    if instruction.origin and instruction.origin.replayed:
        remarks.append(f"{instruction.origin.replayed} from LLVM's log")
    return "; ".join(remarks)


def format_instruction(instruction: MachineInstruction) -> str:
    is_assembly = instruction.name in INLINE_ASSEMBLY and instruction.inputs
    operands = list(_inline_assembly(instruction.inputs) if is_assembly else map(format_operand, instruction.inputs))
    if description := instruction.description:
        for word, symbols in (("implicit-def", description.implicit_defs), ("implicit", description.implicit_uses)):
            operands += [f"{word} ${symbol.rpartition('::')[2].lower()}" for symbol in symbols]
    text = f"{instruction.name} {', '.join(operands)}" if operands else instruction.name
    if instruction.outputs:
        text = f"{', '.join(map(format_operand, instruction.outputs))} = {text}"
    if instruction.memory:
        text += " :: " + ", ".join(f"({memory.text})" for memory in instruction.memory)
    return text


def _inline_assembly(inputs: Sequence[Operand]) -> Iterator[str]:
    yield " ".join([format_operand(inputs[0]), *(f"[{effect}]" for effect in effects_in(inputs))])
    groups = groups_in(inputs)
    for index, (kind, start, stop, tied_to) in enumerate(groups):
        classes = [each.register_class for each in inputs[start:stop] if isinstance(each, VirtualRegister)]
        detail = f":{classes[0]}" if kind.startswith("reg") and any(classes) else ""
        yield f"${index}:[{kind}{detail if tied_to is None else f' tiedto:${tied_to}'}]"
        for offset, operand in enumerate(inputs[start:stop]):
            role = _ROLES.get(kind, "")
            role = f"implicit-{role}" if role and isinstance(operand, PhysicalRegister) else role
            # LLVM's count is one less, as it has the metadata last.
            tie = "" if tied_to is None else f"(tied-def {groups[tied_to].start + offset - 1})"
            yield f"{role}{format_operand(operand)}{tie}"


def format_operand(operand: Operand) -> str:
    if isinstance(operand, int):
        return str(operand)
    if isinstance(operand, VirtualRegister):
        return f"%{operand.number}:{operand.register_class.lower() or f'_({operand.type})'}"
    if isinstance(operand, SymbolOperand):
        return _symbol(operand)
    if isinstance(operand, PhysicalRegister):
        return f"${operand.name}"
    if isinstance(operand, FloatConstant):
        return _float(operand)
    if isinstance(operand, BlockOperand):
        return f"%bb.{block_identifier(operand)}"
    if isinstance(operand, FrameSlot):
        return f"%stack.{operand.number}" if operand.number >= 0 else f"%fixed-stack.{-1 - operand.number}"
    return f"<{operand.text}>"


def block_identifier(block: BlockOperand) -> str:
    if block.number is not None:
        return str(block.number)
    return f"{block.name or 'unnamed'}_{block.stand_in}"


def _symbol(symbol: SymbolOperand) -> str:
    name = symbol.name
    if symbol.kind not in _SIGILS:
        text = f"%{symbol.kind}<{name}>"
    elif re.fullmatch(r"[-\w.]+", name, re.A):
        text = _SIGILS[symbol.kind] + name
    else:
        escaped = "".join(
            chr(byte) if 31 < byte < 127 and byte not in b'"\\' else f"\\{byte:02X}" for byte in name.encode()
        )
        text = f'{_SIGILS[symbol.kind]}"{escaped}"'
    if symbol.offset:
        text += f" {'+' if symbol.offset > 0 else '-'} {abs(symbol.offset)}"
    return f"target-flags({symbol.target_flags}) {text}" if symbol.target_flags else text


def _float(constant: FloatConstant) -> str:
    """Decimal where that loses nothing, and otherwise the bits of the double, as in IR."""
    if constant.type not in ("f32", "f64"):
        return _HEXADECIMAL_FLOATS.get(constant.type, constant.type + " 0x{:X}").format(constant.bits)
    value = float_value(constant.bits, constant.type)
    is_short = math.isfinite(value) and float(f"{value:.5e}") == value
    digits = f"{value:.5e}".replace("e", "0e") if is_short else f"0x{int.from_bytes(struct.pack('>d', value)):X}"
    return f"{'float' if constant.type == 'f32' else 'double'} {digits}"
