"""A target, as far as it can be read without looking at a pattern."""

from __future__ import annotations

from functools import cached_property

from isel.compiler.target.class_numbers import RegisterSet, classes_in_order
from isel.compiler.target.intrinsics import read_intrinsics
from isel.compiler.target.registers import RegisterFile
from isel.compiler.target.subregisters import subregisters_by_index
from isel.compiler.target.typesets import TypeSet, TypeUniverse
from isel.compiler.versions import Dialect, numeric_order
from isel.support.diagnostics import IselError, Location, Note
from isel.tablegen.records import Record, RecordSet


class Target:
    def __init__(self, records: RecordSet, dialect: Dialect) -> None:
        self.records = records
        self.dialect = dialect
        self.record = _only_target(records)
        self.universe = TypeUniverse(records, dialect)
        self.registers = RegisterFile(records, self.universe, dialect)
        self.intrinsics = read_intrinsics(records, self.universe)
        self._register_types: dict[Record, TypeSet] = {}

    def required(self, name: str) -> Record:
        if name not in self.records.defs:
            raise self.record.error(f"this target needs a def '{name}': include \"llvm/Target/Target.td\"")
        return self.records.defs[name]

    def register_types(self, register: Record) -> TypeSet:
        if register not in self._register_types:
            self._register_types[register] = self.registers.types_of(register)
        return self._register_types[register]

    @cached_property
    def class_numbers(self) -> dict[Record, int]:
        return {it.origin: number for number, it in enumerate(self.classes_in_order) if it.is_declared}

    @cached_property
    def classes_in_order(self) -> list[RegisterSet]:
        return classes_in_order(self.registers, self.subregisters, self.universe)

    @cached_property
    def subregisters(self) -> dict[str, dict[int, int]]:
        return subregisters_by_index(self.registers.registers, list(self.subregister_numbers))

    @cached_property
    def subregister_numbers(self) -> dict[Record, int]:
        indexes = sorted(self.records.derived("SubRegIndex"), key=lambda index: numeric_order(index.name))
        return {index: number for number, index in enumerate(indexes, 1)}


def _only_target(records: RecordSet) -> Record:
    targets = records.derived("Target")
    if not targets:
        where = Location(records.files[0].path) if records.files else None
        raise IselError("there is no target: add a def of class Target, such as `def MyTarget : Target`", where)
    if len(targets) > 1:
        other = Note(f"'{targets[0].name}' is the other", targets[0].location)
        raise IselError(f"'{targets[1].name}' is a second def of class Target", targets[1].location, [other])
    return targets[0]
