"""The LALR tables that Lark makes of `grammar/tablegen.lark`, as plain data.

Making them takes longer than reading a small target, so they are cached, as JSON, under the grammar's digest.
"""

from __future__ import annotations

import hashlib
import json
import os
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from isel.support.diagnostics import IselError
from isel.support.source import bundled_path, cache_directory, read_text, write_atomically

END = "$END"
_FORMAT = "1"


class Rule(NamedTuple):
    symbol: str
    length: int
    tag: str | None
    children: list[int | None]  # places in the rule; None for a missing option


class Tables(NamedTuple):
    """In `states`, a number from 0 up is the next state, and `~n` reduces by rule `n`.

    A terminal with one spelling is named by that spelling in quotes.
    """

    start: int
    states: list[dict[str, int]]
    rules: list[Rule]


@cache
def lalr_tables() -> Tables:
    grammar = read_text(bundled_path("grammar", "tablegen.lark"))
    path = os.path.join(cache_directory(), f"grammar-{_digest(_FORMAT + grammar)[:16]}.json")
    with suppress(OSError, ValueError), open(path, encoding="utf-8") as file:
        digest, _, text = file.read().partition("\n")
        if digest == _digest(text):
            start, states, rules = json.loads(text)
            return Tables(start, states, [Rule(*rule) for rule in rules])
    tables = _build(grammar)
    text = json.dumps(tables, separators=(",", ":"))
    with suppress(OSError, IselError):
        os.makedirs(cache_directory(), mode=0o700, exist_ok=True)
        write_atomically(path, f"{_digest(text)}\n{text}")
    return tables


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _build(grammar: str) -> Tables:
    from lark import Lark
    from lark.parsers.lalr_analysis import Shift

    lark = Lark(grammar, parser="lalr", lexer="basic")
    table: Any = lark.parse_interactive("").parser_state.parse_conf.parse_table
    spellings = {terminal.name: f"'{terminal.pattern.value}'" for terminal in lark.terminals}
    numbers = {rule: number for number, rule in enumerate(lark.rules)}
    states = [
        {
            spellings.get(symbol, str(symbol)): target if action is Shift else ~numbers[target]
            for symbol, (action, target) in table.states[state].items()
        }
        for state in range(len(table.states))
    ]
    return Tables(table.start_states["start"], states, [_rule(rule) for rule in lark.rules])


def _rule(rule: Any) -> Rule:
    places = iter(range(len(rule.expansion)))
    children: list[int | None] = []
    for missing in rule.options.empty_indices or [False] * len(rule.expansion):
        place = None if missing else next(places)
        if place is None or not getattr(rule.expansion[place], "filter_out", False):
            children.append(place)
    return Rule(str(rule.origin.name), len(rule.expansion), rule.alias and str(rule.alias), children)
