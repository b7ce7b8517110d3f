"""Draws the README's picture from a real trace: `python -m tests.support.picture`."""

import io
from html import escape

from rich.console import Console
from rich.terminal_theme import MONOKAI

from isel.formats.load import load_table
from isel.render.console import THEME
from isel.render.trace import print_traces
from isel.session.input import open_input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import Reporter
from isel.tools.trace.collect import tracing
from tests.support.toy import EXAMPLES, ROOT

PICTURE = ROOT / "docs" / "trace.svg"
COMMAND = "$ isel trace docs/examples/madd.dag --table toy --node t4"
CELL, LINE, MARGIN = 8.4, 19, 14


def segments():
    session = Session(open_input(EXAMPLES / "madd.dag"), Request(load_table("toy")), Reporter())
    selector, tracer = tracing(session, ["t4"])
    selector.select(next(session.dags), tracer)
    console = Console(file=io.StringIO(), width=80, theme=THEME, record=True, markup=False, highlight=False)
    console.print(COMMAND)
    print_traces(console, tracer.table, "", tracer.nodes)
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
