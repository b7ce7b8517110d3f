"""Turns phis into copies, without adding a block.

Each predecessor writes a phi's register just before its branches. That is wrong where the old value is still wanted on
another way out of the predecessor (the lost copy, on a critical edge) or by a branch. Such a phi gets a register of its
own for the predecessors to write, and its block starts by copying from that:

    loop: %a = PHI %x, entry, %b, loop           loop: %a = COPY %t
          %b = ADD %a, 1                               %b = ADD %a, 1
          branch to loop or exit                       %t = COPY %b
    exit: return %a                                    branch to loop or exit

The copies that end a block all happen at once, so they are put in an order that reads each register before it is
overwritten, and a cycle (the swap) goes through a temporary.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

from isel.machine.model import (
    COPY,
    PHI,
    BlockOperand,
    MachineFunction,
    MachineInstruction,
    Operand,
    VirtualRegister,
)


def without_phis(function: MachineFunction) -> MachineFunction:
    phis = [(block.number, each) for block in function.blocks for each in block.instructions if each.name == PHI]
    if not phis:
        return function
    registers = list(function.registers)
    numbers = count(1 + max(register.number for register in registers))

    def temporary(like: VirtualRegister) -> VirtualRegister:
        registers.append(VirtualRegister(next(numbers), like.type, like.register_class))
        return registers[-1]

    liveness = _Liveness(function, phis)
    first: dict[int, list[MachineInstruction]] = {}
    last: dict[int, dict[VirtualRegister, Operand]] = {}
    for number, phi in phis:
        result = written = _result(phi)
        if any(value is not result and liveness.is_wanted_after(result, origin) for value, origin in _incoming(phi)):
            written = temporary(result)
            first.setdefault(number, []).append(_copy(result, written))
        for value, origin in _incoming(phi):
            last.setdefault(origin, {})[written] = value

    blocks = []
    for block in function.blocks:
        code = [each for each in block.instructions if each.name != PHI]
        end = _first_branch(code)
        code[end:end] = _in_sequence(last.get(block.number, {}), temporary)
        blocks.append(block._replace(instructions=first.get(block.number, []) + code))
    return function._replace(blocks=blocks, registers=registers)


def _in_sequence(
    copies: dict[VirtualRegister, Operand], temporary: Callable[[VirtualRegister], VirtualRegister]
) -> Iterator[MachineInstruction]:
    """`copies` gives the source of each destination."""
    waiting = {destination: source for destination, source in copies.items() if destination is not source}
    readers = Counter(waiting.values())
    for destination in list(waiting):
        while destination in waiting and not readers[destination]:
            source = waiting.pop(destination)
            yield _copy(destination, source)
            readers[source] -= 1
            destination = source if isinstance(source, VirtualRegister) else destination
    for start in list(waiting):  # only cycles are left
        if start in waiting:
            saved, destination = temporary(start), start
            yield _copy(saved, start)
            while (source := waiting.pop(destination)) is not start:
                assert isinstance(source, VirtualRegister)
                yield _copy(destination, source)
                destination = source
            yield _copy(destination, saved)


class _Liveness:
    """Where the results of phis are still wanted. A set of them is an integer, with a bit for each."""

    def __init__(self, function: MachineFunction, phis: list[tuple[int, MachineInstruction]]) -> None:
        self._bits: dict[Operand, int] = {_result(phi): 1 << index for index, (_, phi) in enumerate(phis)}
        blocks = {block.number: block for block in function.blocks}
        read = {number: self._read_by(block.instructions) for number, block in blocks.items()}
        defined = dict.fromkeys(blocks, 0)
        for number, phi in phis:
            defined[number] |= self._bits[_result(phi)]
            for value, block in _incoming(phi):
                read[block] = read.get(block, 0) | self._bits.get(value, 0)
        predecessors: dict[int, list[int]] = {}
        for number, each in blocks.items():
            for successor in each.successors or ():
                predecessors.setdefault(successor, []).append(number)
        self._wanted_after = dict.fromkeys(blocks, 0)
        pending = dict.fromkeys(blocks)
        while pending:
            number, _ = pending.popitem()
            on_entry = (read[number] | self._wanted_after[number]) & ~defined[number]
            for predecessor in predecessors.get(number, ()):
                if on_entry & ~self._wanted_after[predecessor]:
                    self._wanted_after[predecessor] |= on_entry
                    pending[predecessor] = None
        for number, each in blocks.items():
            self._wanted_after[number] |= self._read_by(each.instructions[_first_branch(each.instructions) :])

    def is_wanted_after(self, register: VirtualRegister, block: int) -> bool:
        """Whether a branch of the block reads it, or code that may follow does before its phi runs again."""
        return bool(self._wanted_after.get(block, 0) & self._bits[register])

    def _read_by(self, code: list[MachineInstruction]) -> int:
        bits = 0
        for instruction in code:
            for operand in instruction.inputs if instruction.name != PHI else ():
                bits |= self._bits.get(operand, 0)
        return bits


def _first_branch(code: list[MachineInstruction]) -> int:
    return next((index for index, instruction in enumerate(code) if instruction.is_terminator), len(code))


def _result(phi: MachineInstruction) -> VirtualRegister:
    (result,) = phi.outputs
    assert isinstance(result, VirtualRegister)
    return result


def _incoming(phi: MachineInstruction) -> Iterator[tuple[Operand, int]]:
    for value, block in zip(phi.inputs[::2], phi.inputs[1::2], strict=True):
        assert isinstance(block, BlockOperand)
        assert block.number is not None
        yield value, block.number


def _copy(destination: VirtualRegister, source: Operand) -> MachineInstruction:
    return MachineInstruction(COPY, (destination,), (source,))
