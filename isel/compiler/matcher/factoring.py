"""Share the steps that sequences begin with, and turn exclusive alternatives into switches.

    Scope( [CheckOpcode add, A], [CheckOpcode sub, B], [CheckOpcode add, C] )
        becomes  SwitchOpcode( add: Scope([A], [C]), sub: [B] )

A sequence only moves past those that no node can match together with it, so the first match stays the same.
Sequences are held last step first, so that taking the first step costs nothing.
"""

from __future__ import annotations

from collections import deque
from typing import TypeAlias

from isel.compiler.matcher import tree
from isel.compiler.matcher.steps import Step, contradict
from isel.compiler.matcher.tree import Item
from isel.support.valuetypes import POINTER

_Sequence: TypeAlias = list[Step]


def factor(sequences: list[list[Step]]) -> list[Item]:
    """One tree that tries the sequences in order. They are used up."""
    for sequence in sequences:
        sequence.reverse()
    return _items(_factor(sequences))


def _branch(kind: str, branches: list[_Sequence] | list[tuple[str, _Sequence]]) -> _Sequence:
    return [Step(branches, kind, key=object())]


def _items(sequence: _Sequence) -> list[Item]:
    items = [step.item for step in reversed(sequence)]
    kind = sequence[0].kind if sequence else ""
    if kind == "Scope":
        items[-1] = tree.Scope([_items(alternative) for alternative in items[-1]])
    elif kind in ("SwitchOpcode", "SwitchType"):
        switch = tree.SwitchOpcode if kind == "SwitchOpcode" else tree.SwitchType
        items[-1] = switch([(label, _items(body)) for label, body in items[-1]])
    return items


def _factor(alternatives: list[_Sequence]) -> _Sequence:
    shared: list[Step] = []
    while True:
        groups = _group(_flatten(alternatives))
        if len(groups) != 1 or len(groups[0]) == 1:
            break
        alternatives = groups[0]
        shared.append(_behead(alternatives))
    options = []
    for group in groups:
        if len(group) == 1:
            options.append(group[0])
        else:
            head = _behead(group)
            options.append([*_factor(group), head])
    joined = _join(options) if len(options) > 1 else options[0] if options else []
    return joined + shared[::-1]


def _behead(group: list[_Sequence]) -> Step:
    head = group[0][-1]
    for sequence in group:
        del sequence[-1]
    return head


def _flatten(alternatives: list[_Sequence]) -> list[_Sequence]:
    """Factor the scopes that alternatives end in once more, and open those that are nothing else."""
    flat = []
    for sequence in alternatives:
        if not sequence:
            continue
        if sequence[0].kind == "Scope":
            sequence[:1] = _factor(sequence[0].item)
            if sequence[-1].kind == "Scope":
                flat += sequence[0].item
                continue
        flat.append(sequence)
    return flat


def _group(alternatives: list[_Sequence]) -> list[list[_Sequence]]:
    """Gather the sequences that can share their first step.

    A run of first steps of one family is sorted into `ahead` in a single pass, instead of once for each group.
    """
    groups = []
    waiting = alternatives[::-1]
    ahead: dict[object, list[_Sequence]] = {}
    turns: deque[object] = deque()
    while turns or waiting:
        group = ahead.pop(turns.popleft()) if turns else [waiting.pop()]
        head = group[0][-1]
        key, family = head.key, head.family
        passed: list[_Sequence] = []
        while waiting:
            first = waiting[-1][-1]
            if first.key is key:
                group.append(waiting.pop())
            elif first.family is family and family is not None and not passed:
                if first.key not in ahead:
                    ahead[first.key] = []
                    turns.append(first.key)
                ahead[first.key].append(waiting.pop())
            elif not head.is_check:
                break
            elif contradict(head, first):
                passed.append(waiting.pop())
            elif not _hoist(waiting[-1], head):
                break
        waiting += reversed(passed)
        groups.append(group)
    return groups


def _movable(sequence: _Sequence, kind: str) -> int:
    """Where the first step of that kind is, if it could come first; otherwise -1."""
    for position in range(len(sequence) - 1, -1, -1):
        step = sequence[position]
        if step.kind == kind:
            return position
        if not step.is_passable:
            break
    return -1


def _hoist(sequence: _Sequence, head: Step) -> bool:
    """Move a check to the front if that lets the sequence join the head's group, or be passed over."""
    position = _movable(sequence, head.kind)
    if position < 0 or not (sequence[position].key is head.key or contradict(head, sequence[position])):
        return False
    sequence.append(sequence.pop(position))
    return True


def _join(options: list[_Sequence]) -> _Sequence:
    if all(option[-1].kind == "CheckOpcode" for option in options):
        return _branch("SwitchOpcode", [(option.pop().item.opcode, option) for option in options])
    positions = []
    for option in options:
        position = _movable(option, "CheckType")
        if position < 0 or option[position].item.type == POINTER or option[position].item.result:
            return _branch("Scope", options)
        positions.append(position)
    cases: dict[str, _Sequence] = {}
    for option, position in zip(options, positions, strict=True):
        check = option.pop(position)
        earlier = cases.setdefault(check.item.type, option)
        if earlier is option:
            continue
        if earlier[-1].kind == "Scope":
            earlier[-1].item.append(option)
        else:
            cases[check.item.type] = _branch("Scope", [earlier, option])
    bodies = [(name, _factor(body[0].item) if body[-1].kind == "Scope" else body) for name, body in cases.items()]
    return _branch("SwitchType", bodies) if len(bodies) > 1 else [*bodies[0][1], check]
