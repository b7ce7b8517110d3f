"""Merge the patterns' sequences into one tree, in which no step is repeated for nothing.

The sequences are the alternatives of one Scope: they are tried in order, and the first that matches wins. Factoring
keeps that winner for every node. It does three things to a Scope, and then the same to each Scope that this makes.

1. Gather the alternatives that start with the same step. One may only overtake those that no node can match with it.

       Scope                                Scope
         CheckOpcode add, A                   CheckOpcode add, A
         CheckOpcode sub, B         =>        CheckOpcode add, C
         CheckOpcode add, C                   CheckOpcode sub, B

2. Do that step once for each group.

       Scope                                Scope
         CheckOpcode add, A                   CheckOpcode add, Scope
         CheckOpcode add, C         =>          A
         CheckOpcode sub, B                     C
                                              CheckOpcode sub, B

3. If what is left differs by opcode or by type, jump to the right case in place of trying each.

       Scope                                SwitchOpcode
         CheckOpcode add, Scope...  =>        add: Scope...
         CheckOpcode sub, B                   sub: B
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator
from typing import TypeAlias

from isel.compiler.matcher import tree
from isel.compiler.matcher.relations import contradict, find_hoistable, identity, is_fixed, is_pure_check, question
from isel.compiler.matcher.tree import Item
from isel.compiler.versions import Dialect

Steps: TypeAlias = list[Item]
Group: TypeAlias = list[Steps]  # alternatives that start with the same step


def factor(alternatives: list[Steps], dialect: Dialect) -> Steps:
    """Steps that do what a Scope of these alternatives does. The alternatives are used up."""
    prefix: Steps = []
    groups = _gather(_flatten(alternatives, dialect), dialect)
    while len(groups) == 1 and len(groups[0]) > 1:  # a loop, since all of them may share thousands of steps
        prefix.append(_take_first_step(groups[0]))
        groups = _gather(_flatten(groups[0], dialect), dialect)
    merged = [group[0] if len(group) == 1 else [_take_first_step(group), *factor(group, dialect)] for group in groups]
    if len(merged) < 2:
        return prefix + merged[0] if merged else prefix
    return prefix + (_switch_on_opcode(merged) or _switch_on_type(merged, dialect) or [tree.Scope(merged)])


def _flatten(alternatives: list[Steps], dialect: Dialect) -> Iterator[Steps]:
    """Make the alternatives ready to be gathered. One that is used up repeated an earlier pattern, and is dropped.

    Scope                                Scope
      Scope                                A
        A                        =>        B
        B                                  C
      C
    """
    for steps in filter(None, alternatives):
        if type(steps[-1]) is tree.Scope:  # made by an earlier round; a second one may find more to share
            steps[-1:] = factor(steps[-1].alternatives, dialect)
        if type(steps[0]) is tree.Scope:
            yield from steps[0].alternatives
        else:
            yield steps


# 1. Gathering.


def _gather(alternatives: Iterator[Steps], dialect: Dialect) -> list[Group]:
    """Each group, in turn, draws in the later alternatives that can reach it."""
    groups = []
    waiting = deque(alternatives)
    while waiting:
        for group in _start_groups(waiting, dialect):
            head, wanted = group[0][0], identity(group[0][0])
            overtaken = []
            while waiting and _lines_up(waiting[0], head, dialect):
                steps = waiting.popleft()
                if identity(steps[0]) == wanted:
                    group.append(steps)
                else:
                    overtaken.append(steps)
            waiting.extendleft(reversed(overtaken))
            groups.append(group)
    return groups


def _start_groups(waiting: deque[Steps], dialect: Dialect) -> list[Group]:
    """The first alternative starts a group. So do those right behind it that give other answers to its question.

    These are sorted in one pass, or thousands of intrinsics would each overtake all the others.
    """
    head = waiting[0][0]
    groups: dict[Hashable, Group] = {identity(head): [waiting.popleft()]}
    if waiting and (asked := question(head, dialect)):
        while waiting and _lines_up(waiting[0], head, dialect) and question(waiting[0][0], dialect) == asked:
            steps = waiting.popleft()
            groups.setdefault(identity(steps[0]), []).append(steps)
    return list(groups.values())


def _lines_up(steps: Steps, head: Item, dialect: Dialect) -> bool:
    """Whether the steps start with `head` or with a check that contradicts it. If moving a check helps, it is moved.

    With the head `CheckType i32`:

        Record, CheckPredicate load, CheckType i64, A   =>   CheckType i64, Record, CheckPredicate load, A
    """
    if _is_same_or_opposite(steps[0], head, dialect):
        return True
    if not is_pure_check(head):
        return False
    position = find_hoistable(steps, head.kind, of_child=getattr(head, "child", None) is not None)
    if not position or not _is_same_or_opposite(steps[position], head, dialect):
        return False
    steps.insert(0, steps.pop(position))
    return True


def _is_same_or_opposite(step: Item, head: Item, dialect: Dialect) -> bool:
    return step is head or identity(step) == identity(head) or contradict(head, step, dialect)


# 2. Sharing.


def _take_first_step(group: Group) -> Item:
    first = group[0][0]
    for steps in group:
        del steps[0]
    return first


# 3. Switching.


def _switch_on_opcode(alternatives: list[Steps]) -> Steps | None:
    cases = []
    for steps in alternatives:
        if not isinstance(steps[0], tree.CheckOpcode):
            return None
        cases.append((steps[0].opcode, steps[1:]))
    return [tree.SwitchOpcode(cases)]


def _switch_on_type(alternatives: list[Steps], dialect: Dialect) -> Steps | None:
    """The type check need not be the first step, so several alternatives may fall into one case.

    Scope                                SwitchType
      Record, CheckType i32, A             i32: Scope
      CheckType i64, B           =>          Record, A
      CheckType i32, C                       C
                                           i64: B
    """
    by_type: dict[str, list[Steps]] = {}
    for steps in alternatives:
        position = find_hoistable(steps, "CheckType", of_child=False)
        if position is None:
            return None
        check = steps[position]
        if not isinstance(check, tree.CheckType) or not is_fixed(check.type) or check.result:
            return None
        by_type.setdefault(check.type, []).append(steps[:position] + steps[position + 1 :])
    cases = [(name, _case_body(bodies, dialect)) for name, bodies in by_type.items()]
    return [tree.SwitchType(cases)] if len(cases) > 1 else [tree.CheckType(cases[0][0]), *cases[0][1]]


def _case_body(bodies: list[Steps], dialect: Dialect) -> Steps:
    """Where the first body is a Scope already, the others join it."""
    first = bodies[0][0]
    if isinstance(first, tree.Scope):
        return factor(first.alternatives + bodies[1:], dialect)
    return factor(bodies, dialect) if len(bodies) > 1 else bodies[0]
