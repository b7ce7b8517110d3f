"""The list of files that a table was made from, in the syntax that make and ninja share."""

from __future__ import annotations

import re
from collections.abc import Sequence

from isel.support.diagnostics import IselError, Location, Reporter

# No escape for these suits both programs.
_UNREADABLE = {
    "make": (r"[=;|]", "fail, or miss a change"),
    "ninja": (r"""[*?;|'"&<>`^]|\\[#:]""", "rebuild every time"),
}


def depfile(output: str, inputs: Sequence[str], reporter: Reporter) -> str:
    for tool, (characters, outcome) in _UNREADABLE.items():
        for path in (output, *inputs):
            if found := re.search(characters, path):
                reporter.warn(f"{tool} may not read the '{found[0]}' in {path}, and would then {outcome}", once=tool)
    return f"{_escaped(output)}: {' '.join(map(_escaped, sorted(inputs)))}\n"


def _escaped(path: str) -> str:
    if re.search(r"[\n\r\t]|\\\Z", path):
        cause = "make and ninja cannot read a name with a line break, a tab or a final backslash, so -d cannot list it"
        raise IselError(cause, Location(repr(path)))
    # Backslashes stand for themselves, except before an escaped character.
    return re.sub(r"(\\*)([ #:])", r"\1\1\\\2", path).replace("$", "$$")
