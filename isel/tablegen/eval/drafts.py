"""Records that are still being made, and the classes and multiclasses that they are made from."""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from isel.support.diagnostics import did_you_mean
from isel.tablegen.eval.bindings import Bindings, bind
from isel.tablegen.eval.bits import BitsTerm, Span, overwrite
from isel.tablegen.eval.casts import STUCK, coerce, describe, fit
from isel.tablegen.eval.terms import Variable
from isel.tablegen.records import Parameter
from isel.tablegen.shapes import Merge, Shape, merge
from isel.tablegen.types import Lineage, Type, bits_type
from isel.tablegen.values import CLASS_ARGUMENT, LARGE, LOOP_VARIABLE, Bits, Fault, Term, Value

if TYPE_CHECKING:
    from isel.tablegen.eval.world import World

Arguments: TypeAlias = dict[str, Value]  # by qualified name


class Check(NamedTuple):
    """An `assert`, or a `dump`."""

    position: int
    is_dump: bool
    condition: Value
    message: Value

    def substituted(self, bindings: Bindings) -> Check:
        return Check(self.position, self.is_dump, bindings.apply(self.condition), bindings.apply(self.message))


class Loop(NamedTuple):
    """A `foreach`; or one branch of an `if`, which has no variable and runs once or never."""

    position: int
    variable: Variable | None
    items: Value
    entries: list[Entry]


class Draft:
    """`open` lists, in order, the slots whose values are terms: only those are ever looked at again."""

    __slots__ = ("anonymous", "checks", "id", "name", "open", "owns_shape", "positions", "shape", "values")

    def __init__(self, name: Value, number: int, shape: Shape, positions: tuple[int, ...], anonymous: bool) -> None:
        self.name = name
        self.id = number
        self.shape = shape
        self.owns_shape = False
        self.positions = positions
        self.anonymous = anonymous
        self.values: list[Value] = []
        self.open: list[int] = []
        self.checks: tuple[Check, ...] = ()

    def declare(self, name: str, field_type: Type, loose: bool) -> None:
        """A field that is declared again keeps its type and loses its value."""
        if name not in self.shape.index:
            if not self.owns_shape:
                self.shape, self.owns_shape = self.shape.copy(), True
            self.shape.add_field(name, field_type, loose)
            self.values.append(None)
        self.assign(name, fit(None, field_type))

    def slot_of(self, name: str) -> int:
        if name not in self.shape.index:
            raise Fault(f"there is no field '{name}' to set{did_you_mean(name, self.shape.index)}")
        return self.shape.index[name]

    def assign(self, name: str, value: Value, spans: list[Span] | None = None) -> None:
        slot = self.shape.index.get(name) or self.slot_of(name)
        field_type, old = self.shape.types[slot], self.values[slot]
        if spans is not None:
            value = _with_bits(name, old, spans, value)
        elif value.__class__ is Variable and value.name == name:
            raise Fault(f"field '{name}' cannot be set to itself")
        elif value.__class__ is not field_type.plain or field_type.needs_check:
            value = _fitted(name, value, field_type)
        self.values[slot] = value
        if isinstance(value, Term):
            if not isinstance(old, Term):
                insort(self.open, slot)
        elif isinstance(old, Term):
            self.open.remove(slot)

    def inherit(self, parent: ClassTemplate, arguments: Arguments, world: World) -> None:
        source = parent.draft
        shape, slots, overlaps = parent.merge_into(self, world)
        values, start = self.values, len(self.values)
        if overlaps:
            values += [None] * (len(shape.types) - start)
            for name, slot, own_type, value in zip(
                source.shape.index, slots, source.shape.types, source.values, strict=True
            ):
                values[slot] = value if own_type is shape.types[slot] else _fitted(name, value, shape.types[slot])
            fresh = sorted([slot for slot in slots if isinstance(values[slot], Term)])
            earlier = [slot for slot in self.open if isinstance(values[slot], Term)]
        else:
            values += source.values
            fresh = [slot + start for slot in source.open] if start else source.open
            earlier = self.open
        self.shape, self.owns_shape = shape, False
        if fresh or source.checks:
            bindings = parent.bindings(arguments, world, CLASS_ARGUMENT)
            bindings[parent.own_name] = self.name
            fresh = resolve_fields(values, fresh, shape, bindings)
            if source.checks:
                self.checks += tuple([check.substituted(bindings) for check in source.checks])
        if overlaps:
            self.open = sorted({slot for slot in earlier + fresh if isinstance(values[slot], Term)})
        else:
            self.open = earlier + fresh

    def substituted(self, bindings: Bindings, site: tuple[int, ...]) -> Draft:
        """A copy with the bindings applied. `site` is the `defm` that asks for it, if any."""
        world = bindings.world
        world.drafts += 1
        copy = Draft(self.name, world.drafts, self.shape, self.positions + site, self.anonymous)
        try:
            if len(self.values) > LARGE:
                world.allow_list(len(self.values))
            copy.name = bindings.apply(self.name)
            copy.values = values = self.values.copy()
            if self.open:
                copy.open = resolve_fields(values, self.open, self.shape, bindings)
            if self.checks:
                copy.checks = tuple([check.substituted(bindings) for check in self.checks])
        except Fault as fault:
            raise copy.blame(fault) from None
        return copy

    def blame(self, fault: Fault) -> Fault:
        """Place the fault at this record, or say that it arose on the way to it."""
        if fault.position is None:
            fault.position = self.positions[0]
        elif fault.position != self.positions[0]:
            fault.notes.append(("in this record", self.positions[0]))
        fault.notes += [("instantiated here", position) for position in self.positions[1:]]
        return fault


Entry: TypeAlias = Draft | Loop | Check


def resolve_fields(values: list[Value], slots: Sequence[int], shape: Shape, bindings: Bindings) -> list[int]:
    """Substitute in place, and return the slots that still hold terms."""
    remaining = []
    types, offers, known = shape.types, bindings.offers, len(bindings)
    for slot in slots:
        term = values[slot]
        if term.waits & offers:
            value = values[slot] = term.resolve(bindings)
            field_type = types[slot]
            if value.__class__ is field_type.plain:
                continue
            if not (isinstance(value, Term) and value.type is field_type):
                if (fitted := fit(value, field_type)) is STUCK:
                    raise _misfit(list(shape.index)[slot], value, field_type)
                values[slot] = fitted
                if not isinstance(fitted, Term):
                    continue
        remaining.append(slot)
    if len(bindings) > known + LARGE:
        bindings.world.spend(len(bindings) - known >> 2)
    return remaining


def _fitted(name: str, value: Value, field_type: Type) -> Value:
    fitted = fit(value, field_type)
    if fitted is STUCK:
        raise _misfit(name, value, field_type)
    return fitted


def _misfit(name: str, value: Value, field_type: Type) -> Fault:
    return Fault(f"field '{name}' of type {field_type} cannot hold {describe(value)}")


def _with_bits(name: str, old: Value, spans: list[Span], value: Value) -> Value:
    if not isinstance(old, (Bits, BitsTerm)):
        raise Fault(f"field '{name}' is not of a bits type")
    width = seen = 0
    for low, count in spans:
        if low + count > old.width:
            raise Fault(f"field '{name}' has {old.width} bits, so it has no bit {low + count - 1}")
        mask = (1 << count) - 1 << low
        if seen & mask:
            raise Fault(f"bit {(seen & mask).bit_length() - 1} of '{name}' is set twice")
        seen |= mask
        width += count
    new = coerce(value, bits_type(width))
    if new is STUCK:
        raise Fault(f"{width} bits of '{name}' cannot hold {describe(value)}")
    return overwrite(old, spans, new)


class Template:
    """What classes and multiclasses have in common: template arguments."""

    def __init__(self, name: str, separator: str) -> None:
        self.name = name
        self.prefix = name + separator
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

    def bindings(self, arguments: Arguments, world: World, offers: int) -> Bindings:
        bindings = bind(world, self._constants, offers)
        bindings.update(arguments)
        if self._computed:
            bindings.deferred = self._computed.copy()
        return bindings

    def __repr__(self) -> str:
        return self.name


class ClassTemplate(Template):
    def __init__(self, name: str, draft: Draft) -> None:
        super().__init__(name, ":")
        self.draft = draft
        self.lineage = Lineage(name)
        self.instances: dict[object, Value] = {}  # the anonymous defs made by `Name<arguments>`
        self._merges: dict[Shape, Merge] = {}

    def merge_into(self, draft: Draft, world: World) -> Merge:
        found = self._merges.get(draft.shape)
        if found is None:
            found = merge(draft.shape, self.lineage, self.draft.shape, bool(world.dialect.allows_diamonds))
            self._merges[draft.shape] = found
            world.spend(len(found.slots) + len(draft.values) >> 4)
        return found

    def note_parents(self) -> None:
        shape, lineage = self.draft.shape, self.lineage
        lineage.parents = shape.parents
        lineage.ancestors = frozenset(shape.parents).union(*(parent.ancestors for parent in shape.parents))
        lineage.field_types = dict(zip(shape.index, shape.types, strict=True))
        self._merges.clear()

    def note_field(self, name: str) -> None:
        shape = self.draft.shape
        self.lineage.field_types[name] = shape.types[shape.index[name]]
        self._merges.clear()


class Multiclass(Template):
    def __init__(self, name: str) -> None:
        super().__init__(name, "::")
        self.entries: list[Entry] = []

    def bindings(self, arguments: Arguments, world: World, offers: int) -> Bindings:
        bindings = super().bindings(arguments, world, offers)
        # LLVM resolves an argument along with the body, so a loop in there captures an outer variable of its name.
        for name, value in arguments.items():
            if isinstance(value, Term) and value.waits & LOOP_VARIABLE:
                bindings.deferred = {**(bindings.deferred or {}), name: bindings.pop(name)}
        return bindings
