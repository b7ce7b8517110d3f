"""Pattern coverage as two tables, after the DAGs that reach what was not covered."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import pattern_lines, print_lines, witness_lines
from isel.table.pattern_text import describe
from isel.tools.coverage.count import Coverage, Share
from isel.tools.witness.trials import Witness

_NAME_WIDTH = 46
_NO_WITNESS = "    no DAG found on which it wins; `isel lint` tells if none can"


def print_coverage(coverage: Coverage, witnesses: Iterable[tuple[int, Witness | None]]) -> None:
    console = make_console()
    for pattern, witness in witnesses:
        lines = pattern_lines(console, "uncovered  ", describe(coverage.table, pattern))
        print_lines(
            console, [*lines, *(witness_lines(witness, "    ") if witness else [Text(_NO_WITNESS, "unsure")]), Text()]
        )
    families = coverage.by_family()
    reached, others = [share for share in families if share.covered], [share for share in families if not share.covered]
    if others:
        name = others[0].name if len(others) == 1 else f"{len(others):,} other families"
        reached.append(Share(name, 0, sum(share.patterns for share in others), 0))
    print_lines(console, [_heading("family"), *map(_row, reached), Text()])
    print_lines(console, [_heading("file"), *map(_row, coverage.by_file()), _row(coverage.total, "title")])
    counts = (coverage.by_hand, "selected outside the table"), (coverage.not_selected, "not selected")
    if remarks := [f"{count:,} {what}" for count, what in counts if count]:
        print_lines(console, [Text(), Text(f"other nodes: {', '.join(remarks)}")])
    if coverage.replayed:
        print_lines(console, [Text(f"from LLVM's log: what selected {coverage.replayed:,} of all these nodes")])


def _heading(name: str) -> Text:
    return Text(f"{name:<{_NAME_WIDTH}}{'won':>7}{'patterns':>10}{'share':>7}{'nodes':>10}", "title")


def _row(share: Share, style: str = "") -> Text:
    name = share.name if len(share.name) <= _NAME_WIDTH else "..." + share.name[3 - _NAME_WIDTH :]
    ratio = share.covered / max(share.patterns, 1)
    style = style or ("good" if ratio == 1 else "" if ratio else "faint")
    return text(f"{name:<{_NAME_WIDTH}}{share.covered:>7,}{share.patterns:>10,}{ratio:>7.0%}{share.wins:>10,}", style)
