"""`isel prove`: patterns whose result does not compute what their source does."""

from __future__ import annotations

import argparse

from isel.api.lint import read_baseline
from isel.api.prove import load_meanings, prove, require_solver
from isel.cli import options, report
from isel.render.progress import Progress
from isel.support.outputs import write_outputs
from isel.support.source import recording_reads
from isel.tools.prove.verdicts import SECONDS, VERDICTS


def configure(parser: argparse.ArgumentParser) -> None:
    options.add_table_argument(parser)
    parser.add_argument("--meanings", metavar="MODULE", help="a Python module that says what instructions compute")
    only = "only the patterns of an instruction, a file or FILE:LINE, where * is any text; may be repeated"
    parser.add_argument("--only", action="append", default=[], metavar="WHAT", help=only)
    listed = "list each pattern with this verdict, beside the refuted and unknown ones; may be repeated"
    parser.add_argument("--list", action="append", default=[], choices=VERDICTS[2:], help=listed)
    timeout = f"the CPU time for one pattern (default: {SECONDS:g})"
    parser.add_argument("--timeout", type=float, default=SECONDS, metavar="SECONDS", help=timeout)
    parser.add_argument("--baseline", metavar="FILE", help="leave out the refutations in this file")
    parser.add_argument("--write-baseline", metavar="FILE", help="save all refutations as a baseline, and exit with 0")
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_watch(parser)


def run(arguments: argparse.Namespace) -> int:
    require_solver()
    observer = report.make_observer()
    with recording_reads():  # apart from the inputs, since --write-baseline may bring this very file up to date
        known = read_baseline(arguments.baseline) if arguments.baseline else set()
    meanings = load_meanings(arguments.meanings) if arguments.meanings else None
    table = options.table_from(options.table_spec(arguments.name or arguments.table, arguments), observer)
    with report.showing(Progress(), observer):
        found = prove(table, observer, meanings, arguments.only, arguments.timeout, known)
    if arguments.write_baseline:
        write_outputs({arguments.write_baseline: found.refutations.baseline()})
        found = found._replace(known={finding.id for finding in found.refutations.findings})
    if arguments.write_baseline == "-":
        return 0
    if arguments.json:
        report.print_json(found.document())
    else:
        from isel.render.prove import print_proofs

        new = found.new
        print_proofs(new, len(found.proofs) - len(new), arguments.list)
    return int(bool(found.refutations.new))
