"""Classes and multiclasses: prototypes with template arguments."""

from __future__ import annotations

from typing import TypeAlias

from isel.tablegen.eval.context import Context
from isel.tablegen.eval.prototypes import Entry, Prototype, fit_field, resolve_fields
from isel.tablegen.eval.resolvers import CLASS_ARGUMENT, LOOP_VARIABLE, Resolver, Term, bind
from isel.tablegen.records import Parameter
from isel.tablegen.schema import Inheritance, Schema, inherit
from isel.tablegen.types import ClassInfo
from isel.tablegen.values import Value

Arguments: TypeAlias = dict[str, Value]  # by qualified name


class Template:
    """What classes and multiclasses have in common: template arguments."""

    def __init__(self, name: str, separator: str) -> None:
        self.name = name
        self.prefix = name + separator  # of its arguments' qualified names, as in `Class:n` and `Multiclass::n`
        self.own_name = self.prefix + "NAME"
        self.parameters: list[Parameter] = []
        self.required = 0  # so many arguments, given by position, are enough
        self._constants: Arguments = {}
        self._computed: dict[str, Term] = {}

    def add_parameter(self, parameter: Parameter) -> None:
        self.parameters.append(parameter)
        if parameter.required:
            self.required = len(self.parameters)
        elif isinstance(parameter.default, Term):
            self._computed[parameter.qualified_name] = parameter.default
        else:
            self._constants[parameter.qualified_name] = parameter.default

    def resolver(self, arguments: Arguments, context: Context, provides: int) -> Resolver:
        resolver = bind(context, self._constants, provides)
        resolver.update(arguments)
        if self._computed:
            resolver.deferred = self._computed.copy()
        return resolver

    def __repr__(self) -> str:
        return self.name


class ClassTemplate(Template):
    def __init__(self, name: str, prototype: Prototype) -> None:
        super().__init__(name, ":")
        self.prototype = prototype
        self.info = ClassInfo(name)
        self._inheritances: dict[Schema, Inheritance] = {}

    def inheritance(self, prototype: Prototype, context: Context) -> Inheritance:
        found = self._inheritances.get(prototype.schema)
        if found is None:
            found = inherit(prototype.schema, self.info, self.prototype.schema, bool(context.dialect.allows_diamonds))
            self._inheritances[prototype.schema] = found
            context.budget.spend(len(found.slots) + len(prototype.values) >> 4)
        return found

    def pass_on(self, heir: Prototype, inheritance: Inheritance, arguments: Arguments, context: Context) -> None:
        """Make this class a parent of `heir`: copy its fields, with the arguments substituted."""
        source = self.prototype
        schema = inheritance.schema
        values, start = heir.values, len(heir.values)
        if inheritance.overlaps:
            fresh = self._overwrite(heir, inheritance)
        else:
            values += source.values
            fresh = [slot + start for slot in source.unresolved] if start else source.unresolved
        heir.schema, heir.owns_schema = schema, False
        if fresh or source.checks:
            resolver = self.resolver(arguments, context, CLASS_ARGUMENT)
            resolver[self.own_name] = heir.name
            if fresh := resolve_fields(values, fresh, schema, resolver):
                heir.unresolved = sorted(heir.unresolved + fresh)
            if source.checks:
                heir.checks += tuple([check.substituted(resolver) for check in source.checks])

    def _overwrite(self, heir: Prototype, inheritance: Inheritance) -> list[int]:
        """Give the heir this class's values where it has some of the fields already. Returns the slots with terms."""
        source, values, types = self.prototype, heir.values, inheritance.schema.types
        given = source.values
        if inheritance.retypes:
            fields = zip(source.schema.index, source.schema.types, given, inheritance.slots, strict=True)
            given = [it if own is types[slot] else fit_field(name, it, types[slot]) for name, own, it, slot in fields]
        values += [None] * (len(types) - len(values))
        fresh, replaced = [], set()
        for number, slot in enumerate(inheritance.slots):
            if isinstance(values[slot], Term):
                replaced.add(slot)
            value = values[slot] = given[number]
            if isinstance(value, Term):
                fresh.append(slot)
        if replaced:
            heir.unresolved = [slot for slot in heir.unresolved if slot not in replaced]
        fresh.sort()
        return fresh

    def note_parents(self) -> None:
        schema, info = self.prototype.schema, self.info
        info.parents = schema.parents
        info.ancestors = frozenset(schema.parents).union(*(parent.ancestors for parent in schema.parents))
        info.field_types = dict(zip(schema.index, schema.types, strict=True))
        self._inheritances.clear()

    def note_field(self, name: str) -> None:
        schema = self.prototype.schema
        self.info.field_types[name] = schema.types[schema.index[name]]
        self._inheritances.clear()


class Multiclass(Template):
    def __init__(self, name: str) -> None:
        super().__init__(name, "::")
        self.entries: list[Entry] = []

    def resolver(self, arguments: Arguments, context: Context, provides: int) -> Resolver:
        resolver = super().resolver(arguments, context, provides)
        # LLVM resolves an argument along with the body, so a loop in there captures an outer variable of its name.
        for name, value in arguments.items():
            if isinstance(value, Term) and value.needs & LOOP_VARIABLE:
                resolver.deferred = {**(resolver.deferred or {}), name: resolver.pop(name)}
        return resolver
