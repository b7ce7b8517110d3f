"""Which DAG nodes an instruction stands for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from isel.dag.nodes import Node, Value
from isel.dag.opcodes import LEFT_ALONE
from isel.support.valuetypes import CHAIN

# The values of `Origin.replayed`: what LLVM's log gave to an instruction.
REPLAYED_CHECKS: Final = "checks"
REPLAYED_OPERANDS: Final = "operands"  # those that a transform makes
REPLAYED_INSTRUCTION: Final = "instruction"

_MAX_COVERED = 32


def folded_nodes(old_operands: Sequence[Value], new_nodes: Sequence[Node]) -> list[Node]:
    """The operations between a root, which had `old_operands`, and the operands of the nodes that replace it."""
    kept = {operand.node for node in new_nodes for operand in node.operands[:_MAX_COVERED]}
    kept.update(new_nodes)
    folded: list[Node] = []
    pending = list(old_operands[:_MAX_COVERED])
    for operand in pending:
        node = operand.node
        if node in kept or not node.operands or operand.type == CHAIN or node.is_machine or node.opcode in LEFT_ALONE:
            continue
        kept.add(node)
        folded.append(node)
        if len(folded) == _MAX_COVERED:
            break
        pending += node.operands[:_MAX_COVERED]
    return folded
