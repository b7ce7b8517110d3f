"""`isel coverage`: which patterns won on some inputs, and how to reach the others."""

from __future__ import annotations

import argparse
from contextlib import suppress

from isel.api.coverage import coverage
from isel.cli import options, report
from isel.render.progress import Progress
from isel.session.input import open_input
from isel.support.diagnostics import IselError
from isel.support.outputs import write_outputs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--lcov", metavar="OUT", help="write an LCOV file against the lines of the .td files")
    parser.add_argument("--witness", action="store_true", help="print a DAG that reaches each uncovered pattern")
    parser.add_argument(
        "--fail-under", type=_percentage, default=0, metavar="PERCENT", help="exit with 1 below this coverage"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def _percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text.removesuffix("%"))) <= 100:
            return number
    raise argparse.ArgumentTypeError(f"expected a number from 0 to 100, not '{text}'")


def run(arguments: argparse.Namespace) -> int:
    if arguments.lcov == "-" and (arguments.json or arguments.witness):
        raise IselError("--lcov - takes standard output, so it does not go with --json or --witness")
    observer = report.make_observer()
    request = options.request_from(arguments, observer)
    with report.showing(Progress("selecting inputs"), observer):
        found = coverage(map(open_input, arguments.inputs), request, observer, arguments.witness)
    if arguments.lcov:
        write_outputs({arguments.lcov: found.counts.lcov()})
    if arguments.json:
        report.print_json(found.document())
    elif arguments.lcov != "-":
        from isel.render.coverage import print_coverage

        print_coverage(found.counts, found.witnesses)
    total = found.counts.total
    return int(observer.has_failed or 100 * total.covered < arguments.fail_under * total.patterns)
