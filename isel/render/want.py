"""Why a wanted instruction is not there: for each place, the cause and then the fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, repeat

from rich.console import Console
from rich.text import Text

from isel.machine.code import Statement
from isel.render.console import text, wrap
from isel.render.patterns import labelled, print_lines, some_of
from isel.tools.want.findings import Finding, Fix, lines_of

_LABEL_WIDTH = 8
_WIDEST = 100
_MOST_LINES = 6


def print_findings(console: Console, findings: Sequence[Finding], present: Mapping[str, list[Statement]]) -> None:
    parts = []
    for previous, finding in pairwise([None, *findings]):
        assert finding is not None
        is_first = previous is None or previous.function != finding.function
        parts.append([*[text(finding.function or "the block", "title")] * is_first, *_finding(console, finding)])
    if present:
        places = [f"{name}: {_found(statements)}" for name, statements in present.items()]
        shown = [
            *places[:_MOST_LINES],
            *[f"and in {len(places) - _MOST_LINES:,} more functions"] * (len(places) > _MOST_LINES),
        ]
        parts.append(
            [Text("It is there already", "title"), *(line for place in shown for line in labelled(console, "", place))]
        )
    for index, lines in enumerate(parts):
        print_lines(console, [Text()] * bool(index) + lines)


def _finding(console: Console, finding: Finding) -> Iterator[Text]:
    def field(label: str, content: str, style: str = "") -> list[Text]:
        lines = wrap(content, min(console.width, _WIDEST) - _LABEL_WIDTH - 2)
        labels = chain([label], repeat(""))
        return [Text.assemble((f"  {next(labels):{_LABEL_WIDTH}}", "title"), (line, style)) for line in lines]

    yield from field("Found", _found(finding.statements), "node")
    for index, cause in enumerate(finding.causes or ["isel does not know what stopped it here."]):
        yield from field("and" if index else "Suspect" if finding.has_resisted else "Cause", cause, "bad")
    for index, fix in enumerate(finding.fixes):
        is_tried = fix.gain is not None
        yield from field(
            "or" if index else "Fix" if is_tried else "Hint", _summary(fix), "good" if is_tried else "unsure"
        )
        for tool in ("llc", "clang"):
            if flags := fix.flags(tool):  # on one line, so that it can be copied
                yield Text.assemble(f"    {tool}".ljust(2 + _LABEL_WIDTH), text(flags, "instruction"))
    if finding.has_resisted:
        yield from field(
            "No fix", "Real LLVM does not use it even with that changed, so there is more to it.", "unsure"
        )


def _summary(fix: Fix) -> str:
    summary = " ".join(remedy.summary for remedy in fix.remedies)
    return f"{summary} (Not tried.)" if fix.gain is None else f"{summary} Real LLVM then emits {_counted(fix.gain)}."


def _found(statements: Iterable[Statement]) -> str:
    statements = list(statements)
    lines = lines_of(statements)
    where = f" at {some_of(lines, _MOST_LINES)}" if lines else ""
    return _counted(Counter(statement.mnemonic for statement in statements)) + where


def _counted(counts: Counter[str]) -> str:
    return some_of([f"{count:,} {mnemonic}" for mnemonic, count in counts.most_common()], 4)
