"""Keeps Python's garbage collector from going over millions of live objects again and again."""

from __future__ import annotations

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 100_000
_aged = threading.Event()  # set while objects that skipped the young generations await a full collection


@contextmanager
def paused() -> Iterator[None]:
    """The garbage that is made meanwhile may stay until `catch_up`, which a command that is about to end can skip."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if gc.get_count()[0] > _MANY_OBJECTS and not gc.get_freeze_count():
                gc.freeze()  # with the next line, this makes everything old, which spares a pass over it all
                gc.unfreeze()
                _aged.set()
            gc.enable()


def catch_up() -> None:
    if _aged.is_set():
        collect()


def collect() -> None:
    _aged.clear()
    gc.collect()
