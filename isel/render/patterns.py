"""Lists of patterns, and reports about them, for a terminal or a file."""

from __future__ import annotations

from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from isel.render.console import text, wrap
from isel.table.pattern_text import PatternText
from isel.tools.witness.trials import Witness

_ASSUMPTIONS_SHOWN = 4


def print_lines(console: Console, lines: list[Text]) -> None:
    console.print(Text("\n").join(lines), soft_wrap=True)


def some_of(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def labelled(console: Console, label: str, content: str, style: str = "", indent: int = 2) -> list[Text]:
    """A label in a column of its own, and beside it the content, wrapped."""
    margin = " " * indent
    lines = wrap(content, console.width - indent - len(label), "  ")
    heads = [Text(margin) + text(label, "faint"), *[Text(margin + " " * len(label))] * (len(lines) - 1)]
    return [head + Text(line, style) for head, line in zip(heads, lines, strict=True)]


def pattern_lines(console: Console, label: str, pattern: PatternText, with_place: bool = True) -> list[Text]:
    blank = " " * len(label)
    lines = labelled(console, label, str(pattern))
    if pattern.condition:
        lines += labelled(console, blank, f"if {pattern.condition}", "unsure")
    places = [f"at {pattern.place}"] if with_place and pattern.place else []
    places += (
        f"from the defm at {place.file.rpartition('/')[2]}:{place.line}" for place in pattern.instantiated_at[-1:]
    )
    return lines + (labelled(console, blank, ", ".join(places), "place") if places else [])


def witness_lines(witness: Witness, margin: str) -> list[Text]:
    """Never wrapped, so that the lines can be pasted into `isel trace -`."""
    remarks = [f"# with {' '.join(witness.model.flags)}"] if witness.model.flags else []
    for holds, outcome in ((True, "true"), (False, "false")):
        if checks := [str(assumption) for assumption in witness.assumed if assumption.holds is holds]:
            remarks.append(f"# assumed {outcome}: {some_of(checks, _ASSUMPTIONS_SHOWN)}")
    return [text(margin + line, "faint") for line in remarks] + [
        text(margin + line, "node") for line in witness.dag.splitlines()
    ]
