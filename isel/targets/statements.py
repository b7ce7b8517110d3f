"""Finds the mnemonics in assembly text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import Final

BEFORE_MNEMONIC: Final = r"[\s{}]*+(?:[\w.$]++\s*+:(?!:)\s*+)?+(?:@!?\S++\s++)?"  # braces, a label, a predicate


def mnemonics_by_line(lines: Iterable[str]) -> Counter[str]:
    """For the usual syntax, with one instruction to a line. Directives and comments start with no letter."""
    found = (re.match(rf"{BEFORE_MNEMONIC}([A-Za-z_][\w.]*+)(?:\s*$|\s++(?!=))", line) for line in lines)
    return Counter(statement[1] for statement in found if statement)
