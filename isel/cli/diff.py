"""`isel diff`: what changed between two tables, and which nodes that affects."""

from __future__ import annotations

import argparse

from isel.api.diff import diff, open_side
from isel.cli import options, report
from isel.session.input import open_input


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help=f"{options.TABLE_HELP}; a checkout; a git revision, or REV:FILE.td")
    parser.add_argument("after", metavar="B", help="what to compare it with")
    parser.add_argument(
        "inputs", nargs="*", default=[], metavar="INPUT", help="dumps or IR, to list the nodes that select differently"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_table_options(parser, with_flag=False)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    observer = report.make_observer()
    specs = (options.table_spec(name, arguments) for name in (arguments.before, arguments.after))
    before, after = (open_side(spec, lambda each: options.table_from(each, observer)) for spec in specs)
    if arguments.intrinsics and before.imported and after.imported:
        observer.reporter.note(
            "--intrinsics names the numbers of both tables; if two builds made them, leave it out, or make each an "
            ".isel with its own names"
        )
    found = diff(before, after, map(open_input, arguments.inputs), options.request_from(arguments, observer), observer)
    if arguments.json:
        report.print_json(found.document())
    else:
        from isel.render.diff import print_diff

        print_diff(found.tables, found.nodes, bool(arguments.inputs))
    return int(found.differs)
