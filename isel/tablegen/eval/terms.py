"""Terms for variables, fields, and lists, dags and strings with unresolved parts.

Evaluation is by substitution, in LLVM's stages: a class's arguments, then a multiclass's and the loop variables, then
the def's own fields. Whatever becomes constant is folded at once. The stages matter because `C<x>` makes an
anonymous def, with the next number, at the moment when `x` becomes known.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from isel.tablegen.eval.bindings import Bindings
from isel.tablegen.records import Record
from isel.tablegen.spelling import Speller
from isel.tablegen.types import DAG, STRING, ListType, Type
from isel.tablegen.values import LARGE, OPEN, OWN_NAME, Bits, Code, Dag, Fault, List, Term, Value

if TYPE_CHECKING:
    from isel.tablegen.eval.world import World

Holes: TypeAlias = list[tuple[int, Term]]


class Variable(Term):
    """Variables are told apart by name alone, so a loop variable captures a field of its name, as in LLVM."""

    __slots__ = ("accesses", "name")

    def __init__(self, name: str, variable_type: Type, waits: int) -> None:
        self.name = name
        self.type = variable_type
        self.waits = waits | OPEN
        self.accesses: dict[str, FieldAccess] = {}

    def resolve(self, bindings: Bindings) -> Value:
        value = bindings.get(self.name, bindings)
        return bindings.look_up(self) if value is bindings else value

    def parts(self) -> tuple[Value, ...]:
        return ()

    def spell(self, speller: Speller) -> str:
        return self.name


class AnonymousName(Term):
    """The name of an anonymous def, which changes if another copy of the def has taken it."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name
        self.type = STRING
        self.waits = OWN_NAME | OPEN

    def resolve(self, bindings: Bindings) -> Value:
        if bindings.final and bindings.record and bindings.first_name is self:
            return bindings.record.name
        return self.name if bindings.final else self

    def parts(self) -> tuple[Value, ...]:
        return ()

    def spell(self, speller: Speller) -> str:
        return self.name


class FieldAccess(Term):
    __slots__ = ("accesses", "base", "name")

    def __init__(self, base: Value, name: str, field_type: Type) -> None:
        self.base = base
        self.name = name
        self.type = field_type
        self.waits = base.waits if isinstance(base, Term) else OPEN
        self.accesses: dict[str, FieldAccess] = {}

    def resolve(self, bindings: Bindings) -> Value:
        value = bindings.get(self)
        if value is None:
            if self.waits == OPEN:
                return self
            base = self.base.resolve(bindings)
            if base.__class__ is Record and base is not bindings.record:
                slot = base.shape.index.get(self.name)
                value = None if slot is None else base.values[slot]
                if not (value is None or isinstance(value, Term) or (value.__class__ is Bits and value.unset)):
                    bindings[self] = value
                    return value
            value = bindings[self] = access(base, self.name, self.type, bindings)
        return value

    def parts(self) -> tuple[Value, ...]:
        return (self.base,)

    def spell(self, speller: Speller) -> str:
        return f"{speller.one(self.base)}.{self.name}"


def access(base: Value, name: str, field_type: Type, bindings: Bindings) -> Value:
    if base.__class__ is Variable or base.__class__ is FieldAccess:
        # One term for each `x.a.b`, so that a substitution works it out once.
        term = base.accesses.get(name)
        if term is None:
            term = base.accesses[name] = FieldAccess(base, name, field_type)
        return term
    if base.__class__ is Record:
        if base is bindings.record:
            raise Fault(f"'{base.name}' cannot read its own field '{name}' through its name")
        if name in base.shape.index:
            value = base.values[base.shape.index[name]]
            if bindings.world.dialect.reads_unset_fields:
                if not isinstance(value, Term):
                    return value
            elif value is not None and not getattr(value, "unset", 0):
                return value
    return FieldAccess(base, name, field_type)


class Compound(Term):
    """A term with a row of operands, of which `holes` are the unresolved ones."""

    __slots__ = ("args", "holes")
    args: tuple[Value, ...]
    holes: Holes

    def __init__(self, args: Sequence[Value], result_type: Type, waits: int = OPEN) -> None:
        self.args = tuple(args)
        self.type = result_type
        self.holes = holes = []
        place = 0
        for arg in args:
            if isinstance(arg, Term):
                holes.append((place, arg))
                waits |= arg.waits
            place += 1  # noqa: SIM113 (enumerate is measurably slower here)
        self.waits = waits

    def resolve(self, bindings: Bindings) -> Value:
        result = bindings.get(self)
        if result is None:
            args = list(self.args)
            offers = bindings.offers
            for place, term in self.holes:
                if term.waits & offers:
                    args[place] = term.resolve(bindings)
            result = bindings[self] = self.rebuild(args, bindings)
        return result

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        """The same operation on other operands, folded if it can be."""
        raise NotImplementedError

    def parts(self) -> tuple[Value, ...]:
        return self.args


class ListTerm(Compound):
    __slots__ = ()
    type: ListType

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        return make_list(args, self.type)

    def spell(self, speller: Speller) -> str:
        return f"[{speller.row(self.args)}]"


def make_list(items: Sequence[Value], list_type: ListType) -> Value:
    for item in items:
        if isinstance(item, Term):
            return ListTerm(items, list_type)
    return list_type.make(items)


def items_of(value: Value) -> tuple[Value, ...] | None:
    """The elements of a list whose length is known, resolved or not."""
    if isinstance(value, List):
        return value
    return value.args if value.__class__ is ListTerm else None


class DagTerm(Compound):
    """Its first operand is the dag's operator."""

    __slots__ = ("name", "names", "position")
    name: str | None
    names: tuple[str | None, ...]
    position: int

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        return make_dag(args, self.name, self.names, self.position)

    def spell(self, speller: Speller) -> str:
        return speller.dag(self.args[0], self.name, self.args[1:], self.names)


def make_dag(parts: list[Value], name: str | None, names: tuple[str | None, ...], position: int) -> Value:
    """`parts` is the operator, then the arguments."""
    for part in parts:
        if isinstance(part, Term):
            term = DagTerm(parts, DAG)
            term.name, term.names, term.position = name, names, position
            return term
    return Dag(parts[0], name, tuple(parts[1:]), names, position)


def dag_of(value: Value) -> Dag | None:
    """A dag whose outline is known, resolved or not. The result is only to be read."""
    if value.__class__ is DagTerm:
        return Dag(value.args[0], value.name, value.args[1:], value.names, value.position)
    return value if value.__class__ is Dag else None


class Concatenation(Compound):
    """`!strconcat(a, !strconcat(b, ...))` as one row."""

    __slots__ = ()

    def rebuild(self, args: list[Value], bindings: Bindings) -> Value:
        return concatenate(args, bindings.world)

    def spell(self, speller: Speller) -> str:
        *heads, last = speller.each(self.args)
        return "".join([f"!strconcat({head}, " for head in heads]) + last + ")" * len(heads)


def concatenate(parts: list[Value], world: World) -> Value:
    """Takes the list over."""
    size = 0
    for part in parts:
        if part.__class__ is not str:
            break
        size += len(part)
    else:
        if size > LARGE:
            world.allow_string(size)
        return "".join(parts)
    last = parts[-1]
    if last.__class__ is Concatenation:
        parts[-1:] = last.args
        if len(parts) > LARGE:
            world.allow_list(len(parts))
    elif isinstance(last, str):
        first = len(parts) - 1
        while first and isinstance(parts[first - 1], str):
            first -= 1
        if first < len(parts) - 1:
            parts[first:] = [join_strings(parts[first:], "", world)]
    return Concatenation(parts, STRING) if len(parts) > 1 else parts[0]


def join_strings(parts: Sequence[str], separator: str, world: World) -> str:
    """The result is code if any part is."""
    world.allow_string(sum(map(len, parts)) + len(separator) * len(parts))
    text = separator.join(parts)
    return Code(text) if Code in map(type, parts) else text
