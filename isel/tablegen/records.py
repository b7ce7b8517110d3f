"""What a TableGen file evaluates to: classes and defs. `values.py` says how their fields' values look."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from operator import attrgetter

from isel.support.diagnostics import IselError, Location, Note, did_you_mean
from isel.support.includes import Include
from isel.support.tuples import NamedTuple
from isel.tablegen.schema import Schema
from isel.tablegen.spelling import Code, Speller, brief, spell
from isel.tablegen.syntax.preprocessor import InputFile
from isel.tablegen.types import STRING, Type
from isel.tablegen.values import Bits, Dag, List, Value


class Record:
    """A def or a class. Records compare and hash by identity.

    `id` grows in LLVM's order of creation. The typed getters raise an `IselError` at the record when the field is
    missing, unset or of another type.
    """

    __slots__ = ("anonymous", "id", "name", "positions", "schema", "values")

    def __init__(
        self, name: str, number: int, schema: Schema, values: list[Value], positions: tuple[int, ...], anonymous: bool
    ) -> None:
        self.name = name
        self.id = number
        self.schema = schema
        self.values = values
        self.positions = positions
        self.anonymous = anonymous

    def __repr__(self) -> str:
        return self.name

    def spell(self, speller: Speller) -> str:
        return self.name

    def is_a(self, class_name: str) -> bool:
        return class_name in self.schema.class_names

    @property
    def superclasses(self) -> tuple[str, ...]:
        """All of them, each after its own superclasses."""
        return self.schema.superclasses

    @property
    def location(self) -> Location:
        """Where the record's text stands, which may be inside a multiclass."""
        return self.locate(self.positions[0])

    @property
    def instantiations(self) -> list[Location]:
        """The `defm`s that made it, innermost first."""
        return [self.locate(position) for position in self.positions[1:]]

    def locate(self, position: int) -> Location:
        """The place of a `Dag.position`."""
        return self.schema.locate(position)

    def error(self, message: str) -> IselError:
        return IselError(message, self.location, [Note("instantiated here", place) for place in self.instantiations])

    def fields(self) -> Iterator[tuple[str, Value]]:
        return zip(self.schema.index, self.values, strict=True)

    def __contains__(self, field: str) -> bool:
        return field in self.schema.index

    def __getitem__(self, field: str) -> Value:
        try:
            return self.values[self.schema.index[field]]
        except KeyError:
            raise self.error(f"'{self.name}' has no field '{field}'{did_you_mean(field, self.schema.index)}") from None

    def get(self, field: str, default: Value = None) -> Value:
        """The value, or `default` when the field is missing or unset."""
        slot = self.schema.index.get(field)
        value = None if slot is None else self.values[slot]
        return default if value is None else value

    def flag(self, field: str) -> bool:
        return bool(self.integer(field))

    def integer(self, field: str) -> int:
        """An `int`, a `bit`, or `bits` that are all set."""
        value = self[field]
        if isinstance(value, int):
            return int(value)
        if isinstance(value, Bits) and not value.unset:
            return value.value
        raise self._not_a("a number", field)

    def string(self, field: str) -> str:
        value = self[field]
        if isinstance(value, str):
            return value
        raise self._not_a("a string", field)

    def dag(self, field: str) -> Dag:
        value = self[field]
        if isinstance(value, Dag):
            return value
        raise self._not_a("a dag", field)

    def record(self, field: str) -> Record:
        value = self[field]
        if isinstance(value, Record):
            return value
        raise self._not_a("a def", field)

    def items(self, field: str) -> tuple[Value, ...]:
        value = self[field]
        if isinstance(value, List):
            return value
        raise self._not_a("a list", field)

    def records(self, field: str) -> tuple[Record, ...]:
        value = self.items(field)
        for item in value:
            if not isinstance(item, Record):
                raise self._not_a("a list of defs", field)
        return value

    def _not_a(self, wanted: str, field: str) -> IselError:
        return self.error(f"field '{field}' of '{self.name}' must be {wanted}, but is {brief(self[field])}")


class Parameter(NamedTuple):
    """A template argument as it is declared."""

    name: str
    qualified_name: str
    type: Type
    default: Value
    required: bool


class Class(Record):
    __slots__ = ("parameters",)
    parameters: list[Parameter]


def spell_record(record: Record) -> str:
    """Its definition as `llvm-tblgen` prints it, after the word `class` or `def`."""
    schema = record.schema
    head = record.name
    if isinstance(record, Class) and record.parameters:
        head += f"<{', '.join(_declaration(p.qualified_name, p.type, p.default) for p in record.parameters)}>"
    lines = [f"{head} {{\t// {' '.join(schema.superclasses)}" if schema.superclasses else f"{head} {{"]
    fields = list(zip(schema.index, schema.types, record.values, strict=True))
    lines += [f"  field {_declaration(*field)};" for field in fields if field[0] in schema.nonconcrete]
    lines += [f"  {_declaration(*field)};" for field in fields if field[0] not in schema.nonconcrete]
    return "\n".join([*lines, "}\n"])


def _declaration(name: str, declared: Type, value: Value) -> str:
    return f"{'code' if declared is STRING and isinstance(value, Code) else declared} {name} = {spell(value)}"


class RecordSet:
    """The result of a load. `classes` and `defs` are in order of definition."""

    def __init__(
        self,
        classes: dict[str, Class],
        defs: dict[str, Record],
        files: list[InputFile],
        includes: list[Include],
        llvm: int,
        locate: Callable[[int], Location],
    ) -> None:
        self.classes = classes
        self.defs = defs
        self.files = files  # the main file first, then each included file once
        self.includes = includes  # in the order in which they were met, each once
        self.llvm = llvm  # the version whose rules of evaluation were followed; only as exact as they differ
        self.locate = locate  # the place of a `Dag.position`
        self._by_class: dict[str, list[Record]] = {}
        self._by_classes: dict[frozenset[str], list[Record]] = {}
        for record in defs.values():
            self._by_classes.setdefault(record.schema.class_names, []).append(record)

    def count(self, class_name: str) -> int:
        return len(self._members(class_name))

    def derived(self, class_name: str) -> list[Record]:
        """The defs of a class, sorted by name as plain strings; none when there is no such class."""
        return self._members(class_name).copy()

    def _members(self, class_name: str) -> list[Record]:
        if class_name not in self._by_class:
            groups = [group for names, group in self._by_classes.items() if class_name in names]
            self._by_class[class_name] = sorted(chain.from_iterable(groups), key=attrgetter("name"))
        return self._by_class[class_name]
