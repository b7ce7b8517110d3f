"""The ways to name nodes: by id, source line, operation, IR value or the instruction that they became."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence
from fnmatch import fnmatchcase

from isel.dag.nodes import Dag, Node
from isel.machine.sources import SourcePlace, places_in
from isel.support.diagnostics import IselError
from isel.support.tuples import NamedTuple

_DEEPEST_PATTERN = 5
_MOST_FILES_NAMED = 8


class Lines(NamedTuple):
    """Some lines of a file, or of any file."""

    file: str
    numbers: Collection[int]

    @classmethod
    def parse(cls, text: str) -> Lines:
        """`k.cu:12`, `k.cu:12-15` or `12`. A column after the line is ignored."""
        found = re.fullmatch(r"(?:(.*?):)??(\d{1,9})(?:-(\d{1,9})|:\d+)?", text)
        if not found:
            raise IselError(f"--at takes FILE:LINE or FILE:FIRST-LAST, such as kernel.cu:12, and not '{text}'")
        return cls(found[1] or "", range(int(found[2]), int(found[3] or found[2]) + 1))

    def has(self, place: SourcePlace) -> bool:
        return place.line in self.numbers and self.is_in(place.file)

    def is_in(self, file: str) -> bool:
        """Either name may leave out folders at its start."""
        ours, theirs = (f"/{name.removeprefix('./').lstrip('/')}" for name in (self.file, file))
        return not self.file or ours.endswith(theirs) or theirs.endswith(ours)


class Choice(NamedTuple):
    """A node must meet all that is given. Code that was inlined is at its own line, and at that of each call."""

    ids: Sequence[str] = ()
    at: str = ""
    op: str = ""  # "fadd", "BFE", "llvm.nvvm.shfl" or "*_extend"
    value: str = ""  # "%sum"
    ptx: str = ""  # a mnemonic, or its start up to a dot
    value_lines: Lines | None = None  # where the IR defines `value`, which `Program` finds out

    def __str__(self) -> str:
        flags = [f"--{name} {text}" for name, text in zip(self._fields[1:-1], self[1:-1], strict=True) if text]
        return " ".join([*(f"--node {id}" for id in self.ids), *flags])

    def has_node(self, node: Node) -> bool:
        """Before selection, so `ptx` is not looked at."""
        return self.covers([(node.id, node.name)], node.source)

    def covers(self, nodes: Sequence[tuple[str, str]], source: str) -> bool:
        """The same of an instruction, given the id and the operation of each node that it stands for."""
        spans = (lines for lines in (Lines.parse(self.at) if self.at else None, self.value_lines) if lines)
        return (
            (not self.ids or any(id in self.ids for id, _ in nodes))
            and (not self.op or any(self._is_operation(name) for _, name in nodes))
            and all(any(map(lines.has, places_in(source))) for lines in spans)
        )

    def _is_operation(self, name: str) -> bool:
        wanted = self.op.lower()
        names = name.lower(), name.lower().rpartition("::")[2], name.lower().split(".", 2)[-1]
        return any(fnmatchcase(each, wanted) or each.startswith(f"{wanted}.") for each in names)

    def has_mnemonic(self, mnemonics: Iterable[str]) -> bool:
        wanted = self.ptx.rstrip(".")
        return not wanted or any(fnmatchcase(each, wanted) or each.startswith(f"{wanted}.") for each in mnemonics)

    def why_none(self, places: Collection[tuple[str, int]]) -> str:
        """For when no node is chosen. `places` are the files and lines that nodes do come from."""
        if self.ids and self == Choice(self.ids):
            return f"there is no node {' or '.join(self.ids)}"
        if self.value and self == Choice(value=self.value, value_lines=self.value_lines):
            return f"no node comes from %{self.value.removeprefix('%')}: LLVM removed it, or merged it into others"
        lines = Lines.parse(self.at) if self.at else None
        if lines is None or any(lines.has(SourcePlace(file, line, 0)) for file, line in places):
            return f"no instruction fits {self}"
        if not places:
            return "the input has no source lines: compile it with -gline-tables-only, or give its IR"
        if not (own := {line for file, line in places if lines.is_in(file)}):
            files = sorted({os.path.basename(file) for file, _ in places})
            return f"no code comes from {lines.file}; there is some from {', '.join(files[:_MOST_FILES_NAMED])}"
        nearest = sorted(sorted(own, key=lambda line: (abs(line - min(lines.numbers, default=0)), line))[:2])
        return f"no code comes from {self.at}; the nearest is at line {' and '.join(map(str, nearest))}"


def with_users(dag: Dag, chosen: set[str]) -> set[str]:
    """The chosen nodes, and those whose instruction might cover one of them."""
    found = set(chosen)
    for _ in range(_DEEPEST_PATTERN):
        found |= {node.id for node in dag.nodes if any(operand.node.id in found for operand in node.operands)}
    return found
