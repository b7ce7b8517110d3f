"""A table's patterns as flat rules, read from its bytes, so that they exist for any table.

A table is a tree, and a rule is the way from its start to one finishing item. Where two rules fit a node, the earlier
one wins. The table reaches a value by moves; a rule names it by its path from the root:

    move-child 1, check-opcode ISD::MUL, check-type child 0 i32   ->   (1,) is ISD::MUL, (1, 0) is i32

The functions that take a `Table` work on LLVM's layout, where a position is a byte offset and each subtree is one range
of offsets. A `Site` can follow either encoding.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.steps import (
    AT_CURRENT,
    BRANCHES,
    BUILDING,
    CHECK_OF_SWITCH,
    CHECKS,
    CURRENT,
    FINISHING,
    MOVES,
    Op,
    Step,
)

Path: TypeAlias = tuple[int, ...]  # operand numbers, from the root down, counting chains


class Check(NamedTuple):
    """One condition of a rule. A switch's case is the check that it stands for."""

    op: Op  # one of CHECKS
    path: Path  # the value tested; () for a check that is not about one value
    wanted: str | int  # as `Step.wanted`; empty for a case that an earlier one with the same label hides
    others: tuple[Path | None, ...]  # the recorded values that it also reads; None for one that is not in the DAG
    step: Step  # where the table asks it: the check itself, or the switch

    @property
    def test(self) -> Step:
        """A step that asks this and nothing else."""
        return self.step if self.step.op is self.op else self.step.case(self.wanted)


class Rule(NamedTuple):
    """All that the table does on the way to one pattern."""

    offset: int  # of the finishing item
    pattern: int  # an index into `table.patterns`
    checks: tuple[Check, ...]
    slots: tuple[Path | None, ...]  # what each holds; None for a value that a complex pattern or the table makes
    # Each step in order, with the path of the value that it looks at or moves to. There is no scope and no move to a
    # parent, a switch is its case's check, and the finishing item is the last.
    steps: tuple[tuple[Step, Path], ...]

    @property
    def opcode(self) -> str:
        """The root's opcode, or nothing if any will do."""
        return next((str(c.wanted) for c in self.checks if c.op is Op.CHECK_OPCODE and not c.path), "")

    @property
    def intrinsic(self) -> int | None:
        """The number that the root must have, if it is an intrinsic."""
        path = (intrinsic_operand(self.opcode),)
        return next((int(c.wanted) for c in self.checks if c.op is Op.CHECK_INTEGER and c.path == path), None)

    @property
    def conditions(self) -> list[int]:
        """Indexes into `table.conditions`."""
        return [int(check.wanted) for check in self.checks if check.op is Op.CHECK_PATTERN_PREDICATE]

    @property
    def visited(self) -> list[Path]:
        """The values that it records or moves to, which must exist for it to fit."""
        recorded = [path for path in self.slots if path is not None]
        return recorded + [path for step, path in self.steps if step.op in MOVES]

    @property
    def actions(self) -> tuple[Step, ...]:
        """The steps that build the result. The finishing item is the last."""
        return (*[step for step, _ in self.steps if step.op in BUILDING], self.steps[-1][0])

    @property
    def instructions(self) -> list[str]:
        return [step.symbol for step in self.actions if step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO)]


class Site(NamedTuple):
    """An item of the table, and the start of every rule that passes through it."""

    position: int = 0
    end: int = 0  # in LLVM's layout, the offset after the subtree that starts here
    path: Path = ()  # of the current value
    slots: tuple[Path | None, ...] = ()  # up to the last one that holds a value of the DAG
    checks: tuple[Check, ...] = ()
    steps: tuple[tuple[Step, Path], ...] = ()

    def subject(self, step: Step) -> Path:
        """The value that `step`, the item here, looks at or moves to; () if it is not about one value of the DAG."""
        op, path = step.op, self.path
        if op in MOVES:
            path = path if op is Op.MOVE_CHILD else path[:-1]
        elif op not in AT_CURRENT:
            return (self.slot(step.slots[0]) or ()) if op is Op.CHECK_COMPLEX_PAT else ()
        return path if step.child == CURRENT else (*path, step.child)

    def slot(self, number: int) -> Path | None:
        return self.slots[number] if number < len(self.slots) else None

    def check(self, step: Step) -> Check | None:
        """What the item here tests. A switch gives the check that its cases stand for, with nothing wanted."""
        if step.op in CHECK_OF_SWITCH:
            return Check(CHECK_OF_SWITCH[step.op], self.subject(step), "", (), step)
        return self._check(step, self.subject(step)) if step.op in CHECKS else None

    def _check(self, step: Step, subject: Path) -> Check:
        others = tuple(map(self.slot, step.slots)) if step.slots else ()
        if others and step.op is Op.CHECK_COMPLEX_PAT and others != (None,):
            others = ()  # that is its subject
        return Check(step.op, subject, step.wanted, others, step)

    def after(self, step: Step) -> Site:
        """The next site, if the item here neither branches nor finishes."""
        _, end, path, slots, checks, steps = self
        op, subject = step.op, self.subject(step)
        if op in CHECKS:
            checks += (self._check(step, subject),)
        elif op in MOVES:
            path = subject
        elif op is Op.RECORD:
            recorded = [path if child == CURRENT else (*path, child) for child in step.slots]
            slots = (*self._slots_at(step), *recorded)
        return Site(step.next, end, path, slots, checks, steps if op is Op.MOVE_PARENT else (*steps, (step, subject)))

    def inside(self, branch: Step) -> list[Site]:
        """The first site of each alternative or case of the item here."""
        labels = {target: label for label, target in branch.cases.items()}
        ends = branch.ends or (0,) * len(branch.targets)
        return [self.into(branch, at, labels.get(at, ""), end) for at, end in zip(branch.targets, ends, strict=True)]

    def into(self, branch: Step, position: int, label: str | int = "", end: int = 0) -> Site:
        """One of those."""
        _, _, path, slots, checks, steps = self
        if check := self.check(branch):
            checks += (check._replace(wanted=label),)
            steps += ((branch.case(label), check.path),)
        return Site(position, end, path, slots, checks, steps)

    def rule(self, finish: Step) -> Rule:
        """The rule that ends with the item here."""
        return Rule(finish.offset, finish.pattern, self.checks, self._slots_at(finish), (*self.steps, (finish, ())))

    def _slots_at(self, step: Step) -> tuple[Path | None, ...]:
        return self.slots + (None,) * (step.recorded - len(self.slots))


def rules(table: Table, admit: Callable[[Check], bool] | None = None) -> Iterator[Rule]:
    """The rules in the table's order. Those with a check that `admit` rejects are left out, and never decoded."""
    return flatten(table.llvm_layout.steps, admit)


def flatten(steps: Mapping[int, Step], admit: Callable[[Check], bool] | None = None) -> Iterator[Rule]:
    """As `rules`. Each step is asked for once, and after the one that leads to it."""
    pending = [Site()]
    while pending:
        site = pending.pop()
        step = steps[site.position]
        if step.op in FINISHING:
            yield site.rule(step)
            continue
        following = site.inside(step)[::-1] if step.op in BRANCHES else [site.after(step)]
        if admit is not None:
            following = [it for it in following if it.checks is site.checks or admit(it.checks[-1])]
        pending += following


def rules_for(table: Table, opcode: str, intrinsic: int | None = None) -> Iterator[Rule]:
    """The rules for one root opcode, and for an intrinsic those with its number."""
    number_at = intrinsic_operand(opcode)

    def admit(check: Check) -> bool:
        if check.op is Op.CHECK_OPCODE and not check.path:
            return check.wanted == opcode
        if check.op is Op.CHECK_INTEGER and intrinsic is not None and check.path == (number_at,):
            return check.wanted == intrinsic
        return True

    return rules(table, admit)


def intrinsic_operand(opcode: str) -> int | None:
    """Which operand of such a node is an intrinsic's number."""
    return {"ISD::INTRINSIC_WO_CHAIN": 0, "ISD::INTRINSIC_W_CHAIN": 1, "ISD::INTRINSIC_VOID": 1}.get(opcode)


def locate(table: Table, offset: int) -> Site | None:
    """The item that starts at `offset`, if one does."""
    steps = table.llvm_layout.steps
    site = Site(0, len(table.llvm_layout.code))
    while site.position < offset < site.end:
        step = steps[site.position]
        if step.op not in BRANCHES and step.op not in FINISHING:
            site = site.after(step)
        elif before := bisect_right(step.targets, offset):
            position = step.targets[before - 1]
            label = next((label for label, target in step.cases.items() if target == position), "")
            site = site.into(step, position, label, step.ends[before - 1])
        else:
            return None
    return site if site.position == offset else None


def rule_at(table: Table, offset: int) -> Rule | None:
    """The rule whose finishing item starts at `offset`."""
    site = locate(table, offset)
    if site is None or (step := table.llvm_layout.steps[offset]).op not in FINISHING:
        return None
    return site.rule(step)


def patterns_between(table: Table, start: int, end: int) -> list[int]:
    """The patterns that finish in a range of offsets, in the table's order."""
    offsets = table.finish_offsets
    return list(table.finish_patterns[bisect_left(offsets, start) : bisect_left(offsets, end)])
