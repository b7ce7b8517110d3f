"""From the tree of a value to the value, with names looked up, types checked and constants folded."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from isel.support.diagnostics import did_you_mean
from isel.tablegen.errors import TableGenError, UnknownNameError, VocabularyError
from isel.tablegen.eval.arguments import ArgumentReader, Use
from isel.tablegen.eval.bits import BitsTerm, gather
from isel.tablegen.eval.casts import STUCK, cast, coerce, describe, type_of
from isel.tablegen.eval.instances import InstanceSite, instance
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.limits import MAX_BITS_WIDTH
from isel.tablegen.eval.operators.calls import Calls
from isel.tablegen.eval.operators.operations import operate
from isel.tablegen.eval.operators.ranges import Ranges
from isel.tablegen.eval.operators.signatures import LISTCONCAT
from isel.tablegen.eval.recovery import Recovery
from isel.tablegen.eval.resolvers import Term, Variable, bind
from isel.tablegen.eval.scopes import Scopes
from isel.tablegen.eval.terms import access, concatenate, make_dag, make_list
from isel.tablegen.records import Record
from isel.tablegen.spelling import Code
from isel.tablegen.syntax import tree
from isel.tablegen.syntax.lexer import integer_value, string_value
from isel.tablegen.types import BIT, STRING, BitsType, ListType, RecordType, Type, common_type
from isel.tablegen.values import Bits, TypedCode, UnmarkedName, Value

_DAG_OPERATORS = ("!cast", "!getdagop", "!getop")


class Expressions:
    """`expected` is the type that the place asks for, which is how `[]` gets its type."""

    def __init__(self, scopes: Scopes, keeper: RecordKeeper, recovery: Recovery) -> None:
        self._scopes = scopes
        self._keeper = keeper
        self._context = keeper.context
        self._dialect = keeper.context.dialect
        self._recovery = recovery
        self.arguments = ArgumentReader(self._dialect, self.value)
        self.ranges = Ranges(self._context, self.value)
        self._literals: dict[str, Value] = {"?": None}
        self._in_record = bind(self._context, {}, 0)
        self._evaluators: dict[type, Callable[[Any, Type | None], Value]] = {
            tree.Literal: self._literal,
            tree.AdjacentStrings: self._adjacent_strings,
            tree.BitsLiteral: self._bits,
            tree.ListLiteral: self._list,
            tree.DagLiteral: self._dag,
            tree.Reference: self._instance,
            tree.BangCall: Calls(scopes, self.value).value,
            tree.FieldOf: self._suffixed,
            tree.Slice: self._suffixed,
            tree.BitRange: self._suffixed,
            tree.Paste: self._suffixed,
        }

    def value(self, node: tree.Expression, expected: Type | None = None) -> Value:
        if node.__class__ is tree.Name:  # most values are
            return self._scopes.value(node)
        return self._evaluators[node.__class__](node, expected)

    def name(self, node: tree.Expression, expected: Type | None = None) -> Value:
        """As `value`, but a first identifier that is not a local stands for itself."""
        if isinstance(node, tree.Name):
            return self._scopes.word(node.text)
        if isinstance(node, tree.Suffixed):
            return self._apply_suffix(self.name(node.base, expected), node, expected)
        return self.value(node, expected)

    def _literal(self, node: tree.Literal, _expected: Type | None) -> Value:
        if node.text not in self._literals:
            try:
                self._literals[node.text] = self._read_literal(node.text)
            except TableGenError as error:
                raise error.at(node.position) from None
        return self._literals[node.text]

    def _read_literal(self, text: str) -> Value:
        if text[0] == '"':
            return string_value(text)
        if text[0] == "[":
            return (Code if self._dialect.code_is_string else TypedCode)(text[2:-2])
        number = integer_value(text)
        return Bits(len(text) - 2, number & (1 << 64) - 1) if text.startswith("0b") else number

    def _adjacent_strings(self, node: tree.AdjacentStrings, _expected: Type | None) -> Value:
        return "".join([self.value(part) for part in node.parts])

    def _bits(self, node: tree.BitsLiteral, _expected: Type | None) -> Value:
        pieces = []
        for piece in node.pieces:
            if isinstance(piece, tree.Range):
                raise TableGenError("expected a bit here, not a range", piece.position)
            value = self.value(piece)
            own = type_of(value)
            if isinstance(own, BitsType) and (own.width != 1 or isinstance(value, (Bits, BitsTerm, Variable))):
                pieces.append((value, 0, own.width))
            elif (bit := coerce(value, BIT)) is not STUCK:
                pieces.append((bit, 0, 1))
            else:
                raise TableGenError(f"expected a bit, not {describe(value)}", piece.position)
        if sum(piece[2] for piece in pieces) > MAX_BITS_WIDTH:
            raise TableGenError(f"this is over the limit of {MAX_BITS_WIDTH:,} bits", node.position)
        return gather(pieces[::-1])

    def _list(self, node: tree.ListLiteral, expected: Type | None) -> Value:
        wanted = expected.element if isinstance(expected, ListType) else None
        items = [self.value(item, wanted) for item in node.items]
        element = None
        for item in items:
            own = type_of(item)
            if own is not element and own is not None:
                merged = common_type(element, own) if element else own
                if merged is None:
                    raise TableGenError(f"a list of {element} cannot hold {describe(item)}", node.position)
                element = merged
        if node.element_type is not None:
            given = self._scopes.type_named(node.element_type)
            if element and not element.converts_to(given):
                raise TableGenError(f"a list of {given} cannot hold values of type {element}", node.position)
            element = given
        if element and wanted and not element.converts_to(wanted):
            raise TableGenError(f"expected a list of {wanted}, not of {element}", node.position)
        element = element or wanted
        if element is None:
            raise TableGenError("the type of this list is unknown; write it as in []<int>", node.position)
        return make_list(items, element.list_of())

    def _dag(self, node: tree.DagLiteral, _expected: Type | None) -> Value:
        if node.operator.__class__ is not tree.Name and not _can_be_dag_operator(node.operator):
            raise TableGenError("a dag must begin with its operator's name", node.operator.position)
        parts = [self._in_dag(node.operator)]
        labels: list[str | None] = []
        for operand in node.operands:
            if isinstance(operand, tree.Labelled):
                parts.append(operand.value and self._in_dag(operand.value))
                labels.append(operand.label)
            else:
                parts.append(self._in_dag(operand))
                labels.append(None)
        label = UnmarkedName(node.label) if node.label and not self._dialect.marks_dag_names else node.label
        return make_dag(parts, label, tuple(labels), node.position)

    def _in_dag(self, node: tree.Expression) -> Value:
        """A dag holds values of any type, so evaluation can go on with a placeholder."""
        try:
            return self.value(node)
        except UnknownNameError as error:
            self._recovery.go_on_after(error)
            return self._keeper.placeholder(node.position)

    def _instance(self, node: tree.Reference, _expected: Type | None) -> Value:
        template = self._scopes.class_named(node.name, node.position)
        arguments = self.arguments.read(template, node, Use.INSTANCE)
        positional = len(arguments) - list(map(type, node.arguments)).count(tree.NamedArgument)
        site = InstanceSite(self._keeper, template, tuple(arguments), positional, node.position)
        return instance(site, list(arguments.values()), self._in_record)

    def _suffixed(self, node: tree.Suffixed, expected: Type | None) -> Value:
        return self._apply_suffix(self.value(node.base, expected), node, expected)

    def _apply_suffix(self, base: Value, node: tree.Suffixed, expected: Type | None) -> Value:
        if isinstance(node, tree.FieldOf):
            return self._field(base, node.field)
        if isinstance(node, tree.Paste):
            return self._paste(base, node, expected)
        if isinstance(node, tree.Slice):
            return self.ranges.slice(base, node, self._scopes.resolver)
        return self.ranges.bit_range(base, node)

    def _field(self, base: Value, field: tree.Name) -> Value:
        name = field.text
        if isinstance(base, Record):
            if name in base.schema.index:
                return access(base, name, base.schema.types[base.schema.index[name]], self._in_record)
            known = list(base.schema.index)
        elif isinstance(base, Term) and isinstance(base.type, RecordType):
            if field_type := base.type.field_type(name):
                return access(base, name, field_type, self._in_record)
            known = [other for info in base.type.classes for other in info.field_types]
        else:
            known = []
        raise VocabularyError(f"{describe(base)} has no field '{name}'{did_you_mean(name, known)}", field.position)

    def _paste(self, left: Value, node: tree.Paste, expected: Type | None) -> Value:
        own = type_of(left)
        if not isinstance(own, ListType):
            left = self._text(left, node.mark)
            right = "" if node.right is None else self._text(self.name(node.right), node.mark)
            return concatenate([left, right], self._context)
        if node.right is None:
            return left
        right = self.value(node.right, expected)
        if not isinstance(type_of(right), ListType):
            raise TableGenError(f"only a list can be pasted to a list, not {describe(right)}", node.mark)
        return operate(LISTCONCAT, (left, right), own, self._scopes.resolver)

    def _text(self, value: Value, position: int) -> Value:
        if value is None:
            raise TableGenError("'?' cannot be pasted", position)
        return value if type_of(value) is STRING else cast(value, STRING, self._in_record)


def _can_be_dag_operator(node: tree.Expression) -> bool:
    """LLVM goes by the first token alone."""
    while isinstance(node, tree.Suffixed):
        node = node.base
    if isinstance(node, tree.BangCall):
        return node.name in _DAG_OPERATORS
    if isinstance(node, tree.Literal):
        return node.text == "?"
    return isinstance(node, (tree.Name, tree.Reference, tree.ListLiteral))
