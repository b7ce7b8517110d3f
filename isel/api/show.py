"""`isel show`: find patterns in a table, trace assembly back to them, or list the table's bytes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from isel.api.observer import Observer
from isel.formats.disassemble import disassemble
from isel.select.settings import Settings
from isel.session.input import Input
from isel.support.diagnostics import IselError, Location, did_you_mean
from isel.support.pasted import code_blocks, plain
from isel.support.tuples import NamedTuple
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.table.pattern_text import describe
from isel.targets.registry import target_of
from isel.tools.search.find import Hit, Query, Search, Source
from isel.tools.search.stats_report import stats_json, stats_lines

_SURELY_ASSEMBLY = r"[a-z]\w*(?:\.[\w:]+)+[ \t]+[%\[{]|\.(?:version|text|globl|visible)\b|[a-z]\w*\t[%$\w]"


class Found(NamedTuple):
    hits: list[Hit]
    without_patterns: list[str]  # instructions that answer the queries, and that no pattern emits

    def document(self) -> dict[str, Any]:
        patterns = [{**hit._asdict(), "pattern": hit.pattern.as_json()} for hit in self.hits]
        return {"patterns": patterns, "instructions": self.without_patterns}


class Emitters(NamedTuple):
    """Where each instruction of an assembly file can come from."""

    search: Search
    sources: list[Source]

    def document(self) -> dict[str, Any]:
        table = self.search.table
        entries = [
            {**source._asdict(), "patterns": [describe(table, index).as_json() for index in source.patterns]}
            for source in self.sources
        ]
        return {"instructions": entries}


class Statistics(NamedTuple):
    table: Table

    def lines(self) -> Iterator[str]:
        return stats_lines(self.table)

    def document(self) -> dict[str, Any]:
        return stats_json(self.table)


class Disassembly(NamedTuple):
    table: Table

    def lines(self) -> Iterator[str]:
        return disassemble(self.table)

    def document(self) -> dict[str, Any]:
        return {"lines": list(self.lines())}


def show(
    table: Table,
    observer: Observer,
    queries: Sequence[Query] = (),
    assembly: Input | None = None,
    stats: bool = False,
    disassembly: bool = False,
) -> Found | Emitters | Statistics | Disassembly:
    """The patterns that answer all of the queries, unless one of the other views is asked for."""
    if queries and (assembly or stats or disassembly):
        raise IselError(f"'{queries[0].text}' is no table, and --asm, --stats and --disassemble take no query")
    if stats or disassembly:
        return Statistics(table) if stats else Disassembly(table)
    if table.header.release:
        from isel.session.conditions import with_named_conditions

        table = with_named_conditions(table, Settings(), observer.monitor)
    search = Search(table)
    if assembly:
        return _emitters(search, assembly)
    found = Found(list(search.find(queries)), search.without_patterns(queries))
    if queries and not any(found):
        hint = did_you_mean(queries[0].text, {*search.names(), *BUNDLED} - {queries[0].text})
        asked = " and ".join(repr(query.text) for query in queries)
        observer.reporter.note(f"nothing in {table.name} matches {asked}{hint}")
    return found


def _emitters(search: Search, assembly: Input) -> Emitters:
    chunks = iter(assembly.chunks)
    head = next(chunks, "")
    if assembly.module is not None or re.search(r"(?m)^\s*t\d+: [\w,]+ = ", head):
        cause = "--asm takes assembly, such as `isel select` prints, and this is IR or a DAG"
        raise IselError(cause, Location(assembly.name))
    counts = target_of(search.table).mnemonics_in(_code_in(plain("".join(chain([head], chunks)))))
    if not counts:
        raise IselError("there is no instruction in this file", Location(assembly.name))
    return Emitters(search, [search.source_of(mnemonic, count) for mnemonic, count in sorted(counts.items())])


def _code_in(text: str) -> Iterator[str]:
    """The lines of assembly, without the message that may stand around them."""
    blocks = [code for _, code in code_blocks(text, _SURELY_ASSEMBLY)] or [text]
    return (line for block in blocks for line in block.splitlines())
