"""The order in which patterns are tried."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from isel.compiler.inference.symbols import Complex
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.target.fields import listed, place_of
from isel.compiler.versions import numeric_order
from isel.support.valuetypes import CHAIN, shape
from isel.table import description as kinds
from isel.table.description import PatternInfo, Place
from isel.table.modes import types_by_mode
from isel.tablegen.records import Record


def rank(patterns: Iterable[Pattern], context: Context) -> list[tuple[Pattern, PatternInfo]]:
    """The patterns in the order in which they are tried, each with what the table says about it."""
    describer = _Describer(context)
    return sorted([(pattern, describer.describe(pattern)) for pattern in patterns], key=_priority)


def _priority(entry: tuple[Pattern, PatternInfo]) -> tuple[int, ...]:
    """Of two patterns that match a node, the one with the lower key wins."""
    pattern, info = entry
    return (
        *_kind_of_type(info.source.types[0] if info.source.types else CHAIN),
        -info.complexity,
        info.cost,
        info.code_size,
        pattern.number,
    )


@cache
def _kind_of_type(root_type: str) -> tuple[bool, bool]:
    """Whether it is a vector, and whether it is a float, in any hardware mode."""
    shapes = [shape(name) for name in types_by_mode(root_type).values()]
    return any(it.is_vector for it in shapes), any(it.is_float for it in shapes)


class _Describer:
    def __init__(self, context: Context) -> None:
        self._terms = context.terms
        self._dialect = context.dialect
        self._complexities: dict[Term, int] = {}
        self._guards: dict[tuple[tuple[Record, ...], str], tuple[tuple[str, ...], str]] = {}
        self._places: dict[Record, tuple[Place, tuple[Place, ...]]] = {}

    def describe(self, pattern: Pattern) -> PatternInfo:
        record, describe = pattern.record, self._terms.describe
        if record not in self._places:
            self._places[record] = place_of(record), tuple([Place(*it[:2]) for it in record.instantiations])
        added = record.get("AddedComplexity", 0)
        cost = code_size = 0
        for instruction in self._terms.instructions_in(pattern.result):
            cost += instruction.cost
            code_size += instruction.code_size
        return PatternInfo(
            describe(pattern.source),
            describe(pattern.result),
            self._complexity(pattern.source) + added,
            added,
            cost,
            code_size,
            *self._guard(record, pattern.mode_condition),
            record.name,
            *self._places[record],
            pattern.is_variant,
        )

    def _guard(self, record: Record, mode_condition: str) -> tuple[tuple[str, ...], str]:
        key = record.get("Predicates", ()), mode_condition
        if key not in self._guards:
            predicates = sorted(listed(record, "Predicates"), key=lambda it: numeric_order(it.name))
            if self._dialect.drops_repeated_predicates:
                predicates = list(dict.fromkeys(predicates))
            conditions = [f"({text})" for predicate in predicates if (text := predicate.string("CondString"))]
            names = tuple(predicate.name for predicate in predicates)
            self._guards[key] = names, " && ".join(filter(None, [*conditions, mode_condition]))
        return self._guards[key]

    def _complexity(self, term: Term) -> int:
        """How much of a DAG the source covers, by LLVM's count."""
        complexity = self._complexities.get(term)
        if complexity is None:
            symbol = term.symbol
            if isinstance(symbol, Complex):
                complexity = 3 + symbol.complexity
            else:
                complexity = 5 if symbol.kind == kinds.INTEGER else 3
                complexity += bool(term.predicates) + sum(map(self._complexity_as_operand, term.children))
            self._complexities[term] = complexity
        return complexity

    def _complexity_as_operand(self, term: Term) -> int:
        symbol = term.symbol
        if not symbol.is_leaf:
            return self._complexity(term) if term.types and term.types[0].simple != CHAIN else 0
        if symbol.kind == kinds.INTEGER:
            return 5
        if symbol.kind == kinds.COMPLEX:
            return self._complexity(term)
        return 4 if symbol.name in ("immAllOnesV", "immAllZerosV") else bool(term.predicates)
