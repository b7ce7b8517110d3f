"""What `isel show` finds."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text

from isel.render.console import make_console, text
from isel.render.patterns import labelled, pattern_lines, print_lines, some_of
from isel.table.pattern_text import describe
from isel.tools.search.find import Hit, Search, Source

_PATTERNS_SHOWN = 2
_NAMES_SHOWN = 12
_BY_HAND = "only hand-written code or a later pass can emit"


def print_hits(hits: Sequence[Hit], without_patterns: Sequence[str]) -> None:
    console = make_console()
    for rank, hit in enumerate(hits, 1):
        label = f"{rank}.".ljust(len(str(len(hits))) + 2)
        facts = [f"prints {', '.join(hit.spellings)}"] if hit.spellings else []
        facts += [f"on {hit.available}"] if hit.available else []
        facts += [f"complexity {hit.complexity}"] if hit.complexity else []  # bare bytes do not give it
        summary = labelled(console, " " * len(label), "; ".join(facts), "good") if facts else []
        print_lines(console, pattern_lines(console, label, hit.pattern) + summary)
    if without_patterns:
        print_lines(
            console,
            labelled(console, "", f"no pattern: {_BY_HAND} {some_of(without_patterns, _NAMES_SHOWN)}", indent=0),
        )


def print_sources(finder: Search, sources: Sequence[Source]) -> None:
    console = make_console()
    for source in sources:
        lines = [text(source.mnemonic, "instruction") + Text(f"  x{source.occurrences:,}", "faint")]
        for pattern in source.patterns[:_PATTERNS_SHOWN]:
            lines += pattern_lines(console, "from ", describe(finder.table, pattern))
        if len(source.patterns) > _PATTERNS_SHOWN:
            lines += labelled(console, "and  ", f"{len(source.patterns) - _PATTERNS_SHOWN:,} more")
        elif not source.patterns and source.instructions:
            lines += labelled(
                console, "", f"no pattern: {_BY_HAND} {some_of(source.instructions, _PATTERNS_SHOWN)}", "unsure"
            )
        elif not source.patterns:
            lines += labelled(console, "", "no pattern, and no instruction of this table is spelled so", "bad")
        print_lines(console, lines)
    print_lines(console, [Text(), Text(f"{len(sources):,} distinct instructions", "title")])
    groups = {
        "from patterns": [source.mnemonic for source in sources if source.patterns],
        "from no pattern, but in the table": [s.mnemonic for s in sources if s.instructions and not s.patterns],
        "not in the table": [source.mnemonic for source in sources if not source.instructions],
    }
    for number, (title, names) in enumerate(groups.items()):
        if names:
            print_lines(
                console, labelled(console, "", f"{len(names):,} {title}" + f": {', '.join(names)}" * bool(number))
            )
