"""The file that a table comes from."""

from __future__ import annotations

from typing import NamedTuple

from isel.formats.isel_file import read_isel
from isel.support.diagnostics import IselError, Location
from isel.table.model import Table


class Source(NamedTuple):
    """A table's file, and how to read it."""

    name: str  # for messages
    path: str
    data: bytes
    include_dirs: tuple[str, ...]
    defines: tuple[str, ...]
    llvm: int | None


def open_stored(source: Source) -> Table:
    """The table of an .isel file."""
    table = read_isel(source.data, source.name)
    if source.llvm is None or source.llvm == table.llvm:
        return table
    first, _, last = table.header.versions.partition(" to ")
    if not first <= str(source.llvm) <= last:
        cause = f"this table is from LLVM {table.header.versions or table.llvm}, not from LLVM {source.llvm}"
        raise IselError(cause, Location(source.name))
    return table.as_version(source.llvm)
