"""Verdicts of earlier runs. One counts while its pattern, with all its C++ and instructions, and isel are unchanged.

So after an edit of a `.td` file, only what the edit touched is proved again.
"""

from __future__ import annotations

import re
from itertools import islice
from typing import Self

import z3

from isel.formats.cache import code_digest
from isel.meanings.registry import Meanings
from isel.support import store
from isel.table.model import Table
from isel.tools.prove.forms import Form
from isel.tools.prove.verdicts import Outcome

_MAX_ENTRIES = 50_000  # for one target; the oldest make room
_PACKAGES = ("cxx", "meanings", "machine", "select", "targets", "tools/prove")
_FOLDER = "proofs"


class Cache(dict[str, Outcome | None]):
    """As a context manager it reads the file, and writes it even if the run is interrupted."""

    def __init__(self, table: Table, own: Meanings | None, seconds: float) -> None:
        self._entry = table.target, code_digest(_PACKAGES), z3.get_full_version()
        self._context = ascii((tuple(table.modes), sorted(own.known) if own else [], seconds))
        self._stored = 0

    def key(self, form: Form) -> str:
        text = re.sub(r"Place\(file=.*?, line=\d+\)", "", ascii(form))
        return store.digest((self._context + text).encode())[:32]

    def __enter__(self) -> Self:
        stored = store.load_json(_FOLDER, self._entry) or {}
        self.update({key: entry and Outcome.from_json(entry) for key, entry in stored.items()})
        self._stored = len(self)
        return self

    def __exit__(self, *_: object) -> None:
        if len(self) > self._stored:
            newest = islice(self.items(), max(0, len(self) - _MAX_ENTRIES), None)
            store.save_json(_FOLDER, self._entry, {key: outcome and outcome.as_json() for key, outcome in newest})
