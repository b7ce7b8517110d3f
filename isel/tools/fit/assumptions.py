"""Decides a match in spite of C++ that isel cannot run, by assuming each outcome and keeping a list of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.cxx.values import Unknown
from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.matcher.checks import Answer, Checks
from isel.support.tuples import NamedTuple


class Assumption(NamedTuple):
    check: str  # a complex pattern's function, a fragment's name, or the C++ of a pattern predicate
    node: str  # the value that it is asked of, as the dump prints it; empty for a pattern predicate
    holds: bool

    def __str__(self) -> str:
        return f"{self.check} on {self.node}" if self.node else self.check


class AssumingChecks(Checks):
    """For any number of matches on one subtarget, each of which begins with `assume`."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        fragments = *self._table.fragments, *self._table.node_predicates, *self._table.operand_predicates
        self._codes = {fragment.name: fragment.code for fragment in fragments}
        self._names: dict[str, str] = {}
        self.assume()

    def name_after(self, fragments: Iterable[str]) -> None:
        """Fragments with equal code are one check. Call it by these names, which the reader will see in a pattern."""
        self._names |= {self._codes[name]: name for name in fragments if name in self._codes}

    def code_of(self, check: str) -> str:
        return self._codes.get(check, check)

    def assume(self, given: Iterable[Assumption] = (), otherwise: bool | None = None) -> None:
        """An unknown check comes out as `given` says, or else as `otherwise`. Where that is None, it stays unknown."""
        self._given = {(self.code_of(assumption.check), assumption.node): assumption.holds for assumption in given}
        self._otherwise = otherwise
        self._made: dict[Assumption, None] = {}

    @property
    def assumed(self) -> tuple[Assumption, ...]:
        """Those that this match has needed, in order."""
        return tuple(self._made)

    def condition(self, number: int) -> Answer:
        answer = super().condition(number)
        if not isinstance(answer, Unknown):
            return answer
        return self._outcome_of(" ".join(self._table.conditions[number].split()), "", answer)

    def node_predicate(self, number: int, value: Value, operands: Sequence[Value] | None = None) -> Answer:
        answer = super().node_predicate(number, value, operands)
        if not isinstance(answer, Unknown):
            return answer
        fragment = (self._table.node_predicates if operands is None else self._table.operand_predicates)[number]
        return self._outcome_of(self._names.get(fragment.code, fragment.name), value.label, answer)

    def complex_pattern(self, number: int, value: Value, parent: Node | None) -> Sequence[Value] | Unknown | None:
        operands = super().complex_pattern(number, value, parent)
        if not isinstance(operands, Unknown):
            return operands
        pattern = self._table.complex_patterns[number]
        answer = self._outcome_of(f"{pattern.function}()", value.label, operands)
        if isinstance(answer, Unknown):
            return answer
        return [value] * (pattern.operand_count + pattern.has_chain) if answer else None  # nothing is built from them

    def _outcome_of(self, check: str, node: str, unknown: Unknown) -> Answer:
        holds = self._given.get((self.code_of(check), node), self._otherwise)
        if holds is None:
            return unknown
        self._made[Assumption(check, node, holds)] = None
        return holds
