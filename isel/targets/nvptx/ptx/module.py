"""What surrounds the instructions in a PTX module: its header, and each function's signature, registers and frame."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from isel.ir.layout import NaturalLayout
from isel.ir.module import IrFunction, IrModule
from isel.machine.assembly import AssemblyPrinter
from isel.machine.model import FrameSlot, Line, MachineFunction
from isel.support.releases import NEWEST
from isel.targets.nvptx.annotations import annotations_of, is_kernel
from isel.targets.nvptx.ptx.declarations import Declarations
from isel.targets.nvptx.ptx.frames import estimated_stack, locally_addressed
from isel.targets.nvptx.ptx.instruction_set import REGISTER_KINDS, RegisterKind
from isel.targets.nvptx.ptx.signatures import IMAGE_ARGUMENTS, Signatures
from isel.targets.nvptx.ptx.variables import Variables
from isel.targets.nvptx.subtarget import LOCAL, NvptxSubtarget


class ModulePrinter:
    def __init__(self, printer: AssemblyPrinter, ir: IrModule, subtarget: NvptxSubtarget) -> None:
        self._printer = printer
        self._ir = ir
        self._subtarget = subtarget
        triple = printer.settings.triple or ir.triple
        self._pointer_bits = 32 if triple.partition("-")[0] == "nvptx" else 64
        self._is_opencl = "nvcl" in triple
        lane_bits = 8 if subtarget.llvm <= 12 else 1  # vectors of i1 were laid out as bytes
        pointer_bits = partial(subtarget.pointer_bits, generic_bits=self._pointer_bits)
        self._layout = NaturalLayout(ir, pointer_bits, lane_bits, most_aligned=32 if subtarget.llvm >= 22 else 16)
        self._signatures = Signatures(self._layout, subtarget, self._is_opencl)

    def lines(self, functions: list[MachineFunction], is_excerpt: bool) -> Iterator[Line]:
        """A function that has failed is all comments, and only declared, so that the others still assemble."""
        subtarget, printer = self._subtarget, self._printer
        functions = self._with_unnamed_found(functions)
        kept = [function for function in functions if not function.has_failed]
        variables = Variables(self._layout, subtarget)
        declarations = Declarations(self._ir, kept, self._signatures, variables, printer.reporter)
        declared = declarations.lines(is_excerpt)
        if any(function.missing or function.ir is None for function in kept):
            yield Line("// This is a listing, not a module for ptxas: some functions cannot be completed from a dump.")
        yield Line(f".version {subtarget.ptx // 10}.{subtarget.ptx % 10}")
        yield Line(f".target {subtarget.gpu}{', texmode_independent' if self._is_opencl else ''}")
        yield Line(f".address_size {self._pointer_bits}")
        files = [line for function in functions for line in printer.file_lines(function)]
        for section in (files, list(map(Line, self._ir.assembly)), list(map(Line, declared))):
            yield from [Line(""), *section] if section else ()
        for function in functions:
            yield Line("")
            if function.has_failed:
                yield Line(f"// {function.name} is not complete, so it is left out.")
                yield from (line._replace(text=f"// {line.text}".rstrip()) for line in self._function(function))
            else:
                yield from self._function(function)
        if aliases := declarations.aliases:
            yield from map(Line, ["", *aliases])

    def _function(self, function: MachineFunction) -> Iterator[Line]:
        if function.ir is None:
            yield Line(f"// {function.name or 'This block'} is not in the IR, so it has no signature.")
            yield from self._printer.body_lines(function)
            return
        yield from map(Line, self._opening(function, function.ir))
        yield from self._printer.body_lines(function)
        yield Line("}")

    def _with_unnamed_found(self, functions: list[MachineFunction]) -> list[MachineFunction]:
        """A dump has no name for @0 or @1. If all such functions are there, they are in the order of the IR."""
        numbered = (self._ir.function(name) for name in self._ir.function_names if name.isdecimal())
        definitions = [function for function in numbered if function and function.is_definition]
        if len(definitions) != sum(not function.name for function in functions):
            return functions
        remaining = iter(definitions)
        return [function if function.name else function._replace(ir=next(remaining)) for function in functions]

    def _opening(self, function: MachineFunction, ir: IrFunction) -> Iterator[str]:
        if self._is_opencl and any(kind in annotations_of(ir) for kind in IMAGE_ARGUMENTS):
            self._printer.reporter.warn(
                f"the images of {ir.name} stay handles in registers, which ptxas may refuse: "
                "for OpenCL, a pass after selection makes them references"
            )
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
        slots = sorted({operand.number for operand in function.operands() if isinstance(operand, FrameSlot)})
        stack = function.stack or (estimated_stack(function, ir, self._layout) if slots else {})
        slots = [number for number in slots if number in stack]
        local = locally_addressed(function) if slots and function.oldest_llvm > NEWEST else set()
        local_bits = self._subtarget.pointer_bits(LOCAL, self._pointer_bits)
        for number in slots:
            size, alignment = stack[number]
            yield f"\t.local .align {alignment} .b8 \t__local_depot{number}[{max(size, 1)}];"
            yield f"\t.reg .b{local_bits if number in local else self._pointer_bits} \t%SP{number};"
        if counts or slots:
            yield ""
        for number in slots:
            operation = f"mov.u{local_bits}" if number in local else f"cvta.local.u{self._pointer_bits}"
            yield f"\t{operation} \t%SP{number}, __local_depot{number};"
