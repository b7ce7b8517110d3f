"""`isel dag`: the DAGs that LLVM builds from IR, or those of a log."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from isel.api.observer import Observer
from isel.dag.dump.printer import format_dag
from isel.dag.graphviz import format_graphviz
from isel.session.blocks import BEFORE_SELECTION, dags_at, of_function
from isel.session.input import Input
from isel.session.ir import compile_ir
from isel.session.request import Request
from isel.support.diagnostics import IselError, Location, Reporter, printable


def dag(source: Input, request: Request, observer: Observer, stage: str = "", emit: str = "text") -> Iterator[str]:
    """Each DAG as `text`, or as `dot` for Graphviz. Without a `stage`, the last before selection."""
    stops = []
    if source.module is None:
        dags = dags_at(stage, source.chunks, source.name)
        dags = of_function(dags, request.function, source.name) if request.function else dags
    else:
        compilation, _ = compile_ir(source, request, observer.reporter)
        log = _passing_on_warnings(compilation.log(request.keep_going, request.function), observer.reporter)
        dags, stops = dags_at(stage or BEFORE_SELECTION, log, source.name, may_be_absent=True), compilation.stops
    is_empty = True
    for block in dags:
        is_empty = False
        yield printable(format_graphviz(block) if emit == "dot" else format_dag(block, block.stage or BEFORE_SELECTION))
    observer.finished(source.name, stops)
    if is_empty and not stops:
        raise IselError(f"LLVM made no '{stage or BEFORE_SELECTION}' DAG of this IR", Location(source.name))


def _passing_on_warnings(log: Iterable[str], reporter: Reporter) -> Iterator[str]:
    """With no table here, only LLVM knows the processors and features."""
    for chunk in log:
        if "is not a recognized" in chunk:
            for warning in re.findall(r"(?m)^('.*' is not a recognized \w+ for this target)", chunk):
                reporter.warn(f"{warning}, and is ignored")
        yield chunk
