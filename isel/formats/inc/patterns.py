"""The patterns of an imported table, parsed from its Src and Dst comments as they are asked for."""

from __future__ import annotations

import re

from isel.support.lazy import LazySequence
from isel.support.valuetypes import shape
from isel.table import description
from isel.table.description import PatternInfo, Place, PredicateUse, Tree
from isel.table.model import Table
from isel.table.modes import from_type_set_text

_MAX_DEPTH = 100
_UNKNOWN = Tree(description.OTHER_LEAF, "?")
_HEAD = re.compile(r"(\(?)([^\s:(),<]+)((?::\{ [^{}]*\})*+)( ?)")
_SUFFIX = re.compile(r"<<P:(?:(\d{1,9}):)?Predicate_(\w+)>>|<<X:(\w+)>>|:\$pred:(\d{1,9}):(\w+)|:\$(\w+)")
_CONDITION = re.compile(r"SET(?:[OU]?(?:EQ|NE|[GL][TE])|O|UO|TRUE2?|FALSE2?)")


class CommentedPatterns(LazySequence[PatternInfo]):
    """Comments do not say what kind of record a name is, so a leaf that could be several things is an OTHER_LEAF."""

    def __init__(self, table: Table) -> None:
        super().__init__(len(table.pattern_comments))
        self._table = table
        self._kinds: dict[str, str] = {}

    def _make(self, index: int) -> PatternInfo:
        table = self._table
        comment = table.pattern_comments[index]
        if not self._kinds:
            self._kinds = {transform.name: description.TRANSFORM for transform in table.transforms}
            self._kinds |= {symbol.rpartition("::")[2]: description.INSTRUCTION for symbol in table.instruction_pool}
        instruction = comment.instruction.rpartition("::")[2]
        unnamed = Tree(description.INSTRUCTION, instruction) if instruction else _UNKNOWN
        return PatternInfo(
            _parse(comment.source, {}) if comment.source else _UNKNOWN,
            _parse(comment.result, self._kinds) if comment.result else unnamed,
            comment.complexity,
            condition=table.conditions[comment.condition] if 0 <= comment.condition < len(table.conditions) else "",
            place=Place(table.header.origin, comment.line),
        )


def _parse(text: str, call_kinds: dict[str, str]) -> Tree:
    """A text that is no tree becomes one leaf, which prints as that text."""
    try:
        tree, end = _tree(text, 0, call_kinds, 0)
    except ValueError:
        end = -1
    return tree if end == len(text) else Tree(description.OTHER_LEAF, text)


def _tree(text: str, position: int, call_kinds: dict[str, str], depth: int) -> tuple[Tree, int]:
    head = _HEAD.match(text, position)
    if not head or depth > _MAX_DEPTH:
        raise ValueError(text)
    is_call, name, types, _ = head.groups()
    position = head.end()
    children = []
    if is_call:
        while not text.startswith(")", position):
            child, position = _tree(text, position, call_kinds, depth + 1)
            children.append(child)
            position += 2 if text.startswith(", ", position) else 0
        position += 1
    predicates, operands, transform, binding = [], [], "", ""
    while suffix := _SUFFIX.match(text, position):
        position = suffix.end()
        if suffix[2]:
            predicates.append(PredicateUse(suffix[2], int(suffix[1] or 0)))
        elif suffix[4]:
            operands.append((int(suffix[4]), suffix[5]))
        transform, binding = suffix[3] or transform, suffix[6] or binding
    kind = call_kinds.get(name, description.OPERATOR) if is_call else _leaf_kind(name)
    value_types = tuple(map(from_type_set_text, types.split(":{")[1:]))
    tree = Tree(kind, name, value_types, tuple(children), binding, tuple(predicates), transform, tuple(operands))
    return tree, position


def _leaf_kind(name: str) -> str:
    if re.fullmatch(r"-?[0-9]{1,20}", name):
        return description.INTEGER
    if _CONDITION.fullmatch(name):
        return description.CONDITION_CODE
    return description.VALUE_TYPE if shape(name).bits else description.OTHER_LEAF
