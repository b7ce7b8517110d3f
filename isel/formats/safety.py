"""The checks that make a decoded step safe to run, whichever encoding it came from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final, NamedTuple

from isel.support.diagnostics import IselError, Location
from isel.support.valuetypes import CHAIN, GLUE
from isel.table.steps import FINISHING, Op, Step

if TYPE_CHECKING:
    from isel.table.model import Table

MAX_NESTING: Final = 200  # scopes and switches within each other; LLVM's own tables stay under 40
MAX_PATH: Final = 4000  # items from the start of the table to a finishing item


class Effect(NamedTuple):
    """What an item needs of the interpreter's state and does to it, wherever the item stands."""

    least_depth: int = 0  # how far below the root the current value must be
    least_recorded: int = 0
    moved: int = 0
    recorded: int = 0


_MOST_OPERANDS = 1000
_NUMBERED = {
    Op.CHECK_PATTERN_PREDICATE: ("conditions", "pattern predicate"),
    Op.CHECK_NODE_PREDICATE: ("node_predicates", "node predicate"),
    Op.CHECK_OPERAND_PREDICATE: ("operand_predicates", "predicate with operands"),
    Op.CHECK_COMPLEX: ("complex_patterns", "complex pattern"),
    Op.TRANSFORM: ("transforms", "transform"),
}
_ONE_NEW_SLOT = frozenset({Op.EMIT_INTEGER, Op.EMIT_REGISTER, Op.CONVERT_TO_TARGET, Op.TRANSFORM})
_MOVES = {Op.MOVE_CHILD: Effect(moved=1), Op.MOVE_SIBLING: Effect(1), Op.MOVE_PARENT: Effect(1, moved=-1)}
_RECORD, _MERGE_CHAINS, _CHECK_COMPLEX, _EMIT_NODE = Op.RECORD, Op.MERGE_CHAINS, Op.CHECK_COMPLEX, Op.EMIT_NODE


class TableFault(IselError):
    """Bytes that cannot be run."""

    def __init__(self, table: Table, offset: int, cause: str) -> None:
        super().__init__(f"damaged table at offset {offset}: {cause}", Location(table.name))
        self.offset = offset


def effect_of(table: Table, step: Step) -> Effect:
    op = step.op
    if op is _RECORD:
        return Effect(recorded=len(step.slots))
    if op in _MOVES:
        return _MOVES[op]
    if op is _MERGE_CHAINS and not step.slots:
        raise TableFault(table, step.offset, "there are no chains to merge")
    if op in FINISHING and not 0 <= step.pattern < len(table.patterns):
        raise TableFault(table, step.offset, "the item finishes no pattern")
    recorded = _value_count(step.types) if op is _EMIT_NODE else int(op in _ONE_NEW_SLOT)
    if op in _NUMBERED:
        section, what = _NUMBERED[op]
        if step.value >= len(getattr(table, section)):
            raise TableFault(table, step.offset, f"the table does not define {what} {step.value}")
        if op is _CHECK_COMPLEX:
            pattern = table.complex_patterns[step.value]
            if not 0 <= pattern.operand_count < _MOST_OPERANDS:
                raise TableFault(table, step.offset, f"{what} {step.value} has {pattern.operand_count} operands")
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
