"""Patterns whose types depend on the hardware mode.

Up to LLVM 22, each becomes one pattern for each mode, with the mode's condition. From 23 on the table holds such types,
and a pattern is only split if it does not fit all modes alike.
"""

from __future__ import annotations

from isel.compiler.inference.symbols import Literal
from isel.compiler.patterns.terms import Pattern, Term, Terms
from isel.compiler.target.describe import condition_of
from isel.compiler.target.typesets import TypeUniverse
from isel.compiler.versions import Dialect
from isel.support.valuetypes import shape, sign_extend
from isel.table.modes import DEFAULT_MODE


class Modes:
    def __init__(self, terms: Terms, universe: TypeUniverse, dialect: Dialect) -> None:
        self._terms = terms
        self._universe = universe
        self._dialect = dialect
        self._specialised: dict[tuple[Term, int], Term | None] = {}
        self._plainest: dict[Term, Term] = {}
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

    def whole(self, pattern: Pattern) -> Pattern | None:
        """The pattern as one for all modes, if it can be that."""
        modes = self._modes_of(pattern.source) | self._modes_of(pattern.result)
        if self.specialise(pattern.source, DEFAULT_MODE) is None and self._lacks_default(pattern.source):
            modes -= {DEFAULT_MODE}  # a type of the source names its modes, and no node has it in any other
        if not all(self.specialise(side, mode) for side in (pattern.source, pattern.result) for mode in modes):
            return None
        if any(map(self._reads_differently, pattern.result.walk())):
            return None
        return pattern.rewritten(self.plainest(pattern.source), self.plainest(pattern.result), pattern.number)

    def _lacks_default(self, source: Term) -> bool:
        return any(DEFAULT_MODE not in types.masks for term in source.walk() for types in term.types)

    def _reads_differently(self, term: Term) -> bool:
        """As 0xFFFFFFFF does, which is -1 only in 32 bits."""
        if not isinstance(term.symbol, Literal):
            return False
        names = [name for mask in term.types[0].masks.values() for name in self._universe.list_names(mask)]
        return len({sign_extend(term.symbol.value, min(shape(name).bits or 64, 64)) for name in names}) > 1

    def plainest(self, term: Term) -> Term:
        """With no mode named whose type is that of the default mode."""
        if not term.varies:
            return term
        if term not in self._plainest:
            types = tuple([types.canonical for types in term.types])
            children = tuple(map(self.plainest, term.children))
            self._plainest[term] = self._terms[term.symbol, types, children, term.binding, term.notes]
        return self._plainest[term]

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
        return condition_of(self._universe.modes[mode - 1], dialect)
