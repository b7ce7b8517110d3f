"""Types, as the evaluator needs them: how a value is converted to one, and how one is constructed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from isel.cxx.arithmetic import as_number, to_integer
from isel.cxx.values import (
    F32,
    I8,
    I16,
    I64,
    U8,
    U16,
    U32,
    U64,
    CxxValue,
    Enumerator,
    Integer,
    Object,
    OpenInteger,
    Unknown,
    Unnumbered,
    c_int,
    truth,
)

# How well an argument suits a parameter, for choosing among overloads.
MISFIT, CONVERTS, PROMOTES, EXACT = 0, 1, 2, 3

_SIZED: dict[str, type[int]] = {
    "int8_t": I8,
    "int16_t": I16,
    "int32_t": int,
    "int64_t": I64,
    "uint8_t": U8,
    "uint16_t": U16,
    "uint32_t": U32,
    "uint64_t": U64,
    **dict.fromkeys(("size_t", "uintptr_t"), U64),
    **dict.fromkeys(("ssize_t", "intptr_t", "ptrdiff_t"), I64),
}
_WORDS = {"char": 8, "short": 16, "long": 64, "int": 32, "unsigned": 32, "signed": 32}


class Braces(Object):
    """A list in braces that has not been given a type yet."""

    __slots__ = ("items",)

    def __init__(self, items: Sequence[CxxValue]) -> None:
        self.items = items

    def elements(self) -> Sequence[CxxValue]:
        return self.items


class Kind(Object):
    """This class itself is `auto`, or a type of which nothing is known: it takes any value as it is."""

    def __init__(self, name: str) -> None:
        self.name = name

    def convert(self, value: CxxValue) -> CxxValue:
        return value

    def construct(self, arguments: Sequence[Any]) -> CxxValue:
        """`T(arguments)`. An argument may be a `Place`, if the kind `takes_places`."""
        if len(arguments) == 1 and self.name == "auto":
            return arguments[0]  # type: ignore[no-any-return]
        return Unknown(f"the C++ class {self.name} is not modelled")

    takes_places = False

    def default(self, variable: str) -> CxxValue:
        """What a variable holds that is declared without a value."""
        return self.construct(())

    def fit(self, value: CxxValue) -> int:
        return CONVERTS


AUTO = Kind("auto")


class ScalarKind(Kind):
    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        return self.convert(arguments[0] if arguments else 0)

    def default(self, variable: str) -> CxxValue:
        return Unknown(f"the C++ variable {variable} has no value")


class NumberKind(ScalarKind):
    """An arithmetic type, or an enumeration."""

    def __init__(self, name: str, held: type, is_enum: bool = False) -> None:
        super().__init__(name)
        self.held = held
        self.is_enum = is_enum
        self.bits: int = getattr(held, "bits", 8 if held is bool else 64 if held is float else 32)
        self.wrap: Callable[[Any], Any] = c_int if held is int else getattr(held, "of", held)

    def convert(self, value: CxxValue) -> CxxValue:
        if type(value) is self.held or (type(value) is Enumerator and self.held is int):
            return value
        if isinstance(value, Braces):
            return self.construct(value.items)
        if self.is_enum and isinstance(value, Object) and isinstance(value.number(), Unknown):
            return value  # it may still know what it differs from
        if self.held is bool:
            return truth(value)
        if issubclass(self.held, int):
            return value.converted(self.held) if isinstance(value, OpenInteger) else to_integer(value, self.wrap)
        number = as_number(value)
        return number if isinstance(number, Unknown) else self.wrap(number)

    def fit(self, value: CxxValue) -> int:
        if isinstance(value, (int, float)):
            if type(value) is (Enumerator if self.is_enum else self.held):
                return EXACT
            return PROMOTES if isinstance(value, float) == issubclass(self.held, float) else CONVERTS
        if isinstance(value, Object):
            return CONVERTS if value.number() is not None or (self.held is bool and value.is_handle) else MISFIT
        return PROMOTES if isinstance(value, Unnumbered) else MISFIT


class PointerKind(ScalarKind):
    """`name` is that of the class that it points to."""

    def convert(self, value: CxxValue) -> CxxValue:
        is_null = (type(value) is int and not value) or (isinstance(value, Braces) and not value.items)
        return None if is_null else value

    def fit(self, value: CxxValue) -> int:
        if isinstance(value, Object):
            if value.is_handle:
                return EXACT if self.name in value.classes else CONVERTS
            return PROMOTES if value.classes[0] in ("Pointer", "SmallVector") else MISFIT
        return PROMOTES if value is None or (isinstance(value, str) and self.name == "char") else MISFIT


class ModelKind(Kind):
    """A class that Python models. `make` stands for all its constructors, and `sources` convert to it implicitly."""

    def __init__(self, name: str, held: type, make: Callable[..., CxxValue], sources: tuple[type, ...] = ()) -> None:
        super().__init__(name)
        self.held = held
        self.make = make
        self.sources = sources

    def convert(self, value: CxxValue) -> CxxValue:
        if isinstance(value, (self.held, Unknown)):
            return value
        return self.construct(value.items if isinstance(value, Braces) else (value,))

    def construct(self, arguments: Sequence[CxxValue]) -> CxxValue:
        if len(arguments) == 1 and isinstance(arguments[0], self.held):
            return arguments[0]
        if (doubt := first_unknown(arguments)) is not None:
            return doubt
        if not accepts(self.make, len(arguments)):
            return Unknown(f"this constructor of the C++ class {self.name} is not modelled")
        return self.make(*arguments)

    def fit(self, value: CxxValue) -> int:
        if isinstance(value, self.held):
            return EXACT
        return CONVERTS if isinstance(value, (Braces, *self.sources)) else MISFIT


def first_unknown(values: Sequence[object]) -> Unknown | None:
    for value in values:
        if type(value) is Unknown:
            return value
    return None


def accepts(function: Callable[..., object], count: int) -> bool:
    """Whether a model takes so many arguments. If it does not, the C++ means an overload that is not modelled."""
    code = function.__code__
    takes_any_number = code.co_flags & 0x04
    most = code.co_argcount - hasattr(function, "__self__")
    return most - len(function.__defaults__ or ()) <= count and bool(count <= most or takes_any_number)


@cache
def arithmetic_kind(name: str) -> NumberKind | None:
    held: type | None = {"bool": bool, "float": F32, "double": float}.get(name) or _SIZED.get(
        name.removeprefix("std::")
    )
    words = name.split()
    if held is None and (bits := next((bits for word, bits in _WORDS.items() if word in words), None)):
        held = _SIZED[f"{'u' * ('unsigned' in words)}int{bits}_t"]
    return None if held is None else NumberKind(name, held)


_BY_TYPE = {kind.held: kind for name in ("bool", "float", "double", *_SIZED) if (kind := arithmetic_kind(name))}


def kind_like(value: CxxValue) -> Kind:
    """The type of an `auto` variable, as far as it converts what is assigned later."""
    kind = _BY_TYPE.get(value.held if isinstance(value, OpenInteger) else type(value))
    return kind or (NumberKind(type(value).__name__, type(value)) if isinstance(value, Integer) else AUTO)
