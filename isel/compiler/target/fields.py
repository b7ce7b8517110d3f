"""Small readers for records. A field that only some versions of LLVM declare is optional."""

from __future__ import annotations

from isel.table.description import Place
from isel.tablegen.records import Record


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
