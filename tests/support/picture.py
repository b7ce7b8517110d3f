"""Draws the README's picture from a real trace: `python -m tests.support.picture`."""

import io
from html import escape

from rich.console import Console
from rich.terminal_theme import MONOKAI

from isel.api.observer import Observer
from isel.api.trace import trace
from isel.render.console import THEME
from isel.render.trace import Detail, print_blocks
from isel.select.settings import Settings
from isel.session.input import open_input
from isel.session.request import Request
from isel.support.diagnostics import Reporter
from isel.tools.trace.choice import Choice
from tests.support.toy import EXAMPLES, ROOT

PICTURE = ROOT / "docs" / "trace.svg"
LINES = "8-12"
COMMAND = f"$ isel trace saxpy.ll --cpu sm_80 --option nvptx-mad-wide-opt --at {LINES}"
REQUEST = Request(settings=Settings(cpu="sm_80", options={"nvptx-mad-wide-opt": ""}))
CELL, LINE, MARGIN = 8.4, 19, 14


def segments():
    tracing = trace(open_input(EXAMPLES / "saxpy.ll"), REQUEST, Observer(Reporter(), print), choice=Choice(at=LINES))
    console = Console(file=io.StringIO(), width=80, theme=THEME, record=True, markup=False, highlight=False)
    console.print(COMMAND)
    print_blocks(console, tracing.table, tracing.program, tracing.blocks(), Detail.NARROWED)
    return console._record_buffer


def picture():
    """rich's own SVG export loads a web font, and its text changes from one release of rich to the next."""
    shapes, row, column = [], 1, 0
    for text, style, _ in segments():
        for index, piece in enumerate(text.split("\n")):
            row, column = (row + 1, 0) if index else (row, column)
            if piece.strip():
                colour = style.color.get_truecolor(MONOKAI).hex if style and style.color else "#e6e6e6"
                looks = ' font-weight="bold"' * bool(style and style.bold) + ' opacity=".6"' * bool(style and style.dim)
                x = MARGIN + (column + len(piece) - len(piece.lstrip())) * CELL
                place = f'x="{x:.1f}" y="{MARGIN + row * LINE - 5}" textLength="{len(piece.strip()) * CELL:.1f}"'
                shapes.append(f'<text {place} fill="{colour}"{looks}>{escape(piece.strip())}</text>')
            column += len(piece)
    size = f'width="{2 * MARGIN + 80 * CELL:.0f}" height="{2 * MARGIN + (row - 2) * LINE}"'
    font = 'font-family="ui-monospace, Menlo, Consolas, monospace" font-size="14" xml:space="preserve"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    return "\n".join([head, f'<rect {size} rx="6" fill="#16181d"/>', *shapes, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(picture(), "utf-8")
