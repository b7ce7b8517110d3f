"""The file that a table comes from."""

from __future__ import annotations

import os
from collections.abc import Sequence

from isel.formats import places
from isel.formats.isel_file import read_isel
from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple
from isel.table.model import Table


class Source(NamedTuple):
    """A table's file, and how to read it."""

    name: str  # for messages
    path: str
    data: bytes
    include_dirs: tuple[str, ...]
    defines: tuple[str, ...]
    llvm: int | None

    def stored_names(self, paths: Sequence[str]) -> dict[str, str]:
        """Of this file and those that it includes. A pipe has no name that lasts."""
        return places.stored_names(paths, self.include_dirs) if os.path.isfile(self.path) else {self.path: "<stdin>"}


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


def beside_its_sources(table: Table, source: Source) -> Table:
    """The table of an .isel file, whose source files are looked for in its folder and in the include folders."""
    if source.name != source.path:  # bundled, or standard input
        return table
    return places.with_paths(table, places.search([os.path.dirname(source.path), *source.include_dirs]))
