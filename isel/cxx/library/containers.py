"""Arrays, vectors, pairs, optionals, sets and maps."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from isel.cxx.arithmetic import binary, negation
from isel.cxx.kinds import AUTO, CONVERTS, EXACT, MISFIT, Braces, Kind, ModelKind, ScalarKind, first_unknown
from isel.cxx.modelled import Functions, Model, lenient, mutator, spelled, writing
from isel.cxx.places import ElementPlace, Fixed, Indexed, Place, Pointer
from isel.cxx.values import U64, CxxValue, Object, Unknown, UnknownError, boolean, elements, instance, integer

MAX_ELEMENTS = 1 << 16


def _size(value: CxxValue | int) -> int:
    count = integer(value)
    if not 0 <= count <= MAX_ELEMENTS:
        raise UnknownError(f"the C++ asks for {count} elements")
    return count


def between(first: CxxValue, last: CxxValue) -> Sequence[CxxValue]:
    """The elements from one iterator up to another, or so many."""
    if isinstance(first, Vector):
        first = Pointer.into(first)
    if not isinstance(first, Object) or not hasattr(first, "until"):
        return instance(first, Pointer).until(last)
    return first.until(last)  # type: ignore[no-any-return]


def are_equal(first: Sequence[CxxValue], second: Sequence[CxxValue]) -> bool:
    return len(first) == len(second) and all(boolean(binary("==", *pair)) for pair in zip(first, second, strict=True))


class Vector(Indexed):
    """Any sequence: an array, a SmallVector, an ArrayRef or a range."""

    __slots__ = ("items", "kind")
    classes = ("SmallVector",)

    def __init__(self, items: Sequence[CxxValue], kind: Kind = AUTO) -> None:
        _size(len(items))
        self.items = tuple(items)
        self.kind = kind

    def like(self, *parts: Sequence[CxxValue]) -> Vector:
        return Vector([item for part in parts for item in part], self.kind)

    def converted(self, items: Sequence[CxxValue]) -> list[CxxValue]:
        return [self.kind.convert(item) for item in items]

    def elements(self) -> Sequence[CxxValue]:
        return self.items

    def element(self, key: int) -> CxxValue:
        return self.items[key] if 0 <= key < len(self.items) else Unknown("a C++ index is out of range")

    def with_element(self, key: int, value: CxxValue) -> CxxValue:
        if not 0 <= key < len(self.items):
            return Unknown("a C++ index is out of range")
        return Vector((*self.items[:key], value, *self.items[key + 1 :]), self.kind)

    def merged(self, other: Self, merge: Callable[[Any, Any], Any]) -> Vector | None:
        return (
            Vector(list(map(merge, self.items, other.items)), self.kind)
            if len(self.items) == len(other.items)
            else None
        )

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!=") and isinstance(other, (Vector, Braces)):
            return are_equal(self.items, other.items) == (operator == "==")
        return NotImplemented


def _described(arguments: Sequence[CxxValue], kind: Kind) -> Sequence[CxxValue]:
    """The elements that a constructor, `append`, `assign` or `insert` is given."""
    match arguments:
        case []:
            return ()
        case [int() as count]:
            return [kind.construct(())] * _size(count)
        case [int() as count, value]:
            return [value] * _size(count)
        case [only]:
            return elements(only)
        case [first, last]:
            return between(first, last)
    raise UnknownError("this form of a C++ container's method is not modelled")


class VectorKind(Kind):
    """An array has a `size`, unless it takes it from its initializer."""

    def __init__(self, name: str, element: Kind, size: int | None = None) -> None:
        super().__init__(name)
        self.element = element
        self.size = None if size is None else _size(size)

    def _made(self, items: Sequence[CxxValue]) -> Vector:
        missing = (self.size or 0) - len(items)
        padding = [self.element.construct(())] * missing if missing > 0 else []
        return Vector([*map(self.element.convert, items), *padding], self.element)

    def convert(self, value: CxxValue) -> CxxValue:
        if isinstance(value, Unknown) or (isinstance(value, Vector) and value.kind is self.element):
            return value
        if isinstance(value, Braces) and self.name == "std::array" and len(value.items) == 1:
            value = value.items[0] if isinstance(value.items[0], Braces) else value
        if isinstance(value, Optional) or value is None:
            return self._made(())
        return self._made(elements(value) if isinstance(value, (Vector, Braces)) or self.name == "array" else [value])

    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        if len(arguments) == 1 and self.name.endswith("ArrayRef"):
            return self.convert(arguments[0])
        doubt = first_unknown(arguments[:1])
        return self._made(_described(arguments, self.element)) if doubt is None else doubt

    def default(self, variable: str) -> CxxValue:
        return Vector([self.element.default(variable)] * (self.size or 0), self.element)

    def fit(self, value: CxxValue) -> int:
        if isinstance(value, (Vector, Braces)):
            fits = all(isinstance(it, Unknown) or self.element.fit(it) for it in value.items[:1])
            return (EXACT if isinstance(value, Vector) else CONVERTS) if fits else MISFIT
        return CONVERTS if self.name.endswith("ArrayRef") and self.element.fit(value) else MISFIT


def _vector(place: Place) -> Vector:
    return instance(place.get(), Vector)


def _offset(position: CxxValue) -> int:
    return int(instance(position, Pointer).position.key)


def _at(where: Callable[[int], int], as_pointer: bool) -> Model:
    """An element or an iterator, by the number of elements."""

    def find(place: Place) -> Any:
        element = ElementPlace(place, where(len(_vector(place).items)))
        return Pointer(element) if as_pointer else element

    return Model(find, places=[0])


def _pop_back(place: Place) -> CxxValue:
    vector = _vector(place)
    place.set(vector.like(vector.items[:-1]))
    return vector.element(len(vector.items) - 1)


def _insert(place: Place, position: CxxValue, *given: CxxValue) -> Pointer:
    vector, index = _vector(place), _offset(position)
    is_one = len(given) == 1 and not isinstance(given[0], Braces)
    new = vector.converted(given if is_one else _described(given, vector.kind))
    place.set(vector.like(vector.items[:index], new, vector.items[index:]))
    return Pointer.into(place, index)


def _erase(place: Place, first: CxxValue, last: CxxValue = None) -> Pointer:
    vector, index = _vector(place), _offset(first)
    place.set(vector.like(vector.items[:index], vector.items[index + 1 if last is None else _offset(last) :]))
    return Pointer.into(place, index)


def _resized(vector: Vector, size: CxxValue, *filler: CxxValue) -> Vector:
    missing = max(_size(size) - len(vector.items), 0)
    return vector.like(vector.items[: _size(size)], [vector.kind.construct(filler)] * missing if missing else ())


Vector.methods = spelled(
    {
        "size": lambda v: U64(len(v.items)),
        "empty": lambda v: not v.items,
        "begin cbegin data": _at(lambda count: 0, as_pointer=True),
        "end cend": _at(lambda count: count, as_pointer=True),
        "front": _at(lambda count: 0, as_pointer=False),
        "back": _at(lambda count: count - 1, as_pointer=False),
        "rbegin": lambda v: Pointer.into(v.like(v.items[::-1])),
        "rend": lambda v: Pointer.into(v.like(v.items[::-1]), len(v.items)),
        "slice": lambda v, start, count=MAX_ELEMENTS: v.like(v.items[_size(start) :][: _size(count)]),
        "drop_front": lambda v, count=1: v.like(v.items[_size(count) :]),
        "drop_back": lambda v, count=1: v.like(v.items[: _size(len(v.items) - _size(count))]),
        "take_front": lambda v, count=1: v.like(v.items[: _size(count)]),
        "equals": lambda v, other: are_equal(v.items, elements(other)),
        "reserve": lenient(lambda v, count: None),
        "push_back": mutator(lambda v, item: Vector((*v.items, v.kind.convert(item)), v.kind), takes_unknown=True),
        "emplace_back": mutator(lambda v, *parts: v.like(v.items, [v.kind.construct(parts)]), takes_unknown=True),
        "append": mutator(lambda v, *given: v.like(v.items, v.converted(_described(given, v.kind)))),
        "assign": mutator(lambda v, *given: v.like(v.converted(_described(given, v.kind)))),
        "fill": mutator(lambda v, item: v.like(v.converted([item]) * len(v.items))),
        "clear": mutator(lambda v: v.like()),
        "resize": mutator(_resized),
        "pop_back pop_back_val": writing(_pop_back),
        "insert": writing(_insert),
        "erase": writing(_erase),
    }
)


class Tuple(Object):
    """std::pair and std::tuple."""

    __slots__ = ("items",)

    def __init__(self, items: Sequence[CxxValue]) -> None:
        self.items = tuple(items)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tuple) and self.items == other.items

    def __hash__(self) -> int:
        return hash(self.items)

    def elements(self) -> Sequence[CxxValue]:
        return self.items

    def field(self, name: str) -> Any:
        return dict(zip(("first", "second"), self.items, strict=False)).get(name, NotImplemented)

    def with_field(self, name: str, value: CxxValue) -> Object:
        return Tuple((value, self.items[1]) if name == "first" else (self.items[0], value))

    def merged(self, other: Self, merge: Callable[[Any, Any], Any]) -> Tuple:
        return Tuple(list(map(merge, self.items, other.items)))

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!="):
            return are_equal(self.items, elements(other)) == (operator == "==")
        return NotImplemented


class TupleKind(Kind):
    def __init__(self, name: str, parts: Sequence[Kind]) -> None:
        super().__init__(name)
        self.parts = parts

    def convert(self, value: CxxValue) -> CxxValue:
        return value if isinstance(value, Unknown) else self.construct(elements(value))

    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        if len(arguments) == 1 and isinstance(arguments[0], (Tuple, Unknown)):
            return self.convert(arguments[0])
        if not arguments or not self.parts:
            return Tuple(arguments or [kind.construct(()) for kind in self.parts])
        return Tuple([kind.convert(item) for kind, item in zip(self.parts, arguments, strict=False)])


class Tie(Object):
    """What std::tie gives. A part that is ignored is no place."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places = places

    def elements(self) -> Sequence[CxxValue]:
        return [place.get() for place in self.places]

    def pairs(self, value: CxxValue) -> list[tuple[Place, CxxValue]]:
        parts = [value] * len(self.places) if isinstance(value, Unknown) else elements(value)
        return [pair for pair in zip(self.places, parts, strict=False) if not isinstance(pair[0], Fixed)]


class Optional(Object):
    __slots__ = ("held",)

    def __init__(self, *held: CxxValue) -> None:
        self.held = held  # nothing, or the value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Optional) and self.held == other.held

    def __hash__(self) -> int:
        return hash(self.held)

    def truth(self) -> bool:
        return bool(self.held)

    def pointee(self) -> CxxValue:
        return self.held[0] if self.held else Unknown("the C++ reads an empty optional")

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator not in ("==", "!="):
            return NotImplemented
        same = are_equal(self.held, other.held if isinstance(other, Optional) else [other])
        return same if operator == "==" else negation(same)


Optional.methods = spelled(
    {
        "hasValue has_value": Optional.truth,
        "getValue value": Optional.pointee,
        "getValueOr value_or": lambda o, other: o.held[0] if o.held else other,
        "reset": mutator(lambda o: Optional()),
    }
)


class OptionalKind(ModelKind):
    def __init__(self, name: str, inner: Kind) -> None:
        super().__init__(name, Optional, lambda *given: Optional(*map(inner.convert, given)))
        self.inner = inner

    def convert(self, value: CxxValue) -> CxxValue:
        if isinstance(value, Optional):
            return self.make(*value.held)
        is_whole = isinstance(value, Braces) and value.items and not isinstance(self.inner, ScalarKind)
        return self.make(value) if is_whole else super().convert(value)

    def fit(self, value: CxxValue) -> int:
        return EXACT if isinstance(value, Optional) else min(self.inner.fit(value), CONVERTS)


class Map(Indexed):
    """Maps and sets. Only one that is sorted by integers can be gone through: others are in the order of hashes."""

    __slots__ = ("entries", "is_set", "is_sorted", "kind")

    def __init__(self, entries: Mapping[CxxValue, CxxValue], kind: Kind, is_set: bool, is_sorted: bool) -> None:
        _size(len(entries))
        self.entries = entries
        self.kind = kind
        self.is_set = is_set
        self.is_sorted = is_sorted

    def element(self, key: CxxValue) -> CxxValue:
        return self.entries[key] if key in self.entries else self.kind.construct(())

    def with_element(self, key: CxxValue, value: CxxValue) -> Map:
        return self.with_entries({**self.entries, key: value})

    def merged(self, other: Self, merge: Callable[[Any, Any], Any]) -> Map | None:
        is_alike = self.entries.keys() == other.entries.keys()
        return self.with_entries({k: merge(v, other.entries[k]) for k, v in self.entries.items()}) if is_alike else None

    def elements(self) -> Sequence[CxxValue]:
        if not self.is_sorted and len(self.entries) > 1:
            return super().elements()
        keys = sorted(self.entries, key=integer) if len(self.entries) > 1 else self.entries
        return [key if self.is_set else Tuple((key, self.entries[key])) for key in keys]

    def with_entries(self, entries: Mapping[CxxValue, CxxValue]) -> Map:
        return Map(entries, self.kind, self.is_set, self.is_sorted)

    def find(self, key: CxxValue) -> CxxValue:
        """The end is the null pointer."""
        return Pointer(Fixed(key if self.is_set else Tuple((key, self.entries[key])))) if key in self.entries else None


def _add(place: Place, *given: CxxValue) -> Tuple:
    old = instance(place.get(), Map)
    key, value = (given[0], None) if old.is_set else given if len(given) == 2 else elements(given[0])
    new = old if key in old.entries else old.with_element(key, old.kind.convert(value))
    place.set(new)
    return Tuple((new.find(key), new is not old))


Map.methods = spelled(
    {
        "size": lambda m: U64(len(m.entries)),
        "empty": lambda m: not m.entries,
        "count contains": lambda m, key: key in m.entries,
        "lookup at": Map.element,
        "find": Map.find,
        "end": lambda m: None,
        "insert try_emplace emplace": writing(_add),
        "erase": mutator(lambda m, key: m.with_entries({k: v for k, v in m.entries.items() if k != key})),
        "clear": mutator(lambda m: m.with_entries({})),
    }
)

UNIQUE_POINTER_METHODS: Functions = {
    "get": lambda pointer: pointer,
    "reset": mutator(lambda old, new=None: new, takes_unknown=True),
}
_VECTORS = "SmallVector SmallVectorImpl ArrayRef MutableArrayRef std::vector std::initializer_list std::deque"
_SETS = "SmallPtrSet SmallPtrSetImpl SmallSet DenseSet SmallDenseSet std::set"
_MAPS = "DenseMap SmallDenseMap std::map std::unordered_map StringMap"


def container_kind(name: str, template: Sequence[CxxValue]) -> Kind | None:
    kinds = [it if isinstance(it, Kind) else AUTO for it in (*template, AUTO, AUTO)]
    if name in _VECTORS.split():
        return VectorKind(name, kinds[0])
    if name == "std::array" and len(template) == 2:
        return VectorKind(name, kinds[0], integer(template[1]))
    if name in ("std::pair", "std::tuple"):
        return TupleKind(name, kinds[: len(template)])
    if name in ("Optional", "std::optional"):
        return OptionalKind(name, kinds[0])
    if name in _SETS.split():
        return ModelKind(name, Map, lambda *keys: Map(dict.fromkeys(_keys(keys)), AUTO, True, name == "std::set"))
    if name in _MAPS.split():
        return ModelKind(
            name,
            Map,
            lambda *pairs: Map(dict(map(_pair, pairs)), kinds[name != "StringMap"], False, name == "std::map"),
        )
    return None


def _keys(given: Sequence[CxxValue]) -> Sequence[CxxValue]:
    if len(given) == 2 and hasattr(given[0], "until"):
        return between(*given)
    return elements(given[0]) if len(given) == 1 and isinstance(given[0], (Vector, Braces)) else given


def _pair(value: CxxValue) -> tuple[CxxValue, CxxValue]:
    parts = elements(value)
    if len(parts) != 2:
        raise UnknownError("this constructor of a C++ map is not modelled")
    return parts[0], parts[1]
