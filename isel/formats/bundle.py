"""Compile the bundled tables from their patterns: `python -m isel.formats.bundle [NAME...]`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import chdir

from isel.formats import places
from isel.formats.build import build_table
from isel.formats.compact.encode import compact
from isel.formats.isel_file import write_isel
from isel.support.diagnostics import IselError, Reporter
from isel.support.monitor import SILENT
from isel.support.source import bundled_path, write_atomically
from isel.table import bundled
from isel.table.model import Table


def compile_bundled(name: str) -> Table:
    with chdir(bundled_path("tables")):  # the current folder is searched first for includes
        built = build_table(bundled.source_path(name), (), (), None, Reporter(), SILENT)
        return compact(places.for_storing(built.table, places.stored_names(list(built.digests), ())))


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
