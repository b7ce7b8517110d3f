"""A table's patterns as flat lists of checks, read from its bytes, so that they exist for any table.

Everything here works on LLVM's layout, where a position is a byte offset and each subtree is one range of offsets.
A rule is the way from offset 0 to one finishing item. Where two rules fit a node, the earlier one wins.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from isel.table.model import Table
from isel.table.steps import BUILDING, CHECKS, CURRENT, FINISHING, NOWHERE, Op, Step

Path: TypeAlias = tuple[int, ...]  # operand numbers, from the root down, counting chains

_SWITCH_CHECKS = {Op.SWITCH_OPCODE: Op.CHECK_OPCODE, Op.SWITCH_TYPE: Op.CHECK_TYPE}
_TYPE_CHECKS = (Op.CHECK_TYPE, Op.CHECK_TYPE_RES, Op.CHECK_VALUE_TYPE)
_NOT_ABOUT_A_VALUE = (Op.CHECK_PATTERN_PREDICATE, Op.EMIT_MERGE_INPUT_CHAINS)


class Check(NamedTuple):
    """One condition of a rule. A switch's case is the check that it stands for."""

    op: Op  # a CHECK_*, or EMIT_MERGE_INPUT_CHAINS, which can fail too
    path: Path  # the value tested; () for a check that is not about one value
    wanted: str | int  # an opcode, type, condition code or integer; the number of a predicate or complex pattern
    others: tuple[Path | None, ...]  # the recorded values that it also reads; None for one that is not in the DAG
    step: Step


class Site(NamedTuple):
    """An item of the table, and all that holds whenever a match reaches it."""

    position: int
    end: int  # the offset after the subtree that starts here
    path: Path = ()  # of the current value
    slots: tuple[Path | None, ...] = ()  # None for a value that the table made
    checks: tuple[Check, ...] = ()
    marks: tuple[tuple[Op, Path], ...] = ()  # where MOVE_CHILD, RECORD_MEMREF and CAPTURE_GLUE_INPUT applied
    actions: tuple[Step, ...] = ()  # the steps that build the result


class Rule(NamedTuple):
    offset: int  # of the finishing item
    pattern: int  # an index into `table.patterns`
    checks: tuple[Check, ...]
    slots: tuple[Path | None, ...]
    marks: tuple[tuple[Op, Path], ...]
    actions: tuple[Step, ...]  # the finishing item is the last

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
    def instructions(self) -> list[str]:
        return [step.symbol for step in self.actions if step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO)]


def rules(table: Table, admit: Callable[[Check], bool] | None = None) -> Iterator[Rule]:
    """The rules in the table's order. Those with a check that `admit` rejects are left out, and never decoded."""
    steps = table.llvm_layout.steps
    pending = [_start(table)]
    while pending:
        site = pending.pop()
        step = steps[site.position]
        if step.op in FINISHING:
            yield Rule(step.offset, step.pattern, site.checks, site.slots, site.marks, (*site.actions, step))
            continue
        for index in reversed(range(len(step.targets)) if step.next == NOWHERE else range(1)):
            after = _follow(steps, site, step, index)
            if admit is None or after.checks is site.checks or admit(after.checks[-1]):
                pending.append(after)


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
    site = _start(table)
    while site.position < offset < site.end:
        step = steps[site.position]
        index = bisect_right(step.targets, offset) - 1 if step.next == NOWHERE else 0
        if index < 0:
            return None
        site = _follow(steps, site, step, index)
    return site if site.position == offset else None


def patterns_between(table: Table, start: int, end: int) -> list[int]:
    """The patterns that finish in a range of offsets, in the table's order."""
    offsets = table.finish_offsets
    return list(table.finish_patterns[bisect_left(offsets, start) : bisect_left(offsets, end)])


def check_at(site: Site, step: Step) -> Check | None:
    """What the item at a site tests. A switch gives the check that its cases stand for, with nothing wanted."""
    path = site.path if step.child == CURRENT else (*site.path, step.child)
    if step.op in _SWITCH_CHECKS:
        return Check(_SWITCH_CHECKS[step.op], path, "", (), step)
    if step.op not in CHECKS:
        return None
    others = tuple(site.slots[slot] for slot in step.slots)
    if step.op is Op.CHECK_COMPLEX_PAT:
        path, others = others[0] or (), ()
    wanted = step.types[0] if step.op in _TYPE_CHECKS else step.symbol or step.value
    return Check(step.op, () if step.op in _NOT_ABOUT_A_VALUE else path, wanted, others, step)


def _start(table: Table) -> Site:
    return Site(0, len(table.llvm_layout.code))


def _follow(steps: Mapping[int, Step], site: Site, step: Step, index: int) -> Site:
    """The site after `step`: for a scope or a switch, its alternative number `index`."""
    _, end, path, slots, checks, marks, actions = site
    position, op = step.next, step.op
    check = check_at(site, step)
    if position == NOWHERE:
        position, end = step.targets[index], step.ends[index]
        if check is not None:
            label = next((label for label, target in step.cases.items() if target == position), "")
            check = check._replace(wanted=label)
    elif op is Op.RECORD:
        slots += tuple(path if child == CURRENT else (*path, child) for child in step.slots)
    elif op is Op.MOVE_PARENT:
        path = path[:-1]
    elif op in (Op.MOVE_CHILD, Op.MOVE_SIBLING):
        path = (*(path if op is Op.MOVE_CHILD else path[:-1]), step.child)
        marks += ((Op.MOVE_CHILD, path),)
    elif op in (Op.RECORD_MEMREF, Op.CAPTURE_GLUE_INPUT):
        marks += ((op, path),)
    elif op in BUILDING or op is Op.CHECK_COMPLEX_PAT:
        slots += (None,) * (steps[position].recorded - len(slots))
        if op in BUILDING:
            actions += (step,)
    return Site(position, end, path, slots, checks if check is None else (*checks, check), marks, actions)
