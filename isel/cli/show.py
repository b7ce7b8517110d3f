"""`isel show`: find patterns in a table, trace assembly back to them, or list the table's bytes."""

from __future__ import annotations

import argparse
import os

from isel.api.request import TableSpec
from isel.api.show import Emitters, Found, show
from isel.cli import options, report
from isel.session.input import open_input
from isel.support.diagnostics import Reporter, printable
from isel.support.releases import NEWEST
from isel.table.bundled import BUNDLED
from isel.table.model import COMPACT, LLVM_LAYOUT
from isel.targets.registry import bundled_table_for_version
from isel.tools.search import find as search
from isel.tools.search.find import Query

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
    observer = report.make_observer()
    spec, words = _table_and_words(arguments, observer.reporter)
    table = options.table_from(spec, observer, arguments.encoding)
    queries = [Query(search.ANYTHING, word) for word in words]
    queries += (Query(kind, text) for kind, _ in _QUERY_FLAGS.values() for text in getattr(arguments, kind))
    assembly = open_input(arguments.asm) if arguments.asm else None
    view = show(table, observer, queries, assembly, arguments.stats, arguments.disassemble)
    if arguments.json:
        report.print_json(view.document())
    elif isinstance(view, Found):
        from isel.render.search import print_hits

        print_hits(view.hits, view.without_patterns)
    elif isinstance(view, Emitters):
        from isel.render.search import print_sources

        print_sources(view.search, view.sources)
    else:
        for line in view.lines():
            print(printable(line))
    return int(isinstance(view, Found) and not any(view))


def _table_and_words(arguments: argparse.Namespace, reporter: Reporter) -> tuple[TableSpec, list[str]]:
    """The table may be left out, and then the first word is a query too."""
    spec, words, first = options.table_spec(arguments.table, arguments), arguments.words, arguments.name
    if first is not None and not spec.is_named and _names_a_table(first):
        return spec._replace(name=first), words
    if not spec.is_named:
        spec = spec._replace(name=bundled_table_for_version(spec.llvm or NEWEST, reporter), llvm=None)
    return spec, words if first is None else [first, *words]


def _names_a_table(word: str) -> bool:
    return word in (*BUNDLED, "-") or word.endswith(_TABLE_SUFFIXES) or os.sep in word or os.path.isfile(word)
