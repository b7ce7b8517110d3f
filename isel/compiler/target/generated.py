"""What TableGen's other back ends write for a target's C++: enumerations, searchable tables and instruction maps.

Each part is `name=JSON`, so that only those which the C++ asks for are ever decoded.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from isel.compiler.target.fields import listed
from isel.compiler.target.target import Target
from isel.compiler.versions import numeric_order
from isel.support.diagnostics import IselError
from isel.tablegen.records import Record, RecordSet
from isel.tablegen.values import Bits, Value


def generated_parts(target: Target) -> tuple[str, ...]:
    parts = []
    for make in (_instructions, _registers, _subtarget, _enumerations, _searchable_tables, _instruction_maps):
        with suppress(IselError):  # the matcher does not need these records, and what is missing is unknown
            parts += [f"{name}={json.dumps(content, separators=(',', ':'))}" for name, content in make(target)]
    return tuple(parts)


_Parts = Iterator[tuple[str, Any]]


def _plain(value: Value) -> Any:
    """A def is its name in a list of one, and a list is itself in a list of two."""
    if isinstance(value, Bits):
        return value.value
    if isinstance(value, Record):
        return [value.name]
    if isinstance(value, tuple):
        return ["list", list(map(_plain, value))]
    return value if isinstance(value, (int, str)) else None


def _instructions(target: Target) -> _Parts:
    own = [it for it in target.records.derived("Instruction") if it.get("Namespace") != "TargetOpcode"]
    own.sort(key=lambda it: (not it.get("isPseudo"), it.name))
    yield "namespace", own[0].get("Namespace") if own else target.record.name
    yield "instructions", [it.name for it in own]
    yield "instruction flags", [_plain(it.get("TSFlags", 0)) for it in own]


def _registers(target: Target) -> _Parts:
    registers = target.registers.registers
    yield "registers", [it.name for it in registers]
    yield "register encodings", [_plain(it.record.get("HWEncoding", 0)) for it in registers]
    yield "subregisters", [[it.name, it.get("Offset"), it.get("Size")] for it in target.subregister_numbers]
    yield "subregister count", len(target.subregisters) + 1
    holders = {name: f"{sum(1 << number for number in parts):x}" for name, parts in target.subregisters.items()}
    yield "subregister holders", holders
    rows = []
    for it in target.classes_in_order:
        flags, is_allocatable = _plain(it.origin.get("TSFlags", 0)), bool(it.origin.get("isAllocatable", True))
        is_by_mode = bool(it.origin.get("RegInfos"))
        rows.append(
            [it.name, f"{it.registers:x}", None if is_by_mode else it.sizes[0], it.sizes[1], flags, is_allocatable]
        )
    yield "register classes", rows


def _subtarget(target: Target) -> _Parts:
    def flags(processor: Record, field: str) -> list[str]:
        return [it.string("Name") for it in listed(processor, field)]

    processors = target.records.derived("Processor")
    models = {it.string("Name"): it.record("SchedModel") for it in processors}
    numbers = {it: {name: value for name, value in it.fields() if isinstance(value, int)} for it in models.values()}
    yield "scheduling models", {name: numbers[model] for name, model in models.items()}
    yield "processors", {it.string("Name"): [flags(it, "Features"), flags(it, "TuneFeatures")] for it in processors}


def _members(records: RecordSet, table: Record) -> list[Record]:
    members = records.derived(table.string("FilterClass"))
    if field := table.get("FilterClassField"):
        members = [it for it in members if it.get(field)]
    return sorted(members, key=lambda it: numeric_order(it.name))


def _enumerations(target: Target) -> _Parts:
    """The C++ chooses the namespace of each, so a name that two of them give different values is left out."""
    values: dict[str, set[Any]] = {}
    for enum in target.records.derived("GenericEnum"):
        name_field, value_field = enum.get("NameField"), enum.get("ValueField")
        members = _members(target.records, enum)
        names = [it.string(name_field) if name_field else it.name for it in members]
        numbers = {name: number for number, name in enumerate(sorted(names))}
        for member, name in zip(members, names, strict=True):
            for spelling in (name, member.name):
                values.setdefault(spelling, set()).add(_plain(member[value_field]) if value_field else numbers[name])
    for member in target.records.derived("SearchableTable"):  # the older form, in which each row names its fields
        if (name_field := member.get("EnumNameField")) and (value_field := member.get("EnumValueField")):
            values.setdefault(member.string(name_field), set()).add(_plain(member[value_field]))
    yield "enumerators", {name: numbers.pop() for name, numbers in values.items() if len(numbers) == 1}


def _searchable_tables(target: Target) -> _Parts:
    lookups = {}
    for table in target.records.derived("GenericTable"):
        fields = list(table.items("Fields"))
        rows = [[_plain(it.get(field)) for field in fields] for it in _members(target.records, table)]
        code = [field for field in fields if table.get(f"TypeOf_{field}") == "code"]
        yield f"table {table.name}", {"type": table.get("CppTypeName"), "fields": fields, "code": code, "rows": rows}
        if name := table.get("PrimaryKeyName"):
            lookups[name] = [table.name, list(table.items("PrimaryKey"))]
    for index in target.records.derived("SearchIndex"):
        lookups[index.name] = [index.record("Table").name, list(index.items("Key"))]
    yield "lookups", lookups


def _instruction_maps(target: Target) -> _Parts:
    for mapping in target.records.derived("InstrMapping"):
        rows: dict[str, dict[tuple[str, ...], str]] = {}
        row_fields, column_fields = mapping.items("RowFields"), mapping.items("ColFields")
        for it in target.records.derived(mapping.string("FilterClass")):
            row = repr([_plain(it.get(field)) for field in row_fields])
            rows.setdefault(row, {})[tuple(_cell(it.get(field)) for field in column_fields)] = it.name
        key, columns = tuple(mapping.items("KeyCol")), [tuple(it) for it in mapping.items("ValueCols")]
        related = {row[key]: [row.get(column) for column in columns] for row in rows.values() if key in row}
        yield f"map {mapping.name}", {"columns": columns, "rows": related}


def _cell(value: Value) -> str:
    return value.name if isinstance(value, Record) else str(int(value) if isinstance(value, bool) else _plain(value))
