"""`isel trace`: the patterns that were tried on each node, and why each failed."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from isel.api.observer import Observer
from isel.dag.nodes import Dag
from isel.select import events
from isel.session.blocks import is_chosen_block
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError, Location

if TYPE_CHECKING:
    from isel.tools.trace.collect import NodeTrace


class TracedBlock(NamedTuple):
    dag: Dag  # as selected
    nodes: Sequence[NodeTrace]


def trace(source: Input, request: Request, observer: Observer, block: str = "", nodes: Sequence[str] = ()) -> Tracing:
    """`block` and `nodes` narrow the trace to one block, and to the nodes of those ids."""
    return Tracing(source, request, observer, block, nodes)


class Tracing:
    """The result in one of its forms. Blocks are selected as it is read, so it can be read once."""

    def __init__(self, source: Input, request: Request, observer: Observer, block: str, ids: Sequence[str]) -> None:
        self._session = Session(source, request, observer.reporter)
        self._keeps_going = request.keep_going
        self._observer = observer
        self._block = block
        self._ids = ids
        self.name = source.name
        if self._session.table.header.release:
            from isel.session.conditions import with_named_conditions

            self._session.table = with_named_conditions(self._session.table, self._session.settings, observer.monitor)
        self.table = self._session.table.llvm_layout

    def blocks(self, on_start: Callable[[Dag], object] | None = None) -> Iterator[TracedBlock]:
        """`on_start` sees each DAG before selection, which changes it in place."""
        from isel.tools.trace.collect import tracing

        session = self._session
        selector, tracer = tracing(session, self._ids or None)
        has_trace = False
        for dag in self._chosen_dags():
            if on_start:
                on_start(dag)
            selection = selector.select(dag, tracer)
            has_trace = has_trace or bool(tracer.nodes)
            yield TracedBlock(dag, tracer.nodes)
            if not (self._observer.selected(selection) or self._keeps_going):
                break
        else:
            if self._ids and not has_trace and not session.stops:
                cause = "a node has none if it became part of its user's instruction, or needs no selecting"
                session.reporter.note(f"there is no trace of {' or '.join(self._ids)}: {cause}")
        self._observer.finished(self.name, session.stops)

    def write_llvm_log(self, write: Callable[[str], object]) -> None:
        """The trace in the words of LLVM's own matcher log."""
        from isel.tools.trace.llvm_log import LlvmLog

        is_shown = True
        log = LlvmLog(self.table, lambda text: is_shown and write(text))

        def listen(event: events.Event) -> None:
            nonlocal is_shown
            if isinstance(event, (events.NodeStarted, events.BlockFinished)):
                is_shown = isinstance(event, events.BlockFinished) or event.node.id in self._ids
            log(event)

        selector = self._session.selector(self.table)
        for dag in self._chosen_dags():
            if not (self._observer.selected(selector.select(dag, listen if self._ids else log)) or self._keeps_going):
                break
        self._observer.finished(self.name, self._session.stops)

    def _chosen_dags(self) -> Iterator[Dag]:
        has_block = has_node = False
        for dag in self._session.dags:
            if is_chosen_block(self._block, dag.title, dag.block):
                has_block = True
                if not self._ids or any(map(dag.find, self._ids)):
                    has_node = True
                    yield dag
        if not has_node and not self._session.stops:
            missing = f"node {' or '.join(self._ids)}" if has_block else f"block '{self._block}'"
            raise IselError(f"there is no {missing}", Location(self.name))
