"""The node lines of one dump, collected but not yet parsed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from isel.dag.dump.function_log import FunctionLog
from isel.dag.dump.raw import unsealed
from isel.support.diagnostics import IselError, Location, Note

ID = r"(?:t\d{1,18}|0x[0-9a-fA-F]{1,16})"
NODE_LINE = rf"\s*+({ID})\s*+:\s*+(?=\D|$)(.*)"


def without_addresses(text: str) -> str:
    """LLVM prints metadata that has no number as its address, which differs from run to run."""
    return re.sub(r"(MDNode:ch|SrcValue:ch|![\w.]+ )<0x[0-9a-f]+>", r"\1<...>", text)


class DumpText:
    """A run is some whole lines `id: text`, with the number of the first."""

    __slots__ = (
        "declared",
        "ends_mid_line",
        "function",
        "is_tree",
        "location",
        "matching",
        "opt_level",
        "runs",
        "selected",
        "stage",
        "title",
        "visits",
    )

    def __init__(self, location: Location, stage: str = "", title: str = "") -> None:
        self.location = location
        self.stage = stage
        self.title = title
        self.runs: list[tuple[int, str]] = []
        self.declared: int | None = None  # the N of "SelectionDAG has N nodes"
        self.ends_mid_line = False
        self.is_tree = False  # from a "Cannot select" message
        self.opt_level: int | None = None
        self.function: FunctionLog | None = None
        self.selected: DumpText | None = None  # what LLVM made of it, where the log goes on to say
        self.visits: list[tuple[str, str]] = []  # (id, text) of each node that LLVM's log starts to select
        self.matching: list[str] = []  # the log from the first of those to the end of selection, in pieces

    def add_line(self, number: int, line: str) -> bool:
        """False if the line is no node."""
        if found := re.match(NODE_LINE, line, re.A):
            self.runs.append((number, f"{found[1]}: {found[2]}\n"))
        return found is not None

    def text(self) -> str:
        whole = "".join([text for _, text in self.runs])
        return without_addresses(whole) if self.function and self.function.is_whole and "<0x" in whole else whole

    def places(self, id: str) -> Iterator[Location]:
        for first, run in self.runs:
            for number, line in enumerate(run.split("\n"), first):
                if line.lstrip(" ").startswith(f"{id}:"):
                    yield Location(self.location.file, number, 0, unsealed(line.strip()).partition("\n")[0])

    def error(self, message: str, id: str, notes: Iterable[Note] = ()) -> IselError:
        return IselError(message, next(self.places(id), self.location), notes)
