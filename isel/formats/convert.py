"""From a table's source to a table or to an output file, by way of the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence

from isel.formats import cache, places
from isel.formats.encoded import EncodedTable
from isel.formats.isel_file import is_isel_file, read_isel, write_isel
from isel.formats.source import Source, beside_its_sources, open_stored
from isel.support import collector, file_kinds
from isel.support.diagnostics import IselError, Location, Reporter
from isel.support.includes import Include
from isel.support.monitor import Monitor
from isel.support.source import decode, display_name
from isel.table.model import COMPACT, LLVM_LAYOUT, Table

_SIGN_OF_PATTERNS = r"(?m)^[ \t]*(?:include|class|multiclass|def|defm|defvar|let|foreach|//|/\*)(?!\w)"


class Converter:
    """The heavy modules are imported only on a miss, so that an unchanged rerun is quick."""

    def __init__(self, source: Source, reporter: Reporter, monitor: Monitor, use_cache: bool = True) -> None:
        self._source = source
        self._reporter = reporter
        self._monitor = monitor
        self._use_cache = use_cache
        self._dependencies: list[cache.Dependency] = []
        self._paths: list[str] = []  # of each of those
        self._messages: list[str] = []
        self._made: Table | None = None

    @property
    def files(self) -> list[str]:
        """The files that the last result was made from."""
        return list(dict.fromkeys(self._paths))

    def table(self, encoding: str) -> Table:
        source = self._source
        if is_isel_file(source.data) and (stored := open_stored(source)).encoding == encoding:
            return beside_its_sources(stored, source)
        content = self.isel(encoding)
        collector.catch_up()  # the caller goes on, and can use the memory of the records
        table = self._made or read_isel(content, source.name)
        if is_isel_file(source.data):
            return beside_its_sources(table, source)
        paths = {name: path for path, name in self._stored_names().items()}
        return places.with_paths(table, lambda name: paths.get(name, name))

    def isel(self, encoding: str) -> bytes:
        def make() -> bytes:
            table = self._make_table()
            if not is_isel_file(self._source.data):
                table = places.for_storing(table, self._stored_names())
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

    def misnumbering(self, table: Table, names: Mapping[int, str]) -> str:
        """As the function of that name, for this source's imported table."""

        def make() -> bytes:
            from isel.formats.intrinsic_numbers import misnumbering

            self._note_inputs({}, [])
            return misnumbering(table, names).encode()

        return self._cached(f"misnumbering of {cache.digest(ascii(names).encode())}", make).decode()

    def _stored_names(self) -> dict[str, str]:
        return {display_name(path): it.stored_name for path, it in zip(self._paths, self._dependencies, strict=True)}

    def _cached(self, product: str, make: Callable[[], bytes]) -> bytes:
        content = self._lookup(product)
        if content is None:
            collector.catch_up()
            with collector.paused():
                content = make()
            if self._use_cache:
                cache.store(self._source, product, cache.Entry(content, self._dependencies, self._messages))
        return content

    def _lookup(self, product: str) -> bytes | None:
        self._monitor.phase("check the cache")
        found = cache.lookup(self._source, product) if self._use_cache else None
        if found is None:
            return None
        entry, self._paths = found
        self._dependencies = entry.dependencies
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
        self._note_inputs({}, [])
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

        table, digests, includes = build_table(
            source.path, source.include_dirs, source.defines, source.llvm, Reporter(self._report), self._monitor
        )
        self._note_inputs(digests, includes)
        return EncodedTable(source.name, table.sections, LLVM_LAYOUT)

    def _note_inputs(self, digests: Mapping[str, str], includes: Sequence[Include]) -> None:
        source = self._source
        self._paths = paths = [source.path, *(include.path for include in includes)]
        names = source.stored_names(paths)
        self._dependencies = [cache.Dependency(-1, "", cache.digest(source.data), names[source.path])]
        for includer, name, path in includes:
            self._dependencies.append(cache.Dependency(paths.index(includer), name, digests[path], names[path]))


def _is_inc(text: str) -> bool:
    """A test of TableGen may quote a table in its comments, and is still a file of patterns."""
    signs = (found.start() for found in re.finditer(file_kinds.SIGN_OF_INC, text))
    return any("//" not in text[max(0, start - 400) : start].rpartition("\n")[2] for start in signs)


def _other_kind(text: str) -> str:
    """What a file is that was given in a table's place. One with a TableGen statement at all is left to the parser."""
    head = text[: file_kinds.TELLING_LENGTH]
    kind = "" if re.search(_SIGN_OF_PATTERNS, head) else file_kinds.kind_of(head.encode())
    return kind if kind in (file_kinds.DUMP, file_kinds.IR) else ""
