"""Typed patterns. Their trees are immutable and shared, so whatever is asked of a subtree is worked out once."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from isel.compiler.inference.instructions import InstructionCall
from isel.compiler.inference.nodes import Node, PatternSymbol
from isel.compiler.inference.solver import Inference
from isel.compiler.target.typesets import TypeSet, TypeUniverse
from isel.table.description import PredicateUse, Tree
from isel.tablegen.records import Record

# What a node carries besides its name: predicates, a transform, and the predicates that it is an operand of.
Notes = tuple[tuple[PredicateUse, ...], PatternSymbol | None, tuple[tuple[int, str], ...]]
NO_NOTES: Notes = ((), None, ())


class Term:
    """Equal terms are the same object. `properties` and `varies` are about the whole subtree."""

    __slots__ = ("binding", "children", "notes", "properties", "symbol", "types", "varies")

    def __init__(
        self, symbol: PatternSymbol, types: tuple[TypeSet, ...], children: tuple[Term, ...], binding: str, notes: Notes
    ) -> None:
        self.symbol = symbol
        self.types = types
        self.children = children
        self.binding = binding
        self.notes = notes
        properties, varies = symbol.properties, False
        for child in children:
            properties |= child.properties
            varies |= child.varies
        for it in types:
            varies |= it.varies
        self.properties: int = properties
        self.varies: bool = varies

    @property
    def predicates(self) -> tuple[PredicateUse, ...]:
        return self.notes[0]

    def walk(self) -> Iterator[Term]:
        waiting = [self]
        while waiting:
            term = waiting.pop()
            yield term
            waiting += reversed(term.children)


@dataclass(slots=True)
class Pattern:
    record: Record
    source: Term
    result: Term
    number: int  # breaks ties in the order
    implicit_results: tuple[Record, ...] = ()  # physical registers that the source sets
    result_order: tuple[int, ...] = ()  # for each output of the instruction, its place in the `set`
    mode: int = 0
    mode_condition: str = ""
    is_variant: bool = False

    def rewritten(self, source: Term, result: Term, number: int) -> Pattern:
        rest = self.implicit_results, self.result_order, self.mode, self.mode_condition, self.is_variant
        return Pattern(self.record, source, result, number, *rest)


class Terms(dict[Hashable, Term]):
    """`terms[symbol, types, children, binding, notes]` is the one term with those parts."""

    def __init__(self, universe: TypeUniverse) -> None:
        self._universe = universe
        self._trees: dict[Term, Tree] = {}
        self._instructions: dict[Term, tuple[InstructionCall, ...]] = {}

    def __missing__(self, key: tuple[PatternSymbol, tuple[TypeSet, ...], tuple[Term, ...], str, Notes]) -> Term:
        term = self[key] = Term(*key)
        return term

    def freeze(self, node: Node, inference: Inference) -> Term:
        if node.symbol.name == "bitconvert":
            node = inference.simplify(node)
        symbol, first = node.symbol, node.variable
        children = tuple([self.freeze(child, inference) for child in node.children]) if node.children else ()
        notes = (node.predicates, node.transform, node.marks)
        types = tuple(inference.types[first : first + symbol.result_count])
        return self[symbol, types, children, node.binding, NO_NOTES if notes == NO_NOTES else notes]

    def with_children(self, term: Term, children: tuple[Term, ...]) -> Term:
        return self[term.symbol, term.types, children, term.binding, term.notes]

    def instructions_in(self, result: Term) -> tuple[InstructionCall, ...]:
        found = self._instructions.get(result)
        if found is None:
            found = (result.symbol,) if isinstance(result.symbol, InstructionCall) else ()
            for child in result.children:
                found += self.instructions_in(child)
            self._instructions[result] = found
        return found

    def describe(self, term: Term) -> Tree:
        tree = self._trees.get(term)
        if tree is None:
            symbol = term.symbol
            predicates, transform, marks = term.notes
            types = tuple([it.name or " ".join(self._universe.list_names(it.of_mode(0))) for it in term.types])
            children = tuple([self.describe(child) for child in term.children])
            applied = transform.name if transform else ""
            tree = Tree(symbol.kind, symbol.name, types, children, term.binding, predicates, applied, marks)
            self._trees[term] = tree
        return tree
