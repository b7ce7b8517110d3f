"""Finds patterns that can never win, that win only by their place in the source, or that emit something invalid.

It reports what it can prove and nothing else. A written pattern becomes several rules (alternatives, hardware modes,
commuted forms), and is dead only if all of them are.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache
from itertools import chain
from typing import Final

from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.support.monitor import Monitor, Silent, counted
from isel.support.tuples import NamedTuple
from isel.table import description
from isel.table.description import PatternInfo, Tree
from isel.table.model import Table
from isel.table.pattern_text import PatternText, describe, written_patterns
from isel.table.rules import rules
from isel.tools.fit.facts import RuleFacts
from isel.tools.lint.gates import UNGATED, Gates
from isel.tools.lint.operands import OPERAND, RANGE, Operands
from isel.tools.lint.overlap import Shadow, equal_ranks, shadow_witness, shadows, tie_witness
from isel.tools.lint.queries import QUERY, Queries
from isel.tools.lint.rivals import LIKELIEST, MAX_RIVALS, Rivals
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness

SHADOWED: Final = "shadowed"
DUPLICATE: Final = "duplicate"
TIE: Final = "tie"
UNSATISFIABLE: Final = "unsatisfiable"
DROPPED: Final = "dropped"
_OF_RANKING: Final = (SHADOWED, DUPLICATE, TIE, UNSATISFIABLE, DROPPED)
_OF_ONE_PATTERN: Final = (OPERAND, RANGE, UNGATED, QUERY)
KINDS: Final = (*_OF_RANKING, *_OF_ONE_PATTERN)

_OPERAND_KINDS = (description.REGISTER_CLASS, description.OPERAND, description.VALUE_TYPE)


class Finding(NamedTuple):
    kind: str
    message: str
    pattern: PatternText
    others: tuple[PatternText, ...] = ()  # the patterns that win
    witness: Witness | None = None
    dead_pattern: int | None = None  # an index into `table.patterns`

    @property
    def id(self) -> str:
        """For baselines: it outlives edits that only move lines or renumber records."""
        text = f"{self.kind} {os.path.basename(self.pattern.file)} {self.pattern} {self.pattern.condition}"
        text += "".join(f" {other}" for other in self.others[:1] if self.kind == TIE)
        return hashlib.sha256(
            re.sub(r"(anonymous_|intrinsic#)\d+", "", text).encode(errors="surrogateescape")
        ).hexdigest()[:12]


def lint(
    table: Table,
    settings: Settings | None = None,
    hooks: Hooks | None = None,
    monitor: Monitor | None = None,
    kinds: Container[str] = KINDS,
    reporter: Reporter | None = None,
) -> list[Finding]:
    """Sorted by file and line. An imported table gives no ties, as an .inc does not hold the costs that break them."""
    linter = _Linter(table, settings, hooks, monitor or Silent(), reporter or Reporter())
    found: list[Finding] = []
    if any(kind in kinds for kind in _OF_RANKING):
        found += linter.findings(TIE in kinds and not table.imported)
    if any(kind in kinds for kind in _OF_ONE_PATTERN) and not table.imported:
        found += linter.mistakes()
    findings = [finding for finding in found if finding.kind in kinds]
    return sorted(findings, key=lambda finding: (finding.pattern.file, finding.pattern.line, finding.kind))


class _Linter:
    def __init__(
        self, table: Table, settings: Settings | None, hooks: Hooks | None, monitor: Monitor, reporter: Reporter
    ) -> None:
        self._table = table
        self._monitor = monitor
        self._reporter = reporter
        self._witnesses = Witnesses(table, settings, hooks)
        self._written = written_patterns(table)
        self._groups: dict[object, list[RuleFacts]] = defaultdict(list)
        self._rules_of: dict[int, list[RuleFacts]] = defaultdict(list)  # by written pattern
        self._impossible: set[int] = set()  # offsets
        self._shadows: dict[int, Shadow] = {}

    def findings(self, with_ties: bool) -> Iterator[Finding]:
        self._monitor.phase("reading patterns")
        for rule in rules(self._table):
            facts = RuleFacts(self._table, rule)
            self._rules_of[self._written[rule.pattern]].append(facts)
            if self._witnesses.conditions.model(facts.conditions) is None:
                self._impossible.add(rule.offset)
            else:
                self._groups[facts.group].append(facts)
        self._monitor.phase("comparing patterns")
        groups = [group for group in self._groups.values() if len(group) > 1]
        for done, group in enumerate(groups):
            self._monitor.update(done, len(groups))
            rivals = Rivals(self._table, group)
            self._shadows.update((shadow.hidden.rule.offset, shadow) for shadow in shadows(rivals, self._witnesses))
            if with_ties:
                yield from self._ties(rivals)
            if rivals.crowded:
                self._note_crowd(rivals)
        yield from filter(None, map(self._death_of, self._rules_of.values()))
        yield from self._merged_away()
        yield from self._dropped()

    def mistakes(self) -> Iterator[Finding]:
        """One of each kind for a written pattern."""
        self._monitor.phase("checking results")
        table, witnesses = self._table, self._witnesses
        checkers = Operands(table, witnesses.trials.accepts), Gates(table, witnesses.conditions), Queries(table)
        seen = set()
        for pattern in counted(
            [number for number, info in enumerate(table.patterns) if not info.is_variant], self._monitor
        ):
            for kind, message in chain.from_iterable(checker.faults(pattern) for checker in checkers):
                if (key := (kind, self._written[pattern])) not in seen:
                    seen.add(key)
                    text = describe(table, pattern)
                    yield Finding(kind, f"{text.name} {message}", text)

    def _describe(self, facts: RuleFacts) -> PatternText:
        return describe(self._table, facts.rule.pattern)

    def _death_of(self, forms: list[RuleFacts]) -> Finding | None:
        possible = [facts for facts in forms if facts.rule.offset not in self._impossible]
        if not all(facts.rule.offset in self._shadows for facts in possible):
            return None
        facts = min(possible or forms, key=lambda facts: self._table.patterns[facts.rule.pattern].is_variant)
        text = self._describe(facts)
        if not possible:
            return Finding(UNSATISFIABLE, f"{text.name} can never apply: no subtarget satisfies {text.condition}", text)
        shadow = self._shadows[facts.rule.offset]
        hider, others = shadow.hiders[0], tuple(map(self._describe, shadow.hiders))
        witness = shadow_witness(shadow, self._witnesses)
        if len(others) == 1 and (hider.needs, hider.outcome) == (facts.needs, facts.outcome):
            return Finding(DUPLICATE, _repetition(text, others[0]), text, others, witness, facts.rule.pattern)
        hiders = " and ".join(map(_at, others))
        subject = f"{hiders} takes" if len(others) == 1 else f"between them, {hiders} take"
        message = f"{text.name} can never win: {subject} every node that it fits"
        return Finding(SHADOWED, message, text, others, witness, facts.rule.pattern)

    def _note_crowd(self, rivals: Rivals) -> None:
        first = self._describe(rivals.group[min(rivals.crowded)])
        self._reporter.note(
            f"{len(rivals.crowded):,} patterns, from {_at(first)} on, each have over {MAX_RIVALS} rivals that only C++ "
            f"tells apart: each is compared with the likeliest {LIKELIEST}, so some findings may be missing"
        )

    def _ties(self, rivals: Rivals) -> Iterator[Finding]:
        def is_eligible(facts: RuleFacts) -> bool:
            return facts.rule.offset not in self._shadows and self._witnesses.trials.can_decide(facts.rule)

        reported, losers = set(), set()
        for pair in equal_ranks(self._table, rivals, is_eligible):
            first, second = (rivals.group[number] for number in pair)
            written = frozenset((self._written[first.rule.pattern], self._written[second.rule.pattern]))
            if len(written) == 1 or written in reported or (pair[1] in rivals.crowded and pair[1] in losers):
                continue
            if witness := tie_witness(rivals, pair, self._witnesses):
                reported.add(written)
                losers.add(pair[1])
                winner, loser = self._describe(first), self._describe(second)
                message = (
                    f"{loser.name} loses to {_at(winner)} only by source order: both fit some nodes, with equal rank"
                )
                yield Finding(TIE, message, loser, (winner,), witness)

    def _merged_away(self) -> Iterator[Finding]:
        """The optimiser keeps one of two neighbours whose items are all the same."""
        if len(self._rules_of) == len(set(self._written)):
            return
        patterns = self._table.patterns
        missing = sorted(set(self._written) - self._rules_of.keys())
        results = {(patterns[pattern].result.name, patterns[pattern].condition) for pattern in missing}
        codes = {fragment.name: fragment.code for fragment in self._table.fragments}
        twins: dict[object, RuleFacts] = {}
        for facts in chain.from_iterable(self._rules_of.values()):
            info = patterns[facts.rule.pattern]
            if (info.result.name, info.condition) in results:
                twins.setdefault(_essence(info, codes), facts)
        witness_for = cache(lambda twin: shadow_witness(Shadow(twin, [twin]), self._witnesses))
        for pattern in missing:
            text = describe(self._table, pattern)
            twin = twins.get(_essence(patterns[pattern], codes))
            if twin is None:
                yield Finding(
                    DUPLICATE, f"{text.name} compiles to the same items as another pattern", text, dead_pattern=pattern
                )
            else:
                other = self._describe(twin)
                yield Finding(DUPLICATE, _repetition(text, other), text, (other,), witness_for(twin), pattern)

    def _dropped(self) -> Iterator[Finding]:
        """`null_frag` asks for a pattern to be dropped, and a pattern with a form left still does its job."""
        dropped = [pattern for pattern in self._table.dropped if pattern.kind != "null_frag"]
        seen = {pattern.name for pattern in self._table.patterns} if dropped else set()
        for name, place, _, reason, source in dropped:
            if name not in seen:
                seen.add(name)
                text = PatternText(
                    re.sub(r":\{[^{}]*\}", "", source), "", "" if name.startswith("anonymous_") else name, "", *place
                )
                yield Finding(DROPPED, f"{text.name} is left out of the table: {reason}", text)


def _at(pattern: PatternText) -> str:
    return f"{pattern.name} ({pattern.origin})"


def _repetition(pattern: PatternText, original: PatternText) -> str:
    if pattern.line and pattern.origin == original.origin:
        return f"{pattern.name} is made more than once, by a loop or a multiclass that leaves it the same"
    return f"{pattern.name} repeats {_at(original)}"


def _essence(info: PatternInfo, codes: Mapping[str, str]) -> object:
    """The pattern less the names that leave no trace in a table: of operands, their classes, and fragments."""
    numbers: dict[str, int] = {"": 0}

    def of(tree: Tree, is_source: bool) -> object:
        is_operand = tree.binding and (tree.kind in _OPERAND_KINDS or not (is_source or tree.children))
        number = numbers.setdefault(tree.binding, len(numbers))
        checks = tuple(codes.get(use.fragment) for use in tree.predicates) if is_source else ()
        children = tuple(of(child, is_source) for child in tree.children)
        return "" if is_operand else tree.name, tree.types, number, checks, children

    return info.condition, of(info.source, is_source=True), of(info.result, is_source=False)
