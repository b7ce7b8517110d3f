"""Substitution: a term is a value with unknown parts, and a resolver says what some of them stand for."""

from __future__ import annotations

from isel.tablegen.eval.context import Context
from isel.tablegen.records import Record
from isel.tablegen.spelling import Speller, brief
from isel.tablegen.types import Type
from isel.tablegen.values import Value

# The flags of `Term.needs` and `Resolver.provides`. A resolver skips the terms that need nothing that it provides.
UNRESOLVED = 1  # every term
CLASS_ARGUMENT = 2
MULTICLASS_ARGUMENT = 4
LOOP_VARIABLE = 8
OPERATOR_VARIABLE = 16  # of !foreach, !filter, !sort or !foldl
FIELD = 32
FINAL_PASS = 64  # the last substitution in a def, when a name that is still unknown becomes an error
OWN_NAME = 128  # of an anonymous def, which is settled only then

_FEW_TERMS = 32


class Term:
    """An expression whose value is not known yet."""

    __slots__ = ("needs", "type")
    type: Type
    needs: int

    def resolve(self, resolver: Resolver) -> Value:
        """Substitute, and fold whatever that makes constant."""
        raise NotImplementedError

    def parts(self) -> tuple[Value, ...]:
        """The values and terms directly inside this one."""
        raise NotImplementedError

    def spell(self, speller: Speller) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return brief(self)


class Variable(Term):
    """Variables are told apart by name alone, so a loop variable captures a field of its name, as in LLVM."""

    __slots__ = ("accesses", "name")

    def __init__(self, name: str, variable_type: Type, needs: int) -> None:
        self.name = name
        self.type = variable_type
        self.needs = needs | UNRESOLVED
        self.accesses: dict[str, Term] = {}  # the term for each `variable.field`

    def resolve(self, resolver: Resolver) -> Value:
        return resolver[self.name] if self.name in resolver else resolver.look_up(self)

    def parts(self) -> tuple[Value, ...]:
        return ()

    def spell(self, speller: Speller) -> str:
        return self.name


class Resolver(dict[object, Value]):
    """Values by the names of variables, and the results so far by term, since terms are shared.

    There is no constructor, because these are made by the hundred thousand: use `bind`.
    """

    __slots__ = ("context", "deferred", "in_record", "provides")
    context: Context
    provides: int
    deferred: dict[str, Term] | None  # values that are themselves resolved, when first used
    in_record: bool  # whether the terms stand in a record, which decides when `!cast` and `!instances` look for defs
    final = False  # whether a name that is still unknown never will be known
    record: Record | None = None  # the def that is being completed
    first_name: Value = None  # its name, before an anonymous def was given a fresh number

    def look_up(self, variable: Variable) -> Value:
        """The value of a variable that has no entry yet."""
        if self.deferred and variable.name in self.deferred:
            value = self[variable.name] = self.apply(self.deferred.pop(variable.name))
            return value
        return variable

    def binds(self, name: str) -> bool:
        return name in self

    def apply(self, value: Value) -> Value:
        return value.resolve(self) if isinstance(value, Term) and value.needs & self.provides else value


def bind(context: Context, values: dict[str, Value], provides: int, in_record: bool = True) -> Resolver:
    resolver = Resolver(values)
    resolver.context = context
    resolver.provides = provides
    resolver.deferred = None
    resolver.in_record = in_record
    return resolver


def apply_in_loop(body: Term, context: Context, values: dict[str, Value], provides: int, in_record: bool) -> Value:
    """One round of `!foreach` or its like. The terms that it goes through count as work."""
    resolver = bind(context, values, provides, in_record)
    result = body.resolve(resolver)
    if len(resolver) > _FEW_TERMS:
        context.budget.spend(len(resolver) >> 2)
    return result


class RecordResolver(Resolver):
    """The last substitution in a def: its fields stand for their values."""

    __slots__ = ("first_name", "record")
    final = True

    def __init__(self, context: Context, record: Record | None, first_name: Value = None) -> None:
        self.context = context
        self.provides = FIELD | FINAL_PASS | OWN_NAME
        self.in_record = True
        self.record = record
        self.first_name = first_name

    def look_up(self, variable: Variable) -> Value:
        name, record = variable.name, self.record
        if record is None or (slot := record.schema.index.get(name)) is None:
            return variable
        value = record.values[slot]
        if value is None:
            return variable
        if isinstance(value, Term):
            self[name] = variable  # a field that depends on itself stays unresolved
            value = value.resolve(self)
        self[name] = value
        return value

    def binds(self, name: str) -> bool:
        return self.record is not None and name in self.record.schema.index


class ShadowResolver(Resolver):
    """Another resolver, but for the names that an operator declares for its own use."""

    __slots__ = ("_hidden", "_outer", "final", "first_name", "record")

    def __init__(self, outer: Resolver, hidden: tuple[str, ...]) -> None:
        self.context, self.provides, self.in_record = outer.context, outer.provides, outer.in_record
        self.final, self.record, self.first_name = outer.final, outer.record, outer.first_name
        self._outer = outer
        self._hidden = hidden

    def look_up(self, variable: Variable) -> Value:
        return variable if variable.name in self._hidden else variable.resolve(self._outer)

    def binds(self, name: str) -> bool:
        return name not in self._hidden and self._outer.binds(name)
