"""From a table's source to a table or to an output file, by way of the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from isel.formats import cache
from isel.formats.encoded import EncodedTable
from isel.formats.isel_file import is_isel_file, read_isel, write_isel
from isel.formats.source import Source, open_stored
from isel.support import collector, file_kinds
from isel.support.diagnostics import IselError, Location, Reporter
from isel.support.monitor import Monitor
from isel.support.source import decode
from isel.table.model import COMPACT, LLVM_LAYOUT, Table

_SIGN_OF_PATTERNS = r"(?m)^[ \t]*(?:include|class|multiclass|def|defm|defvar|let|foreach|//|/\*)(?!\w)"


class Converter:
    """The heavy modules are imported only on a miss, so that an unchanged rerun is quick."""

    def __init__(self, source: Source, reporter: Reporter, monitor: Monitor, use_cache: bool = True) -> None:
        self._source = source
        self._reporter = reporter
        self._monitor = monitor
        self._use_cache = use_cache
        self._key = (source.name, source.path, source.include_dirs, source.defines, source.llvm, _folder())
        self._digest = cache.digest(source.data)
        self._inputs: dict[str, str | None] = {}
        self._messages: list[str] = []
        self._made: Table | None = None

    @property
    def files(self) -> list[str]:
        """The files that the last result was made from."""
        return [path for path, digest in self._inputs.items() if digest is not None] or [self._source.path]

    def table(self, encoding: str) -> Table:
        if is_isel_file(self._source.data) and (stored := open_stored(self._source)).encoding == encoding:
            return stored
        content = self.isel(encoding)
        collector.catch_up()  # the caller goes on, and can use the memory of the records
        return self._made or read_isel(content, self._source.name)

    def isel(self, encoding: str) -> bytes:
        def make() -> bytes:
            table = self._make_table()
            if encoding == COMPACT:
                from isel.formats.compact.encode import compact

                self._monitor.phase("compact")
                table = compact(table, self._monitor)
            self._made = table
            self._monitor.phase("write")
            return write_isel(table)

        return self._cached(encoding, make)

    def inc(self, comments: bool) -> bytes:
        def make() -> bytes:
            from isel.formats.inc.write import write_inc

            table = self._make_table()
            self._monitor.phase("write")
            return write_inc(table, comments, self._monitor).encode(errors="replace")

        return self._cached("inc" if comments else "inc without comments", make)

    def _cached(self, product: str, make: Callable[[], bytes]) -> bytes:
        content = self._lookup(product)
        if content is None:
            collector.catch_up()
            with collector.paused():
                content = make()
            if self._use_cache:
                entry = cache.Entry(content, self._digest, self._inputs, self._messages)
                cache.store(entry, self._key, product)
        return content

    def _lookup(self, product: str) -> bytes | None:
        self._monitor.phase("check the cache")
        entry = cache.lookup(self._digest, self._key, product) if self._use_cache else None
        if entry is None:
            return None
        self._inputs = dict(entry.inputs)
        for message in entry.messages:
            self._report(message)
        return entry.content

    def _report(self, message: str) -> None:
        self._messages.append(message)
        severity, _, text = message.partition(": ")
        (self._reporter.warn if severity == "warning" else self._reporter.note)(text)

    def _make_table(self) -> Table:
        """In LLVM's layout."""
        source = self._source
        if is_isel_file(source.data):
            return open_stored(source).llvm_layout
        text = decode(source.data, source.name)
        if _is_inc(text):
            from isel.formats.inc.read import read_inc

            return read_inc(text, source.name, source.llvm, self._monitor)
        if not text.strip():
            raise IselError("the file is empty", Location(source.name))
        if kind := _other_kind(text):
            raise IselError(f"this is {kind}, not a table or a file of patterns", Location(source.name))
        if not os.path.isfile(source.path):
            raise IselError("patterns must be in a regular file, beside what they include", Location(source.name))
        from isel.formats.build import build_table

        table, self._inputs = build_table(
            source.path, source.include_dirs, source.defines, source.llvm, Reporter(self._report), self._monitor
        )
        return EncodedTable(source.name, table.sections, LLVM_LAYOUT)


def _is_inc(text: str) -> bool:
    """A test of TableGen may quote a table in its comments, and is still a file of patterns."""
    signs = (found.start() for found in re.finditer(file_kinds.SIGN_OF_INC, text))
    return any("//" not in text[max(0, start - 400) : start].rpartition("\n")[2] for start in signs)


def _other_kind(text: str) -> str:
    """What a file is that was given in a table's place. One with a TableGen statement at all is left to the parser."""
    head = text[: file_kinds.TELLING_LENGTH]
    kind = "" if re.search(_SIGN_OF_PATTERNS, head) else file_kinds.kind_of(head.encode())
    return kind if kind in (file_kinds.DUMP, file_kinds.IR) else ""


def _folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was deleted
        return ""
