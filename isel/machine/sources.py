"""Where an instruction comes from in the user's program."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from isel.support.tuples import NamedTuple


class SourcePlace(NamedTuple):
    file: str
    line: int  # 0 for code that belongs to no one line
    column: int  # 0 if it is not known


@lru_cache(maxsize=1 << 10)
def places_in(source: str) -> tuple[SourcePlace, ...]:
    """The place in `k.h:5:1 @[ k.cu:12:3 ]`, and then each call that it was inlined at."""
    parts = (re.fullmatch(r"(.*?):(\d{1,9})(?::(\d{1,9}))?", part.rstrip(" ]")) for part in source.split(" @[ "))
    return tuple(SourcePlace(found[1], int(found[2]), int(found[3] or 0)) for found in parts if found)


def quoted(path: str) -> str:
    """As a string of an assembler, in ASCII."""
    plain = (chr(byte) if 31 < byte < 127 and byte != ord('"') else f"\\{byte:03o}" for byte in path.encode())
    return '"' + "".join("\\\\" if each == "\\" else each for each in plain) + '"'


def line_of(source: str) -> tuple[str, int] | None:
    """The file's name without its folders, and the line, in the function's own text: for inlined code, of the call."""
    return next(((os.path.basename(file), line) for file, line, _ in places_in(source)[-1:] if line), None)
