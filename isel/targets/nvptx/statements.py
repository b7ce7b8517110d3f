"""Finds the instructions in PTX text, where a statement ends at a semicolon and not with its line."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from isel.targets.statements import BEFORE_MNEMONIC

_STATEMENT = rf"{BEFORE_MNEMONIC}([A-Za-z_](?:[\w.]|::)*+)(?:\s*$|\s++(?![=(]\s*\.|=))"


def mnemonics_in(lines: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    is_in_comment = is_continued = False
    for line in lines:
        text = re.sub(r'"[^"]*"|//.*|/\*.*?\*/', " ", "/*" * is_in_comment + line)
        text, is_in_comment = text.partition("/*")[0], "/*" in text
        *statements, last = text.split(";")
        for statement in (*statements, last):
            found = None if is_continued else re.match(_STATEMENT, statement)
            # A word alone on an open line names a parameter or a callee, unless it has an instruction's dots.
            if found and (statement is not last or statement[found.end() :] or "." in found[1] or found[1] == "call"):
                counts[found[1]] += 1
                is_continued = True
            is_continued &= statement is last
    return counts
