"""The superclasses and the fields' names and types, which all records that are built the same way share."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from isel.support.diagnostics import Location
from isel.tablegen.types import ANY_RECORD, Lineage, Type, record_type
from isel.tablegen.values import Fault

MAX_SUPERCLASSES = 1000


class Shape:
    def __init__(self, locate: Callable[[int], Location]) -> None:
        self.locate = locate
        self.index: dict[str, int] = {}  # each field's slot in a record's values
        self.types: list[Type] = []
        self.loose: set[str] = set()  # declared with `field`, so they may stay unresolved
        self.parents: tuple[Lineage, ...] = ()
        self.superclasses: tuple[str, ...] = ()
        self.class_names: frozenset[str] = frozenset()
        self.type = ANY_RECORD

    def copy(self) -> Shape:
        shape = Shape(self.locate)
        shape.index, shape.types, shape.loose = self.index.copy(), self.types.copy(), self.loose.copy()
        shape.parents, shape.superclasses, shape.class_names = self.parents, self.superclasses, self.class_names
        shape.type = self.type
        return shape

    def add_field(self, name: str, field_type: Type, loose: bool) -> None:
        self.index[name] = len(self.types)
        self.types.append(field_type)
        if loose:
            self.loose.add(name)


class Merge(NamedTuple):
    """How a class's fields go into a record."""

    shape: Shape
    slots: list[int]  # for each field of the class, its slot in the record
    overlaps: bool


def merge(shape: Shape, lineage: Lineage, inherited: Shape, allow_diamonds: bool) -> Merge:
    added = (*inherited.superclasses, lineage.name)
    for name in added[-1:] if allow_diamonds else added:
        if name in shape.class_names:
            raise Fault(f"'{name}' is a superclass already")
    merged = shape.copy()
    merged.parents += (lineage,)
    merged.superclasses += added
    if len(merged.superclasses) > MAX_SUPERCLASSES:
        raise Fault(f"this is over the limit of {MAX_SUPERCLASSES:,} superclasses")
    merged.class_names = frozenset(merged.superclasses)
    merged.type = record_type(merged.parents)
    if not shape.types:
        merged.index, merged.types, merged.loose = (
            inherited.index.copy(),
            inherited.types.copy(),
            inherited.loose.copy(),
        )
        return Merge(merged, list(range(len(merged.types))), False)
    for name, field_type in zip(inherited.index, inherited.types, strict=True):
        if name not in merged.index:
            merged.add_field(name, field_type, name in inherited.loose)
    slots = [merged.index[name] for name in inherited.index]
    return Merge(merged, slots, len(merged.types) < len(shape.types) + len(slots))
