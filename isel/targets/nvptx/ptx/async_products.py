"""Keeps the operands of asynchronous matrix products ahead of their fence.

PTX wants a `wgmma.fence` between the writing of a register and a `wgmma.mma_async` that reads it. No edge of the DAG
says so: LLVM keeps to it by following the order of the source, while isel computes each value just before its use.
"""

from __future__ import annotations

from isel.machine.inline_assembly import accesses_of
from isel.machine.model import COPY, IMPLICIT_DEF, INLINE_ASSEMBLY, MachineInstruction, Operand, SymbolOperand

_EFFECTS = frozenset({"mayLoad", "mayStore", "hasSideEffects", "isConvergent", "isCall", "isTerminator"})


def with_operands_before_fences(code: list[MachineInstruction]) -> list[MachineInstruction]:
    """Between a fence and its `wgmma.commit_group`, whatever has no effect and can go before the fence does."""
    placed: list[MachineInstruction] = []
    fenced: list[MachineInstruction] = []
    written: set[Operand] = set()  # since the fence
    for instruction in code:
        text = _text_of(instruction)
        if not fenced and "wgmma.fence" not in text:
            placed.append(instruction)
        elif "wgmma.commit_group" in text:
            placed += *fenced, instruction
            fenced, written = [], set()
        elif _is_pure(instruction) and written.isdisjoint(instruction.inputs):
            placed.append(instruction)
        else:
            fenced.append(instruction)
            written.update(accesses_of(instruction)[0])
    return placed + fenced


def _text_of(instruction: MachineInstruction) -> str:
    if instruction.description is not None:
        return instruction.description.assembly
    first = instruction.inputs[0] if instruction.name in INLINE_ASSEMBLY and instruction.inputs else None
    return first.name if isinstance(first, SymbolOperand) else ""


def _is_pure(instruction: MachineInstruction) -> bool:
    if instruction.description is None:
        return instruction.name in (COPY, IMPLICIT_DEF)
    return bool(instruction.outputs) and _EFFECTS.isdisjoint(instruction.description.flags)
