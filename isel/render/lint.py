"""Lint findings, each starting with a line that editors and CI systems can follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import pattern_lines, print_lines, witness_lines
from isel.tools.lint.findings import KINDS, TIE, Finding


def print_findings(findings: Sequence[Finding], known: int, lists_ties: bool) -> None:
    """`known` is the number that the baseline left out. Ties are many and seldom harm, so they are only counted."""
    console = make_console()
    # A loop or a multiclass repeats one fault many times.
    instances: dict[object, list[Finding]] = {}
    for finding in findings:
        places = tuple((pattern.file, pattern.line) for pattern in (finding.pattern, *finding.others))
        instances.setdefault((finding.kind, places), []).append(finding)
    for finding, *repeats in instances.values():
        if finding.kind == TIE and not lists_ties:
            continue
        pattern = finding.pattern
        lines = [
            text(f"{pattern.file}:{pattern.line}: ", "title") + Text(f"{finding.kind}: ", "bad") + text(finding.message)
        ]
        lines += pattern_lines(console, "pattern  ", pattern, with_place=False) if pattern.source else []
        for other in finding.others:
            lines += pattern_lines(console, "winner   ", other)
        if finding.witness is not None:
            lines += [Text("  shown by", "faint"), *witness_lines(finding.witness, "    ")]
        if repeats:
            lines.append(Text(f"  and {len(repeats):,} more from the same lines, which --json lists", "faint"))
        print_lines(console, [*lines, Text()])
    counts = Counter(finding.kind for finding in findings)
    summary = ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind]) or "no findings"
    if len(instances) < len(findings):
        summary += f", at {len(instances):,} {'place' if len(instances) == 1 else 'places'}"
    if counts[TIE] and not lists_ties:
        print_lines(console, [Text("ties are only counted: --kind tie lists them", "faint")])
    print_lines(console, [Text(summary + (f" ({known:,} more in the baseline)" if known else ""), "title")])
