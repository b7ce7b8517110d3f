"""How many records a file is sure to make, told from its text alone, so that too many are refused before any is made.

It errs low: a loop whose length is not plain to see counts as empty.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from isel.tablegen.eval.world import MAX_DRAFTS, too_many_records
from isel.tablegen.syntax.lexer import Tokens, integer_value
from isel.tablegen.syntax.parser import Node, position_of
from isel.tablegen.values import MAX_LIST_LENGTH, Fault


def refuse_too_many_records(statements: Iterable[Node], tokens: Tokens) -> None:
    forecast, total = _Forecast(tokens), 0
    for statement in statements:
        total += forecast.records(statement)
        if total > MAX_DRAFTS:
            raise too_many_records().at(position_of(statement))
        if statement[0] == "defvar":
            forecast.remember(statement[1], statement[2])


class _Forecast:
    def __init__(self, tokens: Tokens) -> None:
        self._texts, self._kinds = tokens.texts, tokens.kinds
        self._multiclasses: dict[str, int] = {}
        # Of global variables. One is forgotten once anything else takes its name.
        self._numbers: dict[str, int | None] = {}
        self._lengths: dict[str, int] = {}

    def remember(self, name: int, value: Node) -> None:
        self._numbers[self._texts[name]], self._lengths[self._texts[name]] = self._number(value), self._length(value)

    def _forget(self, name: int) -> None:
        self._numbers[self._texts[name]], self._lengths[self._texts[name]] = None, 0

    def records(self, node: Node) -> int:
        match node:
            case ("def", *_):
                return 1
            case ("defm", _, _, references):
                return self._instantiated(references)
            case ("block", _, statements):
                return sum(map(self.records, statements))
            case ("single" | "let" | "defset", *_, scope):
                return self.records(scope)
            case ("foreach", _, name, items, scope):
                length = self._length(items)
                self._forget(name)
                return length * self.records(scope)
            case ("if", _, _, then_scope, else_scope):
                return min(self.records(then_scope), self.records(else_scope))
            case ("multiclass" | "multiclass_alias", name, parameters, parents, *block):
                for parameter in parameters or ():
                    self._forget(parameter[3])
                size = self._instantiated(parents or ()) + sum(map(self.records, block))
                self._multiclasses[self._texts[name]] = size
                return size
            case ("defvar", name, _):
                self._forget(name)
        return 0

    def _instantiated(self, references: Iterable[Node]) -> int:
        return sum([self._multiclasses.get(self._texts[reference[1]], 0) for reference in references])

    def _number(self, node: Node) -> int | None:
        if not isinstance(node, int):
            return None
        if self._kinds[node] == "INTEGER":
            with suppress(Fault):
                return integer_value(self._texts[node])
        return self._numbers.get(self._texts[node])

    def _length(self, node: Node) -> int:
        length = 0
        match node:
            case int():
                length = self._lengths.get(self._texts[node], 0)
            case ("list", _, items, *_):
                length = len(items or ())
            case ("bits", _, pieces):
                length = sum([1 if isinstance(piece, int) else self._length(piece) for piece in pieces or ()])
            case ("range" | "hyphenated" as form, start, end):
                first, last = self._number(start), self._number(end)
                if first is not None and last is not None:
                    length = abs(first + last if form == "hyphenated" else first - last) + 1
            case ("operation", name, _, [*operands]) if self._texts[name] == "!range":
                bounds = [number for number in map(self._number, operands) if number is not None]
                with suppress(TypeError, ValueError, OverflowError):
                    length = len(range(*bounds)) if len(bounds) == len(operands) else 0
        return length if length <= MAX_LIST_LENGTH else 0  # evaluation refuses a longer one, and says why
