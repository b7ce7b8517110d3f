"""A node's trace with the answer first: its assembly, the pattern that won, and those that nearly did."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Final

from isel.machine.sources import places_in
from isel.select import events
from isel.select.builtin import BUILT_IN
from isel.select.context import Context
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.pattern_text import PatternText, describe
from isel.tools.trace.collect import UNKNOWN, NodeTrace, Tracer
from isel.tools.trace.entries import FROM_THE_LOG, HOOK, SKIP, UNSURE, WIN, Entry, entries
from isel.tools.trace.near_misses import NearMiss, NearMisses

ASSEMBLY: Final = "asm"
NEAR: Final = "near"
SAME: Final = "same"

_MOST_NEAR_MISSES = 2
_GENERIC_CODE = "LLVM's code for every target"


class Answer(NamedTuple):
    trace: NodeTrace
    near_misses: Sequence[NearMiss] = ()
    assembly: Sequence[str] | None = None  # None where the function has none
    repeats: Sequence[str] = ()  # the ids of later nodes with the same answer


class AnsweringTracer(Tracer):
    """Also looks for near misses, while each node is still as it was matched."""

    def __init__(self, table: Table, context: Context, finds_near_misses: bool = True) -> None:
        super().__init__(table, context)
        self._finder = NearMisses(context) if finds_near_misses else None
        self._found: dict[NodeTrace, list[NearMiss]] = {}

    def __call__(self, event: events.Event) -> None:
        trace = self.current
        super().__call__(event)
        if isinstance(event, events.BlockStarted):
            self._found = {}
        elif isinstance(event, events.Matched) and self._finder and trace:
            self._found[trace] = self._finder.find(event.node, trace.attempts, event.step)
        elif isinstance(event, events.NotSelected) and self._finder and trace:
            likeliest = next(iter(event.failure.candidates), None)
            self._found.setdefault(trace, self._finder.find(event.failure.node, trace.attempts, likeliest))

    def answers(self) -> list[Answer]:
        """Of the latest block."""
        return [Answer(trace, self._found.get(trace, ())) for trace in self.nodes]


def without_repeats(answers: Sequence[Answer]) -> list[Answer]:
    """Unrolled code gives a line many nodes that differ only in their operands. Keep the first of each kind."""
    kinds: dict[Hashable, list[Answer]] = {}
    for answer in answers:
        trace = answer.trace
        told = trace.account.reason, *trace.account.declined, *(miss.pattern for miss in answer.near_misses)
        kind = trace.source, trace.pattern, trace.hook, told, _mnemonics(answer)
        kinds.setdefault(trace if trace.failure else kind, []).append(answer)
    return [first._replace(repeats=[it.trace.id for it in rest]) for first, *rest in kinds.values()]


def own_and_rest(answers: Sequence[Answer]) -> tuple[list[Answer], list[str]]:
    """For a busy line: the instructions that are written on it, and a sentence for each other kind of node."""
    made = [answer for answer in answers if answer.assembly != [] or answer.trace.failure] or list(answers)
    own = [it for it in made if len(places_in(it.trace.source)) < 2 or it.trace.failure] or made
    inlined: dict[str, Counter[str]] = {}
    for answer in made if len(own) < len(made) else ():
        if (places := places_in(answer.trace.source))[1:] and not answer.trace.failure:
            where = f"{os.path.basename(places[0].file)}:{places[0].line}"
            inlined.setdefault(where, Counter()).update(_mnemonics(answer)[:1])
    rest = [
        f"inlined from {where}: {', '.join(f'{count} {name}' for name, count in counts.most_common())}"
        for where, counts in inlined.items()
    ]
    idle = len(answers) - len(made)
    return own, rest + [f"nodes that need no instruction: {idle:,}"] * bool(idle)


def _mnemonics(answer: Answer) -> tuple[str, ...]:
    return tuple(re.sub(r"^@\S+ ", "", line).partition(" ")[0] for line in answer.assembly or ())


def answer_entries(table: Table, answer: Answer) -> Iterator[Entry]:
    found = _not_selected(table, answer) if answer.trace.failure else _selected(table, answer)
    return (entry._replace(headline=_named(entry.headline), details=(*map(_named, entry.details),)) for entry in found)


def _selected(table: Table, answer: Answer) -> Iterator[Entry]:
    trace = answer.trace
    # A machine node may not reach the assembly, as when nothing uses it in the end.
    first, *rest = answer.assembly or (trace.results if trace.has_instruction else ["no instruction of its own"])
    yield Entry(ASSEMBLY, first, details=tuple(rest))
    log = (f"{FROM_THE_LOG}: {'; '.join(trace.replayed)}",) if trace.replayed else ()
    if trace.pattern is None or trace.hook:
        yield Entry(HOOK, trace.account.reason or _by_hand(trace.hook), details=log)
    else:
        text = describe(table, trace.pattern)
        headline = f"{text.source} -> {text.instruction or text.result}"
        yield Entry(WIN, headline, trace.pattern, _place(table, text), log)
    yield from _near_misses(table, answer)
    if answer.repeats:
        yield Entry(SAME, f"{len(answer.repeats):,} more of this instruction, selected in the same way", is_fold=True)


def _not_selected(table: Table, answer: Answer) -> Iterator[Entry]:
    *attempts, stop = entries(table, answer.trace)
    yield stop
    yield from [entry for entry in attempts if entry.mark == UNSURE][:1]
    yield from _near_misses(table, answer)


def _near_misses(table: Table, answer: Answer) -> Iterator[Entry]:
    """One pattern for each reason: the forms of an instruction for an immediate or a swapped operand share theirs."""
    trace, shown = answer.trace, dict[str, int]()
    yield from (Entry(NEAR, f"{instruction}: {reason}") for instruction, reason in trace.account.declined)
    won = None if trace.pattern is None else table.patterns[trace.pattern].result
    for pattern, reason in answer.near_misses:
        if len(shown) < _MOST_NEAR_MISSES and table.patterns[pattern].result != won:
            shown.setdefault(reason, pattern)
    for reason, pattern in shown.items():
        text = describe(table, pattern)
        yield Entry(NEAR, f"{text.instruction or text.result}: {reason}", pattern, _place(table, text))
    failed = (attempt for attempt in trace.attempts if not attempt.others and attempt.outcome != UNKNOWN)
    others = {pattern for attempt in failed for pattern in attempt.patterns} - set(shown.values())
    if answer.repeats:  # the view is crowded, and the count says least
        return
    if count := sum(trace.pattern is None or pattern < trace.pattern for pattern in others):
        patterns = f"{count:,} {'better ' * (won is not None)}{'pattern is' if count == 1 else 'patterns are'}"
        yield Entry(SKIP, f"{patterns} for other types, operands or subtargets", is_fold=True)


def _by_hand(hook: str) -> str:
    is_generic = any(hook == built_in.__name__ for built_in in BUILT_IN.values())
    return f"selected outside the table, by {_GENERIC_CODE if is_generic else hook}"


def _place(table: Table, text: PatternText) -> str:
    return "" if table.header.release else text.definition  # a library's patterns have none


def _named(text: str) -> str:
    """TableGen numbers what has no name, differently in each build."""
    return re.sub(r"\banonymous_\d+", "(unnamed)", text)
