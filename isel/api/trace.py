"""`isel trace`: what each node became, by which pattern, and why the others failed."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from isel.api.observer import Observer
from isel.dag.nodes import Dag
from isel.machine.lower import by_function
from isel.machine.sources import places_in
from isel.select import events
from isel.select.selector import Selection
from isel.session.blocks import is_chosen_block
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError, Location
from isel.targets import registry
from isel.tools.trace.answers import Answer, AnsweringTracer
from isel.tools.trace.choice import Choice, with_users
from isel.tools.trace.collect import name_of
from isel.tools.trace.listing import TracedBlock, in_program_order, listing_of, rows_by_origin, with_assembly
from isel.tools.trace.program import Program


def trace(
    source: Input,
    request: Request,
    observer: Observer,
    block: str = "",
    choice: Choice | None = None,
    attempts_only: bool = False,
) -> Tracing:
    """`block` and `choice` narrow the trace to one block, and to some nodes.

    Nodes come in the program's order, or with `attempts_only` in LLVM's, without source, assembly and near misses.
    """
    return Tracing(source, request, observer, block, choice or Choice(), attempts_only)


class Tracing:
    """The result in one of its forms. Blocks are selected as it is read, so it can be read once."""

    def __init__(
        self, source: Input, request: Request, observer: Observer, block: str, choice: Choice, attempts_only: bool
    ) -> None:
        self.name = source.name
        self.program = Program(source, choice, not attempts_only, request.function)
        request = request._replace(llvms_order=attempts_only)
        self._session = session = Session(self.program.input, request, observer.reporter, monitor=observer.monitor)
        self._keeps_going = request.keep_going
        self._observer = observer
        self._block = block
        self._choice = self.program.choice
        self._attempts_only = attempts_only
        self._has_block = self._has_node = False
        self._places: set[tuple[str, int]] = set()  # those of all nodes, to suggest in place of one that has none
        if session.table.header.release:
            from isel.session.conditions import with_named_conditions

            session.table = with_named_conditions(session.table, session.settings, observer.monitor)
        self.table = session.table.llvm_layout
        self.program.paths = session.settings.ir.source_paths if session.settings.ir else {}

    def blocks(self, on_start: Callable[[Dag], object] | None = None) -> Iterator[TracedBlock]:
        """`on_start` sees each DAG before selection, which changes it in place."""
        has_trace = False
        for selection, block in self._traced(on_start):
            has_trace = has_trace or bool(block.answers)
            if block.answers or not any(self._choice):
                yield block
            if not (self._observer.selected(selection) or self._keeps_going):
                break
        else:
            self._refuse_an_empty_choice(self._has_node and (has_trace or not self._choice.ptx))
            if any(self._choice) and not has_trace and not self._session.stops:
                self._session.reporter.note(f"there is no trace of {self._choice}: such a node needs no selecting")
        self._observer.finished(self.name, self._session.stops)

    def _traced(self, on_start: Callable[[Dag], object] | None) -> Iterator[tuple[Selection, TracedBlock]]:
        """A whole function is selected, so that its registers have the numbers that `isel select` gives them."""
        selector = self._session.selector(self.table)
        tracer = AnsweringTracer(self.table, selector.context, finds_near_misses=not self._attempts_only)
        needs_assembly = bool(self._choice.ptx) or not self._attempts_only
        for dags in by_function(self._session.dags):
            chosen = {dag: names for dag in dags if (names := self._chosen_in(dag))}
            selections, answers = {}, {}
            for dag in dags if chosen and needs_assembly else chosen:
                if dag in chosen and on_start:
                    on_start(dag)
                tracer.ids = with_users(dag, chosen[dag]) if dag in chosen and any(self._choice) else None
                selections[dag] = selector.select(dag, tracer if dag in chosen else None)
                answers[dag] = tracer.answers()
            listing = listing_of(self._session, list(selections.values())) if chosen and needs_assembly else []
            rows = rows_by_origin(listing)
            for dag, names in chosen.items():
                found = [with_assembly(answer, listing, rows) for answer in answers[dag]]
                found = found if self._attempts_only else in_program_order(found, rows)
                yield selections[dag], TracedBlock(dag, [it for it in found if self._shows(it, names)], listing)

    def _shows(self, answer: Answer, chosen: set[str]) -> bool:
        node = answer.trace
        if not any(self._choice):  # what hand-written code merely drops is no answer to anything
            return answer.assembly != [] or not node.hook or bool(node.failure)
        covered = {node.id, *(id for id, _ in (node.origin.covered if node.origin else ()))}
        mnemonics = registry.target_of(self.table).mnemonics_in(answer.assembly or ()) if self._choice.ptx else ()
        return not covered.isdisjoint(chosen) and self._choice.has_mnemonic(mnemonics)

    def write_llvm_log(self, write: Callable[[str], object]) -> None:
        """The trace in the words of LLVM's own matcher log."""
        from isel.tools.trace.llvm_log import LlvmLog

        is_shown, chosen = True, set[str]()
        log = LlvmLog(self.table, lambda text: is_shown and write(text))

        def listen(event: events.Event) -> None:
            nonlocal is_shown
            if isinstance(event, (events.NodeStarted, events.BlockFinished)):
                is_shown = isinstance(event, events.BlockFinished) or name_of(event.node) in chosen
            log(event)

        selector = self._session.selector(self.table)
        for dag in self._session.dags:
            if chosen := self._chosen_in(dag):
                selection = selector.select(dag, listen if any(self._choice) else log)
                if not (self._observer.selected(selection) or self._keeps_going):
                    break
        else:
            self._refuse_an_empty_choice(self._has_node)
        self._observer.finished(self.name, self._session.stops)

    def _chosen_in(self, dag: Dag) -> set[str]:
        if not is_chosen_block(self._block, dag.title, dag.block):
            return set()
        nodes = list(filter(self._choice.has_node, dag.nodes))
        if self._choice.at:
            self._places.update(place[:2] for node in dag.nodes for place in places_in(node.source) if place.line)
        self._has_block, self._has_node = True, self._has_node or bool(nodes)
        return set(map(name_of, nodes))

    def _refuse_an_empty_choice(self, has_found: bool) -> None:
        if has_found or self._session.stops:
            return
        cause = self._choice.why_none(self._places) if self._has_block else f"there is no block '{self._block}'"
        raise IselError(cause, Location(self.name))
