"""The operands of inline assembly: its text, metadata and flags, then groups that each start with a word of flags."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from isel.machine.model import INLINE_ASSEMBLY, MachineInstruction, Operand
from isel.support.tuples import NamedTuple

MEMORY: Final = "mem"
_KINDS = ("", "reguse", "regdef", "regdef-ec", "clobber", "imm", MEMORY, "func")
_EFFECTS = {"sideeffect": 1, "mayload": 8, "maystore": 16, "isconvergent": 32, "alignstack": 2}
_IS_INTEL = 4
_IS_TIED = 1 << 31


class Group(NamedTuple):
    """What `$0`, `$1` and so on stand for."""

    kind: str
    start: int  # among the instruction's inputs
    stop: int
    tied_to: int | None  # the earlier group whose register it must be in


def groups_in(inputs: Sequence[Operand]) -> list[Group]:
    """A word has the group's kind in bits 0 to 2, its size from bit 3, and from bit 16 the group that it is tied to."""
    groups: list[Group] = []
    position = 3
    while position < len(inputs) and isinstance(word := inputs[position], int):
        stop = min(position + 1 + (word >> 3 & 0x1FFF), len(inputs))
        other = word >> 16 & 0x7FFF
        is_tied = word & _IS_TIED and other < len(groups) and stop > position + 1
        groups.append(Group(_KINDS[word & 7], position + 1, stop, other if is_tied else None))
        position = stop
    return groups


def effects_in(inputs: Sequence[Operand]) -> list[str]:
    """By the names that machine IR prints."""
    word = inputs[2] if len(inputs) > 2 and isinstance(inputs[2], int) else 0
    effects = [name for name, bit in _EFFECTS.items() if word & bit]
    return [*effects, "inteldialect" if word & _IS_INTEL else "attdialect"]


def accesses_of(instruction: MachineInstruction) -> tuple[Sequence[Operand], Sequence[Operand]]:
    """What any instruction writes, and what it reads. Inline assembly has its results among its inputs."""
    inputs = instruction.inputs
    if instruction.name not in INLINE_ASSEMBLY:
        return instruction.outputs, inputs
    written: list[Operand] = []
    read: list[Operand] = []
    for kind, start, stop, _ in groups_in(inputs):
        (written if kind.startswith("regdef") else read).extend(inputs[start:stop])
    return written, read
