"""`isel prove`: patterns whose result does not compute what their source does."""

from __future__ import annotations

import os
from collections.abc import Sequence, Set
from fnmatch import fnmatchcase
from importlib.util import find_spec
from typing import Any

from isel.api.lint import LintReport
from isel.api.observer import Observer
from isel.meanings.registry import Meanings
from isel.select.hooks import load_module
from isel.support.diagnostics import IselError, Location, Note
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.pattern_text import PatternText
from isel.tools.lint.findings import Finding
from isel.tools.prove.verdicts import REFUTED, SECONDS, Proof


class ProofReport(NamedTuple):
    proofs: list[Proof]
    known: Set[str]  # the ids in the baseline

    @property
    def refutations(self) -> LintReport:
        """As findings, so that one baseline format serves both commands."""
        return LintReport([_finding(proof) for proof in self.proofs if proof.outcome.verdict == REFUTED], self.known)

    @property
    def new(self) -> list[Proof]:
        """All but the refutations in the baseline."""
        return [it for it in self.proofs if it.outcome.verdict != REFUTED or _finding(it).id not in self.known]

    def document(self) -> dict[str, Any]:
        patterns = [{"pattern": proof.pattern.as_json(), **proof.outcome.as_json()} for proof in self.new]
        return {"patterns": patterns, "in_baseline": len(self.proofs) - len(patterns)}


def _finding(proof: Proof) -> Finding:
    return Finding(REFUTED, proof.outcome.reason, proof.pattern)


def prove(
    table: Table,
    observer: Observer,
    meanings: Meanings | None = None,
    only: Sequence[str] = (),
    seconds: float | None = None,
    known: Set[str] = frozenset(),
) -> ProofReport:
    """`only` holds instructions, files and FILE:LINE places. `known` is what `read_baseline` gives."""
    require_solver()
    from isel.tools.prove import prover

    seconds = SECONDS if seconds is None else seconds
    if not seconds > 0:
        raise IselError("the time limit must be a positive number of seconds")
    if table.imported:
        hint = Note("give the target's .td, or --llvm-src and --target")
        raise IselError(
            "this table does not describe its instructions, so nothing can be proved", Location(table.name), [hint]
        )
    proofs = prover.prove(table, meanings, seconds, lambda text: _is_among(text, only), observer.monitor)
    if only and not proofs:
        raise IselError(f"no pattern has the instruction, file or place {' or '.join(only)}", Location(table.name))
    return ProofReport(proofs, known)


def require_solver() -> None:
    if find_spec("z3") is None:
        raise IselError("proofs need the solver Z3: install isel's `prove` extra, with pip install 'isel[prove]'")


def _is_among(pattern: PatternText, only: Sequence[str]) -> bool:
    if not only:
        return True
    places = [(pattern.file, pattern.line), *pattern.instantiated_at]
    files = [(name, line) for file, line in places for name in (file, os.path.basename(file))]
    names = [pattern.instruction, *(name for name, _ in files), *(f"{name}:{line}" for name, line in files)]
    return any(fnmatchcase(name, wanted) for wanted in only for name in names)


def load_meanings(module: str) -> Meanings:
    require_solver()
    return load_module(module, "meanings", Meanings)
