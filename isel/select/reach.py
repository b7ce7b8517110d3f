"""Which nodes depend on which. Searches are cut short by rank, as an operand ranks below its users."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.dag.nodes import Dag, Node
from isel.select.hook_context import HookContext
from isel.support.valuetypes import CHAIN, GLUE

_SHORT_LOOK = 64


def is_used_by_another_path(
    context: HookContext, folded: Node, parent: Node, root: Node, ignores_chains: bool = True
) -> bool:
    if _users_lead_elsewhere(context, folded, parent, root):
        return False
    while root.types[-1:] == (GLUE,) and (users := root.results[-1].users()):
        root, ignores_chains = users[0], False
    starts = [
        operand.node
        for user in dict.fromkeys((parent, root))
        for operand in user.operands
        if operand.node is not folded and not (ignores_chains and operand.type == CHAIN)
    ]
    return reaches(context, starts, [folded], {parent})


def _users_lead_elsewhere(context: HookContext, folded: Node, parent: Node, root: Node) -> bool:
    """A short look upward from the other users, which mostly spares the long search downward from the root."""
    if root.rank < 0 or root in context.out_of_order or GLUE in root.types:
        return folded.all_users() == [parent]
    above = [user for user in _logged_users(folded) if user is not parent]
    for user in above:
        if user is parent or user is root or len(above) > _SHORT_LOOK:
            return False
        if user.rank < root.rank:
            above += _logged_users(user)
    return True


def _logged_users(node: Node) -> list[Node]:
    """All its users, and perhaps some former ones."""
    return [user for value in node.results for user in value.user_log if not user.is_dead]


def reaches(
    context: HookContext, starts: Iterable[Node], goals: Sequence[Node], seen: set[Node], limit: int = 0
) -> bool:
    """Whether a goal is an operand, at any distance, of one of `starts`. Reaching the limit counts as yes."""
    lowest = min(goal.rank for goal in goals)
    pending = [node for node in dict.fromkeys(starts) if node not in seen]
    seen.update(pending)
    while pending:
        node = pending.pop()
        if 0 <= node.rank < lowest and not node.is_machine and node not in context.out_of_order:
            continue
        for operand in node.operands:
            if operand.node in goals:
                return True
            if operand.node not in seen:
                seen.add(operand.node)
                pending.append(operand.node)
        if 0 < limit <= len(seen):
            return True
    return False


def mark_out_of_order(context: HookContext, pending: list[Node]) -> None:
    """These nodes are about to depend on one of a higher rank, so a search can no longer stop at them."""
    while pending:
        node = pending.pop()
        if node.rank < context.root.rank and not node.is_machine and node not in context.out_of_order:
            context.out_of_order.add(node)
            pending += _logged_users(node)


def rank_as_llvm(dag: Dag) -> None:
    """After changes: breadth first from the leaves, and the newest user first. Unused nodes stay, as in LLVM."""
    nodes = [node for node in dag.nodes if not node.is_dead and (node.operands or node.total_uses)]
    waiting = {node: len(node.operands) for node in nodes}
    order = [node for node in nodes if not node.operands]
    for rank, node in enumerate(order):
        node.rank = rank
        for user in sorted(node.all_users(), key=lambda it: (len(it.id), it.id), reverse=True):
            waiting[user] -= sum(operand.node is node for operand in user.operands)
            if not waiting[user]:
                order.append(user)
    dag.nodes, dag.logged_order = order, []
