"""The text of a test file.

; isel: --table toy --features +fuse
t0: ch = EntryToken
...
; expect: madd %2, %0, %1, %0
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple

_DIRECTIVE = re.compile(r"\s*(?:;|#|//)\s*(isel|expect):(.*)")


class Expectations(NamedTuple):
    name: str
    text: str

    def _directives(self, kind: str) -> list[tuple[int, str]]:
        found = ((number, _DIRECTIVE.match(line)) for number, line in enumerate(self.text.split("\n"), 1))
        return [(number, it[2]) for number, it in found if it and it[1] == kind]

    @property
    def flags(self) -> list[tuple[Location, list[str]]]:
        """Those of each `isel:` line."""
        lines = []
        for number, text in self._directives("isel"):
            try:
                lines.append((Location(self.name, number), shlex.split(text)))
            except ValueError as fault:
                raise IselError(f"cannot read these flags: {str(fault).lower()}", Location(self.name, number)) from None
        return lines

    @property
    def expected(self) -> list[str]:
        return [normal(text) for _, text in self._directives("expect")]

    @property
    def line(self) -> int:
        """Of the first expectation."""
        return next((number for number, _ in self._directives("expect")), 0)

    def expecting(self, instructions: Sequence[str]) -> str:
        """The text, with these in the place of the first expectation, or else at the end."""
        lines = self.text.removesuffix("\n").split("\n")
        old = {number for number, _ in self._directives("expect")}
        start = min(old, default=len(lines) + 1) - 1
        rest = [line for number, line in enumerate(lines[start:], start + 1) if number not in old]
        return "\n".join([*lines[:start], *(f"; expect: {line}" for line in instructions), *rest]) + "\n"


def normal(line: str) -> str:
    return " ".join(line.split())


def new_test(title: str, flags: Sequence[str], dag: str) -> str:
    return f"; {title}\n; isel: {shlex.join(flags)}\n{dag.rstrip()}\n"
