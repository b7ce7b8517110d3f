"""The syntax tree. What it has no node for becomes `Unsupported`, which matters only if it is reached."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from isel.support.tuples import NamedTuple

INCLUDED = "__included__"  # the enumerator that stands for those which an #include brings


class Type(NamedTuple):
    name: str  # without qualifiers: "unsigned long", "APInt", "auto"
    template: tuple[Expression, ...] = ()
    pointers: int = 0
    is_const: bool = False  # of what a pointer or reference leads to
    is_reference: bool = False
    dimensions: tuple[Expression | None, ...] = ()
    definition: Class | None = None  # of a struct that has no name


class Literal(NamedTuple):
    value: int | float | str | None


class Name(NamedTuple):
    name: str  # qualified as written, less any leading `llvm::`
    template: tuple[Expression, ...] = ()


class Member(NamedTuple):
    owner: Expression
    name: str
    template: tuple[Expression, ...] = ()
    is_arrow: bool = False


class Call(NamedTuple):
    callee: Expression
    arguments: tuple[Expression, ...]


class Braces(NamedTuple):
    items: tuple[Expression, ...]


class Unary(NamedTuple):
    operator: str  # includes `*`, `&` and `sizeof`
    operand: Expression


class Binary(NamedTuple):
    operator: str  # includes `&&`, `||`, `,` and `[]`
    left: Expression
    right: Expression


class Assignment(NamedTuple):
    operator: str  # the `+` of `+=`; empty for `=`
    target: Expression
    value: Expression
    yields_old_value: bool = False


class Conditional(NamedTuple):
    condition: Expression
    if_true: Expression
    if_false: Expression


class Cast(NamedTuple):
    type: Type
    operand: Expression


class Variable(NamedTuple):
    """A declaration of a variable, a field or a parameter. As a condition, it is an expression."""

    type: Type
    name: str
    value: Expression | None = None  # after `=`, or in braces
    arguments: tuple[Expression, ...] | None = None  # of a constructor, in parentheses
    bindings: tuple[str, ...] = ()  # of `auto [a, b]`
    is_static: bool = False


class Function(NamedTuple):
    name: str
    result: Type
    parameters: tuple[Variable, ...]
    body: Block | None
    line: int
    template: tuple[Variable, ...] = ()  # a parameter that is a type has the type "typename"
    initializers: tuple[Variable, ...] = ()  # of a constructor: bases and fields
    is_const: bool = False
    is_static: bool = False


class Lambda(NamedTuple):
    function: Function
    copies_all: bool = False
    copied: tuple[Variable, ...] = ()
    referred: tuple[str, ...] = ()


class Unsupported(NamedTuple):
    what: str
    line: int = 0


Expression: TypeAlias = (
    "Literal | Name | Member | Call | Braces | Unary | Binary | Assignment | Conditional | Cast | Variable | Lambda"
    " | Type | Unsupported"
)


class Block:
    """It is lowered when it is first run: one call of a large function reaches few of its blocks."""

    def __init__(self, lower: Callable[[], Sequence[Statement]], line: int) -> None:
        self._lower = lower
        self.line = line

    @cached_property
    def statements(self) -> Sequence[Statement]:
        return self._lower()

    @cached_property
    def labels(self) -> Mapping[str, int]:
        return {it.name: index for index, it in enumerate(self.statements) if isinstance(it, Label)}


class Evaluation(NamedTuple):
    expressions: tuple[Expression, ...]  # one, or the variables of one declaration
    line: int


class If(NamedTuple):
    condition: Expression
    if_true: Statement
    if_false: Statement | None
    line: int


class Loop(NamedTuple):
    condition: Expression
    body: Statement
    step: Expression | None
    tests_first: bool
    line: int


class RangeLoop(NamedTuple):
    variable: Variable
    range: Expression
    body: Statement
    line: int


class Switch(NamedTuple):
    subject: Expression
    body: Block
    line: int


class Case(NamedTuple):
    value: Expression | None  # None is `default`
    line: int


class Label(NamedTuple):
    name: str
    line: int


class Jump(NamedTuple):
    keyword: str  # return, break, continue, or the label of a goto
    value: Expression | None
    line: int


class Alias(NamedTuple):
    name: str
    type: Type
    line: int


class Enum(NamedTuple):
    name: str
    base: Type | None
    enumerators: tuple[tuple[str, Expression | None], ...]
    is_scoped: bool
    line: int


class Class(NamedTuple):
    name: str
    fields: tuple[Variable, ...]
    methods: Callable[[], Sequence[Function]]  # lowered on demand: the index lists those of most classes
    line: int


Statement: TypeAlias = (
    "Block | Evaluation | If | Loop | RangeLoop | Switch | Case | Label | Jump | Alias | Enum | Class | Unsupported"
)
