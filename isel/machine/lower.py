"""Selected DAGs to functions of machine code.

The instructions come from the DAGs. A whole log adds what joins them: the layout and successors of the blocks, phis,
jump tables and stack objects. Without it, only a function of one block is complete.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from isel.dag.machine_code import LoggedPhi, MachineCode
from isel.dag.nodes import Dag
from isel.machine.emit import emit_block
from isel.machine.instruction_set import InstructionSet
from isel.machine.model import (
    COPY,
    PHI,
    BlockOperand,
    MachineBlock,
    MachineFunction,
    MachineInstruction,
    Operand,
    PhysicalRegister,
)
from isel.machine.operands import Operands
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter

_NO_PHIS = "a bare dump has no phis, and does not say which block follows which (IR or a whole log does)"
_ONLY_A_PART = "the dump has only one block of this function"


def by_function(dags: Iterable[Dag]) -> Iterator[list[Dag]]:
    """Each run of blocks that belong together."""
    blocks: list[Dag] = []
    numbers: set[int | None] = set()
    for dag in dags:
        if blocks and (
            dag.machine_code is not blocks[0].machine_code
            or (dag.machine_code is None and (dag.function != blocks[0].function or dag.block_number in numbers))
        ):
            yield blocks
            blocks, numbers = [], set()
        blocks.append(dag)
        numbers.add(dag.block_number)
    if blocks:
        yield blocks


def lower_function(
    dags: Sequence[Dag], instructions: InstructionSet, settings: Settings, reporter: Reporter
) -> MachineFunction:
    name, code = dags[0].function, dags[0].machine_code
    ir = settings.ir.function_of_block(name) if settings.ir else None
    operands = Operands(dags, ir, instructions, reporter)
    blocks = [MachineBlock(dag.block_number or 0, dag.block, emit_block(dag, operands)) for dag in dags]
    function = MachineFunction(name, blocks, [], ir, min(dags[0].llvm_versions, default=0))
    function = function._replace(
        has_failed=not all(each.is_selected for block in blocks for each in block.instructions)
    )
    if code is None:
        blocks.sort(key=lambda block: block.number)
        function = function._replace(missing=_missing_from_dump(function))
    else:
        function = _joined(function, code, operands)
    if any(dag.is_replayed for dag in dags):
        dropped = {dag.block_number: tuple(_dropped(dag)) for dag in dags}
        blocks = [block._replace(dropped=dropped.get(block.number, ())) for block in function.blocks]
        function = function._replace(blocks=blocks)
    return function._replace(registers=list(operands.registers.values()))


def _dropped(dag: Dag) -> Iterator[MachineInstruction]:
    """A target's rewriting before selection can leave dead nodes behind, whose operands LLVM still selects."""
    live = set(dag.live_nodes())
    for node in dag.nodes:
        if node.is_machine and node.operands and not node.is_dead and node not in live:
            yield MachineInstruction(node.name, (), (), node=node.id, origin=node.origin)


def _joined(function: MachineFunction, code: MachineCode, operands: Operands) -> MachineFunction:
    names = {block.number: block.name for block in function.blocks}
    selected: dict[int, list[MachineInstruction]] = {}
    for block in function.blocks:
        selected.setdefault(block.number, []).extend(block.instructions)
    start = [
        MachineInstruction(COPY, (operands.registers[number],), (PhysicalRegister(name),))
        for name, number in code.live_ins
        if number in operands.registers
    ]
    blocks = []
    for number, logged in code.blocks.items():
        start += [_phi(phi, names, operands) for phi in logged.phis]
        blocks.append(
            MachineBlock(number, names.get(number, logged.name), start + selected.get(number, []), logged.successors)
        )
        start = []
    missing = ""
    if lacking := [number for number, logged in code.blocks.items() if number not in selected and not logged.is_empty]:
        missing = f"the log has no DAG for %bb.{lacking[0]}"
    elif len(selected) < len(function.blocks):
        missing = "LLVM made a block in several parts, whose order the log does not give"
    elif any(target.number is None for block in blocks for target in _targets(block)):
        missing = "the log does not settle where a branch goes"
    return function._replace(blocks=blocks, stack=code.stack_objects, jump_tables=code.jump_tables, missing=missing)


def _phi(phi: LoggedPhi, names: dict[int, str], operands: Operands) -> MachineInstruction:
    known = (operands.registers.get(each.number) for each in (phi.result, *(value for value, _ in phi.incoming)))
    type = next((register.type for register in known if register), "")
    inputs: list[Operand] = []
    for value, block in phi.incoming:
        inputs += operands.phi_register(value, type), BlockOperand(block, names.get(block, ""))
    return MachineInstruction(PHI, (operands.phi_register(phi.result, type),), tuple(inputs))


def _missing_from_dump(function: MachineFunction) -> str:
    block = function.blocks[0]
    if len(function.blocks) > 1 or block.number or (function.name and _targets(block)):
        return _NO_PHIS
    instructions = block.instructions
    if function.ir is None or any(each.description and "isReturn" in each.description.flags for each in instructions):
        return ""
    read = {operand for instruction in instructions for operand in instruction.inputs}
    leaves_nothing = all(not each.outputs or not read.isdisjoint(each.outputs) for each in instructions)
    return "" if function.ir.body.block_count == 1 and leaves_nothing and not _targets(block) else _ONLY_A_PART


def _targets(block: MachineBlock) -> list[BlockOperand]:
    return [each for instruction in block.instructions for each in instruction.inputs if isinstance(each, BlockOperand)]
