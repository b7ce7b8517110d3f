"""Peepholes on one pattern's steps: the same match, in the shorter forms that LLVM's byte format has.

They come before factoring, which can only share steps that are spelled alike.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from isel.compiler.matcher import tree
from isel.compiler.matcher.tree import Item, shared
from isel.compiler.versions import Dialect

# The children for which a step has a form that spares moving there, such as RecordChild7 or CheckChild2CondCode.
_CHILD_FORMS: dict[type, range] = {
    tree.Record: range(8),
    tree.CheckType: range(8),
    tree.CheckSame: range(4),
    tree.CheckInteger: range(5),
    tree.CheckCondCode: range(2, 3),
}


def contract(steps: list[Item], dialect: Dialect) -> list[Item]:
    steps = _shorten_visits(steps, dialect.moves_to_siblings)
    _put_opcode_first(steps)
    _morph_root(steps)
    _number_large_symbols(steps, dialect.largest_symbol)
    return steps


def _shorten_visits(steps: list[Item], has_move_sibling: bool) -> list[Item]:
    """A visit is a MoveChild, its MoveParent and what lies between. The innermost ones are shortened first."""
    current: list[Item] = []
    enclosing: list[tuple[list[Item], tree.MoveChild]] = []
    for step in steps:
        if type(step) is tree.MoveChild:
            enclosing.append((current, step))
            current = []
        elif type(step) is tree.MoveParent:
            inside, (current, move) = current, enclosing.pop()
            if has_move_sibling and type(current[-1]) is tree.MoveParent and not _is_brief(inside, move.child):
                # MoveParent, MoveChild 1   becomes   MoveSibling 1
                current[-1] = shared(tree.MoveSibling, move.child)
            else:
                # MoveChild 1, Record, CheckType i32, X   becomes   RecordChild1, CheckChild1Type i32, MoveChild 1, X
                while inside and (from_parent := _child_form(inside[0], move.child)):
                    current.append(from_parent)
                    del inside[0]
                if not inside:
                    continue
                current.append(move)
            _put_opcode_first(inside)
            current += inside
            current.append(step)
        else:
            current.append(step)
    return current


@lru_cache(maxsize=1 << 12)
def _child_form(step: Any, child: int) -> Item | None:
    """The step that does the same to a child without moving there. CheckChildType sees only the first result."""
    fits = child in _CHILD_FORMS.get(type(step), ()) and step.child is None and not getattr(step, "result", 0)
    return step._replace(child=child) if fits else None


def _is_brief(inside: list[Item], child: int) -> bool:
    """Whether a visit is so short that going up for its child forms is preferred to MoveSibling."""
    if len(inside) > 2 or not all([_child_form(step, child) for step in inside]):  # noqa: C419
        return False
    if len(inside) < 2:
        return True
    return isinstance(inside[0], tree.Record | tree.CheckInteger | tree.CheckSame) and inside[1].kind == "CheckType"


def _put_opcode_first(steps: list[Item]) -> None:
    """Record, CheckOpcode   becomes   CheckOpcode, Record,   which can be a case of a switch."""
    if len(steps) > 1 and type(steps[1]) is tree.CheckOpcode and type(steps[0]) is tree.Record:
        steps[:2] = steps[1], steps[0]


def _morph_root(steps: list[Item]) -> None:
    """EmitNode, CompleteMatch   becomes   MorphNodeTo,   if the node can take the root's place result for result."""
    node, finish = steps[-2:]
    if not isinstance(node, tree.EmitNode) or not isinstance(finish, tree.CompleteMatch):
        return
    values = range(node.new_slot, node.new_slot + node.value_count)
    lacks = (finish.root_has_chain and not node.has_chain) or (finish.root_has_glue_output and not node.glue_output)
    if not lacks and finish.slots == tuple(values[: len(finish.slots)]):
        steps[-2:] = [node._replace(pattern=finish.pattern)]


def _number_large_symbols(steps: list[Item], largest: int | None) -> None:
    """EmitInteger X86::sub_8bit   becomes   EmitInteger 200,   if its value is more than one byte can hold."""
    if largest is not None:
        for position, step in enumerate(steps):
            if type(step) is tree.EmitInteger and step.symbol and step.value > largest:
                steps[position] = step._replace(symbol="")
