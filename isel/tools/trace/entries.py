"""A node's trace in words, as the entries that the terminal and the HTML page both show."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Final

from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.pattern_text import describe
from isel.table.steps import Op
from isel.tools.trace.collect import OTHER_CASES, SKIPPED, UNKNOWN, Attempt, NodeTrace

SKIP: Final = "skip"
FAIL: Final = "fail"
UNSURE: Final = "??"
WIN: Final = "win"
HOOK: Final = "hook"
STOP: Final = "stop"
FROM_THE_LOG: Final = "from LLVM's log"

_PATTERNS_SEARCHED = 50


class Entry(NamedTuple):
    mark: str
    headline: str
    pattern: int | None = None  # the one that the headline shows
    place: str = ""
    details: tuple[str, ...] = ()
    results: tuple[str, ...] = ()
    is_fold: bool = False  # it stands for several alternatives, and is cut to one line


def entries(table: Table, trace: NodeTrace, verbose: bool = False) -> Iterator[Entry]:
    """`verbose` opens the folds, and adds the offsets that LLVM's own log would give."""
    for is_minor, group in groupby((attempt for attempt in trace.attempts if attempt.patterns), _is_minor):
        run = list(group)
        if is_minor and not verbose and (len(run) > 1 or run[0].outcome == OTHER_CASES or run[0].others):
            yield _fold(run)
        else:
            yield from (_attempt(table, attempt, trace.type, verbose) for attempt in run)
    if trace.failure:
        yield Entry(STOP, trace.failure)
    elif trace.pattern is not None and not trace.hook:
        yield _winner(table, trace, trace.pattern, verbose)
    elif trace.replayed:
        details = () if trace.results else ("the log shows no instruction of its own",)
        headline = f"{FROM_THE_LOG}: selected outside the table, by {trace.hook}"
        yield Entry(HOOK, headline, details=details, results=tuple(trace.results))
    elif trace.results:
        yield Entry(HOOK, f"selected outside the table, by {trace.hook}", results=tuple(trace.results))


def _is_minor(attempt: Attempt) -> bool:
    """A false subtarget condition is never folded away: it is the usual reason for a surprise."""
    is_skip = attempt.outcome in (SKIPPED, OTHER_CASES) and attempt.op is not Op.CHECK_PATTERN_PREDICATE
    return is_skip or bool(attempt.others)


def _fold(run: Sequence[Attempt]) -> Entry:
    wants: dict[str, list[str]] = {}
    for attempt in run:
        if not attempt.others:
            wants.setdefault(attempt.subject, []).extend(attempt.wanted.split(" or "))
    reasons = list(dict.fromkeys(f"for other {attempt.others}" for attempt in run if attempt.others))
    reasons += (f"for {subject} as {', '.join(dict.fromkeys(wanted))}" for subject, wanted in wants.items())
    source = " (some by LLVM's log)" if any(attempt.is_replayed for attempt in run) else ""
    return Entry(SKIP, f"{_count(sum(len(a.patterns) for a in run))}{source} {'; '.join(reasons)}", is_fold=True)


def _attempt(table: Table, attempt: Attempt, type: str, verbose: bool) -> Entry:
    """Of the patterns ruled out, it shows the best that has the node's type, if one has."""
    first, *others = attempt.patterns
    typed = (n for n in attempt.patterns[:_PATTERNS_SEARCHED] if table.patterns[n].source.types[:1] == (type,))
    shown = next(typed, first) if others else first
    found = (
        f"cannot tell: {attempt.found}" if attempt.outcome == UNKNOWN else attempt.found and f"found {attempt.found}"
    )
    if attempt.is_replayed:
        found = f"{FROM_THE_LOG}: false" + (f", although {attempt.found}" if attempt.found else "")
    reason = ", ".join(filter(None, (f"wanted {attempt.wanted}", found)))
    details = [f"{attempt.subject}: {reason}" if attempt.subject else reason]
    if others:
        details.append(f"the same goes for {len(others)} more {'pattern' if len(others) == 1 else 'patterns'}")
    if verbose:
        details[-1] += f" [offset {attempt.offset}]"
    mark = UNSURE if attempt.outcome == UNKNOWN else SKIP if attempt.outcome in (SKIPPED, OTHER_CASES) else FAIL
    return _pattern_entry(table, mark, shown)._replace(details=tuple(details))


def _winner(table: Table, trace: NodeTrace, pattern: int, verbose: bool) -> Entry:
    details = [", ".join(f"${name} = {value}" for name, value in trace.bindings)] if trace.bindings else []
    if (condition := describe(table, pattern).condition) and condition not in trace.replayed:
        details.append(f"given {condition}")
    if trace.replayed:
        details.append(f"{FROM_THE_LOG}: {'; '.join(trace.replayed)}")
    if verbose:
        details.append(f"complexity {table.patterns[pattern].complexity} [offset {trace.offset}]")
    return _pattern_entry(table, WIN, pattern)._replace(details=tuple(details), results=tuple(trace.results))


def _pattern_entry(table: Table, mark: str, pattern: int) -> Entry:
    text = describe(table, pattern)
    place = "" if table.header.release else text.origin  # a library's patterns have none
    return Entry(mark, f"{text.source} -> {text.instruction or text.result}", pattern, place)


def _count(patterns: int) -> str:
    return "1 pattern" if patterns == 1 else f"{patterns:,} patterns"
