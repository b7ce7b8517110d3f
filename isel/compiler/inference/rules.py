"""Type constraints, as functions on type sets that remember their answers.

A target has few distinct type sets, so after the first patterns nearly every application is one dictionary look-up.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeAlias

from isel.compiler.target.typesets import TypeSet, TypeUniverse, members
from isel.compiler.versions import Dialect
from isel.table.modes import DEFAULT_MODE

Pair: TypeAlias = tuple[TypeSet, TypeSet]
_MaskRelation: TypeAlias = Callable[[int, int], tuple[int, int]]


class Contradiction(Exception):
    """No type is left in any mode."""


class TypeRule(dict[Any, Any]):
    """`rule[types]`, or `rule[first, second]` for a relation, is what remains of them.

    `demand` completes "it must be ...", and for a relation `converse` says the same of the second value.
    """

    __slots__ = ("_narrow", "converse", "demand")

    def __init__(self, narrow: Callable[[Any], Any], demand: str, converse: str = "") -> None:
        self._narrow = narrow
        self.demand = demand
        self.converse = converse or demand

    def __missing__(self, key: Any) -> Any:
        narrowed = self[key] = self._narrow(key)
        return narrowed


class TypeRules:
    def __init__(self, universe: TypeUniverse, dialect: Dialect) -> None:
        self.universe = universe
        self._dialect = dialect
        self._made: dict[Hashable, TypeRule] = {}
        vectors = universe.vectors
        self._integers = universe.integers | universe.pointer
        pointees = universe.integers & ~vectors if dialect.pointer_is_integer_only else -1
        self._wildcards = (universe.pointer, pointees), (universe.mask("cPTR"), universe.capabilities)
        self.integer = TypeRule(partial(self._restrict, self._integers), "an integer")
        self.floating = TypeRule(partial(self._restrict, universe.floats), "a floating-point type")
        self.vector = TypeRule(partial(self._restrict, vectors), "a vector")
        self.same = TypeRule(self._same, "of the same type as")
        self.follows = TypeRule(lambda pair: (self._merge(*pair), pair[1]), "of the same type as")
        self.smaller = self._relation(self._smaller, -1, -1, "smaller than", "larger than")
        self.has_element = self._relation(self._has_element, vectors, ~vectors, "a vector of", "the element type of")
        self.has_subvector = self._relation(self._has_subvector, vectors, vectors, "longer than", "a subvector of")
        self.same_length = self._relation(partial(self._agree, self._length), -1, -1, "of as many elements as")
        self.same_size = self._relation(partial(self._agree, self._size), -1, -1, "of the same size as")

    def within(self, types: TypeSet) -> TypeRule:
        if types not in self._made:
            expanded = self.universe.expand(types)
            demand = self.universe.spell(expanded if expanded.is_possible else types)
            self._made[types] = TypeRule(lambda current: self._merge(current, expanded), demand)
        return self._made[types]

    def vector_of(self, element: TypeSet) -> TypeRule:
        demand = f"a vector of {self.universe.spell(element)}"
        return self._made.setdefault(
            ("element", element), TypeRule(lambda it: self.has_element[it, element][0], demand)
        )

    def larger_than(self, small: TypeSet) -> TypeRule:
        demand = f"larger than {self.universe.spell(small)}"
        return self._made.setdefault(("larger", small), TypeRule(lambda it: self.smaller[small, it][1], demand))

    def holds(self, value: int) -> TypeRule:
        """For a literal: an integer type, and once that is known, one that is wide enough, signed or not."""
        bits = (~value).bit_length() + 1 if value < 0 else value.bit_length()

        def narrow(types: TypeSet) -> TypeSet:
            types = self._restrict(self._integers, types)
            if types.is_concrete:
                sizes = (self.universe.sizes[index] for mask in types.masks.values() for index in members(mask))
                if any(0 < size < min(bits, 32) for size in sizes):
                    raise Contradiction
            return types

        return self._made.setdefault(bits, TypeRule(narrow, "an integer" + f" of {bits} bits or more" * (bits > 1)))

    def _possible(self, masks: dict[int, int]) -> TypeSet:
        if not any(masks.values()):
            raise Contradiction
        return self.universe.intern(masks)

    def _restrict(self, allowed: int, types: TypeSet) -> TypeSet:
        masks = types.masks or {DEFAULT_MODE: self.universe.legal}
        return self._possible({mode: mask & allowed for mode, mask in masks.items()})

    def _merge(self, current: TypeSet, other: TypeSet) -> TypeSet:
        if not other.masks or current.canonical is other.canonical:
            return current
        if not current.masks:
            return self._possible(other.masks)
        modes = {*current.masks, *other.masks} if DEFAULT_MODE in current.masks else current.masks
        return self._possible({mode: self._intersect(current.of_mode(mode), other.of_mode(mode)) for mode in modes})

    def _intersect(self, first: int, second: int) -> int:
        """A wildcard, such as iPTR, is more exact than several of the types it stands for, and less than one."""
        common = first & second
        for wildcard, meanings in self._wildcards:
            if (first ^ second) & wildcard:
                candidates = (second if first & wildcard else first) & ~common & meanings
                common |= wildcard if candidates & candidates - 1 else candidates
        return common

    def _same(self, pair: Pair) -> Pair:
        first = self._merge(*pair)
        return first, self._merge(pair[1], first)

    def _relation(self, relate: _MaskRelation, first_start: int, second_start: int, *demands: str) -> TypeRule:
        """Apply `relate` in each mode. A side that is still unknown starts as the legal types in its start mask."""

        def narrow(pair: Pair) -> Pair:
            first = pair[0] if pair[0].masks else self._restrict(first_start, pair[0])
            second = pair[1] if pair[1].masks else self._restrict(second_start, pair[1])
            firsts, seconds = {}, {}
            for mode in {*first.masks, *second.masks}:
                firsts[mode], seconds[mode] = relate(first.of_mode(mode), second.of_mode(mode))
            return self._possible(firsts), self._possible(seconds)

        return TypeRule(narrow, *demands)

    def _smaller(self, small: int, big: int) -> tuple[int, int]:
        universe = self.universe
        family = self._integers if small & self._integers and big & self._integers else universe.floats
        small, big = small & family, big & family
        if not small or not big:
            return 0, 0
        if not (small & universe.vectors and big & universe.vectors):
            small, big = small & ~universe.vectors, big & ~universe.vectors
        for kind in ~universe.vectors & ~universe.pointer, universe.vectors:
            if small & kind:
                least = min(map(self._width, members(small & kind)))
                big &= ~self._select(big & kind, self._width, partial(_at_most, high=least))
            if big & kind:
                most = max(map(self._width, members(big & kind)))
                small &= ~self._select(small & kind, self._width, partial(_at_most, most))
        return small, big

    def _has_element(self, vectors: int, elements: int) -> tuple[int, int]:
        universe = self.universe
        kept_vectors = kept_elements = 0
        for index in members(vectors & universe.vectors):
            if element := universe.mask(universe.shapes[index].element) & elements:
                kept_vectors |= 1 << index
                kept_elements |= element
        return kept_vectors, kept_elements

    def _has_subvector(self, wholes: int, parts: int) -> tuple[int, int]:
        shapes = self.universe.shapes
        kept_wholes = kept_parts = 0
        for whole in members(wholes & self.universe.vectors):
            for part in members(parts & self.universe.vectors):
                long, short = shapes[whole], shapes[part]
                if (long.element, long.is_scalable) == (short.element, short.is_scalable) and short.lanes < long.lanes:
                    kept_wholes |= 1 << whole
                    kept_parts |= 1 << part
        return kept_wholes, kept_parts

    def _agree(self, measure: Callable[[int], Hashable], first: int, second: int) -> tuple[int, int]:
        shared = set(map(measure, members(first))) & set(map(measure, members(second)))
        return self._select(first, measure, shared.__contains__), self._select(second, measure, shared.__contains__)

    @staticmethod
    def _select(mask: int, measure: Callable[[int], Any], test: Callable[[Any], bool]) -> int:
        return sum(1 << index for index in members(mask) if test(measure(index)))

    def _length(self, index: int) -> tuple[bool, int]:
        shape = self.universe.shapes[index]
        return shape.is_scalable and self._dialect.scalable_lengths_differ, shape.lanes

    def _size(self, index: int) -> tuple[bool, int]:
        shape = self.universe.shapes[index]
        return shape.is_scalable and self._dialect.scalable_sizes_differ, self.universe.sizes[index]

    def _width(self, index: int) -> tuple[bool, int, int]:
        shape = self.universe.shapes[index]
        return shape.is_scalable, shape.element_bits, self.universe.sizes[index]


def _at_most(low: tuple[bool, int, int], high: tuple[bool, int, int]) -> bool:
    """Scalable and fixed types do not compare."""
    return low[0] == high[0] and low <= high
