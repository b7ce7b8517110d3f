"""Holds one rule against one DAG node, and says which checks do not hold.

Unlike the interpreter it goes on after a failure, so that the rules can be ranked by how near they come.
"""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType

from isel.cxx.values import Unknown, UnknownError
from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.matcher.checks import Checks, Stack
from isel.support.tuples import NamedTuple
from isel.table.pattern_text import operand_name
from isel.table.rules import Check, Path, Rule
from isel.table.steps import CODE_CHECKS, Op
from isel.tools.trace.collect import value_at

NOTHING_SETTLED: Mapping[int, bool] = MappingProxyType({})


class Objection(NamedTuple):
    """A check that is false or unknown."""

    check: Check
    doubt: Unknown | None = None  # None if it is false


class Comparison(NamedTuple):
    rule: Rule
    objections: tuple[Objection, ...]

    @property
    def failures(self) -> list[Check]:
        return [check for check, doubt in self.objections if doubt is None]

    @property
    def doubts(self) -> list[Unknown]:
        return [doubt for _, doubt in self.objections if doubt is not None]

    def fails_only(self, *ops: Op) -> bool:
        return all(check.op in ops for check in self.failures)


class Comparer:
    """For one node, in a context whose block has been started. With no node, only pattern predicates are looked at.

    `settled` holds what LLVM's own log says of the C++ checks at some offsets, which overrides our evaluation.
    """

    def __init__(
        self,
        context: Context,
        root: Node | None,
        settled: Mapping[int, bool] = NOTHING_SETTLED,
        checks: Checks | None = None,
    ) -> None:
        self.context = context
        self.root = root
        self.checks = checks or Checks(context)
        self._settled = settled
        self._outcomes: dict[object, bool | Unknown] = {}

    def compare(self, rule: Rule) -> Comparison:
        objections: list[Objection] = []
        mismatched: list[Path] = []  # where the DAG has another operation: nothing at or below it is worth testing
        for check in rule.checks:
            paths = [check.path, *filter(None, check.others)]
            is_moot = any(path[: len(above)] == above for above in mismatched for path in paths)
            if is_moot and check.op is not Op.CHECK_PATTERN_PREDICATE:
                continue
            outcome = self.outcome(check)
            if outcome is not True:
                objections.append(Objection(check, None if outcome is False else outcome))
                if check.op is Op.CHECK_OPCODE:
                    mismatched.append(check.path)
        return Comparison(rule, tuple(objections))

    def outcome(self, check: Check) -> bool | Unknown:
        if check.op in CODE_CHECKS and check.step.offset in self._settled:
            return self._settled[check.step.offset]
        key = check[:4], check.step.value
        if key not in self._outcomes:
            try:
                self._outcomes[key] = self._evaluate(check)
            except UnknownError as fault:
                self._outcomes[key] = fault.unknown
        return self._outcomes[key]

    def depends_on_settings(self, check: Check) -> bool:
        """False only of a node predicate that asks nothing of the subtarget, the options or a hook."""
        value = None if self.root is None else value_at(self.root, check.path)
        if check.op is not Op.CHECK_PREDICATE or value is None:
            return True
        predicate = self.context.table.node_predicates[int(check.wanted)]
        queries = self.context.cxx.reads(predicate.code, value)
        return predicate.name in self.context.hooks.predicates or not all(map(str.isupper, queries))  # constants

    def obstacle(self, check: Check) -> str:
        """What stops a fold or a merge of chains, in words."""
        return self.checks.obstacle(check.test, self.stack(check.path), self._values(check.others))

    def stack(self, path: Path) -> Stack:
        """The way from the root to a value."""
        return tuple(self._values([path[:end] for end in range(len(path) + 1)]))

    def _evaluate(self, check: Check) -> bool | Unknown:
        if self.root is None:
            return self.checks.condition(int(check.wanted)) if check.op is Op.CHECK_PATTERN_PREDICATE else True
        if value_at(self.root, check.path) is None:
            return _not_shown(check.path) if self.context.dag.is_partial else False
        outcome = self.checks.evaluate(check.test, self.stack(check.path), self._values(check.others))
        return True if isinstance(outcome, list) else outcome

    def _values(self, paths: tuple[Path | None, ...] | list[Path]) -> list[Value]:
        assert self.root is not None
        values = []
        for path in paths:
            if path is None:
                raise UnknownError("it depends on what a complex pattern gives")
            if (value := value_at(self.root, path)) is None:
                raise UnknownError(_not_shown(path))
            values.append(value)
        return values


def _not_shown(path: Path) -> Unknown:
    return Unknown(f"{operand_name(path)} is not shown")
