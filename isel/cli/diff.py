"""`isel diff`: what changed between two tables, and which nodes that affects."""

from __future__ import annotations

import argparse
import json

from isel.cli import options
from isel.session.session import open_input
from isel.tools.diff.patterns import TableDiff, diff_tables
from isel.tools.diff.reselect import Reselection, reselect


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="A", help=options.TABLE_HELP)
    parser.add_argument("after", metavar="B", help="the table to compare it with")
    parser.add_argument(
        "inputs", nargs="*", default=[], metavar="INPUT", help="dumps or IR, to list the nodes that select differently"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_table_options(parser, with_flag=False, with_checkout=False)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    reporter = options.make_reporter()
    before, after = (options.open_table(spec, arguments, reporter) for spec in (arguments.before, arguments.after))
    if arguments.intrinsics and before.imported and after.imported:
        reporter.note(
            "--intrinsics names the numbers of both tables; if two builds made them, leave it out, or make each an "
            ".isel with its own names"
        )
    difference = diff_tables(before, after)
    request = options.request_from(arguments, reporter, before)._replace(keep_going=True)
    nodes = [node for path in arguments.inputs for node in reselect(open_input(path), request, after, reporter)]
    if arguments.json:
        print(json.dumps(_as_json(difference, nodes), indent=1))
    else:
        from isel.render.diff import print_diff

        print_diff(difference, nodes, bool(arguments.inputs))
    return int(bool(difference.changes or difference.changed_fragments or nodes))


def _as_json(difference: TableDiff, nodes: list[Reselection]) -> dict[str, object]:
    changes = [
        {"kind": kind, "before": before and before.as_json(), "after": after and after.as_json(), "detail": detail}
        for kind, before, after, detail in difference.changes
    ]
    return {
        "changes": changes,
        "intrinsics": {"added": difference.added_intrinsics, "removed": difference.removed_intrinsics},
        "fragments": {"changed": difference.changed_fragments},
        "bytes": {"before": difference.bytes_before, "after": difference.bytes_after},
        "nodes": [node._asdict() for node in nodes],
    }
