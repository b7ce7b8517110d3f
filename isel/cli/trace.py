"""`isel trace`: what each node became, by which pattern, and why the others failed."""

from __future__ import annotations

import argparse
import sys

from isel.api.trace import trace
from isel.cli import options, report
from isel.render.progress import Progress
from isel.session.input import open_input
from isel.support.diagnostics import IselError, printable
from isel.support.outputs import write_outputs
from isel.tools.trace.choice import Choice


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--block", default="", metavar="B", help="only this block: its name, or its number")
    parser.add_argument("--node", action="append", type=_node_id, metavar="tN", help="only this node; may be repeated")
    options.add_ways_in(parser)
    parser.add_argument("--all", action="store_true", help="every pattern that was tried, in LLVM's order")
    parser.add_argument("--style", choices=("tree", "llvm"), default="tree", help="llvm is LLVM's own matcher log")
    parser.add_argument("-v", "--verbose", action="store_true", help="as --all, with no folds, and byte offsets")
    parser.add_argument("--html", metavar="OUT", help="write one page, with the DAGs as graphs")
    parser.add_argument("--keep-going", action="store_true", help="go on to the other blocks after a failure")
    options.add_watch(parser)
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def _node_id(text: str) -> str:
    return f"t{text}" if text.isdecimal() else text


def run(arguments: argparse.Namespace) -> int:
    if arguments.html and arguments.style == "llvm":
        raise IselError("--html shows the trace as a tree, so it does not go with --style llvm")
    if arguments.ptx and arguments.style == "llvm":
        raise IselError("--style llvm prints before the instruction is known, so it does not go with --ptx")
    choice = Choice(arguments.node or (), arguments.at, arguments.op, arguments.value, arguments.ptx)
    attempts_only = (arguments.all or arguments.verbose or arguments.style == "llvm") and not arguments.html
    arguments.in_part = not (attempts_only or arguments.html)  # those show LLVM's offsets, or count all patterns
    observer = report.make_observer()
    request = options.request_from(arguments, observer)
    request = request._replace(keep_going=request.keep_going or bool(arguments.html))
    with report.showing(Progress(), observer):
        tracing = trace(open_input(arguments.input), request, observer, arguments.block, choice, attempts_only)
    if arguments.style == "llvm":
        tracing.write_llvm_log(lambda text: sys.stdout.write(printable(text)))
    elif arguments.html:
        from isel.render.html import TracePage

        page = TracePage(tracing.table, tracing.program, arguments.verbose)
        for block in tracing.blocks(page.start_block):
            page.finish_block(block)
        write_outputs({arguments.html: page.html()})
    else:
        from isel.render.console import make_console
        from isel.render.trace import Detail, print_blocks

        detail = Detail.NARROWED if any(choice) else Detail.BRIEF
        detail = Detail.OFFSETS if arguments.verbose else Detail.ATTEMPTS if arguments.all else detail
        print_blocks(make_console(), tracing.table, tracing.program, tracing.blocks(), detail)
    options.remember(tracing.table)
    return int(observer.has_failed)
