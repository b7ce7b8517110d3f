"""Tokens to statements, with Lark's LALR parser; and what to say when they do not parse."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain

from lark import Lark, Token, UnexpectedToken

from isel.support.source import bundled_path, read_text
from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError
from isel.tablegen.syntax.builder import StatementEnded, TreeBuilder
from isel.tablegen.syntax.lexer import BROKEN, END, IGNORED, Tokens
from isel.tablegen.syntax.repeats import Repeat, repeats
from isel.tablegen.syntax.tree import Statement

_REPEAT = "REPEAT"
_DESCRIPTIONS = {
    "NAME": "a name",
    "INTEGER": "a number",
    "STRING": "a string",
    "VARIABLE": "a $name",
    END: "the end of the file",
}
# Where the first kind of token may come, a whole phrase is wanted.
_PHRASES = {"'def'": "a statement", "'let'": "a field", "OPERATOR": "a value", "SIMPLE_TYPE": "a type"}
_CLOSERS = {"')'", "']'", "'}'", "'>'", "';'"}
_CONTINUATIONS = {"'.'", "'['", "'#'", "'-'", "'...'", "'<'", "INTEGER", "STRING", "NAME"}  # seldom what is missing

_one_at_a_time = threading.Lock()  # the parser is made once, and its builder with it


class ParsedFile(NamedTuple):
    """The statements before a syntax error are kept, since an error in one of them should be reported first."""

    statements: list[Statement]
    error: TableGenError | None


def parse(tokens: Tokens) -> ParsedFile:
    return _parse(tokens, repeats(tokens, lambda models: _parse(models, []).statements))


def _parse(tokens: Tokens, known: list[Repeat]) -> ParsedFile:
    with _one_at_a_time:
        builder = _lark()[1]
        builder.begin(tokens.texts, [it.statement for it in known])
        try:
            _feed(tokens, chain.from_iterable(_runs(tokens.kinds, known)), 0)
            parsed = ParsedFile(builder.finished, None)
        except TableGenError as error:
            parsed = ParsedFile(builder.finished, error)
        builder.begin([])
        return parsed


def _runs(kinds: list[str], known: list[Repeat]) -> Iterator[Iterable[tuple[int, str]]]:
    """Of kinds with their positions. Each statement that is known is one token."""
    done = 0
    for start, end, _ in known:
        yield enumerate([*kinds[done:start], _REPEAT], done)
        done = end
    yield enumerate(kinds[done:], done)


def parse_one(tokens: Tokens, start: int, shift: int) -> tuple[Statement, int]:
    """The top-level statement at token number `start`, and where it ends. `shift` is added to every position."""
    with _one_at_a_time:
        builder = _lark()[1]
        builder.begin(_Shifted(tokens.texts, shift) if shift else tokens.texts, stops_after_one=True)
        kinds = map(tokens.kinds.__getitem__, range(start, len(tokens.kinds)))
        with suppress(StatementEnded):
            _feed(tokens, enumerate(kinds, start + shift), shift)
        return builder.finished.pop(), builder.position - shift


class _Shifted:
    def __init__(self, texts: list[str], shift: int) -> None:
        self._texts = texts
        self._shift = shift

    def __getitem__(self, position: int) -> str:
        return self._texts[position - self._shift]


@cache
def _lark() -> tuple[Lark, TreeBuilder, dict[str, Token]]:
    """The parser, its builder, and Lark's token for each of the lexer's kinds."""
    builder = TreeBuilder()
    lark = Lark(read_text(bundled_path("grammar", "tablegen.lark")), parser="lalr", lexer="basic", transformer=builder)
    token_of = {kind: Token(kind, "") for kind in (BROKEN, IGNORED, END, _REPEAT)}
    for terminal in lark.terminals:
        kind = f"'{terminal.pattern.value}'" if terminal.pattern.type == "str" else terminal.name
        token_of[kind] = Token(str(terminal.name), "")
    return lark, builder, token_of


def _feed(tokens: Tokens, kinds: Iterable[tuple[int, str]], shift: int) -> None:
    lark, builder, token_of = _lark()
    parser = lark.parse_interactive("")
    feed_token = parser.feed_token
    for builder.position, kind in kinds:
        try:
            feed_token(token_of[kind])
        except UnexpectedToken:
            if kind == IGNORED:
                continue
            accepted = parser.accepts()  # type: ignore[no-untyped-call]
            if END in accepted:
                feed_token(token_of[END])  # to finish the statement before
            expected = {kind for kind, token in token_of.items() if token.type in accepted}
            error = _syntax_error(tokens, builder.position - shift, expected)
            error.position = builder.position
            raise error from None


def _syntax_error(tokens: Tokens, position: int, expected: set[str]) -> TableGenError:
    kind, text = tokens.kinds[position], tokens.texts[position]
    if kind == BROKEN:
        return tokens.error(position)
    phrase = next((phrase for first, phrase in _PHRASES.items() if first in expected), None)
    if phrase == "a value" and tokens.texts[position - 1] in ("def", "defm", "#"):
        phrase = "a name"
    if phrase:
        wanted = [phrase, *sorted(expected & _CLOSERS)]
    else:
        wanted = sorted(_DESCRIPTIONS.get(kind, kind) for kind in expected - _CONTINUATIONS or expected)
    choices = " or ".join(filter(None, [", ".join(wanted[:-1]), wanted[-1]]))
    found = _DESCRIPTIONS[END] if kind == END else f"'{text.splitlines()[0][:40]}'"
    return TableGenError(f"expected {choices}, but found {found}", position)
