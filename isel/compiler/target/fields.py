"""Small readers for records. A field that only some versions of LLVM declare is optional."""

from __future__ import annotations

from collections.abc import Iterator

from isel.table.description import Place
from isel.tablegen.records import Record
from isel.tablegen.spelling import brief
from isel.tablegen.values import Dag


def listed(record: Record, field: str) -> tuple[Record, ...]:
    """The defs in an optional list."""
    return record.records(field) if record.get(field) else ()


def property_names(record: Record) -> tuple[str, ...]:
    return tuple([item.name for item in listed(record, "Properties")])


def place_of(record: Record) -> Place:
    return Place(*record.location[:2])


def qualified(record: Record, name: str) -> str:
    """`name` in the record's C++ namespace."""
    namespace = record.get("Namespace")
    return f"{namespace}::{name}" if namespace else name


def operand_list(instruction: Record, field: str) -> Iterator[tuple[Record, str]]:
    operands = instruction.dag(field)
    for value, name in zip(operands.args, operands.names, strict=True):
        record = value.operator if isinstance(value, Dag) else value  # a dag also names the operand's parts
        if not isinstance(record, Record):
            raise instruction.error(f"{brief(value)} in the {field} of '{instruction.name}' is not an operand")
        yield record, name or ""
