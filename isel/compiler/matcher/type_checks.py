"""Which types the matcher has to check: those that do not follow from the operators and from earlier checks."""

from __future__ import annotations

from contextlib import suppress

from isel.compiler.inference.nodes import Constraints, Node
from isel.compiler.inference.rules import Contradiction
from isel.compiler.inference.solver import apply_once
from isel.compiler.patterns.terms import Term
from isel.compiler.target.typesets import TypeSet


class KnownTypes:
    """What is known about a DAG that matches the source, as the matcher goes through it."""

    def __init__(self, source: Term, unknown: TypeSet) -> None:
        self.root = _untyped(source)
        self._types: list[TypeSet] = []
        constraints = Constraints(self._types, unknown, structural=True)
        constraints.add_tree(self.root)
        self._steps = constraints.steps
        self._settle()

    def learn(self, node: Node, types: tuple[TypeSet, ...]) -> list[int]:
        """The node's results that need a check. From now on they count as known."""
        unchecked = []
        for result, wanted in enumerate(types):
            if self._types[node.variable + result].canonical is not wanted:
                self._types[node.variable + result] = wanted
                self._settle()
                unchecked.append(result)
        return unchecked

    def _settle(self) -> None:
        types = self._types
        # A type that no register class has can contradict what the operators suggest. It is then simply checked.
        with suppress(Contradiction):
            for _ in range(2 * len(types) + 2):
                before = types[:]
                apply_once(self._steps, types)
                if types == before:
                    return


def _untyped(term: Term) -> Node:
    return Node(term.symbol, tuple([_untyped(child) for child in term.children]), term.binding, -1)
