"""`isel compare`: one kernel under two settings, or two versions of a kernel."""

from __future__ import annotations

import argparse
import copy
import shlex

from isel.api.compare import compare
from isel.cli import options, report
from isel.cli.main import with_joined_values
from isel.session.input import open_input
from isel.support.diagnostics import IselError
from isel.targets.registry import DEFAULT

_EXAMPLE = f"'--cpu {DEFAULT.example_cpu}'"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("other", nargs="?", metavar="INPUT2", help="another version of it")
    parser.add_argument("--against", metavar="FLAGS", help=f"the flags that differ for the second: {_EXAMPLE}")
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_settings(parser)


def _add_settings(parser: argparse.ArgumentParser) -> None:
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.other is None and not arguments.against:
        raise IselError(f"give a second input, or the flags that are to differ, as in --against={_EXAMPLE}")
    observer = report.make_observer()
    request, against = (options.request_from(flags, observer) for flags in (arguments, _against(arguments)))
    other = None if arguments.other is None else open_input(arguments.other)
    found = compare(open_input(arguments.input), request, other, against, observer)
    if arguments.json:
        report.print_json(found.document())
    else:
        from isel.render.compare import print_comparison

        print_comparison(found.names, found.changes, found.sizes)
    return int(found.differs or observer.has_failed)


def _against(arguments: argparse.Namespace) -> argparse.Namespace:
    """The flags of the first side, and on top of them those of --against."""
    try:
        words = shlex.split(arguments.against or "")
    except ValueError as fault:
        raise IselError(f"cannot read --against: {str(fault).lower()}") from None
    parser = argparse.ArgumentParser(prog="isel compare --against", usage=argparse.SUPPRESS, allow_abbrev=False)
    _add_settings(parser)
    return parser.parse_args(with_joined_values(words), copy.copy(arguments))
