"""Seals the text that LLVM prints as it is, so that no name and no inline assembly can pass for the syntax of a dump.

    TargetExternalSymbol:i64'don't        becomes        TargetExternalSymbol:i64'isel_sealed_646f6e27740a7431_'
    t1'

The readers then see one line for each node, and `unsealed` gives the text back where a node or a message shows it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

_SEALED = re.compile(r"isel_sealed_((?:[0-9a-f]{2})*+)_")
_PLAIN = r"[\w.$-]*+"
_MARKS = r"(?: \[[^\]\n]{1,40}\]| # D:\d)*+"
_BLOCK_END = rf" (?:0x[0-9a-fA-F]+|%bb\.\d+)>(?={_MARKS}(?:,|[ \t]*$))"

# Where raw text starts, if it is not plain, and what follows it.
_KINDS = {
    "assembly": (
        r"= inlineasm(?:_br)?\b[^'\n]{0,400}?ExternalSymbol:\w+'",
        rf"'(?={_MARKS}, MDNode:ch<[^<>\n]{{0,80}}>{_MARKS}(?:, TargetConstant:\w+<\d+>|$))",
    ),
    "title": (
        rf" selection DAG: \S+ '(?!{_PLAIN}:{_PLAIN}'\n\s*(?:SelectionDAG has|t\d))",
        r"'(?=[ \t]*\n\s*SelectionDAG has \d+ nodes:$)",
    ),
    "block": (rf"BasicBlock(?::ch)?<(?!{_PLAIN}(?:{_BLOCK_END}|>$))", _BLOCK_END),
    "label": (rf"bb\.(?<![^\n]bb\.)\d+\.(?!{_PLAIN}(?::$| \())", r"(?: \(.*\))?:\n(?=; predecessors|  |\n|bb\.\d)"),
}
_START = re.compile(
    "|".join(f"(?P<{kind}>{start})" for kind, (start, _) in _KINDS.items())
    + rf"|(?P<again>ExternalSymbol(?::\w+)?'(?!{_PLAIN}'(?:,|$))|selection begins: \S+ '(?!{_PLAIN}'$))",
    re.M,
)
_ENDS = {kind: re.compile(end, re.M) for kind, (_, end) in _KINDS.items()}
_SUSPECTS = [re.compile(_KINDS[kind][0], re.M) for kind in ("title", "block", "label")]
_LONGEST = {"assembly": 16 << 20} | dict.fromkeys(("title", "block", "label"), 1 << 14)
# -dag-dump-verbose puts these before a node's operands, with raw names and a line break after each expression.
_DEBUG_VALUES = re.compile(r'((?: DbgVal\([^"\n]{0,400}".{0,400}?"(?: ?!DIExpression\(.*\)\n|(?=[ ,\n])))++)(.*)')
_NODE_ADDRESS = re.compile(r" ; 0x[0-9a-f]{9,16}$", re.M)  # -print-sdnode-addrs ends each node's line with it
_MOST_REMEMBERED = 10_000


def unsealed(text: str) -> str:
    if "isel_sealed_" not in text:
        return text
    return _SEALED.sub(lambda found: bytes.fromhex(found[1]).decode(errors="replace"), text)


def sealed(chunks: Iterable[str], keep_line_numbers: bool = True) -> Iterator[str]:
    """The chunks end with whole lines. Blank lines after a node make up for those that it no longer has."""
    sealer, held = _Sealer(keep_line_numbers), ""
    waiting: list[str] = []
    for chunk in chunks:
        waiting.append(chunk)
        if sum(map(len, waiting)) >= len(held):  # so that a long text is searched a few times, not once a chunk
            ready, held = sealer.seal(held + "".join(waiting), is_last=False)
            waiting.clear()
            yield from filter(None, [ready])
    yield from filter(None, [sealer.seal(held + "".join(waiting), is_last=True)[0]])


class _Sealer:
    def __init__(self, keep_line_numbers: bool) -> None:
        self._keeps_line_numbers = keep_line_numbers
        # The matcher's log prints these texts again, with nothing after them that marks their end.
        self._known: dict[str, set[str]] = {}  # by their first line
        self._function = ""  # as a target may name symbols after it

    def seal(self, text: str, is_last: bool) -> tuple[str, str]:
        """What is ready, and the lines to give again with more, as raw text that starts in them has not ended."""
        rest = ""
        if not is_last and "DbgVal(" in text[text.rfind("\n", 0, -1) :]:
            return "", text
        if " ; 0x" in text:
            text = _NODE_ADDRESS.sub("", text)
        has_new = "inlineasm" in text or any(suspect.search(text) for suspect in _SUSPECTS)
        if has_new or self._known:
            text, rest = self._with_seals(text, is_last)
        if not has_new and "'\nSelectionDAG has " in text:
            self._known.clear()
        return (_DEBUG_VALUES.sub(self._without_debug_values, text) if "DbgVal(" in text else text), rest

    def _without_debug_values(self, found: re.Match[str]) -> str:
        return found[2] + "\n" * found[1].count("\n") * self._keeps_line_numbers

    def _with_seals(self, text: str, is_last: bool) -> tuple[str, str]:
        parts: list[str] = []
        done = position = owed = 0  # `owed` counts the line breaks that the line at hand has lost
        line_part = line_start = 0  # where that line starts, in `parts` and in the text
        endless: set[str] = set()
        while found := _START.search(text, position):
            position, kind = found.end(), found.lastgroup or ""
            if line_end := text.rfind("\n", done, position) + 1:
                parts.append(self._padded(text[done:line_end], owed))
                done, owed, line_part, line_start = line_end, 0, len(parts), line_end
            if text.count('"', done, found.start()) % 2:  # inside a name that LLVM has quoted
                continue
            end = None if kind in endless else self._end_of(kind, text, position)
            if end is None and not is_last and self._may_go_on(kind, text, position):
                return "".join(parts[:line_part]), text[line_start:]
            if end is None:
                endless |= {kind} & {"assembly"}
            elif not _SEALED.fullmatch(raw := text[position:end]):
                parts += text[done:position], f"isel_sealed_{raw.encode(errors='replace').hex()}_"
                done, position, owed = end, end, owed + raw.count("\n")
                self._remember(kind, raw)
        return "".join(parts) + self._padded(text[done:], owed), ""

    def _padded(self, text: str, owed: int) -> str:
        return text.replace("\n", "\n" * (owed + 1), 1) if owed and self._keeps_line_numbers else text

    def _end_of(self, kind: str, text: str, start: int) -> int | None:
        if kind == "again":
            ends = [
                start + len(known) for known in self._candidates(text, start) if text.startswith(f"{known}'", start)
            ]
            if not ends and self._function and text.startswith(self._function, start):
                with suppress(ValueError):
                    return text.index("'", start + len(self._function), start + _LONGEST["title"])
            return max(ends, default=None)
        found = _ENDS[kind].search(text, start, start + _LONGEST[kind])
        if found is None or (kind != "assembly" and _is_damage(text[start : found.start()])):
            return None
        if kind == "assembly":  # a line's last is the real one
            line_end = text.find("\n", found.end())
            *_, found = _ENDS[kind].finditer(text, found.start(), len(text) if line_end < 0 else line_end)
        return found.start()

    def _candidates(self, text: str, start: int) -> list[str]:
        line = text[start : text.find("\n", start) + 1 or len(text)]
        heads = [line, *(line[: quote.start()] for quote in re.finditer("'(?=$|[ ,])", line[: _LONGEST["title"]]))]
        return [known for head in heads for known in self._known.get(head, ())]

    def _may_go_on(self, kind: str, text: str, start: int) -> bool:
        if kind == "again":
            return any(start + len(known) >= len(text) for known in self._candidates(text, start))
        return len(text) - start < _LONGEST[kind]

    def _remember(self, kind: str, raw: str) -> None:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        if kind == "title":
            self._function, _, raw = raw.rpartition(":")
        first, line_break, _ = raw.partition("\n")
        self._known.setdefault(first + line_break, set()).add(raw)


def _is_damage(name: str) -> bool:
    """A name that seems to end with its line, and runs on into another node, lacks what LLVM prints after it."""
    first, _, rest = name.partition("\n")
    seems_ended = re.search(r"'\s*$|>\s*(?:,|$)", first)
    return bool(seems_ended and re.search(r"(?m)^\s*+(?:(?:t\d+|0x[0-9a-f]+): [\w,]+ = |.* DAG: %bb)", rest))
