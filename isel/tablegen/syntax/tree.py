"""The syntax tree. A node's `position` is the number of the token at which an error in it is reported.

Nothing changes a node once it is built. They are not frozen only because that makes them three times as slow to build.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

# Values


@dataclass(slots=True, eq=False)
class Name:
    """An identifier, a built-in type such as `int`, an operator such as `!add`, or a label such as `$src`."""

    position: int
    text: str


@dataclass(slots=True, eq=False)
class Literal:
    """A number, a string, `[{code}]` or `?`, as it is written."""

    position: int
    text: str


@dataclass(slots=True, eq=False)
class AdjacentStrings:
    """`"a" "b"`"""

    position: int
    parts: list[Literal]


@dataclass(slots=True, eq=False)
class BitsLiteral:
    """`{1, 0, x}`. In a `foreach`, the pieces may be ranges."""

    position: int
    pieces: list[Piece]


@dataclass(slots=True, eq=False)
class ListLiteral:
    """`[a, b]<element_type>`"""

    position: int
    items: list[Expression]
    element_type: TypeName | None


@dataclass(slots=True, eq=False)
class Labelled:
    """`value:$label` in a dag, or `$label` alone."""

    value: Expression | None
    label: str


@dataclass(slots=True, eq=False)
class DagLiteral:
    """`(operator:$label operands)`"""

    position: int
    operator: Expression
    label: str | None
    operands: list[Expression | Labelled]


@dataclass(slots=True, eq=False)
class NamedArgument:
    """`name = value` among template arguments."""

    position: int
    name: Expression
    value: Expression


@dataclass(slots=True, eq=False)
class Reference:
    """`Name<arguments>`: a parent of a record or a defm, or as a value, an anonymous def."""

    position: int
    name: str
    arguments: list[Expression | NamedArgument]


@dataclass(slots=True, eq=False)
class BangCall:
    """`!name<type>(operands)`. In `!cond` and `!switch`, each `case: value` is two operands."""

    position: int
    name: str
    type: TypeName | None
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class FieldOf:
    """`base.field`"""

    position: int
    base: Expression
    field: Name


@dataclass(slots=True, eq=False)
class Slice:
    """`base[0, 2...4]`. With a trailing comma, even one index gives a list."""

    position: int
    base: Expression
    bracket: int
    pieces: list[Piece]
    trailing_comma: bool


@dataclass(slots=True, eq=False)
class BitRange:
    """`base{7...4}`"""

    position: int
    base: Expression
    brace: int
    pieces: list[Piece]


@dataclass(slots=True, eq=False)
class Paste:
    """`base # right`. At the end of a record's name or a statement, `right` may be left out."""

    position: int
    base: Expression
    mark: int
    right: Expression | None


@dataclass(slots=True, eq=False)
class Range:
    """`first...last`. In `7-4`, which is `hyphenated`, the lexer has taken the hyphen for the sign of `last`."""

    position: int
    first: Expression
    last: Expression
    hyphenated: bool


Suffixed: TypeAlias = FieldOf | Slice | BitRange | Paste
Expression: TypeAlias = (
    Name | Literal | AdjacentStrings | BitsLiteral | ListLiteral | DagLiteral | Reference | BangCall | Suffixed
)
Piece: TypeAlias = Expression | Range

# Types


@dataclass(slots=True, eq=False)
class BitsTypeName:
    """`bits<width>`"""

    position: int
    width: Literal


@dataclass(slots=True, eq=False)
class ListTypeName:
    """`list<element>`"""

    position: int
    element: TypeName


TypeName: TypeAlias = Name | BitsTypeName | ListTypeName

# The parts of a record


@dataclass(slots=True, eq=False)
class Declaration:
    """`type name = value`: a field or a template argument. With `field` before it, it is `nonconcrete`."""

    nonconcrete: bool
    type: TypeName
    name: Name
    value: Expression | None


@dataclass(slots=True, eq=False)
class LetItem:
    """`name{bits} = value` after `let`. The `mode` is "append" or "prepend" if one of them comes first."""

    mode: str | None
    name: Name
    bits: list[Piece] | None
    value: Expression


@dataclass(slots=True, eq=False)
class Defvar:
    """`defvar name = value;`"""

    position: int
    name: str
    value: Expression


@dataclass(slots=True, eq=False)
class Assert:
    """`assert condition, message;`"""

    position: int
    condition: Expression
    message: Expression


@dataclass(slots=True, eq=False)
class Dump:
    """`dump message;`"""

    position: int
    message: Expression


Member: TypeAlias = Declaration | LetItem | Defvar | Assert | Dump

# Statements


@dataclass(slots=True, eq=False)
class Block:
    """`{ statements }`"""

    position: int
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class ClassDefinition:
    """`class name<parameters> : parents { body }`"""

    position: int
    name: str
    parameters: list[Declaration]
    parents: list[Reference]
    body: list[Member]


@dataclass(slots=True, eq=False)
class Def:
    """`def name : parents { body }`"""

    position: int
    name: Expression | None
    parents: list[Reference]
    body: list[Member]


@dataclass(slots=True, eq=False)
class MulticlassDefinition:
    """`multiclass name<parameters> : parents { body }`"""

    position: int
    name: str
    parameters: list[Declaration]
    parents: list[Reference]
    body: Block | None


@dataclass(slots=True, eq=False)
class Defm:
    """`defm name : parents;`"""

    position: int
    name: Expression | None
    parents: list[Reference]


@dataclass(slots=True, eq=False)
class Defset:
    """`defset type name = { body }`"""

    position: int
    type: TypeName
    name: Name
    body: Block


@dataclass(slots=True, eq=False)
class Deftype:
    """`deftype name = type;`"""

    position: int
    name: str
    type: TypeName


@dataclass(slots=True, eq=False)
class Let:
    """`let items in body`"""

    position: int
    items: list[LetItem]
    body: Body


@dataclass(slots=True, eq=False)
class ForeachLoop:
    """`foreach variable = items in body`"""

    position: int
    variable: str
    items: Piece
    body: Body


@dataclass(slots=True, eq=False)
class IfStatement:
    """`if condition then then_body else else_body`"""

    position: int
    condition: Expression
    then_body: Body
    else_body: Body | None


Statement: TypeAlias = (
    ClassDefinition
    | Def
    | MulticlassDefinition
    | Defm
    | Defset
    | Deftype
    | Defvar
    | Let
    | ForeachLoop
    | IfStatement
    | Assert
    | Dump
)
Body: TypeAlias = Statement | Block


def statements_of(body: Body) -> list[Statement]:
    return body.statements if isinstance(body, Block) else [body]
