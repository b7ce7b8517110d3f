"""The differences between two tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import labelled, pattern_lines, print_lines
from isel.tools.diff.patterns import KINDS, TableDiff
from isel.tools.diff.reselect import Reselection

_LABEL_WIDTH = 11


def print_diff(difference: TableDiff, nodes: Sequence[Reselection], has_inputs: bool) -> None:
    console = make_console()
    for kind, before, after, detail, forms in sorted(difference.changes, key=lambda change: KINDS.index(change.kind)):
        if pattern := after or before:
            lines = pattern_lines(console, kind.ljust(_LABEL_WIDTH), pattern)
            remarks = filter(None, (detail, f"and {forms - 1:,} more of its forms" * (forms > 1)))
            print_lines(
                console,
                lines + [line for each in remarks for line in labelled(console, " " * _LABEL_WIDTH, each, "title")],
            )
    lists = {
        "instructions renamed": [f"{before} to {after}" for before, after in difference.renamed.items()],
        "intrinsics added": difference.added_intrinsics,
        "intrinsics removed": difference.removed_intrinsics,
        "fragments whose C++ changed": difference.changed_fragments,
    }
    for title, names in lists.items():
        if names:
            heading = Text(f"{title}: {len(names):,}", "title")
            print_lines(console, [Text(), heading, *(text(f"  {name}") for name in names)])
    for node in nodes:
        lines = [Text(), text(" ".join(filter(None, (node.input, node.block, node.node))), "node")]
        print_lines(
            console, lines + labelled(console, "before  ", node.before) + labelled(console, "after   ", node.after)
        )
    counts = Counter(change.kind for change in difference.changes)
    before_size, after_size = difference.bytes_before, difference.bytes_after
    changed = ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind])
    summary = [
        f"patterns: {changed or ('no other differences' if any(lists.values()) else 'no differences')}",
        f"bytes, in LLVM's layout: {before_size:,} to {after_size:,} ({after_size - before_size:+,})",
        *([f"nodes that select differently: {len(nodes):,}"] if has_inputs else []),
    ]
    print_lines(
        console,
        [Text()] * bool(counts or nodes or any(lists.values())) + [Text(line, "title") for line in summary],
    )
