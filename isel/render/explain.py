"""An explanation for the terminal: the verdict and the fix, then the evidence. It reads the same without colour."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from isel.render.console import text
from isel.table.pattern_text import PatternText
from isel.tools.explain.explanation import FAILS, HOLDS, SELECTS, UNDECIDED, Explanation, Near

if TYPE_CHECKING:
    from isel.tools.want.patterns import WantAnswer

_LABEL_WIDTH = 10
_WIDEST = 100
_NARROWEST = 40
_LONGEST_NODE = 300
_MARK_STYLES = {HOLDS: "faint", FAILS: "bad"}


def print_explanations(console: Console, explanations: Iterable[Explanation]) -> None:
    _print(console, (_explanation(explanation, _width(console)) for explanation in explanations))


def print_wants(console: Console, answers: Iterable[WantAnswer]) -> None:
    _print(console, (_want(answer, _width(console)) for answer in answers))


def _want(answer: WantAnswer, width: int) -> list[Text]:
    lines = [text(answer.title, "title")] if answer.title else []
    lines += [*_wrapped(answer.node[:_LONGEST_NODE], width, "", "    ", "node"), Text()]
    lines += _field(answer.outcome.capitalize(), [answer.reason], width, "title")
    if answer.wanted:
        lines += [Text(), Text("The pattern you want", "title"), *_near(answer.wanted, width)]
    if answer.winner:
        lines += [Text(), Text("The pattern that wins", "title"), *_pattern(answer.winner, width)]
    return lines


def _width(console: Console) -> int:
    return max(min(console.width, _WIDEST), _NARROWEST)


def _print(console: Console, parts: Iterable[Iterable[Text]]) -> None:
    for index, lines in enumerate(parts):
        if index:
            console.print(Text(f"\n{'-' * _width(console)}\n", "faint"), soft_wrap=True)
        console.print(Text("\n").join(lines), soft_wrap=True)


def _explanation(explanation: Explanation, width: int) -> Iterator[Text]:
    fix, location = explanation.fix, explanation.location
    seen = f" ({explanation.occurrences} times)" if explanation.occurrences > 1 else ""
    heading = "Cannot select " * (not explanation.is_other_error) + explanation.operation
    tried = f" Tried on LLVM {fix.tried_on or explanation.llvm}." if fix.is_tried and explanation.llvm else ""
    yield from _wrapped(f"{heading}{seen}", width, "", "  ", "title")
    yield from _wrapped(explanation.node[:_LONGEST_NODE], width, "  ", "      ", "node")
    yield Text()
    style = {SELECTS: "good", UNDECIDED: "unsure"}.get(explanation.verdict, "bad")
    yield from _field("Verdict", [f"{explanation.verdict}. {explanation.reason}"], width, style)
    yield from _field("Fix", [fix.summary + tried], width, "good")
    for tool, flags in (("llc", fix.llc), ("clang", fix.clang)):
        if flags:  # on one line, so that it can be copied
            yield Text.assemble(f"  {tool}".ljust(_LABEL_WIDTH), text(flags, "instruction"))
    yield from _field("Needs", [explanation.available], width)
    yield from _field("Note", explanation.remarks, width)
    yield from _field("Warning", explanation.warnings, width, "unsure")
    if explanation.nearest:
        yield from (Text(), Text("Nearest pattern" + "s" * (len(explanation.nearest) > 1), "title"))
    for index, near in enumerate(explanation.nearest):
        yield from [Text()] * (index > 0)
        yield from _near(near, width)
    if explanation.skeleton:
        yield from (Text(), Text("A pattern to start from", "title"))
        for line in explanation.skeleton.split("\n"):
            yield from _wrapped(line.lstrip(), width, " " * (2 + len(line) - len(line.lstrip())), " " * 14)
    footer = [
        *_field("Function", [", ".join(explanation.functions)], width),
        *_field("Table", [f"{explanation.table} (LLVM {explanation.llvm})" * bool(explanation.table)], width),
        *_field("Versions", [f"LLVM {llvm} {outcome}" for llvm, outcome in explanation.versions], width),
        *_field("Inferred", explanation.inferred, width),
        *_field("Assumed", explanation.assumed, width),
        *_field("Seen at", [str(location) if location and location.line > 100 else ""], width),
    ]
    yield from [Text(), *footer] if footer else ()


def _field(label: str, paragraphs: Iterable[str], width: int, style: str = "") -> Iterator[Text]:
    for paragraph in filter(None, paragraphs):
        for line in _wrapped(paragraph, width - _LABEL_WIDTH):
            yield Text.assemble((label.ljust(_LABEL_WIDTH), style or "title"), line)
            label = ""


def _wrapped(content: str, width: int, first: str = "", later: str = "", style: str = "") -> list[Text]:
    lines = textwrap.wrap(
        text(content).plain, width, initial_indent=first, subsequent_indent=later, break_on_hyphens=False
    )
    return [Text(line, style) for line in lines]


def _pattern(pattern: PatternText, width: int) -> Iterator[Text]:
    name = "" if pattern.instruction.startswith("anonymous_") else pattern.instruction
    heading = text(f"  {name or pattern.result[: width // 2]}", "instruction")
    if pattern.place:
        heading.append(text(pattern.place.rjust(max(width - heading.cell_len, len(pattern.place) + 2)), "not bold dim"))
    yield heading
    yield from _wrapped(textwrap.shorten(pattern.source, 2 * width - 20, placeholder=" ..."), width, "  ", "    ")


def _near(near: Near, width: int) -> Iterator[Text]:
    yield from _pattern(near.pattern, width)
    if not near.rows:
        return
    subject_width = max(len(row.subject) for row in near.rows) + 2
    room = max(width - 7 - subject_width, 20)
    wanted_width = min(
        max(len(row.wanted) for row in near.rows), max(room // 2, room - 2 - max(len(row.found) for row in near.rows))
    )
    wanted_width = max(wanted_width, len("it wants"))
    yield Text(f"{'':7}{'':{subject_width}}{'it wants':{wanted_width}}  found", "faint")
    for row in near.rows:
        wanted, found = _wrapped(row.wanted, wanted_width), _wrapped(row.found, room - wanted_width - 2)
        lead = f"    {row.mark} {row.subject}"
        for left, right in zip_longest(wanted, found, fillvalue=Text()):
            line = f"{lead:{7 + subject_width}}{left.plain:{wanted_width}}  {right.plain}".rstrip()
            yield Text(line, _MARK_STYLES.get(row.mark, "unsure"))
            lead = ""
