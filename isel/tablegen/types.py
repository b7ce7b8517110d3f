"""The types of values. Equal types are one object, so they compare with `is`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import ClassVar

from isel.tablegen.errors import TableGenError
from isel.tablegen.values import Dag, List, TypedCode

MAX_LIST_DEPTH = 100


class Type:
    def __init__(self, name: str, python_class: type | None = None) -> None:
        self.name = name
        self.python_class = python_class  # a value of exactly this class has this type; `bits` and defs have none
        self._list: ListType | None = None

    def __repr__(self) -> str:
        return self.name

    def list_of(self) -> ListType:
        if self._list is None:
            self._list = ListType(self)
        return self._list

    def is_a(self, other: Type) -> bool:
        """Whether a value of this type is one of `other` as it stands."""
        return self is other

    def converts_to(self, other: Type) -> bool:
        if self is other:
            return True
        if isinstance(other, BitsType):
            return self is INT or (self is BIT and other.width == 1)
        return (self, other) in _CONVERSIONS


BIT, INT, DAG = Type("bit", bool), Type("int", int), Type("dag", Dag)
STRING, CODE = Type("string", str), Type("code", TypedCode)
_CONVERSIONS = {(BIT, INT), (INT, BIT), (STRING, CODE), (CODE, STRING)}


class BitsType(Type):
    def __init__(self, width: int) -> None:
        super().__init__(f"bits<{width}>")
        self.width = width

    def converts_to(self, other: Type) -> bool:
        return self is other or other is INT or (other is BIT and self.width == 1)


@cache
def bits_type(width: int) -> BitsType:
    return BitsType(width)


class TypedList(List):
    """Each list type has a subclass of its own, so a list knows its type at no cost in memory."""

    __slots__ = ()
    type: ClassVar[ListType]


class ListType(Type):
    def __init__(self, element: Type) -> None:
        self.depth: int = element.depth + 1 if isinstance(element, ListType) else 1
        if self.depth > MAX_LIST_DEPTH:
            raise TableGenError(f"lists are nested over the limit of {MAX_LIST_DEPTH} deep")
        self.element = element
        self.make: type[TypedList] = type("List", (TypedList,), {"__slots__": (), "type": self})
        super().__init__(f"list<{element}>", self.make)

    def is_a(self, other: Type) -> bool:
        return self is other or (isinstance(other, ListType) and self.element.is_a(other.element))

    def converts_to(self, other: Type) -> bool:
        return isinstance(other, ListType) and self.element.converts_to(other.element)


INTEGERS = INT.list_of()


class ClassInfo:
    """What the types need to know of a class. Its ancestors grow while it is being defined."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.parents: tuple[ClassInfo, ...] = ()
        self.ancestors: frozenset[ClassInfo] = frozenset()
        self.field_types: dict[str, Type] = {}
        self.type = RecordType((self,))
        self.joint_types: dict[tuple[ClassInfo, ...], RecordType] = {}  # those in which it is the first class


class RecordType(Type):
    """The type of the defs that derive from all of `classes`."""

    def __init__(self, classes: tuple[ClassInfo, ...]) -> None:
        names = ", ".join(info.name for info in classes)
        super().__init__(names if len(classes) == 1 else f"{{{names}}}")
        self.classes = classes
        self._supertypes: set[Type] = {self}
        self._common: dict[RecordType, RecordType] = {}

    def derives_from(self, wanted: ClassInfo) -> bool:
        return any(wanted is info or wanted in info.ancestors for info in self.classes)

    def is_a(self, other: Type) -> bool:
        if other in self._supertypes:
            return True
        if isinstance(other, RecordType) and all(map(self.derives_from, other.classes)):
            if self.classes:
                self._supertypes.add(other)
            return True
        return False

    converts_to = is_a

    def field_type(self, name: str) -> Type | None:
        for info in self.classes:
            if name in info.field_types:
                return info.field_types[name]
        return None

    def common_with(self, other: RecordType) -> RecordType:
        if not self.classes:
            return self
        if other not in self._common:
            shared, pending, seen = [], list(self.classes), set()
            while pending:
                info = pending.pop()
                if other.derives_from(info):
                    shared.append(info)
                elif info not in seen:
                    seen.add(info)
                    pending += info.parents
            self._common[other] = record_type(shared)
        return self._common[other]


ANY_RECORD = RecordType(())


def record_type(classes: Iterable[ClassInfo]) -> RecordType:
    distinct = set(classes)
    implied = frozenset().union(*(info.ancestors for info in distinct))
    key = tuple(sorted(distinct - implied, key=lambda info: info.name))
    if len(key) < 2:
        return key[0].type if key else ANY_RECORD
    if key not in key[0].joint_types:
        key[0].joint_types[key] = RecordType(key)
    return key[0].joint_types[key]


def common_type(first: Type, second: Type) -> Type | None:
    """The type that values of either can take."""
    if first is second:
        return first
    if isinstance(first, RecordType) and isinstance(second, RecordType):
        return first.common_with(second)
    if first.converts_to(second):
        return second
    if second.converts_to(first):
        return first
    if isinstance(first, ListType) and isinstance(second, ListType):
        element = common_type(first.element, second.element)
        return element and element.list_of()
    return None
