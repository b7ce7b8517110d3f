"""The values of fields.

| TableGen | Python |
|---|---|
| `?` | `None` |
| `bit`, `int` | `bool`, `int` |
| `string`, `[{code}]` | `str`, `Code` (a `str`) |
| `bits<n>` | `Bits` |
| `list<t>` | `List` (a `tuple`) |
| `dag` | `Dag` |
| a def | `Record` |
| anything that still depends on a variable, such as `Inst` with its operand bits | `Term` |

Values are immutable, and shared freely between records.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from isel.tablegen.eval.bindings import Bindings
    from isel.tablegen.spelling import Speller
    from isel.tablegen.types import ListType, Type

Value: TypeAlias = Any  # one of the above; the language is checked as it runs, so a union would only add casts

MAX_LIST_LENGTH = 1 << 20
MAX_STRING_LENGTH = 1 << 24
MAX_BITS_WIDTH = 1 << 16
LARGE = 1000  # a string, list or record up to this size is too small to count as work


class Fault(Exception):
    """An error in a TableGen file, before it has a file and line. Positions are numbers of tokens."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        self.notes: list[tuple[str, int]] = []

    def at(self, position: int) -> Fault:
        """Give it a position, unless it has a closer one already."""
        if self.position is None:
            self.position = position
        return self


class UnknownName(Fault):
    """Most often a slip of the pen, after which the rest of the file still makes sense."""


class OverLimit(Fault):
    """The whole file asks for too much, so there is no going on."""


class Code(str):
    """A string that was written `[{ so }]`."""

    __slots__ = ()


class TypedCode(Code):
    """Code of LLVM 11 and earlier, where it has a type of its own."""

    __slots__ = ()


class UnmarkedName(str):
    """The name of a dag's operator in LLVM 20 and earlier, which print it without its `$`."""

    __slots__ = ()


class Bits(NamedTuple):
    width: int
    value: int  # unsigned, with 0 where a bit is unset
    unset: int = 0  # a mask of the bits that are `?`


class List(tuple[Value, ...]):
    """Each list type has a subclass of its own, so a list knows its type at no cost in memory."""

    __slots__ = ()
    type: ClassVar[ListType]


class Dag:
    """`(operator:$name args[0]:$names[0], ...)`. Names have no `$`; a bare `$x` has the value `None`.

    `position` is that of the opening parenthesis, for `Record.locate`; it takes no part in equality.
    """

    __slots__ = ("args", "name", "names", "operator", "position")

    def __init__(
        self, operator: Value, name: str | None, args: tuple[Value, ...], names: tuple[str | None, ...], position: int
    ) -> None:
        self.operator = operator
        self.name = name
        self.args = args
        self.names = names
        self.position = position

    # Neither recurses: a loop can build a dag of any depth, with parts shared any number of times.
    def __hash__(self) -> int:
        inner = [(arg.names, len(arg.args)) if arg.__class__ is Dag else arg for arg in (self.operator, *self.args)]
        return hash((self.names, *[part for part in inner if not isinstance(part, List)]))

    def __eq__(self, other: object) -> bool:
        pending: list[tuple[Value, Value]] = [(self, other)]
        seen: set[tuple[int, int]] = set()
        while pending:
            left, right = pending.pop()
            if left is right or (id(left), id(right)) in seen:
                continue
            if left.__class__ is not right.__class__:
                return False
            seen.add((id(left), id(right)))
            if left.__class__ is Dag:
                if (left.name, left.names) != (right.name, right.names):
                    return False
                pending += [(left.operator, right.operator), *zip(left.args, right.args, strict=True)]
            elif isinstance(left, List) and len(left) == len(right):
                pending += zip(left, right, strict=True)
            elif isinstance(left, List) or left != right:
                return False
        return True

    def __repr__(self) -> str:
        from isel.tablegen.spelling import spell

        return spell(self)


# What a term waits for. A substitution passes over the terms that wait for nothing it has.
OPEN = 1  # every term
CLASS_ARGUMENT = 2
MULTICLASS_ARGUMENT = 4
LOOP_VARIABLE = 8
OPERATOR_VARIABLE = 16  # of !foreach, !filter or !foldl
FIELD = 32
COMPLETION = 64  # the last look at a def, when a name that is still unknown becomes an error
OWN_NAME = 128  # of an anonymous def, which is settled only then


class Term:
    """An expression whose value is not known yet."""

    __slots__ = ("type", "waits")
    type: Type
    waits: int

    def resolve(self, bindings: Bindings) -> Value:
        """Substitute the bindings, and fold whatever that makes constant."""
        raise NotImplementedError

    def parts(self) -> tuple[Value, ...]:
        """The values and terms directly inside this one."""
        raise NotImplementedError

    def spell(self, speller: Speller) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        from isel.tablegen.spelling import brief

        return brief(self)
