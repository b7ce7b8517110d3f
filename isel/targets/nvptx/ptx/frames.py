"""A function's stack slots: how they are addressed, and their room where only a bare dump is known.

Such a dump numbers the slots and gives no sizes, and passes add and remove slots, so the numbers do not follow the
IR's allocas. A slot that an access names is that alloca. Any other gets room for the largest that it could be.
"""

from __future__ import annotations

from isel.dag.machine_code import StackObject
from isel.ir.layout import Extent, NaturalLayout, power_of_two_for
from isel.ir.module import IrFunction
from isel.ir.syntax import unquote
from isel.machine.model import FrameSlot, MachineFunction, MachineInstruction, Operand, VirtualRegister
from isel.targets.nvptx.subtarget import LOCAL

_LEAST_ALIGNMENT = 8  # LLVM may raise an object's alignment to the stack's, and then add offsets with `or`
_MOST_GUESSED_ALIGNMENT = 1024


def locally_addressed(function: MachineFunction) -> set[int]:
    """After LLVM 22, the slot of an alloca stands for its local address, not its generic one. Its uses show that."""
    users: dict[Operand, list[MachineInstruction]] = {}
    for instruction in (instruction for block in function.blocks for instruction in block.instructions):
        for operand in instruction.inputs:
            if isinstance(operand, FrameSlot | VirtualRegister):
                users.setdefault(operand, []).append(instruction)
    return {slot.number for slot in users if isinstance(slot, FrameSlot) and _is_used_as_local(slot, users)}


def _is_used_as_local(slot: FrameSlot, users: dict[Operand, list[MachineInstruction]]) -> bool:
    pending: list[Operand] = [slot]
    seen = set(pending)
    while pending:
        for user in users.get(pending.pop(), ()):
            if user.name.startswith("cvta_local") or any(each.address_space == LOCAL for each in user.memory):
                return True
            if not user.memory and not user.name.startswith("cvta"):
                pending += (result for result in user.outputs if result not in seen)
                seen.update(user.outputs)
    return False


def estimated_stack(function: MachineFunction, ir: IrFunction, layout: NaturalLayout) -> dict[int, StackObject]:
    reached: dict[int, int] = {}  # the end of the furthest access
    names: dict[int, str] = {}
    alignment = _LEAST_ALIGNMENT
    unplaced = 0  # bytes stored through addresses that name nothing
    for instruction in (instruction for block in function.blocks for instruction in block.instructions):
        slot, offset = _slot_in(instruction.inputs)
        if slot is not None:
            reached.setdefault(slot, 0)
        for memory in instruction.memory:
            size = (memory.bits or 0) // 8
            number = memory.place.removeprefix("%stack.").partition(".")[0]
            if slot is None and memory.place.startswith("%stack.") and number.isdecimal() and len(number) < 10:
                slot, offset = int(number), memory.offset
            if slot is not None:
                reached[slot] = max(reached.get(slot, 0), offset + size)
                alignment = max(alignment, memory.align or 1)
                if memory.place.startswith("%ir.") and not memory.place[4:].isdecimal():
                    names[slot] = "%" + unquote(memory.place[4:])
            elif (
                memory.is_store and not memory.place and instruction.name.startswith("ST") and not memory.address_space
            ):
                unplaced += size
    if not reached:
        return {}
    objects = _objects(ir, layout)
    largest = max((extent.size for extent in objects.values()), default=0)
    alignment = max([alignment, *(extent.alignment for extent in objects.values())])
    slots = {}
    for slot, end in sorted(reached.items()):
        if known := objects.get(names.get(slot, "")):
            slots[slot] = StackObject(max(known.size, end, 1), alignment)
        else:  # a temporary for a vector is aligned to its size
            guessed = min(power_of_two_for(end + unplaced), _MOST_GUESSED_ALIGNMENT)
            slots[slot] = StackObject(max(largest, end + unplaced, 1), max(alignment, guessed))
    return slots


def _slot_in(operands: tuple[object, ...]) -> tuple[int | None, int]:
    for operand, following in zip(operands, (*operands[1:], 0), strict=False):
        if isinstance(operand, FrameSlot):
            return operand.number, following if isinstance(following, int) else 0
    return None, 0


def _objects(ir: IrFunction, layout: NaturalLayout) -> dict[str, Extent]:
    """The allocas, and the copies of arguments passed by value."""
    objects = {}
    for alloca in ir.body.allocas:
        size, alignment, _ = layout.extent(alloca.type)
        objects[alloca.name] = Extent(size * (alloca.length or 1), max(alignment, alloca.alignment))
    for argument in ir.arguments:
        if argument.by_value is not None:
            size, alignment, _ = layout.extent(argument.by_value)
            stated = argument.attributes.get("align", "")
            objects[f"%{argument.name}"] = Extent(size, max(alignment, int(stated) if stated.isdecimal() else 1))
    return objects
