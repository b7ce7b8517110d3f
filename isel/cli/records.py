"""`isel records`: print the classes and defs of a TableGen file."""

from __future__ import annotations

import argparse
import sys

from isel.support.diagnostics import Reporter, printable
from isel.support.source import write_atomically
from isel.tablegen.listing import json_listing, text_listing
from isel.tablegen.load import load_records


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.td", help="the TableGen file, or - for standard input")
    parser.add_argument("--json", "--dump-json", action="store_true", help="print JSON, as llvm-tblgen --dump-json")
    parser.add_argument("-I", dest="include_dirs", metavar="DIR", action="append", default=[], help="look for includes")
    parser.add_argument("-D", dest="defines", metavar="NAME", action="append", default=[], help="define a macro")
    parser.add_argument("--llvm", metavar="N", type=int, help="follow this LLVM version (default: that of the headers)")
    parser.add_argument("-o", dest="output", metavar="OUT", default="-", help="write to this file")


def run(arguments: argparse.Namespace) -> int:
    reporter = Reporter(lambda message: print(message, file=sys.stderr))
    records = load_records(
        arguments.file, arguments.include_dirs, arguments.defines, llvm=arguments.llvm, reporter=reporter
    )
    pieces = json_listing(records) if arguments.json else text_listing(records)
    if arguments.output != "-":
        write_atomically(arguments.output, "".join(pieces))
    elif sys.stdout.isatty():
        sys.stdout.writelines(map(printable, pieces))
    else:
        sys.stdout.buffer.writelines(piece.encode() for piece in pieces)
    return 0
