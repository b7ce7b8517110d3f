"""Tokens to statements, with Lark's LALR parser; and what to say when they do not parse."""

from __future__ import annotations

import threading
from functools import cache
from typing import NamedTuple

from lark import Lark, Token, UnexpectedToken

from isel.support.source import bundled_path, read_text
from isel.tablegen.errors import TableGenError
from isel.tablegen.syntax.builder import TreeBuilder
from isel.tablegen.syntax.lexer import BROKEN, END, IGNORED, Tokens
from isel.tablegen.syntax.tree import Statement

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
    with _one_at_a_time:
        lark, builder, token_of = _lark()
        builder.begin(tokens.texts)
        try:
            _feed(tokens, lark, builder, token_of)
            parsed = ParsedFile(builder.finished, None)
        except TableGenError as error:
            parsed = ParsedFile(builder.finished, error)
        builder.begin([])
        return parsed


@cache
def _lark() -> tuple[Lark, TreeBuilder, dict[str, Token]]:
    """The parser, its builder, and Lark's token for each of the lexer's kinds."""
    builder = TreeBuilder()
    lark = Lark(read_text(bundled_path("grammar", "tablegen.lark")), parser="lalr", lexer="basic", transformer=builder)
    token_of = {kind: Token(kind, "") for kind in (BROKEN, IGNORED, END)}
    for terminal in lark.terminals:
        kind = f"'{terminal.pattern.value}'" if terminal.pattern.type == "str" else terminal.name
        token_of[kind] = Token(str(terminal.name), "")
    return lark, builder, token_of


def _feed(tokens: Tokens, lark: Lark, builder: TreeBuilder, token_of: dict[str, Token]) -> None:
    parser = lark.parse_interactive("")
    feed_token = parser.feed_token
    for builder.position, kind in enumerate(tokens.kinds):
        try:
            feed_token(token_of[kind])
        except UnexpectedToken:
            if kind == IGNORED:
                continue
            accepted = parser.accepts()  # type: ignore[no-untyped-call]
            if END in accepted:
                feed_token(token_of[END])  # to finish the statement before
            expected = {kind for kind, token in token_of.items() if token.type in accepted}
            raise _syntax_error(tokens, builder.position, expected) from None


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
