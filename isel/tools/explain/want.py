"""Why a node was not selected by the pattern that the user wanted."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Final, NamedTuple

from isel.dag.dump.printer import format_node
from isel.dag.nodes import Dag
from isel.dag.opcodes import folded
from isel.select import events
from isel.select.selector import Selector
from isel.support.diagnostics import IselError, did_you_mean
from isel.support.valuetypes import shape
from isel.table.description import INSTRUCTION, PatternInfo, Place, Tree
from isel.table.model import Table
from isel.table.pattern_text import PatternText, describe
from isel.table.rules import Rule, rule_at
from isel.tools.explain.explanation import FAILS, HOLDS, UNSURE, Near, near_document
from isel.tools.explain.rows import by_distance, lined_up
from isel.tools.fit.compare import Comparer, Comparison

WINS: Final = "wins"
CHECK_FAILS: Final = "fails"
OUTRANKED: Final = "outranked"
TAKEN: Final = "taken"  # by hand-written code, or as part of a user's pattern
IN_DOUBT: Final = "undecided"

_MOST_BLOCKS = 5
_LONGEST_DEFINITION = 12  # lines: FILE:LINE may point into a definition as well as at its start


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


def wanted_rules(table: Table, want: str) -> list[Rule]:
    """`want` is an instruction, a pattern's record, or FILE:LINE."""
    file, _, line = want.rpartition(":")
    if file and line.isdecimal() and len(line) < 10:
        chosen = _written_at(table, file, int(line))
    else:
        name = want.rpartition("::")[2]
        chosen = {
            index for index, info in enumerate(table.patterns) if name in (info.name, *_instructions(info.result))
        }
        if not chosen:
            _refuse_dropped(table, [each.name == name for each in table.dropped])
            known = {name for info in table.patterns for name in _instructions(info.result)}
            if any(symbol.endswith(f"::{name}") for symbol in table.instruction_index):
                raise IselError(f"no pattern makes {name}; only hand-written code can select it")
            raise IselError(f"no pattern of {table.name} makes '{name}'{did_you_mean(name, known)}")
    rules = []
    for offset, pattern in zip(table.finish_offsets, table.finish_patterns, strict=True):
        if pattern in chosen and (rule := rule_at(table, offset)):
            rules.append(rule)
    return rules


def _instructions(result: Tree) -> Iterator[str]:
    if result.kind == INSTRUCTION:
        yield result.name
    for child in result.children:
        yield from _instructions(child)


def _written_at(table: Table, file: str, line: int) -> set[int]:
    def distance(places: Sequence[Place]) -> int:
        gaps = (line - place.line for place in places if place.line <= line and _is_same_file(place.file, file))
        return min(gaps, default=_LONGEST_DEFINITION)

    if table.imported:
        raise IselError(f"{table.name} does not say where its patterns were written: give --want an instruction")
    distances = [distance((info.place, *info.instantiated_at)) for info in table.patterns]
    least = min([*distances, _LONGEST_DEFINITION])
    _refuse_dropped(table, [distance([each.place]) < least for each in table.dropped])
    if least >= _LONGEST_DEFINITION:
        raise IselError(f"no pattern of {table.name} is written at {file}:{line}")
    return {index for index, gap in enumerate(distances) if gap == least}


def _is_same_file(recorded: str, given: str) -> bool:
    first, second = (os.sep + os.path.normpath(path).lstrip(os.sep) for path in (recorded, given))
    return first.endswith(second) or second.endswith(first) or os.path.abspath(recorded) == os.path.abspath(given)


def _refuse_dropped(table: Table, is_meant: Sequence[bool]) -> None:
    for dropped in (each for each, meant in zip(table.dropped, is_meant, strict=True) if meant):
        raise IselError(f"the pattern at {dropped.place} is not in the table: {dropped.reason}")


class _Watcher:
    """Compares the wanted rules with the node at the moment that selection reaches it."""

    def __init__(self, selector: Selector, id: str, rules: Sequence[Rule]) -> None:
        self._context = selector.context
        self._id = id
        self._rules = rules
        self.best: Comparison | None = None
        self.near: Near | None = None
        self.ending: events.Selected | events.NotSelected | None = None  # the node's own, or that of a user with it

    def __call__(self, event: events.Event) -> None:
        if self.ending is not None:
            return
        if isinstance(event, events.NodeStarted) and event.node.id == self._id:
            self._context.root = event.node
            comparer = Comparer(self._context, event.node)
            comparisons = by_distance(map(comparer.compare, self._rules))
            self.best = next((each for each in comparisons if each.rule.opcode == event.node.opcode), comparisons[0])
            self.near = lined_up(comparer, self.best)
        elif isinstance(event, events.NotSelected) and self.near is not None:
            self.ending = event
        elif isinstance(event, events.Selected):
            part = self._context.dag.find(self._id) if self._id in dict(event.origin.covered[1:]) else None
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
    answer = WantAnswer(dag.title, format_node(node), TAKEN, "")
    watcher = _Watcher(selector, id, rules)
    selector.select(dag, watcher)
    if watcher.near is None and watcher.ending is None and node.total_uses:
        selector.select_node(dag, node, watcher)  # selection stopped before it
    table, ending = selector.context.table, watcher.ending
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
