"""Compares a selected DAG with another one of the same block: LLVM's own, or another table's.

Ids and node flags aside, the two must be the same graph. An instruction that TableGen left unnamed may have any name on
the other side, but always the same one.
"""

from __future__ import annotations

from isel.dag.dump.printer import format_node
from isel.dag.nodes import Dag, Node, Value
from isel.support.tuples import NamedTuple


class Difference(NamedTuple):
    left: str  # a node, as a dump prints it
    right: str
    remark: str = ""


class Comparer:
    """Use one for a whole run, as it remembers which unnamed instruction is which."""

    def __init__(self) -> None:
        self._to_right: dict[str, str] = {}
        self._to_left: dict[str, str] = {}

    def differences(self, left: Dag, right: Dag) -> list[Difference]:
        found = []
        rights: dict[Node, Node] = {}
        lefts: dict[Node, Node] = {}
        pending = [(left.root.node, right.root.node)]
        while pending:
            one, other = pending.pop()
            if one in rights or other in lefts:
                if rights.get(one) is not other:
                    found.append(Difference(format_node(one), format_node(other), "one node stands for two"))
                continue
            rights[one], lefts[other] = other, one
            if not self._is_same(one, other):
                found.append(Difference(format_node(one), format_node(other)))
            ones, others = _inner_operands(one), _inner_operands(other)
            if len(ones) == len(others):
                pending += zip(ones, others, strict=True)
        return found

    def _is_same(self, one: Node, other: Node) -> bool:
        if (one.types, one.details) != (other.types, other.details):
            return False
        if list(map(_outline, one.operands)) != list(map(_outline, other.operands)):
            return False
        if not (one.name.startswith("anonymous_") or other.name.startswith("anonymous_")):
            return one.name == other.name
        paired = self._to_right.setdefault(one.name, other.name), self._to_left.setdefault(other.name, one.name)
        return paired == (other.name, one.name)


def _is_inline(node: Node) -> bool:
    return not node.operands and node.opcode != "ISD::EntryToken"


def _is_instruction(leaf: Node) -> bool:
    """A dump does not show that a lower-case name, such as is_explicit_cluster, is an instruction's."""
    return leaf.is_machine and not leaf.name.islower()


def _outline(operand: Value) -> object:
    node = operand.node
    if not _is_inline(node):
        return operand.result
    if node.opcode == "ISD::BasicBlock" and node.block_number is not None:
        return node.opcode, node.block_number
    return node.types, node.details, "" if node.name.startswith("anonymous_") or _is_instruction(node) else node.name


def _inner_operands(node: Node) -> list[Node]:
    return [operand.node for operand in node.operands if not _is_inline(operand.node) or _is_instruction(operand.node)]
