"""Where a library keeps each array. Finding that takes seconds, so it is cached."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from mmap import mmap
from typing import Any

from isel.llvm.binary.arrays import Arrays, NotUnderstood
from isel.support import store
from isel.support.tuples import NamedTuple
from isel.support.watching import stamp_of

_FOLDER = "libraries"
_FORMAT = 1
_VERSION = rb"LLVM(?: version )?(\d\d\.\d+\.\d+\w*)(?: \(([0-9a-f]{8}))?"
_ONLY_WITH_ASSERTIONS = b"ISEL: Starting pattern match"


class Index(NamedTuple):
    version: str  # "22.1.0", or "24.0.0git (b010a18d)"
    has_assertions: bool
    spans: Mapping[str, tuple[int, int]]  # as in `Arrays`
    pointers: Mapping[int, int]


def identity(path: str) -> str:
    """Changes when the file does. Hashing its content would take as long as indexing it."""
    return ascii((os.path.realpath(path), stamp_of(path)))


def recall(path: str, what: object) -> Any:
    """Something that was learned about the library at `path`, or None."""
    return store.load_json(_FOLDER, (identity(path), what, _FORMAT))


def remember(path: str, what: object, content: object) -> None:
    store.save_json(_FOLDER, (identity(path), what, _FORMAT), content)


def index_of(path: str, data: mmap) -> Index:
    if stored := recall(path, "index"):
        version, has_assertions, spans, pointers = stored
        return Index(version, has_assertions, {name: (start, size) for name, start, size in spans}, dict(pointers))
    index = Index(_version(data), data.find(_ONLY_WITH_ASSERTIONS) >= 0, *_find_arrays(path))
    spans = [(name, *span) for name, span in index.spans.items()]
    remember(path, "index", [index.version, index.has_assertions, spans, list(index.pointers.items())])
    return index


def _version(data: mmap) -> str:
    found = max(re.finditer(_VERSION, data), key=lambda found: len(found[0]), default=None)
    if found is None:
        raise NotUnderstood("it names no LLVM version")
    return found[1].decode() + (f" ({found[2].decode()})" if found[2] else "")


def _find_arrays(path: str) -> Arrays:
    try:
        from isel.llvm.binary.symbols import arrays_by_symbol
    except ModuleNotFoundError:
        raise NotUnderstood("that needs the package lief, which the `llvm` extra brings") from None
    return arrays_by_symbol(path)
