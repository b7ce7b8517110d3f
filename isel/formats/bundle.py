"""Compile the bundled tables from their patterns: `python -m isel.formats.bundle [NAME...]`."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import chdir
from typing import Any

from isel.formats.build import build_table
from isel.formats.compact.encode import compact
from isel.formats.encoded import EncodedTable
from isel.formats.isel_file import write_isel
from isel.support.diagnostics import IselError, Reporter
from isel.support.monitor import SILENT
from isel.support.source import bundled_path, write_atomically
from isel.table import bundled
from isel.table.description import Place
from isel.table.model import Table


def compile_bundled(name: str) -> Table:
    """The table, with places that are the same wherever isel is installed."""
    root = bundled_path("tables")
    with chdir(root):  # the current folder is searched first for includes
        table, _ = build_table(bundled.source_path(name), (), (), None, Reporter(), SILENT)
        places: dict[Place, Place] = {}
        sections = {section: _relocated(entries, root, places) for section, entries in table.sections.items()}
    return compact(EncodedTable(name, sections))


def _relocated(entries: Sequence[Any], root: str, places: dict[Place, Place]) -> Sequence[Any]:
    def moved(place: Place) -> Place:
        if place.file and place not in places:
            file = os.path.relpath(place.file, root).replace(os.sep, "/")
            places[place] = Place(bundled.PLACE_PREFIX + file, place.line)
        return places.get(place, place)

    if not entries or not hasattr(entries[0], "place"):
        return entries
    entries = [entry._replace(place=moved(entry.place)) for entry in entries]
    if hasattr(entries[0], "instantiated_at"):
        entries = [entry._replace(instantiated_at=tuple(map(moved, entry.instantiated_at))) for entry in entries]
    return entries


def main(names: Sequence[str]) -> int:
    try:
        for name in names or bundled.BUNDLED:
            if name not in bundled.BUNDLED:
                raise IselError(f"the bundled tables are {', '.join(bundled.BUNDLED)}, and '{name}' is none of them")
            table = compile_bundled(name)
            write_atomically(bundled.compiled_path(name), write_isel(table))
            print(f"{name}: {len(table.patterns):,} patterns in {table.size:,} bytes")
    except IselError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
