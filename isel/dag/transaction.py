"""Undoing changes to a DAG, in time that is in proportion to the changes."""

from __future__ import annotations

from collections.abc import Hashable
from operator import attrgetter
from typing import Any

from isel.dag.editor import Editor
from isel.dag.nodes import Node, Value
from isel.support.tuples import NamedTuple

_FIELDS = (
    *("id", "label", "opcode", "name", "type", "types", "other_results", "value", "details", "flags"),
    *("memory_operands", "is_machine", "is_dead", "origin", "rank"),
)
_fields_of = attrgetter(*_FIELDS)


class Savepoint(NamedTuple):
    changes: int
    nodes: int
    next_id: int
    root: Value


class Transaction:
    """While there is one, the editor tells it of each node that is about to change. New leaves are never undone."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._log: list[tuple[Node, tuple[Any, ...], tuple[Value, ...]]] = []
        editor.before_change = self.note

    def note(self, node: Node) -> None:
        self._log.append((node, _fields_of(node), tuple(node.operands)))

    def commit(self) -> None:
        self._log.clear()

    def savepoint(self) -> Savepoint:
        dag = self._editor.dag
        return Savepoint(len(self._log), len(dag.nodes), dag.next_id, dag.root)

    def changes(self, since: Savepoint) -> Hashable:
        """Equal for equal changes, and None for none."""
        dag = self._editor.dag
        nodes = [entry[0] for entry in self._log[since.changes :]] + [it for it in dag.nodes[since.nodes :] if it.id]
        if not nodes and dag.root is since.root:
            return None
        return dag.root.label, frozenset(map(_summary, nodes))

    def roll_back(self, to: Savepoint) -> None:
        dag = self._editor.dag
        if len(self._log) == to.changes and dag.next_id == to.next_id and dag.root is to.root:
            return
        oldest = {node: (fields, operands) for node, fields, operands in reversed(self._log[to.changes :])}
        del self._log[to.changes :]
        for node in dict.fromkeys([*oldest, *dag.nodes[to.nodes :]]):
            for operand in () if node.is_dead else node.operands:
                operand.uses -= 1
        for node, (fields, operands) in oldest.items():
            for name, value in zip(_FIELDS, fields, strict=True):
                setattr(node, name, value)
            node.operands = operands
        for node in dag.nodes[to.nodes :]:
            if node.id:
                node.is_dead = True
        dag.nodes[to.nodes :] = [node for node in dag.nodes[to.nodes :] if not node.id]
        for node in oldest:
            if not node.is_dead:
                self._editor.put_back(node)
        dag.root.uses -= 1
        dag.root, dag.next_id = to.root, to.next_id
        dag.root.uses += 1


def _summary(node: Node) -> Hashable:
    operands = tuple(operand.label for operand in node.operands)
    return node.label, node.opcode, node.types, node.details, node.is_dead, operands
