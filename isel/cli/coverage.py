"""`isel coverage`: which patterns won on some inputs, and how to reach the others."""

from __future__ import annotations

import argparse
import os
import re
from contextlib import suppress

from isel.api.coverage import CoverageReport, coverage
from isel.api.observer import Observer
from isel.cli import options, report, test
from isel.render.progress import Progress
from isel.session.input import open_input
from isel.support.diagnostics import IselError, Reporter
from isel.support.outputs import write_outputs
from isel.support.store import digest
from isel.table.pattern_text import describe, written_patterns
from isel.tools.expectations.files import Expectations, new_test


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--lcov", metavar="OUT", help="write an LCOV file against the lines of the .td files")
    parser.add_argument("--witness", action="store_true", help="print a DAG that reaches each uncovered pattern")
    parser.add_argument("--tests", metavar="DIR", help="with --witness, save each DAG there as a file for `isel test`")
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
    if arguments.tests and not arguments.witness:
        raise IselError("--tests saves the DAGs of --witness, so give both")
    observer = report.make_observer()
    request = options.request_from(arguments, observer)
    with report.showing(Progress("selecting inputs"), observer):
        found = coverage(map(open_input, arguments.inputs), request, observer, arguments.witness)
    if arguments.tests:
        found = found._replace(witnesses=list(found.witnesses))
        _save_tests(found, arguments, observer)
    if arguments.lcov:
        write_outputs({arguments.lcov: found.counts.lcov()})
    if arguments.json:
        report.print_json(found.document())
    elif arguments.lcov != "-":
        from isel.render.coverage import print_coverage

        print_coverage(found.counts, found.witnesses)
    total = found.counts.total
    return int(observer.has_failed or 100 * total.covered < arguments.fail_under * total.patterns)


def _save_tests(found: CoverageReport, arguments: argparse.Namespace, observer: Observer) -> None:
    """Each is run first, and saved only if its pattern wins. A file that is there already stays as it is."""
    folder, table = arguments.tests, found.counts.table
    os.makedirs(folder, exist_ok=True)
    flags, written = test.flags_for(folder, table.name, arguments), written_patterns(table)
    given = test.flags_that_run_code(arguments)
    tables: test.Tables = {}
    saved = kept = missed = 0
    for pattern, witness in found.witnesses:
        text = describe(table, pattern)
        name = re.sub(r"\W+", "_", text.instruction) or "pattern"
        path = os.path.join(folder, f"{name}-{digest(f'{text} {text.condition}'.encode())[:8]}.dag")
        if os.path.exists(path):
            kept += 1
            continue
        if witness is not None:
            file = Expectations(path, new_test(str(text), [*flags, *witness.model.flags], witness.dag))
            result = test.tested(file, given, Observer(Reporter(), lambda _: None), tables)
            if result.selected and not result.failures and pattern in {written[won] for won in result.patterns}:
                write_outputs({path: file.expecting(result.selected)})
                saved += 1
                continue
        missed += 1
    remarks = [f"{kept:,} were there already"] * bool(kept)
    remarks += [f"for {missed:,} patterns isel has no DAG that it can select alone"] * bool(missed)
    observer.reporter.note("; ".join([f"saved {saved:,} tests in {folder}", *remarks]))
