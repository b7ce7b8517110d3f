"""NVPTX's register classes, and descriptions for the instructions of an imported table, which has none."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Final

from isel.dag.nodes import Node, Value
from isel.dag.opcodes import name_for
from isel.machine.instruction_set import InstructionSet, input_classes, value_operands, value_results
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table.description import INSTRUCTION, Instruction, Tree
from isel.table.model import Table
from isel.targets.nvptx.subtarget import GENERIC, GLOBAL, SHARED, SPACE_NAMES
from isel.targets.nvptx.versions import is_modelled, stand_in


class RegisterKind(NamedTuple):
    prefix: str
    type: str  # as declared


_BY_WIDTH = {
    1: RegisterKind("%p", "pred"),
    16: RegisterKind("%rs", "b16"),
    32: RegisterKind("%r", "b32"),
    64: RegisterKind("%rd", "b64"),
    128: RegisterKind("%rq", "b128"),
}
REGISTER_KINDS: Final = {
    **{name: kind for bits, kind in _BY_WIDTH.items() for name in (f"Int{bits}Regs", f"B{bits}")},
    "Float16Regs": RegisterKind("%h", "b16"),
    "Float16x2Regs": RegisterKind("%hh", "b32"),
    "Float32Regs": RegisterKind("%f", "f32"),
    "Float64Regs": RegisterKind("%fd", "f64"),
}
_FLOAT_CLASSES = {"f16": "Float16Regs", "v2f16": "Float16x2Regs", "f32": "Float32Regs", "f64": "Float64Regs"}


def nvptx_instructions(table: Table) -> InstructionSet:
    if table.imported and is_modelled(table.llvm):
        from isel.formats.load import load_table

        return _BorrowedInstructions(load_table(f"nvptx{stand_in(table.llvm)}"), table.llvm)
    return NvptxInstructions(table)


class NvptxInstructions(InstructionSet):
    def class_for(self, type: str) -> str:
        """By the type alone: the tables also have classes for arguments and special registers."""
        if self.llvm >= 21:
            return f"B{shape(type).bits}"
        is_float = type in _FLOAT_CLASSES and (self.llvm < 17 or "16" not in type)
        return _FLOAT_CLASSES[type] if is_float else f"Int{shape(type).bits}Regs"

    def can_share(self, first: str, second: str) -> bool:
        return first == second or first not in REGISTER_KINDS or second not in REGISTER_KINDS


class _BorrowedInstructions(NvptxInstructions):
    """Takes each description from a bundled table: by name, or for a nameless instruction by what it selects."""

    def __init__(self, bundled: Table, llvm: int) -> None:
        super().__init__(bundled, llvm)
        self._identified: dict[str, Instruction | None] = {}

    def describe(self, node: Node) -> Instruction | None:
        if node.opcode not in self._identified:
            self._identified[node.opcode] = self._identify(node)
        return self._identified[node.opcode]

    def _identify(self, node: Node) -> Instruction | None:
        if not node.name.startswith("anonymous_"):
            # LLVM 14 adds to the name of a texture or surface instruction that its handles are in registers.
            named = self.table.instruction(node.opcode) or self.table.instruction(re.sub("_RR?$", "", node.opcode))
            return named if named and len(input_classes(named)) == len(value_operands(node)) else None
        if node.origin is None or not node.origin.covered:
            return None
        candidates = map(self.table.instruction, self._selections.get(node.origin.covered[0][1], ()))
        fitting = [candidate for candidate in candidates if candidate and self._fits(candidate, node)]
        memory = node.origin.memory
        if len({candidate.assembly for candidate in fitting}) > 1 and memory is not None:
            space = memory.address_space if memory.address_space in (GLOBAL, SHARED) else GENERIC
            fitting = [candidate for candidate in fitting if _space_named_in(candidate.assembly) == space]
        return fitting[0] if len({candidate.assembly for candidate in fitting}) == 1 else None

    def _fits(self, candidate: Instruction, node: Node) -> bool:
        wanted = [*(output.register_class for output in candidate.outputs), *input_classes(candidate)]
        values = value_results(node) + value_operands(node)
        return len(wanted) == len(values) and all(
            register_class in (None, self._class_of(value))
            for register_class, value in zip(wanted, values, strict=True)
        )

    def _class_of(self, value: Value) -> str:
        is_register = value.node.is_machine or value.node.operands
        return self.class_for(value.type) if is_register else ""

    @cached_property
    def _selections(self) -> dict[str, dict[str, None]]:
        """For each operation, by the name that a dump prints, the instructions that the bundled table may select."""
        winners: dict[tuple[Tree, str], Tree] = {}  # of two equal patterns, only the first can match
        for pattern in self.table.patterns:
            if pattern.result.kind == INSTRUCTION:
                winners.setdefault((pattern.source, pattern.condition), pattern.result)
        printed = {operator.name: name_for(operator.symbol) for operator in self.table.operators}
        found: dict[str, dict[str, None]] = {}
        for (source, _), result in winners.items():
            name = printed.get(source.name, "")
            if source.name.startswith("intrinsic_"):
                name = self.table.intrinsic_names.get(int(source.children[0].name), "")
            found.setdefault(name, {})[f"NVPTX::{result.name}"] = None
        return found


def _space_named_in(assembly: str) -> int:
    return next((space for space in (GLOBAL, SHARED) if f".{SPACE_NAMES[space]}" in assembly), GENERIC)
