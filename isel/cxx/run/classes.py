"""Classes that are written in C++, and their instances."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from isel.cxx.arithmetic import negation
from isel.cxx.kinds import CONVERTS, EXACT, MISFIT, Braces, Kind, ScalarKind
from isel.cxx.modelled import invoke
from isel.cxx.places import Cell, FieldPlace, Operand, Place, Pointer, value_of
from isel.cxx.run.expressions import forget, guarded, initialize, kind_of, operand
from isel.cxx.run.frames import Choices, Frame, Function, Scope
from isel.cxx.run.functions import Definition, Overloads
from isel.cxx.text import syntax
from isel.cxx.values import CxxValue, Object, StuckError, Unknown, UnknownError, truth

_CONVERSIONS = ("operatorunsigned", "operatoruint32_t", "operatorint", "operatoruint64_t", "operatorint64_t")


class Instance(Object):
    """Its `fields` include those of its bases. A field that is a reference holds a place."""

    __slots__ = ("fields", "kind")

    def __init__(self, kind: ClassKind, fields: Mapping[str, Operand]) -> None:
        self.kind = kind
        self.fields = fields

    @property
    def classes(self) -> Sequence[str]:
        return self.kind.lineage

    @property
    def field_kinds(self) -> Mapping[str, Kind]:
        return self.kind.field_kinds

    def field(self, name: str) -> Any:
        return self.fields.get(name, NotImplemented)

    def with_field(self, name: str, value: Operand) -> Instance:
        return Instance(self.kind, {**self.fields, name: value})

    def merged(self, other: Self, merge: Callable[[Any, Any], Any]) -> Instance | None:
        if self.kind is not other.kind or self.fields.keys() != other.fields.keys():
            return None
        return Instance(self.kind, {name: merge(value, other.fields[name]) for name, value in self.fields.items()})

    def referents(self) -> Sequence[Any]:
        places = (value.place if isinstance(value, Pointer) else value for value in self.fields.values())
        return [place for place in places if isinstance(place, Place)]

    def _own(self, name: str, *arguments: CxxValue) -> Any:
        scope = self.kind.scope
        if isinstance(method := scope.method(self, name), Function):
            return value_of(method.call(Cell(scope.machine.store, self), (), arguments))
        return NotImplemented

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator == "=":
            return NotImplemented
        if operator.startswith("u"):
            return self._own("operator" + operator[1:])
        result = self._own("operator" + operator, other)
        if result is NotImplemented and operator == "!=" and (same := self.operate("==", other)) is not NotImplemented:
            return negation(same)
        return result

    def truth(self) -> bool | Unknown:
        result = self._own("operatorbool")
        return truth(self.number() if result is NotImplemented else result) if result is not None else False

    def number(self) -> int | Unknown | None:
        return next((it for name in _CONVERSIONS if (it := self._own(name)) is not NotImplemented), None)

    def elements(self) -> Sequence[CxxValue]:
        """For a structured binding."""
        if self.kind.scope.method(self, "begin") is not None:
            return super().elements()
        return [value_of(value) for value in self.fields.values()]


class ClassKind(Kind):
    takes_places = True

    def __init__(
        self,
        name: str,
        scope: Scope,
        bases: Sequence[ClassKind],
        own_fields: Callable[[], Sequence[syntax.Variable]],
        own_method: Callable[[str], Overloads | None],
        variables: Mapping[str, Any] | None = None,
    ) -> None:
        """A local class sees the `variables` of its function, for the types among them."""
        super().__init__(name)
        self.scope = scope
        self.bases = bases
        self.own_method = own_method
        self.is_generated = False  # TableGen would write it, and it may override any virtual method
        self._own_fields = own_fields
        self._variables = variables or {}

    @cached_property
    def ancestry(self) -> Sequence[ClassKind]:
        """Itself, then its bases."""
        return list(dict.fromkeys([self, *(it for base in self.bases for it in base.ancestry)]))

    @cached_property
    def lineage(self) -> Sequence[str]:
        return [kind.name for kind in self.ancestry]

    @cached_property
    def _fields(self) -> Sequence[syntax.Variable]:
        return () if self.scope.machine.host.is_modelled(self.name) else self._own_fields()

    @property
    def is_plain_data(self) -> bool:
        return not self.bases and self.own_method(self.name) is None

    def _frame(self, this: Place | None) -> Frame:
        return Frame(self.scope, this, dict(self._variables), Choices())

    @cached_property
    def field_kinds(self) -> Mapping[str, Kind]:
        kinds = {name: kind for base in self.bases for name, kind in base.field_kinds.items()}
        frame = self._frame(None)
        for field in self._fields:
            kind = guarded(kind_of, field.type, frame)
            kinds[field.name] = Kind(field.type.name) if isinstance(kind, Unknown) else kind
        return kinds

    def fit(self, value: CxxValue) -> int:
        if isinstance(value, Instance) and self in value.kind.ancestry:
            return EXACT
        return CONVERTS if isinstance(value, Braces) or self._is_model_of(value) else MISFIT

    def _is_model_of(self, value: CxxValue) -> bool:
        return isinstance(value, Object) and self.name in value.classes

    def convert(self, value: CxxValue) -> CxxValue:
        if isinstance(value, Unknown) or self._is_model_of(value):
            return value
        return self.construct(value.items if isinstance(value, Braces) else [value])

    def construct(self, arguments: Sequence[Operand]) -> CxxValue:
        cell = Cell(self.scope.machine.store, None, self)
        self.initialize(cell, arguments)
        return cell.value

    def initialize(self, place: Place, arguments: Sequence[Operand]) -> None:
        """Construct an instance where it is to stay, so that it can hand out `this`."""
        if len(arguments) == 1 and self._is_model_of(only := value_of(arguments[0])):
            place.set(only)
        elif self.scope.machine.host.is_modelled(self.name):
            place.set(doubt := Unknown(f"the C++ constructs a {self.name}, which is not modelled"))
            for argument in arguments:
                forget(argument, doubt)
        else:
            unset = {name: Unknown(f"the C++ member {name} has no value") for name in self.field_kinds}
            place.set(Instance(self, unset))
            self._construct_part(place, arguments)

    def _construct_part(self, this: Place, arguments: Sequence[Operand]) -> None:
        host = self.scope.machine.host
        if (model := host.method(self.name, self.name)) is not None:
            invoke(self.name, model, this, (), arguments)
        elif host.is_modelled(self.name):
            pass
        elif (constructors := self.own_method(self.name)) and (chosen := constructors.choose((), arguments)):
            chosen.before_body = lambda frame: self._run_initializers(chosen, frame)
            chosen.call(this, (), arguments)
        elif constructors and arguments:
            constructors.call(this, (), arguments)
        else:
            self._aggregate(this, arguments)

    def _aggregate(self, this: Place, arguments: Sequence[Operand]) -> None:
        if len(arguments) > len(self._fields) or (arguments and self.bases):
            this.set(Unknown(f"isel finds no constructor of {self.name} for these arguments"))
            return
        frame = self._frame(this)
        self._initialize_members({}, frame, skipped=len(arguments))
        if frame.choices.doubt is not None:
            this.set(frame.choices.doubt)
        for index, field in enumerate(self._fields):
            kind = self.field_kinds[field.name]
            if index < len(arguments):
                given = arguments[index]
                value = given if field.type.is_reference else guarded(kind.convert, value_of(given))
                FieldPlace(this, field.name).set(value)  # type: ignore[arg-type]
            elif arguments and field.value is None and isinstance(kind, ScalarKind):
                FieldPlace(this, field.name).set(kind.construct(()))

    def _run_initializers(self, constructor: Definition, frame: Frame) -> bool:
        """Returns whether the body is to run."""
        this = frame.this
        assert this is not None
        given = {it.name.rpartition("::")[2]: it for it in constructor.node.initializers}
        if self.name in given:
            self._construct_part(this, _arguments(given[self.name], frame))
        else:
            self._initialize_members(given, frame)
        if frame.machine.host.runs_constructor_body(self.lineage):
            return True
        unsettled = frame.machine.host.set_later(self.lineage, self._run_helpers(constructor, frame))
        for field in self._fields:
            if field.name in unsettled and not field.type.is_reference and not field.type.is_const:
                doubt = Unknown(f"{self.name}::{field.name} is set by code that isel does not run")
                FieldPlace(this, field.name).set(doubt)
        return False

    def _run_helpers(self, constructor: Definition, frame: Frame) -> frozenset[str]:
        """Of a body, only the calls like `fillTable();`. Returns the methods that could be run."""
        done = set()
        for statement in constructor.node.body.statements if constructor.node.body else ():
            match statement:
                case syntax.Evaluation((syntax.Call(syntax.Name(name), ()),)) if helper := self.own_method(name):
                    start = frame.machine.mark()
                    if isinstance(guarded(helper.call, frame.this, (), ()), Unknown):
                        frame.machine.roll_back(start)
                    else:
                        done.add(name)
        return frozenset(done)

    def _initialize_members(self, given: Mapping[str, syntax.Variable], frame: Frame, skipped: int = 0) -> None:
        this = frame.this
        assert this is not None
        for base in self.bases:
            base._construct_part(this, _arguments(given[base.name], frame) if base.name in given else ())
        parameters = frame.variables
        for field in self._fields[skipped:]:
            if isinstance(lost := this.get(), Unknown):
                raise StuckError(lost)
            node, kind, place = given.get(field.name, field), self.field_kinds[field.name], FieldPlace(this, field.name)
            frame.variables = parameters if field.name in given else dict(self._variables)
            if field.type.is_reference and (referred := _arguments(node, frame)):
                place.set(referred[0])  # type: ignore[arg-type]
            elif node.value is not None or node.arguments is not None or not isinstance(kind, ScalarKind):
                try:
                    initialize(place, kind, node, frame)
                except StuckError:
                    raise
                except UnknownError as fault:
                    place.set(fault.unknown)
        frame.variables = parameters


def _arguments(node: syntax.Variable, frame: Frame) -> list[Operand]:
    nodes = node.value.items if isinstance(node.value, syntax.Braces) else node.arguments or ()
    return [operand(it, frame) for it in nodes]
