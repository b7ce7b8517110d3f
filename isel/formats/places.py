"""The names of source files in a table.

A stored table must not depend on where isel, the sources or the user were, so it has a *stored name* for each file:
`X86InstrInfo.td`, `llvm/Target/Target.td`, `tables/prelude/isel/nodes.td`. An opened table shows paths in their place.
"""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any

from isel.support.lazy import LazySequence
from isel.support.source import bundled_path
from isel.table.bundled import PLACE_PREFIX
from isel.table.description import PatternInfo, Place
from isel.table.model import Section, Table

_WITH_PLACES = [name for name, it in vars(Table).items() if isinstance(it, Section) and hasattr(it.entry, "place")]
_WITH_PLACES.append("patterns")
_AS_STORED = "as stored"  # in an opened table, the sections that were replaced


def stored_names(paths: Sequence[str], include_dirs: Sequence[str]) -> dict[str, str]:
    """Each file by its path from the innermost folder that is searched. The first is the main file."""
    main_folder = os.path.dirname(os.path.abspath(paths[0]))
    folders = sorted({main_folder, *map(os.path.abspath, include_dirs)}, key=len, reverse=True)
    bundled = {os.path.join(os.path.abspath(bundled_path("tables")), ""): PLACE_PREFIX}
    searched = bundled | {root: "" for folder in folders if (root := os.path.join(folder, "")) not in bundled}
    absolute = {path: os.path.abspath(path) for path in paths}
    names = {path: _stored_name(full, searched, main_folder) for path, full in absolute.items()}
    if len(set(names.values())) < len(set(absolute.values())):  # two folders have a file of one name
        names = {path: _stored_name(full, bundled, main_folder) for path, full in absolute.items()}
    return names


def _stored_name(path: str, prefixes: Mapping[str, str], main_folder: str) -> str:
    """`prefixes` has what stands in the place of each folder."""
    root = next(filter(path.startswith, prefixes), None)
    name = prefixes[root] + path.removeprefix(root) if root else os.path.relpath(path, main_folder)
    return os.fsencode(name.replace(os.sep, "/")).decode(errors="backslashreplace")  # a table holds only UTF-8


def for_storing(table: Table, names: Mapping[str, str]) -> Table:
    """A table that was just made, with stored names in place of paths."""
    return table.replaced(_renamed(table, lambda path: names.get(path, path)))


def with_paths(table: Table, locate: Callable[[str], str]) -> Table:
    """A stored table, with `locate(name)` in place of each name."""
    renamed = _renamed(table, locate)
    return table.replaced({**renamed, _AS_STORED: {name: table.sections[name] for name in renamed}})


def stored_sections(table: Table) -> Mapping[str, Any]:
    """Those that the table had before `with_paths`."""
    return ChainMap(table.sections.get(_AS_STORED, {}), table.sections)  # type: ignore[arg-type]


def search(folders: Sequence[str]) -> Callable[[str], str]:
    """For `with_paths`: the file in the first of the folders that has it, or else the bare name."""
    return lambda name: next(filter(os.path.isfile, (os.path.join(folder, name) for folder in folders)), name)


def _renamed(table: Table, rename: Callable[[str], str]) -> dict[str, Any]:
    file_for = cache(lambda file: file and rename(file))
    place_for = cache(lambda place: Place(file_for(place.file), place.line))
    sections = {name: _Renamed(table.sections[name], place_for) for name in _WITH_PLACES if name in table.sections}
    return {**sections, "header": [table.header._replace(origin=file_for(table.header.origin))]}


class _Renamed(LazySequence[Any]):
    """Lazy, since a table decodes only the entries that are used."""

    def __init__(self, entries: Sequence[Any], place_for: Callable[[Place], Place]) -> None:
        super().__init__(len(entries))
        self._entries = entries
        self._place_for = place_for

    def _make(self, index: int) -> Any:
        entry = self._entries[index]
        place = self._place_for(entry.place)
        if isinstance(entry, PatternInfo):
            through = tuple(map(self._place_for, entry.instantiated_at))
            if through != entry.instantiated_at:
                return entry._replace(place=place, instantiated_at=through)
        return entry if place == entry.place else entry._replace(place=place)
