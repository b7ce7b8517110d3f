"""What a table says of instructions and registers. A target overrides this to fill in what an imported table lacks."""

from __future__ import annotations

from functools import cached_property

from isel.dag.nodes import Node, Value, is_chain
from isel.support.valuetypes import CHAIN, GLUE
from isel.table.description import Instruction
from isel.table.model import Table


def value_operands(node: Node) -> list[Value]:
    return [operand for operand in node.operands if operand.type != GLUE and not is_chain(operand)]


def value_results(node: Node) -> list[Value]:
    return [value for value in node.results if value.type not in (CHAIN, GLUE)]


def input_classes(description: Instruction) -> list[str | None]:
    """The register class of each machine operand: empty for an immediate, None for a part of a compound operand."""
    classes: list[str | None] = []
    for operand in description.inputs:
        classes += [None] * len(operand.parts) if operand.parts else [operand.register_class]
    return classes


class InstructionSet:
    def __init__(self, table: Table, llvm: int = 0) -> None:
        """`llvm` is the version that selected the code, if it is not the table's."""
        self.table = table
        self.llvm = llvm or table.llvm
        self._classes: dict[str, str] = {}
        self._overlaps: dict[tuple[str, str], bool] = {}

    def describe(self, node: Node) -> Instruction | None:
        return self.table.instruction(node.opcode)

    def class_for(self, type: str) -> str:
        """The register class of a value that no instruction constrains: the largest that holds its type."""
        if type not in self._classes:
            fitting = [found for found in self.table.register_classes if type in found.types]
            self._classes[type] = max(fitting, key=lambda found: len(found.registers)).name if fitting else ""
        return self._classes[type]

    def class_named(self, printed: str) -> str:
        """The register class that machine IR prints so, in lower case. Empty if the table has none."""
        return next((name for name in self._members if name.lower() == printed), "")

    def can_share(self, first: str, second: str) -> bool:
        """Whether one register can be in both classes, so that no copy is needed between them."""
        if first == second:
            return True
        key = first, second
        if key not in self._overlaps:
            members = [self._members.get(name) for name in key]
            self._overlaps[key] = not (members[0] and members[1] and set(members[0]).isdisjoint(members[1]))
        return self._overlaps[key]

    @cached_property
    def _members(self) -> dict[str, tuple[str, ...]]:
        return {found.name: found.registers for found in self.table.register_classes}

    @cached_property
    def register_spellings(self) -> dict[str, str]:
        """The assembly name of each physical register, by the name that a dump prints."""
        return {register.name.lower(): register.assembly or register.name for register in self.table.registers}
