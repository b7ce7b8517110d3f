"""A back end may respell a name for its assembler, with `_` and `$` in place of each character that it refuses."""

from __future__ import annotations

import re


def letters_of(name: str) -> str:
    """What all spellings of a name share."""
    return re.sub(r"[^A-Za-z0-9]+", "", name)


def may_print_as(name: str, printed: str) -> bool:
    """A number at the end parts names that have become equal."""
    if printed == name or not re.search(r"[^\w$]", name, re.A):
        return printed == name
    words, others = re.split(r"[^A-Za-z0-9]+", name), re.split(r"[^A-Za-z0-9]+", printed)
    return words[:-1] == others[:-1] and re.fullmatch(rf"{words[-1]}\d*", others[-1]) is not None
