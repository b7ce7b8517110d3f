"""The console and the few styles that all terminal output shares."""

from __future__ import annotations

import errno
import textwrap
from typing import IO

from rich.console import Console
from rich.text import Text
from rich.theme import Theme

from isel.support.diagnostics import printable

_NARROWEST = 24

THEME = Theme(
    {
        "title": "bold",
        "node": "bold cyan",
        "pattern": "none",
        "instruction": "bold green",
        "place": "dim",
        "faint": "dim",
        "register": "cyan",
        "number": "magenta",
        "good": "green",
        "bad": "red",
        "unsure": "yellow",
    }
)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # rich would exit with 1, which means "did not select".
        raise BrokenPipeError(errno.EPIPE, "the reader has gone")


def make_console(file: IO[str] | None = None) -> Console:
    """Markup is off: text from users' files must stay text. A `file` gets plain text of 80 columns."""
    width, is_terminal = (80, False) if file else (None, None)
    console = _Console(
        file=file, width=width, force_terminal=is_terminal, theme=THEME, markup=False, emoji=False, highlight=False
    )
    if not console.width:  # with COLUMNS=0, rich would print nothing at all
        console.width = 80
    return console


def text(content: str, style: str = "") -> Text:
    """Text that may come from a file, with its control characters spelled out."""
    return Text(printable(content), style)


def wrap(content: str, width: int, indent: str = "") -> list[str]:
    """At least one line, with control characters spelled out. `indent` goes before all but the first."""
    content, width = printable(content), max(width, _NARROWEST)
    if len(content) <= width:
        return [content]
    return textwrap.wrap(content, width, subsequent_indent=indent, break_on_hyphens=False) or [""]
