"""POSIX extended regular expressions, for `!match` and `!instances`.

They run as a set of states, without back-tracking, so no pattern can take exponential time.
"""

from __future__ import annotations

import re
import string
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from isel.support.tuples import NamedTuple
from isel.tablegen.errors import TableGenError


class _Characters(NamedTuple):
    members: frozenset[str]
    negated: bool = False


class _Anchor(NamedTuple):
    at_start: bool  # `^`, or else `$`


class _Sequence(NamedTuple):
    parts: list[_Tree]


class _Alternatives(NamedTuple):
    parts: list[_Tree]


class _Repeat(NamedTuple):
    part: _Tree
    least: int
    most: int | None


_Tree: TypeAlias = _Characters | _Anchor | _Sequence | _Alternatives | _Repeat


class _State(NamedTuple):
    test: _Characters | _Anchor | None  # what must hold to go on
    targets: list[int]


_ACCEPT = 0
MAX_STATES = 20_000
_MOST_REMEMBERED = 1024  # steps from one set of states to the next
_MAX_COUNT = 255
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_BOUND = re.compile(r"\{(\d{1,9})(,?)(\d{0,9})\}")
_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    "alpha": string.ascii_letters,
    "digit": string.digits,
    "alnum": string.ascii_letters + string.digits,
    "upper": string.ascii_uppercase,
    "lower": string.ascii_lowercase,
    "xdigit": string.hexdigits,
    "space": string.whitespace,
    "blank": " \t",
    "punct": string.punctuation,
    "graph": _GRAPHIC,
    "print": _GRAPHIC + " ",
    "cntrl": "".join(map(chr, [*range(32), 127])),
}


def matcher(pattern: str, spend: Callable[[int], None]) -> Callable[[str], bool]:
    """A test of whether the pattern occurs in a text."""
    states, start = _compile(pattern)

    @lru_cache(maxsize=_MOST_REMEMBERED)
    def advance(current: frozenset[int], character: str, at_start: bool) -> frozenset[int] | None:
        """The states after a character, which is empty at the end of the text. None if the pattern has occurred."""
        pending, seen, following = [*current, start], set(), []
        while pending:
            if (state := pending.pop()) in seen:
                continue
            seen.add(state)
            if state == _ACCEPT:
                return None
            test, targets = states[state]
            if isinstance(test, _Characters):
                if character and (character in test.members) != test.negated:
                    following += targets
            elif test is None or (at_start if test.at_start else not character):
                pending += targets
        spend(len(seen) >> 3)
        return frozenset(following)

    is_anchored = pattern.startswith("^") and "|" not in pattern and pattern[1:2] not in (*_COUNTS, "{")

    def occurs(text: str) -> bool:
        spend(len(text) >> 6)
        current, at_start = frozenset[int](), True
        for character in text:
            if (following := advance(current, character, at_start)) is None:
                return True
            if is_anchored and not following:
                return False
            current, at_start = following, False
        return advance(current, "", at_start) is None

    return occurs


@lru_cache(maxsize=64)
def _compile(pattern: str) -> tuple[list[_State], int]:
    """The states, and the number of the first."""
    states = [_State(None, [])]

    def add(test: _Characters | _Anchor | None, targets: list[int]) -> int:
        if len(states) > MAX_STATES:
            raise TableGenError("this regular expression is too large")
        states.append(_State(test, targets))
        return len(states) - 1

    def link(tree: _Tree, after: int) -> int:
        if isinstance(tree, _Sequence):
            for part in reversed(tree.parts):
                after = link(part, after)
            return after
        if isinstance(tree, _Alternatives):
            return add(None, [link(part, after) for part in tree.parts])
        if not isinstance(tree, _Repeat):
            return add(tree, [after])
        part, least, most = tree
        entry = add(None, [after])
        if most is None:
            states[entry].targets.append(link(part, entry))
        for _ in range((most or least) - least):
            entry = add(None, [after, link(part, entry)])
        for _ in range(least):
            entry = link(part, entry)
        return entry

    return states, link(_Reader(pattern).alternatives(), _ACCEPT)


class _Reader:
    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._offset = 0
        self._depth = 0

    def _invalid(self, cause: str) -> TableGenError:
        return TableGenError(f"'{self._pattern[:200]}' is not a valid regular expression: {cause}")

    def _take(self, text: str) -> bool:
        found = self._pattern.startswith(text, self._offset)
        self._offset += len(text) if found else 0
        return found

    def _peek(self, distance: int = 0) -> str:
        return self._pattern[self._offset + distance : self._offset + distance + 1]

    def _next(self) -> str:
        if not (character := self._peek()):
            raise self._invalid("it ends too soon")
        self._offset += 1
        return character

    def alternatives(self) -> _Tree:
        sequences = [self._sequence()]
        while self._take("|"):
            sequences.append(self._sequence())
        return _Alternatives(sequences)

    def _sequence(self) -> _Tree:
        parts = []
        while self._peek() not in ("", "|") and not (self._depth and self._peek() == ")"):
            parts.append(self._repeated(self._atom()))
        if not parts:
            raise self._invalid("an alternative is empty")
        return _Sequence(parts)

    def _repeated(self, atom: _Tree) -> _Tree:
        if self._peek() in _COUNTS:
            return _Repeat(atom, *_COUNTS[self._next()])
        if self._peek() != "{" or not self._peek(1).isdigit():
            return atom
        bound = _BOUND.match(self._pattern, self._offset)
        if bound:
            self._offset = bound.end()
            least = int(bound[1])
            most = int(bound[3]) if bound[3] else None if bound[2] else least
            if least <= (least if most is None else most) <= _MAX_COUNT:
                return _Repeat(atom, least, most)
        raise self._invalid("a repeat count is wrong")

    def _atom(self) -> _Tree:
        character = self._next()
        if character == "(":
            self._depth += 1
            inner = _Sequence([]) if self._peek() == ")" else self.alternatives()
            self._depth -= 1
            self._next()
            return inner
        if character in "*+?)" or (character == "{" and self._peek().isdigit()):
            raise self._invalid(f"'{character}' is out of place")
        if character == "[":
            return self._bracket()
        if character in "^$":
            return _Anchor(character == "^")
        if character == "\\" and self._peek() and self._peek() in "123456789":
            raise TableGenError("back-references in regular expressions are not supported")
        if character == ".":
            return _Characters(frozenset(), negated=True)
        return _Characters(frozenset(self._next() if character == "\\" else character))

    def _bracket(self) -> _Tree:
        negated = self._take("^")
        members = {"]"} if self._take("]") else set()
        while not self._take("]"):
            if self._take("[:"):
                name = next((name for name in _CLASSES if self._take(f"{name}:]")), None)
                if name is None:
                    raise self._invalid("a character class is unknown")
                members.update(_CLASSES[name])
                continue
            first = last = self._next()
            if self._peek(1) != "]" and self._take("-") and not first <= (last := self._next()) <= "\x7f":
                raise self._invalid("a range of characters is wrong")
            members.update(map(chr, range(ord(first), ord(last) + 1)))
        return _Characters(frozenset(members), negated)
