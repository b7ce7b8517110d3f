"""Reads a file and its includes into one run of tokens, obeying `#define`, `#ifdef`, `#ifndef`, `#else` and `#endif`.

An error here becomes a last, broken token, so that an error earlier in the text is still reported first.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable, Iterable, Iterator

from isel.support.diagnostics import IselError, did_you_mean
from isel.support.includes import Include, find_include, places_to_look
from isel.support.source import SourceFile, decode, display_name, read_bytes
from isel.support.tuples import NamedTuple
from isel.tablegen.syntax.lexer import BROKEN, CODE, END, FLAT_COMMENT, STRING, Passage, Tokens

MAX_INCLUDE_DEPTH = 100
MAX_INCLUDES = 10_000
MAX_TOKENS = 20_000_000  # LLVM's largest target has about one million

MACRO_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_DIRECTIVE_WORD = r"(?:ifdef|ifndef|else|endif|define)(?=\s|//|/\*|\Z)"
_DIRECTIVE = re.compile(rf"#({_DIRECTIVE_WORD})[ \t]*")
_PLAIN_TEXT = re.compile(
    rf'(?:[^"/\[#]++|{STRING}|//[^\n]*+|{FLAT_COMMENT}|{CODE}|\[|/(?!\*)|#(?!{_DIRECTIVE_WORD}))*+'
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_BLANKS = re.compile(r"[ \t]*")


class InputFile(NamedTuple):
    path: str  # as it was opened
    digest: str  # SHA-256 of the bytes that were read, in hexadecimal


class _Stop(Exception):
    def __init__(self, message: str, passage: Passage, number: int = 0) -> None:
        self.message = message
        self.passage = passage
        self.number = number


def _stop_at(message: str, source: SourceFile, offset: int) -> _Stop:
    return _Stop(message, Passage(source, offset, offset))


class Preprocessor:
    def __init__(
        self,
        include_dirs: Iterable[str],
        macros: Iterable[str],
        read: Callable[[str], bytes] = read_bytes,
        reuse: Callable[[Passage], Passage] | None = None,
    ) -> None:
        """`reuse` may give an equal passage whose tokens are known."""
        self.tokens = Tokens()
        self.sources: dict[str, SourceFile] = {}
        self.files: list[InputFile] = []
        self.includes: dict[Include, None] = {}
        self._include_dirs = list(include_dirs)
        self._macros = set(macros)
        self._read_bytes = read
        self._reuse = reuse or (lambda passage: passage)
        self._open_files: list[tuple[str, int]] = []  # each with the number of macros when it was entered
        self._include_count = 0

    def read(self, path: str) -> Tokens:
        source = self._source(path)
        try:
            self._read(source)
        except _Stop as stop:
            self.tokens.finish(BROKEN, stop.passage, stop.number, stop.message)
        else:
            self.tokens.finish(END, Passage(source, len(source.text), len(source.text)), 0)
        return self.tokens

    def _source(self, path: str) -> SourceFile:
        if path not in self.sources:
            data = self._read_bytes(path)
            self.sources[path] = SourceFile(display_name(path), decode(data, display_name(path)))
            self.files.append(InputFile(path, hashlib.sha256(data).hexdigest()))
        return self.sources[path]

    def _read(self, source: SourceFile) -> None:
        self._open_files.append((os.path.realpath(source.name), len(self._macros)))
        for passage in map(self._reuse, _live_passages(source, self._macros)):
            texts, done = passage.texts(), 0
            for _ in range(texts.count("include")):
                found = texts.index("include", done)
                self.tokens.extend(texts[done:found], passage, done)
                done = found + 2
                self._include("".join(texts[found + 1 : done]), passage, found + 1)
            self.tokens.extend(texts[done:] if done else texts, passage, done)
            if len(self.tokens.texts) > MAX_TOKENS:
                raise _Stop(f"the input is over the limit of {MAX_TOKENS:,} tokens", passage)
        self._open_files.pop()

    def _include(self, quoted: str, passage: Passage, number: int) -> None:
        if len(quoted) < 2 or quoted[0] != '"' or quoted[-1] != '"':
            raise _Stop("expected a file's name in quotes after 'include'", passage, number)
        name = quoted[1:-1].replace("\\\\", "/")
        includer = passage.source.name
        path = find_include(name, includer, self._include_dirs)
        if path is None:
            hint = _hint(places_to_look(name, includer, self._include_dirs))
            raise _Stop(f"cannot find the included file '{name}'{hint}", passage, number)
        self.includes[Include(includer, name, path)] = None
        self._include_count += 1
        if (os.path.realpath(path), len(self._macros)) in self._open_files:
            raise _Stop(f"'{name}' includes itself, directly or through other files", passage, number)
        if len(self._open_files) > MAX_INCLUDE_DEPTH or self._include_count > MAX_INCLUDES:
            limits = f"{MAX_INCLUDES:,} in all, {MAX_INCLUDE_DEPTH} deep"
            raise _Stop(f"there are too many includes: the limit is {limits}", passage, number)
        try:
            source = self._source(path)
        except IselError as error:
            raise _Stop(f"cannot include '{name}': {error.message}", passage, number) from None
        self._read(source)


def _hint(candidates: list[str]) -> str:
    neighbours: list[str] = []
    for path in candidates:
        try:
            neighbours += [name for name in os.listdir(os.path.dirname(path) or ".") if name.endswith(".td")]
        except (OSError, ValueError):
            continue
    return did_you_mean(os.path.basename(candidates[0]), neighbours) or "; give its folder with -I"


def _live_passages(source: SourceFile, macros: set[str]) -> Iterator[Passage]:
    """The text that is to be read. Each passage is consumed before the next directive is looked at."""
    text = source.text
    conditions = _Conditions(source, macros)
    start = offset = 0
    line_start = -1  # the end of a nested comment that began its line, where a directive may still follow
    while True:
        offset = _match_end(_PLAIN_TEXT, text, offset)
        if text.startswith("#", offset) and not _begins_line(text, offset, line_start):
            offset += 1
            continue
        yield Passage(source, start, offset)
        if offset == len(text):
            break
        if text[offset] == "#":
            offset = conditions.skip_dead_text(conditions.obey(offset))
        else:
            begins_line = _begins_line(text, offset, line_start)
            offset = _comment_end(source, offset)
            line_start = offset if begins_line else -1
        start = offset
    if conditions.open:
        raise _stop_at("the file ends before the #endif of an #ifdef or #ifndef", source, len(text))


class _Conditions:
    """The open `#ifdef`s of one file."""

    def __init__(self, source: SourceFile, macros: set[str]) -> None:
        self._source = source
        self._macros = macros
        self.open: list[tuple[bool, bool]] = []  # whether it holds, and whether its #else has been seen
        self._failing = 0

    def obey(self, offset: int) -> int:
        """Act on the directive at `offset`, and return the end of its line."""
        source, text = self._source, self._source.text
        directive = _DIRECTIVE.match(text, offset)
        assert directive
        word, end = directive[1], directive.end()
        if word in ("else", "endif"):
            if not self.open:
                raise _stop_at(f"this #{word} has no #ifdef or #ifndef", source, offset)
            holds, had_else = self.open.pop()
            self._failing -= not holds
            if word == "else":
                if had_else:
                    raise _stop_at("this is the second #else of one condition", source, offset)
                self._enter(not holds, True)
        elif word == "define" and self._failing:
            return _line_end(text, end)
        else:
            name = MACRO_NAME.match(text, end)
            if not name:
                raise _stop_at(f"expected a macro's name after #{word}", source, end)
            end = name.end()
            if word == "define":
                self._macros.add(name[0])
            else:
                self._enter((name[0] in self._macros) == (word == "ifdef"), False)
        end = _skip_blanks(source, end)
        if end < len(text) and not text.startswith(("\n", "//"), end):
            raise _stop_at(f"only a comment may follow this #{word}", source, end)
        return _line_end(text, end)

    def _enter(self, holds: bool, had_else: bool) -> None:
        self.open.append((holds, had_else))
        self._failing += not holds

    def skip_dead_text(self, offset: int) -> int:
        """Dead text need not be TableGen: only the start of each line is looked at."""
        text = self._source.text
        while self._failing and offset < len(text):
            offset = _skip_blanks(self._source, offset + 1)
            offset = self.obey(offset) if _DIRECTIVE.match(text, offset) else _line_end(text, offset)
        return offset


def _match_end(pattern: re.Pattern[str], text: str, offset: int) -> int:
    found = pattern.match(text, offset)
    return found.end() if found else offset


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end


def _begins_line(text: str, offset: int, line_start: int) -> bool:
    """Whether only blanks and comments come before `offset` on its line."""
    while offset not in (0, line_start) and text[offset - 1] != "\n":
        if text[offset - 1] in " \t":
            offset -= 1
        elif not text.endswith("*/", 0, offset) or (offset := text.rfind("/*", 0, offset - 2)) < 0:
            return False
    return True


def _skip_blanks(source: SourceFile, offset: int) -> int:
    while source.text.startswith("/*", offset := _match_end(_BLANKS, source.text, offset)):
        offset = _comment_end(source, offset)
    return offset


def _comment_end(source: SourceFile, start: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(source.text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    raise _stop_at("this comment has no closing '*/'", source, start)
