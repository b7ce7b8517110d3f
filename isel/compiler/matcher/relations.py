"""What factoring has to know about steps: which do the same, which exclude each other, and which may change places."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import attrgetter
from typing import Any

from isel.compiler.matcher import tree
from isel.compiler.matcher.tree import Item
from isel.compiler.versions import Dialect
from isel.support.valuetypes import CHAIN, POINTER, shape
from isel.table.modes import DEFAULT_MODE, is_by_mode, types_by_mode

# What counts when two steps are compared, where that is not every field.
_IDENTITIES: dict[type, Callable[[Any], Hashable]] = {
    tree.Scope: id,
    tree.SwitchOpcode: id,
    tree.SwitchType: id,
    tree.Record: attrgetter("kind", "child"),
    tree.CheckOpcode: attrgetter("kind", "opcode"),
    tree.CheckType: attrgetter("kind", "type", "child"),  # as in LLVM, not which result it is about
    tree.CheckPredicate: attrgetter("kind", "predicate.name"),
    tree.CheckComplexPat: attrgetter("kind", "pattern.name", "slot"),
    tree.EmitInteger: attrgetter("kind", "type", "value", "symbol"),
    tree.EmitRegister: attrgetter("kind", "type", "register"),
    tree.EmitConvertToTarget: attrgetter("kind", "slot"),
    tree.EmitNodeXForm: attrgetter("kind", "transform.name", "slot"),
    tree.EmitNode: lambda node: (node.kind, node[: node._fields.index("new_slot")], node.pattern is None),
}


def identity(step: Item) -> Hashable:
    """Equal for steps that do the same. A scope or a switch equals nothing else."""
    compared = _IDENTITIES.get(type(step))
    return compared(step) if compared else step


def question(step: Item, dialect: Dialect) -> Hashable:
    """For a check that wants one of many answers, what it asks: the opcode, the type of child 1... Otherwise None.

    Two checks with the same question are the same check, or else they contradict each other.
    """
    match step:
        case tree.CheckOpcode() | tree.CheckValueType():
            return step.kind
        case tree.CheckType() if is_fixed(step.type):
            return step.kind, step.child
        case tree.CheckInteger():
            return step.kind, step.child
        case tree.CheckCondCode() if dialect.condition_codes_contradict:
            return step.kind, step.child
        case tree.CheckImmAllOnesV() | tree.CheckImmAllZerosV():
            return "splat"
    return None


def is_fixed(value_type: str) -> bool:
    """Whether it is one type for every subtarget."""
    return value_type != POINTER and not is_by_mode(value_type)


def contradict(first: Item, second: Item, dialect: Dialect) -> bool:
    """Whether no node can pass both."""
    match first, second:
        case tree.CheckType() as one, tree.CheckType() as other:
            return one.child == other.child and _types_conflict(one.type, other.type)
        case (tree.CheckOpcode() as opcode, tree.CheckType() as check) | (
            tree.CheckType() as check,
            tree.CheckOpcode() as opcode,
        ):
            return check.child is None and _never_has_type(opcode, check)
    asked = question(first, dialect)
    return asked is not None and asked == question(second, dialect) and identity(first) != identity(second)


def _never_has_type(opcode: tree.CheckOpcode, check: tree.CheckType) -> bool:
    if check.result >= opcode.result_count:
        return True
    return opcode.result_type not in ("", CHAIN) and _types_conflict(opcode.result_type, check.type)


def _types_conflict(first: str, second: str) -> bool:
    """iPTR may be any scalar integer. Types that depend on the hardware mode must conflict in every mode."""
    if is_by_mode(first) or is_by_mode(second):
        ones, others = types_by_mode(first), types_by_mode(second)
        pairs = [[side.get(mode, side.get(DEFAULT_MODE)) for side in (ones, others)] for mode in ones | others]
        return all(not one or not other or _types_conflict(one, other) for one, other in pairs)
    if first != second and POINTER in (first, second):
        other = shape(second if first == POINTER else first)
        return not other.is_integer or other.is_vector
    return first != second


def is_pure_check(step: Item) -> bool:
    """One that changes nothing. A complex pattern fills slots."""
    return step.kind.startswith("Check") and type(step) is not tree.CheckComplexPat


def find_hoistable(steps: list[Item], kind: str, of_child: bool) -> int | None:
    """Where the first check of that kind is, if it may move to the front: only records and pure checks precede it."""
    for position, step in enumerate(steps):
        if step.kind == kind and (getattr(step, "child", None) is not None) == of_child:
            return position
        if type(step) is not tree.Record and not is_pure_check(step):
            break
    return None
