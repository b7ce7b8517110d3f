"""The tests that fail, each starting with a line that editors and CI systems can follow."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import unified_diff

from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import print_lines
from isel.support.diagnostics import Location
from isel.tools.expectations.files import Expectations

_STYLES = {"-": "bad", "+": "good", "@": "faint"}


def print_failure(file: Expectations, selected: Sequence[str], errors: Sequence[str]) -> None:
    if errors:
        cause, details = "it does not select", [line for error in errors for line in error.split("\n")]
    elif not selected:
        cause, details = "it selects no instruction, so it tests nothing", []
    elif not file.expected:
        cause, details = "it expects nothing: --update writes what it selects", []
    else:
        cause = "it selects other instructions (-expected, +selected)"
        details = list(unified_diff(file.expected, selected, lineterm=""))[2:]
    head = text(f"{Location(file.name, file.line)}: ", "title") + Text("failed: ", "bad") + Text(cause)
    print_lines(make_console(), [head, *(text(f"  {line}", _STYLES.get(line[:1], "")) for line in details), Text()])


def print_summary(passed: int, updated: int, failed: int) -> None:
    counts = {"passed": passed, "updated": updated, "failed": failed}
    print_lines(make_console(), [Text(", ".join(f"{n:,} {word}" for word, n in counts.items() if n), "title")])
