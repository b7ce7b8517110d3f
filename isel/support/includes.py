"""Where a TableGen `include` is looked for. The cache repeats the search without reading any TableGen."""

from __future__ import annotations

import os
from collections.abc import Iterable

from isel.support.source import bundled_path
from isel.support.tuples import NamedTuple
from isel.support.watching import depends_on


class Include(NamedTuple):
    includer: str  # the path of the file that has the statement
    name: str  # as the statement gives it
    path: str  # where it was found


def places_to_look(name: str, includer: str, include_dirs: Iterable[str]) -> list[str]:
    folders = ["", *include_dirs, os.path.dirname(includer), bundled_path("tables"), bundled_path("tables", "prelude")]
    return [os.path.join(folder, name) for folder in folders]


def find_include(name: str, includer: str, include_dirs: Iterable[str]) -> str | None:
    for path in places_to_look(name, includer, include_dirs):
        depends_on(path)  # one that is missing may come
        if os.path.isfile(path):
            return os.path.join(".", path) if path == "-" else path
    return None
