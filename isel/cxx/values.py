"""The values of C++.

`bool`, `int` and `double` are Python's own, and the other arithmetic types are subclasses. Strings of every kind are
`str`, and the null pointer is None. No value ever changes: assigning to a field puts a new object in the variable, so
copying is free, and undoing means restoring variables. Whatever cannot be computed is an `Unknown`, which says why and
spreads to every result that depends on it.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NoReturn, Self, TypeAlias, TypeVar

# In the order of their numbers, which are bit sets (equal, greater, less, unordered) and the same in every LLVM.
_CONDITIONS = "FALSE OEQ OGT OGE OLT OLE ONE O UO UEQ UGT UGE ULT ULE UNE TRUE FALSE2 EQ GT GE LT LE NE TRUE2"
CONDITION_CODES = tuple(f"ISD::SET{name}" for name in _CONDITIONS.split())

_Kind = TypeVar("_Kind")


class Unknown:
    """A value that cannot be known. It has no truth value, so that it is never taken for false by accident."""

    __slots__ = ("is_placed", "query", "reason")

    def __init__(self, reason: str, query: str = "", is_placed: bool = False) -> None:
        self.reason = reason  # a clause, such as "the C++ function isFoo() has no hook"
        self.query = query  # the NAME of the `--set NAME=VALUE` that would supply it, if one would
        self.is_placed = is_placed  # the reason ends with a file and line

    def __bool__(self) -> NoReturn:
        raise TypeError(f"an unknown value was used as a truth value: {self.reason}")

    def __repr__(self) -> str:
        return f"Unknown({self.reason!r})"


class UnknownError(Exception):
    """Raised by a function that the C++ calls, to make the value of that call unknown."""

    def __init__(self, reason: str | Unknown) -> None:
        self.unknown = Unknown(reason) if isinstance(reason, str) else reason
        super().__init__(self.unknown.reason)


class StuckError(UnknownError):
    """Not only a value is unknown, but what the code does: the function that is running cannot go on."""


class AbortError(Exception):
    """The code stops LLVM."""

    def __init__(self, message: str, is_reported: bool) -> None:
        super().__init__(message)
        self.is_reported = is_reported  # an error for users, and not a point that is held to be unreachable
        self.place = ""  # the file and line


class Integer(int):
    """An integer of a C type other than `int`. It is always in the range of its type."""

    __slots__ = ()
    bits: ClassVar[int]
    is_signed: ClassVar[bool]

    @classmethod
    def of(cls, value: int) -> Self:
        value &= (1 << cls.bits) - 1
        return cls(value - (1 << cls.bits) if cls.is_signed and value >> (cls.bits - 1) else value)


class I8(Integer):
    bits, is_signed = 8, True


class U8(Integer):
    bits, is_signed = 8, False


class I16(Integer):
    bits, is_signed = 16, True


class U16(Integer):
    bits, is_signed = 16, False


class U32(Integer):
    bits, is_signed = 32, False


class I64(Integer):
    bits, is_signed = 64, True


class U64(Integer):
    bits, is_signed = 64, False


class Enumerator(int):
    """An `int` that remembers its name."""

    name: str

    @classmethod
    def named(cls, name: str, value: int) -> Enumerator:
        made = cls(value)
        made.name = name
        return made


class F32(float):
    @classmethod
    def of(cls, value: float) -> F32:
        try:
            return cls(struct.unpack("f", struct.pack("f", value))[0])
        except OverflowError:
            return cls(math.copysign(math.inf, value))


class Unnumbered:
    """An enumerator whose number is not known.

    Two names may stand for one number, so a symbol is known to differ from another only if it `is_distinct`.
    """

    __slots__ = ("is_distinct", "name")

    def __init__(self, name: str, is_distinct: bool = True) -> None:
        self.name = name
        self.is_distinct = is_distinct

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unnumbered) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return self.name


class Object:
    """An instance of a class. A subclass that models one of LLVM's lists its `methods`.

    Each takes the object, then any template arguments, then the arguments. What is not listed is looked for in the
    checkout, in the classes that `classes` names.
    """

    __slots__ = ()
    methods: ClassVar[Mapping[str, Callable[..., Any]]] = {}
    is_handle: ClassVar[bool] = False  # it has an identity, as a DAG node has, and is the same as a pointer to it

    @property
    def classes(self) -> Sequence[str]:
        """Its C++ class, then the bases."""
        return (type(self).__name__,)

    def method(self, name: str) -> Callable[..., Any] | None:
        return self.methods.get(name)

    def is_a(self, name: str) -> bool | Unknown:
        """LLVM's `isa`."""
        return Unknown(f"isel does not know whether this {self.classes[0]} is a {name}")

    def field(self, name: str) -> Any:
        """NotImplemented if it has none of that name."""
        return NotImplemented

    def with_field(self, name: str, value: CxxValue) -> Object:
        raise StuckError(f"the C++ assigns to {self.classes[0]}::{name}, which is not modelled")

    def operate(self, operator: str, other: CxxValue) -> Any:
        """`self operator other`, or NotImplemented. For `-` and `~` alone, the operator is `u-` or `u~`.

        An `OpenInteger` is also asked for `other - self` and its like, as `r-`.
        """
        return NotImplemented

    def pointee(self) -> Any:
        """What `*` leads to: a value, or the place of one."""
        return self

    def arrow(self) -> Any:
        """What `->` leads to."""
        return self.pointee()

    def truth(self) -> bool | Unknown:
        return True

    def number(self) -> int | Unknown | None:
        """The implicit conversion to an integer, if it has one."""
        return None

    def elements(self) -> Sequence[CxxValue]:
        """What a range-based `for` visits."""
        raise UnknownError(f"the C++ uses a {self.classes[0]} as a range")

    def iterate(self) -> Iterable[CxxValue]:
        """The same, for a range that may change during the loop."""
        return self.elements()

    def referents(self) -> Sequence[Any]:
        """The places outside it that code which has it can assign to."""
        return ()

    def merged(self, other: Self, merge: Callable[[Any, Any], Any]) -> Object | None:
        """What is known of a value that is this object or another of its Python class. None if nothing is."""
        return self if hasattr(self, "__dict__") and vars(self) == vars(other) else None


class OpenInteger(Object):
    """An integer of the type `held` that stands for many numbers at once, as in a proof. It does its own arithmetic."""

    held: type[int]

    def converted(self, held: type[int]) -> OpenInteger:
        raise NotImplementedError


CxxValue: TypeAlias = "bool | int | float | str | Unnumbered | Object | Unknown | None"


def c_int(value: int) -> int:
    """`value` converted to `int`."""
    return (value + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000


def smallest_int(value: int) -> int:
    """`value` in the first of int, int64_t and uint64_t that holds it."""
    return int(value) if -(1 << 31) <= value < 1 << 31 else I64.of(value) if value < 1 << 63 else U64.of(value)


def truth(value: CxxValue) -> bool | Unknown:
    if value is True or value is False:
        return value
    if isinstance(value, Object):
        return value.truth()
    if isinstance(value, (int, float)):
        return value != 0
    if isinstance(value, Unnumbered):
        return unnumbered(value)
    return value if isinstance(value, Unknown) else value is not None


def unnumbered(symbol: Unnumbered) -> Unknown:
    return Unknown(f"the value of the C++ constant {symbol.name} is not known", symbol.name)


def integer(value: CxxValue) -> int:
    """An argument that must be an integer; if it is not, the call is unknown."""
    if isinstance(value, Object):
        value = value.number()
    if isinstance(value, int):
        return int(value)
    if isinstance(value, Unnumbered):
        value = unnumbered(value)
    raise UnknownError(value if isinstance(value, Unknown) else "a C++ argument is not an integer")


def boolean(value: CxxValue) -> bool:
    """An argument that must be known to be true or false."""
    return instance(truth(value), bool)


def instance(value: object, kind: type[_Kind]) -> _Kind:
    """An argument that must be of this class; if it is not, the call is unknown."""
    if isinstance(value, kind):
        return value
    raise UnknownError(value if isinstance(value, Unknown) else "a C++ argument has a type that is not modelled")


def elements(value: CxxValue) -> Sequence[CxxValue]:
    """An argument that must be a range."""
    if isinstance(value, str):
        return [I8.of(ord(character)) for character in value]
    return () if value is None else instance(value, Object).elements()
