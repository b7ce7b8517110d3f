"""A cache of tables and .inc texts. An entry counts while isel's code and each file that went into it are unchanged.

Any trouble with the cache makes a miss, and never an error.
"""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import sha256
from typing import Final, NamedTuple

from isel.support.diagnostics import IselError
from isel.support.source import bundled_path, cache_directory, read_bytes, write_atomically

MAX_SIZE: Final = 1 << 30  # the entries that were used longest ago make room
_PACKAGES = ("support", "tablegen", "table", "compiler", "formats")
_SUFFIX = ".entry"
_FAULTS = (OSError, ValueError, TypeError, AttributeError, IselError)


class Entry(NamedTuple):
    content: bytes
    source: str  # the digest of the main input, which may be a pipe
    inputs: Mapping[str, str | None]  # the digest of each file; None where one must not exist
    messages: list[str]  # the notes and warnings of the run that made it


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def lookup(source: str, *key: object) -> Entry | None:
    with suppress(*_FAULTS), open(_path(key), "rb") as file:
        digests, checksum, inputs, messages = json.loads(file.readline())
        if digests == [_code_digest(), source] and all(_current(path) == old for path, old in inputs.items()):
            content = file.read()
            if zlib.crc32(content) == checksum:
                with suppress(OSError):
                    os.utime(file.fileno())
                return Entry(content, source, inputs, messages)
    return None


def store(entry: Entry, *key: object) -> None:
    with suppress(*_FAULTS):
        head = json.dumps([[_code_digest(), entry.source], zlib.crc32(entry.content), entry.inputs, entry.messages])
        os.makedirs(_folder(), mode=0o700, exist_ok=True)
        write_atomically(_path(key), head.encode() + b"\n" + entry.content)
        _make_room()


def _folder() -> str:
    return os.path.join(cache_directory(), "tables")


def _path(key: tuple[object, ...]) -> str:
    return os.path.join(_folder(), digest(ascii(key).encode())[:32] + _SUFFIX)


def _current(path: str) -> str | None:
    return digest(read_bytes(path)) if os.path.isfile(path) else None


@cache
def _code_digest() -> str:
    root = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    total = sha256()
    for folder in (*(os.path.join(root, package) for package in _PACKAGES), bundled_path("grammar")):
        for parent, _, names in sorted(os.walk(folder)):
            for name in sorted(names):
                if name.endswith((".py", ".lark")):
                    total.update(name.encode() + b"\0" + read_bytes(os.path.join(parent, name)))
    return total.hexdigest()


def _make_room() -> None:
    with os.scandir(_folder()) as listing:
        entries = [(entry.stat(), entry.path) for entry in listing if entry.name.endswith(_SUFFIX)]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_SIZE:
            os.unlink(path)
