"""The result of a comparison. Its JSON is described in docs/compare.md."""

from __future__ import annotations

from typing import Any

from isel.support.tuples import NamedTuple
from isel.tools.compare.lines import SourceLine
from isel.tools.compare.reasons import Reason


class Moved(NamedTuple):
    """Instructions of one kind that came or went."""

    mnemonic: str
    times: int
    reason: Reason

    def document(self) -> dict[str, Any]:
        kind, text, pattern, hook = self.reason
        cause = {"kind": kind, "text": text, "pattern": pattern and pattern.as_json(), "hook": hook or None}
        return {"mnemonic": self.mnemonic, "count": self.times, "reason": cause}


class Change(NamedTuple):
    function: str
    lines_before: tuple[SourceLine, ...]
    lines_after: tuple[SourceLine, ...]
    went: tuple[Moved, ...]
    came: tuple[Moved, ...]


class Comparison(NamedTuple):
    names: tuple[str, str]  # what tells the two sides apart: "sm_80" and "sm_90"
    changes: list[Change]
    sizes: dict[str, tuple[int | None, int | None]]  # each function's instructions; None where a side lacks it

    @property
    def differs(self) -> bool:
        return bool(self.changes) or any(None in sizes for sizes in self.sizes.values())

    def document(self) -> dict[str, Any]:
        changes = [
            {
                "function": change.function,
                "lines_before": [f"{file}:{line}" for file, line in change.lines_before],
                "lines_after": [f"{file}:{line}" for file, line in change.lines_after],
                "went": [moved.document() for moved in change.went],
                "came": [moved.document() for moved in change.came],
            }
            for change in self.changes
        ]
        functions = [{"name": name, "before": old, "after": new} for name, (old, new) in self.sizes.items()]
        return {"before": self.names[0], "after": self.names[1], "functions": functions, "changes": changes}
