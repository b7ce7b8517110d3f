"""`isel records`: print the classes and defs of a TableGen file."""

from __future__ import annotations

import argparse
import sys

from isel.api.records import records
from isel.cli import report
from isel.support.diagnostics import printable
from isel.support.outputs import write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE.td", help="the TableGen file, or - for standard input")
    parser.add_argument("--json", "--dump-json", action="store_true", help="print JSON, as llvm-tblgen --dump-json")
    parser.add_argument("-I", dest="include_dirs", metavar="DIR", action="append", default=[], help="look for includes")
    parser.add_argument("-D", dest="defines", metavar="NAME", action="append", default=[], help="define a macro")
    parser.add_argument("--llvm", metavar="N", type=int, help="follow this LLVM version (default: that of the headers)")
    parser.add_argument("-o", dest="output", metavar="OUT", default="-", help="write to this file")


def run(arguments: argparse.Namespace) -> int:
    observer = report.make_observer()
    pieces = records(
        arguments.file, observer, arguments.include_dirs, arguments.defines, arguments.llvm, arguments.json
    )
    if arguments.output != "-":
        write_outputs({arguments.output: "".join(pieces)})
    elif sys.stdout.isatty():
        sys.stdout.writelines(map(printable, pieces))
    else:
        sys.stdout.buffer.writelines(piece.encode(errors="surrogateescape") for piece in pieces)
    return 0
