"""How many records a file is sure to make, told from its text alone, so that too many are refused before any is made.

It is a lower bound: a loop whose length is not plain to see counts as empty.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.limits import MAX_LIST_LENGTH, MAX_RECORDS, too_many_records
from isel.tablegen.syntax import tree
from isel.tablegen.syntax.lexer import integer_value


def refuse_too_many_records(statements: Iterable[tree.Statement]) -> None:
    counter, total = _RecordCounter(), 0
    for statement in statements:
        with suppress(RecursionError):  # evaluation refuses that, and says why
            total += counter.records(statement)
        if total > MAX_RECORDS:
            raise too_many_records().at(statement.position)
        if isinstance(statement, tree.Defvar):
            counter.remember(statement)


class _RecordCounter:
    def __init__(self) -> None:
        self._multiclass_sizes: dict[str, int] = {}
        # Of global variables. One is forgotten once anything else takes its name.
        self._numbers: dict[str, int | None] = {}
        self._lengths: dict[str, int] = {}

    def remember(self, defvar: tree.Defvar) -> None:
        self._numbers[defvar.name], self._lengths[defvar.name] = self._number(defvar.value), self._length(defvar.value)

    def _forget(self, name: str) -> None:
        self._numbers[name], self._lengths[name] = None, 0

    def records(self, node: tree.Body | None) -> int:
        match node:
            case tree.Def():
                return 1
            case tree.Defm():
                return self._instantiated(node.parents)
            case tree.Block():
                return sum([self.records(statement) for statement in node.statements])
            case tree.Let() | tree.Defset():
                return self.records(node.body)
            case tree.ForeachLoop():
                length = self._length(node.items)
                self._forget(node.variable)
                return length * self.records(node.body)
            case tree.IfStatement():
                return min(self.records(node.then_body), self.records(node.else_body))
            case tree.MulticlassDefinition():
                for parameter in node.parameters:
                    self._forget(parameter.name.text)
                size = self._multiclass_sizes[node.name] = self._instantiated(node.parents) + self.records(node.body)
                return size
            case tree.Defvar():
                self._forget(node.name)
        return 0

    def _instantiated(self, parents: list[tree.Reference]) -> int:
        return sum([self._multiclass_sizes.get(parent.name, 0) for parent in parents])

    def _number(self, node: tree.Expression) -> int | None:
        if isinstance(node, tree.Literal):
            with suppress(TableGenError, ValueError):
                return integer_value(node.text)
        return self._numbers.get(node.text) if isinstance(node, tree.Name) else None

    def _length(self, node: tree.Piece) -> int:
        length = 0
        match node:
            case tree.Name():
                length = self._lengths.get(node.text, 0)
            case tree.ListLiteral():
                length = len(node.items)
            case tree.BitsLiteral():
                length = sum([self._length(piece) if isinstance(piece, tree.Range) else 1 for piece in node.pieces])
            case tree.Range():
                first, last = self._number(node.first), self._number(node.last)
                if first is not None and last is not None:
                    length = abs(first + last if node.hyphenated else first - last) + 1
            case tree.BangCall(name="!range"):
                bounds = [number for number in map(self._number, node.operands) if number is not None]
                with suppress(TypeError, ValueError, OverflowError):
                    length = len(range(*bounds)) if len(bounds) == len(node.operands) else 0
        return length if length <= MAX_LIST_LENGTH else 0  # evaluation refuses a longer one, and says why
