"""Verdicts, each starting with a line that editors and CI systems can follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from rich.console import Console
from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import labelled, pattern_lines, print_lines
from isel.tools.prove.verdicts import PROVED, REFUTED, UNKNOWN, UNMODELLED, VERDICTS, Proof

_STYLES = {REFUTED: "bad", UNKNOWN: "unsure", UNMODELLED: "faint", PROVED: "good"}
_GAPS_SHOWN = 8


def print_proofs(proofs: Sequence[Proof], known: int, listed: Collection[str]) -> None:
    """`known` is the number that the baseline left out. Refutations come last, where a terminal leaves them in view."""
    console = make_console()
    for verdict in reversed(VERDICTS):
        # A loop or a multiclass repeats one fault many times.
        instances: dict[object, list[Proof]] = {}
        for proof in proofs if verdict in (REFUTED, UNKNOWN, *listed) else ():
            if proof.outcome.verdict == verdict:
                place = proof.number if verdict in listed else (proof.pattern.file, proof.pattern.line)
                instances.setdefault(place, []).append(proof)
        for proof, *repeats in instances.values():
            more = f"  and {len(repeats):,} more from the same lines, which --json lists"
            print_lines(console, [*_proof_lines(console, proof), *[Text(more, "faint")] * bool(repeats), Text()])
    counts = Counter(proof.outcome.verdict for proof in proofs)
    summary = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in (PROVED, *VERDICTS[:3]) if counts[verdict])
    summary = (summary or "no patterns") + (f" ({known:,} more refuted in the baseline)" if known else "")
    print_lines(console, [*([] if UNMODELLED in listed else _gap_lines(proofs)), Text(summary, "title")])


def _proof_lines(console: Console, proof: Proof) -> list[Text]:
    pattern, (verdict, reason, example) = proof.pattern, proof.outcome
    message = f"{pattern.name} does not compute its source" if example else pattern.name
    lines = [text(f"{pattern.file}:{pattern.line}: ", "title") + Text(f"{verdict}: ", _STYLES[verdict]) + text(message)]
    lines += pattern_lines(console, "pattern  ", pattern, with_place=False)
    if example is None:
        return lines + (
            labelled(console, "missing  " if verdict == UNMODELLED else "reason   ", reason) if reason else []
        )
    lines += labelled(console, "for      ", example.given, "node")
    return (
        lines
        + labelled(console, "source   ", example.source, "good")
        + labelled(console, "result   ", example.result, "bad")
    )


def _gap_lines(proofs: Sequence[Proof]) -> list[Text]:
    gaps = Counter(proof.outcome.reason for proof in proofs if proof.outcome.verdict == UNMODELLED)
    lines = [text(f"{count:>8,}  {gap}") for gap, count in gaps.most_common(_GAPS_SHOWN)]
    if rest := sum(count for _, count in gaps.most_common()[_GAPS_SHOWN:]):
        lines.append(Text(f"{rest:>8,}  others, which --list unmodelled shows", "faint"))
    return [Text("patterns  unmodelled, for want of a meaning of", "faint"), *lines, Text()] if lines else []
