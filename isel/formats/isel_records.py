"""Records (named tuples) as JSON, for .isel files.

A run of records is `[roots, rows]`. A row lists the fields of one record, less trailing defaults, and refers to a
nested record by the index of an earlier row. The file names the fields of each class, so a release that adds a field
or drops one still reads it. Every value is checked against the class's annotations as it is read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any, Final, get_args, get_type_hints

MAX_DEPTH: Final = 150
MAX_NESTED: Final = 100_000  # records within one record, counting a shared row at each use

_PLAIN = (str, int, bool)


@cache
def _annotations(record_class: Any) -> dict[str, Any]:
    return get_type_hints(record_class)


@cache
def _nested_fields(record_class: Any) -> list[tuple[int, Any, bool]]:
    """The index, class and plurality of each field that holds records."""
    nested = []
    for index, annotation in enumerate(_annotations(record_class).values()):
        inner = (get_args(annotation) or (annotation,))[0]
        if hasattr(inner, "_fields"):
            nested.append((index, inner, inner is not annotation))
    return nested


def encode_run(records: Iterable[Any], record_class: Any, layouts: dict[str, list[str]]) -> list[Any]:
    """`layouts` gains the field names of each class that is met."""
    rows: list[list[Any]] = []
    indexes: dict[tuple[Any, Any], int] = {}

    def add(record: Any, kind: Any) -> int:
        index = indexes.get((kind, record))
        if index is None:
            row = list(record)
            names, defaults = kind._fields, kind._field_defaults
            while row and row[-1] == defaults.get(names[len(row) - 1]):
                row.pop()
            for field, inner, is_plural in _nested_fields(kind):
                if field < len(row):
                    row[field] = [add(each, inner) for each in row[field]] if is_plural else add(row[field], inner)
            if kind.__name__ not in layouts:
                layouts[kind.__name__] = list(names)
            index = indexes[kind, record] = len(rows)
            rows.append(row)
        return index

    return [[add(record, record_class) for record in records], rows]


class RunReader:
    """Raises ValueError, TypeError or LookupError where the JSON is not what it should be."""

    def __init__(self, run: Any, record_class: Any, layouts: Mapping[str, Sequence[str]]) -> None:
        self._roots, self._rows = run
        self._class = record_class
        self._layouts = layouts
        self._made: dict[tuple[Any, int], tuple[Any, int, int]] = {}
        self._nested = 0
        self._depth = self._deepest = 0

    def record(self, index: int) -> Any:
        self._nested = self._depth = self._deepest = 0
        return self._row(self._roots[index], self._class)

    def _row(self, index: int, kind: Any) -> Any:
        nested, depth = self._nested, self._depth
        known = self._made.get((kind, index))
        record, size, height = known or (None, 1, 1)
        self._nested += size
        if self._nested > MAX_NESTED or depth + height > MAX_DEPTH:
            raise ValueError("a record is too large")
        deepest, self._deepest = self._deepest, depth + height
        if known is None:
            self._depth += 1
            readers = _field_readers(kind)
            stored = zip(self._layouts[kind.__name__], _checked(self._rows[index], list), strict=False)
            record = kind(**{name: readers[name](value, self._row) for name, value in stored if name in readers})
            self._depth = depth
            self._made[kind, index] = record, self._nested - nested, self._deepest - depth
        self._deepest = max(deepest, self._deepest)
        return record


_Reader = Callable[[Any, Callable[[int, Any], Any]], Any]


def _checked(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


@cache
def _field_readers(record_class: Any) -> dict[str, _Reader]:
    return {name: _reader(annotation) for name, annotation in _annotations(record_class).items()}


def _reader(annotation: Any) -> _Reader:
    if annotation is bool:
        return lambda value, _: bool(value)
    if annotation in _PLAIN:
        return lambda value, _: _checked(value, annotation)
    if hasattr(annotation, "_fields"):
        return lambda value, row: row(_checked(value, int), annotation)
    parts = get_args(annotation)
    if parts[-1] is Ellipsis:
        entry = _reader(parts[0])
        return lambda value, row: tuple([entry(each, row) for each in _checked(value, list)])
    entries = [_reader(part) for part in parts]
    return lambda value, row: tuple([read(each, row) for read, each in zip(entries, value, strict=True)])
