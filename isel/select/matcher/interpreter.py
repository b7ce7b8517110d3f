"""Runs a table on one node, as LLVM's `SelectCodeCommon` does, and finds the pattern that wins.

The table is a decision tree, with the best patterns first. The interpreter walks it with a *current value*, which
starts at the node to select, the *root*. For `(add $a, imm:$b)` the steps are:

    switch-opcode                 go to the case for ISD::ADD
      scope                       try each alternative in turn; this is one of them:
        record child 0            slot 0 is $a
        record child 1            slot 1 is $b
        move-child 1              $b becomes the current value
        check-opcode Constant     if this fails, go back to the scope and try its next alternative
        move-parent
        convert-to-target #1      slot 2 is $b as an immediate
        morph-node ADDri #0 #2    the pattern has won

Unlike LLVM's, this interpreter changes nothing: it only collects the steps that build the result, for `builder`. So
when a check is unknown it can follow both answers, and the node is decided if every pattern that might win builds the
same thing. Two unknown checks are taken to be independent, which errs toward "undecided".
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import assert_never

from isel.cxx.values import Unknown
from isel.dag.nodes import UNKNOWN, Node, Value
from isel.select import events
from isel.select.context import Context
from isel.select.events import Failure, Listener, Mismatch
from isel.select.matcher import mismatch
from isel.select.matcher.checks import Answer, Checks, Label, Stack, placeholder
from isel.select.matcher.match import NOT_BUILT, Match
from isel.support.tuples import NamedTuple
from isel.table.steps import CURRENT, FAST_CHECKS, NOWHERE, Op, Role, Step, UnhandledStepError

# Looking up a member of an enumeration is slow.
_CHECK, _MOVE, _MERGE, _COMPLEX = Role.CHECK, Role.MOVE, Op.EMIT_MERGE_INPUT_CHAINS, Op.CHECK_COMPLEX_PAT


class _Frame(NamedTuple):
    """A scope that has been entered, and the state in which to try its next alternative."""

    scope: Step  # or a switch on an unknown value, whose cases are all tried
    alternative: int
    stack: Stack
    slots: tuple[Stack, ...]
    match: Match


class Interpreter:
    """One run, on one node. Every decision goes through `answer` or `case`, which a subclass may take elsewhere."""

    def __init__(self, context: Context, checks: Checks, root: Node, listener: Listener | None) -> None:
        self._context = context
        self._checks = checks
        self._steps = context.table.steps
        self._root = root
        self._is_watched = listener is not None
        self._report: Listener = listener or (lambda event: None)
        self._frames: list[_Frame] = []
        # The state that back-tracking restores:
        self._stack: Stack = (root,)  # the current value is the last
        self._slots: tuple[Stack, ...] = ()  # each recorded value, with the way to it
        self._match = Match()

    def run(self) -> Match | Failure:
        doubtful: Match | None = None  # the best pattern that fits if some unknown checks hold
        doubts: tuple[Unknown, ...] = ()
        position = self._start()
        while (match := self._next_match(position)) is not None:
            if doubtful is not None and match.outcome() != doubtful.outcome():
                return self._undecided(doubts, doubtful, match)
            if not match.doubts:
                return match
            doubtful, doubts = doubtful or match, doubts + match.doubts
            position = self._back_track()
        if doubtful is not None:
            return self._undecided(doubts, doubtful)
        return Failure(events.NO_MATCH, self._root, "no pattern matches it")

    def _undecided(self, doubts: Sequence[Unknown], *candidates: Match) -> Failure:
        distinct = {doubt.reason: doubt for doubt in doubts}
        finishes = tuple(match.plan[-1] for match in candidates)
        return Failure(events.UNDECIDED, self._root, "; ".join(distinct), "", tuple(distinct.values()), finishes)

    # Going from step to step. Each method gives the position that follows, or NOWHERE if its step fails.

    def _start(self) -> int:
        """LLVM has an index of the outermost switch, and starts inside the case for the root's opcode."""
        self._context.table.cover(self._root.opcode)
        first, position = self._steps[0], 0
        if first.op is Op.SWITCH_OPCODE and first.child == CURRENT and isinstance(opcode := self.case(first), str):
            position = first.cases[opcode]
        self._report(events.TableStarted(self._root, position, self._steps[position].offset))
        return position

    def _next_match(self, position: int) -> Match | None:
        while position != NOWHERE:
            step = self._steps[position]
            match step.op.role:
                case Role.CHECK | Role.MOVE | Role.RECORD:
                    following = self._go_past(step, position, self.answer(step))
                case Role.SCOPE:
                    following = self._enter_scope(step)
                case Role.SWITCH:
                    following = self._switch(step, position)
                case Role.BUILD:
                    self._match.plan += (step,)
                    following = self._go_past(step, position, True)
                case Role.FINISH:
                    return self._finish(step, position)
                case Role.NOTHING:
                    following = step.next
                case other:
                    assert_never(other)
            if following == NOWHERE:
                if self._is_watched:
                    self._report(events.Failed(step, position, self._mismatch(step)))
                following = self._back_track()
            position = following
        return None

    def _go_past(self, step: Step, position: int, answer: Answer) -> int:
        if answer is False:
            return NOWHERE
        if isinstance(answer, Unknown):
            self._assume(step, position, answer)
        # What is not built yet, or comes from a complex pattern that is unknown, still takes up its slots.
        for _ in range(len(self._slots), self._steps[step.next].recorded):
            self._slots += ((NOT_BUILT if step.op.role is Role.BUILD else placeholder(),),)
        return step.next

    def _enter_scope(self, scope: Step, start: int = 0) -> int:
        """Start the first alternative that its first check does not rule out."""
        targets = scope.targets
        for alternative in range(start, len(targets)):
            first = self._steps[position := targets[alternative]]
            answer = self.answer(first) if first.op in FAST_CHECKS else None
            if answer is not False:
                self._enter(scope, alternative)
                return position if answer is None else self._go_past(first, position, answer)
            if self._is_watched and (why := self._mismatch(first)):
                self._report(events.Skipped(first, position, why, self._end_of(scope, alternative)))
        return NOWHERE

    def _enter(self, scope: Step, alternative: int) -> int:
        self._frames.append(_Frame(scope, alternative, self._stack, self._slots, self._match.copy()))
        if self._is_watched:
            self._report(events.Entered(scope, alternative, scope.targets[alternative]))
        return scope.targets[alternative]

    def _back_track(self) -> int:
        """Go to the next alternative of the innermost scope that has one."""
        while self._frames:
            scope, alternative, self._stack, self._slots, self._match = self._frames.pop()
            if scope.op is Op.SCOPE and not self._is_watched:  # LLVM does not skip ahead here, so a trace must not
                if (position := self._enter_scope(scope, alternative + 1)) != NOWHERE:
                    return position
                continue
            if scope.op is Op.SCOPE:
                self._report(events.Resumed(scope, alternative, self._end_of(scope, alternative)))
            if alternative + 1 < len(scope.targets):
                return self._enter(scope, alternative + 1)
        return NOWHERE

    def _switch(self, switch: Step, position: int) -> int:
        label, subject = self.case(switch), self._subject(switch)
        if label is None or subject is None or not switch.targets:
            return NOWHERE
        if isinstance(label, Unknown):
            self._assume(switch, position, label)
            return self._enter(switch, 0)
        target = switch.cases[label]
        self._report(events.Switched(switch, label, target, self._steps[target].offset, subject[-1]))
        return target

    def _assume(self, step: Step, position: int, unknown: Unknown) -> None:
        self._match.doubts += (unknown,)
        subject = self._subject(step)
        self._report(events.Assumed(step, position, subject[-1] if subject else None, unknown))

    def _finish(self, step: Step, position: int) -> Match:
        match = self._match
        match.position, match.plan, match.slots = position, (*match.plan, step), [slot[-1] for slot in self._slots]
        return match

    # Looking at the DAG.

    def case(self, switch: Step) -> Label:
        """The label of the case that fits, or None if none does."""
        subject = self._subject(switch)
        return None if subject is None else self._checks.case(switch, subject[-1])

    def answer(self, step: Step) -> Answer:
        """Run a check, a move or a record. Each is false if the operand that it needs is not there."""
        subject = self._subject(step)
        if subject is None:
            return False
        if step.op.role is _CHECK:
            return self._check(step, subject)
        if step.op.role is _MOVE:
            self._stack = subject
            return True
        return self._record(step.slots) if step.op is Op.RECORD else self._match.take_from(subject[-1].node, step)

    def _check(self, step: Step, subject: Stack) -> Answer:
        others = self._values_in(step.slots) if step.slots else ()
        outcome = self._checks.evaluate(step, subject, others)
        if step.op is _MERGE:
            self._match.chained, self._match.chains = tuple(others), outcome if isinstance(outcome, list) else ()
        elif isinstance(outcome, list):  # the operands that a complex pattern found
            self._slots += tuple((operand,) for operand in outcome)
        return True if isinstance(outcome, list) else outcome

    def _record(self, children: Sequence[int]) -> bool:
        for child in children:
            if (recorded := _down(self._stack, child)) is None:
                return False
            self._slots += (recorded,)
        return True

    def _subject(self, step: Step) -> Stack | None:
        """The value that a step looks at or moves to."""
        if step.op is _COMPLEX:
            return self._slots[step.slots[0]]
        return _down(self._starting_point(step), step.child)

    def _starting_point(self, step: Step) -> Stack:
        if step.op.role is not _MOVE or step.op is Op.MOVE_CHILD:
            return self._stack
        if step.op in (Op.MOVE_PARENT, Op.MOVE_SIBLING):
            return self._stack[:-1]
        raise UnhandledStepError(step)

    def _values_in(self, slots: Sequence[int]) -> list[Value]:
        return [self._slots[slot][-1] for slot in slots]

    # For the listener.

    def _mismatch(self, step: Step) -> Mismatch | None:
        """Why a step has failed."""
        if step.op is Op.SCOPE:
            return None
        subject = None if step.op is Op.RECORD else self._subject(step)
        if subject is None:
            return mismatch.missing_operand(step, self._starting_point(step)[-1].node)
        return mismatch.describe(self._checks, step, subject, self._values_in(step.slots))

    def _end_of(self, scope: Step, alternative: int) -> int:
        """The offset that LLVM's log says it continues at. The compact encoding has only starts."""
        if alternative < len(scope.ends):
            return scope.ends[alternative]
        following = scope.targets[alternative + 1 : alternative + 2]
        return self._steps[following[0]].offset if following else scope.offset


def _down(stack: Stack, child: int) -> Stack | None:
    """The way to an operand of the last value. A node that a pasted tree leaves out may have any."""
    if child == CURRENT:
        return stack
    node = stack[-1].node
    if child < len(node.operands):
        return (*stack, node.operands[child])
    return (*stack, placeholder()) if node.opcode == UNKNOWN else None
