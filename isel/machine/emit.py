"""The instructions of one selected DAG.

A value that is copied to a register that the dump names is computed straight into it, and one that is copied from it is
read there, unless the block gives that register more than one value.
"""

from __future__ import annotations

from collections import Counter

from isel.dag.dump.text import without_addresses
from isel.dag.nodes import Dag, Node, Value
from isel.dag.opcodes import LEFT_ALONE
from isel.machine.instruction_set import input_classes, value_operands, value_results
from isel.machine.model import (
    COPY,
    IMPLICIT_DEF,
    INLINE_ASSEMBLY,
    MARKERS,
    MachineInstruction,
    Operand,
    PhysicalRegister,
    Register,
    VirtualRegister,
)
from isel.machine.operands import Operands
from isel.machine.schedule import schedule
from isel.support.diagnostics import IselError
from isel.support.valuetypes import CHAIN
from isel.table.description import Instruction

_PSEUDO_INSTRUCTIONS = {f"ISD::{name}": name for name in (*INLINE_ASSEMBLY, *MARKERS)}


def emit_block(dag: Dag, operands: Operands) -> list[MachineInstruction]:
    return _Emitter(operands, dag).emit()


class _Emitter:
    def __init__(self, operands: Operands, dag: Dag) -> None:
        self._operands = operands
        self._set = operands.instructions
        self._dag = dag
        self._code: list[MachineInstruction] = []
        self._run: list[MachineInstruction] = []  # of the glued nodes at hand, which follow `_code`
        self._descriptions: dict[Node, Instruction | None] = {}
        self._homes: dict[Value, Operand] = {}
        self._destinations: dict[Value, VirtualRegister] = {}
        self._writes: Counter[Operand] = Counter()

    def emit(self) -> list[MachineInstruction]:
        order = schedule(self._dag, self._is_terminator)
        self._plan_copies(order)
        for node in order:
            if node.glue is None:
                self._code += self._run
                self._run = []
            if node.opcode == "ISD::CopyToReg":
                self._copy_to_register(node)
            elif node.opcode == "ISD::CopyFromReg":
                self._copy_from_register(node)
            elif node.opcode != "ISD::TokenFactor" and (node.operands or node.is_machine) and not _is_undefined(node):
                self._emit(node)
        return self._code + self._run

    def _describe(self, node: Node) -> Instruction | None:
        if node not in self._descriptions:
            self._descriptions[node] = self._set.describe(node) if node.is_machine else None
        return self._descriptions[node]

    def _is_terminator(self, node: Node) -> bool:
        description = self._describe(node)
        if description is not None:
            return "isTerminator" in description.flags
        return any(operand.node.opcode == "ISD::BasicBlock" for operand in node.operands)

    def _register_of(self, copy: Node) -> Register:
        operands = copy.operands
        if len(operands) < 2 + (copy.opcode == "ISD::CopyToReg") or operands[1].node.opcode != "ISD::Register":
            layout = "a chain, a Register and a value" if copy.opcode == "ISD::CopyToReg" else "a chain and a Register"
            raise IselError(f"{copy.id}: {copy.name} takes {layout}", self._dag.location)
        return self._operands.named_register(operands[1].node)

    def _plan_copies(self, order: list[Node]) -> None:
        copies = [(self._register_of(node), node.operands[2:]) for node in order if node.opcode == "ISD::CopyToReg"]
        read = {self._register_of(node) for node in order if node.opcode == "ISD::CopyFromReg"}
        self._writes.update(register for register, _ in copies)
        for register, (value, *_) in copies:
            if isinstance(register, VirtualRegister) and self._writes[register] == 1 and register not in read:
                self._destinations.setdefault(value, register)

    def _copy(self, destination: Register, source: Operand, node: Node) -> Register:
        self._run.append(MachineInstruction(COPY, (destination,), (source,), node=node.id, source=node.source))
        return destination

    def _copy_to_register(self, node: Node) -> None:
        register, value = self._register_of(node), node.operands[2]
        if _is_undefined(value.node) and isinstance(register, VirtualRegister) and self._writes[register] == 1:
            self._define_undefined(register, value.node)
        elif (source := self._operand(value, "")) is not register:
            self._copy(register, source, node)

    def _copy_from_register(self, node: Node) -> None:
        register = self._register_of(node)
        if isinstance(register, PhysicalRegister) or register in self._writes:
            register = self._copy(self._result_register(node, ""), register, node)
        self._homes[node] = register

    def _result_register(self, value: Value, register_class: str) -> VirtualRegister:
        register_class = register_class or self._set.class_for(value.type)
        destination = self._destinations.get(value)
        if destination is None or not self._set.can_share(destination.register_class, register_class):
            return self._operands.new_register(value.type, register_class)
        destination.register_class = register_class
        return destination

    def _define_undefined(self, register: VirtualRegister, node: Node) -> VirtualRegister:
        self._code.append(MachineInstruction(IMPLICIT_DEF, (register,), (), node=node.id, origin=node.origin))
        return register

    def _operand(self, value: Value, wanted_class: str | None) -> Operand:
        home = self._homes.get(value)
        if home is None:
            if _is_undefined(value.node):  # each use has its own, in the class that it wants
                register = self._operands.new_register(value.type, wanted_class or self._set.class_for(value.type))
                return self._define_undefined(register, value.node)
            home = self._homes[value] = self._leaf(value.node)
        if (
            wanted_class
            and isinstance(home, VirtualRegister)
            and not self._set.can_share(home.register_class, wanted_class)
        ):
            return self._copy(self._operands.new_register(value.type, wanted_class), home, value.node)
        return home

    def _leaf(self, leaf: Node) -> Operand:
        """A leaf that needs an instruction and has none is shown as a node that was not selected."""
        operand = self._operands.leaf_operand(leaf, self._dag)
        if leaf.opcode in LEFT_ALONE or leaf.type == CHAIN or not any(map(_is_selected, leaf.users())):
            return operand
        register = self._result_register(leaf, "")
        self._code.append(MachineInstruction(leaf.name, (register,), (operand,), node=leaf.id, is_selected=False))
        return register

    def _emit(self, node: Node) -> None:
        description = self._describe(node)
        values = value_operands(node)
        wanted = input_classes(description) if description else ()
        inputs = tuple(self._operand(value, wanted[i] if i < len(wanted) else "") for i, value in enumerate(values))

        results = value_results(node)
        classes = [output.register_class for output in description.outputs] if description else []
        implicit = list(zip(results[len(classes) :], description.implicit_defs, strict=False)) if description else []
        outputs = []
        for index, value in enumerate(results[: len(classes)] if implicit else results):
            outputs.append(self._result_register(value, classes[index] if index < len(classes) else ""))
            self._homes[value] = outputs[-1]
        outputs += [self._operands.new_register("", unused) for unused in classes[len(outputs) :]]

        name = _PSEUDO_INSTRUCTIONS.get(node.opcode, node.name)
        memory = tuple(each._replace(text=without_addresses(each.text)) for each in node.memory_operands)
        provenance = node.id, node.origin, _is_selected(node), node.source, node.flags
        self._run.append(MachineInstruction(name, tuple(outputs), inputs, description, memory, *provenance))
        for value, symbol in implicit:
            if value.uses:
                register = PhysicalRegister(symbol.rpartition("::")[2].lower())
                self._homes[value] = self._copy(self._result_register(value, ""), register, node)


def _is_selected(node: Node) -> bool:
    return node.is_machine or node.opcode in LEFT_ALONE or node.opcode in _PSEUDO_INSTRUCTIONS


def _is_undefined(node: Node) -> bool:
    return node.is_machine and node.name == IMPLICIT_DEF
