"""The operands that the blocks of a function share: registers, labels and constants.

A register that the dump names keeps its number, and new ones are numbered after the function's highest.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from isel.dag.machine_code import LoggedRegister
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Dag, Node, Symbol
from isel.machine.floats import FloatConstants
from isel.machine.instruction_set import InstructionSet
from isel.machine.model import (
    BlockOperand,
    FrameSlot,
    Operand,
    OtherOperand,
    PhysicalRegister,
    Register,
    SymbolOperand,
    VirtualRegister,
)
from isel.support.diagnostics import Reporter

if TYPE_CHECKING:
    from isel.ir.module import IrFunction

_SYMBOL_KINDS = {
    "ExternalSymbol": "external",
    "ConstantPool": "constant-pool",
    "JumpTable": "jump-table",
    "BlockAddress": "block-address",
}


class Operands:
    def __init__(
        self, dags: Sequence[Dag], ir: IrFunction | None, instructions: InstructionSet, reporter: Reporter
    ) -> None:
        self.instructions = instructions
        self.registers: dict[int, VirtualRegister] = {}
        self._reporter = reporter
        self._floats = FloatConstants(ir)
        named = [_virtual_number(node) for dag in dags for node in dag.nodes if node.opcode == "ISD::Register"]
        if code := dags[0].machine_code:
            phis = [phi for block in code.blocks.values() for phi in block.phis]
            named += [phi.result.number for phi in phis] + [value.number for phi in phis for value, _ in phi.incoming]
        self._next_number = 1 + max((number for number in named if number is not None), default=-1)
        self._stand_ins: dict[str, int] = {}
        self._block_numbers: dict[str, int | None] = {}
        for dag in dags:
            if dag.block_number != 0:  # nothing branches to the entry
                self._block_numbers[dag.block] = None if dag.block in self._block_numbers else dag.block_number

    def new_register(self, type: str, register_class: str) -> VirtualRegister:
        register = self.registers[self._next_number] = VirtualRegister(self._next_number, type, register_class)
        self._next_number += 1
        return register

    def named_register(self, leaf: Node) -> Register:
        number = _virtual_number(leaf)
        if number is None:
            return PhysicalRegister(leaf.value.lstrip("$%"))
        if number not in self.registers:
            self.registers[number] = VirtualRegister(number, leaf.type, self.instructions.class_for(leaf.type))
        return self.registers[number]

    def phi_register(self, logged: LoggedRegister, type: str) -> VirtualRegister:
        """One that passes from phi to phi is in no DAG. `type` is that of the phi's other registers, if known."""
        if logged.number not in self.registers:
            register_class = self.instructions.class_named(logged.register_class)
            self.registers[logged.number] = VirtualRegister(logged.number, type, register_class)
        return self.registers[logged.number]

    def leaf_operand(self, leaf: Node, dag: Dag) -> Operand:
        opcode, value = leaf.opcode, leaf.value
        if opcode in CONSTANTS:
            return OtherOperand(value) if isinstance(value, str) else int(value)  # an .inc only names a subregister
        if isinstance(value, Symbol):
            kind = _SYMBOL_KINDS.get(opcode.removeprefix("ISD::").removeprefix("Target"), "global")
            return SymbolOperand(kind, value.name, value.offset, value.target_flags)
        if opcode == "ISD::Register":
            return self.named_register(leaf)
        if opcode in FLOAT_CONSTANTS:
            return self._float(leaf, dag)
        if opcode in ("ISD::FrameIndex", "ISD::TargetFrameIndex"):
            return FrameSlot(value)
        if opcode == "ISD::BasicBlock":
            return self._block(leaf)
        return OtherOperand(leaf.name + re.sub(r"^<0x[0-9a-f]+>", "<...>", leaf.details))  # metadata, by its address

    def _float(self, leaf: Node, dag: Dag) -> Operand:
        constant = self._floats.read(leaf, dag)
        if not constant.is_exact:
            remedy = (
                "the log does not settle its bits" if dag.machine_code else "IR or a whole log as input has its bits"
            )
            message = f"the float constant {constant.printed} is rounded in the dump, and {remedy}"
            self._reporter.warn(f"{message}; each such constant is marked", once="rounded float")
        return constant

    def _block(self, leaf: Node) -> Operand:
        name = leaf.value or ""
        number = self._block_numbers.get(name) if leaf.block_number is None else leaf.block_number
        if number is not None:
            return BlockOperand(number, name)
        return BlockOperand(None, name, self._stand_ins.setdefault(leaf.details, len(self._stand_ins) + 1))


def _virtual_number(leaf: Node) -> int | None:
    digits = leaf.value.removeprefix("%").removeprefix("vreg") if leaf.opcode == "ISD::Register" else ""
    return int(digits) if digits.isdecimal() and len(digits) < 12 else None
