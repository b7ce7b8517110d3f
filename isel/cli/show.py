"""`isel show`: find patterns in a table, trace assembly back to them, or list the table's bytes."""

from __future__ import annotations

import argparse
import json
import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from isel.cli import options
from isel.formats.disassemble import disassemble
from isel.session.session import open_input
from isel.support.diagnostics import IselError, Location, Reporter, did_you_mean, printable
from isel.support.releases import NEWEST
from isel.support.source import display_name
from isel.table.bundled import BUNDLED
from isel.table.model import COMPACT, LLVM_LAYOUT, Table
from isel.table.pattern_text import describe
from isel.targets.registry import bundled_table_for_version, target_of
from isel.tools.search import find as search
from isel.tools.search.find import Query, Search
from isel.tools.search.stats_report import stats_json, stats_lines

_QUERY_FLAGS = {
    "--op": (search.OPERATION, "a DAG operation or a fragment, such as fadd"),
    "--intrinsic": (search.INTRINSIC, "an intrinsic, or the start of its name"),
    "--instruction": (search.INSTRUCTION, "an instruction, such as FMA32rrr"),
    "--ptx": (search.SPELLING, "a mnemonic, or its start, such as mul.wide"),
}
_TABLE_SUFFIXES = (".td", ".inc", ".isel", ".txt", ".gz", ".xz")


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_table_argument(parser)
    parser.add_argument("words", nargs="*", metavar="QUERY", help="any of the four below; `*` stands for any text")
    for flag, (kind, help) in _QUERY_FLAGS.items():
        parser.add_argument(flag, dest=kind, action="append", default=[], metavar="NAME", help=help)
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--asm", metavar="FILE.ptx", help="say which patterns emit each instruction of this file")
    view.add_argument("--stats", action="store_true", help="say where the bytes go")
    view.add_argument("--disassemble", action="store_true", help="list the items")
    parser.add_argument("--encoding", choices=(LLVM_LAYOUT, COMPACT), help="for those two (default: as stored)")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    reporter = options.make_reporter()
    table, words = _table_and_words(arguments, reporter)
    queries = [Query(search.ANYTHING, word) for word in words]
    queries += (Query(kind, text) for kind, _ in _QUERY_FLAGS.values() for text in getattr(arguments, kind))
    if queries and (arguments.asm or arguments.stats or arguments.disassemble):
        raise IselError(f"'{queries[0].text}' is no table, and --asm, --stats and --disassemble take no query")
    if arguments.stats:
        _print(stats_json(table) if arguments.json else stats_lines(table))
    elif arguments.disassemble:
        _print({"lines": list(disassemble(table))} if arguments.json else disassemble(table))
    elif arguments.asm:
        return _account_for(Search(table), arguments.asm, arguments.json)
    else:
        return _find(Search(table), queries, arguments.json, reporter)
    return 0


def _table_and_words(arguments: argparse.Namespace, reporter: Reporter) -> tuple[Table, list[str]]:
    """The table may be left out, and then the first word is a query too."""
    spec, words, first = arguments.table, arguments.words, arguments.name
    is_named = spec is not None or arguments.llvm_src is not None or arguments.target is not None
    if first is not None:
        is_table = (
            first in (*BUNDLED, "-") or first.endswith(_TABLE_SUFFIXES) or os.sep in first or os.path.isfile(first)
        )
        spec, words = (first, words) if is_table and not is_named else (spec, [first, *words])
    if spec is None and not is_named:
        spec, arguments.llvm = bundled_table_for_version(arguments.llvm or NEWEST, reporter), None
    return options.open_table(spec, arguments, reporter, arguments.encoding), words


def _print(result: dict[str, object] | Iterable[str]) -> None:
    for line in [json.dumps(result, indent=1)] if isinstance(result, dict) else result:
        print(printable(line))


def _find(finder: Search, queries: list[Query], as_json: bool, reporter: Reporter) -> int:
    hits, bare = list(finder.find(queries)), finder.without_patterns(queries)
    if as_json:
        _print(
            {"patterns": [{**hit._asdict(), "pattern": hit.pattern.as_json()} for hit in hits], "instructions": bare}
        )
    else:
        from isel.render.search import print_hits

        print_hits(hits, bare)
    if not hits and not bare and queries:
        hint = did_you_mean(queries[0].text, {*finder.names(), *BUNDLED} - {queries[0].text})
        reporter.note(
            f"nothing in {finder.table.name} matches {' and '.join(repr(query.text) for query in queries)}{hint}"
        )
    return int(not hits and not bare)


def _assembly_lines(path: str) -> Iterator[str]:
    source = open_input(path)
    chunks = iter(source.chunks)
    head = next(chunks, "")
    if source.module is not None or re.search(r"(?m)^\s*t\d+: [\w,]+ = ", head):
        cause = "--asm takes assembly, such as `isel select` prints, and this is IR or a DAG"
        raise IselError(cause, Location(source.name))
    return (line for chunk in chain([head], chunks) for line in chunk.splitlines())


def _account_for(finder: Search, path: str, as_json: bool) -> int:
    counts = target_of(finder.table).mnemonics_in(_assembly_lines(path))
    if not counts:
        raise IselError("there is no instruction in this file", Location(display_name(path)))
    sources = [finder.source_of(mnemonic, count) for mnemonic, count in sorted(counts.items())]
    if as_json:
        entries = [
            {**source._asdict(), "patterns": [describe(finder.table, index).as_json() for index in source.patterns]}
            for source in sources
        ]
        _print({"instructions": entries})
    else:
        from isel.render.search import print_sources

        print_sources(finder, sources)
    return 0
