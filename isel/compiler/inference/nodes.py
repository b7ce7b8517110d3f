"""Patterns while their types are being worked out, and the list of constraints that is drawn from them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from isel.compiler.inference.rules import TypeRule
from isel.compiler.target.typesets import TypeSet
from isel.table.description import PredicateUse
from isel.tablegen.records import Record

# A type that a node has from the start: (result, its constraint, the cast's type or whatever else gave it).
Given: TypeAlias = tuple[int, TypeRule, Record]
# (rule, variable, second variable or -1, the node whose operator asks for it, the record that declares it)
Constraint: TypeAlias = "tuple[TypeRule, int, int, Node, Record | None]"


class PatternSymbol:
    """What the operator or the leaf of a node stands for: `add`, `GPR`, `5`, an instruction, a fragment."""

    is_leaf = False
    result_count = 1
    machine_operands = 1  # how many operands of an instruction a value of this symbol fills
    hidden_operands = 0  # leading children that nobody writes
    properties = 0

    def __init__(self, kind: str, name: str, record: Record | None) -> None:
        self.kind = kind
        self.name = self.written_name = name
        self.record = record

    def __str__(self) -> str:
        return self.written_name

    def constrain(self, node: Node, constraints: Constraints) -> None:
        constraints.declare(node.children)
        for child in node.children:
            child.symbol.constrain(child, constraints)


class Node:
    """`position` is that of the nearest parenthesis; for a node out of a fragment, of the one around its use."""

    __slots__ = ("binding", "children", "given", "marks", "position", "predicates", "symbol", "transform", "variable")

    def __init__(self, symbol: PatternSymbol, children: tuple[Node, ...], binding: str, position: int) -> None:
        self.symbol = symbol
        self.children = children
        self.binding = binding
        self.position = position
        self.given: tuple[Given, ...] = ()
        self.predicates: tuple[PredicateUse, ...] = ()
        self.marks: tuple[tuple[int, str], ...] = ()  # Tree.predicate_operands
        self.transform: PatternSymbol | None = None
        self.variable = -1  # that of the first result; the others follow it

    def with_children(self, children: tuple[Node, ...], position: int) -> Node:
        node = Node(self.symbol, children, self.binding, position)
        node.given = self.given
        node.predicates = self.predicates
        node.marks = self.marks
        node.transform = self.transform
        return node

    def clone(self) -> Node:
        return self.with_children(tuple([child.clone() for child in self.children]), self.position)

    def walk(self) -> Iterator[Node]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children)

    def spell(self, depth: int = 2) -> str:
        name = f":${self.binding}" if self.binding else ""
        symbol = self.symbol
        if not self.children:
            return name[1:] if symbol.name == "?" else symbol.written_name + name
        shown = self.children[symbol.hidden_operands :]
        inside = ", ".join(child.spell(depth - 1) for child in shown) if depth and len(shown) < 7 else "..."
        return f"({symbol.written_name} {inside}".rstrip() + ")" + name


class Constraints:
    """Those of one side of a pattern. Both sides draw their variables from the same list.

    With `structural`, only what the shape of a DAG guarantees is used: no register class and no declared type.
    """

    __slots__ = ("given", "named", "nodes", "steps", "structural", "types", "unknown")

    def __init__(self, types: list[TypeSet], unknown: TypeSet, structural: bool = False) -> None:
        self.types = types
        self.unknown = unknown
        self.structural = structural
        self.given: list[Constraint] = []
        self.steps: list[Constraint] = []
        self.nodes: list[Node] = []
        self.named: dict[str, list[Node]] = {}

    def add_tree(self, root: Node) -> None:
        self.declare((root,))
        root.symbol.constrain(root, self)

    def declare(self, nodes: tuple[Node, ...]) -> None:
        """Give each node its variables. The alternatives of a fragment share nodes, which are declared once."""
        types = self.types
        for node in nodes:
            if node.variable < 0:
                node.variable = first = len(types)
                types += [self.unknown] * node.symbol.result_count
                self.nodes.append(node)
                for result, rule, origin in node.given:
                    self.given.append((rule, first + result, -1, node, origin))
                if node.binding:
                    self.named.setdefault(node.binding, []).append(node)
