"""The trace of a node as a tree. The marks are words, so that it reads the same without colour."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from isel.render.console import wrap
from isel.support.diagnostics import printable
from isel.table.model import Table
from isel.tools.trace import entries as trace_entries
from isel.tools.trace.collect import NodeTrace
from isel.tools.trace.entries import Entry

_MARK_STYLES = {
    trace_entries.SKIP: "faint",
    trace_entries.FAIL: "bad",
    trace_entries.UNSURE: "unsure",
    trace_entries.WIN: "good",
    trace_entries.HOOK: "good",
    trace_entries.STOP: "bad",
}
_GUIDES = "├─ ", "└─ ", "│  "
_ASCII_GUIDES = "|- ", "`- ", "|  "
_MARK_WIDTH = 5
_NARROWEST = 24


def print_traces(
    console: Console, table: Table, title: str, traces: Iterable[NodeTrace], verbose: bool = False
) -> None:
    """One block: its title, then a tree for each node."""
    if title:
        console.print(Text(printable(title) + "\n", "title"), soft_wrap=True)
    for trace in traces:
        console.print(_tree(console, trace.line, list(trace_entries.entries(table, trace, verbose))), soft_wrap=True)


def _tree(console: Console, root: str, entries: list[Entry]) -> Text:
    branch, last_branch, trunk = _ASCII_GUIDES if console.options.ascii_only else _GUIDES
    tree = Text("\n".join(wrap(root, console.width, "    ")) + "\n")
    tree.stylize("node")
    width = max(console.width - len(branch) - _MARK_WIDTH, _NARROWEST)
    for entry in entries:
        is_last = entry is entries[-1]
        for number, line in enumerate(_lines(entry, width)):
            if number:
                tree.append((" " * len(trunk) if is_last else trunk) + " " * _MARK_WIDTH, "faint")
            else:
                tree.append(last_branch if is_last else branch, "faint")
                tree.append(entry.mark.ljust(_MARK_WIDTH), _MARK_STYLES[entry.mark])
            tree.append_text(line)
            tree.append("\n")
    return tree


def _lines(entry: Entry, width: int) -> list[Text]:
    if entry.is_fold:
        return [Text(textwrap.shorten(printable(entry.headline), width, placeholder=" ..."), "faint")]
    parts = [[Text(line, "title" if entry.results else "pattern") for line in wrap(entry.headline, width, "  ")]]
    parts += ([Text(line) for line in wrap(detail, width, "  ")] for detail in entry.details)
    if entry.place:
        _put_right(parts, printable(entry.place), width)
    lines = [line for part in parts for line in part]
    return lines + [Text(line, "instruction") for result in entry.results for line in wrap(result, width, "  ")]


def _put_right(parts: list[list[Text]], place: str, width: int) -> None:
    """At the right edge of the first part whose last line has room."""
    line = next((part[-1] for part in parts if part[-1].cell_len + 2 + len(place) <= width), None)
    if line is None:
        parts.append([line := Text()])
    line.append(" " * max(width - line.cell_len - len(place), 0))
    line.append(place, "not bold dim")
