"""The DAG as LLVM had it at each point of its log, as far as the log shows.

The target's C++ changes the DAG after the last dump. The log does not say how, but it prints each node again when its
turn comes, and each node that a pattern makes. A node that is in none of these lines is `UNKNOWN`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from isel.dag.dump.evidence import add_evidence
from isel.dag.dump.linker import link
from isel.dag.dump.syntax import Head, parse_leaf, split_lines
from isel.dag.dump.text import DumpText
from isel.dag.nodes import INTRINSICS, UNKNOWN, Node, Value, leaf_label
from isel.select.matcher.checks import placeholder
from isel.select.replay.decode import LoggedNode
from isel.select.vocabulary import Vocabulary

_CLEAR_OF_THE_LOG = 1 << 20  # the first id for nodes that the target's C++ makes when isel runs it here


class View:
    def __init__(self, dump: DumpText, visited: Sequence[LoggedNode], vocabulary: Vocabulary) -> None:
        self.dag = dag = link(dump)
        self._vocabulary = vocabulary
        self._leaves = dict(dag.leaves)  # as the log spells them
        self._nodes = {node.id: node for node in dag.nodes if node.id}
        add_evidence(dag, dump)
        vocabulary.adapt(dag.nodes)
        self.first_new_id = 1 + max(int(id[1:]) for id, *_ in split_lines(dump.text()))
        dag.next_id = _CLEAR_OF_THE_LOG
        # Until its turn, an operand is most like what it is then. Operands come last, and are put in first.
        for line in reversed(visited):
            self.put(line)

    def put(self, line: LoggedNode) -> Node:
        """Make the node with this id what the line says."""
        _, name, types, _, details, flags, *_ = line.head
        node = self._nodes.get(line.id)
        if node is None:
            node = None if line.operands else self._leaves.get(leaf_label(name, types, details, flags))
            node = self._nodes[line.id] = node if node is not None and not node.id else self._new(line.id, line.head)
            node.id = line.id
        elif (node.name, node.types) != (name, types) or (line.operands and node.details != details):
            self._rewrite(node, line.head)
        old = node.operands
        new = [self._value(label) for label in line.operands]
        if node.opcode in INTRINSICS:
            self._give_own_number(node, new)
        node.operands = tuple(new)
        if node is not self.dag.entry:
            node.label = node.id if new else node.inline_text()
        if not node.is_dead:
            self._count(node, new, +1)
            self._count(node, old, -1)
        self._vocabulary.adapt([node])
        return node

    def _new(self, id: str, head: Head) -> Node:
        node = Node(id, *head)
        self.dag.nodes.append(node)
        return node

    def _rewrite(self, node: Node, head: Head) -> None:
        """In place, as LLVM does, so that users keep it."""
        fresh = Node(node.id, *head)
        if self._leaves.get(node.label) is node:  # an equal leaf in a later line is a new one
            del self._leaves[node.label]
        for field in ("opcode", "name", "types", "type", "value", "details", "flags", "memory_operands", "is_machine"):
            setattr(node, field, getattr(fresh, field))
        added = range(len(node.results), len(node.types))
        node.other_results = [*node.other_results, *(Value(node, result, UNKNOWN) for result in added)]
        for value, type in zip(node.results, node.types, strict=False):
            value.type = type

    def _value(self, label: str) -> Value:
        if label in self._leaves:
            return self._leaves[label]
        if (head := parse_leaf(label)) is not None:
            leaf = self._leaves[label] = self._new("", head)
            leaf.label = label
            return leaf
        id, _, result = label.partition(":")
        if id not in self._nodes:
            self._nodes[id] = placeholder()
            self._nodes[id].id = self._nodes[id].label = id
        node, number = self._nodes[id], int(result or 0)
        return node.result_value(number) if number < len(node.results) else Value(node, number, UNKNOWN)

    def _give_own_number(self, node: Node, operands: list[Value]) -> None:
        """It is changed to the table's number for the intrinsic, and so cannot be shared with other constants."""
        index = node.opcode != "ISD::INTRINSIC_WO_CHAIN"
        if index < len(operands) and (head := parse_leaf(label := operands[index].label)) is not None:
            operands[index] = self._new("", head)
            operands[index].label = label

    def _count(self, user: Node, operands: Iterable[Value], change: int) -> None:
        """A node dies with its last use, and comes back to life if a later line uses it after all."""
        pending = [(user, operand) for operand in operands]
        while pending:
            user, operand = pending.pop()
            operand.uses += change
            if change > 0:
                operand.user_log.append(user)
            node = operand.node
            if node.operands and node.is_dead == bool(node.total_uses):
                node.is_dead = not node.is_dead
                pending += ((node, inner) for inner in node.operands)
