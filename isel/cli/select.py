"""`isel select`: choose instructions for each block of the input."""

from __future__ import annotations

import argparse
import gc
import sys

from isel.api.select import select
from isel.cli import options, report
from isel.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from isel.render.progress import Progress
from isel.session import output
from isel.session.input import open_input


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--emit", choices=output.FORMATS, help="what to print (default: ptx)")
    parser.add_argument("--keep-going", action="store_true", help="show a function that fails, as far as it selects")
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--check", action="store_true", help="compare with what LLVM selects; needs IR or a whole log")
    parser.add_argument(
        "--jobs", type=int, choices=range(1, 65), metavar="N", help="processes for --emit dag (default: by file size)"
    )
    options.add_watch(parser)
    options.add_table_options(parser)
    parser.set_defaults(in_part=True)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    emit, observer = arguments.emit, report.make_observer()
    request = options.request_from(arguments, observer)
    if emit == "dag" and not arguments.check:
        gc.set_threshold(4 * OBJECTS_BETWEEN_COLLECTIONS)  # its blocks are discarded, and leave no cycles to collect

    def print_check(line: str) -> None:
        print(line, file=sys.stderr if emit else sys.stdout)  # the report is the result, unless --emit names another

    with report.showing(Progress(), observer):
        selecting = select(open_input(arguments.input), request, observer, print_check if arguments.check else None)
    with report.showing(Progress("selecting blocks", enabled=not sys.stdout.isatty()), observer):
        if emit is None and arguments.check:
            selecting.run()
        elif emit is None and sys.stdout.isatty():
            from isel.render.listing import print_listing

            print_listing(selecting.assembly())
        else:
            sys.stdout.writelines(selecting.text(emit or "asm", arguments.jobs))
    options.remember(selecting.table)
    return int(observer.has_failed)
