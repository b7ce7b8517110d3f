"""Where an excerpt gets its parts: from the cache, or else from the compiler.

The cache keeps what the first question used. If a later one needs more of the same sources, nobody is editing them, so
the whole table is compiled after the answer, and serves from then on.
"""

from __future__ import annotations

import json
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from isel.formats.convert import Converter
from isel.formats.excerpt.table import excerpt
from isel.formats.isel_file import read_isel, write_isel
from isel.support import collector
from isel.support.diagnostics import IselError
from isel.support.monitor import Monitor
from isel.support.tuples import NamedTuple
from isel.table.description import Instruction
from isel.table.model import LLVM_LAYOUT, Table, instruction_sections

if TYPE_CHECKING:
    from isel.compiler.driver import Compiled
    from isel.compiler.on_demand import RootCompiler
    from isel.tablegen.records import RecordSet

FEWEST_PATTERNS = 1500  # with fewer, the whole table takes under a second
_PRODUCT = "excerpt"
_QUICK_COMPRESSION = 1


def open_in_part(converter: Converter) -> Table:
    """An excerpt, unless the whole table is as quick to have."""
    if whole := converter.cached_table(LLVM_LAYOUT):
        return whole
    stored = converter.lookup(_PRODUCT)
    supplier = _Supplier(converter, _Stored.read(stored) if stored else None)
    if stored or (converter.holds_patterns and supplier.is_worth_it):
        return excerpt(supplier.target, supplier)
    return converter.table(LLVM_LAYOUT)


def _is_large(records: RecordSet) -> bool:
    return records.count("Pattern") + records.count("Instruction") >= FEWEST_PATTERNS


class _Stored(NamedTuple):
    roots: list[str]
    opcodes: list[str]
    symbols: list[str]  # of all instructions. `target` describes only some
    target: bytes
    parts: dict[str, bytes]  # empty for a root whose patterns can never match

    def write(self) -> bytes:
        sizes = [len(self.target), *map(len, self.parts.values())]
        head = json.dumps([self.roots, self.opcodes, self.symbols, list(self.parts), sizes])
        return b"".join([head.encode(), b"\n", self.target, *self.parts.values()])

    @staticmethod
    def read(content: bytes) -> _Stored:
        head, _, body = content.partition(b"\n")
        roots, opcodes, symbols, stored_roots, sizes = json.loads(head)
        target, *parts = (body[start:end] for start, end in pairwise(accumulate(sizes, initial=0)))
        return _Stored(roots, opcodes, symbols, target, dict(zip(stored_roots, parts, strict=True)))


class _Supplier:
    def __init__(self, converter: Converter, stored: _Stored | None) -> None:
        self._converter = converter
        self._stored = stored
        self._parts: dict[str, Table | None] = {}  # those that were compiled
        self._instructions: dict[str, Instruction] = {}

    @property
    def is_worth_it(self) -> bool:
        return _is_large(self._records) and not self._compiler.has_rootless_patterns

    @property
    def _records(self) -> RecordSet:
        return self._converter.records(looks_into_faulty=lambda records: not _is_large(records))

    @cached_property
    def _compiler(self) -> RootCompiler:
        from isel.compiler.on_demand import RootCompiler

        return RootCompiler(self._records, self._converter.source.llvm and self._records.llvm)

    def _encoded(self, compiled: Compiled) -> Table:
        from isel.formats.build import as_numbered, encoded

        with collector.paused():
            return encoded(as_numbered(compiled, self._records), self._converter.source)

    @cached_property
    def _described(self) -> Table:
        if self._stored:
            return self._opened(self._stored.target)
        from isel.compiler.driver import Compiled
        from isel.formats.build import warn_if_unchecked

        warn_if_unchecked(self._compiler.llvm, self._converter.reporter)
        return self._encoded(Compiled([], self._compiler.description, self._compiler.llvm))

    def _opened(self, data: bytes) -> Table:
        return self._converter.with_paths(read_isel(data, self._converter.source.name))

    @cached_property
    def _outline(self) -> _Stored:
        if self._stored:
            return self._stored
        survey = self._compiler.survey
        return _Stored(list(survey.by_root), survey.opcodes, list(self._compiler.instructions), b"", {})

    @cached_property
    def _symbols(self) -> frozenset[str]:
        return frozenset(self._outline.symbols)

    @property
    def target(self) -> Table:
        sections = {"opcode_pool": self._outline.opcodes, "instruction_index": self._outline.symbols}
        return self._described.replaced(sections)

    def part(self, opcode: str) -> Table | None:
        if opcode not in self._outline.roots:
            return None
        if (data := self._outline.parts.get(opcode)) is not None:
            return self._opened(data) if data else None
        compiled = self._compiler.compile(opcode)
        part = self._parts[opcode] = self._encoded(compiled) if compiled.matcher else None
        return part

    def instruction(self, symbol: str) -> Instruction | None:
        if symbol not in self._instructions and symbol in self._symbols:
            self._instructions[symbol] = self._described.instruction(symbol) or self._compiler.instruction(symbol)
        return self._instructions.get(symbol)

    def whole(self, monitor: Monitor) -> Table:
        self._converter.monitor = monitor
        return self._converter.table(LLVM_LAYOUT)

    def remember(self, monitor: Monitor) -> None:
        converter = self._converter
        if not converter.uses_cache or "_compiler" not in vars(self):
            return
        if self._stored:
            converter.monitor = monitor
            with suppress(IselError):  # the answer stands, as the fault is in a pattern that it did not need
                converter.isel(LLVM_LAYOUT)
            return
        with collector.paused():
            parts = {opcode: self._written(part) if part else b"" for opcode, part in self._parts.items()}
            for part in filter(None, self._parts.values()):  # another input may well select one of the others
                for symbol in part.instruction_pool:
                    self.instruction(symbol)
            target = self._described.replaced(instruction_sections(list(self._instructions.values())))
            converter.store(_PRODUCT, self._outline._replace(target=self._written(target), parts=parts).write())

    def _written(self, table: Table) -> bytes:
        return write_isel(self._converter.for_storing(table), _QUICK_COMPRESSION)
