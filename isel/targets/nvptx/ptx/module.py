"""What surrounds the instructions in a PTX module: its header, declarations, signatures, registers and frames."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from isel.ir.layout import NaturalLayout
from isel.ir.module import IrFunction, IrModule
from isel.machine.model import BlockOperand, FrameSlot, Line, MachineFunction, SymbolOperand, VirtualRegister
from isel.support.diagnostics import Reporter
from isel.targets.nvptx.annotations import is_kernel
from isel.targets.nvptx.ptx.frames import frame_slots
from isel.targets.nvptx.ptx.instruction_set import REGISTER_KINDS, RegisterKind
from isel.targets.nvptx.ptx.signatures import Signatures
from isel.targets.nvptx.ptx.variables import Variables
from isel.targets.nvptx.subtarget import NvptxSubtarget


class ModulePrinter:
    def __init__(self, ir: IrModule, subtarget: NvptxSubtarget, triple: str, reporter: Reporter) -> None:
        self._ir = ir
        self._subtarget = subtarget
        self._reporter = reporter
        self._pointer_bits = 32 if triple.partition("-")[0] == "nvptx" else 64
        self._is_opencl = "nvcl" in triple
        lane_bits = 8 if subtarget.llvm <= 12 else 1  # vectors of i1 were laid out as bytes
        pointer_bits = partial(subtarget.pointer_bits, generic_bits=self._pointer_bits)
        self._layout = NaturalLayout(ir, pointer_bits, lane_bits, most_aligned=32 if subtarget.llvm >= 22 else 16)
        self._signatures = Signatures(self._layout, subtarget, self._is_opencl)
        self._variables = Variables(self._layout, subtarget)

    def lines(
        self, functions: list[MachineFunction], body: Callable[[MachineFunction], Iterable[Line]]
    ) -> Iterator[Line]:
        subtarget = self._subtarget
        functions = self._with_unnamed_found(functions)
        listings = [function for function in functions if not _is_whole(function)]
        if listings:
            yield Line("// This is a listing, not a module for ptxas: some functions cannot be completed from a dump.")
        yield Line(f".version {subtarget.ptx // 10}.{subtarget.ptx % 10}")
        yield Line(f".target {subtarget.gpu}{', texmode_independent' if self._is_opencl else ''}")
        yield Line(f".address_size {self._pointer_bits}")
        if declarations := list(self._declare(functions)):
            yield from map(Line, ["", *declarations])
        for function in functions:
            yield Line("")
            if function.ir is None:
                yield Line(f"// {function.name or 'This block'} is not in the IR, so it has no signature.")
                yield from body(function)
                continue
            yield from map(Line, self._opening(function, function.ir))
            if len(function.blocks) == 1 and function.blocks[0].number == 0 and not _is_whole(function):
                yield Line("\t// A listing, not for an assembler: this block is not the whole function.")
            yield from body(function)
            yield Line("}")

    def _with_unnamed_found(self, functions: list[MachineFunction]) -> list[MachineFunction]:
        """A dump has no name for @0 or @1. If all such functions are there, they are in the order of the IR."""
        numbered = (self._ir.function(name) for name in self._ir.function_names if name.isdecimal())
        definitions = [function for function in numbered if function and function.is_definition]
        if len(definitions) != sum(not function.name for function in functions):
            return functions
        remaining = iter(definitions)
        return [function if function.name else function._replace(ir=next(remaining)) for function in functions]

    def _declare(self, functions: list[MachineFunction]) -> Iterator[str]:
        """What the functions refer to: other functions first, and each variable after those in its initializer."""
        defined = {function.ir.name for function in functions if function.ir}
        used = [operand.name for operand in _operands(functions) if isinstance(operand, SymbolOperand)]
        variables: list[str] = []
        seen: set[str] = set()
        todo = [(name, False) for name in reversed(dict.fromkeys(used))]
        while todo:
            name, is_ready = todo.pop()
            variable = self._ir.variable(name)
            if is_ready and variable:
                variables.append(self._variables.declaration(variable))
            elif variable and variable.name not in seen:
                seen.add(variable.name)
                if variable.kind in ("alias", "ifunc"):
                    self._reporter.warn(f"@{name} is an {variable.kind}, which the module does not declare")
                    continue
                todo.append((name, True))
                todo += [(symbol, False) for symbol in self._variables.symbols_in(variable)]
            elif (callee := self._ir.function(name)) and callee.name not in seen:
                seen.add(callee.name)
                *lines, last = self._signatures.header(callee, callee.name in defined)
                yield from (*lines, f"{last};")
        yield from variables

    def _opening(self, function: MachineFunction, ir: IrFunction) -> Iterator[str]:
        yield from self._signatures.header(ir, True)
        if is_kernel(ir):
            yield from self._signatures.kernel_directives(ir)
        yield "{"
        counts: dict[RegisterKind, int] = {}
        for register in function.registers:
            if kind := REGISTER_KINDS.get(register.register_class):
                counts[kind] = max(counts.get(kind, 0), register.number + 1)
        for kind in dict.fromkeys(REGISTER_KINDS.values()):
            if kind in counts:
                yield f"\t.reg .{kind.type} \t{kind.prefix}<{counts[kind]}>;"
        has_frame = any(isinstance(operand, FrameSlot) for operand in _operands([function]))
        slots = frame_slots(function, ir, self._layout) if has_frame else {}
        for number, extent in slots.items():
            yield f"\t.local .align {extent.alignment} .b8 \t__local_depot{number}[{extent.size}];"
            yield f"\t.reg .b{self._pointer_bits} \t%SP{number};"
        if counts or slots:
            yield ""
        for number in slots:
            yield f"\tcvta.local.u{self._pointer_bits} \t%SP{number}, __local_depot{number};"


def _operands(functions: Iterable[MachineFunction]) -> Iterator[object]:
    for function in functions:
        for block in function.blocks:
            for instruction in block.instructions:
                yield from instruction.inputs


def _is_whole(function: MachineFunction) -> bool:
    """Whether the function is this one block: it is selected, branches nowhere, and leaves nothing for another."""
    block = function.blocks[0]
    if function.ir is None or len(function.blocks) > 1 or block.number:
        return False
    instructions = block.instructions
    if not all(instruction.is_selected for instruction in instructions):
        return False
    if any(isinstance(operand, BlockOperand) for operand in _operands([function])):
        return False
    if any(instruction.description and "isReturn" in instruction.description.flags for instruction in instructions):
        return True
    read = {operand for operand in _operands([function]) if isinstance(operand, VirtualRegister)}
    is_pure = all(not instruction.outputs or not read.isdisjoint(instruction.outputs) for instruction in instructions)
    return function.ir.body.block_count == 1 and is_pure
