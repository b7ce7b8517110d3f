"""Brings a DAG's opcodes and intrinsic numbers into line with a table's."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from isel.dag.nodes import CONSTANTS, INTRINSICS, UNKNOWN, Node
from isel.dag.opcodes import LEFT_ALONE, folded
from isel.dag.versions import OTHER_NAME
from isel.select.builtin import BUILT_IN
from isel.select.context import Context

NO_SUCH_INTRINSIC = -1


class Vocabulary:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._table = table = context.table
        self._operations = {*table.opcode_pool, *LEFT_ALONE, *BUILT_IN, *context.hooks.selectors, UNKNOWN}
        self._unchanged = self._operations - INTRINSICS
        self.has_met_strict = False  # a strict float operation that the table lacks
        self._meanings: dict[tuple[str, bool], tuple[str, bool]] = {}

    def adapt(self, nodes: Iterable[Node]) -> None:
        unchanged = self._unchanged
        for node in [node for node in nodes if node.opcode not in unchanged]:
            if node.opcode in INTRINSICS:
                self._renumber(node)
            elif node.origin is None:
                key = node.opcode, node.is_machine
                if key not in self._meanings:
                    self._meanings[key] = self._meaning(node)
                    self.has_met_strict |= "::STRICT_" in node.opcode
                    if self._meanings[key] == key and not node.is_machine:
                        unchanged.add(node.opcode)
                node.opcode, node.is_machine = self._meanings[key]

    def _meaning(self, node: Node) -> tuple[str, bool]:
        """The reader goes by spelling alone, but some targets' nodes look like instructions, and the reverse."""
        if "::" in node.name or node.opcode == "ISD::CONDCODE" or node.opcode == "ISD::VALUETYPE":
            return node.opcode, node.is_machine
        if OTHER_NAME.get(node.opcode) in self._operations:
            return OTHER_NAME[node.opcode], False
        table = self._table
        opcode = self._by_folded_name.get(folded(node.name))
        if (checkout := self._context.checkout) is not None:
            opcode = checkout.opcode_for(node.name) or opcode
        if opcode is not None and node.details.startswith("<("):
            # An instruction of the same name would print `Mem:` before what it accesses.
            return opcode, False
        for namespace in (table.target, "TargetOpcode"):
            if f"{namespace}::{node.name}" in self._instructions:
                return f"{namespace}::{node.name}", True
        if opcode is not None and not node.details.startswith("<Mem:"):
            return opcode, False
        if not node.is_machine:
            return node.opcode, False
        if not table.imported and not node.details.startswith("<Mem:"):
            return node.opcode, False
        self._context.reporter.note(
            f"{node.name} is not in the table, and is taken for an instruction that was selected earlier",
            once="unknown instruction",
        )
        return f"{table.target}::{node.name}", True

    @cached_property
    def _instructions(self) -> frozenset[str]:
        return frozenset({*self._table.instruction_index, *self._table.instruction_pool, *_GENERIC_INSTRUCTIONS})

    @cached_property
    def _by_folded_name(self) -> dict[str, str]:
        """Where a target's node and a generic one fold alike, the generic one: its name is known to be printed so."""
        opcodes = sorted(self._operations, key=lambda opcode: (opcode.startswith("ISD::"), opcode))
        return {folded(opcode): opcode for opcode in opcodes if "::" in opcode}

    def _renumber(self, node: Node) -> None:
        number = intrinsic_number(node)
        if number is not None and node.value and self._table.intrinsic_numbers:
            number.value = self._table.intrinsic_numbers.get(node.value, NO_SUCH_INTRINSIC)


_GENERIC_INSTRUCTIONS = [
    f"TargetOpcode::{name}"
    for name in (
        *("COPY", "COPY_TO_REGCLASS", "IMPLICIT_DEF", "EXTRACT_SUBREG", "INSERT_SUBREG", "SUBREG_TO_REG"),
        *("REG_SEQUENCE", "STACKMAP", "PATCHPOINT", "STATEPOINT", "LOAD_STACK_GUARD", "LOCAL_ESCAPE"),
        "CONVERGENCECTRL_GLUE",
    )
]


def intrinsic_number(node: Node) -> Node | None:
    """The leaf that holds an intrinsic's number."""
    index = node.opcode != "ISD::INTRINSIC_WO_CHAIN"
    if node.opcode in INTRINSICS and index < len(node.operands) and node.operands[index].node.opcode in CONSTANTS:
        return node.operands[index].node
    return None
