"""Results on disk that can be made again. Any trouble with one makes a miss, and never an error."""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress
from hashlib import sha256
from typing import Any, Final

from isel.support.diagnostics import IselError
from isel.support.source import cache_directory, write_atomically

MAX_SIZE: Final = 1 << 30  # of each folder. The entries that were used longest ago make room
_SUFFIX = ".entry"


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def load(folder: str, key: object) -> bytes | None:
    """`key` is anything whose `ascii()` tells it from the others."""
    with suppress(OSError), open(_path(folder, key), "rb") as file:
        checksum, content = file.read(4), file.read()
        if checksum == _checksum(content):
            with suppress(OSError):
                os.utime(file.fileno())
            return content
    return None


def save(folder: str, key: object, content: bytes) -> None:
    path = _path(folder, key)
    with suppress(OSError, IselError):
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        write_atomically(path, _checksum(content) + content)
        _make_room(os.path.dirname(path))


def load_json(folder: str, key: object) -> Any:
    """None for a miss. Nothing checks the shape, so `key` must tell the versions of it apart."""
    content = load(folder, key)
    return content and json.loads(content)


def save_json(folder: str, key: object, content: object) -> None:
    save(folder, key, json.dumps(content).encode())


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4, "little")


def _path(folder: str, key: object) -> str:
    return os.path.join(cache_directory(), folder, digest(ascii(key).encode())[:32] + _SUFFIX)


def _make_room(folder: str) -> None:
    with os.scandir(folder) as listing:
        entries = [(entry.stat(), entry.path) for entry in listing if entry.name.endswith(_SUFFIX)]
    total = 0
    for status, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        total += status.st_size
        if total > MAX_SIZE:
            os.unlink(path)
