"""The instructions that came and went between two versions of a function, by source line."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeAlias

from isel.machine.code import Statement
from isel.machine.sources import line_of
from isel.support.tuples import NamedTuple

SourceLine: TypeAlias = tuple[str, int]
_NO_LINE = "", 0


class LineChange(NamedTuple):
    """Of one line, or of a stretch of lines that was edited. Code that has no line counts as one more."""

    lines_before: tuple[SourceLine, ...]
    lines_after: tuple[SourceLine, ...]
    went: tuple[Statement, ...]
    came: tuple[Statement, ...]


def line_changes(before: Sequence[Statement], after: Sequence[Statement], is_one_source: bool) -> list[LineChange]:
    """An instruction that only moved to another line is no change."""
    old, new = _by_line(before), _by_line(after)
    pairs = _same_lines(old, new) if is_one_source else _aligned_lines(old, new)
    fewer, more = _counts(before) - _counts(after), _counts(after) - _counts(before)
    changes = []
    for old_lines, new_lines in pairs:
        was = [statement for line in old_lines for statement in old.get(line, ())]
        now = [statement for line in new_lines for statement in new.get(line, ())]
        went, came = _surplus(was, now, fewer), _surplus(now, was, more)
        if went or came:
            named = (tuple(line for line in lines if line != _NO_LINE) for lines in (old_lines, new_lines))
            changes.append(LineChange(next(named), next(named), went, came))
    return changes


def _by_line(statements: Iterable[Statement]) -> dict[SourceLine, list[Statement]]:
    lines: dict[SourceLine, list[Statement]] = {}
    for statement in statements:
        lines.setdefault(line_of(statement.instruction.source) or _NO_LINE, []).append(statement)
    return dict(sorted(lines.items()))


def _counts(statements: Iterable[Statement]) -> Counter[str]:
    return Counter(statement.mnemonic for statement in statements)


def _surplus(these: list[Statement], those: list[Statement], allowed: Counter[str]) -> tuple[Statement, ...]:
    """Takes what it returns out of `allowed`."""
    wanted = (_counts(these) - _counts(those)) & allowed
    allowed -= wanted
    # Of several with one mnemonic, the likeliest are those whose node, or else whose kind, the other side lacks.
    nodes, kinds = set(map(_node, those)), set(map(_kind, those))
    surplus = []
    for statement in sorted(these, key=lambda each: (_node(each) in nodes, _kind(each) in kinds)):
        if wanted[statement.mnemonic]:
            wanted[statement.mnemonic] -= 1
            surplus.append(statement)
    return tuple(surplus)


def _node(statement: Statement) -> Hashable:
    origin = statement.instruction.origin
    return statement.block, statement.mnemonic, origin and origin.covered[:1]


def _kind(statement: Statement) -> Hashable:
    return statement.instruction.name, statement.operation


_Lines: TypeAlias = dict[SourceLine, list[Statement]]
_Pair: TypeAlias = tuple[Sequence[SourceLine], Sequence[SourceLine]]


def _same_lines(old: _Lines, new: _Lines) -> Iterator[_Pair]:
    return (([line], [line]) for line in sorted(old.keys() | new.keys(), key=lambda line: (line == _NO_LINE, line)))


def _aligned_lines(old: _Lines, new: _Lines) -> Iterator[_Pair]:
    """An edit moves the lines after it, so lines are matched by their instructions, as a diff matches text."""
    olds, news = ([line for line in lines if line != _NO_LINE] for lines in (old, new))
    was, now = [_content(old[line]) for line in olds], [_content(new[line]) for line in news]
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        ones, others = olds[old_start:old_end], news[new_start:new_end]
        if tag != "equal" and len(ones) == len(others):
            yield from (([one], [other]) for one, other in zip(ones, others, strict=True))
        elif tag != "equal":
            yield ones, others
    yield [_NO_LINE], [_NO_LINE]


def _content(statements: Iterable[Statement]) -> frozenset[tuple[str, int]]:
    return frozenset(_counts(statements).items())
