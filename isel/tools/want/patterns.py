"""Why a node was not selected by the pattern that the user wanted."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final

from isel.dag.dump.printer import format_node
from isel.dag.nodes import Dag, Node
from isel.dag.opcodes import folded
from isel.select import events
from isel.select.selector import Selector
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape
from isel.table.description import PatternInfo
from isel.table.model import Table
from isel.table.pattern_text import PatternText, describe
from isel.table.rules import Rule
from isel.tools.explain.explanation import FAILS, HOLDS, UNSURE, Near, near_document
from isel.tools.explain.rows import by_distance, lined_up
from isel.tools.fit.compare import Comparer, Comparison

WINS: Final = "wins"
CHECK_FAILS: Final = "fails"
OUTRANKED: Final = "outranked"
TAKEN: Final = "taken"  # by hand-written code, or as part of a user's pattern
IN_DOUBT: Final = "undecided"

_MOST_BLOCKS = 5
_MOST_NODES = 3
_MOST_FAILURES = 2  # a node that fails more checks is no place for the pattern


class WantAnswer(NamedTuple):
    title: str  # of the block
    node: str
    outcome: str
    reason: str
    wanted: Near | None = None
    winner: PatternText | None = None
    added_complexity: int | None = None  # the least that would make the wanted pattern win

    def document(self) -> dict[str, Any]:
        return {
            "block": self.title,
            "node": self.node,
            "outcome": self.outcome,
            "reason": self.reason,
            "wanted": self.wanted and near_document(self.wanted),
            "winner": self.winner and near_document(Near(self.winner, ())),
            "added_complexity": self.added_complexity,
        }


class _Watcher:
    """Compares the wanted rules with the node at the moment that selection reaches it."""

    def __init__(self, selector: Selector, id: str, rules: Sequence[Rule]) -> None:
        self._context = selector.context
        self.id = id
        self.rules = rules
        self.best: Comparison | None = None
        self.near: Near | None = None
        self.ending: events.Selected | events.NotSelected | None = None  # the node's own, or that of a user with it

    def __call__(self, event: events.Event) -> None:
        if self.ending is not None:
            return
        if isinstance(event, events.NodeStarted) and event.node.id == self.id:
            self._context.root = event.node
            comparer = Comparer(self._context, event.node)
            comparisons = by_distance(map(comparer.compare, self.rules))
            self.best = next((each for each in comparisons if each.rule.opcode == event.node.opcode), comparisons[0])
            self.near = lined_up(comparer, self.best)
        elif isinstance(event, events.NotSelected) and self.near is not None:
            self.ending = event
        elif isinstance(event, events.Selected):
            part = self._context.dag.find(self.id) if self.id in dict(event.origin.covered[1:]) else None
            if self.near is not None or (part is not None and not part.total_uses):
                self.ending = event


def likeliest_blocks(dags: Iterable[Dag], id: str, rules: Sequence[Rule]) -> list[Dag]:
    """Ids restart in each block. The first few blocks in which the node has the wanted operation, or else any."""
    operations = {folded(rule.opcode) for rule in rules}
    fitting: list[Dag] = []
    others: list[Dag] = []
    for dag in dags:
        if (node := dag.find(id)) is not None:
            kept = fitting if folded(node.opcode) in operations else others
            kept += [dag] if len(kept) < _MOST_BLOCKS else []
    return fitting or others


def why_not(selector: Selector, dag: Dag, id: str, rules: Sequence[Rule]) -> WantAnswer:
    """Selects the block, with a selector whose table is in LLVM's layout."""
    node = dag.find(id)
    assert node is not None
    text, watcher = format_node(node), _Watcher(selector, id, rules)
    selector.select(dag, watcher)
    if watcher.near is None and watcher.ending is None and node.total_uses:
        selector.select_node(dag, node, watcher)  # selection stopped before it
    return _answer(selector.context.table, dag.title, text, watcher)


def nearest_answers(
    selector: Selector, dags: Iterable[Dag], rules: Sequence[Rule], is_chosen: Callable[[Node], bool]
) -> list[WantAnswer]:
    """For the few nodes that come nearest to one of the rules, each in another way. Those that get it come last."""
    by_operation: dict[str, list[Rule]] = {}
    for rule in rules:
        by_operation.setdefault(rule.opcode, []).append(rule)
    watched: list[tuple[str, str, _Watcher]] = []

    def listen(event: events.Event) -> None:
        if isinstance(event, events.NodeStarted) and event.node.opcode in by_operation and is_chosen(event.node):
            watcher = _Watcher(selector, event.node.id, by_operation[event.node.opcode])
            watched.append((selector.context.dag.title, format_node(event.node), watcher))
        if watched:
            watched[-1][2](event)

    for dag in dags:
        selector.select(dag, listen)
    nearest = by_distance(watcher.best for _, _, watcher in watched if watcher.best)
    ranks = {id(comparison): rank for rank, comparison in enumerate(nearest)}
    answers: dict[object, WantAnswer] = {}
    for title, text, watcher in sorted(watched, key=lambda each: ranks.get(id(each[2].best), len(ranks))):
        if watcher.best and watcher.near and _is_near(watcher.best, watcher.near):
            answer = _answer(selector.context.table, title, text, watcher)
            answers.setdefault((answer.outcome, *(check[:3] for check in watcher.best.failures)), answer)
    return sorted(answers.values(), key=lambda answer: answer.outcome == WINS)[:_MOST_NODES]


def _is_near(comparison: Comparison, near: Near) -> bool:
    has_other_root = any(row.mark == FAILS for row in near.rows[:1] if row.subject == "the node")
    return len(comparison.failures) <= _MOST_FAILURES and not has_other_root


def _answer(table: Table, title: str, text: str, watcher: _Watcher) -> WantAnswer:
    id, rules, ending = watcher.id, watcher.rules, watcher.ending
    answer = WantAnswer(title, text, TAKEN, "")
    origin = ending.origin if isinstance(ending, events.Selected) else None
    winner = describe(table, origin.pattern) if origin and origin.pattern is not None else None
    answer = answer._replace(wanted=watcher.near, winner=winner)
    if watcher.best is None or watcher.near is None:
        user = f"of its user {origin.covered[0][0]}" if origin else "of a user, or is unused"
        return answer._replace(reason=f"{id} is never selected alone: it becomes part {user}.")
    if origin and origin.pattern in {rule.pattern for rule in rules}:
        return answer._replace(outcome=WINS, reason="That is the pattern that wins.", wanted=None)
    for mark, outcome, verb in ((FAILS, CHECK_FAILS, "fails"), (UNSURE, IN_DOUBT, "cannot be decided")):
        if row := next((row for row in watcher.near.rows if row.mark == mark), None):
            subject = "it requires" if row.subject == "requires" else f"for {row.subject} it wants"
            return answer._replace(
                outcome=outcome, reason=f"A check {verb}: {subject} {row.wanted}; found {row.found}."
            )
    assert all(row.mark == HOLDS for row in watcher.near.rows)
    if isinstance(ending, events.NotSelected):
        outcome = IN_DOUBT if ending.failure.kind == events.UNDECIDED else TAKEN
        return answer._replace(outcome=outcome, reason=f"The pattern fits, but before it: {ending.failure.reason}.")
    if origin is None or origin.pattern is None:
        reason = "The pattern fits, but the node is dealt with before the table runs, which no AddedComplexity changes."
        return answer._replace(reason=reason)
    reason, added = _ranking(table, table.patterns[watcher.best.rule.pattern], table.patterns[origin.pattern])
    return answer._replace(
        outcome=OUTRANKED, reason=f"The pattern fits, but another comes first: {reason}", added_complexity=added
    )


def _ranking(table: Table, wanted: PatternInfo, winner: PatternInfo) -> tuple[str, int | None]:
    """The first rule of LLVM's order that tells the two apart, and the AddedComplexity that overturns it."""
    kinds = [shape(info.source.types[0] if info.source.types else "") for info in (winner, wanted)]
    if (kinds[0].is_vector, kinds[0].is_float) < (kinds[1].is_vector, kinds[1].is_float):
        return "scalars rank above vectors and integers above floats, whatever their complexity.", None
    if winner.complexity > wanted.complexity:
        rule = f"its complexity is higher, {winner.complexity} against {wanted.complexity}"
    elif winner.cost < wanted.cost:
        rule = f"the complexity is equal, and its result costs less, {winner.cost} against {wanted.cost}"
    elif winner.code_size < wanted.code_size:
        rule = f"complexity and cost are equal, and its CodeSize is less, {winner.code_size} against {wanted.code_size}"
    else:
        rule = f"the complexity is equal, {winner.complexity}, and it comes earlier in the table's order"
    wins_ties = not table.imported and (wanted.cost, wanted.code_size) < (winner.cost, winner.code_size)
    rise = winner.complexity - wanted.complexity + (not wins_ties)
    if table.imported:
        return f"{rule}. Raising AddedComplexity by {rise} would make yours win.", None
    added = wanted.added_complexity + rise
    return f"{rule}. AddedComplexity = {added} (now {wanted.added_complexity}) would make yours win.", added
