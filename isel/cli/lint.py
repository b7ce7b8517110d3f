"""`isel lint`: patterns that can never win, that win only by source order, or that emit something invalid."""

from __future__ import annotations

import argparse
import gc

from isel.api.lint import lint, read_baseline
from isel.cli import options, report
from isel.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from isel.render.progress import Progress
from isel.support.outputs import write_outputs
from isel.support.source import recording_reads
from isel.tools.lint.findings import KINDS, TIE


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_table_argument(parser)
    parser.add_argument("--kind", action="append", choices=KINDS, help="only this kind of finding; may be repeated")
    parser.add_argument("--baseline", metavar="FILE", help="leave out the findings in this file")
    parser.add_argument("--write-baseline", metavar="FILE", help="save all findings as a baseline, and exit with 0")
    parser.add_argument("--triple", default="", metavar="T", help="gives the pointer type of the DAGs that are shown")
    parser.add_argument("--hooks", metavar="MODULE", help="a Python module that stands in for the target's C++")
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_watch(parser)


def run(arguments: argparse.Namespace) -> int:
    gc.set_threshold(4 * OBJECTS_BETWEEN_COLLECTIONS)  # nearly all that lint builds lives to the end
    observer = report.make_observer()
    with recording_reads():  # apart from the inputs, since --write-baseline may bring this very file up to date
        known = read_baseline(arguments.baseline) if arguments.baseline else set()
    hooks = options.hooks_from(arguments)
    table = options.table_from(options.table_spec(arguments.name or arguments.table, arguments), observer)
    with report.showing(Progress(), observer):
        found = lint(table, observer, arguments.kind or (), known, arguments.triple, hooks)
    if arguments.write_baseline:
        write_outputs({arguments.write_baseline: found.baseline()})
        found = found._replace(known={finding.id for finding in found.findings})
    if arguments.write_baseline == "-":
        return 0
    new = found.new
    if arguments.json:
        report.print_json(found.document())
    else:
        from isel.render.lint import print_findings

        print_findings(new, len(found.findings) - len(new), lists_ties=TIE in (arguments.kind or ()))
    return int(bool(new))
