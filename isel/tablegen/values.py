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
| anything that still depends on a variable, such as `Inst` with its operand bits | `Term`, of `eval/` |

Values are immutable, and shared freely between records.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

from isel.support.tuples import NamedTuple
from isel.tablegen.spelling import Code, Speller, spell

Value: TypeAlias = Any  # one of the above; the language is checked as it runs, so a union would only add casts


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

    def each_bit(self) -> list[Value]:
        """From the lowest."""
        return [None if self.unset >> number & 1 else bool(self.value >> number & 1) for number in range(self.width)]

    def spell(self, speller: Speller) -> str:
        digits, unset = (format(number, "b").zfill(self.width)[: self.width] for number in (self.value, self.unset))
        bits = ["?" if flag == "1" else bit for bit, flag in zip(digits, unset, strict=True)] if self.unset else digits
        return f"{{ {', '.join(bits)} }}"


class List(tuple[Value, ...]):
    __slots__ = ()

    def spell(self, speller: Speller) -> str:
        return f"[{speller.joined(self)}]"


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

    def spell(self, speller: Speller) -> str:
        return spell_dag((self.operator, *self.args), self.name, self.names, speller)

    def __repr__(self) -> str:
        return spell(self)


def spell_dag(parts: Sequence[Value], name: str | None, names: Sequence[str | None], speller: Speller) -> str:
    """`parts` is the operator, then the arguments."""
    head, *texts = speller.each(parts)
    if name is not None:
        head += f":{name}" if isinstance(name, UnmarkedName) else f":${name}"
    texts = [text if label is None else f"{text}:${label}" for text, label in zip(texts, names, strict=True)]
    return f"({head} {', '.join(texts)})" if texts else f"({head})"
