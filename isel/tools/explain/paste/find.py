"""Finds the "Cannot select" failures in a text: a bug report, a terminal's contents or a whole build log.

The text is streamed. Only a window around each distinct failure is kept, so memory does not grow with the log.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from isel.support.diagnostics import Location
from isel.support.tuples import NamedTuple
from isel.tools.explain.paste.tree import NODE_START, PastedTree, plain, read_tree

MAX_FAILURES = 20  # distinct ones; the rest are only counted
_BEFORE = 16 << 10
_AFTER = 128 << 10
_HEAD = 1 << 10  # of a message, enough to tell it from another
_COPIES_READ = 3  # a title often repeats the error without its tree or its surroundings

_PHRASE = r"annot(?:\s|\\n|&nbsp;){1,8}(?:yet )?select"
_LEAD_IN = r"\s*:?(?:[^\n]{0,80}\n){0,2}?[^\n]{0,80}?"  # the root may stand on a later line, after that line's prefix
_INTRINSIC = r"(?:intrinsic\s+[%@]?(llvm\.[\w.]*\w)|(?:target|unknown) intrinsic\s+([%#][\w.]*\w))"
_OTHER_ERROR = r"(?:LLVM ERROR|LLVM error|error in backend): ([^\n]{1,200})"
_FILE_SUFFIX = r"\.(?:py|jl|rs|ll|bc|c|cc|cpp|cu|h|o|so|exe|ptx|txt|log|sh)$"
_GENERIC_INSTRUCTION = r"\s*:[^\n]{0,200}?\b(G_[A-Z0-9_]+)"


class PastedFailure(NamedTuple):
    location: Location
    operation: str  # as printed: "fsin", "llvm.nvvm.barrier0", "G_ADD"
    tree: PastedTree | None = None  # None for an intrinsic, whose message has none, and for GlobalISel
    is_global_isel: bool = False
    surroundings: tuple[str, ...] = ()  # the text around it, in order of how much it is likely to say about it
    occurrences: int = 1


class Scan:
    """What `scan` found."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.failures: list[PastedFailure] = []
        self.uncounted = 0  # occurrences of failures beyond MAX_FAILURES
        self.bare_mention = 0  # the line of a "Cannot select" that no node follows
        self.other_error = ""  # the first of LLVM's fatal errors, of whatever kind
        self.has_matcher_log = False
        self.has_dump = False
        self._places: dict[str, int] = {}

    def consider(self, text: str, start: int, end: int, line: int) -> None:
        """Take in the message whose phrase is `text[start:end]`."""
        head = _with_whole_start(plain(text[end : end + _HEAD]))
        keys = _keys(head)
        if not keys:
            self.bare_mention = self.bare_mention or line
            return
        place = next((self._places[key] for key in keys if key in self._places), None)
        if place is None and len(self.failures) >= MAX_FAILURES:
            self.uncounted += 1
        elif place is None:
            self._places |= dict.fromkeys(keys, len(self.failures))
            self.failures.append(_read(text, start, end, Location(self.name, line)))
        else:
            known = self.failures[place]
            if known.occurrences < _COPIES_READ:
                known = _merged(known, _read(text, start, end, Location(self.name, line)))
            self.failures[place] = known._replace(occurrences=known.occurrences + 1)


def scan(chunks: Iterable[str], name: str) -> Scan:
    found = Scan(name)
    phrase = re.compile(_PHRASE)
    text, position, line = "", 0, 1  # `line` is that of `position`, up to which `text` has been searched

    def search_until(limit: int) -> None:
        nonlocal position, line
        for match in phrase.finditer(text, position, limit + 64):
            if match.start() >= limit:
                break
            line += text.count("\n", position, match.start())
            position = match.start()
            found.consider(text, match.start(), match.end(), line)
        line += text.count("\n", position, limit)
        position = max(position, limit)

    for chunk in chunks:
        found.has_matcher_log = found.has_matcher_log or " at index " in chunk or "Starting pattern match" in chunk
        found.has_dump = found.has_dump or "election DAG: " in chunk or "SelectionDAG has " in chunk
        found.has_dump = found.has_dump or (not text and re.match(rf"\s*{NODE_START}", chunk) is not None)
        if not found.other_error and ("LLVM " in chunk or "backend: " in chunk):
            found.other_error = error[1].strip() if (error := re.search(_OTHER_ERROR, chunk)) else ""
        text += chunk
        if len(text) - position > 2 * _AFTER:
            search_until(len(text) - _AFTER)
            text, position = text[position - _BEFORE :], _BEFORE
    search_until(len(text))
    return found


def _with_whole_start(message: str) -> str:
    """A terminal may wrap a line inside the root's id or types, and then an operand would pass for the root."""
    start = re.compile(rf"\s*:?\s*(?:{_INTRINSIC}|{NODE_START})")
    first, _, rest = message.partition("\n")
    joins = () if start.match(message) else (first + rest, f"{first} {rest}")
    return next(filter(start.match, joins), message)


def _keys(head: str) -> list[str]:
    """What copies of one message share: the root's address, or its line without the ids. Empty if it is no message."""
    if found := re.match(_GENERIC_INSTRUCTION, head):
        return [found[1]]
    found = re.match(rf"{_LEAD_IN}(?:{_INTRINSIC}|({NODE_START}))", head)
    if found is None or re.search(_PHRASE, found[0]):
        return []
    if not found[3]:
        return [_intrinsic_name(head, found)]
    root = head[found.start(3) :].partition("\n")[0]
    shape = re.sub(r"\b(?:t\d+|0x\w+)(?::\d)?|%ir\.[^,) ]+|, [^ ,]+:\d+(?::\d+)?(?: @\[.*)?$", "", root.rstrip())
    return [shape, *re.findall(r"^0x\w+: \S+ = \w+|^t\d+: \S+ = [\w:]+(?:<.*?>(?= ))? t\d+", root)]


def _intrinsic_name(head: str, found: re.Match[str]) -> str:
    """The name, which a terminal may have wrapped: then the next line holds the rest and nothing else."""
    rest = re.match(r"(\.?)\n(\.?[a-z0-9_]+(?:\.\w+)*)[ \t]*(?:\n|$)", head[found.end() :])
    is_wrapped = rest is not None and ("." in rest[0] or re.fullmatch(r"[a-z]{0,2}\d+|[a-z]", rest[2]))
    is_wrapped = is_wrapped and rest is not None and not re.search(_FILE_SUFFIX, rest[2])
    return (found[1] or found[2].removeprefix("%")) + (rest[1] + rest[2] if rest and is_wrapped else "")


def _read(text: str, start: int, end: int, location: Location) -> PastedFailure:
    before, after = plain(text[max(start - _BEFORE, 0) : start]), _with_whole_start(plain(text[end : end + _AFTER]))
    own, *later = re.split(_PHRASE, after, maxsplit=1)
    *earlier, leading = re.split(_PHRASE, before)
    nearest_first = "\n".join(reversed(leading.split("\n")))
    surroundings = own[: 2 * _BEFORE], nearest_first, "".join(earlier) + "".join(later)[:_BEFORE]
    if found := re.match(_GENERIC_INSTRUCTION, own[:_HEAD]):
        return PastedFailure(location, found[1], None, True, surroundings)
    found = re.match(rf"{_LEAD_IN}(?:{_INTRINSIC}|({NODE_START}))", after[:_HEAD])
    assert found is not None  # `_keys` has seen it
    if not found[3]:
        return PastedFailure(location, _intrinsic_name(after[:_HEAD], found), None, False, surroundings)
    tree = read_tree(own[found.start(3) :], leading.rpartition("\n")[2])
    return PastedFailure(location, tree.operation, tree, False, surroundings)


def _fullness(tree: PastedTree) -> tuple[bool, int]:
    return not tree.is_root_cut, len(tree.text)


def _merged(first: PastedFailure, second: PastedFailure) -> PastedFailure:
    is_fuller = first.tree and second.tree and _fullness(second.tree) > _fullness(first.tree)
    surroundings = (*first.surroundings[:-1], *second.surroundings[:-1], first.surroundings[-1])
    return (second if is_fuller else first)._replace(occurrences=first.occurrences, surroundings=surroundings)
