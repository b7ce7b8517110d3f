"""Seals the text that LLVM prints as it is, so that no name and no inline assembly can pass for the syntax of a dump.

    TargetExternalSymbol:i64'don't        becomes        TargetExternalSymbol:i64'isel_sealed_646f6e27740a7431_'
    t1'

The readers then see one line for each node, and `unsealed` gives the text back where a node or a message shows it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache

from isel.support.tuples import NamedTuple

_SEALED = r"isel_sealed_((?:[0-9a-f]{2})*+)_"
_PLAIN = r"[\w.$-]*+"
_MARKS = r"(?: \[[^\]\n]{1,40}\]| # D:\d)*+"
_BLOCK_END = rf" (?:0x[0-9a-fA-F]+|%bb\.\d+)>(?={_MARKS}(?:,|[ \t]*$))"
# -dag-dump-verbose puts these before a node's operands, with raw names and a line break after each expression.
_DEBUG_VALUES = r'((?: DbgVal\([^"\n]{0,400}".{0,400}?"(?: ?!DIExpression\(.*\)\n|(?=[ ,\n])))++)(.*)'
_NODE_ADDRESS = r"(?m) ; 0x[0-9a-f]{9,16}$"  # -print-sdnode-addrs ends each node's line with it
_LONGEST_NAME = 1 << 14
_MOST_REMEMBERED = 10_000


class _Place(NamedTuple):
    """Where LLVM prints raw text. Each `before` starts with a literal, which makes it quick to search for."""

    before: str  # it does not match where the text is plain
    after: str = ""  # empty if nothing marks the end: the text is then one that was seen in another place
    longest: int = _LONGEST_NAME


_ASSEMBLY = _Place(
    r"= inlineasm(?:_br)?\b[^'\n]{0,400}?ExternalSymbol:\w+'",
    rf"'(?={_MARKS}, MDNode:ch<[^<>\n]{{0,80}}>{_MARKS}(?:, TargetConstant:\w+<\d+>|$))",
    16 << 20,
)
_TITLE = _Place(
    rf"DAG: \S+ '(?!{_PLAIN}:{_PLAIN}'\n\s*(?:SelectionDAG has|t\d|\Z))",
    r"'(?=[ \t]*\n\s*SelectionDAG has \d+ nodes:$)",
)
_BLOCK = _Place(rf"BasicBlock(?::ch)?<(?!{_PLAIN}(?:{_BLOCK_END}|>$))", _BLOCK_END)
_LABEL = _Place(rf"bb\.(?<![^\n]bb\.)\d+\.(?!{_PLAIN}(?::$| \())", r"(?: \(.*\))?:\n(?=; predecessors|  |\n|bb\.\d)")
_REPEATS = (
    _Place(rf"ExternalSymbol(?::\w+)?'(?!{_PLAIN}'(?:,|$))"),
    _Place(rf"selection begins: \S+ '(?!{_PLAIN}'$)"),
)


def unsealed(text: str) -> str:
    if "isel_sealed_" not in text:
        return text
    return re.sub(_SEALED, lambda found: bytes.fromhex(found[1]).decode(errors="replace"), text)


def sealed(chunks: Iterable[str], keep_line_numbers: bool = True) -> Iterator[str]:
    """The chunks end with whole lines. Blank lines after a node make up for those that it no longer has."""
    sealer, held = _Sealer(keep_line_numbers), ""
    waiting: list[str] = []
    size = 0
    for chunk in chunks:
        waiting.append(chunk)
        size += len(chunk)
        if size >= len(held):  # so that a long text is searched a few times, not once for each chunk
            ready, held = sealer.seal(held + "".join(waiting), is_last=False)
            waiting, size = [], 0
            yield from filter(None, [ready])
    yield from filter(None, [sealer.seal(held + "".join(waiting), is_last=True)[0]])


@cache
def _pattern(expression: str) -> re.Pattern[str]:
    return re.compile(expression, re.M)


def _starts(text: str, places: Iterable[_Place]) -> list[tuple[int, int, _Place]]:
    return [(*found.span(), place) for place in places for found in _pattern(place.before).finditer(text)]


class _Sealer:
    def __init__(self, keep_line_numbers: bool) -> None:
        self._keeps_line_numbers = keep_line_numbers
        self._known: dict[str, set[str]] = {}  # the raw texts of the block at hand, by their first line
        self._function = ""  # as a target may name symbols after it

    def seal(self, text: str, is_last: bool) -> tuple[str, str]:
        """What is ready, and the lines to give again with more, as raw text that starts in them has not ended."""
        rest = ""
        if not is_last and "DbgVal(" in text[text.rfind("\n", 0, -1) + 1 :]:
            return "", text
        if ";" in text and " ; 0x" in text:  # one character is much quicker to seek
            text = re.sub(_NODE_ADDRESS, "", text)
        starts = _starts(text, (_ASSEMBLY, _TITLE, _BLOCK, _LABEL))
        if starts or self._known:
            text, rest = self._with_seals(text, sorted(starts + _starts(text, _REPEATS)), is_last)
        if not starts and "'\nSelectionDAG has " in text:
            self._known.clear()
        if "DbgVal(" in text:
            text = re.sub(_DEBUG_VALUES, lambda found: found[2] + self._blank_lines(found[1].count("\n")), text)
        return text, rest

    def _blank_lines(self, count: int) -> str:
        return "\n" * count if self._keeps_line_numbers else ""

    def _with_seals(self, text: str, starts: list[tuple[int, int, _Place]], is_last: bool) -> tuple[str, str]:
        parts: list[str] = []
        done = lost = 0  # `lost` counts the line breaks that are sealed in the line at hand
        line_part = line_start = 0  # where that line starts, in `parts` and in the text
        has_no_end = False
        for before, start, place in starts:
            if before < done or (place is _ASSEMBLY and has_no_end):
                continue
            if line_end := text.rfind("\n", done, before) + 1:
                parts.append(text[done:line_end].replace("\n", "\n" + self._blank_lines(lost), 1))
                done, lost, line_part, line_start = line_end, 0, len(parts), line_end
            if text.count('"', done, before) % 2:  # inside a name that LLVM has quoted
                continue
            end = _marked_end(place, text, start) if place.after else self._known_end(text, start)
            if end is None and not is_last and self._may_go_on(place, text, start):
                return "".join(parts[:line_part]), text[line_start:]
            if end is None:
                has_no_end |= place is _ASSEMBLY
            elif not re.fullmatch(_SEALED, raw := text[start:end]):
                parts += text[done:start], f"isel_sealed_{raw.encode(errors='replace').hex()}_"
                done, lost = end, lost + raw.count("\n")
                self._remember(place, raw)
        return "".join(parts) + text[done:].replace("\n", "\n" + self._blank_lines(lost), 1), ""

    def _known_end(self, text: str, start: int) -> int | None:
        if ends := [start + len(raw) for raw in self._candidates(text, start) if text.startswith(f"{raw}'", start)]:
            return max(ends)
        if not self._function or not text.startswith(self._function, start):
            return None
        end = text.find("'", start + len(self._function), start + _LONGEST_NAME)
        return None if end < 0 else end

    def _candidates(self, text: str, start: int) -> list[str]:
        line = text[start : text.find("\n", start) + 1 or len(text)]
        heads = [line, *(line[: quote.start()] for quote in re.finditer("'(?=$|[ ,])", line[:_LONGEST_NAME]))]
        return [known for head in heads for known in self._known.get(head, ())]

    def _may_go_on(self, place: _Place, text: str, start: int) -> bool:
        if place.after:
            return len(text) - start < place.longest
        return any(start + len(known) >= len(text) for known in self._candidates(text, start))

    def _remember(self, place: _Place, raw: str) -> None:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        if place is _TITLE:
            self._function, _, raw = raw.rpartition(":")
        first, line_break, _ = raw.partition("\n")
        self._known.setdefault(first + line_break, set()).add(raw)


def _marked_end(place: _Place, text: str, start: int) -> int | None:
    after = _pattern(place.after)
    found = after.search(text, start, start + place.longest)
    if found is None:
        return None
    if place is not _ASSEMBLY:
        return None if _is_damage(text[start : found.start()]) else found.start()
    line_end = text.find("\n", found.end())
    *_, last = after.finditer(text, found.start(), len(text) if line_end < 0 else line_end)  # the others are its own
    return last.start()


def _is_damage(name: str) -> bool:
    """A name that seems to end with its line, and runs on into another node, lacks what LLVM prints after it."""
    first, _, rest = name.partition("\n")
    seems_ended = re.search(r"'\s*$|>\s*(?:,|$)", first)
    return bool(seems_ended and re.search(r"(?m)^\s*+(?:(?:t\d+|0x[0-9a-f]+): [\w,]+ = |.* DAG: %bb)", rest))
