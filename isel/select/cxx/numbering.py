"""The numbers that the C++ has for opcodes, instructions and registers, which a DAG holds as names.

Without a checkout they have no numbers, and stay names in the C++ too.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from isel.cxx.modelled import spelled
from isel.cxx.run.program import Program
from isel.cxx.text import entries
from isel.cxx.values import U32, CxxValue, Unknown, UnknownError, Unnumbered, integer
from isel.dag.nodes import Node
from isel.dag.opcodes import folded
from isel.support.source import read_text
from isel.table.model import Table

# LLVM's enumeration of opcodes includes generated files, so isel says where it ends. Only the order matters.
BUILTIN_OP_END = 1000
_FIRST_INVENTED = {True: 700, False: 5000}  # for generic opcodes, and for the target's
_VIRTUAL = 1 << 31
_MARKER = r"FIRST_\w+|LAST_\w+|\w+_(?:BEGIN|END)_?"


class Register(U32):
    methods: ClassVar[Mapping[str, Callable[..., Any]]] = spelled(
        {
            "isVirtual": lambda register: register >= _VIRTUAL,
            "isPhysical": lambda register: 0 < register < _VIRTUAL,
            "isValid": lambda register: register != 0,
            "id asMCReg": lambda register: register,
        }
    )


class Numbering:
    def __init__(self, table: Table, program: Program) -> None:
        self._table = table
        self._program = program
        self._parts: dict[str, Any] = {}
        self._invented: dict[str, int] = {}
        self._opcodes: dict[str, CxxValue] = {}

    @cached_property
    def _encoded_parts(self) -> Mapping[str, str]:
        return {part[: part.index("=")]: part for part in self._table.generated} if self._program.index else {}

    def generated(self, name: str) -> Any:
        """A part of `isel.compiler.target.generated`, or None."""
        if name not in self._parts:
            encoded = self._encoded_parts.get(name)
            self._parts[name] = encoded and json.loads(encoded[len(name) + 1 :])
        return self._parts[name]

    @cached_property
    def namespace(self) -> str:
        return str(self.generated("namespace") or self._table.target)

    # Opcodes

    @cached_property
    def _enumerated(self) -> Mapping[str, int]:
        """The opcodes that the C++ lists, whatever their enumeration is called. The markers of ranges come first."""
        program, found = self._program, dict[str, int]()
        starts = [*program.entries("NodeType"), *program.entries("FIRST_NUMBER"), *program.entries("OP_BEGIN")]
        for entry in starts:
            if entry.scope.endswith("ISD") and entry.kind in (entries.ENUM, entries.ENUMERATOR):
                values = program.enumerators(entry).items()
                found |= {f"{entry.scope}::{name}": int(value) for name, value in values if isinstance(value, int)}
        return dict(sorted(found.items(), key=lambda item: not re.fullmatch(_MARKER, item[0].partition("::")[2])))

    @cached_property
    def _opcode_names(self) -> dict[int, str]:
        used = [name for name in self._table.opcode_pool if name in self._enumerated]
        return {self._enumerated[name]: name for name in (*self._enumerated, *used)}

    @cached_property
    def _by_folded_name(self) -> Mapping[tuple[bool, str], str]:
        names = {*self._enumerated, *self._operators}
        return {(name.startswith("ISD::"), folded(name)): name for name in sorted(names)}

    def opcode_for(self, printed: str) -> str | None:
        """Of a name without a namespace. One in capitals is a target's own, if the target has such an opcode."""
        found = (
            self._by_folded_name.get((is_generic, folded(printed))) for is_generic in (not printed.isupper(), True)
        )
        return next(filter(None, found), None)

    def invented_opcode(self, name: str) -> CxxValue:
        """A number for an opcode that a generated file defines, or None if the name is none."""
        space, _, last = name.rpartition("::")
        if not space.endswith("ISD") or "::" in space or not last.isidentifier():
            return None
        if name in self._enumerated:  # from a file that the enumeration includes
            return self._enumerated[name]
        if name not in self._invented:
            is_listed = sum(known.startswith(space + "::") for known in self._enumerated) > 3
            if is_listed and name not in self._operators and not name.startswith("ISD::VP_"):
                return None
            self._invented[name] = _FIRST_INVENTED[space == "ISD"] + len(self._invented) % 300
            self._invented[name] += 0 if space == "ISD" else len(self._invented) // 300 * 300
            self._opcode_names[self._invented[name]] = name
        return self._invented[name]

    @cached_property
    def _operators(self) -> frozenset[str]:
        return frozenset(operator.symbol for operator in self._table.operators)

    def opcode_of(self, node: Node) -> CxxValue:
        if not self._program.index:
            return Unnumbered("machine " + node.name if node.is_machine else node.opcode)
        if node.is_machine:
            return U32.of(~integer(self.instruction_of(node)))
        if node.opcode not in self._opcodes:
            number = self._enumerated.get(node.opcode) or self.invented_opcode(node.opcode)
            unknown = Unknown(f"the C++ has no opcode that a dump prints as {node.name}")
            self._opcodes[node.opcode] = U32(number) if isinstance(number, int) else unknown
        return self._opcodes[node.opcode]

    def opcode_name(self, value: CxxValue) -> str:
        return (
            value.name if isinstance(value, Unnumbered) else _known(self._opcode_names.get(integer(value)), "an opcode")
        )

    # Instructions

    @cached_property
    def _generic_instructions(self) -> tuple[list[str], dict[str, str]]:
        """Those of every target in order, and other names for some of them."""
        path = os.path.join(self._table.checkout[0], "include", "llvm", "Support", "TargetOpcodes.def")
        text = read_text(path) if os.path.isfile(path) else ""
        markers = re.findall(r"(?m)^ *HANDLE_TARGET_OPCODE_MARKER\((\w+),\s*(\w+)", text)
        return re.findall(r"(?m)^ *HANDLE_TARGET_OPCODE\(\s*(\w+)", text), dict(markers)

    @cached_property
    def _instructions(self) -> list[str]:
        return [*self._generic_instructions[0], *(self.generated("instructions") or ())]

    @cached_property
    def _instruction_numbers(self) -> Mapping[str, int]:
        numbers = {name: number for number, name in enumerate(self._instructions)}
        markers = {marker: numbers[name] for marker, name in self._generic_instructions[1].items() if name in numbers}
        ends = {"GENERIC_OP_END": len(self._generic_instructions[0]) - 1, "INSTRUCTION_LIST_END": len(numbers)}
        return numbers | markers | ends

    def instruction_number(self, name: str) -> int | None:
        return self._instruction_numbers.get(name)

    def instruction_of(self, node: Node) -> CxxValue:
        if not self._program.index:
            return Unnumbered(node.opcode)
        return U32(_known(self.instruction_number(node.name), f"the instruction {node.name}"))

    def instruction_symbol(self, value: CxxValue) -> str:
        if isinstance(value, Unnumbered):
            raise UnknownError(f"the table has no instruction {value.name}")
        number = integer(value)
        name = _known(self._instructions[number] if 0 <= number < len(self._instructions) else None, "an instruction")
        return f"{'TargetOpcode' if number < len(self._generic_instructions[0]) else self.namespace}::{name}"

    def instruction_flags(self, number: int) -> int | None:
        """TSFlags."""
        own = number - len(self._generic_instructions[0])
        return self.generated("instruction flags")[own] if own >= 0 else 0

    # Registers

    @cached_property
    def registers(self) -> list[str]:
        return ["NoRegister", *(self.generated("registers") or ())]

    @cached_property
    def register_numbers(self) -> Mapping[str, int]:
        return {name: number for number, name in enumerate(self.registers)} | {"NUM_TARGET_REGS": len(self.registers)}

    @cached_property
    def _printed_registers(self) -> Mapping[str, int]:
        return {f"${name.lower()}": number for number, name in enumerate(self.registers)} | {"$noreg": 0}

    def register(self, printed: str) -> Register:
        if printed[1:].isdecimal() and printed.startswith("%"):
            return Register.of(_VIRTUAL + int(printed[1:]))
        return Register(_known(self._printed_registers.get(printed), f"the register {printed}"))

    def printed_register(self, value: CxxValue) -> str:
        if isinstance(value, Unnumbered) and not self._program.index:
            return value.name
        number = integer(value)
        if number >= _VIRTUAL:
            return f"%{number - _VIRTUAL}"
        return (
            _known(self.registers[number] if 0 <= number < len(self.registers) else None, "a register")
            if number
            else ""
        )


def _known(found: Any, what: str) -> Any:
    if found is None:
        raise UnknownError(f"isel does not know the number that the C++ has for {what}")
    return found
