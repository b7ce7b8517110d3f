"""Records that are still being made, and what else a multiclass or a loop can hold."""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from typing import TypeAlias

from isel.support.diagnostics import did_you_mean
from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError, VocabularyError
from isel.tablegen.eval.bits import BitsTerm, Span, overwrite
from isel.tablegen.eval.casts import STUCK, coerce, describe, fit
from isel.tablegen.eval.limits import LARGE
from isel.tablegen.eval.resolvers import Resolver, Term, Variable
from isel.tablegen.records import Record
from isel.tablegen.schema import Schema
from isel.tablegen.types import BitsType, RecordType, Type, bits_type
from isel.tablegen.values import Bits, Value

# A term of such a type was checked against the field when it was set.
_CHECKED_WHEN_SET = {RecordType: Record, BitsType: Bits}


class Check(NamedTuple):
    """An `assert`, or a `dump`."""

    position: int
    is_dump: bool
    condition: Value
    message: Value

    def substituted(self, resolver: Resolver) -> Check:
        return Check(self.position, self.is_dump, resolver.apply(self.condition), resolver.apply(self.message))


class Loop(NamedTuple):
    """A `foreach`; or one branch of an `if`, which has no variable and runs once or never."""

    position: int
    variable: Variable | None
    items: Value
    entries: list[Entry]


class Prototype:
    """A class, or a def before its final pass.

    `unresolved` lists, in order, the slots whose values are terms: only those are ever looked at again.
    """

    __slots__ = ("anonymous", "checks", "id", "name", "owns_schema", "positions", "schema", "unresolved", "values")

    def __init__(self, name: Value, number: int, schema: Schema, positions: tuple[int, ...], anonymous: bool) -> None:
        self.name = name
        self.id = number
        self.schema = schema
        self.owns_schema = False
        self.positions = positions
        self.anonymous = anonymous
        self.values: list[Value] = []
        self.unresolved: list[int] = []
        self.checks: tuple[Check, ...] = ()

    def declare(self, name: str, field_type: Type, nonconcrete: bool) -> None:
        """A field that is declared again keeps its type and loses its value."""
        if name not in self.schema.index:
            if not self.owns_schema:
                self.schema, self.owns_schema = self.schema.copy(), True
                self.schema.take_fields_of(self.schema)
            self.schema.add_field(name, field_type, nonconcrete)
            self.values.append(None)
        self.assign(name, fit(None, field_type))

    def slot_of(self, name: str) -> int:
        if name not in self.schema.index:
            raise VocabularyError(f"there is no field '{name}' to set{did_you_mean(name, self.schema.index)}")
        return self.schema.index[name]

    def assign(self, name: str, value: Value, spans: list[Span] | None = None) -> None:
        slot = self.schema.index.get(name) or self.slot_of(name)
        field_type, old = self.schema.types[slot], self.values[slot]
        if spans is not None:
            value = _with_bits(name, old, spans, value)
        elif value.__class__ is Variable and value.name == name:
            raise TableGenError(f"field '{name}' cannot be set to itself")
        elif value.__class__ is not field_type.python_class:
            value = fit_field(name, value, field_type)
        self.values[slot] = value
        if isinstance(value, Term):
            if not isinstance(old, Term):
                insort(self.unresolved, slot)
        elif isinstance(old, Term):
            self.unresolved.remove(slot)

    def substituted(self, resolver: Resolver, defm: tuple[int, ...]) -> Prototype:
        """A copy with the resolver applied. `defm` holds the position of the `defm` that asks for it, if any."""
        context = resolver.context
        context.budget.records += 1
        copy = Prototype(self.name, context.budget.records, self.schema, self.positions + defm, self.anonymous)
        try:
            if len(self.values) > LARGE:
                context.budget.allow_list(len(self.values))
            copy.name = resolver.apply(self.name)
            copy.values = values = self.values.copy()
            if self.unresolved:
                copy.unresolved = resolve_fields(values, self.unresolved, self.schema, resolver)
            if self.checks:
                copy.checks = tuple([check.substituted(resolver) for check in self.checks])
        except TableGenError as error:
            raise copy.locate_error(error) from None
        return copy

    def locate_error(self, error: TableGenError) -> TableGenError:
        """Place the error at this record, or say that it arose on the way to it."""
        if error.position is None:
            error.position = self.positions[0]
        elif error.position != self.positions[0]:
            error.notes.append(("in this record", self.positions[0]))
        error.notes += [("instantiated here", position) for position in self.positions[1:]]
        return error


Entry: TypeAlias = Prototype | Loop | Check


def resolve_fields(values: list[Value], slots: Sequence[int], schema: Schema, resolver: Resolver) -> list[int]:
    """Substitute in place, and return the slots that still hold terms."""
    remaining = []
    types, provides, known = schema.types, resolver.provides, len(resolver)
    for slot in slots:
        term = values[slot]
        if term.needs & provides:
            value = values[slot] = term.resolve(resolver)
            field_type = types[slot]
            if value.__class__ is field_type.python_class or is_held_as_it_is(value, field_type):
                continue
            if not (isinstance(value, Term) and value.type is field_type):
                if (fitted := fit(value, field_type)) is STUCK:
                    raise _misfit(list(schema.index)[slot], value, field_type)
                values[slot] = fitted
                if not isinstance(fitted, Term):
                    continue
        remaining.append(slot)
    if len(resolver) > known + LARGE:
        resolver.context.budget.spend(len(resolver) - known >> 2)
    return remaining


def is_held_as_it_is(value: Value, field_type: Type) -> bool:
    """Whether what a field's term resolved to is a constant that needs no conversion."""
    return value.__class__ is field_type.python_class or value.__class__ is _CHECKED_WHEN_SET.get(field_type.__class__)


def fit_field(name: str, value: Value, field_type: Type) -> Value:
    fitted = fit(value, field_type)
    if fitted is STUCK:
        raise _misfit(name, value, field_type)
    return fitted


def _misfit(name: str, value: Value, field_type: Type) -> TableGenError:
    return VocabularyError(f"field '{name}' of type {field_type} cannot hold {describe(value)}")


def _with_bits(name: str, old: Value, spans: list[Span], value: Value) -> Value:
    if not isinstance(old, (Bits, BitsTerm)):
        raise TableGenError(f"field '{name}' is not of a bits type")
    width = seen = 0
    for low, count in spans:
        if low + count > old.width:
            raise TableGenError(f"field '{name}' has {old.width} bits, so it has no bit {low + count - 1}")
        mask = (1 << count) - 1 << low
        if seen & mask:
            raise TableGenError(f"bit {(seen & mask).bit_length() - 1} of '{name}' is set twice")
        seen |= mask
        width += count
    new = coerce(value, bits_type(width))
    if new is STUCK:
        raise TableGenError(f"{width} bits of '{name}' cannot hold {describe(value)}")
    return overwrite(old, spans, new)
