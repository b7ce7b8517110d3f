"""An input made ready for selection: its DAGs, with the table, the settings and the hooks that go with them.

Dumps are streamed. IR first goes through real LLVM, which builds and legalises the DAGs.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice, tee
from typing import TYPE_CHECKING

from isel.dag.dump.reader import STAGES, dags_in
from isel.dag.nodes import Dag
from isel.formats.load import load_table
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.session.blocks import BEFORE_SELECTION, dags_at, of_function
from isel.session.input import Input
from isel.session.ir import compile_ir
from isel.session.request import Request
from isel.session.tables import default_table, target_in
from isel.support.diagnostics import IselError, Location, Reporter
from isel.support.monitor import SILENT, Monitor
from isel.support.releases import NEWEST
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.targets import registry
from isel.targets.spellings import check_triple

if TYPE_CHECKING:
    from isel.llvm.compilation import Compilation
    from isel.llvm.run import Llvm, Stop

_MOST_AHEAD = 20


class Session:
    """`dags` can be read once. `answers`, if asked for, gives LLVM's own selected DAGs, in step with it."""

    def __init__(
        self, source: Input, request: Request, reporter: Reporter, with_answers: bool = False, monitor: Monitor = SILENT
    ) -> None:
        # What is taken from LLVM must never count as agreement with it.
        request = request._replace(replay=request.replay and not with_answers)
        self.name = source.name
        self.reporter = reporter
        self.settings = request.settings
        self.compilation: Compilation | None = None
        self._request = request
        if request.table is None and request.llvm:
            name = registry.bundled_table_for_version(request.llvm, reporter)
            request = request._replace(table=load_table(name, reporter=reporter))
        chunks = source.chunks
        if source.module is not None:
            self.compilation, self.settings = compile_ir(source, request, reporter)
            request = request._replace(replay=self._may_replay(self.compilation.llvm, request))
            chunks = self.compilation.log(request.keep_going, request.function, request.replay or request.llvms_order)
        self._log_name = f"LLVM's log of {self.name}" if self.compilation else self.name
        self.answers: Iterator[Dag] = iter(())
        if with_answers:
            chunks, copy = tee(chunks)
            answers = dags_at(STAGES[-1], copy, self._log_name, may_be_absent=True)
            self.answers = (dag for dag in answers if request.function in ("", dag.function))
        dags = self._of_function(self._before_selection(chunks))
        ahead = self._look_ahead(dags, request.table is None and not self.settings.triple)
        first, self.dags = next(iter(ahead), None), chain(ahead, dags)
        self._replays = request.replay and first is not None and first.dump is not None
        if request.table is None and first is None and not self.stops:
            raise IselError("the IR defines no function", Location(self.name))
        llvm = self.compilation.llvm if self.compilation else None
        self.table = request.table or default_table(ahead, llvm, self.settings.triple, request, reporter)
        check_triple(request.settings.triple, self.table)
        if request.table:
            self._check_version(first)
        # The offsets in a log are those of the whole table, and a user's hooks go by its names for predicates.
        if self._replays or request.hooks:
            self.table = self.table.whole(monitor)
        if self.settings.ir and not self.compilation:
            target, text = registry.target_of(self.table), self.settings.ir.source.text
            self.settings = target.settings_for_ir(self.settings, text, self.table.llvm, reporter)

    def _may_replay(self, llvm: Llvm, request: Request) -> bool:
        """Whether the table can be the one that this LLVM runs. A bundled one never is."""
        if request.table is None:
            target = registry.target_of_triple(self.settings.triple)
            return request.replay and (llvm.is_triton or not (target and target.tables))
        table = request.table
        return request.replay and table.name not in BUNDLED and (table.imported or table.llvm == llvm.version)

    def _look_ahead(self, dags: Iterator[Dag], seeks_target: bool) -> list[Dag]:
        """The first block, or as many as it takes to see whose they are."""
        ahead = list(islice(dags, 1))
        while seeks_target and ahead and ahead[-1].dump and len(ahead) < _MOST_AHEAD and not target_in(ahead[-1]):
            if (dag := next(dags, None)) is None:
                break
            ahead.append(dag)
        return ahead

    def _check_version(self, first: Dag | None) -> None:
        table = self.table
        if self.compilation and (version := self.compilation.llvm.version) != table.llvm:
            self.reporter.warn(
                f"LLVM {version} builds the DAGs, and {table.name} is a table of LLVM {table.llvm}; "
                "--llc takes an llc of the table's version"
            )
        # A list typed by hand is of no version, and an .inc may not settle its own.
        elif first and first.stage and not table.header.versions and not _fits(first, table):
            self.reporter.warn(
                f"{self.name} is not written as LLVM {table.llvm} prints dumps, and {table.name} is a table of that "
                "version, so the answer may not be that of the LLVM that printed it",
                once="dump of another version",
            )

    @property
    def stops(self) -> list[Stop]:
        """Where LLVM has aborted so far."""
        return self.compilation.stops if self.compilation else []

    def own_selector(self, table: Table | None = None, keep_origins: bool = True) -> Selector:
        """One that never turns to LLVM's log."""
        return make_selector(table or self.table, self.settings, self._request.hooks, self.reporter, keep_origins)

    def selector(self, table: Table | None = None, keep_origins: bool = True) -> Selector:
        """One that turns to LLVM's log, if the request allows it and there is a log."""
        request = self._request
        if not self._replays:
            return self.own_selector(table, keep_origins)
        from isel.select.replay.selector import ReplayingSelector

        table = _for_settings(table or self.table, self.settings, self.reporter)
        return ReplayingSelector(
            table,
            self.settings,
            _all_hooks(table, request.hooks, self.reporter),
            self.reporter,
            keep_origins=keep_origins,
            has_overrides=request.hooks is not None or bool(self.settings.answers),
            may_differ=self.compilation is None and (request.states_cpu or request.states_features),
        )

    def _before_selection(self, chunks: Iterable[str]) -> Iterator[Dag]:
        if self.compilation is None:
            yield from dags_in(chunks, self.name)
            return
        for dag in dags_at("", chunks, self._log_name, may_be_absent=True):
            if dag.stage == BEFORE_SELECTION:  # an earlier one is the last only where LLVM aborted
                dag.location = Location(self.name)  # the lines are those of a log that nobody sees
                dag.llvm_versions = range(self.compilation.llvm.version, self.compilation.llvm.version + 1)
                yield dag

    def _of_function(self, dags: Iterator[Dag]) -> Iterator[Dag]:
        wanted = self._request.function
        return of_function(dags, wanted, self.name) if wanted and not self.compilation else dags


def _fits(dag: Dag, table: Table) -> bool:
    """A dump shows at most that it is newer than 22. Selection warns of that, whichever block shows it."""
    return dag.is_newer or min(table.llvm, NEWEST) in dag.llvm_versions


def make_selector(
    table: Table, settings: Settings, hooks: Hooks | None, reporter: Reporter, keep_origins: bool = True
) -> Selector:
    table = _for_settings(table, settings, reporter)
    return Selector(table, settings, _all_hooks(table, hooks, reporter), reporter, keep_origins=keep_origins)


def _for_settings(table: Table, settings: Settings, reporter: Reporter) -> Table:
    """A back end cannot be set up without a triple, and isel guesses none."""
    if not table.checkout or settings.triple or (settings.ir and settings.ir.triple):
        return table
    reporter.note("the checkout's C++ is not run without a triple: give --triple")
    return table.without_checkout


def _all_hooks(table: Table, hooks: Hooks | None, reporter: Reporter) -> Hooks:
    # A target's hooks stand in for C++ by its names, which a library's table does not have.
    own = None if table.header.release else registry.hooks_for(table, reporter)
    layers = [layer for layer in (own, hooks) if layer is not None]
    return layers[0] if len(layers) == 1 else Hooks(*layers)
