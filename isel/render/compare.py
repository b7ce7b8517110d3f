"""What came and went between two versions of a kernel. Lines that changed in the same way are shown together."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from isel.render.console import make_console, text, wrap
from isel.render.patterns import print_lines, some_of
from isel.table.pattern_text import PatternText
from isel.tools.compare.changes import Change, Moved
from isel.tools.compare.lines import SourceLine
from isel.tools.compare.reasons import EARLIER, FOLDED, Reason

_MOST_LINES = 8
_MOST_MAKERS = 4


def print_comparison(
    names: tuple[str, str], changes: Sequence[Change], sizes: Mapping[str, tuple[int | None, int | None]]
) -> None:
    console, notes = make_console(), _Notes()
    by_function: dict[str, list[Change]] = {}
    for change in changes:
        by_function.setdefault(change.function, []).append(change)
    for function, (before, after) in sizes.items():
        if before is None or after is None:
            print_lines(console, [text(f"{function}: only for {names[before is None]}", "title"), Text()])
        elif function in by_function:
            heading = text(f"{function or 'the block'}: {before:,} to {after:,} instructions", "title")
            print_lines(console, [heading, *_function(console, by_function[function], notes), Text()])
    same = sum(None not in size and function not in by_function for function, size in sizes.items())
    went = sum(moved.times for change in changes for moved in change.went)
    came = sum(moved.times for change in changes for moved in change.came)
    outcome = f"{went:,} went (-), {came:,} came (+)" if changes else "no instruction came or went"
    unchanged = f"; {same:,} of {len(sizes):,} functions are the same" if len(sizes) > 1 else ""
    summary = wrap(f"{names[0]} to {names[1]}: {outcome}{unchanged}", console.width)
    print_lines(console, [*notes.lines(console), *(Text(line, "title") for line in summary)])


def _function(console: Console, changes: Iterable[Change], notes: _Notes) -> Iterator[Text]:
    alike: dict[object, list[Change]] = {}
    for change in changes:
        kinds = (
            frozenset((moved.mnemonic, moved.reason.text) for moved in side) for side in (change.went, change.came)
        )
        alike.setdefault(tuple(kinds), []).append(change)
    for group in alike.values():
        before = _lines(line for change in group for line in change.lines_before)
        after = _lines(line for change in group for line in change.lines_after)
        where = after if before in ("", after) else f"{after or 'removed'}, was {before}"
        yield from (
            Text(f"  {line}", "place") for line in wrap(where or "with no source line", console.width - 2, "  ")
        )
        yield from _moved(console, "-", "bad", [moved for change in group for moved in change.went], notes)
        yield from _moved(console, "+", "good", [moved for change in group for moved in change.came], notes)


def _lines(lines: Iterable[SourceLine]) -> str:
    shown, last_file = [], ""
    for file, number in sorted(set(lines)):
        shown.append(str(number) if file == last_file else f"{file}:{number}")
        last_file = file
    return some_of(shown, _MOST_LINES)


def _moved(console: Console, sign: str, style: str, all_moved: Iterable[Moved], notes: _Notes) -> Iterator[Text]:
    counts: Counter[tuple[str, str]] = Counter()
    for mnemonic, times, reason in all_moved:
        counts[mnemonic, notes.mark_for(reason)] += times
    # Joined by a space that does not break, so that an item stays on one line.
    listed = ", ".join(f"{times:,}\xa0{mnemonic}{mark}" for (mnemonic, mark), times in counts.items())
    for index, line in enumerate(wrap(listed, console.width - 6) if counts else ()):
        yield Text(f"    {' ' if index else sign} {line}".replace("\xa0", " "), style)


class _Notes:
    """Each reason is given once, below the changes, with the patterns and hooks that it is about."""

    def __init__(self) -> None:
        self._makers: dict[str, dict[str, None]] = {}

    def mark_for(self, reason: Reason) -> str:
        if not reason.text:
            return ""
        makers = self._makers.setdefault(reason.text, {})
        if reason.kind not in (EARLIER, FOLDED):
            makers[_place(reason.pattern) if reason.pattern else reason.hook and f"{reason.hook}()"] = None
        return f"\xa0(#{list(self._makers).index(reason.text) + 1})"

    def lines(self, console: Console) -> Iterator[Text]:
        for number, (reason, makers) in enumerate(self._makers.items(), 1):
            see = f" See {some_of(named, _MOST_MAKERS)}." if (named := list(filter(None, makers))) else ""
            yield from map(Text, wrap(f"#{number} {reason}{see}", console.width, "   "))
        yield from [Text()] * bool(self._makers)


def _place(pattern: PatternText) -> str:
    file, line = pattern.instantiated_at[-1] if pattern.instantiated_at else (pattern.file, pattern.line)
    return f"{os.path.basename(file)}:{line}" if line else pattern.instruction
