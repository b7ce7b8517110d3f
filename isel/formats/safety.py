"""The checks that make a decoded step safe to run, whichever encoding it came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, GLUE
from isel.table.model import Table
from isel.table.steps import CODE_SECTIONS, FINISHING, ONE_RESULT, Op, Step

MAX_NESTING: Final = 200  # scopes and switches within each other; LLVM's own tables stay under 40
MAX_PATH: Final = 4000  # items from the start of the table to a finishing item


class Effect(NamedTuple):
    """What an item needs of the interpreter's state and does to it, wherever the item stands."""

    least_depth: int = 0  # how far below the root the current value must be
    least_recorded: int = 0
    moved: int = 0
    recorded: int = 0


_MOST_OPERANDS = 1000
_ENTRY_NAMES = {
    "conditions": "pattern predicate",
    "node_predicates": "node predicate",
    "operand_predicates": "predicate with operands",
    "complex_patterns": "complex pattern",
    "transforms": "transform",
}
_MOVES = {Op.MOVE_CHILD: Effect(moved=1), Op.MOVE_SIBLING: Effect(1), Op.MOVE_PARENT: Effect(1, moved=-1)}


class TableFault(IselError):
    """Bytes that cannot be run."""

    def __init__(self, table: Table, offset: int, cause: str) -> None:
        super().__init__(f"damaged table at offset {offset}: {cause}", Location(table.name))
        self.offset = offset


def effect_of(table: Table, step: Step) -> Effect:
    op = step.op
    if op in _MOVES:
        return _MOVES[op]
    if op is Op.RECORD:
        return Effect(recorded=len(step.slots))
    if op is Op.EMIT_MERGE_INPUT_CHAINS and not step.slots:
        raise TableFault(table, step.offset, "there are no chains to merge")
    if op in FINISHING and not 0 <= step.pattern < len(table.patterns):
        raise TableFault(table, step.offset, "the item finishes no pattern")
    recorded = _value_count(step.types) if op is Op.EMIT_NODE else int(op in ONE_RESULT)
    if op in CODE_SECTIONS:
        section = CODE_SECTIONS[op]
        what = f"{_ENTRY_NAMES[section]} {step.value}"
        if step.value >= len(getattr(table, section)):
            raise TableFault(table, step.offset, f"the table does not define {what}")
        if op is Op.CHECK_COMPLEX_PAT:
            pattern = table.complex_patterns[step.value]
            if not 0 <= pattern.operand_count < _MOST_OPERANDS:
                raise TableFault(table, step.offset, f"{what} has {pattern.operand_count} operands")
            recorded = pattern.operand_count + pattern.has_chain
    return Effect(0, max(step.slots, default=-1) + 1, 0, recorded)


def state_after(table: Table, step: Step, effect: Effect, depth: int) -> tuple[int, int]:
    """How far below the root the current value is after `step`, and how many slots are filled."""
    least_depth, least_recorded, moved, recorded = effect
    if depth < least_depth:
        raise TableFault(table, step.offset, "the item moves above the root")
    if step.recorded < least_recorded:
        raise TableFault(table, step.offset, f"slot {least_recorded - 1} is used, but only {step.recorded} are filled")
    return depth + moved, step.recorded + recorded


def _value_count(types: Sequence[str]) -> int:
    return next((index for index, name in enumerate(types) if name in (CHAIN, GLUE)), len(types))
