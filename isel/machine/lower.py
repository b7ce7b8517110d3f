"""Selected DAGs to machine code.

A register that the dump names keeps its number, and new ones are numbered after the function's highest. A value that
is copied to such a register is computed straight into it, and one that is copied from it is read there, unless the
block gives that register more than one value.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Dag, Node, Symbol, Value
from isel.dag.opcodes import LEFT_ALONE
from isel.machine.floats import FloatConstants
from isel.machine.instruction_set import InstructionSet, input_classes, value_operands, value_results
from isel.machine.model import (
    COPY,
    IMPLICIT_DEF,
    INLINE_ASSEMBLY,
    MARKERS,
    BlockOperand,
    FrameSlot,
    MachineBlock,
    MachineFunction,
    MachineInstruction,
    Operand,
    OtherOperand,
    PhysicalRegister,
    Register,
    SymbolOperand,
    VirtualRegister,
)
from isel.machine.schedule import schedule
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Reporter
from isel.support.valuetypes import CHAIN
from isel.table.description import Instruction

_PSEUDO_INSTRUCTIONS = {f"ISD::{name}": name for name in (*INLINE_ASSEMBLY, *MARKERS)}
_SYMBOL_KINDS = {
    "ExternalSymbol": "external",
    "ConstantPool": "constant-pool",
    "JumpTable": "jump-table",
    "BlockAddress": "block-address",
}


def lower(
    dags: Iterable[Dag], instructions: InstructionSet, settings: Settings, reporter: Reporter
) -> Iterator[MachineFunction]:
    """One function for each run of blocks that belong together."""
    blocks: list[Dag] = []
    numbers: set[int | None] = set()
    for dag in dags:
        if blocks and (dag.function != blocks[0].function or dag.block_number in numbers):
            yield _Function(blocks, instructions, settings, reporter).lower()
            blocks, numbers = [], set()
        blocks.append(dag)
        numbers.add(dag.block_number)
    if blocks:
        yield _Function(blocks, instructions, settings, reporter).lower()


def _virtual_number(leaf: Node) -> int | None:
    digits = leaf.value.removeprefix("%").removeprefix("vreg") if leaf.opcode == "ISD::Register" else ""
    return int(digits) if digits.isdecimal() and len(digits) < 12 else None


class _Function:
    """What the blocks of a function share: registers, block names and float constants."""

    def __init__(self, dags: list[Dag], instructions: InstructionSet, settings: Settings, reporter: Reporter) -> None:
        self.instructions = instructions
        self.reporter = reporter
        self.name = dags[0].function
        self._dags = dags
        self._ir = settings.ir.function_of_block(self.name) if settings.ir else None
        self._floats = FloatConstants(self._ir)
        self._registers: dict[int, VirtualRegister] = {}
        named = (_virtual_number(node) for dag in dags for node in dag.nodes if node.opcode == "ISD::Register")
        self._next_number = 1 + max((number for number in named if number is not None), default=-1)
        self._block_numbers: dict[str, int | None] = {}
        for dag in dags:
            if dag.block_number != 0:  # nothing branches to the entry
                self._block_numbers[dag.block] = None if dag.block in self._block_numbers else dag.block_number

    def lower(self) -> MachineFunction:
        blocks = [MachineBlock(dag.block_number or 0, dag.block, _Block(self, dag).lower()) for dag in self._dags]
        blocks.sort(key=lambda block: block.number)  # a block without a branch falls through to the next number
        oldest = min(self._dags[0].llvm_versions, default=0)
        return MachineFunction(self.name, blocks, list(self._registers.values()), self._ir, oldest)

    def new_register(self, type: str, register_class: str) -> VirtualRegister:
        register = self._registers[self._next_number] = VirtualRegister(self._next_number, type, register_class)
        self._next_number += 1
        return register

    def named_register(self, leaf: Node) -> Register:
        number = _virtual_number(leaf)
        if number is None:
            return PhysicalRegister(leaf.value.lstrip("$%"))
        if number not in self._registers:
            self._registers[number] = VirtualRegister(number, leaf.type, self.instructions.class_for(leaf.type))
        return self._registers[number]

    def leaf_operand(self, leaf: Node, dag: Dag) -> Operand:
        opcode, value = leaf.opcode, leaf.value
        if opcode in CONSTANTS:
            return int(value)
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
        return OtherOperand(leaf.name + leaf.details)

    def _float(self, leaf: Node, dag: Dag) -> Operand:
        constant = self._floats.read(leaf, dag)
        if not constant.is_exact:
            remedy = (
                "the log does not settle its bits" if dag.machine_code else "IR or a whole log as input has its bits"
            )
            message = f"the float constant {constant.printed} is rounded in the dump, and {remedy}"
            self.reporter.warn(f"{message}; each such constant is marked", once="rounded float")
        return constant

    def _block(self, leaf: Node) -> Operand:
        name = leaf.value or ""
        if leaf.block_number is not None:
            return BlockOperand(leaf.block_number, name)
        address = leaf.details.strip("<>").rpartition(" ")[2]
        target = BlockOperand(self._block_numbers.get(name), name, address if address.startswith("0x") else "")
        if target.number is None and name in self._block_numbers:
            self.reporter.note("a dump does not tell apart blocks of the same name or none: those go by their address")
        return target


class _Block:
    def __init__(self, function: _Function, dag: Dag) -> None:
        self._function = function
        self._set = function.instructions
        self._dag = dag
        self._code: list[MachineInstruction] = []
        self._run: list[MachineInstruction] = []  # of the glued nodes at hand, which follow `_code`
        self._descriptions: dict[Node, Instruction | None] = {}
        self._homes: dict[Value, Operand] = {}
        self._destinations: dict[Value, VirtualRegister] = {}
        self._writes: Counter[Operand] = Counter()

    def lower(self) -> list[MachineInstruction]:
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
        return self._function.named_register(operands[1].node)

    def _plan_copies(self, order: list[Node]) -> None:
        copies = [(self._register_of(node), node.operands[2:]) for node in order if node.opcode == "ISD::CopyToReg"]
        read = {self._register_of(node) for node in order if node.opcode == "ISD::CopyFromReg"}
        self._writes.update(register for register, _ in copies)
        for register, (value, *_) in copies:
            if isinstance(register, VirtualRegister) and self._writes[register] == 1 and register not in read:
                self._destinations.setdefault(value, register)

    def _copy(self, destination: Register, source: Operand, node: Node) -> Register:
        self._run.append(MachineInstruction(COPY, (destination,), (source,), node=node.id))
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
            return self._function.new_register(value.type, register_class)
        destination.register_class = register_class
        return destination

    def _define_undefined(self, register: VirtualRegister, node: Node) -> VirtualRegister:
        self._code.append(MachineInstruction(IMPLICIT_DEF, (register,), (), node=node.id, origin=node.origin))
        return register

    def _operand(self, value: Value, wanted_class: str | None) -> Operand:
        home = self._homes.get(value)
        if home is None:
            if _is_undefined(value.node):  # each use has its own, in the class that it wants
                register = self._function.new_register(value.type, wanted_class or self._set.class_for(value.type))
                return self._define_undefined(register, value.node)
            home = self._homes[value] = self._leaf(value.node)
        if (
            wanted_class
            and isinstance(home, VirtualRegister)
            and not self._set.can_share(home.register_class, wanted_class)
        ):
            return self._copy(self._function.new_register(value.type, wanted_class), home, value.node)
        return home

    def _leaf(self, leaf: Node) -> Operand:
        """A leaf that needs an instruction and has none is shown as a node that was not selected."""
        operand = self._function.leaf_operand(leaf, self._dag)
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
        outputs += [self._function.new_register("", unused) for unused in classes[len(outputs) :]]

        name = _PSEUDO_INSTRUCTIONS.get(node.opcode, node.name)
        memory, is_selected = node.memory_operands, _is_selected(node)
        self._run.append(
            MachineInstruction(name, tuple(outputs), inputs, description, memory, node.id, node.origin, is_selected)
        )
        for value, symbol in implicit:
            if value.uses:
                register = PhysicalRegister(symbol.rpartition("::")[2].lower())
                self._homes[value] = self._copy(self._result_register(value, ""), register, node)


def _is_selected(node: Node) -> bool:
    return node.is_machine or node.opcode in LEFT_ALONE or node.opcode in _PSEUDO_INSTRUCTIONS


def _is_undefined(node: Node) -> bool:
    return node.is_machine and node.name == IMPLICIT_DEF
