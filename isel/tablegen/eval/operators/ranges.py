"""Lists of indexes and ranges, as in `list[0, 2...4]`, `bits{7-4}` and `foreach i = 0...3`."""

from __future__ import annotations

from collections.abc import Callable

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.bits import Span, gather
from isel.tablegen.eval.casts import describe, type_of
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.limits import MAX_BITS_WIDTH, MAX_LIST_LENGTH
from isel.tablegen.eval.operators.operations import operate
from isel.tablegen.eval.operators.signatures import ELEMENT, ELEMENTS, INCLUSIVE_RANGE, LISTCONCAT
from isel.tablegen.eval.resolvers import Resolver
from isel.tablegen.eval.terms import items_of, make_list
from isel.tablegen.syntax import tree
from isel.tablegen.types import INT, INTEGERS, BitsType, ListType
from isel.tablegen.values import Value


class Ranges:
    def __init__(self, context: Context, evaluate: Callable[[tree.Expression], Value]) -> None:
        self._context = context
        self._evaluate = evaluate

    def numbers(self, pieces: list[tree.Piece]) -> list[int]:
        """Those of constant ranges, in the order of the text."""
        numbers: list[int] = []
        for piece in pieces:
            ends = [constant_index(end, piece) for end in self._ends(piece)]
            first, last = ends[0], ends[-1]
            if len(numbers) + abs(first - last) >= MAX_LIST_LENGTH:
                raise TableGenError(f"this range is over the limit of {MAX_LIST_LENGTH:,} numbers", piece.position)
            numbers += range(first, last + 1) if first <= last else range(first, last - 1, -1)
        self._context.budget.spend(len(numbers) >> 4)
        return numbers

    def spans(self, pieces: list[tree.Piece]) -> list[Span]:
        """The bits that `{pieces}` names, as runs, from the last."""
        spans: list[Span] = []
        for number in reversed(self.numbers(pieces)):
            if spans and sum(spans[-1]) == number:
                spans[-1] = spans[-1][0], spans[-1][1] + 1
            else:
                spans.append((number, 1))
        return spans

    def bit_range(self, base: Value, node: tree.BitRange) -> Value:
        spans, own = self.spans(node.pieces), type_of(base)
        if base.__class__ is not int and not isinstance(own, BitsType):
            raise TableGenError(f"only bits or a constant int has a range of bits, not {describe(base)}", node.brace)
        width = own.width if isinstance(own, BitsType) else 64
        highest = max(low + count for low, count in spans) - 1
        if highest >= width or sum(count for _, count in spans) > MAX_BITS_WIDTH:
            raise TableGenError(f"this range, up to bit {highest}, does not fit a value of {width} bits", node.brace)
        return gather([(base, low, count) for low, count in spans])

    def slice(self, base: Value, node: tree.Slice, resolver: Resolver) -> Value:
        own, dialect = type_of(base), self._context.dialect
        if not isinstance(own, ListType):
            raise TableGenError(f"only a list can be indexed, not {describe(base)}", node.bracket)
        groups: list[Value] = []  # lists of indexes
        singles: list[Value] = []
        for piece in node.pieces:
            index = self._index(piece, resolver)
            if type_of(index) is INT:
                singles.append(index)
            else:
                groups += [make_list(singles, INTEGERS), index] if singles else [index]
                singles = []
        gives_element = not node.trailing_comma and (dialect.indexes_known_lists or items_of(base) is None)
        if len(singles) == 1 and not groups and gives_element:
            return operate(ELEMENT, (base, singles[0]), own.element, resolver)
        indexes, *others = [*groups, make_list(singles, INTEGERS)] if singles else groups
        for group in others:
            indexes = operate(LISTCONCAT, (indexes, group), INTEGERS, resolver)
        if not dialect.computes_slices and isinstance(indexes, tuple):
            return make_list([operate(ELEMENT, (base, index), own.element, resolver) for index in indexes], own)
        return operate(ELEMENTS, (base, indexes), own, resolver)

    def _index(self, piece: tree.Piece, resolver: Resolver) -> Value:
        """An int or a list of them, which need not be known yet."""
        ends = self._ends(piece)
        for end in ends:
            if type_of(end) is not INT and (len(ends) > 1 or type_of(end) is not INTEGERS):
                raise TableGenError(f"an index must be an int or a list of them, not {describe(end)}", piece.position)
        return ends[0] if len(ends) == 1 else operate(INCLUSIVE_RANGE, ends, INTEGERS, resolver)

    def _ends(self, piece: tree.Piece) -> list[Value]:
        if not isinstance(piece, tree.Range):
            return [self._evaluate(piece)]
        first, last = self._evaluate(piece.first), self._evaluate(piece.last)
        if piece.hyphenated:
            if last.__class__ is not int or last > 0:
                raise TableGenError("expected ',' or '...' before this number", piece.last.position)
            last = -last
        return [first, last]


def constant_index(value: Value, piece: tree.Piece) -> int:
    if value.__class__ is not int or value < 0:
        raise TableGenError(f"expected a constant number from 0 up, not {describe(value)}", piece.position)
    return value
