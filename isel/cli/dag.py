"""`isel dag`: the DAGs that LLVM builds from IR, or those of a log, as text or for Graphviz."""

from __future__ import annotations

import argparse
import sys

from isel.api.dag import dag
from isel.cli import options, report
from isel.dag.dump.reader import STAGES
from isel.session.input import open_input

_STAGES = {stage.lower().replace(" ", "-").replace("/", "-"): stage for stage in STAGES}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    help = f"{', '.join(_STAGES)} (default: the last before selection)"
    parser.add_argument("--stage", type=_stage, default="", metavar="S", help=help)
    parser.add_argument("--emit", choices=("text", "dot"), default="text", help="dot is for Graphviz")
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--keep-going", action="store_true", help="go on past a function on which LLVM aborts")
    options.add_subtarget_options(parser, selects=False)


def _stage(name: str) -> str:
    key = name.lower().replace(" ", "-").replace("/", "-")
    if key and key not in _STAGES:
        raise argparse.ArgumentTypeError(f"unknown stage '{name}': expected one of {', '.join(_STAGES)}")
    return _STAGES.get(key, "")


def run(arguments: argparse.Namespace) -> int:
    observer = report.make_observer()
    request = options.request_from(arguments, observer)
    sys.stdout.writelines(dag(open_input(arguments.input), request, observer, arguments.stage, arguments.emit))
    return int(observer.has_failed)
