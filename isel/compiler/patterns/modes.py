"""A pattern whose types depend on the hardware mode becomes one pattern for each mode."""

from __future__ import annotations

from isel.compiler.patterns.terms import Pattern, Term, Terms
from isel.compiler.target.typesets import DEFAULT_MODE, TypeUniverse
from isel.compiler.versions import Dialect


class Modes:
    def __init__(self, terms: Terms, universe: TypeUniverse, dialect: Dialect) -> None:
        self._terms = terms
        self._universe = universe
        self._dialect = dialect
        self._specialised: dict[tuple[Term, int], Term | None] = {}
        self._named: dict[Term, frozenset[int]] = {}
        self._conditions: dict[tuple[int, frozenset[int]], str] = {}

    def split(self, pattern: Pattern) -> list[Pattern]:
        """The default mode comes last. A mode in which some value has no type is left out."""
        modes = self._modes_of(pattern.source) | self._modes_of(pattern.result)
        copies = []
        for mode in sorted(modes, key=lambda mode: (mode == DEFAULT_MODE, mode)):
            source, result = self.specialise(pattern.source, mode), self.specialise(pattern.result, mode)
            if source and result:
                copy = pattern.rewritten(source, result, pattern.number)
                if (mode, modes) not in self._conditions:
                    self._conditions[mode, modes] = self._condition(mode, modes)
                copy.mode, copy.mode_condition = mode, self._conditions[mode, modes]
                copies.append(copy)
        return copies

    def _modes_of(self, term: Term) -> frozenset[int]:
        modes = self._named.get(term)
        if modes is None:
            below = map(self._modes_of, term.children)
            modes = self._named[term] = frozenset().union(*[types.masks for types in term.types], *below)
        return modes

    def specialise(self, term: Term, mode: int) -> Term | None:
        if not term.varies:
            return term
        if (term, mode) not in self._specialised:
            masks = [types.of_mode(mode) for types in term.types]
            children = tuple([it for child in term.children if (it := self.specialise(child, mode))])
            specialised = None
            if all(masks) and len(children) == len(term.children):
                types = tuple(map(self._universe.plain, masks))
                specialised = self._terms[term.symbol, types, children, term.binding, term.notes]
            self._specialised[term, mode] = specialised
        return self._specialised[term, mode]

    def _condition(self, mode: int, modes: frozenset[int]) -> str:
        dialect = self._dialect
        if mode == DEFAULT_MODE:
            others = [self._condition(other, modes) for other in sorted(modes - {mode})]
            template = "!({})" if dialect.modes_have_predicates else "(!{})"
            return " && ".join(map(template.format, others)) if dialect.default_mode_has_condition else ""
        record = self._universe.modes[mode - 1]
        if dialect.modes_have_predicates:
            conditions = [predicate.string("CondString") for predicate in record.records("Predicates")]
            return " && ".join(f"({condition})" for condition in conditions if condition)
        return f'(MF->getSubtarget().checkFeatures("{record.string("Features")}"))'
