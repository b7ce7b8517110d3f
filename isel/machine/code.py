"""A function as the tools that read assembly see it: each statement by its mnemonic, with what it reads and feeds."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from isel.machine.assembly import AssemblyPrinter
from isel.machine.copies import untied
from isel.machine.inline_assembly import accesses_of
from isel.machine.model import (
    COPY,
    IMPLICIT_DEF,
    INLINE_ASSEMBLY,
    MARKERS,
    PHI,
    MachineFunction,
    MachineInstruction,
    Operand,
    VirtualRegister,
)
from isel.machine.sources import SourcePlace, places_in


@dataclass(frozen=True, eq=False)
class Statement:
    """An instruction whose assembly has several gives several."""

    mnemonic: str  # the instruction's name, if it has no assembly
    text: str  # of the whole instruction
    block: int
    instruction: MachineInstruction

    @property
    def words(self) -> list[str]:
        return self.mnemonic.split(".")

    @property
    def is_inline_assembly(self) -> bool:
        return self.instruction.name in INLINE_ASSEMBLY

    @property
    def operation(self) -> str:
        """That of the DAG node which it was selected for: "fadd", "llvm.nvvm.mul.rn.f"."""
        origin = self.instruction.origin
        return origin.covered[0][1] if origin and origin.covered else ""

    @property
    def places(self) -> tuple[SourcePlace, ...]:
        """Where it is written, and then each call that it was inlined at."""
        return places_in(self.instruction.source)


class Code:
    """Copies and phis are no statements, and `definition` and `users` see through the copies."""

    def __init__(
        self,
        function: MachineFunction,
        printer: AssemblyPrinter,
        mnemonics_in: Callable[[Iterable[str]], Mapping[str, int]],
    ) -> None:
        self.function = function
        self.statements: list[Statement] = []
        self.phis: dict[Operand, tuple[Operand, ...]] = {}  # the values that each may take
        self._originals: dict[Operand, Operand] = {}
        self._definitions: dict[Operand, Statement] = {}
        self._users: dict[Operand, list[Statement]] = {}
        for block in function.blocks:
            for instruction in block.instructions:
                if instruction.name == COPY and isinstance(instruction.outputs[0], VirtualRegister):
                    self._originals[instruction.outputs[0]] = instruction.inputs[0]
                elif instruction.name == PHI:
                    self.phis[instruction.outputs[0]] = instruction.inputs[::2]
                elif instruction.name not in (COPY, IMPLICIT_DEF, *MARKERS):
                    text = printer.spell(untied(instruction)[-1])
                    counts = {instruction.name: 1} if text is None else mnemonics_in(text.split("\n"))
                    mnemonics = (mnemonic for mnemonic, count in counts.items() for _ in range(count))
                    self.statements += (Statement(each, text or "", block.number, instruction) for each in mnemonics)
        for statement in self.statements:
            written, read = accesses_of(statement.instruction)
            self._definitions |= dict.fromkeys(written, statement)
            for operand in read:
                self._users.setdefault(self.original(operand), []).append(statement)

    def original(self, operand: Operand) -> Operand:
        for _ in self._originals:  # bounded, as a dump that was typed by hand may copy in a circle
            if operand not in self._originals:
                break
            operand = self._originals[operand]
        return operand

    def definition(self, operand: Operand) -> Statement | None:
        return self._definitions.get(self.original(operand))

    def feeding(self, statement: Statement) -> list[Statement]:
        """The statements whose results it reads."""
        return list(filter(None, map(self.definition, accesses_of(statement.instruction)[1])))

    def users(self, statement: Statement) -> list[Statement]:
        return [user for result in accesses_of(statement.instruction)[0] for user in self._users.get(result, ())]
