"""`isel needs`: the oldest subtarget that compiles a whole module, and what sets that floor."""

from __future__ import annotations

import argparse

from isel.api.needs import needs
from isel.cli import options, report
from isel.session.input import open_input


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help="IR (.ll, .bc), or - for standard input")
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--json", action="store_true", help="print JSON")
    options.add_subtarget_options(parser, selects=False)


def run(arguments: argparse.Namespace) -> int:
    observer = report.make_observer()
    floor = needs(open_input(arguments.input), options.request_from(arguments, observer), observer)
    if arguments.json:
        report.print_json(floor.document())
    else:
        from isel.render.needs import print_floor

        print_floor(floor)
    return int(not floor.summary)
