"""Gives each written pattern a verdict: the worst of those of its alternatives, modes and commuted forms."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from isel.meanings import generic
from isel.meanings.case import Budget
from isel.meanings.registry import Meanings
from isel.support.monitor import Monitor
from isel.table.model import Table
from isel.table.pattern_text import PatternText, describe, written_patterns
from isel.targets.registry import target_of
from isel.tools.fit.conditions import Conditions
from isel.tools.prove.cache import Cache
from isel.tools.prove.forms import Forms
from isel.tools.prove.judge import Judge
from isel.tools.prove.verdicts import REFUTED, UNKNOWN, UNMODELLED, Outcome, Proof

_NEVER_MATCHES = Outcome(UNKNOWN, "nothing to prove: no node passes its predicates, or it repeats another pattern")


def all_meanings(table: Table, own: Meanings | None = None) -> Meanings:
    return Meanings(*filter(None, (generic.meanings, target_of(table).meanings(), own)))


def prove(
    table: Table, own: Meanings | None, seconds: float, is_wanted: Callable[[PatternText], bool], monitor: Monitor
) -> list[Proof]:
    """Sorted by file and line. `seconds` is the limit for each pattern."""
    monitor.phase("reading patterns")
    written: dict[int, list[int]] = defaultdict(list)
    for pattern, first in enumerate(written_patterns(table)):
        written[first].append(pattern)
    monitor.phase("proving")
    proofs = []
    with Cache(table, own, seconds) as cache:
        prover = _Prover(table, all_meanings(table, own), cache, seconds)
        for done, patterns in enumerate(written.values()):
            monitor.update(done, len(written))
            patterns.sort(key=lambda pattern: table.patterns[pattern].is_variant)
            if is_wanted(text := describe(table, patterns[0])):
                pattern, outcome = prover.decide(patterns)
                proofs.append(Proof(text if pattern == patterns[0] else describe(table, pattern), outcome, pattern))
    return sorted(proofs, key=lambda proof: (proof.pattern.file, proof.pattern.line))


class _Prover:
    def __init__(self, table: Table, meanings: Meanings, cache: Cache, seconds: float) -> None:
        self._forms = Forms(table)
        self._conditions = Conditions(table)
        self._judge = Judge(meanings, table.modes)
        self._cache = cache
        self._seconds = seconds

    def decide(self, patterns: Sequence[int]) -> tuple[int, Outcome]:
        """The form that decides, and its outcome."""
        budget = Budget(self._seconds)
        outcomes: dict[int, Outcome] = {}
        for pattern in patterns:
            if (outcome := self._outcome(pattern, budget)) is not None:
                outcomes[pattern] = outcome
                if outcome.verdict == REFUTED:
                    break
        return min(outcomes.items(), key=lambda it: it[1].rank, default=(patterns[0], _NEVER_MATCHES))

    def _outcome(self, pattern: int, budget: Budget) -> Outcome | None:
        if missing := self._forms.beyond_scalars(pattern):
            return Outcome(UNMODELLED, missing)
        form = self._forms.form(pattern)
        if form is None or self._conditions.model([form.condition]) is None:
            return None
        key = self._cache.key(form)
        if key in self._cache:
            return self._cache[key]
        outcome = self._judge.judge(form, budget)
        if not self._judge.used_own_meanings:  # there is no telling when a user's code has changed
            self._cache[key] = outcome
        return outcome
