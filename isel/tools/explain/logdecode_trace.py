"""A match from LLVM's log as a trace like our own, and as evidence of what the C++ returned."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from isel.select.events import Mismatch
from isel.select.matcher import mismatch
from isel.select.replay import decode
from isel.select.replay.decode import LoggedMatch
from isel.select.selector import Selector
from isel.select.vocabulary import Vocabulary
from isel.table.model import Table
from isel.table.pattern_text import describe
from isel.table.rules import Site, locate
from isel.table.steps import CODE_CHECKS, FAST_CHECKS, SWITCHES
from isel.tools.explain.paste.tree import read_tree
from isel.tools.fit.compare import Comparer
from isel.tools.trace import collect as trace
from isel.tools.trace.collect import NodeTrace, attempt_at, other_cases, value_at

_MOST_NODES = 60  # around a root, for saying what a check found


@lru_cache(maxsize=1 << 16)
def _site(table: Table, offset: int) -> Site:
    site = locate(table, offset)
    assert site is not None  # the log has been followed through this offset
    return site


def settled_by(table: Table, match: LoggedMatch) -> dict[int, bool]:
    """The outcome of each check, by offset, that the match passed or failed."""
    settled: dict[int, bool] = {}
    for move in match.moves:
        settled |= {check.step.offset: True for check in _site(table, move.offset).checks}
        settled[move.offset] = move.kind == decode.SWITCHED
    return settled


class LogTracer:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._context = Selector(table).context
        self._vocabulary = Vocabulary(self._context)

    def trace(self, match: LoggedMatch) -> NodeTrace:
        table = self._table
        decoded = NodeTrace(match.root.partition(":")[0], match.root or "(the log is cut before the node)")
        comparer = self._comparer(match)
        for kind, offset, target in match.moves:
            site = _site(table, offset)
            if kind != decode.SWITCHED:
                outcome = trace.SKIPPED if kind == decode.SKIPPED else trace.FAILED
                decoded.attempts.append(attempt_at(table, site, outcome, self._mismatch(comparer, site)))
            elif offset:
                decoded.attempts.append(other_cases(table, site, target))
        decoded.results = match.results
        if match.finish is not None:
            decoded.pattern, decoded.offset = match.finish.pattern, match.finish.offset
        else:
            decoded.failure = "no pattern fits" if match.is_lost else "the log ends here"
        return decoded

    def document(self, match: LoggedMatch) -> dict[str, Any]:
        """For `--json`."""
        decoded = self.trace(match)
        checks = [
            {
                "outcome": attempt.outcome,
                "offset": attempt.offset,
                "subject": attempt.subject,
                "wanted": attempt.wanted,
                "found": attempt.found,
                "ruled_out": len(attempt.patterns),
                "first_ruled_out": str(describe(self._table, attempt.patterns[0])) if attempt.patterns else None,
            }
            for attempt in decoded.attempts
        ]
        winner = None if decoded.pattern is None else str(describe(self._table, decoded.pattern))
        return {"block": match.title, "node": match.root, "checks": checks, "winner": winner}

    def _comparer(self, match: LoggedMatch) -> Comparer | None:
        lines = {match.root.partition(":")[0]: match.root}
        pending = [match.root]
        for line in pending:
            for id in re.findall(r"\bt\d+\b", line[:2000]):
                if id in match.nodes and id not in lines and len(lines) < _MOST_NODES:
                    lines[id] = f"{id}: {match.nodes[id]}"
                    pending.append(lines[id])
        tree = read_tree("\n".join(lines.values()))
        if not tree.text or tree.is_root_cut:
            return None
        self._context.start_block(dag := tree.dag())
        self._vocabulary.adapt(dag.nodes)
        return Comparer(self._context, dag.root.node)

    def _mismatch(self, comparer: Comparer | None, site: Site) -> Mismatch | None:
        """What the check found. LLVM may have changed the DAG since its dump, so it is given only if it does fail."""
        step = self._table.llvm_layout.steps[site.position]
        check = site.check(step)
        if check is not None and check.op in CODE_CHECKS:
            return Mismatch(None, "", "false")
        if comparer is None or comparer.root is None or check is None or check.op not in FAST_CHECKS or check.others:
            return None
        cases = [check._replace(wanted=label) for label in step.cases] if step.op in SWITCHES else [check]
        if value_at(comparer.root, check.path) is None or any(comparer.outcome(case) is not False for case in cases):
            return None
        return mismatch.describe(comparer.checks, step, comparer.stack(check.path))
