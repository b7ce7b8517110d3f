"""What can still be said of a block once a node has been left unselected.

That node's pattern might have folded in the nodes below it. They are selected all the same, for the case that it does
not, but whatever could then be different is reported as undecided.
"""

from __future__ import annotations

from collections.abc import Sequence

from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.events import NO_MATCH, UNDECIDED, Failure
from isel.select.origins import folded_nodes
from isel.support.valuetypes import CHAIN, GLUE

_DEEPEST_PATTERN = 6
_WIDEST_PATTERN = 32


class Unselected:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._nodes: set[Node] = set()
        self._within_reach: set[Node] = set()

    def add(self, node: Node) -> None:
        """Folding a shared value takes a use from it and gives its operands one, so those counts become uncertain."""
        self._nodes.add(node)
        level = {node: False}
        for _ in range(_DEEPEST_PATTERN):
            below: dict[Node, bool] = {}
            for user, is_shared in level.items():
                for operand in user.operands[:_WIDEST_PATTERN]:
                    if operand.type not in (CHAIN, GLUE):
                        below[operand.node] = is_shared or operand.uses > 1
                        if below[operand.node]:
                            self._context.uncertain_uses.add(operand)
            level = dict(list(below.items())[:_WIDEST_PATTERN])
            self._within_reach.update(level)

    def are_all_users_of(self, node: Node) -> bool:
        if node.operands and node.type == CHAIN:
            return False
        users = [user for user in node.user_log if not user.is_dead and (user in self._nodes or node in user.operands)]
        return bool(users) and self._nodes.issuperset(users)

    def qualified(self, failure: Failure) -> Failure:
        if failure.kind == NO_MATCH and self.are_all_users_of(failure.node):
            reason = "no pattern matches it alone, but it may be part of a user that was left unselected"
            return failure._replace(kind=UNDECIDED, reason=reason)
        return failure

    def doubtful_folds(self, node: Node, old_operands: Sequence[Value]) -> list[Failure]:
        """The nodes that died when `node` was selected, but would live if `node` itself were folded away."""
        if node not in self._within_reach or node.is_dead:
            return []
        reason = f"it is part of {node.id}, unless that is part of a user that was left unselected"
        return [Failure(UNDECIDED, inner, reason) for inner in folded_nodes(old_operands, [node]) if inner.is_dead]
