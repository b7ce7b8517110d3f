"""Machine code as data for JSON. The schema is in docs/output.md."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from isel.machine.assembly import AssemblyPrinter
from isel.machine.model import (
    BlockOperand,
    FloatConstant,
    FrameSlot,
    MachineFunction,
    MachineInstruction,
    Operand,
    PhysicalRegister,
    SymbolOperand,
    VirtualRegister,
)
from isel.machine.sources import places_in
from isel.table.model import Table


def machine_document(functions: Iterable[MachineFunction], table: Table, printer: AssemblyPrinter) -> dict[str, Any]:
    def blocks(function: MachineFunction) -> list[dict[str, Any]]:
        return [
            {
                "number": block.number,
                "name": block.name,
                "successors": block.successors if block.successors is None else list(block.successors),
                "instructions": [
                    *(_instruction(each, table, printer.spell(each)) for each in block.instructions),
                    *({**_instruction(each, table, None), "dropped": True} for each in block.dropped),
                ],
            }
            for block in function.blocks
        ]

    return {
        "target": table.target,
        "llvm": table.llvm,
        "functions": [{**_heading(function), "blocks": blocks(function)} for function in functions],
    }


def _heading(function: MachineFunction) -> dict[str, Any]:
    objects = (function.stack or {}).items()
    stack = [{"number": number, "size": size, "align": alignment} for number, (size, alignment) in objects]
    return {
        "name": function.name,
        "missing": function.missing or None,
        "stack": None if function.stack is None else stack,
        "jump_tables": [{"number": number, "blocks": list(table)} for number, table in function.jump_tables.items()],
    }


def _instruction(instruction: MachineInstruction, table: Table, assembly: str | None) -> dict[str, Any]:
    origin = instruction.origin
    pattern = table.patterns[origin.pattern] if origin and origin.pattern is not None else None
    return {
        "opcode": instruction.name,
        "selected": instruction.is_selected,
        "outputs": list(map(_operand, instruction.outputs)),
        "inputs": list(map(_operand, instruction.inputs)),
        "memory": [memory.text for memory in instruction.memory],
        "assembly": assembly and assembly.strip(),
        "node": instruction.node,
        "covers": [{"id": id, "operation": name} for id, name in (origin.covered if origin else ())],
        "pattern": pattern and {"name": pattern.name, "file": pattern.place.file, "line": pattern.place.line},
        "hook": (origin and origin.hook) or None,
        "replayed": (origin and origin.replayed) or None,
        "location": _location(instruction.source),
    }


def _location(source: str) -> dict[str, Any] | None:
    location = None
    for place in reversed(places_in(source)):
        location = {**place._asdict(), "inlined_at": location}
    return location


def _operand(operand: Operand) -> dict[str, Any]:
    if isinstance(operand, int):
        return {"kind": "immediate", "value": operand}
    if isinstance(operand, VirtualRegister):
        return {"kind": "register", "number": operand.number, "class": operand.register_class, "type": operand.type}
    if isinstance(operand, PhysicalRegister):
        return {"kind": "physical-register", "name": operand.name}
    if isinstance(operand, FloatConstant):
        return {"kind": "float", "type": operand.type, "bits": f"0x{operand.bits:X}", "exact": operand.is_exact}
    if isinstance(operand, SymbolOperand):
        return {"kind": operand.kind, "name": operand.name, "offset": operand.offset, "flags": operand.target_flags}
    if isinstance(operand, BlockOperand):
        return {"kind": "block", "number": operand.number, "name": operand.name}
    if isinstance(operand, FrameSlot):
        return {"kind": "frame-index", "number": operand.number}
    return {"kind": "other", "text": operand.text}
