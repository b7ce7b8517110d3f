"""A cache of tables and .inc texts. An entry counts while isel's code and each file that went into it are unchanged.

Any trouble with the cache makes a miss, and never an error.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress
from functools import cache
from hashlib import sha256

from isel.formats.source import Source
from isel.support import store as entries
from isel.support.diagnostics import IselError
from isel.support.includes import find_include
from isel.support.source import bundled_path, read_bytes
from isel.support.store import digest
from isel.support.tuples import NamedTuple

_PACKAGES = ("support", "tablegen", "table", "compiler", "formats")
_FOLDER = "tables"
_FAULTS = (OSError, ValueError, LookupError, TypeError, AttributeError, IselError)


class Dependency(NamedTuple):
    """A file that went into an entry. It is kept as the way to find it, since its path depends on the folder."""

    includer: int  # an index into the entry's dependencies; -1 for the main file
    included_as: str
    digest: str
    stored_name: str


class Entry(NamedTuple):
    content: bytes
    dependencies: list[Dependency]  # the main file, and then each include
    messages: list[str]  # the notes and warnings of the run that made it


def lookup(source: Source, product: str) -> tuple[Entry, list[str]] | None:
    """The entry, and the path that each of its dependencies has now."""
    head, _, content = (entries.load(_FOLDER, _key(source, product)) or b"").partition(b"\n")
    with suppress(*_FAULTS):
        code, rows, messages = json.loads(head)
        dependencies = [Dependency(*row) for row in rows]
        if code == code_digest() and (paths := find_unchanged(source, dependencies)):
            return Entry(content, dependencies, messages), paths
    return None


def find_unchanged(source: Source, dependencies: list[Dependency]) -> list[str] | None:
    if dependencies[0].digest != digest(source.data):  # it may be a pipe, which cannot be read again
        return None
    paths = [source.path]
    for includer, name, old_digest, _ in dependencies[1:]:
        path = find_include(name, paths[includer], source.include_dirs)
        if path is None or digest(read_bytes(path)) != old_digest:
            return None
        paths.append(path)
    names = source.stored_names(paths)
    return paths if [names[path] for path in paths] == [it.stored_name for it in dependencies] else None


def store(source: Source, product: str, entry: Entry) -> None:
    with suppress(*_FAULTS):
        head = json.dumps([code_digest(), entry.dependencies, entry.messages])
        entries.save(_FOLDER, _key(source, product), head.encode() + b"\n" + entry.content)


def _key(source: Source, product: str) -> object:
    places = [os.path.abspath(place) for place in (source.path, *source.include_dirs)]
    return places, source.defines, source.llvm, product


@cache
def code_digest(packages: tuple[str, ...] = _PACKAGES) -> str:
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    total = sha256()
    for folder in (*(os.path.join(root, package) for package in packages), bundled_path("grammar")):
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(names):
                if name.endswith((".py", ".lark")):
                    with open(os.path.join(parent, name), "rb", buffering=0) as file:
                        total.update(name.encode() + b"\0" + file.read())
    return total.hexdigest()
