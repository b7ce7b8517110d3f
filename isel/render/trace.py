"""Traces as trees, one for each node. The marks are words, so that it reads the same without colour."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterable
from enum import Enum, auto

from rich.console import Console
from rich.text import Text

from isel.machine.sources import SourcePlace, places_in
from isel.render.console import wrap
from isel.support.diagnostics import printable
from isel.table.model import Table
from isel.tools.trace import entries as trace_entries
from isel.tools.trace.answers import ASSEMBLY, NEAR, SAME, Answer, answer_entries, own_and_rest, without_repeats
from isel.tools.trace.collect import NodeTrace
from isel.tools.trace.entries import Entry
from isel.tools.trace.listing import TracedBlock
from isel.tools.trace.program import Program

_MARK_STYLES = {
    ASSEMBLY: "title",
    NEAR: "unsure",
    SAME: "faint",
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
_MOST_ON_A_SCREEN = 6  # nodes
_MOST_STATEMENTS = 4  # of one node's assembly


class Detail(Enum):
    BRIEF = auto()  # each node's answer, with what is long cut
    NARROWED = auto()  # for some nodes: each answer whole, or if they are many, once for all that are alike
    ATTEMPTS = auto()  # every pattern that was tried
    OFFSETS = auto()  # and with no folds, and byte offsets


def print_blocks(
    console: Console, table: Table, program: Program, blocks: Iterable[TracedBlock], detail: Detail
) -> None:
    for dag, answers, _ in blocks:
        if detail is Detail.NARROWED and len(answers) > _MOST_ON_A_SCREEN:
            own, rest = own_and_rest(answers) if program.choice.at else (answers, [])
            _print_answers(console, table, program, dag.title, without_repeats(own), is_brief=True, rest=rest)
        elif detail in (Detail.BRIEF, Detail.NARROWED):
            _print_answers(console, table, program, dag.title, answers, is_brief=detail is Detail.BRIEF)
        else:
            print_traces(console, table, dag.title, (answer.trace for answer in answers), detail is Detail.OFFSETS)


def print_traces(
    console: Console, table: Table, title: str, traces: Iterable[NodeTrace], verbose: bool = False
) -> None:
    """One block: its title, then a tree for each node."""
    if title:
        console.print(Text(printable(title) + "\n", "title"), soft_wrap=True)
    for trace in traces:
        console.print(_tree(console, trace.line, list(trace_entries.entries(table, trace, verbose))), soft_wrap=True)


def _print_answers(
    console: Console,
    table: Table,
    program: Program,
    title: str,
    answers: Iterable[Answer],
    is_brief: bool,
    rest: Iterable[str] = (),
) -> None:
    """One block: its title, then each node under its line of the program. If `is_brief`, what is long is cut."""
    text = Text()
    if title:
        text.append(printable(title) + "\n", "title")
    shown: tuple[str, int] | None = None
    for answer in answers:
        place = program.place_of(answer.trace.source)
        if shown != (place and place[:2]):
            shown = place and place[:2]
            text.append_text(_heading(program, place, console.width))
        entries = list(answer_entries(table, answer))
        root = answer.trace.line.removesuffix(f", {answer.trace.source}")
        if is_brief and not answer.trace.failure:
            root, entries[0] = _cut(root, console.width), _cut_assembly(entries[0], _entry_width(console))
        text.append_text(_tree(console, root, _with_inlined_place(entries, answer, place, _entry_width(console))))
    for sentence in rest:
        text.append("\n".join(wrap(f"-- {sentence}", console.width, "     ")) + "\n", "faint")
    console.print(text, soft_wrap=True)


def _heading(program: Program, place: SourcePlace | None, width: int) -> Text:
    name = printable(f"{os.path.basename(place.file)}:{place.line}") if place else "(no line)"
    quoted = _cut(program.text_at(place), max(width - len(name) - 5, _NARROWEST)) if place else ""
    return Text.assemble((f"-- {name}", "number"), (f"  {quoted}" if quoted else "", "italic"), "\n")


def _cut(text: str, width: int) -> str:
    text = printable(text)
    return text if len(text) <= max(width, _NARROWEST) else text[: max(width, _NARROWEST) - 3] + "..."


def _cut_assembly(entry: Entry, width: int) -> Entry:
    statements = [entry.headline, *entry.details]
    if len(statements) > _MOST_STATEMENTS:
        statements[_MOST_STATEMENTS - 1 :] = [f"... and {len(statements) - _MOST_STATEMENTS + 1} more lines"]
    first, *rest = (_cut(statement, width) for statement in statements)
    return entry._replace(headline=first, details=tuple(rest))


def _with_inlined_place(entries: list[Entry], answer: Answer, call: SourcePlace | None, width: int) -> list[Entry]:
    """Where inlined code is written, beside its assembly if there is room."""
    written = places_in(answer.trace.source)[0] if call else None
    if written is None or written == call or not written.line or entries[0].mark != ASSEMBLY:
        return entries
    place = f"in {os.path.basename(written.file)}:{written.line}"
    return (
        [entries[0]._replace(place=place), *entries[1:]] if len(entries[0].headline + place) + 2 <= width else entries
    )


def _entry_width(console: Console) -> int:
    return max(console.width - len(_GUIDES[0]) - _MARK_WIDTH, _NARROWEST)


def _tree(console: Console, root: str, entries: list[Entry]) -> Text:
    branch, last_branch, trunk = _ASCII_GUIDES if console.options.ascii_only else _GUIDES
    tree = Text("\n".join(wrap(root, console.width, "    ")) + "\n")
    tree.stylize("node")
    width = _entry_width(console)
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
    style = "instruction" if entry.mark == ASSEMBLY else "title" if entry.results else "pattern"
    parts = [[Text(line, style) for line in wrap(entry.headline, width, "  ")]]
    parts += (
        [Text(line, style * (entry.mark == ASSEMBLY)) for line in wrap(detail, width, "  ")] for detail in entry.details
    )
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
