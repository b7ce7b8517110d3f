"""The names of anonymous defs, whose numbers all shift when one is added.

While statements run, such a name has a serial number that never changes, and a mark after it. The records are given
LLVM's numbers at the end, and take the serial numbers back before the next evaluation.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from isel.tablegen.records import Record
from isel.tablegen.schema import Schema
from isel.tablegen.types import CODE, DAG, STRING, ListType, Type
from isel.tablegen.values import Dag, List, Value

MARK = "\ue000"
_SERIAL = re.compile(rf"\d+{MARK}")


def serial_name(serial: int) -> str:
    return f"anonymous_{serial}{MARK}"


class Numbers:
    """LLVM's number for each serial number, in one evaluation."""

    def __init__(self) -> None:
        self._serials: list[int] = []
        self._numbers: dict[int, int] = {}

    def take(self, serials: range) -> None:
        self._serials += serials

    def in_text(self, text: str) -> str:
        if MARK not in text:
            return text
        if len(self._numbers) < len(self._serials):
            self._numbers = dict(zip(self._serials, range(len(self._serials)), strict=True))
        return text.__class__(_SERIAL.sub(self._number, text))

    def _number(self, serial: re.Match[str]) -> str:
        return str(self._numbers.get(int(serial[0][:-1]), ""))  # a message may have cut the name short

    def in_value(self, value: Value) -> Value:
        if isinstance(value, str):
            return self.in_text(value)
        if isinstance(value, List):
            return value.__class__(map(self.in_value, value))
        if isinstance(value, Dag):
            name, operator = self.in_value(value.name), self.in_value(value.operator)
            args, names = (tuple(map(self.in_value, parts)) for parts in (value.args, value.names))
            return Dag(operator, name, args, names, value.position)
        return value


def fields_with_serials(records: Iterable[Record]) -> list[tuple[Record, int, Value]]:
    """Each with its slot and its value. They come of `NAME` in an anonymous def, or of pasting such a def."""
    clean: set[int] = set()
    return [
        (record, slot, record.values[slot])
        for record in records
        for slot in _slots_for_text(record.schema)
        if (value := record.values[slot]) and _has_serial(value, clean)
    ]


def _has_serial(value: Value, clean: set[int]) -> bool:
    """`clean` has the ids of lists and dags without one, since they are shared any number of times."""
    if isinstance(value, str):
        return MARK in value
    pending = [value]
    for part in pending:
        if isinstance(part, str):
            if MARK in part:
                clean.clear()
                return True
        elif isinstance(part, (List, Dag)) and id(part) not in clean:
            clean.add(id(part))
            pending += part if isinstance(part, List) else (part.operator, part.name, *part.args, *part.names)
    return False


@lru_cache(maxsize=1024)
def _slots_for_text(schema: Schema) -> list[int]:
    return [slot for slot, field_type in enumerate(schema.types) if _may_hold_text(field_type)]


def _may_hold_text(field_type: Type) -> bool:
    return _may_hold_text(field_type.element) if isinstance(field_type, ListType) else field_type in (STRING, CODE, DAG)
