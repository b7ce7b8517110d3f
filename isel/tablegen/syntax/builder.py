"""Builds the tree while Lark parses: a method for each rule of `grammar/tablegen.lark`, and for each named token."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any, Protocol, TypeAlias

from isel.tablegen.errors import TableGenError
from isel.tablegen.syntax import tree

MAX_NESTING = 1000

Children: TypeAlias = list[Any]  # what the rule's symbols were built into; only the grammar knows their types


class Texts(Protocol):
    def __getitem__(self, position: int, /) -> str: ...


class StatementEnded(Exception):
    pass


class TreeBuilder:
    """Lark's tokens are slow to make, so it gets one for each kind, and `position` says which is meant."""

    def __init__(self) -> None:
        self.begin([])

    def begin(self, texts: Texts, repeats: Iterable[tree.Statement] = (), stops_after_one: bool = False) -> None:
        self._repeats = iter(repeats)
        self._stops_after_one = stops_after_one
        self.position = 0
        self.finished: list[tree.Statement] = []  # the top-level statements so far
        self._texts = texts
        self._depth = 0

    # Tokens

    def _name(self, _token: object) -> tree.Name:
        return tree.Name(self.position, self._texts[self.position])

    def _literal(self, _token: object) -> tree.Literal:
        return tree.Literal(self.position, self._texts[self.position])

    def _label(self, _token: object) -> str:
        return self._texts[self.position][1:]

    def _position(self, _token: object) -> int:
        return self.position

    def _open(self, _token: object) -> int:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise TableGenError("this is nested too deeply", self.position)
        return self.position

    def _close(self, _token: object) -> None:
        self._depth -= 1

    NAME = SIMPLE_TYPE = OPERATOR = COND = SWITCH = _name
    INTEGER = STRING = CODE = UNSET = _literal
    VARIABLE = _label
    DEF = DEFM = FOREACH = IF = DUMP = BITS = LIST = PASTE = _position
    LPAREN = LBRACKET = LBRACE = _open
    RPAREN = RBRACKET = RBRACE = _close

    # Rules that only pass a child on, or gather children in a list

    value = name = leading = compound = piece = itemgetter(0)
    second = itemgetter(1)
    first = itemgetter(slice(-1, None))

    def empty(self, _children: Children) -> Children:
        return []

    def append(self, children: Children) -> Children:
        items: Children = children[0]
        items.append(children[-1])
        return items

    # Statements

    def top_level(self, children: Children) -> None:
        self.finished.append(children[1])
        if self._stops_after_one:
            raise StatementEnded

    def repeat(self, _children: Children) -> tree.Statement:
        return next(self._repeats)

    def class_(self, children: Children) -> tree.ClassDefinition:
        name, parameters, parents, body = children
        return tree.ClassDefinition(name.position, name.text, parameters or [], parents or [], body)

    def def_(self, children: Children) -> tree.Def:
        position, name, parents, body = children
        return tree.Def(position, name, parents or [], body)

    def multiclass(self, children: Children) -> tree.MulticlassDefinition:
        name, parameters, parents, *block = children
        body = block[0] if block else None
        return tree.MulticlassDefinition(name.position, name.text, parameters or [], parents or [], body)

    def defm(self, children: Children) -> tree.Defm:
        return tree.Defm(*children)

    def defset(self, children: Children) -> tree.Defset:
        return tree.Defset(children[0].position, *children)

    def deftype(self, children: Children) -> tree.Deftype:
        name, type_name = children
        return tree.Deftype(name.position, name.text, type_name)

    def let(self, children: Children) -> tree.Let:
        items, body = children
        return tree.Let(items[0].name.position, items, body)

    def foreach(self, children: Children) -> tree.ForeachLoop:
        position, variable, items, body = children
        return tree.ForeachLoop(position, variable.text, items, body)

    def if_(self, children: Children) -> tree.IfStatement:
        return tree.IfStatement(*children)

    def defvar(self, children: Children) -> tree.Defvar:
        name, value = children
        return tree.Defvar(name.position, name.text, value)

    def assert_(self, children: Children) -> tree.Assert:
        return tree.Assert(children[0].position, *children)

    def dump(self, children: Children) -> tree.Dump:
        return tree.Dump(*children)

    def block(self, children: Children) -> tree.Block:
        return tree.Block(*children)

    # The parts of a record

    def let_item(self, children: Children) -> tree.LetItem:
        first, second, bits, value = children
        if second is None:
            return tree.LetItem(None, first, bits, value)
        if first.text not in ("append", "prepend"):
            raise TableGenError(f"expected '=', but found '{second.text}'", second.position)
        if bits is not None:
            raise TableGenError(f"cannot {first.text} to a range of bits", second.position)
        return tree.LetItem(first.text, second, None, value)

    def declaration(self, children: Children) -> tree.Declaration:
        keyword, type_name, name, value = children
        return tree.Declaration(keyword is not None, type_name, name, value)

    def first_parent(self, children: Children) -> list[tree.Reference]:
        return [self.reference(children[1:])]

    def next_parent(self, children: Children) -> list[tree.Reference]:
        parents: list[tree.Reference] = children[0]
        parents.append(self.reference(children[2:]))
        return parents

    def reference(self, children: Children) -> tree.Reference:
        name = children[0]
        return tree.Reference(name.position, name.text, children[2] if len(children) == 4 else [])

    def named_argument(self, children: Children) -> tree.NamedArgument:
        return tree.NamedArgument(children[0].position, *children)

    def bits_type(self, children: Children) -> tree.BitsTypeName:
        return tree.BitsTypeName(*children)

    def list_type(self, children: Children) -> tree.ListTypeName:
        return tree.ListTypeName(*children)

    # Values

    def two_strings(self, children: Children) -> tree.AdjacentStrings:
        return tree.AdjacentStrings(children[0].position, children)

    def more_strings(self, children: Children) -> tree.AdjacentStrings:
        strings: tree.AdjacentStrings = children[0]
        strings.parts.append(children[1])
        return strings

    def bits(self, children: Children) -> tree.BitsLiteral:
        position, pieces = children
        return tree.BitsLiteral(position, pieces or [])

    def plain_list(self, children: Children) -> tree.ListLiteral:
        return tree.ListLiteral(children[0], children[1], None)

    def empty_list(self, children: Children) -> tree.ListLiteral:
        return tree.ListLiteral(children[0], [], None)

    def typed_list(self, children: Children) -> tree.ListLiteral:
        position, items, *_, element_type, _ = children
        return tree.ListLiteral(position, items or [], element_type)

    def empty_dag(self, children: Children) -> tree.DagLiteral:
        position, operator, _ = children
        return tree.DagLiteral(position, operator, None, [])

    def dag(self, children: Children) -> tree.DagLiteral:
        position, operator, operands, _ = children
        return tree.DagLiteral(position, operator, None, operands)

    def named_dag(self, children: Children) -> tree.DagLiteral:
        position, operator, _, label, operands, _ = children
        return tree.DagLiteral(position, operator, label, operands or [])

    def labelled(self, children: Children) -> tree.Labelled:
        value, _, label = children
        return tree.Labelled(value, label)

    def bare_label(self, children: Children) -> tree.Labelled:
        return tree.Labelled(None, children[0])

    def operation(self, children: Children) -> tree.BangCall:
        name, _, operands, _ = children
        return tree.BangCall(name.position, name.text, None, operands)

    def empty_operation(self, children: Children) -> tree.BangCall:
        return tree.BangCall(children[0].position, children[0].text, None, [])

    def typed_operation(self, children: Children) -> tree.BangCall:
        name, _, type_name, _, _, operands, _ = children
        return tree.BangCall(name.position, name.text, type_name, operands or [])

    def cond(self, children: Children) -> tree.BangCall:
        name, _, cases, _, _ = children
        return tree.BangCall(name.position, name.text, None, [part for case in cases for part in case])

    def switch(self, children: Children) -> tree.BangCall:
        name, _, key, _, cases, _, default, _ = children
        return tree.BangCall(name.position, name.text, None, [key, *[part for case in cases for part in case], default])

    def case(self, children: Children) -> Children:
        return children

    def field(self, children: Children) -> tree.FieldOf:
        return tree.FieldOf(children[0].position, *children)

    def slice(self, children: Children) -> tree.Slice:
        base, bracket, pieces, comma = children
        return tree.Slice(base.position, base, bracket, pieces, comma is not None)

    def bit_range(self, children: Children) -> tree.BitRange:
        return tree.BitRange(children[0].position, *children)

    def paste(self, children: Children) -> tree.Paste:
        base, mark, right = children
        if right is None and self._texts[mark + 1] not in (":", ";", "{"):
            raise TableGenError("expected a value after '#'", mark + 1)
        return tree.Paste(base.position, base, mark, right)

    def range(self, children: Children) -> tree.Range:
        first, last = children
        return tree.Range(first.position, first, last, hyphenated=False)

    def hyphenated_range(self, children: Children) -> tree.Range:
        first, last = children
        return tree.Range(first.position, first, last, hyphenated=True)
