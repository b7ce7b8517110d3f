"""When a node with a chain may be folded into another, and what then happens to the chains."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.cxx.values import Unknown
from isel.dag.nodes import UNKNOWN, Node, Value
from isel.select.context import Context
from isel.support.valuetypes import CHAIN, GLUE

_SEARCH_LIMIT = 8192  # LLVM gives up merging chains after this many nodes
_SHORT_LOOK = 64


def fold_obstacle(context: Context, stack: Sequence[Value]) -> str | Unknown:
    """Why the last value of `stack` cannot be folded into the first, the root. Empty if it can."""
    if len(stack) < 2:
        return "it is the root"
    if context.opt_level == 0:
        return "nothing is folded at -O0"
    root, parent, value = stack[0].node, stack[-2].node, stack[-1]
    between = [result for entry in stack[1:-1] for result in entry.node.results if result.type != CHAIN]
    counts = [context.use_count(result) for result in (*between, value)]
    if not context.dag.is_partial and (doubt := next((c for c in counts if isinstance(c, Unknown)), None)) is not None:
        return doubt
    for entry in stack[1:-1]:
        if sum(result.uses for result in entry.node.results if result.type != CHAIN) > 1:
            return f"{entry.label}, on the way to it, has other uses"
    if is_profitable := context.hooks.functions.get("IsProfitableToFold"):
        if not is_profitable(context, value, parent, root):
            return "the target finds it not worth folding"
    elif value.uses != 1:
        return f"it has {value.uses} uses"
    if _is_used_by_another_path(context, value.node, parent, root):
        return "the root also depends on it by another path"
    return counts[-1] if isinstance(counts[-1], Unknown) else ""


def _is_used_by_another_path(context: Context, folded: Node, parent: Node, root: Node) -> bool:
    if _users_lead_elsewhere(context, folded, parent, root):
        return False
    ignores_chains = True
    while root.types[-1:] == (GLUE,) and (users := root.results[-1].users()):
        root, ignores_chains = users[0], False
    starts = [
        operand.node
        for user in dict.fromkeys((parent, root))
        for operand in user.operands
        if operand.node is not folded and not (ignores_chains and operand.type == CHAIN)
    ]
    return _reaches(context, starts, [folded], {parent})


def _users_lead_elsewhere(context: Context, folded: Node, parent: Node, root: Node) -> bool:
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


def _reaches(context: Context, starts: Iterable[Node], goals: Sequence[Node], seen: set[Node], limit: int = 0) -> bool:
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


def input_chains(context: Context, root: Node, matched: Sequence[Value]) -> list[Value] | str | Unknown:
    """The chains that an instruction standing for the `matched` nodes must wait for, or why there can be none."""
    doubt = None
    for value in matched:
        if value.node is not root:
            has_one_use = context.has_one_use(value)
            if isinstance(has_one_use, Unknown):
                doubt = has_one_use
            elif not has_one_use:
                return f"{value.label} has {value.uses} uses"
        if not value.node.operands:
            return (
                Unknown(f"{value.label} is not shown")
                if value.node.opcode == UNKNOWN
                else f"{value.label} has no chain"
            )
    if doubt is not None:
        return doubt
    if len(matched) == 1:
        return own_chain(matched[0].node)
    nodes = [value.node for value in matched]
    chains, seen = [], set(nodes)
    pending = [node.operands[0] for node in nodes]
    while pending:
        chain = pending.pop()
        if chain.type in (CHAIN, UNKNOWN) and chain.node.opcode != "ISD::EntryToken" and chain.node not in seen:
            seen.add(chain.node)
            if chain.node.opcode == "ISD::TokenFactor":
                pending += reversed(chain.node.operands)
            else:
                chains.append(chain)
    if chains and _reaches(context, (chain.node for chain in chains), nodes, set(), _SEARCH_LIMIT):
        return "another operation must run between the matched nodes"
    return chains


def own_chain(node: Node) -> list[Value]:
    """What an instruction waits for that stands for one node."""
    return [node.operands[0]]


def joined(context: Context, chains: Sequence[Value]) -> Value:
    if len(chains) > 1:
        return context.node("ISD::TokenFactor", (CHAIN,), chains)
    return chains[0] if chains else context.entry


def move_chain_users(context: Context, nodes: Iterable[Node], chain: Value) -> None:
    """What waited for any of `nodes` now waits for `chain`."""
    for node in nodes:
        old = next((result for result in reversed(node.results) if result.type == CHAIN), None)
        if old is not None and not node.is_dead:
            _mark_out_of_order(context, list(old.user_log))
            context.replace_uses(old, chain)
            context.remove_if_unused(node)


def _mark_out_of_order(context: Context, pending: list[Node]) -> None:
    """These nodes are about to depend on one of a higher rank, so a search can no longer stop at them."""
    while pending:
        node = pending.pop()
        if node.rank < context.root.rank and not node.is_machine and node not in context.out_of_order:
            context.out_of_order.add(node)
            pending += _logged_users(node)
