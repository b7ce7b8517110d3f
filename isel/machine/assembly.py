"""Assembly text from each instruction's `AsmString`. A target subclasses the printer to spell its own operands."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import ClassVar, TypeAlias

from isel.machine.coalesce import coalesced
from isel.machine.copies import untied, without_phis
from isel.machine.inline_assembly import MEMORY, groups_in
from isel.machine.instruction_set import InstructionSet
from isel.machine.mir import block_identifier, format_instruction, format_operand, remark_on
from isel.machine.model import (
    COPY,
    IMPLICIT_DEF,
    INLINE_ASSEMBLY,
    MARKERS,
    BlockOperand,
    Line,
    MachineFunction,
    MachineInstruction,
    Operand,
    PhysicalRegister,
    SymbolOperand,
    VirtualRegister,
)
from isel.machine.sources import places_in, quoted
from isel.machine.template import Field, Template, parse_template
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter

# (printer, the field's operands, its modifier) -> text, or None for operands that it cannot spell
PrintMethod: TypeAlias = "Callable[[AssemblyPrinter, Sequence[Operand], str], str | None]"


class AssemblyPrinter:
    comment: ClassVar[str] = "#"
    print_methods: ClassVar[Mapping[str, PrintMethod]] = {}  # by the PrintMethod of the Operand record

    def __init__(self, instructions: InstructionSet, settings: Settings, reporter: Reporter) -> None:
        self.instructions = instructions
        self.settings = settings
        self.reporter = reporter
        self._templates: dict[str, Template | None] = {}
        self._inline_count = 0
        self._files: dict[str, int] = {}  # the number of each `.file`

    def lines(self, functions: Iterable[MachineFunction], is_excerpt: bool = False) -> Iterator[Line]:
        """`is_excerpt` says that only some functions of a module were asked for."""
        for index, function in enumerate(map(self.prepared, functions)):
            if index:
                yield Line("")
            yield from self.file_lines(function)
            if function.name:
                yield Line(f"{function.name}:")
            yield from self.body_lines(function)

    def prepared(self, function: MachineFunction) -> MachineFunction:
        """The function as assembly can hold it."""
        function = without_phis(function)
        knows_all_uses = function.blocks[0].successors is not None and not function.missing
        return coalesced(function) if knows_all_uses else function

    def file_lines(self, function: MachineFunction) -> list[Line]:
        """A `.file` for each source file that this function is the first to come from."""
        sources = {instruction.source: None for block in function.blocks for instruction in block.instructions}
        lines = []
        for file in (place.file for source in sources for place in places_in(source)[:1]):
            if file not in self._files:
                self._files[file] = len(self._files) + 1
                path = self.settings.ir.source_paths.get(file, file) if self.settings.ir else file
                lines.append(Line(f".file {self._files[file]} {quoted(path)}"))
        return lines

    def body_lines(self, function: MachineFunction) -> Iterator[Line]:
        if function.missing:  # no assembler gets past this line
            yield Line(f'\t.error "only a listing: {function.missing}";')
        has_labels = len(function.blocks) > 1 or function.blocks[0].number > 0 or bool(function.blocks[0].successors)
        for block in function.blocks:
            if has_labels:
                label = self.label(BlockOperand(block.number, block.name))
                yield Line(f"{label}:\t{self.comment} {block.name}" if block.name else f"{label}:")
            source = ""
            for instruction in block.instructions:
                lines = self.instruction_lines(instruction)
                if lines and instruction.source not in ("", source):
                    source = instruction.source
                    yield from self._location_lines(source)
                yield from lines

    def _location_lines(self, source: str) -> list[Line]:
        directives = (f".loc {self._files[file]} {line} {column}" for file, line, column in places_in(source)[:1])
        return [Line(f"\t{directive}\t{self.comment} {source}") for directive in directives]

    def instruction_lines(self, instruction: MachineInstruction) -> list[Line]:
        text = self.spell(instruction)
        if text is None:
            text = format_instruction(instruction)
            if instruction.is_selected and instruction.name != COPY:
                message = f"instructions with no assembly string, such as {instruction.name}, are shown as machine IR"
                self.reporter.note(message, once="no assembly string")
        parts = [f"\t{part.strip()}" for part in text.split("\n") if part.strip()]
        if parts and (remark := remark_on(instruction)):
            parts[-1] += f"\t{self.comment} {remark}"
        return [Line(part, None if index else instruction) for index, part in enumerate(parts)]

    def spell(self, instruction: MachineInstruction) -> str | None:
        """The instruction's text, which may be empty or several lines, or None if it has no spelling."""
        *copies, instruction = untied(instruction)
        text = self._spell_untied(instruction)
        return text and "".join(f"{self.copy(copy) or format_instruction(copy)}\n" for copy in copies) + text

    def _spell_untied(self, instruction: MachineInstruction) -> str | None:
        name, description = instruction.name, instruction.description
        if name == COPY:  # a damaged dump can copy a chain, which is no operand
            return self.copy(instruction) if instruction.inputs and instruction.outputs else None
        if name == IMPLICIT_DEF:
            return f"{self.comment} implicit-def: {', '.join(map(self.operand, instruction.outputs))}"
        if name in INLINE_ASSEMBLY:
            return self._inline_assembly(instruction.inputs)
        if name in MARKERS:
            return ""
        if description is None:
            return None
        if description.symbol not in self._templates:
            self._templates[description.symbol] = parse_template(description, self.comment)
        template = self._templates[description.symbol]
        operands = [*instruction.outputs, *instruction.inputs]
        if template is None or len(operands) < template.operand_count:
            return None
        texts = []
        for piece in template.pieces:
            text = piece if isinstance(piece, str) else self._field(piece, operands[piece.start : piece.stop])
            if text is None:
                return None
            texts.append(text)
        return "".join(texts)

    def _field(self, field: Field, operands: Sequence[Operand]) -> str | None:
        if method := self.print_methods.get(field.method):
            return method(self, operands, field.modifier)
        if field.method != "printOperand" or field.modifier:
            message = f"operands that the target prints with C++ of its own, such as {field.method}, are shown plainly"
            self.reporter.note(message, once="unknown print method")
        return ", ".join(map(self.operand, operands))

    def copy(self, instruction: MachineInstruction) -> str | None:
        """Which instruction copies a register is up to the target's C++."""
        return f"{COPY} {', '.join(map(self.operand, (*instruction.outputs, *instruction.inputs)))}"

    def label(self, block: BlockOperand) -> str:
        return f".LBB_{block_identifier(block)}"

    def operand(self, operand: Operand) -> str:
        if isinstance(operand, VirtualRegister):
            return f"%{operand.number}"
        if isinstance(operand, PhysicalRegister):
            return self.instructions.register_spellings.get(operand.name, operand.name)
        if isinstance(operand, SymbolOperand) and operand.kind in ("global", "external"):
            return f"{operand.name}{operand.offset:+}" if operand.offset else operand.name
        return self.label(operand) if isinstance(operand, BlockOperand) else format_operand(operand)

    def inline_address(self, operands: Sequence[Operand]) -> str:
        return f"[{' + '.join(map(self.operand, operands))}]"

    def _inline_assembly(self, inputs: Sequence[Operand]) -> str | None:
        source = inputs[0] if inputs else None
        if not isinstance(source, SymbolOperand):
            return None
        groups = [
            self.inline_address(inputs[start:stop])
            if kind == MEMORY
            else "".join(map(self.operand, inputs[start:stop][:1]))
            for kind, start, stop, _ in groups_in(inputs)
        ]
        specials = {
            "$": "$",
            "(": "{",
            ")": "}",
            "|": "|",
            "{:uid}": str(self._inline_count),
            "{:comment}": self.comment,
        }

        def expand(found: re.Match[str]) -> str:
            index = int(found[2] or found[3] or len(groups))
            return groups[index] if index < len(groups) else specials.get(found[1], found[0])

        text = re.sub(r"\$([$(|)]|\{:\w+\}|(\d{1,6})|\{(\d{1,6})(?::\w*)?\})", expand, source.name)
        self._inline_count += 1
        return f"{self.comment} begin inline asm\n{text}\n{self.comment} end inline asm"
