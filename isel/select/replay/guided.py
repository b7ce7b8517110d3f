"""Runs the table on one node, the way that LLVM's log says it went."""

from __future__ import annotations

from bisect import bisect_right

from isel.cxx.values import Unknown
from isel.dag.nodes import Node
from isel.select import events
from isel.select.events import Listener, Mismatch
from isel.select.matcher.checks import Answer, Checks, Label, Stack, placeholder
from isel.select.matcher.interpreter import Interpreter
from isel.select.replay.decode import SWITCHED, LoggedMatch
from isel.table.steps import CODE_CHECKS, Op, Role, Step

# These look beyond the matched nodes, at uses or known bits, so isel may answer them otherwise on the right nodes.
_FAR_SIGHTED = CODE_CHECKS | {
    Op.CHECK_FOLDABLE_CHAIN_NODE,
    Op.EMIT_MERGE_INPUT_CHAINS,
    Op.CHECK_AND_IMM,
    Op.CHECK_OR_IMM,
}
_CHANGED = Unknown("hand-written code has changed the nodes, and the log does not show how")


class GuidedInterpreter(Interpreter):
    """isel answers each check first. Where it cannot, or answers otherwise, the log's outcome counts.

    The log names only the checks that failed. A match reaches no check twice, so every other one that it reaches held.
    """

    def __init__(self, checks: Checks, root: Node, logged: LoggedMatch, listener: Listener | None) -> None:
        super().__init__(checks.context, checks, root, listener)
        self.replayed: list[events.Replayed] = []
        self.has_other_nodes = False  # than LLVM had. From then on, only the log answers
        self._failed = {move.offset for move in logged.moves if move.kind != SWITCHED}
        self._cases = {move.offset: move.target for move in logged.moves if move.kind == SWITCHED}
        first, reached = self._steps[0], logged.first_offset
        if first.op is Op.SWITCH_OPCODE and reached:  # LLVM jumps into this one, and does not always say so
            self._cases[0] = first.targets[bisect_right(first.targets, reached) - 1]

    def answer(self, step: Step) -> Answer:
        holds = step.offset not in self._failed
        own = _CHANGED if self.has_other_nodes else super().answer(step)
        if own is not holds:
            self._overrule(step, holds, own)
        return holds

    def case(self, switch: Step) -> Label:
        target = self._cases.get(switch.offset)
        label = next((label for label, position in switch.cases.items() if position == target), None)
        own = _CHANGED if self.has_other_nodes else super().case(switch)
        if own != label:
            self._overrule(switch, label is not None, own if isinstance(own, Unknown) else False)
        return label

    def _overrule(self, step: Step, holds: bool, own: Answer) -> None:
        if not isinstance(own, Unknown) and step.op not in _FAR_SIGHTED:
            self.has_other_nodes, own = True, _CHANGED
        if step.op.role in (Role.CHECK, Role.SWITCH) or not holds:
            subject = None if self.has_other_nodes else self._subject(step)
            unknown = own if isinstance(own, Unknown) else None
            self.replayed.append(events.Replayed(step, subject[-1] if subject else None, holds, unknown))
            self._report(self.replayed[-1])

    def _subject(self, step: Step) -> Stack | None:
        return (placeholder(),) if self.has_other_nodes else super()._subject(step)

    def _mismatch(self, step: Step) -> Mismatch | None:
        if self.replayed and self.replayed[-1].step is step:
            return Mismatch(self.replayed[-1].subject, "", "")
        return super()._mismatch(step)
