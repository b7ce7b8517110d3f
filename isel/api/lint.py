"""`isel lint`: patterns that can never win, that win only by source order, or that emit something invalid."""

from __future__ import annotations

import json
from collections.abc import Collection, Set
from typing import Any

from isel.api.observer import Observer
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Location
from isel.support.source import read_text
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.tools.lint import findings as linter
from isel.tools.lint.findings import KINDS, Finding


class LintReport(NamedTuple):
    findings: list[Finding]
    known: Set[str]  # the ids in the baseline

    @property
    def new(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.id not in self.known]

    def document(self) -> dict[str, Any]:
        new = self.new
        return {"findings": list(map(_as_json, new)), "in_baseline": len(self.findings) - len(new)}

    def baseline(self) -> str:
        """The text of a baseline that holds every finding."""
        entries = [{"id": found.id, "kind": found.kind, "pattern": str(found.pattern)} for found in self.findings]
        return json.dumps({"findings": entries}, indent=1) + "\n"


def lint(
    table: Table,
    observer: Observer,
    kinds: Collection[str] = (),
    known: Set[str] = frozenset(),
    triple: str = "",
    hooks: Hooks | None = None,
) -> LintReport:
    """Without `kinds`, all of them. `known` is what `read_baseline` gives."""
    if unknown := next((kind for kind in kinds if kind not in KINDS), None):
        raise IselError(f"unknown kind '{unknown}': expected one of {', '.join(KINDS)}")
    if table.imported:
        note = "an .inc does not hold costs or dropped patterns, so ties and drops are found only in a .td"
        note += ", as are faults in operands and predicates"
        observer.reporter.note(note)
    findings = linter.lint(table, Settings(triple), hooks, observer.monitor, kinds or KINDS, observer.reporter)
    return LintReport(findings, known)


def _as_json(finding: Finding) -> dict[str, object]:
    pattern, witness = finding.pattern, finding.witness
    return {
        "kind": finding.kind,
        "file": pattern.file,
        "line": pattern.line,
        "message": finding.message,
        "id": finding.id,
        "pattern": pattern.as_json(),
        "winners": [other.as_json() for other in finding.others],
        **(witness.as_json() if witness else {"dag": None, "flags": [], "assumes": []}),
    }


def read_baseline(path: str) -> set[str]:
    try:
        return {str(entry["id"]) for entry in json.loads(read_text(path))["findings"]}
    except (ValueError, LookupError, TypeError, RecursionError) as fault:
        place = Location(path, getattr(fault, "lineno", 0))
        raise IselError("this is not a baseline: write one with --write-baseline", place) from None
