"""PTX text: registers, constants and labels, and with the IR at hand the module around them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from isel.machine.assembly import AssemblyPrinter, PrintMethod
from isel.machine.mir import block_identifier
from isel.machine.model import (
    COPY,
    BlockOperand,
    FloatConstant,
    FrameSlot,
    Line,
    MachineFunction,
    MachineInstruction,
    Operand,
    SymbolOperand,
    VirtualRegister,
)
from isel.support.diagnostics import Reporter
from isel.targets.nvptx.ptx.async_products import with_operands_before_fences
from isel.targets.nvptx.ptx.instruction_set import REGISTER_KINDS
from isel.targets.nvptx.ptx.print_methods import PRINT_METHODS, address
from isel.targets.nvptx.ptx.spelling import float_text, identifier
from isel.targets.nvptx.subtarget import resolve

_COPIED_AS_UNSIGNED = ("Int16Regs", "Int32Regs", "Int64Regs")


class PtxPrinter(AssemblyPrinter):
    comment: ClassVar[str] = "//"
    print_methods: ClassVar[Mapping[str, PrintMethod]] = PRINT_METHODS

    def lines(self, functions: Iterable[MachineFunction], is_excerpt: bool = False) -> Iterator[Line]:
        ir = self.settings.ir
        if ir is None:
            return super().lines(functions)
        from isel.targets.nvptx.ptx.module import ModulePrinter

        listed = list(map(self.prepared, functions))
        llvm = max([self.instructions.llvm, *(function.oldest_llvm for function in listed)])
        subtarget = resolve(self.instructions.table, self.settings, Reporter(), llvm)  # selection gave its warnings
        return ModulePrinter(self, ir, subtarget).lines(listed, is_excerpt)

    def prepared(self, function: MachineFunction) -> MachineFunction:
        blocks = [
            each._replace(instructions=with_operands_before_fences(each.instructions)) for each in function.blocks
        ]
        return super().prepared(_without_round_trips(function._replace(blocks=blocks)))

    def body_lines(self, function: MachineFunction) -> Iterator[Line]:
        """Up to LLVM 20 a call is several instructions, each a few words of it. They go on one line."""
        call: list[Line] = []
        for line in super().body_lines(function):
            if not call and not (line.text.startswith("\tcall") and ";" not in line.text):
                yield line
                continue
            call += [line] * (not line.text.startswith("\t.loc "))
            if ";" in line.text:
                text = " ".join(part.text.strip() for part in call).replace("( ", "(").replace(" )", ")")
                yield Line("\t" + text.replace(" ;", ";").replace(" ,", ","), call[0].instruction)
                call = []
        yield from call

    def copy(self, instruction: MachineInstruction) -> str | None:
        destination, source = instruction.outputs[0], instruction.inputs[0]
        if not isinstance(destination, VirtualRegister) or destination.register_class not in REGISTER_KINDS:
            return None
        wanted = destination.register_class
        type = REGISTER_KINDS[wanted].type
        if wanted == "Float16x2Regs" or (_class_of(source) == wanted and wanted in _COPIED_AS_UNSIGNED):
            type = type.replace("b", "u")
        elif _class_of(source) != wanted:  # the bits are reinterpreted
            type = type.replace("f", "b")
        return f"mov.{type} \t{self.operand(destination)}, {self.operand(source)};"

    def label(self, block: BlockOperand) -> str:
        return identifier(f"$L__BB{block_identifier(block)}")

    def operand(self, operand: Operand) -> str:
        if isinstance(operand, VirtualRegister) and operand.register_class in REGISTER_KINDS:
            return f"{REGISTER_KINDS[operand.register_class].prefix}{operand.number}"
        if isinstance(operand, FloatConstant):
            return float_text(operand.type, operand.bits)
        if isinstance(operand, FrameSlot):
            return f"%SP{operand.number}"
        if isinstance(operand, SymbolOperand) and operand.kind == "global":
            operand = operand._replace(name=identifier(operand.name, "external"))  # the dump has any new spelling
        return super().operand(operand)

    def inline_address(self, operands: Sequence[Operand]) -> str:
        return f"[{address(self, operands, '')}]" if operands else ""


def _without_round_trips(function: MachineFunction) -> MachineFunction:
    """A copy that takes a reinterpreted value back to its first class reads the original, as in LLVM's PTX."""
    originals: dict[Operand, Operand] = {}

    def shortened(instruction: MachineInstruction) -> MachineInstruction:
        if len(instruction.outputs) != 1 or len(instruction.inputs) != 1:
            return instruction
        (result,), (source,) = instruction.outputs, instruction.inputs
        if instruction.name.startswith("BITCONVERT_"):
            originals[result] = source
        elif instruction.name == COPY and _class_of(originals.get(source)) == _class_of(result) != "":
            return instruction._replace(inputs=(originals[source],))
        return instruction

    blocks = [block._replace(instructions=list(map(shortened, block.instructions))) for block in function.blocks]
    return function._replace(blocks=blocks)


def _class_of(operand: Operand | None) -> str:
    return operand.register_class if isinstance(operand, VirtualRegister) else ""
