"""From records to the typed, ordered list of patterns."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count

from isel.compiler.patterns.effects import Effects
from isel.compiler.patterns.modes import Modes
from isel.compiler.patterns.order import Ranking
from isel.compiler.patterns.terms import Pattern, Terms
from isel.compiler.patterns.variants import Variants
from isel.compiler.patterns.written import Faults, Progress, WrittenPatterns
from isel.compiler.target.target import Target
from isel.table.description import PatternInfo
from isel.tablegen.records import Record


class PatternList:
    def __init__(self, target: Target, faults: Faults) -> None:
        self.target = target
        self._faults = faults
        self._terms = Terms(target.universe)
        self.written = WrittenPatterns(target, self._terms, faults)
        self.modes = Modes(self._terms, target.universe, target.dialect)
        self.effects = Effects(target, faults.add)
        self._numbers = count(1 + max(record.id for record in target.records.defs.values()))

    def build(self, on_phase: Callable[[str], object], progress: Progress) -> list[tuple[Pattern, PatternInfo]]:
        on_phase("infer types")
        self.written.read_all(progress)
        on_phase("expand variants")
        if self.target.dialect.variants_before_modes:
            patterns = self._split_modes(self._add_variants(self.written.patterns))
        else:
            patterns = self._add_variants(self._split_modes(self.written.patterns))
        on_phase("order patterns")
        self.effects.infer(patterns)
        return Ranking(self._terms, self.effects, self.target.dialect).sort(patterns)

    def _split_modes(self, patterns: list[Pattern]) -> list[Pattern]:
        split = []
        for pattern in patterns:
            if not pattern.source.varies and not pattern.result.varies:
                split.append(pattern)
                continue
            copies = self.modes.split(pattern)
            for copy in copies:
                copy.number = next(self._numbers)
            split += copies
            if not copies and not pattern.is_variant:
                self.written.drop(pattern.record, "no hardware mode", "in each mode, some value of it has no type")
        return split

    def _add_variants(self, patterns: list[Pattern]) -> list[Pattern]:
        variants = Variants(self._terms, self.target.dialect, patterns)
        extended = list(patterns)

        def add(pattern: Pattern, _record: Record) -> None:
            for source in variants.new_sources(pattern):
                extended.append(pattern.rewritten(source, pattern.result, next(self._numbers)))
                extended[-1].is_variant = True

        for pattern in patterns:
            self._faults.attempt(pattern.record, partial(add, pattern))
        return extended
