"""What came and went between two versions of a kernel. Lines that changed in the same way are shown together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import Console
from rich.text import Text

from isel.render.console import make_console, text, wrap
from isel.render.patterns import print_lines, some_of
from isel.tools.compare.changes import Change, Moved
from isel.tools.compare.lines import SourceLine
from isel.tools.compare.reasons import EARLIER, Reason

_MOST_LINES = 8


def print_comparison(
    names: tuple[str, str], changes: Sequence[Change], sizes: Mapping[str, tuple[int | None, int | None]]
) -> None:
    console = make_console()
    by_function: dict[str, list[Change]] = {}
    for change in changes:
        by_function.setdefault(change.function, []).append(change)
    for function, (before, after) in sizes.items():
        if before is None or after is None:
            print_lines(console, [text(f"{function}: only for {names[before is None]}", "title"), Text()])
        elif function in by_function:
            heading = text(f"{function or 'the block'}: {before:,} to {after:,} instructions", "title")
            print_lines(console, [heading, *_function(console, by_function[function]), Text()])
    same = sum(None not in size and function not in by_function for function, size in sizes.items())
    counts = [sum(moved.times for change in changes for moved in side(change)) for side in (_went, _came)]
    outcome = f"{counts[0]:,} went (-), {counts[1]:,} came (+)" if changes else "no instruction came or went"
    unchanged = f"; {same:,} of {len(sizes):,} functions are the same" if len(sizes) > 1 else ""
    print_lines(
        console,
        [Text(line, "title") for line in wrap(f"{names[0]} to {names[1]}: {outcome}{unchanged}", console.width)],
    )


def _went(change: Change) -> tuple[Moved, ...]:
    return change.went


def _came(change: Change) -> tuple[Moved, ...]:
    return change.came


def _function(console: Console, changes: Iterable[Change]) -> Iterator[Text]:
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
        yield from _moved(console, "-", "bad", [moved for change in group for moved in change.went])
        yield from _moved(console, "+", "good", [moved for change in group for moved in change.came])


def _lines(lines: Iterable[SourceLine]) -> str:
    shown, last_file = [], ""
    for file, number in sorted(set(lines)):
        shown.append(str(number) if file == last_file else f"{file}:{number}")
        last_file = file
    return some_of(shown, _MOST_LINES)


def _moved(console: Console, sign: str, style: str, all_moved: Iterable[Moved]) -> Iterator[Text]:
    """Those that only follow from another DAG share a line."""
    groups: dict[str, Counter[str]] = {}
    for mnemonic, times, reason in all_moved:
        groups.setdefault(_why(reason), Counter())[mnemonic] += times
    for why, counts in groups.items():
        listed = ", ".join(f"{times:,} {mnemonic}" for mnemonic, times in counts.items())
        first, *rest = wrap(listed, console.width - 6)
        lines = [Text(f"    {sign} {first}", style), *(Text(f"      {line}", style) for line in rest)]
        if why and lines[-1].cell_len + len(why) + 2 <= console.width:
            lines[-1].append(text(f"  {why}", "faint"))
        elif why:
            lines += (Text(f"        {line}", "faint") for line in wrap(why, console.width - 8))
        yield from lines


def _why(reason: Reason) -> str:
    if reason.kind == EARLIER:
        return "(the DAG differs before selection)"
    maker = f"pattern at {reason.pattern.origin}" if reason.pattern and reason.pattern.place else ""
    maker = maker or (f"hand-written {reason.hook}" if reason.hook else "")
    return f"({why})" if (why := ": ".join(filter(None, (maker, reason.text)))) else ""
