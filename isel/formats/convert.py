"""From a table's source to a table or to an output file, by way of the cache."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from isel.formats import cache, places
from isel.formats.isel_file import is_isel_file, read_isel, write_isel
from isel.formats.source import Source, beside_its_sources, open_stored
from isel.support import collector, file_kinds
from isel.support.diagnostics import IselError, IselErrors, Location, Reporter
from isel.support.includes import Include
from isel.support.monitor import Monitor
from isel.support.source import decode, display_name
from isel.support.store import digest
from isel.table.model import COMPACT, Table

if TYPE_CHECKING:
    from isel.tablegen.load import Evaluator
    from isel.tablegen.records import RecordSet

_SIGN_OF_PATTERNS = r"(?m)^[ \t]*(?:include|class|multiclass|def|defm|defvar|let|foreach|//|/\*)(?!\w)"


class Converter:
    """The heavy modules are imported only on a miss, so that an unchanged rerun is quick."""

    def __init__(
        self,
        source: Source,
        reporter: Reporter,
        monitor: Monitor,
        use_cache: bool = True,
        evaluator: Evaluator | None = None,
    ) -> None:
        self.source = source
        self.monitor = monitor
        self.uses_cache = use_cache
        self.reporter = Reporter(self._report)  # for what is to be said again whenever the result is used
        self._outer_reporter = reporter
        self._evaluator = evaluator
        self._dependencies: list[cache.Dependency] = []
        self._paths: list[str] = []  # of each of those
        self._messages: list[str] = []
        self._records: RecordSet | None = None
        self._made: dict[str, Table] = {}  # by encoding

    def resume(self, source: Source, reporter: Reporter, monitor: Monitor) -> bool:
        """Go on for another answer, if the files are those that were read."""
        if not self._dependencies or cache.find_unchanged(source, self._dependencies) != self._paths:
            return False
        self._outer_reporter, self.monitor = reporter, monitor
        for message in self._messages:
            reporter.repeat(message)
        return True

    @property
    def files(self) -> list[str]:
        """The files that the last result was made from."""
        return list(dict.fromkeys(self._paths))

    def table(self, encoding: str) -> Table:
        source = self.source
        if is_isel_file(source.data) and (stored := open_stored(source)).encoding == encoding:
            return beside_its_sources(stored, source)
        if self.uses_cache:
            content = self.isel(encoding)
            collector.catch_up()  # the caller goes on, and can use the memory of the records
            table = self._made.get(encoding) or read_isel(content, source.name)
        else:
            with collector.paused():
                table = self._stored_table(encoding)
        return beside_its_sources(table, source) if is_isel_file(source.data) else self.with_paths(table)

    def cached_table(self, encoding: str) -> Table | None:
        content = self.lookup(encoding)
        return None if content is None else self.with_paths(read_isel(content, self.source.name))

    def with_paths(self, table: Table) -> Table:
        paths = {name: path for path, name in self._stored_names().items()}
        return places.with_paths(table, lambda name: paths.get(name, name))

    def for_storing(self, table: Table) -> Table:
        return places.for_storing(table, self._stored_names())

    def _stored_table(self, encoding: str) -> Table:
        if encoding not in self._made:
            table = self._make_table()
            if not is_isel_file(self.source.data):
                table = self.for_storing(table)
            if encoding == COMPACT:
                from isel.formats.compact.encode import compact

                self.monitor.phase("compact")
                table = compact(table, self.monitor)
            self._made[encoding] = table
        return self._made[encoding]

    def isel(self, encoding: str) -> bytes:
        def make() -> bytes:
            table = self._stored_table(encoding)
            self.monitor.phase("write")
            return write_isel(table)

        return self._cached(encoding, make)

    def inc(self, comments: bool) -> bytes:
        def make() -> bytes:
            from isel.formats.inc.write import write_inc

            table = self._make_table()
            self.monitor.phase("write")
            return write_inc(table, comments, self.monitor).encode(errors="replace")

        return self._cached("inc" if comments else "inc without comments", make)

    def misnumbering(self, table: Table, names: Mapping[int, str]) -> str:
        """As the function of that name, for this source's imported table."""

        def make() -> bytes:
            from isel.formats.intrinsic_numbers import misnumbering

            self._note_inputs({}, [])
            return misnumbering(table, names).encode()

        return self._cached(f"misnumbering of {digest(ascii(names).encode())}", make).decode()

    def _stored_names(self) -> dict[str, str]:
        return {display_name(path): it.stored_name for path, it in zip(self._paths, self._dependencies, strict=True)}

    def _cached(self, product: str, make: Callable[[], bytes]) -> bytes:
        content = self.lookup(product)
        if content is None:
            if self._records is None:
                collector.catch_up()
            with collector.paused():
                content = make()
            self.store(product, content)
        return content

    def store(self, product: str, content: bytes) -> None:
        if self.uses_cache:
            cache.store(self.source, product, cache.Entry(content, self._dependencies, self._messages))

    def lookup(self, product: str) -> bytes | None:
        self.monitor.phase("check the cache")
        found = cache.lookup(self.source, product) if self.uses_cache else None
        if found is None:
            return None
        entry, self._paths = found
        self._dependencies = entry.dependencies
        for message in entry.messages:
            self.reporter.repeat(message)
        return entry.content

    def _report(self, message: str) -> None:
        self._messages.append(message)
        self._outer_reporter.repeat(message)

    @cached_property
    def _text(self) -> str:
        return decode(self.source.data, self.source.name)

    @property
    def holds_patterns(self) -> bool:
        return not is_isel_file(self.source.data) and not _is_inc(self._text)

    def records(self, looks_into_faulty: Callable[[RecordSet], bool] = lambda records: True) -> RecordSet:
        """Of a file of patterns. If they have errors, their patterns may be searched for more."""
        if self._records is None:
            self._check_patterns()
            from isel.formats import build
            from isel.tablegen.eval.recovery import FaultyRecords

            try:
                self._records = build.read_records(self.source, self.reporter, self.monitor, self._evaluator)
            except FaultyRecords as faulty:
                if not looks_into_faulty(faulty.records):
                    raise IselErrors(faulty.errors) from None
                raise build.with_faulty_patterns(faulty, self.source, self.monitor) from None
            self._note_inputs({file.path: file.digest for file in self._records.files}, self._records.includes)
        return self._records

    def _check_patterns(self) -> None:
        place = Location(self.source.name)
        if not self._text.strip():
            raise IselError("the file is empty", place)
        if kind := _other_kind(self._text):
            raise IselError(f"this is {kind}, not a table or a file of patterns", place)
        if not os.path.isfile(self.source.path):
            raise IselError("patterns must be in a regular file, beside what they include", place)

    def _make_table(self) -> Table:
        """In LLVM's layout."""
        source = self.source
        if self.holds_patterns:
            from isel.formats import build

            compiled, self._records = build.compiled(self.records(), source, self.monitor), None
            build.warn_if_unchecked(compiled.llvm, self.reporter)
            self.monitor.phase("encode")
            return build.encoded(compiled, source)
        self._note_inputs({}, [])
        if is_isel_file(source.data):
            return open_stored(source).llvm_layout
        from isel.formats.inc.read import read_inc

        return read_inc(self._text, source.name, source.llvm, self.monitor)

    def _note_inputs(self, digests: Mapping[str, str], includes: Sequence[Include]) -> None:
        source = self.source
        self._paths = paths = [source.path, *(include.path for include in includes)]
        names = source.stored_names(paths)
        self._dependencies = [cache.Dependency(-1, "", digest(source.data), names[source.path])]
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
