"""The list of all of a DAG's nodes, which the passes before and after selection go through."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from isel.cxx.values import (
    CxxValue,
    Object,
    Unknown,
    instance,
)
from isel.dag.nodes import Node
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer


class NodeIterator(Object):
    """A place in the list of all nodes, which grows at its end. None is that end."""

    def __init__(self, env: Environment, index: int | None, node: Node | None = None) -> None:
        self._env = env
        self._index = index
        self._node = node  # in place of an index, where only the node is needed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodeIterator) and (self._index, self._node) == (other._index, other._node)

    def __hash__(self) -> int:
        return hash(self._index)

    @property
    def index(self) -> int | None:
        return self._index if self._node is None else self._env.context.dag.nodes.index(self._node)

    def _step(self, direction: int) -> NodeIterator:
        nodes, index = self._env.context.dag.nodes, self.index
        index = (len(nodes) if index is None else index) + direction
        # LLVM deletes a leaf that nothing uses, as it does any node; isel only keeps it for later.
        while 0 < index < len(nodes) and (nodes[index].is_dead or not (nodes[index].id or nodes[index].uses)):
            index += direction
        return NodeIterator(self._env, index if index < len(nodes) else None)

    def pointee(self) -> CxxValue:
        if self._node is None and (self._index is None or self._index < 0):
            return Unknown("the C++ goes past the end of the list of nodes")
        return NodePointer(self._env, self._node or self._env.context.dag.nodes[self._index or 0])

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!="):
            return (self.index == instance(other, NodeIterator).index) == (operator == "==")
        return self._step(1 if operator == "+" else -1) if operator in ("+", "-") and other == 1 else NotImplemented

    def iterate(self) -> Iterator[CxxValue]:
        position = self
        while position.index is not None:
            yield position.pointee()
            position = position._step(1)

    def elements(self) -> Sequence[CxxValue]:
        return list(self.iterate())


NODE_ITERATOR_METHODS = {"getIterator": lambda pointer: NodeIterator(pointer.env, None, pointer.node)}
