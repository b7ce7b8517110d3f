"""Where the tables that come with isel are."""

from __future__ import annotations

import os
from typing import Final

from isel.support.source import bundled_path

_FOLDER = bundled_path("tables")
# A folder is a table if it holds a file of its own name.
BUNDLED: Final = tuple(name for name in sorted(os.listdir(_FOLDER)) if os.path.isfile(f"{_FOLDER}/{name}/{name}.td"))
PLACE_PREFIX: Final = "tables/"  # what the files of a bundled table's places start with


def compiled_path(name: str) -> str:
    return bundled_path("tables", f"{name}.isel")


def source_path(name: str) -> str:
    return bundled_path("tables", name, f"{name}.td")


def path_of_place(file: str) -> str:
    """Where to read the file that a place names. A bundled table's, such as `tables/toy/toy.td`, is in the package."""
    if not file.startswith(PLACE_PREFIX) or os.path.exists(file):
        return file
    return os.path.join(bundled_path("tables"), file.removeprefix(PLACE_PREFIX))
