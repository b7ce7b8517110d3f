"""When a node with a chain may be folded into another, and what then happens to the chains."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.cxx.values import Unknown
from isel.dag.nodes import UNKNOWN, Node, Value
from isel.select.context import Context
from isel.select.reach import is_used_by_another_path, mark_out_of_order, reaches
from isel.support.valuetypes import CHAIN

_SEARCH_LIMIT = 8192  # LLVM gives up merging chains after this many nodes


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
    elif context.checkout is not None and not context.dag.is_partial:
        if (is_worth := context.checkout.is_profitable_to_fold(value, parent, root)) is not True:
            return (
                is_worth
                if isinstance(is_worth, Unknown)
                else context.checkout.last_refusal or f"it has {value.uses} uses"
            )
    elif value.uses != 1:
        return f"it has {value.uses} uses"
    if is_used_by_another_path(context, value.node, parent, root):
        return "the root also depends on it by another path"
    return counts[-1] if isinstance(counts[-1], Unknown) else ""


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
    if chains and reaches(context, (chain.node for chain in chains), nodes, set(), _SEARCH_LIMIT):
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
            mark_out_of_order(context, list(old.user_log))
            context.replace_uses(old, chain)
            context.remove_if_unused(node)
