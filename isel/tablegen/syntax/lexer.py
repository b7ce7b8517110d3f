"""Tokens. A position is a token's number; its file, line and column are worked out only when someone asks."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from sys import intern

from isel.support.diagnostics import Location
from isel.support.source import SourceFile
from isel.tablegen.errors import TableGenError

BROKEN = "BROKEN"  # the kind of whatever is not a token
IGNORED = "IGNORED"
END = "$END"

FLAT_COMMENT = r"/\*(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/"
STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
CODE = r"\[\{(?:[^}]++|\}(?!\]))*+(?:\}\])?"
_TOKEN = re.compile(
    rf"\s*+(?:(?://[^\n]*+|{FLAT_COMMENT})\s*+)*+"
    rf"([A-Za-z_]\w*+|[,;<>()=:\]{{}}#]|{STRING}|{CODE}|\$[A-Za-z_]\w*+|![A-Za-z]++"
    r"|0x[0-9a-fA-F]++|0b[01]++|\d++(?!x[0-9a-fA-F]|b[01])[A-Za-z_]\w*+|[-+]?\d++|\.\.\.|.|\Z)",
    re.ASCII,
)
_INTEGER = re.compile(r"0x[0-9a-fA-F]+|0b[01]+|[-+]?[0-9]+")
_WHOLE_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')
_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "t": "\t", "n": "\n"}
_SPELLED_OUT = (
    "assert bits class def defm defset deftype defvar dump else field foreach if in let list multiclass then "
    "!cond !switch , ; < > ( ) = : [ ] { } # ? . ... -"
)
_FIXED_KINDS = {text: intern(f"'{text}'") for text in _SPELLED_OUT.split()}
_FIXED_KINDS |= dict.fromkeys(["bit", "int", "string", "code", "dag"], "SIMPLE_TYPE")


class _Kinds(dict[str, str]):
    def __missing__(self, text: str) -> str:
        first = text[0]
        if first == '"':
            kind = "STRING" if _WHOLE_STRING.fullmatch(text) else BROKEN
        elif first == "[":
            kind = "CODE" if text.endswith("}]") else BROKEN
        elif first in "$!":
            kind = BROKEN if len(text) == 1 else "VARIABLE" if first == "$" else "OPERATOR"
        elif first in "0123456789+-" and _INTEGER.fullmatch(text):
            kind = "INTEGER"
        else:
            kind = "NAME" if text.isascii() and (first.isalnum() or first == "_") else BROKEN
        self[text] = kind
        return kind


class Passage:
    """A stretch of a file with no directive and no nested comment in it."""

    def __init__(self, source: SourceFile, start: int, end: int) -> None:
        self.source = source
        self.span = start, end
        self._offsets: list[int] = []

    def texts(self) -> list[str]:
        texts = list(map(intern, _TOKEN.findall(self.source.text, *self.span)))
        while texts and not texts[-1]:
            texts.pop()
        return texts

    def location(self, number: int) -> Location:
        if not self._offsets:
            self._offsets = [found.start(1) for found in _TOKEN.finditer(self.source.text, *self.span)]
        return self.source.location(self._offsets[number])


class Places:
    """Where each token stands."""

    def __init__(self) -> None:
        self._starts: list[int] = []
        self._passages: list[tuple[Passage, int]] = []

    def add(self, position: int, passage: Passage, number: int) -> None:
        """From `position` on, the tokens are those of `passage` from its `number`th on."""
        self._starts.append(position)
        self._passages.append((passage, number - position))

    def locate(self, position: int) -> Location:
        passage, shift = self._passages[bisect_right(self._starts, position) - 1]
        return passage.location(position + shift)


class Tokens:
    """All the tokens of a file and of what it includes. The last is the end, or the place where reading failed."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.kinds: list[str] = []
        self.places = Places()
        self._kind_of = _Kinds(_FIXED_KINDS)
        self._failure = ""

    def extend(self, texts: list[str], passage: Passage, number: int) -> None:
        self.places.add(len(self.texts), passage, number)
        self.texts += texts
        self.kinds += map(self._kind_of.__getitem__, texts)

    def finish(self, kind: str, passage: Passage, number: int, failure: str = "") -> None:
        self.places.add(len(self.texts), passage, number)
        self.texts.append("")
        self.kinds.append(kind)
        self._failure = failure

    def error(self, position: int) -> TableGenError:
        """Why a token is `BROKEN`."""
        text = self.texts[position]
        causes = {
            "": self._failure,
            '"': "this string does not end on its line",
            "[": "this code has no closing '}]'",
            "$": "expected a name after '$'",
            "!": "expected an operator's name after '!'",
        }
        return TableGenError(causes.get(text[:1], f"unexpected character {text!r}"), position)

    def _occurrences(self, text: str) -> Iterator[tuple[int, str]]:
        """Each position of the token, with the token before it."""
        position = -1
        for _ in range(self.texts.count(text)):
            position = self.texts.index(text, position + 1)
            yield position, self.texts[position - 1] if position else ";"

    def ignore_leading_pastes(self) -> None:
        """So that `a ## b` is `a # b`."""
        for position, before in self._occurrences("#"):
            if before in ("#", ",", "<", "[", "(", "=", "def", "defm"):
                self.kinds[position] = IGNORED

    def demote(self, word: str) -> None:
        """Make a keyword a plain name wherever it cannot begin a statement."""
        for position, before in self._occurrences(word):
            if before not in (";", "{", "}", "in", "then", "else") or self.texts[position + 1] in (",", "}"):
                self.kinds[position] = "NAME"


def integer_value(text: str) -> int:
    base = {"0x": 16, "0b": 2}.get(text[:2], 10)
    value = int(text, base) if base != 10 or len(text) < 1000 else 1 << 64
    if not -(1 << 63) <= value < 1 << 64:
        raise TableGenError("this number does not fit in 64 bits")
    return value - (1 << 64) if value >> 63 == 1 else value


def string_value(text: str) -> str:
    return re.sub(r"\\(.)", _unescape, text[1:-1]) if "\\" in text else text[1:-1]


def _unescape(found: re.Match[str]) -> str:
    if found[1] not in _ESCAPES:
        raise TableGenError(f"a string cannot hold the escape '{found[0]}'")
    return _ESCAPES[found[1]]
