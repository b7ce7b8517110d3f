"""Three quarters of a target's text are defs that differ from an earlier one only in their names, numbers and strings.

    def ADD : Op<"add", 1>;     both are   def NAME : NAME < STRING , INTEGER > ;
    def SUB : Op<"sub", 2>;

The parser goes by the kinds of tokens alone, so it reads each such form once, and the trees are copies of that one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import repeat
from operator import itemgetter
from typing import Any

from isel.support.tuples import NamedTuple
from isel.tablegen.syntax.lexer import END, Tokens
from isel.tablegen.syntax.tree import Statement

_LETTERS = {"'def'": "d", "'defm'": "m", "';'": ";", "'{'": "{", "'}'": "}"}
# Among the letters that stand for kinds. Braces with no `;` in them hold bits, and the others a body.
_BITS = r"\{[^dm;{}]++\}"
_DEF = re.compile(rf"[dm](?:[^dm;{{}}]++|{_BITS})*+(?:;|\{{(?:[^dm{{}}]++|{_BITS})++(?<=;)\}})")
_MAX_LENGTH = 600  # a longer one could be nested too deeply to copy
_without_first = itemgetter(slice(1, None))


class Repeat(NamedTuple):
    start: int
    end: int
    statement: Statement


def repeats(tokens: Tokens, parse: Callable[[Tokens], list[Statement]]) -> list[Repeat]:
    """In the order of the text. `parse` gives the statements before the first error."""
    forms = _repeated_forms(tokens.kinds)
    models = Tokens()
    for length, (start, *_) in forms:
        kinds, texts = tokens.kinds[start : start + length], tokens.texts[start : start + length]
        # Where the kind does not tell the text, the text is the token's place in the form.
        models.texts += [text if kinds[place][0] == "'" else f"${place}" for place, text in enumerate(texts)]
        models.kinds += kinds
    models.texts.append("")
    models.kinds.append(END)
    found: list[Repeat] = []
    for (length, starts), model in zip(forms, parse(models), strict=False):
        copies = _copies(model, model.position, starts, tokens.texts)
        found += map(Repeat, starts, map(length.__add__, starts), copies)
    return sorted(found, key=itemgetter(0))


def _repeated_forms(kinds: list[str]) -> list[tuple[int, list[int]]]:
    """The length of each, and where it stands."""
    letters = {kind: chr(128 + number) for number, kind in enumerate(set(kinds))} | _LETTERS
    starts: dict[str, list[int]] = {}
    for found in _DEF.finditer("".join(map(letters.__getitem__, kinds))):
        starts.setdefault(found[0], []).append(found.start())
    return [(len(form), places) for form, places in starts.items() if len(places) > 1 and len(form) <= _MAX_LENGTH]


def _copies(part: Any, origin: int, starts: list[int], texts: list[str]) -> Iterator[Any]:
    """Of a part of the model that begins at `origin`, one for each of `starts`."""
    if part.__class__ is int:
        return map((part - origin).__add__, starts)
    if part.__class__ is str and (place := part.removeprefix("$")).isdecimal():
        written = map(texts.__getitem__, map(int(place).__add__, starts))
        return written if part != place else map(_without_first, written)  # a label has lost its `$`
    if part.__class__ is list and part:
        return map(list, zip(*[_copies(item, origin, starts, texts) for item in part], strict=False))
    if fields := getattr(part, "__match_args__", None):
        return map(part.__class__, *[_copies(getattr(part, name), origin, starts, texts) for name in fields])
    return repeat(part)
