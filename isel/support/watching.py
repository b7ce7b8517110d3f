"""The files that an answer depends on, so that it can be given again when one changes."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Stamp: TypeAlias = tuple[int, ...]  # empty for a file that is not there
_INTERVAL = 0.05  # seconds
_watched: ContextVar[dict[str, Stamp] | None] = ContextVar("watched files", default=None)


def stamp_of(path: str) -> Stamp:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def depends_on(path: str) -> None:
    """Call it before the file is read, so that a change while it is being read is not missed."""
    if (watched := _watched.get()) is not None and path not in watched:
        watched[path] = stamp_of(path)


@contextmanager
def watching() -> Iterator[dict[str, Stamp]]:
    watched: dict[str, Stamp] = {}
    token = _watched.set(watched)
    try:
        yield watched
    finally:
        _watched.reset(token)


def wait_for_change(watched: dict[str, Stamp]) -> list[str]:
    """The files that have changed, once they have come to rest: an editor saves in several steps."""
    changes: dict[str, Stamp] = {}
    while True:
        now = {path: stamp for path, old in watched.items() if (stamp := stamp_of(path)) != old}
        if now and now == changes:
            return list(now)
        changes = now
        time.sleep(_INTERVAL)
