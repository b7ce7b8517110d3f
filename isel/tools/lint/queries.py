"""Predicates that call a method which the subtarget does not have. Otherwise only the C++ compiler finds these."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Final

from isel.support.source import read_bytes
from isel.table.model import Table

QUERY: Final = "query"

_BASES = ("CodeGen/TargetSubtargetInfo.h", "MC/MCSubtargetInfo.h")
_WRITTEN_FOR_FEATURES = "GET_SUBTARGETINFO_MACRO"  # a header that defines it gets a method for each feature
_CALL = re.compile(r"\bSubtarget\s*->\s*(\w+)\s*\(")


class Queries:
    """It finds nothing in a table that does not come from a checkout."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._undefined = cache(self._undefined_in)

    @cached_property
    def _words(self) -> set[str]:
        """All those of the target's headers. A method may be made by a macro, so any mention counts."""
        root, folder = self._table.checkout
        headers = [*Path(folder).rglob("*.h"), *(Path(root, "include", "llvm", base) for base in _BASES)]
        texts = (read_bytes(header).decode(errors="replace") for header in headers if header.is_file())
        words = {word for text in texts for word in re.findall(r"\w+", text)}
        if _WRITTEN_FOR_FEATURES in words:
            words.update(feature.field[:1].lower() + feature.field[1:] for feature in self._table.features)
        return words

    def _undefined_in(self, code: str) -> list[str]:
        return [name for name in _CALL.findall(code) if name not in self._words]

    def faults(self, pattern: int) -> Iterator[tuple[str, str]]:
        for name in self._undefined(self._table.patterns[pattern].condition) if self._table.checkout else ():
            yield QUERY, f"depends on Subtarget->{name}(), which no header of the target declares"
