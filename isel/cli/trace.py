"""`isel trace`: the patterns that were tried on each node, and why each failed."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator

from isel.cli import options
from isel.cli.blocks import is_chosen_block
from isel.cli.failures import report_selection, report_stops
from isel.dag.nodes import Dag
from isel.select import events
from isel.select.selector import Selection
from isel.session.session import Session, open_input
from isel.support.diagnostics import IselError, Location, printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--block", default="", metavar="B", help="only this block: its name, or its number")
    parser.add_argument("--node", action="append", type=_node_id, metavar="tN", help="only this node; may be repeated")
    parser.add_argument("--style", choices=("tree", "llvm"), default="tree", help="llvm is LLVM's own matcher log")
    parser.add_argument("-v", "--verbose", action="store_true", help="open the skipped runs, and give byte offsets")
    parser.add_argument("--html", metavar="OUT", help="write one page, with the DAGs as graphs")
    parser.add_argument("--keep-going", action="store_true", help="go on to the other blocks after a failure")
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def _node_id(text: str) -> str:
    return f"t{text}" if text.isdecimal() else text


def run(arguments: argparse.Namespace) -> int:
    if arguments.html and arguments.style == "llvm":
        raise IselError("--html shows the trace as a tree, so it does not go with --style llvm")
    options.check_output(arguments.html, arguments.input, arguments.table, arguments.ir)
    reporter = options.make_reporter()
    session = Session(open_input(arguments.input), options.request_from(arguments, reporter), reporter)
    style = _html if arguments.html else _llvm_log if arguments.style == "llvm" else _trees
    has_failed = False
    for selection in style(session, _blocks(session, arguments), arguments):
        if selection.failures:
            has_failed = True
            sys.stdout.flush()
            report_selection(session, selection)
            if not (arguments.keep_going or arguments.html):
                break
    return int(report_stops(session, has_failed) or has_failed)


def _blocks(session: Session, arguments: argparse.Namespace) -> Iterator[Dag]:
    block, ids = arguments.block, arguments.node
    has_block = has_node = False
    for dag in session.dags:
        if is_chosen_block(block, dag.title, dag.block):
            has_block = True
            if not ids or any(map(dag.find, ids)):
                has_node = True
                yield dag
    if not has_node and not session.stops:
        missing = f"node {' or '.join(ids)}" if has_block else f"block '{block}'"
        raise IselError(f"there is no {missing}", Location(session.name))


def _trees(session: Session, dags: Iterator[Dag], arguments: argparse.Namespace) -> Iterator[Selection]:
    from isel.render.console import make_console
    from isel.render.trace import print_traces
    from isel.tools.trace.collect import tracing

    selector, tracer = tracing(session, arguments.node)
    console = make_console()
    has_trace = False
    for dag in dags:
        selection = selector.select(dag, tracer)
        has_trace = has_trace or bool(tracer.nodes)
        print_traces(console, tracer.table, dag.title, tracer.nodes, arguments.verbose)
        yield selection
    if arguments.node and not has_trace and not session.stops:
        cause = "a node has none if it became part of its user's instruction, or needs no selecting"
        session.reporter.note(f"there is no trace of {' or '.join(arguments.node)}: {cause}")


def _llvm_log(session: Session, dags: Iterator[Dag], arguments: argparse.Namespace) -> Iterator[Selection]:
    from isel.tools.trace.llvm_log import LlvmLog

    table = session.table.llvm_layout
    is_shown = True
    log = LlvmLog(table, lambda text: is_shown and sys.stdout.write(printable(text)))

    def listen(event: events.Event) -> None:
        nonlocal is_shown
        if isinstance(event, (events.NodeStarted, events.BlockFinished)):
            is_shown = isinstance(event, events.BlockFinished) or event.node.id in arguments.node
        log(event)

    selector = session.selector(table)
    return (selector.select(dag, listen if arguments.node else log) for dag in dags)


def _html(session: Session, dags: Iterator[Dag], arguments: argparse.Namespace) -> Iterator[Selection]:
    from isel.render.html import TracePage
    from isel.support.source import write_atomically
    from isel.tools.trace.collect import tracing

    selector, tracer = tracing(session, arguments.node)
    page = TracePage(tracer.table, session.name, arguments.verbose)
    for dag in dags:
        page.start_block(dag)
        selection = selector.select(dag, tracer)
        page.finish_block(dag, tracer.nodes)
        yield selection
    write_atomically(arguments.html, page.html())
