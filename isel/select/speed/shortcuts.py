"""Shortcuts through the table, for the kinds of node that are selected again and again.

Nodes of one *kind* have the same opcode, type, number of operands and intrinsic number, so most steps come out alike
for all of them. A shortcut keeps only the questions that are left, each linked by its answers to the next:

    add, i32, 2 operands:   is operand 1 a Constant?   yes: the rule for ADDri   no: the rule for ADDrr

It gives no step a meaning of its own: `Site` says where moves and records lead, and `Checks` answers the questions.
Whatever is unknown or rare, and a node that nothing matches, is left to the interpreter.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from operator import attrgetter, itemgetter
from typing import TypeAlias

from isel.cxx.values import Unknown
from isel.dag.nodes import INTRINSICS, Node, Value
from isel.select.matcher.chains import own_chain
from isel.select.matcher.checks import Checks, Stack
from isel.select.matcher.match import NOT_BUILT, Match
from isel.select.vocabulary import intrinsic_number
from isel.table.rules import Path, Rule, Site, intrinsic_operand
from isel.table.steps import CHECK_OF_SWITCH, CHECKS, CURRENT, Op, Role, Step, is_fixed_type

_Alternatives: TypeAlias = "tuple[Site, _Alternatives] | None"  # those that are left to try, the next one first
_Given: TypeAlias = dict[int, list[Value]]  # the values that each check has handed on, by the position after it
_Test: TypeAlias = Callable[[Step, Value], object]
_FIELDS = {Op.CHECK_OPCODE: attrgetter("node.opcode"), Op.CHECK_TYPE: attrgetter("type")}


class _Question:
    """A step whose outcome varies within a kind. What follows an outcome is worked out when that first occurs."""

    __slots__ = ("following", "goes_by", "others", "otherwise", "path", "site", "step", "test")

    def __init__(self, site: Site, step: Step, path: Path, test: _Test | None, otherwise: _Alternatives) -> None:
        self.site = site
        self.step = step
        self.path = path
        self.test = test  # None for a check that needs more than the value at `path`
        self.others = [site.slot(slot) for slot in step.slots] if step.op in CHECKS else []
        self.otherwise = otherwise
        # Where one field of the value settles the outcome, `following` goes by that, and `test` runs once for each.
        self.goes_by = _FIELDS.get(CHECK_OF_SWITCH.get(step.op, step.op)) if _has_fixed_types(step) else None
        self.following: dict[object, _Next] = {}


class _Winner:
    """The end of a shortcut: a rule whose checks have all held."""

    def __init__(self, position: int, rule: Rule) -> None:
        self._position = position
        self._plan = rule.actions
        self._slots = rule.slots
        # Where no slot lies deeper than the root's operands, one call picks them all out of `(NOT_BUILT, root, ...)`.
        is_shallow = all(len(path or ()) < 2 for path in rule.slots)
        places = [0 if path is None else 2 + path[0] if path else 1 for path in rule.slots]
        self._pick = itemgetter(*places) if is_shallow and len(places) > 1 else None
        self._takers = [(it, path) for it, path in rule.steps if it.op.role is Role.RECORD and it.op is not Op.RECORD]
        self._complex = [check.step for check in rule.checks if check.op is Op.CHECK_COMPLEX_PAT]
        merges = [check for check in rule.checks if check.op is Op.EMIT_MERGE_INPUT_CHAINS]
        self._merges = [(merge.step.next, merge.others) for merge in merges]

    def match(self, root: Node, given: _Given) -> Match | None:
        match = Match()
        match.position = self._position
        match.plan = self._plan
        match.slots = self._pick((NOT_BUILT, root, *root.operands)) if self._pick else _values_at(root, self._slots)
        for step, path in self._takers:
            if match.take_from(_value_at(root, path).node if path else root, step) is not True:
                return None
        for step in self._complex:
            operands, slots = given[step.next], match.slots
            match.slots = (*slots[: step.recorded], *operands, *slots[step.recorded + len(operands) :])
        for position, chained in self._merges:
            if position in given:
                match.chained, match.chains = tuple(_values_at(root, chained)), given[position]
            else:  # the root's chain alone, which was not asked about
                match.chained, match.chains = (root,), own_chain(root)
        return match


class _NoWay:
    """The end of a shortcut that leaves the node to the interpreter."""

    def match(self, root: Node, given: _Given) -> None:
        return None


_Next: TypeAlias = _Question | _Winner | _NoWay
_NO_WAY = _NoWay()


class Shortcuts:
    matches_before_use = 4  # of one kind; a shortcut costs about as much to make as so many runs of the interpreter

    def __init__(self, checks: Checks) -> None:
        self._checks = checks
        self._steps = checks.context.table.steps
        self._counts: dict[Hashable, int] = {}
        self._starts: dict[Hashable, _Next] = {}
        self._scopes: dict[int, _Alternatives] = {}
        self._questions: dict[tuple[Hashable, int], _Question] = {}  # by kind and position, so that ways rejoin

    def match(self, root: Node) -> Match | None:
        """What the interpreter would find for a node of a complete DAG, or None."""
        kind: Hashable = root.opcode, root.type, len(root.operands)
        if root.opcode in INTRINSICS:
            kind = kind, (number := intrinsic_number(root)) and number.value
        at = self._starts.get(kind) or self._start(kind, root)
        given: _Given = {}
        while type(at) is _Question:
            value: Value = root
            try:
                for child in at.path:
                    value = value.node.operands[child]
            except IndexError:
                seen: object = None
            else:
                if at.goes_by is not None:
                    seen = at.goes_by(value)
                else:
                    seen = at.test(at.step, value) if at.test else self._evaluate(at, root, given)
            at = at.following.get(seen) or self._extend(kind, root, at, seen)
        return at.match(root, given)  # type: ignore[union-attr]

    def _evaluate(self, question: _Question, root: Node, given: _Given) -> object:
        step = question.step
        stack: Stack = (root,)
        for child in question.path:
            stack += (stack[-1].node.operands[child],)
        outcome = self._checks.evaluate(step, stack, _values_at(root, question.others))
        if isinstance(outcome, list):
            given[step.next] = outcome
            return True
        return outcome

    # Making them. `root` is any node of the kind.

    def _start(self, kind: Hashable, root: Node) -> _Next:
        self._counts[kind] = self._counts.get(kind, 0) + 1
        if self._counts[kind] > self.matches_before_use:
            self._starts[kind] = self._first_question(kind, root, (Site(), None))
        return self._starts.get(kind, _NO_WAY)

    def _extend(self, kind: Hashable, root: Node, question: _Question, seen: object) -> _Next:
        outcome = self._ask(question, root) if question.goes_by and seen is not None else seen
        if isinstance(outcome, Unknown):
            return _NO_WAY
        question.following[seen] = self._first_question(kind, root, _after(question, outcome))
        return question.following[seen]

    def _first_question(self, kind: Hashable, root: Node, pending: _Alternatives) -> _Next:
        """Go through the table as far as the kind alone decides."""
        while pending is not None:
            site, pending = pending
            step = self._steps[site.position]
            if step.op.role is Role.FINISH:
                return _Winner(site.position, site.rule(step))
            if step.op is Op.SCOPE:
                pending = self._enter(site, step, pending)
                continue
            question = self._question(site, step, pending)
            if None in question.others:
                break  # it reads a value that is not in the DAG
            if not _is_alike_for_the_kind(question, root):
                return self._questions.setdefault((kind, site.position), question)
            pending = _after(question, self._ask(question, root))
        return _NO_WAY

    def _enter(self, site: Site, scope: Step, pending: _Alternatives) -> _Alternatives:
        """All kinds share the result, since a scope can have thousands of alternatives."""
        if site.position not in self._scopes:
            for alternative in reversed(site.inside(scope)):
                pending = alternative, pending
            self._scopes[site.position] = pending
        return self._scopes[site.position]

    def _ask(self, question: _Question, root: Node) -> object:
        if any(child >= len(root.operands) for child in question.path[:1]):
            return None
        test = question.test
        return test(question.step, _value_at(root, question.path)) if test else self._evaluate(question, root, {})

    def _question(self, site: Site, step: Step, otherwise: _Alternatives) -> _Question:
        path = site.subject(step)
        if step.op.role in (Role.CHECK, Role.SWITCH):
            return _Question(site, step, path, self._checks.of_one_value.get(step.op), otherwise)
        if step.op is Op.RECORD and max(step.slots) != CURRENT:
            path = (*path, max(step.slots))
        elif step.op not in (Op.MOVE_CHILD, Op.MOVE_SIBLING):
            path = ()
        return _Question(site, step, path, _is_there, otherwise)


def _is_there(step: Step, value: Value) -> bool:
    """All that a step asks which is no check or switch."""
    return True


def _has_fixed_types(step: Step) -> bool:
    return all(map(is_fixed_type, map(str, step.cases) if step.op is Op.SWITCH_TYPE else step.types))


def _is_alike_for_the_kind(question: _Question, root: Node) -> bool:
    step, path = question.step, question.path
    if question.test is _is_there:
        return len(path) <= 1
    op = CHECK_OF_SWITCH.get(step.op, step.op)
    if op is Op.EMIT_MERGE_INPUT_CHAINS:
        return question.others == [()]
    if op is Op.CHECK_INTEGER:
        return path == (intrinsic_operand(root.opcode),) and intrinsic_number(root) is not None
    if op is Op.CHECK_TYPE:
        return not path and _has_fixed_types(step)
    return op is Op.CHECK_OPCODE and not path


def _after(question: _Question, outcome: object) -> _Alternatives:
    site, step, otherwise = question.site, question.step, question.otherwise
    if step.op.role is not Role.SWITCH:
        return (site.after(step), otherwise) if outcome is True else otherwise
    return (site.into(step, step.cases[outcome], outcome), otherwise) if isinstance(outcome, (str, int)) else otherwise


def _value_at(value: Value, path: Path) -> Value:
    for child in path:
        value = value.node.operands[child]
    return value


def _values_at(root: Value, paths: Sequence[Path | None]) -> list[Value]:
    values = []
    for path in paths:
        value = NOT_BUILT if path is None else root
        for child in path or ():
            value = value.node.operands[child]
        values.append(value)
    return values
