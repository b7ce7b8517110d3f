"""Cut the MatcherTable array of an .inc file into elements, and set its comments aside."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import TypeAlias

from isel.formats.layout.versions import FLAG_NAMES
from isel.support.diagnostics import IselError, Location
from isel.support.monitor import Monitor

Element: TypeAlias = int | str  # a number with its `|` worked out, or a symbol

ARRAY_START = re.compile(r"MatcherTable\s{0,9}\[\s{0,9}\]\s{0,9}=\s{0,9}\{")
_OPERAND_LISTS = re.compile(r"\bOperandLists\s{0,9}\[\s{0,9}\]\s{0,9}=\s{0,9}\{([^{}]*+)")
_COMMENT_START = re.compile(r"/[/*]")
_NAMED_TYPE = re.compile(r"/\*MVT::(\w+)\*/\s?(\d{1,3})(?:\|128,\s?(\d{1,3}))?")
_VARIADIC = re.compile(r"OPFL_Variadic(\d|1[0-4])")
_PIECE = 1 << 20


class Scan:
    """`head` and `tail` are the text before and after the array."""

    def __init__(self, text: str, name: str, monitor: Monitor) -> None:
        self.monitor = monitor
        self.name = name
        self.text = text = _without_margin(text)
        found = ARRAY_START.search(text)
        if not found:
            raise IselError("there is no MatcherTable array in this file", Location(name))
        self.head = text[: found.start()]
        self.tail = ""
        self.is_closed = False
        self.elements: list[Element] = []
        self.comments: dict[int, str] = {}  # the `//` comments, by how many elements precede them
        self.type_names: dict[int, str] = {}  # from `/*MVT::i32*/7`
        self.first_line = self.head.count("\n") + found[0].count("\n") + 1
        self.array_start = found.end()
        self._line_ends: list[int] = []  # how many elements there are by the end of each line
        self._in_comment = False
        self._scan()

    def _scan(self) -> None:
        elements, comments, line_ends = self.elements, self.comments, self._line_ends
        known: dict[str, tuple[Element, ...]] = {}
        position = self.array_start
        for line in _lines(self.text, position):
            start, position = position, position + len(line) + 1
            code, _, comment = line.partition("//")
            if code.startswith("/*") and code[2:8].lstrip().isdigit() and not self._in_comment:
                _, closed, rest = code.partition("*/")  # the offset, which would make every line unique
                code = rest if closed else code
            code = code.strip()
            found = None if self._in_comment else known.get(code)
            if found is None:
                self.monitor.update(position, len(self.text))
                was_in_comment = self._in_comment
                bare, full_comment, end = self._strip_comments(line)
                found = self._split(bare, line)
                if not was_in_comment and not self._in_comment and full_comment == comment and end < 0:
                    known[code] = found
                comment = full_comment
                self.is_closed = end >= 0
                self.tail = self.text[start + end :] if self.is_closed else ""
            elements += found
            line_ends.append(len(elements))
            if self.is_closed:
                return
            if comment:
                earlier = comments.get(len(elements), "")
                if earlier.count("\n") < 4:  # no item has more
                    comments[len(elements)] = f"{earlier}\n{comment.strip()}" if earlier else comment.strip()

    def _strip_comments(self, line: str) -> tuple[str, str, int]:
        """The code of a line, its `//` comment, and where it closes the array, or -1."""
        pieces: list[str] = []
        position = 0
        while True:
            if self._in_comment:
                position = line.find("*/", position) + 2
                if position == 1:
                    return "".join(pieces), "", -1
                self._in_comment = False
            opening = _COMMENT_START.search(line, position)
            piece = line[position : opening.start() if opening else None]
            if "}" in piece:
                return "".join(pieces) + piece[: piece.index("}")], "", position + piece.index("}")
            pieces.append(piece)
            if not opening or opening[0] == "//":
                return "".join(pieces), line[opening.end() :] if opening else "", -1
            self._in_comment, position = True, opening.end()

    def _split(self, code: str, line: str) -> tuple[Element, ...]:
        for name, low, high in _NAMED_TYPE.findall(line) if "/*MVT::" in line else ():
            self.type_names[int(low) + 128 * int(high or 0)] = name
        return tuple(_element(text) for text in "".join(code.split()).split(",") if text)

    def operand_lists(self) -> bytes:
        """The second array, which LLVM 23 and later have."""
        found = _OPERAND_LISTS.search(self.tail)
        line = self.tail_line + (self.tail.count("\n", 0, found.start()) if found else 0)
        if not found or found.end() == len(self.tail):
            raise IselError("the file is cut short, before the end of the OperandLists array", self.location(line))
        elements = self._split(re.sub(r"/\*[^*\n]{0,200}\*/|//.*", "", found[1]), "")
        if odd := [str(each) for each in elements if not isinstance(each, int) or each > 255]:
            raise IselError(f"expected a byte in OperandLists, found '{odd[0][:80]}'", self.location(line))
        return bytes(map(int, elements))

    def line_of(self, element: int) -> int:
        return self.first_line + bisect_right(self._line_ends, min(element, len(self.elements) - 1))

    def location(self, line: int) -> Location:
        for number, text in enumerate(_lines(self.text, 0), 1):
            if number == line:
                return Location(self.name, line, 0, " ".join(text.split()))
        return Location(self.name, line)

    @property
    def tail_line(self) -> int:
        return self.first_line + len(self._line_ends) - 1


def _lines(text: str, start: int) -> Iterator[str]:
    while start <= len(text):
        end = text.find("\n", start + _PIECE)
        end = len(text) if end < 0 else end
        yield from text[start:end].split("\n")
        start = end + 1


def _element(text: str) -> Element:
    value = 0
    for term in text.split("|"):
        if term.isascii() and term.isdigit() and len(term) < 10:
            value |= int(term)
        elif term in FLAG_NAMES:
            value |= FLAG_NAMES[term]
        elif variadic := _VARIADIC.fullmatch(term):
            value |= (int(variadic[1]) + 1) << 4
        else:
            return text
    return value


def _without_margin(text: str) -> str:
    """Remove what a pager, a code browser or a mail put before each line: its number, `> ` or `+`."""
    found = ARRAY_START.search(text)
    line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()] if found else ""
    margin = line.partition("static")[0].strip() if "static" in line else ""
    if not margin or len(margin) > 80 or re.search(r"[{};]", margin):
        return text
    shape = "".join(
        r"\d+" if part.isdigit() else r"[ \t]+" if part.isspace() else re.escape(part)
        for part in re.findall(r"\d+|\s+|.", margin)
    )
    return re.sub(rf"(?m)^[ \t]*{shape}", "", text)
