"""One process of LLVM on one module, or its record in the cache.

LLVM writes its log a few bytes at a time, which is cheapest into a file. Several can then run ahead of the reader.
"""

from __future__ import annotations

import gzip
import io
import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from typing import IO, cast

from isel.support import store

_FOLDER = "logs"
_LARGEST_KEPT = 1 << 30  # before it is compressed to about a twentieth
_LAST_WORDS = 1 << 16
_QUICK_COMPRESSION = 1


class Job:
    """`start` is given the file for standard error. Without a `key`, nothing is cached."""

    def __init__(self, start: Callable[[IO[bytes]], subprocess.Popen[bytes]], key: object) -> None:
        self._key = key
        self._record = store.load(_FOLDER, key) if key else None
        self._running: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None
        if self._record is None:
            errors = tempfile.TemporaryFile()  # noqa: SIM115 (`close` does it)
            try:
                self._running = start(errors), errors
            finally:
                if self._running is None:
                    errors.close()

    def outcome(self) -> tuple[int, io.BufferedReader]:
        """The exit status, and what LLVM wrote."""
        if self._running is None:
            return _opened(self._record or b"")
        process, errors = self._running
        status, size = process.wait(), errors.seek(0, os.SEEK_END)
        errors.seek(max(0, size - _LAST_WORDS))
        would_repeat = not status or b"LLVM ERROR: Cannot select" in errors.read()
        if self._key and would_repeat and size <= _LARGEST_KEPT:
            store.save(_FOLDER, self._key, _record_of(status, errors))
        errors.seek(0)
        return status, cast(io.BufferedReader, errors)

    def close(self) -> None:
        if self._running is not None:
            process, errors = self._running
            process.kill()
            process.wait()
            errors.close()


def succeeded_earlier(key: object) -> io.BufferedReader | None:
    """The log of such a job, if the cache has it."""
    if key and (record := store.load(_FOLDER, key)):
        status, log = _opened(record)
        return None if status else log
    return None


def _record_of(status: int, errors: IO[bytes]) -> bytes:
    record = io.BytesIO()
    record.write(b"%d\n" % status)
    errors.seek(0)
    with gzip.GzipFile(fileobj=record, mode="wb", compresslevel=_QUICK_COMPRESSION) as packed:
        shutil.copyfileobj(errors, packed)
    return record.getvalue()


def _opened(record: bytes) -> tuple[int, io.BufferedReader]:
    stream = io.BytesIO(record)
    return int(stream.readline()), cast(io.BufferedReader, gzip.GzipFile(fileobj=stream))
