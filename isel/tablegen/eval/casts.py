"""The type of a value, and conversions between types: the implicit ones, and `!cast`."""

from __future__ import annotations

from isel.support.diagnostics import did_you_mean
from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.bits import BitsTerm, bit_of, gather
from isel.tablegen.eval.resolvers import FINAL_PASS, UNRESOLVED, Resolver, Term
from isel.tablegen.eval.terms import Compound, items_of, make_list
from isel.tablegen.records import Record
from isel.tablegen.spelling import Code, Speller, brief
from isel.tablegen.types import BIT, CODE, DAG, INT, STRING, BitsType, ListType, RecordType, Type, TypedList, bits_type
from isel.tablegen.values import Bits, Dag, TypedCode, Value

STUCK: Value = NotImplemented  # in place of a result that cannot be had, or not yet
_SCALAR_TYPES = {bool: BIT, int: INT, str: STRING, Code: STRING, TypedCode: CODE, Dag: DAG}


def type_of(value: Value) -> Type | None:
    """Only `?` has no type."""
    if isinstance(value, Record):
        return value.schema.type
    if isinstance(value, (Term, TypedList)):
        return value.type
    if isinstance(value, Bits):
        return bits_type(value.width)
    return _SCALAR_TYPES.get(value.__class__)


def wrap(number: int) -> int:
    """As a signed 64-bit integer."""
    return (number + (1 << 63) & (1 << 64) - 1) - (1 << 63)


def as_integer(value: Value) -> int | None:
    if value.__class__ is int:
        return value
    if value.__class__ is bool:
        return int(value)
    if value.__class__ is Bits and not value.unset and not value.value >> 64:
        return wrap(value.value)
    return None


def convert(value: Value, target: Type) -> Value:
    """The value in another type, where that takes no knowledge that is still missing."""
    own = type_of(value)
    if own is None or own is target:
        return value
    if isinstance(target, ListType):
        items = items_of(value)
        if items is not None:
            converted = [convert(item, target.element) for item in items]
            return STUCK if any(item is STUCK for item in converted) else make_list(converted, target)
    elif isinstance(target, BitsType):
        if own is BIT and target.width == 1:
            return gather([(value, 0, 1)])
        if value.__class__ is int and (value >> target.width == 0 or value >> max(target.width - 1, 0) == -1):
            return Bits(target.width, value & (1 << min(target.width, 64)) - 1)
    elif target is BIT:
        if value.__class__ is int and value in (0, 1):
            return bool(value)
        if isinstance(value, (Bits, BitsTerm)) and value.width == 1:
            return bit_of(value, 0)
    elif target is INT:
        number = as_integer(value)
        return STUCK if number is None else number
    elif isinstance(value, str) and (target is STRING or target is CODE):
        return TypedCode(value) if target is CODE else str(value)
    return value if own.is_a(target) else STUCK


def coerce(value: Value, target: Type) -> Value:
    """The value in another type, by a cast that waits if need be. `STUCK` when the types do not fit."""
    own = type_of(value)
    if own is target or own is None or own.is_a(target):
        return value
    converted = convert(value, target)
    if converted is STUCK and own.converts_to(target):
        return Cast([value], target)
    return converted


def fit(value: Value, target: Type) -> Value:
    """As a field holds it: there, `bits` always have each of their bits spelled out."""
    value = coerce(value, target)
    if isinstance(target, BitsType) and value is not STUCK and not isinstance(value, (Bits, BitsTerm)):
        return gather([(value, 0, target.width)])
    return value


def describe(value: Value) -> str:
    own = type_of(value)
    return f"{brief(value)} of type {own}" if own else "?"


class Cast(Compound):
    __slots__ = ()

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        return cast(args[0], self.type, resolver)

    def spell(self, speller: Speller) -> str:
        return f"!cast<{self.type}>({speller.one(self.args[0])})"


def cast(value: Value, target: Type, resolver: Resolver) -> Value:
    if target is STRING:
        if value.__class__ is Record:
            return value.name
        if (number := as_integer(value)) is not None:
            return str(number)
    elif isinstance(value, str) and isinstance(target, RecordType):
        record = find_def(value, resolver)
        if record is None:
            if resolver.final:
                raise TableGenError(f"there is no def '{value[:200]}'{did_you_mean(value, resolver.context.defs)}")
            return Cast([value], target, UNRESOLVED | FINAL_PASS)
        if not record.schema.type.is_a(target):
            raise TableGenError(f"'{record.name}' is not of class {target}")
        return record
    elif value.__class__ is target.python_class:
        return value
    if isinstance(value, Term) and value.type is STRING and target is not STRING:
        return Cast([value], target)
    converted = convert(value, target)
    return Cast([value], target) if converted is STUCK else converted


def find_def(name: str, resolver: Resolver) -> Record | None:
    context = resolver.context
    if not (resolver.in_record or context.dialect.casts_outside_records):
        return None
    record = context.defs.get(name)
    if record is None and resolver.record is not None and resolver.record.name == name:
        return resolver.record
    return record
