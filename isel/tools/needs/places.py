"""From a line of IR to the line of the source, by the IR's debug locations."""

from __future__ import annotations

import os
import re

_DEEPEST = 1000  # of inlining; metadata may also refer to itself


class SourcePlaces:
    def __init__(self, module: str) -> None:
        self._lines = module.split("\n")
        self._nodes = dict(
            re.findall(r"(?m)^(!\d+) = (?:distinct )?(!DI(?:Location|Subprogram|Lexical|File).*)", module)
        )

    def at(self, line: int) -> tuple[str, int] | None:
        """The file and line. For inlined code it is the outermost call, which is the one that the user wrote."""
        location = self._referred(self._lines[line - 1], "!dbg")
        for _ in range(_DEEPEST):
            if not (outer := self._referred(location, "inlinedAt:")):
                break
            location = outer
        number = re.search(r"line: ([1-9]\d*)", location)
        file = re.search(r'filename: "([^"]*)"', self._referred(self._referred(location, "scope:"), "file:"))
        return (os.path.basename(file[1]), int(number[1])) if number and file else None

    def _referred(self, text: str, key: str) -> str:
        found = re.search(rf"{key} (!\d+)", text)
        return self._nodes.get(found[1], "") if found else ""
