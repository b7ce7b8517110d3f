"""What TableGen writes about instructions: MCInstrDesc, named operands, instruction maps and searchable tables."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from isel.cxx.kinds import Braces
from isel.cxx.library.containers import Vector
from isel.cxx.modelled import spelled
from isel.cxx.places import Fixed, Pointer
from isel.cxx.values import (
    U16,
    U32,
    U64,
    CxxValue,
    Object,
    Unknown,
    UnknownError,
    Unnumbered,
    instance,
    integer,
    smallest_int,
)
from isel.select.cxx.environment import Environment
from isel.select.cxx.target.registers import Registers
from isel.table.description import Instruction, Operand

_FLAGS = (
    *("mayLoad", "mayStore", "mayRaiseFPException", "isCall", "isBranch", "isReturn", "isTerminator", "isPseudo"),
    *("isCommutable", "isCompare", "isPredicable", "isConvergent"),
)


class Record(Object):
    """A struct that TableGen fills in."""

    def __init__(self, fields: Mapping[str, CxxValue]) -> None:
        self._fields = fields

    def field(self, name: str) -> Any:
        return self._fields.get(name, NotImplemented)


class Description(Object):
    classes = ("MCInstrDesc",)
    is_handle = True

    def __init__(self, env: Environment, registers: Registers, opcode: CxxValue) -> None:
        self._env = env
        self._registers = registers
        self.opcode = integer(opcode)

    @cached_property
    def instruction(self) -> Instruction:
        symbol = self._env.numbering.instruction_symbol(self.opcode)
        found = self._env.table.instruction(symbol)
        if found is None:
            raise UnknownError(f"the table does not describe {symbol}")
        return found

    @cached_property
    def operands(self) -> Sequence[tuple[str, Operand, str]]:
        """For each machine operand: its name if it has one, the operand that it is a part of, and its own record."""
        listed = [*self.instruction.outputs, *self.instruction.inputs]
        parts = [(it, index, part) for it in listed for index, part in enumerate(it.parts or [(it.record, "")])]
        return [(name if index else it.name, it, record) for it, index, (record, name) in parts]

    def position(self, name: str) -> int:
        return next((index for index, operand in enumerate(self.operands) if operand[0] == name), -1)

    def _register_class(self, operand: Operand, record: str) -> CxxValue:
        found = self._registers.by_name.get(operand.register_class or record)
        if found is None and (operand.parts or "ptr_rc" in record):
            return Unknown(f"the table does not give the register class of ${operand.name}")
        return -1 if found is None else found.id

    def operand_infos(self) -> Vector:
        return Vector([Record({"RegClass": self._register_class(it, record)}) for _, it, record in self.operands])

    def tied_to(self, index: CxxValue, constraint: CxxValue) -> CxxValue:
        if integer(constraint):
            return Unknown("only the constraint TIED_TO is modelled")
        for names in re.findall(r"\$(\w+)\s*=\s*\$(\w+)", self.instruction.constraints):
            first, second = sorted(map(self.position, names))
            if second == integer(index):
                return first
        return -1

    def field(self, name: str) -> Any:
        match name:
            case "TSFlags":
                flags = self._env.numbering.instruction_flags(self.opcode)
                return Unknown("the table does not give the TSFlags") if flags is None else U64.of(flags)
            case "OpInfo":
                return self.operand_infos()
            case "Opcode" | "NumOperands" | "NumDefs":
                return self.methods["get" + name](self)
        return NotImplemented


Description.methods = spelled(
    {
        "getOpcode": lambda it: U32(it.opcode),
        "getNumOperands": lambda it: U32(len(it.operands)),
        "getNumDefs": lambda it: U32(len(it.instruction.outputs)),
        "getNumImplicitDefs": lambda it: U32(len(it.instruction.implicit_defs)),
        "operands": Description.operand_infos,
        "getOperandConstraint": Description.tied_to,
        "isVariadic": lambda it: "variadic" in it.instruction.flags,
        "hasUnmodeledSideEffects": lambda it: "hasSideEffects" in it.instruction.flags,
        **{flag: lambda it, flag=flag: flag in it.instruction.flags for flag in _FLAGS},
    }
)


class Generated:
    """The names that only TableGen's output defines."""

    def __init__(self, env: Environment) -> None:
        self._env = env
        self._numbering = env.numbering
        self.registers = Registers(env)
        self._descriptions: dict[int, Description] = {}

    def description(self, opcode: CxxValue) -> Description:
        number = integer(opcode)
        return self._descriptions.setdefault(number, Description(self._env, self.registers, number))

    @cached_property
    def _features(self) -> Mapping[str, int]:
        return {feature.name: number for number, feature in enumerate(self._env.table.features)}

    def constant(self, name: str) -> CxxValue:
        """None if there is none of that name."""
        numbering, (space, _, last) = self._numbering, name.rpartition("::")
        if space in (numbering.namespace, "TargetOpcode", self._env.table.target):
            for find in (numbering.instruction_number, self.registers.constant, self._features.get):
                if (found := find(last)) is not None:
                    return found
        if name == f"{self._env.table.target}SubRegIdxRanges":
            rows = self.registers.indexes
            return Vector([Record({"Offset": U16.of(offset), "Size": U16.of(size)}) for _, offset, size in rows])
        return Unnumbered(name) if space.endswith("OpName") else numbering.invented_opcode(name)

    def enumerator(self, name: str) -> CxxValue:
        """Of a GenericEnum, which the C++ may include in any namespace."""
        return (self._numbering.generated("enumerators") or {}).get(name.rpartition("::")[2])

    def function(self, name: str) -> Callable[..., Any] | None:
        last = name.rpartition("::")[2]
        if last == "getNamedOperandIdx":
            return self._named_operand
        if mapping := self._numbering.generated(f"map {last}"):
            return lambda opcode, *column: self._related(mapping, opcode, *column)
        if lookup := (self._numbering.generated("lookups") or {}).get(last):
            return _Lookup(self, self._numbering.generated(f"table {lookup[0]}"), lookup[1]).find
        return None

    def _named_operand(self, opcode: CxxValue, name: CxxValue) -> int:
        description = self.description(opcode)
        is_listed = "UseNamedOperandTable" in description.instruction.flags
        return description.position(instance(name, Unnumbered).name.rpartition("::")[2]) if is_listed else -1

    def _related(self, mapping: Mapping[str, Any], opcode: CxxValue, column: CxxValue = None) -> CxxValue:
        row = mapping["rows"].get(self._numbering.instruction_symbol(opcode).rpartition("::")[2])
        if row is None:
            return -1
        if isinstance(column, Unnumbered):
            names = [values[0] for values in mapping["columns"]]
            column = next((index for index, name in enumerate(names) if column.name.endswith("_" + name)), column)
        name = row[0 if column is None else integer(column)]
        return 0xFFFF if name is None else self._numbering.instruction_number(name)

    def cell(self, value: Any) -> CxxValue:
        """A field of a searchable table."""
        if isinstance(value, list) and len(value) == 2:
            return Braces([self.cell(item) for item in value[1]])
        if isinstance(value, list):
            name = value[0]
            found = self._numbering.instruction_number(name)
            value = self.enumerator(name) if found is None else found
            if value is None and name.startswith("int_"):
                return self._env.constant("Intrinsic::" + name[4:])
        if value is None:
            return Unknown("isel cannot read a field of a searchable table")
        return smallest_int(value) if isinstance(value, int) else value


class _Lookup:
    def __init__(self, generated: Generated, table: Mapping[str, Any], keys: Sequence[str]) -> None:
        self._generated = generated
        self._table = table
        self._columns = [table["fields"].index(key) for key in keys]

    @cached_property
    def _rows(self) -> Mapping[tuple[CxxValue, ...], Sequence[Any]]:
        rows = self._table["rows"][::-1]
        return {tuple(_key(self._generated.cell(row[column])) for column in self._columns): row for row in rows}

    def find(self, *keys: CxxValue) -> CxxValue:
        row, table = self._rows.get(tuple(map(_key, keys))), self._table
        if row is None:
            return None
        cells = {name: self._generated.cell(value) for name, value in zip(table["fields"], row, strict=True)}
        cells |= {name: Unknown(f"the field {name} of a searchable table is code") for name in table["code"]}
        return Pointer(Fixed(Record(cells)))


def _key(value: CxxValue) -> CxxValue:
    return value.upper() if isinstance(value, str) else integer(value)
