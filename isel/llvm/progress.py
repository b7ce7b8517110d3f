"""Follows one process of LLVM by its log: which functions it has reached, and what it said as it died."""

from __future__ import annotations

import re
from collections.abc import Container, Sequence

from isel.ir.names import may_print_as

_MILESTONE = re.compile(r"^(?:=== (.*)|\*\*\* MachineFunction at end of ISel)", re.M)
_LAST_WORDS = re.compile(
    r"^(?:LLVM ERROR: |(?!bb\.)\S*llc\S*: |error: |UNREACHABLE |\S+: \S+:\d+: .*: Assertion `|Assertion failed: "
    r"|PLEASE submit|Stack dump:|Traceback \(most|terminate called)",
    re.M,
)
_BEFORE_NAME = r"^.{0,60}selection DAG: \S+ '|^# (?:End m|M)achine code for function "
_LONGEST_MESSAGE = 20_000


class Run:
    """`compiled` holds the functions that LLVM is given, in order. Those that are not `wanted` are only stubs."""

    def __init__(self, compiled: Sequence[str], wanted: Container[str]) -> None:
        self.started: set[str] = set()
        self.selecting = ""  # the function that is in selection
        self.last_words = ""
        self.unfinished = ""  # the log since its last blank line, which is a cut dump if LLVM dies now
        self._compiled = dict.fromkeys(compiled)
        self._stubs = {name for name in compiled if name not in wanted}
        self._current = self._printed = ""  # the last function to start, as the IR and as the log name it

    def digest(self, chunk: str) -> str:
        """The part of the chunk that is the log of a wanted function, with the IR's name in the title of each DAG."""
        cut = 0 if self.last_words else found.start() if (found := _LAST_WORDS.search(chunk)) else len(chunk)
        self.last_words = (self.last_words + chunk[cut:])[:_LONGEST_MESSAGE]
        kept, start = [self.unfinished], 0
        for milestone in _MILESTONE.finditer(chunk, 0, cut):
            if milestone[1] is None:
                self.selecting = ""
                continue
            kept.append(self._of_current(chunk[start : milestone.start()]))
            start, self._printed = milestone.start(), milestone[1]
            self.selecting = self._current = self.name_in_ir(self._printed)
            self.started.add(self._current)
        finished, blank_line, self.unfinished = ("".join(kept) + self._of_current(chunk[start:cut])).rpartition("\n\n")
        return finished + blank_line

    def name_in_ir(self, printed: str) -> str:
        """LLVM prints no name for `@0`, and a back end may respell a name. Such a function is known by its turn."""
        if printed in self._compiled and printed not in self.started:
            return printed
        waiting = (name for name in self._compiled if name not in self.started)
        fitting = (name for name in waiting if (may_print_as(name, printed) if printed else name.isdecimal()))
        return next(fitting, printed)

    def _of_current(self, text: str) -> str:
        if self._current in self._stubs:
            return ""
        if self._current == self._printed:
            return text
        place = rf"(?m)({_BEFORE_NAME}){re.escape(self._printed)}(?=:|\.$)"
        return re.sub(place, lambda found: found[1] + self._current, text)
