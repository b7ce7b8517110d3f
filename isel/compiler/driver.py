"""From records to a matcher tree: the compiler's one entry."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from isel.compiler.matcher import tree
from isel.compiler.matcher.emitting import Emission
from isel.compiler.matcher.factoring import factor
from isel.compiler.matcher.matching import Match
from isel.compiler.matcher.steps import Step, Steps
from isel.compiler.matcher.tree import Item
from isel.compiler.patterns.pattern_list import PatternList
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.patterns.written import Faults, Progress
from isel.compiler.target.describe import describe_target
from isel.compiler.target.symbols import Complex
from isel.compiler.target.target import Target
from isel.compiler.versions import choose_dialect
from isel.support.diagnostics import IselError
from isel.table.description import Description, PatternInfo
from isel.tablegen.load import room_to_evaluate
from isel.tablegen.records import Record, RecordSet


class Compiled(NamedTuple):
    matcher: list[Item]
    description: Description
    llvm: int


def compile_records(
    records: RecordSet,
    llvm: int | None = None,
    on_phase: Callable[[str], object] | None = None,
    progress: Progress | None = None,
) -> Compiled:
    """Compile as llvm-tblgen of version `llvm` does; without it, as the records suggest.

    `on_phase(name)` is called as each phase starts, and `progress(done, total)` now and then within the long ones.
    All faulty patterns are reported together, in one IselError.
    """
    try:
        with room_to_evaluate():
            return _compile(records, llvm, on_phase or (lambda _name: None), progress or (lambda _done, _total: None))
    except RecursionError:
        raise IselError("the target's definitions are nested too deeply") from None


def _compile(records: RecordSet, llvm: int | None, on_phase: Callable[[str], object], progress: Progress) -> Compiled:
    on_phase("read target")
    target = Target(records, choose_dialect(records, llvm))
    faults = Faults()
    patterns = PatternList(target, faults)
    ordered = patterns.build(on_phase, progress)
    on_phase("generate matchers")
    sequences = _Sequences(patterns)
    for index, (pattern, info) in enumerate(ordered):
        if index % 1024 == 0:
            progress(index, len(ordered))
        faults.attempt(pattern.record, partial(sequences.add, pattern, info, index))
    faults.stop_if_any()
    on_phase("factor matchers")
    matcher = factor(sequences.sequences)
    on_phase("describe target")
    items = [step.item for step in sequences.steps.values()]
    description = describe_target(target, patterns.effects)._replace(
        patterns=tuple([info for _, info in ordered]),
        dropped=tuple(patterns.written.dropped),
        node_predicates=tuple({it.predicate: None for it in items if isinstance(it, tree.CheckPredicate)}),
        complex_patterns=tuple({it.pattern: None for it in items if isinstance(it, tree.CheckComplexPat)}),
        transforms=tuple({it.transform: None for it in items if isinstance(it, tree.EmitNodeXForm)}),
    )
    return Compiled(matcher, description, target.dialect.llvm)


class _Sequences:
    """Each pattern's steps, from the first check to the finished result."""

    def __init__(self, patterns: PatternList) -> None:
        self._patterns = patterns
        self._matches: dict[Term, Match] = {}
        self.steps = Steps(patterns.target.dialect)
        self.sequences: list[list[Step]] = []

    def add(self, pattern: Pattern, info: PatternInfo, index: int, _record: Record) -> None:
        source, steps, target = pattern.source, self.steps, self._patterns.target
        match = self._matches.get(source)
        if match is None:
            match = self._matches[source] = Match(source, target, self._patterns.written.fragments.by_name, steps)
        guard = [steps[tree.CheckPatternPredicate, info.condition]] if info.condition else []
        result = Emission(pattern, match, self._patterns, steps).build(index)
        sequence = match.structure + guard + match.complex_checks + result
        if isinstance(source.symbol, Complex):
            self.sequences += [[steps.opcode(target.dag_operator(root)), *sequence] for root in source.symbol.roots]
        else:
            self.sequences.append(sequence)
