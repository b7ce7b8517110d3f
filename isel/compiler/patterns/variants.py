"""The other ways to write a source, by swapping or regrouping operands.

(add (mul a, b), c)  also gives  (add c, (mul a, b))
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from math import prod

from isel.compiler.faults import PatternFault
from isel.compiler.patterns.terms import Pattern, Term, Terms
from isel.compiler.target.fields import listed
from isel.compiler.target.properties import ASSOCIATIVE, COMMUTATIVE
from isel.compiler.versions import Dialect
from isel.table import description as kinds

MAX_VARIANTS = 10_000  # of one pattern

_MOVABLE = COMMUTATIVE | ASSOCIATIVE


def _is_constant(term: Term, dialect: Dialect) -> bool:
    name = term.symbol.name
    is_splat = name in ("immAllOnesV", "immAllZerosV") and dialect.splats_are_constants
    return name == "imm" or term.symbol.kind == kinds.INTEGER or is_splat


def _breaks_constant_rule(term: Term, children: Sequence[Term], dialect: Dialect) -> bool:
    if not term.symbol.properties & COMMUTATIVE or not children or _is_constant(children[-1], dialect):
        return False
    return any([_is_constant(child, dialect) for child in children[term.symbol.hidden_operands : -1]])  # noqa: C419


def misplaced_constant(source: Term, dialect: Dialect) -> str:
    """The name of a commutative operator that has a constant before a last operand that is none."""
    if source.properties & COMMUTATIVE:
        for term in source.walk():
            if _breaks_constant_rule(term, term.children, dialect):
                return term.symbol.written_name
    return ""


class Variants:
    """Two sources are alike when they have one shape, and agree on the names that tie operands together."""

    def __init__(self, terms: Terms, dialect: Dialect, patterns: Iterable[Pattern]) -> None:
        self._terms = terms
        self._dialect = dialect
        self._shape_numbers: dict[Hashable, int] = {}
        self._shapes: dict[Term, int] = {}
        self._variants: dict[tuple[Term, frozenset[str]], list[Term]] = {}
        self._present: dict[Hashable, list[Term]] = {}
        for pattern in patterns:
            if pattern.source.properties & _MOVABLE:
                key = self._shape(pattern.source), self._guard(pattern)
                self._present.setdefault(key, []).append(pattern.source)

    def new_sources(self, pattern: Pattern) -> Iterator[Term]:
        """Those that no pattern with the same predicates matches yet."""
        if not pattern.source.properties & _MOVABLE:
            return
        names = Counter(_leaf_names(pattern.source))
        ties = frozenset([name for name, uses in names.items() if name and uses > 1])
        variants = self._of(pattern.source, ties)
        if len(variants) == 1:
            return
        guard = self._guard(pattern)
        for variant in variants:
            rivals = self._present.setdefault((self._shape(variant), guard), [])
            if not any(_same_ties(variant, rival, ties) for rival in rivals):
                rivals.append(variant)
                yield variant

    def _guard(self, pattern: Pattern) -> Hashable:
        names = [predicate.name for predicate in listed(pattern.record, "Predicates")]
        # Where modes are split first, LLVM takes the conditions of all modes but the default for the same.
        return (*(names if self._dialect.predicate_order_matters else sorted(names)), bool(pattern.mode_condition))

    def _shape(self, term: Term) -> int:
        shape = self._shapes.get(term)
        if shape is None:
            key = term.symbol, term.notes[:2], *[it.canonical for it in term.types], *map(self._shape, term.children)
            shape = self._shapes[term] = self._shape_numbers.setdefault(key, len(self._shape_numbers))
        return shape

    def _of(self, term: Term, ties: frozenset[str]) -> list[Term]:
        if not term.properties & _MOVABLE or term.symbol.kind != kinds.OPERATOR:
            return [term]
        variants = self._variants.get((term, ties))
        if variants is None:
            variants = self._variants[term, ties] = self._combine(term, self._arrangements(term, ties), ties)
        return variants

    def _arrangements(self, term: Term, ties: frozenset[str]) -> list[list[list[Term]]]:
        """Each arrangement gives, for each operand, the terms that it may be."""
        symbol = term.symbol
        if symbol.properties & ASSOCIATIVE and len(operands := _flatten(term)) == 3:
            a, b, c = (self._of(operand, ties) for operand in operands)
            groups = [(a, b, c), (b, a, c), (a, c, b), (c, a, b), (b, c, a), (c, b, a)]
            pairs = [(self._combine(term, [[left, right]], ties), rest) for left, right, rest in groups]
            return [[pair, rest] for pair, rest in pairs] + [[rest, pair] for pair, rest in pairs]
        choices = [self._of(child, ties) for child in term.children]
        first = symbol.hidden_operands
        if not symbol.properties & COMMUTATIVE or len(choices) < first + 2:
            return [choices]
        pinned = (
            term.children[first : first + 2] if self._dialect.swaps_beside_registers else term.children * (not first)
        )
        if any(child.symbol.kind == kinds.REGISTER for child in pinned):
            return [choices]
        return [choices, [*choices[:first], choices[first + 1], choices[first], *choices[first + 2 :]]]

    def _combine(self, term: Term, arrangements: list[list[list[Term]]], ties: frozenset[str]) -> list[Term]:
        if sum(prod(map(len, choices)) for choices in arrangements) > MAX_VARIANTS:
            raise PatternFault(f"its commutative operators give more than {MAX_VARIANTS:,} variants")
        kept: dict[Hashable, Term] = {}
        for choices in arrangements:
            for children in product(*choices):
                if not _breaks_constant_rule(term, children, self._dialect):
                    variant = self._terms.with_children(term, children)
                    tied = [name if name in ties else "" for name in _leaf_names(variant)] if ties else ()
                    kept.setdefault((self._shape(variant), *tied), variant)
        return list(kept.values())


def _flatten(term: Term) -> list[Term]:
    if term.binding or term.notes[0] or term.notes[1] or len(term.children) != 2:
        return [term]
    return [it for child in term.children for it in (_flatten(child) if child.symbol is term.symbol else [child])]


def _leaf_names(source: Term) -> list[str]:
    return [term.binding for term in source.walk() if term.symbol.is_leaf and term.symbol.record]


def _same_ties(variant: Term, rival: Term, ties: frozenset[str]) -> bool:
    pairs = zip(_leaf_names(variant), _leaf_names(rival), strict=True) if ties else ()
    return all(name == other for name, other in pairs if name in ties)
