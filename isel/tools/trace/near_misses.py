"""The patterns that would have won a node but for one thing that a user could change.

Such a thing is the subtarget or an option, a second use of a value, a missing flag, an alignment, or the size of a
constant. A pattern for another type, or for other operations as operands, is not near.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from isel.dag.nodes import CONSTANTS, Node
from isel.select.context import Context
from isel.support.tuples import NamedTuple
from isel.table.rules import Check, Rule, locate, rule_at
from isel.table.steps import CODE_CHECKS, Op, Step
from isel.tools.fit.compare import Comparer
from isel.tools.trace.collect import UNKNOWN, Attempt, predicate_of, value_at
from isel.tools.trace.reasons import Reasons

_FOLDING = (Op.CHECK_FOLDABLE_CHAIN_NODE, Op.EMIT_MERGE_INPUT_CHAINS)
_CHANGEABLE = (Op.CHECK_PATTERN_PREDICATE, Op.CHECK_PREDICATE, Op.CHECK_PREDICATE_WITH_OPERANDS, *_FOLDING)
_ASKS_OF_THE_PROGRAM = re.compile(r"OneUse|use_empty|getFlags|Align|isSimple|isVolatile|isInvariant|isNonTemporal")


class NearMiss(NamedTuple):
    pattern: int
    reason: str


class NearMisses:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._table = table = context.table.llvm_layout
        self._reasons = Reasons(context)
        self._rule_at = cache(lambda offset: rule_at(table, offset))
        self._rules_under = cache(self._rules_under_item)

    def find(self, root: Node, attempts: Sequence[Attempt], winner: Step | None) -> list[NearMiss]:
        """Best first. `winner` is the step that finishes the match, if any does. It has not changed `root` yet.

        Every better pattern was ruled out by one of the attempts. So a near miss is one that has no other fault.
        """
        won, comparer = self._rule_at(winner.offset) if winner else None, Comparer(self._context, root)
        misses = []
        for attempt in attempts:
            if attempt.op in _CHANGEABLE and attempt.outcome != UNKNOWN:
                for rule in self._rules_under(attempt.offset):
                    failed = next(check for check in rule.checks if check.step.offset == attempt.offset)
                    if not self._can_be_changed(root, failed, won):
                        break
                    if (won is None or rule.pattern < won.pattern) and self._holds_but_for(comparer, rule, failed):
                        misses.append(NearMiss(rule.pattern, self._reason(comparer, root, failed)))
        return sorted(misses)

    def _rules_under_item(self, offset: int) -> list[Rule]:
        site, finishes = locate(self._table, offset), self._table.finish_offsets
        offsets = finishes[bisect_left(finishes, offset) : bisect_left(finishes, site.end)] if site else ()
        return list(filter(None, map(self._rule_at, offsets)))

    def _can_be_changed(self, root: Node, check: Check, won: Rule | None) -> bool:
        if check.op is Op.CHECK_PATTERN_PREDICATE or check.op in _FOLDING:
            return True
        value, code = value_at(root, check.path), predicate_of(self._table, check).code
        if value is not None and value.node.opcode in CONSTANTS:  # unless the winner has it as an immediate anyway
            return won is None or not any(own.path == check.path and own.op is not Op.CHECK_TYPE for own in won.checks)
        if value is not None and "AddressSpace" in code:  # only a generic pointer can be made a specific one
            return value.node.memory is not None and value.node.memory.address_space == 0
        reads = self._context.cxx.reads(code, value) if value else {}
        return bool(_ASKS_OF_THE_PROGRAM.search(code)) or not all(map(str.isupper, reads))

    def _holds_but_for(self, comparer: Comparer, rule: Rule, failed: Check) -> bool:
        return all(self._holds(comparer, check) for check in _cheap_first(rule.checks) if check is not failed)

    def _holds(self, comparer: Comparer, check: Check) -> bool:
        if check.op is Op.CHECK_COMPLEX_PAT:  # a target's own C++ may change the DAG, and a trace must not
            function = self._table.complex_patterns[int(check.wanted)].function
            if function not in self._context.hooks.complex_patterns:
                return False
        return comparer.outcome(check) is True

    def _reason(self, comparer: Comparer, root: Node, check: Check) -> str:
        value = value_at(root, check.path) or root
        if check.op is Op.CHECK_PATTERN_PREDICATE:
            return self._reasons.false_condition(self._table.conditions[int(check.wanted)])
        if check.op not in _FOLDING:
            return self._reasons.false_predicate(predicate_of(self._table, check), value)
        obstacle = comparer.obstacle(check) or "LLVM's log says so"
        return f"{value.label} cannot be folded in: {obstacle}" if check.path else obstacle


def _cheap_first(checks: Sequence[Check]) -> Iterator[Check]:
    yield from (check for check in checks if check.op not in CODE_CHECKS)
    yield from (check for check in checks if check.op in CODE_CHECKS)
