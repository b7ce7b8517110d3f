"""Undoes what a terminal, a build tool, a browser or a mail program did to a text. Every line keeps its number.

Each reader names its `anchor`, a regular expression for a line that it is sure to know. What stands before an anchor,
and before the next line too, is a prefix: `> `, `[build] `, `2026-01-02T10:11:12Z `, `  12 | `.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

_COLOUR = r"\[[0-9;]{0,20}[mK]"
_SPELLED_ESCAPE = r"(?:\\x1[bB]|\\033|\\u001[bB]|\\e|\^\[|\u241b|\ufffd)"
_SPACES = {"\xa0": " ", "\u2007": " ", "\u202f": " ", "\u200b": "", "\ufeff": ""}
_QUOTES = {"'": "\u2018\u2019", '"': "\u201c\u201d"}
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&#x27;": "'", "&nbsp;": " "}
_MARKDOWN = {"\\<": "<", "\\_": "_"}
_LONGEST_PREFIX = 200
_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*", re.M)
# A sentence, a greeting or a signature: it starts with a capital, and has none of the marks of code.
_PROSE = re.compile(r"[ \t]*(?:--[ \t]*|[A-Z][a-z']*(?:[ ,.!?][^=%{};\n]*)?)?")


def plain(text: str) -> str:
    """Without colours, and with plain spaces. Curly quotes and entities count only where the plain ones are absent."""
    if "\x1b" in text:
        text = re.sub("\x1b" + _COLOUR, "", text)
    if "&" in text:
        escaped = {entity: mark for entity, mark in _ENTITIES.items() if entity in text}
        if any(mark not in text for mark in escaped.values()) or "&nbsp;" in escaped:
            text = _replaced(text, escaped)
    if text.isascii():
        return text
    quotes = {curly: mark for mark, forms in _QUOTES.items() if mark not in text for curly in forms}
    return _replaced(text, _SPACES | quotes)


def unescaped(text: str, line_start: str) -> str:
    """For a message, which may be inside HTML, Markdown or a string literal. `line_start` tells a real `\\n`."""
    text = re.sub(_SPELLED_ESCAPE + _COLOUR, "", plain(text)) if "[" in text else plain(text)
    line_break = rf"(?:\\r)?\\n(?=[ \t]{{0,200}}(?:{line_start}|['\"]))"
    if "\\n" in text and re.search(line_break, text):
        text = _replaced(re.sub(line_break, "\n", text), {"\\'": "'", '\\"': '"', "\\t": "\t"})
    return _replaced(text, _ENTITIES | _MARKDOWN)


def _replaced(text: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        text = text.replace(old, new)
    return text


def prefix_like(sample: str) -> re.Pattern[str] | None:
    """Matches the like of a line's prefix at the start of any line: time stamps and line numbers change."""
    words = sample.split()
    if not words or len(sample.strip()) > _LONGEST_PREFIX:
        return None
    numbered = (re.sub(r"\d+", r"[ \\t]*+\\d++", re.escape(word)) for word in words)
    return re.compile("^" + "".join(r"[ \t]*+" + word for word in numbered) + " ?", re.M)


class Prefixes:
    """Takes the prefixes off a text that comes in pieces of whole lines. The prefix may change at any anchor."""

    def __init__(self, anchor: str) -> None:
        self.current: re.Pattern[str] | None = None
        self._anchored = rf"(?m)(?:{anchor}).*\s*"

    def removed(self, text: str) -> str:
        parts, done = [], 0
        for index, found in enumerate(re.finditer(self._anchored, text)):
            line_start = text.rfind("\n", 0, found.start()) + 1
            before = text[line_start : found.start()]
            if self.current and (known := self.current.match(before)) and not before[known.end() :].strip():
                continue
            prefix = prefix_like(before)
            if not before.strip() or (prefix and _has_neighbour_with(prefix, text, line_start, found.end())):
                start = line_start if index or self.current else 0  # the lines before the first have it too
                parts.append(self._stripped(text[done:start]))
                done, self.current = start, prefix
        return "".join(parts) + self._stripped(text[done:])

    def _stripped(self, text: str) -> str:
        return self.current.sub("", text) if self.current else text


def _has_neighbour_with(prefix: re.Pattern[str], text: str, line_start: int, following: int) -> bool:
    """The next line that is not blank decides, or at the end of the text the one before."""
    if following < len(text):
        return bool(prefix.match(text, text.rfind("\n", 0, following) + 1))
    earlier = text[:line_start].rstrip()
    return not earlier or bool(prefix.match(earlier.rpartition("\n")[2]))


def code_blocks(text: str, anchor: str) -> Iterator[tuple[int, str]]:
    """The code in a whole message, without prefixes, fences or prose. Each block comes with the lines before it."""
    starts_line = re.compile(rf"^[ \t]*(?:{anchor})", re.M)
    if not starts_line.search(text):
        text = Prefixes(anchor).removed(text)
    lines_before = 0
    for part in _FENCE.split(text) if "```" in text or "~~~" in text else [text]:
        if starts_line.search(part):
            yield lines_before, _without_prose(part)
        lines_before += part.count("\n")


def _without_prose(text: str) -> str:
    start, end = 0, len(text)
    while (line_end := text.find("\n", start)) >= 0 and _PROSE.fullmatch(text, start, line_end):
        start = line_end + 1
    while end > start and _PROSE.fullmatch(text, line_start := text.rfind("\n", 0, end) + 1, end):
        end = max(line_start - 1, 0)
    return "\n" * text.count("\n", 0, start) + text[start : end + 1]
