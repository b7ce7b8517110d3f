"""`isel explain`: the cause and the fix of a "Cannot select", why a pattern lost, or LLVM's matcher log decoded."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from isel.cli import options
from isel.cli.blocks import is_chosen_block
from isel.dag.nodes import names_in
from isel.select.hooks import load_hooks
from isel.session.session import Session, open_input
from isel.support.diagnostics import IselError, Location, Reporter
from isel.support.source import read_chunks
from isel.tools.explain.input import Inquiry, NoFailureError
from isel.tools.explain.situation import Request

if TYPE_CHECKING:
    from isel.tools.explain.logdecode import Match


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a pasted error or a build log; also " + options.INPUT_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument("--node", metavar="tN", help="the node for --want, or the only one to decode from a log")
    parser.add_argument("--want", metavar="INSTRUCTION|FILE:LINE", help="say why --node does not get this pattern")
    parser.add_argument("--function", default="", metavar="F", help="only this function of the IR, dumps or log")
    parser.add_argument("--block", default="", metavar="B", help="and only in this block: its name, or its number")
    parser.add_argument("-v", "--verbose", action="store_true", help="in a decoded log, every check with its offset")
    options.add_table_options(parser)
    options.add_subtarget_options(parser)
    parser.set_defaults(cpu=None)  # `--cpu=` asks for the default, and no flag for what the paste says


def run(arguments: argparse.Namespace) -> int:
    reporter = options.make_reporter()
    states_cpu, arguments.cpu = arguments.cpu is not None, arguments.cpu or ""
    if arguments.want:
        return _want(arguments, reporter)
    names_table = any(flag is not None for flag in (arguments.table, arguments.llvm_src, arguments.target))
    request = Request(
        options.settings_from(arguments),
        options.open_table(arguments.table, arguments, reporter) if names_table else None,
        load_hooks(arguments.hooks) if arguments.hooks else None,
        arguments.llvm,
        states_cpu,
        bool(arguments.features),
    )
    again = _Reread(arguments.input) if os.path.isfile(arguments.input) and arguments.input != "-" else None
    try:
        inquiry = Inquiry(open_input(arguments.input), request, reporter, again, arguments.llc, arguments.function)
    except NoFailureError as error:
        if arguments.json:
            _print_json({"failures": [], "message": " ".join([error.message + ";", *(n.message for n in error.notes)])})
        raise
    if arguments.node and not inquiry.has_log:
        raise IselError("--node needs --want, or a matcher log with its table; `isel trace` shows a node's selection")
    (_as_json if arguments.json else _as_text)(inquiry, arguments)
    return 0


class _Reread:
    def __init__(self, path: str) -> None:
        self._path = path

    def __iter__(self) -> Iterator[str]:
        return read_chunks(self._path)


def _print_json(document: dict[str, Any]) -> None:
    import json

    print(json.dumps(document, indent=2))


def _chosen_matches(inquiry: Inquiry, arguments: argparse.Namespace) -> Iterator[Match]:
    """After a failure, only the match that was lost, unless others are asked for."""
    is_filtered = arguments.node or arguments.function or arguments.block
    matches: Iterable[Match] = inquiry.matches() if inquiry.has_log else ()
    if inquiry.explanations and not is_filtered:
        matches = filter(None, [inquiry.lost_match])
    is_found = False
    for match in matches:
        if _is_chosen(match, arguments):
            is_found = True
            yield match
    if is_filtered and inquiry.has_log and not is_found:
        raise IselError("the log does not show the table running on such a node", Location(inquiry.name))


def _is_chosen(match: Match, arguments: argparse.Namespace) -> bool:
    function, block = names_in(match.title)
    is_node = not arguments.node or match.root.startswith(f"{arguments.node}:")
    return is_node and arguments.function in ("", function) and is_chosen_block(arguments.block, match.title, block)


def _as_json(inquiry: Inquiry, arguments: argparse.Namespace) -> None:
    document: dict[str, Any] = {"failures": [explanation.document() for explanation in inquiry.explanations]}
    if not inquiry.has_log or inquiry.request.table is None:
        _print_json(document)
        return
    import json

    from isel.tools.explain.logdecode_trace import LogTracer

    tracer = LogTracer(inquiry.request.table)
    print(json.dumps(document)[:-1] + ', "matches": [', end="")  # streamed, as a log may be of any size
    for index, match in enumerate(_chosen_matches(inquiry, arguments)):
        print(",\n" if index else "\n", json.dumps(tracer.document(match)), end="")
    print("\n]}")


def _as_text(inquiry: Inquiry, arguments: argparse.Namespace) -> None:
    from isel.render.console import make_console
    from isel.render.explain import print_explanations

    console, table = make_console(), inquiry.request.table
    print_explanations(console, inquiry.explanations)
    if inquiry.has_log and table is not None:
        from isel.render.trace import print_traces
        from isel.tools.explain.logdecode_trace import LogTracer

        tracer, title = LogTracer(table), None
        for match in _chosen_matches(inquiry, arguments):
            heading = "\nLLVM's own attempt, from its log" if inquiry.explanations else match.title
            print_traces(console, table, heading * (heading != title), [tracer.trace(match)], arguments.verbose)
            title = heading


def _want(arguments: argparse.Namespace, reporter: Reporter) -> int:
    from isel.tools.explain.want import likeliest_blocks, wanted_rules, why_not

    if not arguments.node:
        raise IselError("--want needs --node, the id of a node such as t7")
    session = Session(open_input(arguments.input), options.request_from(arguments, reporter), reporter)
    table = session.table.llvm_layout
    rules, selector = wanted_rules(table, arguments.want), session.selector(table)
    blocks = (dag for dag in session.dags if is_chosen_block(arguments.block, dag.title, dag.block))
    answers = [why_not(selector, dag, arguments.node, rules) for dag in likeliest_blocks(blocks, arguments.node, rules)]
    if not answers:
        raise IselError(f"there is no node {arguments.node}", Location(session.name))
    if len(answers) > 1:
        reporter.note(f"several blocks have a node {arguments.node}; choose one with --function and --block")
    if arguments.json:
        _print_json({"answers": [answer.document() for answer in answers]})
    else:
        from isel.render.console import make_console
        from isel.render.explain import print_wants

        print_wants(make_console(), answers)
    return 0
