"""Type inference: apply the constraints of a pattern until nothing changes.

Constraints are applied in LLVM's order, since iPTR makes the outcome depend on it. Nothing here remembers why a type
was chosen; `type_errors.py` runs a failing pattern again to find out.
"""

from __future__ import annotations

from itertools import pairwise

from isel.compiler.faults import PatternFault
from isel.compiler.inference.nodes import Constraint, Constraints, Node
from isel.compiler.inference.rules import TypeRules
from isel.compiler.target.typesets import TypeSet
from isel.support.diagnostics import did_you_mean
from isel.table import description as kinds
from isel.tablegen.records import Record


def apply_once(steps: list[Constraint], types: list[TypeSet]) -> None:
    for rule, first, second, _, _ in steps:
        if second < 0:
            types[first] = rule[types[first]]
        else:
            types[first], types[second] = rule[types[first], types[second]]


class Inference:
    """The alternatives of a source, and their one result, are typed together. A conflict raises Contradiction."""

    def __init__(self, rules: TypeRules, sources: list[Node], result: Node | None = None) -> None:
        self.rules = rules
        self.universe = rules.universe
        self.sources = sources
        self.result = result
        self.types: list[TypeSet] = []
        self.source_side = self._collect(sources)
        self.result_side = self._collect([result] if result else [])
        self._tie_names(self.source_side, None)
        self._tie_names(self.result_side, self.source_side)

    def _collect(self, roots: list[Node]) -> Constraints:
        constraints = Constraints(self.types, self.universe.unknown)
        for root in roots:
            constraints.add_tree(root)
        return constraints

    def _tie_names(self, side: Constraints, source: Constraints | None) -> None:
        """Nodes of one name have one type. It flows from the source to the result, and never back."""
        rules = self.rules
        for name, nodes in side.named.items():
            if source is not None:
                if name not in source.named:
                    known = [f"${other}" for other in source.named]
                    hint = did_you_mean(f"${name}", known) or f"; it has {', '.join(known[:8]) or 'no names'}"
                    raise PatternFault(f"the result uses ${name}, which the source does not name{hint}", nodes[0])
                origin = source.named[name][0]
                for node in nodes:
                    # A bare register as the whole result may be seen as another type: that is a free bitconvert.
                    if node is not self.result or node.symbol.kind != kinds.REGISTER_CLASS:
                        side.steps.append((rules.follows, _named_value(node), _named_value(origin), node, None))
            if len(nodes) > 1:
                for first, second in pairwise(nodes):
                    side.steps.append((rules.same, _named_value(first), _named_value(second), second, None))

    def apply(self, steps: list[Constraint]) -> None:
        apply_once(steps, self.types)

    def _settle(self, steps: list[Constraint]) -> bool:
        """Says whether anything changed."""
        types = self.types
        for rounds in range(2 * len(types) + 2):
            before = types[:]
            self.apply(steps)
            if types == before:
                return rounds > 0
        raise PatternFault("its types do not settle")

    def settle_source(self) -> None:
        self.apply(self.source_side.given)
        self._settle(self.source_side.steps)

    def settle(self) -> None:
        result, same = self.result, self.rules.same
        assert result is not None
        roots: list[Constraint] = [
            (same, source.variable + number, result.variable + number, result, None)
            for source in self.sources
            for number in range(min(source.symbol.result_count, result.symbol.result_count))
        ]
        self.settle_source()
        self.apply(self.result_side.given)
        self._settle(self.result_side.steps)
        while self._settle(roots) or self._choose_a_type():
            self._settle(self.source_side.steps)
            self._settle(self.result_side.steps)

    def _choose_a_type(self) -> bool:
        """A value that only passes between instructions of the result may have any type that both accept."""
        if self.result is None or not self.undecided(self.result_side) or self.undecided(self.source_side):
            return False
        return self._choose_below(self.result)

    def _choose_below(self, node: Node) -> bool:
        if any(self._choose_below(child) for child in node.children):
            return True
        if node.symbol.kind == kinds.INSTRUCTION:
            for variable in range(node.variable, node.variable + node.symbol.result_count):
                types = self.types[variable]
                if not types.is_concrete:
                    lowest = {mode: mask & -mask for mode, mask in types.masks.items()}
                    self.types[variable] = self.universe.intern(lowest)
                    return True
        return False

    def undecided(self, side: Constraints) -> list[Node]:
        types = self.types
        if all([it.is_concrete for it in types]):  # noqa: C419 (faster than a generator, and run for every pattern)
            return []
        return [node for node in side.nodes if not all(it.is_concrete for it in self.types_of(node))]

    def untyped(self, root: Node) -> Node | None:
        """A node of the tree that no constraint has touched."""
        unknown = self.universe.unknown
        if unknown not in self.types:
            return None
        return next((node for node in root.walk() if unknown in self.types_of(node)), None)

    def types_of(self, node: Node) -> tuple[TypeSet, ...]:
        return tuple(self.types[node.variable : node.variable + node.symbol.result_count])

    def simplify(self, node: Node) -> Node:
        """Look through any bitconvert that does not change the type."""
        while node.symbol.name == "bitconvert" and not node.binding and node.children:
            outer, inner = self.types[node.variable], self.types[node.children[0].variable]
            is_decided = outer.is_concrete and outer.is_possible and all(outer.masks.values())
            if not is_decided or outer.canonical is not inner.canonical:
                break
            node = node.children[0]
        return node

    def keep_as_given(self, origin: Record) -> list[Node]:
        """The sources, each node starting from the types that it has now."""
        within = self.rules.within
        sources = [self.simplify(source) for source in self.sources]
        for node in self.source_side.nodes:
            node.children = tuple(map(self.simplify, node.children))
            known = enumerate(self.types_of(node))
            node.given = tuple((result, within(types), origin) for result, types in known if types.masks)
        self.forget()
        return sources

    def forget(self) -> None:
        """Free the nodes for another inference."""
        for node in self.source_side.nodes + self.result_side.nodes:
            node.variable = -1


def _named_value(node: Node) -> int:
    if not node.symbol.result_count:
        raise PatternFault(f"{node.spell()} has no result, so it cannot have a name", node)
    return node.variable
