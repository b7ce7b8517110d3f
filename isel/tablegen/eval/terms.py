"""Terms for fields, and for lists, dags and strings with unresolved parts."""

from __future__ import annotations

from collections.abc import Sequence

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.context import Context
from isel.tablegen.eval.limits import LARGE
from isel.tablegen.eval.resolvers import OWN_NAME, UNRESOLVED, Resolver, Term, Variable
from isel.tablegen.records import Record
from isel.tablegen.spelling import Code, Speller
from isel.tablegen.types import DAG, STRING, ListType, Type
from isel.tablegen.values import Bits, Dag, List, Value, spell_dag


class AnonymousName(Term):
    """The name of an anonymous def, which changes if another copy of the def has taken it."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name
        self.type = STRING
        self.needs = OWN_NAME | UNRESOLVED

    def resolve(self, resolver: Resolver) -> Value:
        if resolver.final and resolver.record and resolver.first_name is self:
            return resolver.record.name
        return self.name if resolver.final else self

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
        self.needs = base.needs if isinstance(base, Term) else UNRESOLVED
        self.accesses: dict[str, FieldAccess] = {}

    def resolve(self, resolver: Resolver) -> Value:
        value = resolver.get(self)
        if value is None:
            if self.needs == UNRESOLVED:
                return self
            base = self.base.resolve(resolver)
            if base.__class__ is Record and base is not resolver.record:
                slot = base.schema.index.get(self.name)
                value = None if slot is None else base.values[slot]
                if not (value is None or isinstance(value, Term) or (value.__class__ is Bits and value.unset)):
                    resolver[self] = value
                    return value
            value = resolver[self] = access(base, self.name, self.type, resolver)
        return value

    def parts(self) -> tuple[Value, ...]:
        return (self.base,)

    def spell(self, speller: Speller) -> str:
        return f"{speller.one(self.base)}.{self.name}"


def access(base: Value, name: str, field_type: Type, resolver: Resolver) -> Value:
    if base.__class__ is Variable or base.__class__ is FieldAccess:
        # One term for each `x.a.b`, so that a substitution works it out once.
        term = base.accesses.get(name)
        if term is None:
            term = base.accesses[name] = FieldAccess(base, name, field_type)
        return term
    if base.__class__ is Record:
        if base is resolver.record:
            raise TableGenError(f"'{base.name}' cannot read its own field '{name}' through its name")
        if name in base.schema.index:
            value = base.values[base.schema.index[name]]
            if resolver.context.dialect.reads_unset_fields:
                if not isinstance(value, Term):
                    return value
            elif value is not None and not getattr(value, "unset", 0):
                return value
    return FieldAccess(base, name, field_type)


class Compound(Term):
    """A term with operands. `unresolved` lists those that are terms, with their places in `args`."""

    __slots__ = ("args", "unresolved")
    args: tuple[Value, ...]
    unresolved: list[tuple[int, Term]]

    def __init__(self, args: Sequence[Value], result_type: Type, needs: int = UNRESOLVED) -> None:
        self.args = tuple(args)
        self.type = result_type
        self.unresolved = unresolved = []
        place = 0
        for arg in args:
            if isinstance(arg, Term):
                unresolved.append((place, arg))
                needs |= arg.needs
            place += 1  # noqa: SIM113 (enumerate is measurably slower here)
        self.needs = needs

    def resolve(self, resolver: Resolver) -> Value:
        result = resolver.get(self)
        if result is None:
            args = [*self.args]
            for place, term in self.unresolved:
                if term.needs & resolver.provides:
                    args[place] = term.resolve(resolver)
            result = resolver[self] = self.rebuild(args, resolver)
        return result

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        """The same operation on other operands, folded if it can be."""
        raise NotImplementedError

    def parts(self) -> tuple[Value, ...]:
        return self.args


class ListTerm(Compound):
    __slots__ = ()
    type: ListType

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        return make_list(args, self.type)

    def spell(self, speller: Speller) -> str:
        return f"[{speller.joined(self.args)}]"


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

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        return make_dag(args, self.name, self.names, self.position)

    def spell(self, speller: Speller) -> str:
        return spell_dag(self.args, self.name, self.names, speller)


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
    """`!strconcat(a, !strconcat(b, ...))` as one term."""

    __slots__ = ()

    def rebuild(self, args: list[Value], resolver: Resolver) -> Value:
        return concatenate(args, resolver.context)

    def spell(self, speller: Speller) -> str:
        *heads, last = speller.each(self.args)
        return "".join([f"!strconcat({head}, " for head in heads]) + last + ")" * len(heads)


def concatenate(parts: list[Value], context: Context) -> Value:
    """The result may keep `parts`, and change it."""
    size = 0
    for part in parts:
        if part.__class__ is not str:
            break
        size += len(part)
    else:
        if size > LARGE:
            context.budget.allow_string(size)
        return "".join(parts)
    last = parts[-1]
    if last.__class__ is Concatenation:
        parts[-1:] = last.args
        if len(parts) > LARGE:
            context.budget.allow_list(len(parts))
    elif isinstance(last, str):
        first = len(parts) - 1
        while first and isinstance(parts[first - 1], str):
            first -= 1
        if first < len(parts) - 1:
            parts[first:] = [join_strings(parts[first:], "", context)]
    return Concatenation(parts, STRING) if len(parts) > 1 else parts[0]


def join_strings(parts: Sequence[str], separator: str, context: Context) -> str:
    """The result is code if any part is."""
    context.budget.allow_string(sum(map(len, parts)) + len(separator) * len(parts))
    text = separator.join(parts)
    return Code(text) if Code in map(type, parts) else text
