"""`isel coverage`: which patterns won on some inputs, and how to reach the others."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterable
from contextlib import suppress

from isel.cli import options
from isel.cli.failures import report_selection, report_stops
from isel.render.progress import Progress
from isel.session.session import Request, Session, open_input
from isel.support.diagnostics import IselError, Reporter
from isel.support.source import write_atomically
from isel.table.pattern_text import describe
from isel.tools.coverage.count import Coverage
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness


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
    options.check_output(arguments.lcov, *arguments.inputs, arguments.table, arguments.ir)
    if arguments.lcov == "-" and (arguments.json or arguments.witness):
        raise IselError("--lcov - takes standard output, so it does not go with --json or --witness")
    reporter = options.make_reporter()
    request = options.request_from(arguments, reporter)._replace(keep_going=True)
    coverage, has_failed = _measure(arguments.inputs, request, reporter)
    if arguments.lcov:
        write_atomically(arguments.lcov, coverage.lcov())
    witnesses: Iterable[tuple[int, Witness | None]] = ()
    if arguments.witness:
        witnesses = coverage.witnesses(Witnesses(coverage.table, request.settings._replace(ir=None), request.hooks))
    if arguments.json:
        print(json.dumps(_as_json(coverage, dict(witnesses)), indent=1))
    elif arguments.lcov != "-":
        from isel.render.coverage import print_coverage

        print_coverage(coverage, witnesses)
    total = coverage.total
    return int(has_failed or 100 * total.covered < arguments.fail_under * total.patterns)


def _measure(paths: list[str], request: Request, reporter: Reporter) -> tuple[Coverage, bool]:
    coverage, has_failed = None, False
    with Progress("selecting inputs") as progress:
        for done, path in enumerate(paths):
            session = Session(open_input(path), request, reporter)
            request = request._replace(table=session.table)  # the first input chooses for all
            coverage = coverage or Coverage(session.table)
            selector, failures = session.selector(), 0
            for dag in session.dags:
                progress.update(done, len(paths))
                selection = selector.select(dag, coverage)
                report_selection(session, selection)
                failures += len(selection.failures)
            has_failed |= report_stops(session, failures > 0) or failures > 0
    assert coverage is not None
    return coverage, has_failed


def _as_json(coverage: Coverage, witnesses: dict[int, Witness | None]) -> dict[str, object]:
    def entry(pattern: int) -> dict[str, object]:
        fields = {**describe(coverage.table, pattern).as_json(), "wins": coverage.wins[pattern]}
        if pattern in witnesses:
            found = witnesses[pattern]
            fields["witness"] = found and found.as_json()
        return fields

    return {
        "total": coverage.total._asdict(),
        "selected_by_hand": coverage.by_hand,
        "not_selected": coverage.not_selected,
        "files": [share._asdict() for share in coverage.by_file()],
        "families": [share._asdict() for share in coverage.by_family()],
        "patterns": list(map(entry, coverage.wins)),
    }
