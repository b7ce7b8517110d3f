"""Where values are kept: variables, and the fields and elements of what they hold.

Only a `Cell` ever changes, and every change goes into its `Store`'s journal, so that it can be undone.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from isel.cxx.arithmetic import COMPARISONS
from isel.cxx.kinds import AUTO, Kind, kind_like
from isel.cxx.values import I64, CxxValue, Object, StuckError, Unknown, UnknownError, elements, instance, integer


class Store:
    def __init__(self) -> None:
        self.journal: list[tuple[Cell, CxxValue]] = []  # each cell that was set, with what it held before
        self.clock = 0  # goes up with each call, which tells a function's own cells from older ones

    def undo(self, length: int) -> None:
        journal = self.journal
        while len(journal) > length:
            cell, value = journal.pop()
            cell.value = value

    def written(self, length: int, before: int) -> dict[Cell, CxxValue]:
        """What the cells made before a time hold now, for those set since the journal had a length."""
        return {cell: cell.value for cell, _ in self.journal[length:] if cell.born < before}


class Place:
    """An lvalue. A reference is a place too."""

    __slots__ = ()

    @property
    def kind(self) -> Kind:
        return AUTO

    def get(self) -> CxxValue:
        raise NotImplementedError

    def set(self, value: CxxValue) -> None:
        raise StuckError("the C++ assigns to a constant")


Operand: TypeAlias = "Place | CxxValue"


def value_of(operand: Operand) -> CxxValue:
    return operand.get() if isinstance(operand, Place) else operand


class Fixed(Place):
    """Holds a value that has no variable, for pointers into it."""

    __slots__ = ("value",)

    def __init__(self, value: CxxValue) -> None:
        self.value = value

    def get(self) -> CxxValue:
        return self.value


class Cell(Place):
    __slots__ = ("born", "is_const", "kind", "store", "value")
    kind: Kind

    def __init__(self, store: Store, value: CxxValue, kind: Kind = AUTO, is_const: bool = False) -> None:
        self.store = store
        self.born = store.clock
        self.value = value
        self.kind = kind
        self.is_const = is_const

    def get(self) -> CxxValue:
        return self.value

    def set(self, value: CxxValue) -> None:
        self.store.journal.append((self, self.value))
        self.value = value


class FieldPlace(Place):
    __slots__ = ("name", "owner")

    def __init__(self, owner: Place, name: str) -> None:
        self.owner = owner
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FieldPlace) and (self.owner, self.name) == (other.owner, other.name)

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def kind(self) -> Kind:
        kinds = getattr(self.owner.get(), "field_kinds", None)
        return (kinds and kinds.get(self.name)) or kind_like(self.get())

    def get(self) -> CxxValue:
        owner = self.owner.get()
        return owner.field(self.name) if isinstance(owner, Object) else owner

    def set(self, value: CxxValue) -> None:
        owner = self.owner.get()
        if isinstance(owner, Object):
            self.owner.set(owner.with_field(self.name, value))


class Indexed(Object):
    """An object with numbered or keyed elements that can be assigned to."""

    __slots__ = ()
    kind: Kind

    def element(self, key: Any) -> CxxValue:
        raise NotImplementedError

    def with_element(self, key: Any, value: CxxValue) -> CxxValue:
        raise NotImplementedError


class ElementPlace(Place):
    __slots__ = ("key", "owner")

    def __init__(self, owner: Place, key: Any) -> None:
        self.owner = owner
        self.key = key

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ElementPlace) and (self.owner, self.key) == (other.owner, other.key)

    def __hash__(self) -> int:
        return hash(self.key)

    @property
    def kind(self) -> Kind:
        owner = self.owner.get()
        return owner.kind if isinstance(owner, Indexed) else AUTO

    def get(self) -> CxxValue:
        owner = self.owner.get()
        if isinstance(owner, Indexed):
            return owner.element(self.key)
        if isinstance(owner, Unknown):
            return owner
        items = elements(owner)
        return items[self.key] if 0 <= self.key < len(items) else Unknown("a C++ index is out of range")

    def set(self, value: CxxValue) -> None:
        owner = self.owner.get()
        if isinstance(owner, Indexed):
            self.owner.set(owner.with_element(self.key, value))
        elif not isinstance(owner, Unknown):
            super().set(value)


class Pointer(Object):
    """A pointer to a place. To an element, it is also an iterator."""

    __slots__ = ("place",)

    def __init__(self, place: Place) -> None:
        self.place = place

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pointer) and self.place == other.place

    def __hash__(self) -> int:
        return hash(self.place)

    @classmethod
    def into(cls, container: Operand, index: int = 0) -> Pointer:
        return cls(ElementPlace(container if isinstance(container, Place) else Fixed(container), index))

    @property
    def position(self) -> ElementPlace:
        return instance(self.place, ElementPlace)

    def pointee(self) -> Place:
        return self.place

    def operate(self, operator: str, other: CxxValue) -> Any:
        place = self.place
        if isinstance(other, Pointer) and (operator in COMPARISONS or operator == "-"):
            if isinstance(place, ElementPlace) and isinstance(other.place, ElementPlace) and type(place.key) is int:
                distance = place.key - other.place.key
                return I64(distance) if operator == "-" else COMPARISONS[operator](distance, 0)
            return (self == other) == (operator == "==") if operator in ("==", "!=") else NotImplemented
        if operator not in ("+", "-", "[]"):
            return NotImplemented
        step = -integer(other) if operator == "-" else integer(other)
        moved = ElementPlace(self.position.owner, self.position.key + step) if step else place
        return moved if operator == "[]" else Pointer(moved)

    def until(self, end: CxxValue) -> Sequence[CxxValue]:
        """The elements up to another pointer, or so many."""
        count = integer(end.operate("-", self) if isinstance(end, Pointer) else end)
        if not isinstance(self.place, ElementPlace) and count == 1:
            return [self.place.get()]
        found = elements(self.position.owner.get())[self.position.key :][:count]
        if len(found) != count:
            raise UnknownError("a C++ range is out of bounds")
        return found
