"""Patterns that emit an instruction on a subtarget which lacks it.

Most patterns that leave out a predicate are safe, because lowering never makes their source without the feature. So one
is reported only if the table shows that its source can occur: each of its nodes can be selected without the feature.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Final

from isel.table.description import INSTRUCTION, OPERATOR, PatternInfo, Tree
from isel.table.model import Table
from isel.tools.fit.conditions import Conditions

UNGATED: Final = "ungated"


class Gates:
    def __init__(self, table: Table, conditions: Conditions) -> None:
        self._table = table
        self._conditions = conditions
        self._code = {predicate.name: predicate.condition for predicate in table.pattern_predicates}
        self._needs = {it.name: it.predicates for it in table.instructions if it.predicates}
        self._lacking = cache(self._subtarget_lacking)

    def faults(self, pattern: int) -> Iterator[tuple[str, str]]:
        info = self._table.patterns[pattern]
        for instruction in _names(info.result, INSTRUCTION):
            needs = self._needs.get(instruction, ())
            # Predicates that are not about features may imply anything, unless the instruction has them too.
            own = frozenset(info.predicates)
            for need in (need for need in needs if need not in own):
                flags = self._lacking(own, frozenset(needs), need)
                if flags and self._can_occur(info, need):
                    yield UNGATED, f"emits {instruction}, which needs {need}, and it also applies with {flags}"
                    return

    def _subtarget_lacking(self, own: frozenset[str], shared: frozenset[str], need: str) -> str:
        """The features of one that has `own` and not `need`, if features alone settle that."""
        kept = [self._code[name] for name in own if name not in shared or self._is_about_features(name)]
        model = self._conditions.model(kept, [self._code[need]])
        is_absence = self._conditions.model([self._code[need]]) is not None and self._is_about_features(need)
        if model is None or not is_absence or not self._conditions.is_attested(model):
            return ""
        return f"--features={','.join(model.features)}" if any(flag[0] == "-" for flag in model.features) else ""

    def _is_about_features(self, predicate: str) -> bool:
        model = self._conditions.model([self._code[predicate]])
        return model is not None and model.is_all_features and any(flag[0] == "+" for flag in model.features)

    @cached_property
    def _by_root(self) -> dict[tuple[str, tuple[str, ...]], set[frozenset[str]]]:
        """For each operation and type, all that each pattern needs which takes it with any operands."""
        found = defaultdict(set)
        for info in self._table.patterns:
            source = info.source
            if not any(child.kind == OPERATOR and child.children for child in source.children):
                needs = (need for name in _names(info.result, INSTRUCTION) for need in self._needs.get(name, ()))
                found[_signature(source)].add(frozenset((*info.predicates, *needs)))
        return found

    def _can_occur(self, info: PatternInfo, need: str) -> bool:
        def is_selected_without(part: Tree) -> bool:
            return any(
                need not in needs and self._lacking(needs.union(info.predicates), frozenset(info.predicates), need)
                for needs in self._by_root.get(_signature(part), ())
            )

        return all(map(is_selected_without, _operations(info.source)))


def _signature(tree: Tree) -> tuple[str, tuple[str, ...]]:
    """An intrinsic's number, a condition code, and the kind of a load or store are part of the operation."""
    details = [child.name for child in tree.children if child.types == ("Other",) or tree.name.startswith("intrinsic_")]
    name = " ".join((tree.name, *details[:1], *(use.fragment for use in tree.predicates)))
    return name, (*tree.types, *(type for child in tree.children for type in child.types))


def _operations(tree: Tree) -> Iterator[Tree]:
    if tree.children:
        yield tree
    for child in tree.children:
        yield from _operations(child)


def _names(tree: Tree, kind: str) -> Iterator[str]:
    if tree.kind == kind:
        yield tree.name
    for child in tree.children:
        yield from _names(child, kind)
