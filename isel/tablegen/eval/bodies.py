"""Fills a prototype from the text of a class or a def: its parents, the enclosing `let`s, then its body."""

from __future__ import annotations

from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.arguments import Use
from isel.tablegen.eval.bits import Span
from isel.tablegen.eval.casts import describe, type_of
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.expressions import Expressions
from isel.tablegen.eval.operators.operations import operate
from isel.tablegen.eval.operators.signatures import CON, LISTCONCAT, REPR
from isel.tablegen.eval.prototypes import Check, Prototype
from isel.tablegen.eval.resolvers import Variable, bind
from isel.tablegen.eval.scopes import Scopes
from isel.tablegen.eval.templates import ClassTemplate
from isel.tablegen.eval.terms import concatenate
from isel.tablegen.records import Record
from isel.tablegen.syntax import tree
from isel.tablegen.types import CODE, DAG, STRING, ListType, Type, bits_type
from isel.tablegen.values import TypedCode, Value


class OuterLet(NamedTuple):
    """One `name = value` of an enclosing `let ... in`."""

    item: tree.LetItem
    value: Value
    spans: list[Span] | None


class Bodies:
    def __init__(self, scopes: Scopes, expressions: Expressions, context: Context) -> None:
        self.outer_lets: list[OuterLet] = []
        self._scopes = scopes
        self._expressions = expressions
        self._context = context

    def fill(self, prototype: Prototype, node: tree.Def | tree.ClassDefinition, template: ClassTemplate | None) -> None:
        """`template` is the class whose prototype this is, if it is one."""
        self._scopes.prototype = prototype
        for parent in node.parents:
            self.inherit([prototype], parent)
            if template:
                template.note_parents()
        self.apply_outer_lets(prototype)
        for member in node.body:
            if isinstance(member, tree.LetItem):
                self._let(prototype, member)
            elif isinstance(member, tree.Declaration):
                self._declare(prototype, member, template)
            elif isinstance(member, tree.Defvar):
                self._scopes.define_variable(member, self._expressions.value(member.value))
            else:
                prototype.checks += (self.check(member),)
        self._scopes.close_record()

    def inherit(self, heirs: list[Prototype], reference: tree.Reference) -> None:
        parent = self._scopes.class_named(reference.name, reference.position)
        arguments = self._expressions.arguments.read(parent, reference, Use.PARENT_CLASS)
        for heir in heirs:
            if heir is parent.prototype or (isinstance(heir.name, Variable) and self._is_ancestor(heir, parent)):
                raise TableGenError(f"'{parent}' cannot derive from itself", reference.position)
            try:
                inheritance = parent.inheritance(heir, self._context)
            except TableGenError as error:
                raise error.at(reference.position) from None
            try:
                parent.pass_on(heir, inheritance, arguments, self._context)
            except TableGenError as error:
                raise heir.locate_error(error) from None

    def _is_ancestor(self, prototype: Prototype, parent: ClassTemplate) -> bool:
        return any(self._scopes.classes[name].prototype is prototype for name in parent.prototype.schema.superclasses)

    def apply_outer_lets(self, prototype: Prototype) -> None:
        for item, value, spans in self.outer_lets:
            try:
                self._assign(prototype, item, value, spans)
            except TableGenError as error:
                raise prototype.locate_error(error.at(item.name.position)) from None

    def _declare(self, prototype: Prototype, node: tree.Declaration, template: ClassTemplate | None) -> None:
        name, position = node.name.text, node.name.position
        declared = self._scopes.type_named(node.type)
        if name == "NAME" or name in self._scopes.inner:
            raise TableGenError(f"'{name}' is a variable here, so it cannot be a field", position)
        try:
            prototype.declare(name, declared, node.nonconcrete)
            if template:
                template.note_field(name)
            if node.value is not None:
                position = node.value.position
                prototype.assign(name, self._expressions.value(node.value, declared))
        except TableGenError as error:
            raise error.at(position) from None

    def _let(self, prototype: Prototype, node: tree.LetItem) -> None:
        try:
            spans = None if node.bits is None else self._expressions.ranges.spans(node.bits)
            expected = prototype.schema.types[prototype.slot_of(node.name.text)]
            if spans:
                expected = bits_type(sum(count for _, count in spans))
            self._assign(prototype, node, self._expressions.value(node.value, expected), spans)
        except TableGenError as error:
            raise error.at(node.name.position) from None

    def _assign(self, prototype: Prototype, item: tree.LetItem, value: Value, spans: list[Span] | None) -> None:
        name = item.name.text
        if item.mode and (old := prototype.values[slot := prototype.slot_of(name)]) is not None:
            field_type = prototype.schema.types[slot]
            if not (isinstance(field_type, ListType) or field_type in (STRING, CODE, DAG)):
                raise TableGenError(
                    f"cannot {item.mode} to '{name}' of type {field_type}: it is no list, string or dag"
                )
            if not (own := type_of(value)) or not own.converts_to(field_type):
                raise TableGenError(f"cannot {item.mode} {describe(value)} to '{name}' of type {field_type}")
            value = self._joined([old, value] if item.mode == "append" else [value, old], field_type)
        prototype.assign(name, value, spans)

    def _joined(self, parts: list[Value], field_type: Type) -> Value:
        if field_type in (STRING, CODE):
            return concatenate([str(part) if part.__class__ is TypedCode else part for part in parts], self._context)
        return operate(CON if field_type is DAG else LISTCONCAT, parts, field_type, bind(self._context, {}, 0))

    def check(self, node: tree.Assert | tree.Dump) -> Check:
        evaluate = self._expressions.value
        if isinstance(node, tree.Assert):
            return Check(node.position, False, evaluate(node.condition), evaluate(node.message))
        message = evaluate(node.message)
        if isinstance(message, Record):
            message = operate(REPR, [message], STRING, bind(self._context, {}, 0))
        return Check(node.position, True, None, message)
