"""A record's schema: its superclasses and its fields' names and types. Records built the same way share one."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from isel.support.diagnostics import Location
from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError
from isel.tablegen.types import ClassInfo, RecordType, Type, record_type

MAX_SUPERCLASSES = 1000


class Schema:
    def __init__(self, locate: Callable[[int], Location]) -> None:
        self.locate = locate
        self.index: dict[str, int] = {}  # each field's slot in a record's values
        self.types: list[Type] = []
        self.nonconcrete: set[str] = set()  # declared with `field`, so they may stay unresolved
        self.parents: tuple[ClassInfo, ...] = ()
        self.superclasses: tuple[str, ...] = ()
        self.class_names: frozenset[str] = frozenset()
        self.layout = object()  # the same for schemas that share their fields

    @cached_property
    def type(self) -> RecordType:
        """Most defs are never a value, and need none."""
        return record_type(self.parents)

    def copy(self) -> Schema:
        """It shares the fields, until `take_fields_of`."""
        schema = Schema.__new__(Schema)
        schema.locate, schema.layout = self.locate, self.layout
        schema.index, schema.types, schema.nonconcrete = self.index, self.types, self.nonconcrete
        schema.parents, schema.superclasses, schema.class_names = self.parents, self.superclasses, self.class_names
        return schema

    def take_fields_of(self, other: Schema) -> None:
        self.index, self.types, self.nonconcrete = other.index.copy(), other.types.copy(), other.nonconcrete.copy()
        self.layout = object()

    def add_field(self, name: str, field_type: Type, nonconcrete: bool) -> None:
        """To a schema that has taken its fields."""
        self.index[name] = len(self.types)
        self.types.append(field_type)
        if nonconcrete:
            self.nonconcrete.add(name)


class Inheritance(NamedTuple):
    """How a class's fields go into a record."""

    schema: Schema
    slots: list[int]  # for each field of the class, its slot in the record
    overlaps: bool  # whether the record has some of those fields already
    retypes: bool = False  # and has one of them with another type


def inherit(schema: Schema, info: ClassInfo, inherited: Schema, allow_diamonds: bool) -> Inheritance:
    """What `schema` becomes with one more parent: the class `info`, whose own schema is `inherited`."""
    added = (*inherited.superclasses, info.name)
    for name in added[-1:] if allow_diamonds else added:
        if name in schema.class_names:
            raise TableGenError(f"'{name}' is a superclass already")
    merged = schema.copy()
    merged.parents += (info,)
    merged.superclasses += added
    if len(merged.superclasses) > MAX_SUPERCLASSES:
        raise TableGenError(f"this is over the limit of {MAX_SUPERCLASSES:,} superclasses")
    merged.class_names = frozenset(merged.superclasses)
    if not schema.types:
        merged.take_fields_of(inherited)
        return Inheritance(merged, list(range(len(merged.types))), False)
    if not inherited.index.keys() <= schema.index.keys():
        merged.take_fields_of(schema)
    for name, field_type in zip(inherited.index, inherited.types, strict=True):
        if name not in merged.index:
            merged.add_field(name, field_type, name in inherited.nonconcrete)
    slots = [merged.index[name] for name in inherited.index]
    retypes = [merged.types[slot] for slot in slots] != inherited.types
    return Inheritance(merged, slots, len(merged.types) < len(schema.types) + len(slots), retypes)
