"""Compile the bundled tables from their patterns: `python -m isel.formats.bundle [NAME...]`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import chdir

from isel.formats import build, places
from isel.formats.compact.encode import compact
from isel.formats.isel_file import write_isel
from isel.formats.source import Source
from isel.support.diagnostics import IselError, Reporter
from isel.support.monitor import SILENT
from isel.support.source import bundled_path, write_atomically
from isel.table import bundled
from isel.table.model import Table


def compile_bundled(name: str) -> Table:
    with chdir(bundled_path("tables")):  # the current folder is searched first for includes
        path = bundled.source_path(name)
        source = Source(path, path, b"", (), (), None)
        records = build.read_records(source, Reporter(), SILENT)
        table = build.encoded(build.compiled(records, source, SILENT), source)
        return compact(places.for_storing(table, places.stored_names([file.path for file in records.files], ())))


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
