"""What `isel explain` says about one failure, as plain data."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Final

from isel.support.diagnostics import Location
from isel.support.tuples import NamedTuple
from isel.table.pattern_text import PatternText

GATED: Final = "gated"  # a pattern fits, but its predicate is false
NO_PATTERN: Final = "no-pattern"
HAND_WRITTEN: Final = "hand-written"  # selected or refused outside the table
UNDECIDED: Final = "undecided"
SELECTS: Final = "selects"  # it matches here, so the user's LLVM or flags differ

HOLDS: Final = "ok"
FAILS: Final = "NO"
UNSURE: Final = "??"


class Fix(NamedTuple):
    """`changes` holds the whole new value of each thing that must change: cpu, features, options, flags, llvm."""

    summary: str = ""
    changes: Mapping[str, Any] = MappingProxyType({})
    llc: str = ""
    clang: str = ""
    is_tried: bool = False  # real LLVM got past the node with it
    tried_on: int = 0  # the version of that LLVM, where it need not be the table's


class Row(NamedTuple):
    """One part of a pattern beside the same part of the DAG."""

    mark: str
    subject: str
    wanted: str
    found: str


class Near(NamedTuple):
    pattern: PatternText
    rows: tuple[Row, ...]


class Explanation(NamedTuple):
    operation: str
    verdict: str
    reason: str
    fix: Fix = Fix()
    available: str = ""  # the subtargets that have it
    remarks: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    inferred: tuple[str, ...] = ()  # what the text around the error says, each with its evidence
    versions: tuple[tuple[int, str], ...] = ()  # what each bundled LLVM version does with the node
    nearest: tuple[Near, ...] = ()
    skeleton: str = ""
    table: str = ""
    llvm: int = 0  # of the table
    node: str = ""  # the root's line
    location: Location | None = None
    occurrences: int = 1
    functions: tuple[str, ...] = ()  # those of the IR that fail so
    triggers: tuple[str, ...] = ()  # flags without which LLVM would not have made the node, so that none is a fix
    is_other_error: bool = False  # not a "Cannot select": `operation` names where LLVM stopped

    def document(self) -> dict[str, Any]:
        """For `--json`."""
        return {
            "operation": self.operation,
            "verdict": self.verdict,
            "reason": self.reason,
            "fix": dict(self.fix.changes),
            "fix_summary": self.fix.summary,
            "fix_flags": {tool: flags for tool, flags in (("llc", self.fix.llc), ("clang", self.fix.clang)) if flags},
            "fix_tried": self.fix.is_tried,
            "available": self.available,
            "remarks": list(self.remarks),
            "warnings": list(self.warnings),
            "assumed": [*self.inferred, *self.assumed],
            "table": self.table or None,
            "llvm": self.llvm or None,
            "versions": {str(version): outcome for version, outcome in self.versions},
            "nearest": [near_document(near) for near in self.nearest],
            "skeleton": self.skeleton,
            "line": self.location.line if self.location else None,
            "occurrences": self.occurrences,
            "functions": list(self.functions),
        }


def near_document(near: Near) -> dict[str, Any]:
    pattern = near.pattern
    outcomes = {HOLDS: True, FAILS: False, UNSURE: None}
    checks = [
        {"subject": row.subject, "wanted": row.wanted, "found": row.found, "holds": outcomes[row.mark]}
        for row in near.rows
    ]
    place = {"file": pattern.file, "line": pattern.line}
    return {"pattern": pattern.source, "instruction": pattern.instruction, **place, "checks": checks}


def listed(words: list[str], conjunction: str = "or", most: int = 8) -> str:
    """`a, b or c`, each once, and cut short if there are many."""
    words = list(dict.fromkeys(words))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if len(words) > 1 else "".join(words)
