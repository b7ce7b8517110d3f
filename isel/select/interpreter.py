"""The reference interpreter: runs a table's steps on one node, in LLVM's order, and finds the pattern that wins.

It changes nothing. The steps that build a result are only collected, for `isel.select.builder`. So when a check is
unknown, both answers can be followed: the node is decided if every pattern that might win builds the same thing.
Two unknown checks are taken to be independent, so it errs toward "undecided".
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from isel.cxx.values import Unknown
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import UNKNOWN, Node, Value
from isel.select import events
from isel.select.builder import BUILDING, Match
from isel.select.chains import fold_obstacle, input_chains
from isel.select.checks import Answer, Checks, case_for, not_shown, placeholder
from isel.select.context import Context
from isel.select.events import Failure, Listener, Mismatch
from isel.support.valuetypes import GLUE
from isel.table.steps import CURRENT, FAST_CHECKS, FINISHING, NOWHERE, SWITCHES, Op, Step

# A value, and the path to its parent; the root's is None.
_Path: TypeAlias = "tuple[Value, _Path | None]"

_NOT_BUILT: _Path = (placeholder(), None)


class _Found(NamedTuple):
    """What has been gathered on the way to a step, besides the slots."""

    memory: tuple[MemoryOperand, ...] = ()
    glue: Value | None = None
    chained: Sequence[Value] = ()
    chains: Sequence[Value] | None = None
    doubts: tuple[Unknown, ...] = ()


class _Frame(NamedTuple):
    """A scope, or a switch on an unknown value, and the state to try its next alternative in."""

    step: Step
    alternative: int
    path: _Path
    slot_count: int
    plan_length: int
    found: _Found


class Interpreter:
    """One run, on one node."""

    def __init__(self, context: Context, checks: Checks, root: Node, listener: Listener | None) -> None:
        self._context = context
        self._checks = checks
        self._steps = context.table.steps
        self._root = root
        self._listener = listener
        self._path: _Path = (root, None)
        self._slots: list[_Path] = []
        self._plan: list[Step] = []
        self._found = _Found()
        self._frames: list[_Frame] = []
        self._obstacle = ""  # why the last check on chains failed

    def run(self) -> Match | Failure:
        candidate: Match | None = None  # the best pattern that fits if some unknown checks hold
        doubts: tuple[Unknown, ...] = ()
        position = self._start()
        while (match := self._next_match(position)) is not None:
            if candidate is not None and match.outcome() != candidate.outcome():
                return self._undecided(doubts, candidate, match)
            if not self._found.doubts:
                return match
            candidate, doubts = candidate or match, doubts + self._found.doubts
            position = self._back_track()
        if candidate is not None:
            return self._undecided(doubts, candidate)
        return Failure(events.NO_MATCH, self._root, "no pattern matches it")

    def _undecided(self, doubts: Sequence[Unknown], *candidates: Match) -> Failure:
        distinct = {doubt.reason: doubt for doubt in doubts}
        finishes = tuple(match.plan[-1] for match in candidates)
        return Failure(events.UNDECIDED, self._root, "; ".join(distinct), "", tuple(distinct.values()), finishes)

    def _start(self) -> int:
        first = self._steps[0]
        is_indexed = first.op == Op.SWITCH_OPCODE and first.child == CURRENT
        position = first.cases.get(self._root.opcode, 0) if is_indexed else 0
        if self._listener:
            self._listener(events.TableStarted(self._root, position, self._steps[position].offset))
        return position

    def _next_match(self, position: int) -> Match | None:
        steps = self._steps
        while position != NOWHERE:
            step = steps[position]
            op = step.op
            if op in FINISHING:
                slots = [value for value, _ in self._slots]
                return Match(position, [*self._plan, step], slots, *self._found[:4])
            if op == Op.SCOPE:
                following = self._enter_scope(step)
            elif op in SWITCHES:
                following = self._switch(step, position)
            elif op in BUILDING:
                self._plan.append(step)
                following = step.next
                self._slots += [_NOT_BUILT] * (steps[following].recorded - len(self._slots))
            else:
                following = step.next if self._holds(step, position) else NOWHERE
            if following == NOWHERE:
                if self._listener:
                    self._listener(events.Failed(step, position, None if op == Op.SCOPE else self._mismatch(step)))
                following = self._back_track()
            position = following
        return None

    def _enter_scope(self, scope: Step) -> int:
        listener = self._listener
        for index, position in enumerate(scope.targets):
            first = self._steps[position]
            answer = self._answer(first) if first.op in FAST_CHECKS else None
            if answer is False:
                if listener:
                    listener(events.Skipped(first, position, self._mismatch(first), self._end_of(scope, index)))
                continue
            self._push(scope, index)
            if listener:
                listener(events.Entered(scope, index, position))
            if isinstance(answer, Unknown):
                self._assume(first, position, answer)
            return position if answer is None else first.next
        return NOWHERE

    def _push(self, step: Step, index: int) -> None:
        self._frames.append(_Frame(step, index, self._path, len(self._slots), len(self._plan), self._found))

    def _back_track(self) -> int:
        """Where the next alternative starts. LLVM does not look ahead at its first check here."""
        while self._frames:
            step, index, self._path, slot_count, plan_length, self._found = self._frames.pop()
            del self._slots[slot_count:], self._plan[plan_length:]
            if self._listener and step.op == Op.SCOPE:
                self._listener(events.Resumed(step, index, self._end_of(step, index)))
            if index + 1 < len(step.targets):
                self._push(step, index + 1)
                if self._listener:
                    self._listener(events.Entered(step, index + 1, step.targets[index + 1]))
                return step.targets[index + 1]
        return NOWHERE

    def _end_of(self, scope: Step, index: int) -> int:
        if index < len(scope.ends):
            return scope.ends[index]
        return self._steps[scope.targets[index + 1]].offset if index + 1 < len(scope.targets) else scope.offset

    def _switch(self, step: Step, position: int) -> int:
        subject = self._child(step.child)
        label = None if subject is None else case_for(step, subject[0], self._context.pointer_type)
        if subject is None or label is None or not step.targets:
            return NOWHERE
        if isinstance(label, Unknown):
            self._assume(step, position, label)
            self._push(step, 0)
            if self._listener:
                self._listener(events.Entered(step, 0, step.targets[0]))
            return step.targets[0]
        target = step.cases[label]
        if self._listener:
            self._listener(events.Switched(step, label, target, self._steps[target].offset, subject[0]))
        return target

    def _assume(self, step: Step, position: int, unknown: Unknown) -> None:
        self._found = self._found._replace(doubts=(*self._found.doubts, unknown))
        if self._listener:
            subject = self._subject(step)
            self._listener(events.Assumed(step, position, subject and subject[0], unknown))

    def _holds(self, step: Step, position: int) -> bool:
        answer = self._answer(step)
        if isinstance(answer, Unknown):
            self._assume(step, position, answer)
            return True
        return answer

    def _child(self, number: int, path: _Path | None = None) -> _Path | None:
        path = path or self._path
        if number == CURRENT:
            return path
        node = path[0].node
        if number < len(node.operands):
            return node.operands[number], path
        return (placeholder(), path) if node.opcode == UNKNOWN else None

    def _subject(self, step: Step) -> _Path | None:
        if step.op == Op.CHECK_COMPLEX_PAT:
            return self._slots[step.slots[0]]
        return self._child(step.child, self._path[1] if step.op == Op.MOVE_SIBLING else None)

    def _answer(self, step: Step) -> Answer:
        """Run a step that neither branches nor builds."""
        op = step.op
        subject = self._subject(step)
        if subject is None:
            return False
        value, parent = subject
        if check := self._checks.by_op.get(op):
            return check(step, value)
        match op:
            case Op.RECORD:
                for child in step.slots:
                    if (path := self._child(child)) is None:
                        return False
                    self._slots.append(path)
            case Op.MOVE_CHILD | Op.MOVE_SIBLING:
                self._path = subject
            case Op.MOVE_PARENT:
                self._path = parent or subject
            case Op.RECORD_MEMREF:
                self._found = self._found._replace(memory=self._found.memory + value.node.memory_operands[:1])
            case Op.CAPTURE_GLUE_INPUT:
                if value.node.operands and value.node.operands[-1].type == GLUE:
                    self._found = self._found._replace(glue=value.node.operands[-1])
            case Op.CAPTURE_DEACTIVATION_SYMBOL:
                if any(operand.node.opcode == "ISD::DEACTIVATION_SYMBOL" for operand in value.node.operands):
                    return Unknown("deactivation symbols are not modelled")
            case Op.CHECK_SAME:
                other = self._slots[step.slots[0]][0]
                return not_shown(value) if UNKNOWN in (value.label, other.label) else value is other
            case Op.CHECK_PREDICATE_WITH_OPERANDS:
                return self._checks.node_predicate(step.value, value, [self._slots[slot][0] for slot in step.slots])
            case Op.CHECK_COMPLEX_PAT:
                return self._complex_pattern(step, value, parent)
            case Op.CHECK_FOLDABLE_CHAIN_NODE:
                return self._is_foldable()
            case Op.EMIT_MERGE_INPUT_CHAINS:
                return self._merge_chains(step)
        return True

    def _complex_pattern(self, step: Step, value: Value, parent: _Path | None) -> Answer:
        operands = self._checks.complex_pattern(step.value, value, parent[0].node if parent else None)
        if operands is None:
            return False
        if isinstance(operands, Unknown):
            self._slots += [(placeholder(), None) for _ in range(len(self._slots), self._steps[step.next].recorded)]
            return operands
        self._slots += [(operand, None) for operand in operands]
        return True

    def _is_foldable(self) -> Answer:
        stack = []
        path: _Path | None = self._path
        while path is not None:
            stack.append(path[0])
            path = path[1]
        obstacle = fold_obstacle(self._context, stack[::-1])
        if isinstance(obstacle, Unknown):
            return obstacle
        self._obstacle = obstacle
        return not obstacle

    def _merge_chains(self, step: Step) -> Answer:
        chained = [self._slots[slot][0] for slot in step.slots]
        chains = input_chains(self._context, self._root, chained)
        if isinstance(chains, str):
            self._obstacle = chains
            return False
        self._found = self._found._replace(chained=chained, chains=chains if isinstance(chains, list) else ())
        return chains if isinstance(chains, Unknown) else True

    def _mismatch(self, step: Step) -> Mismatch:
        from isel.select.mismatch import describe

        if step.op == Op.CHECK_FOLDABLE_CHAIN_NODE:
            return Mismatch(self._path[0], "a node that can be folded", self._obstacle)
        if step.op == Op.EMIT_MERGE_INPUT_CHAINS:
            return Mismatch(None, "chains that can be merged", self._obstacle)
        subject = None if step.op == Op.RECORD else self._subject(step)
        if subject is None:
            owner = (self._path[1] if step.op == Op.MOVE_SIBLING else None) or self._path
            return describe(self._context, step, None, owner[0].node, ())
        slots = [self._slots[slot][0] for slot in step.slots]
        return describe(self._context, step, subject[0], subject[1][0].node if subject[1] else None, slots)
