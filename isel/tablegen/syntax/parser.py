"""Runs Lark's LALR tables over the tokens, and yields each top-level statement as soon as it is whole.

The grammar's header describes the trees. This loop replaces Lark's own, which spends most of its time on token
objects and callbacks that are not needed here.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from operator import itemgetter
from typing import Any, TypeAlias

from isel.tablegen.syntax.grammar import END, Rule, lalr_tables
from isel.tablegen.syntax.lexer import BROKEN, IGNORED, Tokens
from isel.tablegen.values import Fault

Node: TypeAlias = Any  # a token's position, or a tuple of a tag and children
_State: TypeAlias = dict[str, Any]  # by symbol: the next state, or a reduction as a tuple

MAX_NESTING = 2000  # symbols on the parser's stack: about 500 levels of brackets

_SAME, _NODE, _NEXT, _FIRST, _CHILD, _EMPTY, _RUN = range(7)
_LIST_ACTIONS = {"next": _NEXT, "first": _FIRST, "empty": _EMPTY, "run": _RUN}
_TAG_SLOT, _NONE_SLOT = 0, 1  # at the bottom of the stack, so that one itemgetter call builds a whole node
_DESCRIPTIONS = {
    "NAME": "a name",
    "INTEGER": "a number",
    "STRING": "a string",
    "VARIABLE": "a $name",
    END: "the end of the file",
}
_PHRASES = {"statement": "a statement", "member": "a field", "value": "a value", "name": "a name", "type": "a type"}
_CONTINUATIONS = {"'.'", "'['", "'#'", "'-'", "'...'", "'<'", "INTEGER", "STRING"}


def position_of(node: Node) -> int:
    """The first token that the tree keeps."""
    while not isinstance(node, int):
        node = node[0] if isinstance(node, list) else node[1]
    return node


def parse(tokens: Tokens) -> Iterator[Node]:
    state = _start_state()
    states = [state]
    stack: list[Node] = [None, None]
    for position, kind in enumerate(tokens.kinds):
        action: Any = state.get(kind)
        while action.__class__ is tuple:
            how, symbol, drop, pick, tag = action
            if how == _SAME:
                state = states[-1] = states[-2][symbol]
                action = state.get(kind)
                continue
            if how == _NODE:
                stack[_TAG_SLOT] = tag
                node = pick(stack)
            elif how == _NEXT:
                node = stack[drop]
                node.append(stack[-1])
            elif how == _FIRST:
                node = [stack[-1]]
            elif how == _CHILD:
                node = pick(stack)
            else:
                node = []
                if how == _RUN:
                    yield stack[-1]
            if drop:
                if len(states) > MAX_NESTING:
                    raise Fault("this is nested too deeply", position)
                del stack[drop:], states[drop:]
            state = states[-1][symbol]
            states.append(state)
            stack.append(node)
            action = state.get(kind)
        if action is None:
            if kind == IGNORED:
                continue
            if kind == END and len(states) == 2 and "statement" in state:
                return
            raise _syntax_error(tokens, position, states)
        state = action
        states.append(state)
        stack.append(position)


@cache
def _start_state() -> _State:
    tables = lalr_tables()
    reductions = [_reduction(rule) for rule in tables.rules]
    states: list[_State] = [{} for _ in tables.states]
    renamings = [_only_renaming(actions, reductions) for actions in tables.states]
    kinds = {BROKEN, *(symbol for actions in tables.states for symbol in actions if not symbol[0].islower())}
    for state, actions in zip(states, tables.states, strict=True):
        choices = {action for symbol, action in actions.items() if symbol in kinds}
        if len(choices) == 1 and min(choices) < 0:
            # Reduce whatever comes next, so that a whole statement runs before a bad token after it is met.
            actions = actions | dict.fromkeys(kinds, min(choices))
        for symbol, action in actions.items():
            while action >= 0 and (renamed := renamings[action]):
                action = actions[renamed]
            if action >= 0 or tables.rules[~action].symbol != "start":
                state[symbol] = states[action] if action >= 0 else reductions[~action]
    return states[tables.start]


def _reduction(rule: Rule) -> tuple[Any, ...]:
    slots = [_NONE_SLOT if place is None else place - rule.length for place in rule.children]
    if rule.tag in _LIST_ACTIONS:
        return _LIST_ACTIONS[rule.tag], rule.symbol, -rule.length, None, None
    if rule.tag:
        return _NODE, rule.symbol, -rule.length, itemgetter(_TAG_SLOT, *slots), rule.tag
    return _SAME if rule.length == 1 else _CHILD, rule.symbol, -rule.length, itemgetter(*slots), None


def _only_renaming(actions: dict[str, int], reductions: list[tuple[Any, ...]]) -> str | None:
    """The symbol that a state renames its top to, when it can do nothing else. Such a state is skipped."""
    action, *others = set(actions.values()) or {0}
    if others or action >= 0 or reductions[~action][0] != _SAME:
        return None
    return str(reductions[~action][1])


def _syntax_error(tokens: Tokens, position: int, states: list[_State]) -> Fault:
    kind, text = tokens.kinds[position], tokens.texts[position]
    if kind == BROKEN:
        return tokens.fault(position)
    if len(states) > MAX_NESTING:
        return Fault("this is nested too deeply", position)
    state = states[-1]
    expected = {symbol for symbol in state if not symbol[0].islower() and symbol != BROKEN and _accepts(states, symbol)}
    phrase = next((phrase for symbol, phrase in _PHRASES.items() if symbol in state), None)
    if phrase:
        wanted = [phrase, *sorted(expected & {"')'", "']'", "'}'", "'>'", "';'"})]
    else:
        wanted = sorted(_DESCRIPTIONS.get(symbol, symbol) for symbol in expected - _CONTINUATIONS or expected)
    if len(wanted) > 6:
        wanted = [symbol for symbol in wanted if not any(map(str.isalpha, symbol))] or ["a statement"]
    choices = " or ".join(filter(None, [", ".join(wanted[:-1]), wanted[-1]]))
    found = _DESCRIPTIONS[END] if kind == END else f"'{text.splitlines()[0][:40]}'"
    return Fault(f"expected {choices}, but found {found}", position)


def _accepts(states: list[_State], symbol: str) -> bool:
    """LALR states list more symbols than can follow, so try the reductions."""
    states = states.copy()
    while isinstance(action := states[-1].get(symbol), tuple):
        del states[len(states) + action[2] :]
        states.append(states[-1][action[1]])
    return action is not None
