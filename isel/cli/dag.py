"""`isel dag`: the DAGs that LLVM builds from IR, or those of a log, as text or for Graphviz."""

from __future__ import annotations

import argparse
import re
import sys
from collections.abc import Iterable, Iterator

from isel.cli import options
from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import STAGES
from isel.dag.graphviz import format_graphviz
from isel.session.session import BEFORE_SELECTION, Request, compile_ir, dags_at, of_function, open_input
from isel.support.diagnostics import IselError, Location, Reporter, format_message, printable
from isel.targets.triples import ANY_TARGET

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


def _passing_on_warnings(log: Iterable[str], reporter: Reporter) -> Iterator[str]:
    """With no table here, only LLVM knows the processors and features."""
    for chunk in log:
        if "is not a recognized" in chunk:
            for warning in re.findall(r"(?m)^('.*' is not a recognized \w+ for this target)", chunk):
                reporter.warn(f"{warning}, and is ignored")
        yield chunk


def run(arguments: argparse.Namespace) -> int:
    source, stage, stops = open_input(arguments.input), arguments.stage, []
    if source.module is None:
        dags = dags_at(stage, source.chunks, source.name)
        dags = of_function(dags, arguments.function, source.name) if arguments.function else dags
    else:
        request = Request(settings=options.settings_from(arguments), llc=arguments.llc)
        reporter = options.make_reporter()
        compilation, _ = compile_ir(source, request, reporter, ANY_TARGET)
        log, stops = compilation.log(arguments.keep_going, arguments.function), compilation.stops
        dags = dags_at(stage or BEFORE_SELECTION, _passing_on_warnings(log, reporter), source.name, may_be_absent=True)
    count = 0
    for dag in dags:
        count += 1
        text = format_graphviz(dag) if arguments.emit == "dot" else format_dag(dag, dag.stage or BEFORE_SELECTION)
        sys.stdout.write(printable(text))
    for stop in stops:
        print(format_message("error", str(stop), Location(source.name)), file=sys.stderr)
    if not count and not stops:
        raise IselError(f"LLVM made no '{stage or BEFORE_SELECTION}' DAG of this IR", Location(source.name))
    return int(bool(stops))
