"""The .isel file: a table's sections behind a directory and a checksum. docs/table-formats.md specifies it."""

from __future__ import annotations

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, Final

from isel.formats import isel_records
from isel.formats.encoded import EncodedTable
from isel.formats.places import stored_sections
from isel.support.diagnostics import IselError, Location
from isel.support.file_kinds import ISEL_MAGIC
from isel.support.lazy import LazySequence
from isel.support.releases import NEWEST_TABLE, OLDEST
from isel.table.description import PatternInfo
from isel.table.model import COMPACT, LLVM_LAYOUT, Header, Section, Table

MAGIC: Final = ISEL_MAGIC
FORMAT: Final = 1
MAX_PART_SIZE: Final = 128 << 20
_RUN = 128  # records that are stored, and so inflated, together
_CHECKED_FROM = len(MAGIC) + 8
_RUN_IN_PLACE = (COMPACT, "results")  # never deflated
_ENTRIES: dict[str, Any] = {
    "header": Header,
    LLVM_LAYOUT: bytes,
    COMPACT: bytes,
    "results": bytes,
    "operand_lists": bytes,
    "patterns": PatternInfo,
    **{name: section.entry for name, section in vars(Table).items() if isinstance(section, Section)},
}


def is_isel_file(data: bytes) -> bool:
    return data.startswith(MAGIC[:5]) or (len(data) > 1 and MAGIC.startswith(data))


def write_isel(table: Table, compression: int = 6) -> bytes:
    """The same table always gives the same bytes."""
    layouts: dict[str, list[str]] = {}
    sections: dict[str, list[int]] = {}
    body = []
    contents = stored_sections(table)
    for name, entry in sorted(_ENTRIES.items()):
        content = contents.get(name)
        if not content or (name in _RUN_IN_PLACE and table.encoding != COMPACT):
            continue
        sections[name] = [len(content)]
        for part in _parts(content, entry, layouts):
            stored = part if name in _RUN_IN_PLACE else min(part, zlib.compress(part, compression), key=len)
            sections[name] += len(stored), len(part)
            body.append(stored)
    directory = _json({"encoding": table.encoding, "run": _RUN, "records": layouts, "sections": sections})
    checked = b"".join([_word(len(directory)), directory, *body])
    return MAGIC + _word(FORMAT) + _word(zlib.crc32(checked)) + checked


def _parts(content: Any, entry: Any, layouts: dict[str, list[str]]) -> Iterator[bytes]:
    if entry is bytes:
        yield content
    elif entry in (int, str):
        yield _json(list(content))
    else:
        for start in range(0, len(content), _RUN):
            yield _json(isel_records.encode_run(content[start : start + _RUN], entry, layouts))


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _parse(data: bytes) -> Any:
    value = json.loads(data.decode())
    if b"\\u" in data:
        json.dumps(value, ensure_ascii=False).encode()  # fails on half a surrogate pair, which could not be printed
    return value


def _word(number: int) -> bytes:
    return number.to_bytes(4, "little")


def read_isel(data: bytes, name: str) -> Table:
    """Open a table. Only the checksum and the directory are read now, and the rest as it is used."""
    if not data.startswith(MAGIC) or len(data) < _CHECKED_FROM + 4:
        raise _damaged(name, "it is cut short" if len(data) < _CHECKED_FROM + 4 else "it was copied as text")
    version, checksum, length = (int.from_bytes(data[start : start + 4], "little") for start in (8, 12, 16))
    if version > FORMAT:
        cause = f"this .isel file has format {version}, and this isel reads up to format {FORMAT}: upgrade isel"
        raise IselError(cause, Location(name))
    if not version or zlib.crc32(memoryview(data)[_CHECKED_FROM:]) != checksum:
        raise _damaged(name, "its checksum is wrong")
    with _reading(name, "directory"):
        start = _CHECKED_FROM + 4
        directory = _parse(data[start : start + length])
        sections = _Sections(name, data, start + length, directory)
        encoding = directory["encoding"]
        if encoding not in (LLVM_LAYOUT, COMPACT):
            raise ValueError(encoding)
        table = EncodedTable(name, sections, encoding)
        needed = {LLVM_LAYOUT, *(_RUN_IN_PLACE[:1] if encoding == COMPACT else ())}
        if not needed <= set(sections) or table.llvm < OLDEST:
            raise ValueError(needed)
    if table.llvm > NEWEST_TABLE:
        raise IselError(f"this table is of LLVM {table.llvm}, after {NEWEST_TABLE}: upgrade isel", Location(name))
    return table


def _damaged(name: str, cause: str) -> IselError:
    return IselError(f"this .isel file is damaged: {cause}", Location(name))


@contextmanager
def _reading(name: str, what: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, zlib.error):
        raise _damaged(name, f"its {what} cannot be decoded") from None


class _Sections(Mapping[str, Any]):
    def __init__(self, name: str, data: bytes, start: int, directory: Any) -> None:
        self.name = name
        self.layouts = directory["records"]
        self.run_length: int = directory["run"]
        self._data = data
        self._places: dict[str, tuple[int, list[int]]] = {}
        self._decoded: dict[str, Any] = {}
        for section, numbers in directory["sections"].items():
            if set(map(type, numbers)) != {int} or min(numbers) < 0 or max(numbers) > MAX_PART_SIZE:
                raise ValueError(section)
            if section in _ENTRIES:  # any other is from a later release, and not needed
                self._places[section] = start, numbers
            start += sum(numbers[1::2])
        if start != len(data) or type(self.run_length) is not int or not 0 < self.run_length <= 1024:
            raise ValueError(start)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, section: str) -> Any:
        if section not in self._decoded:
            _, numbers = self._places[section]
            with _reading(self.name, f"section '{section}'"):
                self._decoded[section] = self._decode(section, numbers[0], len(numbers) // 2)
        return self._decoded[section]

    def _decode(self, section: str, count: int, parts: int) -> Sequence[Any]:
        entry = _ENTRIES[section]
        if hasattr(entry, "_fields"):
            if not 0 <= parts * self.run_length - count < self.run_length:
                raise ValueError(count)
            return _Records(self, section, count)
        content: Sequence[Any] = self.part(section, 0) if entry is bytes else _parse(self.part(section, 0))
        is_uniform = entry is bytes or (type(content) is list and set(map(type, content)) == {entry})
        if not is_uniform or not 0 < len(content) == count:
            raise ValueError(count)
        return content

    def part(self, section: str, index: int) -> bytes:
        start, numbers = self._places[section]
        start += sum(numbers[1 : 1 + 2 * index : 2])
        stored, size = numbers[1 + 2 * index : 3 + 2 * index]
        part = self._data[start : start + stored]
        return part if stored == size else zlib.decompressobj().decompress(part, size or 1)


class _Records(LazySequence[Any]):
    def __init__(self, sections: _Sections, section: str, count: int) -> None:
        super().__init__(count)
        self._sections = sections
        self._section = section
        self._runs: dict[int, isel_records.RunReader] = {}

    def _make(self, index: int) -> Any:
        sections = self._sections
        run, index = divmod(index, sections.run_length)
        with _reading(sections.name, f"section '{self._section}'"):
            if run not in self._runs:
                rows = _parse(sections.part(self._section, run))
                self._runs[run] = isel_records.RunReader(rows, _ENTRIES[self._section], sections.layouts)
            return self._runs[run].record(index)
