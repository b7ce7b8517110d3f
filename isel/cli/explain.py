"""`isel explain`: the cause and the fix of a "Cannot select", why a pattern lost, or LLVM's matcher log decoded."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from isel.api.explain import Explained, explain
from isel.cli import options, report
from isel.session.input import open_input
from isel.support.diagnostics import IselError
from isel.tools.explain.input import NoFailureError

if TYPE_CHECKING:
    from isel.api.want import Wanted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="a pasted error or a build log; also " + options.INPUT_HELP)
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    parser.add_argument("--node", metavar="tN", help="only this node, for --want or to decode from a log")
    wants = "a mnemonic such as fma.rn.f32, an instruction, or a pattern's FILE:LINE"
    parser.add_argument("--want", metavar="X", help=f"say why the code does not have this: {wants}")
    options.add_ways_in(parser)
    parser.add_argument("--function", default="", metavar="F", help="only this function of the IR, dumps or log")
    parser.add_argument("--block", default="", metavar="B", help="and only in this block: its name, or its number")
    parser.add_argument("-v", "--verbose", action="store_true", help="in a decoded log, every check with its offset")
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    observer = report.make_observer()
    request, source = options.request_from(arguments, observer), open_input(arguments.input)
    block, node = arguments.block, arguments.node or ""
    if arguments.want:
        from isel.api.want import explain_want
        from isel.tools.trace.choice import Choice

        choice = Choice([node] if node else (), arguments.at, arguments.op, arguments.value, arguments.ptx)
        _print_wanted(explain_want(source, request, observer, arguments.want, block, choice), arguments.json)
        return 0
    if arguments.at or arguments.op or arguments.value or arguments.ptx:
        raise IselError("--at, --op, --value and --ptx say where to look for --want; to see that code, use isel trace")
    try:
        explained = explain(source, request, observer, block, node)
    except NoFailureError as error:
        if arguments.json:
            message = " ".join([error.message + ";", *(note.message for note in error.notes)])
            report.print_json({"failures": [], "message": message}, indent=2)
        raise
    if arguments.json:
        _print_json(explained)
    else:
        _print_text(explained, arguments.verbose)
    return 0


def _print_json(explained: Explained) -> None:
    if explained.log is None:
        report.print_json(explained.document(), indent=2)
        return
    import json

    from isel.tools.explain.logdecode_trace import LogTracer

    tracer = LogTracer(explained.log.table)
    print(json.dumps(explained.document())[:-1] + ', "matches": [', end="")
    for index, match in enumerate(explained.log.matches):
        print(",\n" if index else "\n", json.dumps(tracer.document(match)), end="")
    print("\n]}")


def _print_text(explained: Explained, verbose: bool) -> None:
    from isel.render.console import make_console
    from isel.render.explain import print_explanations

    console = make_console()
    print_explanations(console, explained.failures)
    if explained.log is not None:
        from isel.render.trace import print_traces
        from isel.tools.explain.logdecode_trace import LogTracer

        table, title = explained.log.table, None
        tracer = LogTracer(table)
        for match in explained.log.matches:
            heading = "\nLLVM's own attempt, from its log" if explained.failures else match.title
            print_traces(console, table, heading * (heading != title), [tracer.trace(match)], verbose)
            title = heading


def _print_wanted(wanted: Wanted, as_json: bool) -> None:
    if as_json:
        report.print_json(wanted.document(), indent=2)
        return
    from isel.render.console import make_console, text
    from isel.render.explain import print_wants
    from isel.render.want import print_findings

    console = make_console()
    print_findings(console, wanted.findings, wanted.present)
    print_wants(console, wanted.answers)
    if not (wanted.findings or wanted.present or wanted.answers):
        console.print(text(f"There is no place for {wanted.want} here: isel found no {wanted.sought}."))
