"""Chooses, for each block, between isel's own selection and a replay of LLVM's log."""

from __future__ import annotations

import re
from collections import Counter
from functools import cached_property

from isel.dag.dump.evidence import dag_of
from isel.dag.dump.text import DumpText
from isel.dag.nodes import Dag
from isel.select import events
from isel.select.events import Listener
from isel.select.hooks import Hooks
from isel.select.replay.block import BlockReplay, take_over
from isel.select.replay.decode import ForeignLogError, LogDecoder, Visit
from isel.select.selector import Selection, Selector
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.support.releases import NEWEST
from isel.table.model import Table
from isel.table.steps import CODE_CHECKS, Op


class ReplayingSelector(Selector):
    """isel's own answer stands where it has the target's hand-written code, decides the whole block, and agrees.

    It also stands where the user asks what would happen otherwise than in the log: with hooks or `--set`
    (`has_overrides`), with another subtarget than a stored log's (`may_differ`), or with an edited predicate.
    """

    def __init__(
        self,
        table: Table,
        settings: Settings,
        hooks: Hooks | None,
        reporter: Reporter,
        *,
        keep_origins: bool = True,
        has_overrides: bool = False,
        may_differ: bool = False,
    ) -> None:
        super().__init__(table, settings, hooks, reporter, keep_origins=keep_origins)
        self._has_overrides = has_overrides
        self._may_differ = may_differ
        self._decoder = LogDecoder(table.llvm_layout)
        self._refusal = ""  # why the log is not this table's

    def select(self, dag: Dag, listener: Listener | None = None) -> Selection:
        dump = dag.dump
        if self.context.is_input_newer or (self.context.table.llvm <= NEWEST and dag.is_newer):
            return self._alone(dag, listener)  # a few of its steps may fit by chance, and its instructions do not
        # The first block shows whether the log is this table's at all, so that no time is lost on the others.
        if dump is None or self._refusal or not (self._decoder.has_followed or self._visits(dump)):
            return self._alone(dag, listener)
        own = None
        if self.context.knows_hand_written_code or self._has_overrides:
            # A listener cannot take back what it was told, so for one the first run is a rehearsal.
            own = self._quiet.select(dag_of(dump)) if listener else super().select(dag)
        visits = [] if own and self._stands(own, dump) else self._visits(dump)
        if visits:
            return self._replay(dag, dump, visits, listener)
        return self._noted(own) if own and not listener else self._alone(dag, listener)

    def _alone(self, dag: Dag, listener: Listener | None) -> Selection:
        return self._noted(super().select(dag, listener))

    def _noted(self, own: Selection) -> Selection:
        context = self.context
        is_open = any(not failure.is_sure for failure in own.failures)
        if self._refusal and (is_open or not context.knows_hand_written_code):
            context.reporter.note(
                f"LLVM's log is not replayed, as it is not from {context.table.name}: {self._refusal}"
            )
        return own

    @cached_property
    def _quiet(self) -> Selector:
        """One whose notes nobody sees. It runs LLVM's layout, which the offsets in the log refer to."""
        context = self.context
        return Selector(context.table.llvm_layout, context.settings, context.hooks, Reporter())

    def _visits(self, dump: DumpText) -> list[Visit]:
        """Empty unless the log is this table's, and goes on to the result or to a node that nothing matches."""
        try:
            visits = self._decoder.visits(dump)
        except ForeignLogError as fault:
            self._refusal = str(fault)
            return []
        unfinished = [match for visit in visits for match, _ in visit.matches if match.finish is None]
        if dump.selected is not None:
            return [] if unfinished else visits
        return visits if len(unfinished) == 1 and unfinished[0].is_lost else []

    def _stands(self, own: Selection, dump: DumpText) -> bool:
        if any(not failure.is_sure for failure in own.failures):
            return False
        if self._has_overrides or (bool(own.failures) if dump.selected is None else _agrees(own, dump.selected)):
            return True
        if not (visits := self._visits(dump)):
            return True
        replay = self._replay_of(dump, visits)
        replay.run(None)
        if not self._has_other_predicates(replay):
            return False
        self.context.reporter.warn(
            f"in {own.dag.title}, a predicate has another value here than in LLVM's log, so LLVM chose other "
            "instructions. isel keeps its own answer; --check shows the differences",
            once="log of other settings",
        )
        return True

    def _has_other_predicates(self, replay: BlockReplay) -> bool:
        """Whether C++ gave isel another value than LLVM. The subtarget counts only where the user has stated one."""
        overruled = {event.step.op for event in replay.replayed if event.unknown is None} & CODE_CHECKS
        return bool(overruled if self._may_differ else overruled - {Op.CHECK_PATTERN_PREDICATE})

    def _replay_of(self, dump: DumpText, visits: list[Visit]) -> BlockReplay:
        quiet = self._quiet
        quiet.prepare(dag_of(dump))  # hooks set up the subtarget as a block starts
        return BlockReplay(dump, visits, quiet.checks, quiet.vocabulary)

    def _replay(self, dag: Dag, dump: DumpText, visits: list[Visit], listener: Listener | None) -> Selection:
        replay = self._replay_of(dump, visits)
        self.context.reporter.note(
            "LLVM's log settles what isel cannot, and each such answer is marked; see --no-replay"
        )
        if listener:
            self.context.start_block(replay.before)
            listener(events.BlockStarted(replay.before))
        failures = tuple(replay.run(listener))
        conditions = (it for it in replay.replayed if it.step.op is Op.CHECK_PATTERN_PREDICATE and it.unknown is None)
        if self._may_differ and any(conditions):
            self.context.reporter.warn(
                f"in {dag.title}, a pattern predicate has another value with these flags than in LLVM's log. The "
                "answer is the log's; --no-replay gives that of the flags",
                once="log of other flags",
            )
        take_over(dag, replay.result)
        if listener:
            listener(events.BlockFinished(dag, failures))
        return Selection(dag, failures)


def _agrees(own: Selection, selected: DumpText) -> bool:
    """Whether both have the same operations. Reading LLVM's DAG to compare more would double the time."""
    ours = Counter(_name(node.name) for node in own.dag.live_nodes() if node.operands)
    lines = (line.partition(" = ")[2] for line in selected.text().split("\n"))
    theirs = Counter(_name(found[0]) for line in lines if (found := re.match(r"[\w:.]+(?=[ <])", line)))
    theirs.pop("EntryToken", None)
    return not own.failures and ours == theirs


def _name(name: str) -> str:
    return "anonymous" if name.startswith("anonymous_") else name
