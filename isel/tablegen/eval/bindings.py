"""Substitutions: what the variables in a term stand for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.tablegen.records import Record
from isel.tablegen.values import COMPLETION, FIELD, OWN_NAME, Term, Value

if TYPE_CHECKING:
    from isel.tablegen.eval.terms import Variable
    from isel.tablegen.eval.world import World

_FEW_TERMS = 32


class Bindings(dict[object, Value]):
    """Values by the names of variables, and the results so far by term, since terms are shared.

    There is no constructor, because these are made by the hundred thousand: use `bind`.
    """

    __slots__ = ("deferred", "in_record", "offers", "world")
    world: World
    offers: int  # terms that wait for none of this are left alone
    deferred: dict[str, Term] | None  # values that are themselves resolved, when first used
    in_record: bool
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
        return value.resolve(self) if isinstance(value, Term) and value.waits & self.offers else value

    def apply_once(self, value: Value) -> Value:
        """For bindings that serve one round of a loop: the terms that it goes through count as work."""
        result = self.apply(value)
        if len(self) > _FEW_TERMS:
            self.world.spend(len(self) >> 2)
        return result


def bind(world: World, values: dict[str, Value], offers: int, in_record: bool = True) -> Bindings:
    bindings = Bindings(values)
    bindings.world = world
    bindings.offers = offers
    bindings.deferred = None
    bindings.in_record = in_record
    return bindings


class Completion(Bindings):
    """The last substitution in a def: its fields stand for their values."""

    __slots__ = ("first_name", "record")
    final = True

    def __init__(self, world: World, record: Record | None, first_name: Value = None) -> None:
        self.world = world
        self.offers = FIELD | COMPLETION | OWN_NAME
        self.in_record = True
        self.record = record
        self.first_name = first_name

    def look_up(self, variable: Variable) -> Value:
        name, record = variable.name, self.record
        if record is None or (slot := record.shape.index.get(name)) is None:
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
        return self.record is not None and name in self.record.shape.index


class Shadowed(Bindings):
    """Other bindings, but for the names that an operator declares for its own use."""

    __slots__ = ("_hidden", "_outer", "final", "first_name", "record")

    def __init__(self, outer: Bindings, hidden: tuple[str, ...]) -> None:
        self.world, self.offers, self.in_record = outer.world, outer.offers, outer.in_record
        self.final, self.record, self.first_name = outer.final, outer.record, outer.first_name
        self._outer = outer
        self._hidden = hidden

    def look_up(self, variable: Variable) -> Value:
        return variable if variable.name in self._hidden else variable.resolve(self._outer)

    def binds(self, name: str) -> bool:
        return name not in self._hidden and self._outer.binds(name)
