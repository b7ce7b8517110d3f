"""The copies that assembly needs in place of phis and tied operands.

Each phi gets a register of its own. The predecessors write it just before their branches, and the phi's block starts
by copying from it. Nothing else reads that register, so no edge has to be split, no value is lost on another way out
of a predecessor, and phis that swap their values need no order:

    loop: %a = PHI %x, entry, %b, loop           loop: %a = COPY %t
          %b = ADD %a, 1                               %b = ADD %a, 1
          branch to loop or exit                       %t = COPY %b
    exit: return %a                                    branch to loop or exit

`coalesce.py` then removes the copies that turn out not to be needed.
"""

from __future__ import annotations

from itertools import count

from isel.machine.inline_assembly import groups_in
from isel.machine.model import (
    COPY,
    INLINE_ASSEMBLY,
    PHI,
    BlockOperand,
    MachineFunction,
    MachineInstruction,
    Operand,
    Register,
    VirtualRegister,
)
from isel.machine.template import tied_operands


def without_phis(function: MachineFunction) -> MachineFunction:
    registers = list(function.registers)
    numbers = count(1 + max((register.number for register in registers), default=0))
    before_branches: dict[int | None, list[MachineInstruction]] = {}

    def replaced(phi: MachineInstruction) -> MachineInstruction:
        (result,) = phi.outputs
        assert isinstance(result, VirtualRegister)
        registers.append(own := VirtualRegister(next(numbers), result.type, result.register_class))
        for value, origin in zip(phi.inputs[::2], phi.inputs[1::2], strict=True):
            assert isinstance(origin, BlockOperand)
            before_branches.setdefault(origin.number, []).append(_copy(own, value))
        return _copy(result, own)

    blocks = [
        block._replace(instructions=[replaced(each) if each.name == PHI else each for each in block.instructions])
        for block in function.blocks
    ]
    for block in blocks:
        code = block.instructions
        end = next((index for index, instruction in enumerate(code) if instruction.is_terminator), len(code))
        code[end:end] = before_branches.get(block.number, ())
    return function._replace(blocks=blocks, registers=registers)


def untied(instruction: MachineInstruction) -> list[MachineInstruction]:
    """An instruction that overwrites an input works on a copy of it. The copies come first."""
    operands = [*instruction.outputs, *instruction.inputs]
    if instruction.name in INLINE_ASSEMBLY:
        groups = groups_in(operands)
        ties = [
            pair
            for _, start, stop, tied in groups
            if tied is not None
            for pair in zip(range(groups[tied].start, groups[tied].stop), range(start, stop), strict=False)
        ]
    else:
        ties = tied_operands(instruction.description) if instruction.description else []
    copies = []
    for output, tied in ties:
        if tied < len(operands) and isinstance(result := operands[output], VirtualRegister):
            if operands[tied] is not result:
                copies.append(_copy(result, operands[tied])._replace(source=instruction.source))
            operands[tied] = result
    inputs = tuple(operands[len(instruction.outputs) :])
    return [*copies, instruction._replace(inputs=inputs)] if copies else [instruction]


def _copy(destination: Register, source: Operand) -> MachineInstruction:
    return MachineInstruction(COPY, (destination,), (source,))
