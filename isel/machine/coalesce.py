"""Gives the two sides of a copy one register, where no point of the function needs them apart.

This is more than tidiness. Some instructions, such as a GPU's asynchronous matrix products, go on writing their
registers in the background, and nothing may copy those meanwhile.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from isel.machine.copies import untied
from isel.machine.inline_assembly import accesses_of
from isel.machine.model import (
    COPY,
    INLINE_ASSEMBLY,
    MachineBlock,
    MachineFunction,
    MachineInstruction,
    Operand,
    VirtualRegister,
)


def coalesced(function: MachineFunction) -> MachineFunction:
    """The function must be whole, and have no phis. Of the registers that become one, the lowest number stays."""
    blocks = [
        block._replace(instructions=[part for instruction in block.instructions for part in untied(instruction)])
        for block in function.blocks
    ]
    # Last to first, so that a loop's copies go before those that lead into it.
    copies = [pair for block in blocks for each in block.instructions if (pair := _copied(each))][::-1]
    if not copies:
        return function
    conflicts = _Conflicts(blocks, copies)
    merged = _Partition()
    for result, source in copies:
        first, second = merged.leader(result), merged.leader(source)
        if first is not second and not conflicts.between(first, second):
            conflicts.merge(merged.join(first, second), first, second)

    def renamed(instruction: MachineInstruction) -> MachineInstruction:
        outputs = (merged.leader(each) if isinstance(each, VirtualRegister) else each for each in instruction.outputs)
        inputs = (merged.leader(each) if isinstance(each, VirtualRegister) else each for each in instruction.inputs)
        return instruction._replace(outputs=tuple(outputs), inputs=tuple(inputs))

    for block in blocks:
        code = map(renamed, block.instructions)
        block.instructions[:] = [each for each in code if each.name != COPY or each.outputs != each.inputs]
    registers = [register for register in function.registers if merged.leader(register) is register]
    return function._replace(blocks=blocks, registers=registers)


class _Partition:
    """Sets of registers, each led by its lowest."""

    def __init__(self) -> None:
        self._parents: dict[VirtualRegister, VirtualRegister] = {}

    def leader(self, register: VirtualRegister) -> VirtualRegister:
        while parent := self._parents.get(register):
            self._parents[register] = self._parents.get(parent, parent)  # a shorter way for the next time
            register = parent
        return register

    def join(self, first: VirtualRegister, second: VirtualRegister) -> VirtualRegister:
        low, high = sorted((self.leader(first), self.leader(second)), key=lambda register: register.number)
        if low is not high:
            self._parents[high] = low
        return low


class _Conflicts:
    """Two registers conflict if one is written while the other is live, unless it is given the other's value.

    Only registers that copies connect can become one, so each such family is followed apart, with a bit a member.
    """

    def __init__(self, blocks: Sequence[MachineBlock], copies: list[tuple[VirtualRegister, VirtualRegister]]) -> None:
        families = _Partition()
        for pair in copies:
            families.join(*pair)
        self._families = {register: families.leader(register) for pair in copies for register in pair}
        sizes = dict.fromkeys(self._families.values(), 0)
        self._members: dict[VirtualRegister, int] = {}  # its own bit, and those of the registers merged into it
        for register, family in self._families.items():
            self._members[register] = 1 << sizes[family]
            sizes[family] += 1
        self._live_at_writes = dict.fromkeys(self._families, 0)
        for block, live in zip(blocks, self._live_at_ends(blocks), strict=True):
            self._follow(block, live)

    def between(self, first: VirtualRegister, second: VirtualRegister) -> bool:
        live, members = self._live_at_writes, self._members
        return bool(live[first] & members[second] or live[second] & members[first])

    def merge(self, leader: VirtualRegister, first: VirtualRegister, second: VirtualRegister) -> None:
        for bits in (self._live_at_writes, self._members):
            bits[leader] = bits.pop(first) | bits.pop(second)

    def _follow(self, block: MachineBlock, live_at_end: Iterable[VirtualRegister]) -> None:
        live: dict[VirtualRegister, int] = {}  # by family

        def make_live(registers: Iterable[VirtualRegister]) -> None:
            for register in registers:
                family = self._families[register]
                live[family] = live.get(family, 0) | self._members[register]

        make_live(live_at_end)
        for instruction, same_value in reversed(list(self._with_equals(block.instructions))):
            written, read = self._accesses(instruction)
            make_live(written + read if _writes_early(instruction) else written)
            for register in written:
                self._live_at_writes[register] |= live[self._families[register]] & ~same_value
            for register in written:
                live[self._families[register]] &= ~self._members[register]
            make_live(read)

    def _with_equals(self, code: list[MachineInstruction]) -> Iterator[tuple[MachineInstruction, int]]:
        """Each instruction, and for a copy the registers that the block's copies have given the same value."""
        equals: dict[VirtualRegister, list[int]] = {}  # those with one value share a list of one set of bits
        for instruction in code:
            pair = _copied(instruction)
            shared = equals.setdefault(pair[1], [self._members[pair[1]]]) if pair else [0]
            yield instruction, shared[0]
            for register in self._accesses(instruction)[0]:
                equals.pop(register, [0])[0] &= ~self._members[register]
            if pair:
                shared[0] |= self._members[pair[0]]
                equals[pair[0]] = shared

    def _live_at_ends(self, blocks: Sequence[MachineBlock]) -> list[set[VirtualRegister]]:
        """From each use, back through the blocks as far as those that write the register."""
        predecessors: dict[int, list[int]] = {}
        defined: dict[int, set[VirtualRegister]] = {}
        wanted: list[tuple[int, VirtualRegister]] = []  # at the start of that block
        for block in blocks:
            for successor in block.successors or ():
                predecessors.setdefault(successor, []).append(block.number)
            so_far = defined[block.number] = set()
            for written, read in map(self._accesses, block.instructions):
                wanted += [(block.number, register) for register in read if register not in so_far]
                so_far.update(written)
        live: dict[int, set[VirtualRegister]] = {block.number: set() for block in blocks}
        while wanted:
            number, register = wanted.pop()
            for predecessor in predecessors.get(number, ()):
                if register not in live[predecessor]:
                    live[predecessor].add(register)
                    wanted += [(predecessor, register)] * (register not in defined[predecessor])
        return [live[block.number] for block in blocks]

    def _accesses(self, instruction: MachineInstruction) -> tuple[list[VirtualRegister], list[VirtualRegister]]:
        """The registers of any family that it writes, and those that it reads."""
        written, read = accesses_of(instruction)
        return self._followed(written), self._followed(read)

    def _followed(self, operands: Iterable[Operand]) -> list[VirtualRegister]:
        return [each for each in operands if isinstance(each, VirtualRegister) and each in self._families]


def _copied(instruction: MachineInstruction) -> tuple[VirtualRegister, VirtualRegister] | None:
    """The result and the source of a copy within one class of registers."""
    match instruction.name, instruction.outputs, instruction.inputs:
        case "COPY", [VirtualRegister() as result], [VirtualRegister() as source]:
            return (result, source) if result.register_class == source.register_class != "" else None
    return None


def _writes_early(instruction: MachineInstruction) -> bool:
    """Whether it may write a result before it has read all its inputs, as several statements can."""
    description = instruction.description
    if description is None:
        return instruction.name in INLINE_ASSEMBLY
    return "earlyclobber" in description.constraints or description.assembly.count(";") > 1
