"""What differs between the patterns of two tables.

Patterns are paired by their source, whatever its operands are called. The numbers of anonymous records and of
intrinsics change from build to build, and play no part.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations, zip_longest
from typing import Final

from isel.support.tuples import NamedTuple
from isel.table import description
from isel.table.description import Tree
from isel.table.model import Table
from isel.table.pattern_text import checked_tree, condition_text, conjuncts, describe
from isel.table.rules import rules
from isel.table.steps import Op
from isel.tools.diff.intrinsic_pairs import Signature, pair_intrinsics
from isel.tools.diff.written import Change, by_written_pattern
from isel.tools.fit.conditions import Conditions
from isel.tools.fit.facts import RuleFacts

ADDED: Final = "added"
REMOVED: Final = "removed"
CHANGED: Final = "changed"  # another result
REGATED: Final = "re-gated"
RERANKED: Final = "re-ranked"
KINDS: Final = (ADDED, REMOVED, CHANGED, REGATED, RERANKED)

_UNNAMED = "?"


class TableDiff(NamedTuple):
    changes: list[Change]
    added_intrinsics: list[str]
    removed_intrinsics: list[str]
    changed_fragments: list[str]  # those that both tables use, with other C++
    bytes_before: int  # in LLVM's layout
    bytes_after: int
    renamed: dict[str, str]  # instructions


class _Entry(NamedTuple):
    """A rule, in the terms in which the two tables are compared."""

    facts: RuleFacts
    source: str  # with `#` for each intrinsic
    intrinsics: tuple[int, ...]
    result: tuple[str, ...]
    gate: frozenset[str]
    selectors: tuple[str, ...]  # the functions of its complex patterns

    @property
    def pattern(self) -> int:
        return self.facts.rule.pattern


def diff_tables(before: Table, after: Table) -> TableDiff:
    has_sources = all(not table.patterns or table.patterns[0].source.name != "?" for table in (before, after))
    old, new = _entries(before, has_sources), _entries(after, has_sources)
    renumbered = pair_intrinsics(before, after, _signatures(old), _signatures(new))
    groups: dict[object, tuple[list[_Entry], list[_Entry]]] = defaultdict(lambda: ([], []))
    for entry in old:
        groups[entry.source, tuple(renumbered.get(number, ~number) for number in entry.intrinsics)][0].append(entry)
    for entry in new:
        groups[entry.source, entry.intrinsics][1].append(entry)
    renamed = _renamed(groups.values(), old, new)
    changes, kept = [], []
    for olds, news in groups.values():
        olds[:] = [entry._replace(result=tuple(renamed.get(word, word) for word in entry.result)) for entry in olds]
        for one, other in _paired(olds, news):
            found = list(_changes(before, after, one, other))
            changes += found
            kept += [] if found else [(one, other)]
        changes += (Change(REMOVED, describe(before, entry.pattern), None) for entry in olds)
        changes += (Change(ADDED, None, describe(after, entry.pattern)) for entry in news)
    changes += _reordered(before, after, kept)
    added = _unpaired(after, new, set(renumbered.values()))
    removed = _unpaired(before, old, set(renumbered))
    fragments = _changed_fragments(before, after)
    changes = by_written_pattern(changes, before, after, alike_by_detail=[REGATED])
    sizes = before.llvm_layout.size, after.llvm_layout.size
    names = {one.removeprefix("="): other.removeprefix("=") for one, other in sorted(renamed.items())}
    return TableDiff(changes, added, removed, fragments, *sizes, names)


def _renamed(
    groups: Iterable[tuple[list[_Entry], list[_Entry]]], old: list[_Entry], new: list[_Entry]
) -> dict[str, str]:
    """An instruction that only one table has, where the other always has the same one of its own in its place."""
    old_names, new_names = ({word for entry in side for word in entry.result if word[0] == "="} for side in (old, new))
    only_old, only_new = old_names - new_names, new_names - old_names
    pairs: set[tuple[str, str]] = set()
    for olds, news in groups if only_old and only_new else ():
        is_alone = len(olds) == len(news) == 1
        for one, other in [(olds[0], news[0])] if is_alone else _paired(list(olds), list(news)):
            differing = {(a, b) for a, b in zip_longest(one.result, other.result) if a != b}
            if all(a in only_old and b in only_new for a, b in differing):
                pairs |= differing
    uses = Counter(name for pair in pairs for name in pair)
    return {one: other for one, other in pairs if uses[one] == uses[other] == 1}


def _changed_fragments(before: Table, after: Table) -> list[str]:
    """One edit of a fragment touches many patterns, so it is listed once."""

    def used(table: Table) -> dict[str, str]:
        codes = {_squeezed(fragment.code) for fragment in (*table.node_predicates, *table.operand_predicates)}
        named = (fragment for fragment in table.fragments if fragment.name and "anonymous_" not in fragment.name)
        return {fragment.name: code for fragment in named if (code := _squeezed(fragment.code)) in codes}

    new = used(after)
    return sorted(name for name, code in used(before).items() if new.get(name, code) != code)


def _entries(table: Table, has_sources: bool) -> list[_Entry]:
    codes = {fragment.name: _squeezed(fragment.code) for fragment in table.fragments}
    entries = []
    for rule in rules(table):
        facts = RuleFacts(table, rule)
        tree = table.patterns[rule.pattern].source if has_sources else checked_tree(table, rule)
        intrinsics: list[int] = []
        source = _source_key(tree, codes, intrinsics, {})
        gate = frozenset(_squeezed(part) for condition in facts.conditions for part in conjuncts(condition))
        complex_patterns = (int(check.wanted) for check in rule.checks if check.op is Op.CHECK_COMPLEX_PAT)
        selectors = tuple(f"{table.complex_patterns[number].function}()" for number in complex_patterns)
        entries.append(_Entry(facts, source, tuple(intrinsics), _result_key(table, facts), gate, selectors))
    return entries


def _squeezed(code: str) -> str:
    return re.sub(r"//.*|\s|\(void\)N;", "", code)


def _source_key(tree: Tree, codes: dict[str, str], intrinsics: list[int], bindings: dict[str, int]) -> str:
    children = tree.children
    if tree.name.startswith("intrinsic_") and children and children[0].kind == description.INTEGER:
        intrinsics.append(int(children[0].name))
        children = children[1:]
    # An unnamed fragment is known by its code. Only a name that is used twice says anything about the DAG.
    names = [codes.get(name, name) if name.startswith("anonymous_") else name for name, _ in tree.predicates]
    repeats = bindings.setdefault(tree.binding, len(bindings)) if tree.binding and not children else ""
    name = _UNNAMED if tree.name.startswith("anonymous_") else tree.name
    inner = ",".join(_source_key(child, codes, intrinsics, bindings) for child in children)
    return f"{name}{tree.types}{names}{repeats}({inner})"


def _result_key(table: Table, facts: RuleFacts) -> tuple[str, ...]:
    """Each instruction's name, and between them the rest of what is built."""
    slots = facts.rule.slots
    words: list[str] = []
    for step in facts.rule.actions:
        inputs = [slots[slot] if slot < len(slots) and slots[slot] is not None else "made" for slot in step.slots]
        if step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO):
            name = step.symbol.rpartition("::")[2]
            words += _UNNAMED if name.startswith("anonymous_") else f"={name}", f"{step.types}{inputs}"
        elif step.op is Op.EMIT_NODE_XFORM:
            words.append(f"{_squeezed(table.transforms[step.value].code)}{inputs}")
        else:
            words.append(f"{step.op.name}{step.symbol or step.value}{inputs}")
    return tuple(words)


def _same_result(one: _Entry, other: _Entry) -> bool:
    pairs = zip(one.result, other.result, strict=False)
    return len(one.result) == len(other.result) and all(a == b or {a[:1], b[:1]} == {_UNNAMED, "="} for a, b in pairs)


def _signatures(entries: list[_Entry]) -> dict[int, frozenset[Signature]]:
    found: dict[int, set[Signature]] = defaultdict(set)
    for entry in entries:
        named = tuple(word for word in entry.result if word.startswith("="))
        for place, number in enumerate(entry.intrinsics):
            found[number].add(Signature(named, (place, entry.source), entry.gate))
    return {number: frozenset(signatures) for number, signatures in found.items()}


def _paired(olds: list[_Entry], news: list[_Entry]) -> list[tuple[_Entry, _Entry]]:
    """Takes the pairs out of the lists, the most alike first."""
    likenesses: tuple[Callable[[_Entry, _Entry], bool], ...] = (
        lambda one, other: one.gate == other.gate and _same_result(one, other),
        _same_result,
        lambda one, other: one.gate == other.gate,
    )
    pairs = []
    for is_alike in likenesses:
        for one in list(olds):
            if (other := next((other for other in news if is_alike(one, other)), None)) is not None:
                pairs.append((one, other))
                olds.remove(one)
                news.remove(other)
    return pairs


def _changes(before: Table, after: Table, one: _Entry, other: _Entry) -> Iterator[Change]:
    old, new = before.patterns[one.pattern], after.patterns[other.pattern]

    def change(kind: str, detail: str) -> Change:
        return Change(kind, describe(before, one.pattern), describe(after, other.pattern), detail)

    if not _same_result(one, other):
        yield change(CHANGED, f"was {describe(before, one.pattern).result}")
    if one.gate != other.gate:
        if condition_text(old) == condition_text(new):  # the same names, for other C++
            old, new = old._replace(predicates=()), new._replace(predicates=())
        yield change(REGATED, f"from {condition_text(old) or 'always'} to {condition_text(new) or 'always'}")
    if one.selectors != other.selectors:
        yield change(REGATED, f"from {', '.join(one.selectors)} to {', '.join(other.selectors)}")
    if old.complexity != new.complexity and "?" not in (old.source.name, new.source.name):
        yield change(RERANKED, f"complexity from {old.complexity} to {new.complexity}")


def _reordered(before: Table, after: Table, kept: list[tuple[_Entry, _Entry]]) -> Iterator[Change]:
    """Patterns that are as they were, but now come before one that may fit the same node."""
    conditions = Conditions(after)
    groups = defaultdict(list)
    for one, other in sorted(kept, key=lambda pair: pair[0].facts.rule.offset):
        groups[other.facts.group, other.facts.shape.type, after.patterns[other.pattern].complexity].append((one, other))
    reported = set()
    for group in groups.values():
        for (_, first), (was, second) in combinations(group, 2):
            if second.facts.rule.offset > first.facts.rule.offset or second.pattern in reported:
                continue
            is_apart = first.facts.contradicts(second.facts) or first.result == second.result
            if not is_apart and conditions.model(first.facts.conditions + second.facts.conditions) is not None:
                reported.add(second.pattern)
                detail = f"now tried before {describe(after, first.pattern)}"
                yield Change(RERANKED, describe(before, was.pattern), describe(after, second.pattern), detail)


def _unpaired(table: Table, entries: list[_Entry], paired: set[int]) -> list[str]:
    """Without a name, an intrinsic is given by its number and an instruction that it selects to."""
    found: dict[int, str] = {}
    for entry in entries:
        for number in entry.intrinsics:
            if number not in paired and number not in found:
                instruction = "".join(entry.facts.rule.instructions[-1:]).rpartition("::")[2]
                found[number] = table.intrinsic_names.get(number) or f"intrinsic#{number} ({instruction})"
    return [found[number] for number in sorted(found)]
