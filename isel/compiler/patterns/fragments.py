"""Pattern fragments: reading their definitions, and putting their bodies in the place of their uses."""

from __future__ import annotations

from itertools import islice, product
from math import prod
from typing import TypeAlias

from isel.compiler.faults import AlreadyReported, PatternFault, count
from isel.compiler.inference.nodes import Node
from isel.compiler.inference.rules import Contradiction
from isel.compiler.inference.solver import Inference
from isel.compiler.inference.symbols import Fragment, Operator
from isel.compiler.inference.type_errors import explain_conflict
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.predicates import read_predicate
from isel.compiler.patterns.reader import MAX_DEPTH, MAX_NODES, Reader, too_big
from isel.support.diagnostics import did_you_mean
from isel.table.description import PredicateUse
from isel.tablegen.records import Record

MAX_TOTAL_NODES = 50_000  # over all the alternatives of one pattern

# Each formal's actual operand, the arguments of the fragment in which that was written, and a predicate's scope.
_Arguments: TypeAlias = "dict[str, tuple[Node, _Arguments | None, int]]"


class _Untypable(PatternFault):
    """Only an error in a pattern: LLVM's own fragments name types that a target need not have."""


class Fragments:
    def __init__(self, context: Context, sources: Reader, results: Reader) -> None:
        self._target = context.target
        self._symbols = context.symbols
        self._faults = context.faults
        self._readers = sources, results
        self._scopes = 0
        self._budget = 0
        self._use = -1

    def define_all(self) -> None:
        """A fragment may use one whose name comes later, so all are read before any is inlined."""
        records = self._target.dialect.in_name_order(self._target.records, "PatFrags")
        for is_result in False, True:
            group = [record for record in records if record.is_a("OutPatFrag") == is_result]
            for stage in self._define, self._prepare:
                for record in group:
                    with self._faults.blaming(record):
                        stage(record)

    def _define(self, record: Record) -> None:
        fragment = self._symbols.fragment(record.name)
        reader = self._readers[record.is_a("OutPatFrag")]
        fragment.alternatives = [reader.read(body, None, record.positions[0]) for body in record.items("Fragments")]
        fragment.formals = _formals(record, fragment.alternatives)
        fragment.predicate = read_predicate(record, "SDNode", self._target.dialect)  # until the root is known
        transform = record.get("OperandTransform")
        if transform and transform.string("XFormFunction"):
            for body in fragment.alternatives:
                body.transform = self._symbols.operator(transform)

    def _prepare(self, record: Record) -> None:
        """Inline what the fragment uses, and work out its types once. Casts on formals take effect only here."""
        fragment = self._symbols.fragment(record.name)
        if record in self._faults.culprits:
            return
        try:
            bodies = [it for body in fragment.alternatives for it in self.inline(body.clone())]
        except _Untypable as fault:
            fragment.conflict = fault.message
            return
        inference = Inference(self._symbols.rules, bodies)
        try:
            inference.settle_source()
        except Contradiction:
            # A use meets the same conflict, and explains it better, unless it needs a cast on a formal.
            if any(node.given and _is_formal(node) for node in inference.source_side.nodes):
                fragment.conflict = explain_conflict(record, inference).message
            inference.forget()
        else:
            bodies = inference.keep_as_given(record)
        fragment.alternatives = bodies
        classes = {body.symbol.node_class if isinstance(body.symbol, Operator) else "SDNode" for body in bodies}
        node_class = classes.pop() if len(classes) == 1 else "SDNode"
        fragment.predicate = read_predicate(record, node_class, self._target.dialect)

    def inline(self, root: Node) -> list[Node]:
        """One tree for each choice among alternatives; the rightmost choice varies fastest."""
        self._budget = MAX_TOTAL_NODES
        trees = self._inline(root, None, 0)
        if MAX_TOTAL_NODES - self._budget > MAX_NODES:
            self._budget = MAX_TOTAL_NODES
            for tree in trees:
                size = sum(1 for _ in islice(tree.walk(), MAX_NODES + 1))
                if size > MAX_NODES:
                    raise too_big()
                self._spend(size, 0)
        return trees

    def _spend(self, nodes: int, depth: int) -> None:
        self._budget -= nodes
        if depth > MAX_DEPTH:
            raise too_big()
        if self._budget < 0:
            raise PatternFault(f"its fragments expand to more than {MAX_TOTAL_NODES:,} nodes")

    def _inline(self, node: Node, arguments: _Arguments | None, depth: int) -> list[Node]:
        symbol = node.symbol
        if arguments is None:
            self._use = node.position
        if isinstance(symbol, Fragment):
            return self._expand(node, symbol, arguments, depth)
        position = self._use
        if not node.children:
            return [node if arguments is None else node.with_children((), position)]
        choices = []
        for child in node.children:
            if arguments and child.binding in arguments and _is_formal(child):
                choices.append(self._actual(child.binding, arguments, depth + 1))
            else:
                choices.append(self._inline(child, arguments, depth + 1))
            self._use = position
        self._spend(prod(map(len, choices)) * len(choices), depth)
        return [node.with_children(children, position) for children in product(*choices)]

    def _actual(self, formal: str, arguments: _Arguments, depth: int) -> list[Node]:
        actual, outer, scope = arguments[formal]
        if outer and actual.binding in outer and _is_formal(actual):
            trees = self._actual(actual.binding, outer, depth)
        else:
            trees = self._inline(actual, outer, depth)
        if scope:
            trees = [tree.clone() for tree in trees]
            for tree in trees:
                tree.marks += ((scope, formal),)
        return trees

    def _expand(self, use: Node, fragment: Fragment, outer: _Arguments | None, depth: int) -> list[Node]:
        if fragment.record in self._faults.culprits:
            raise AlreadyReported
        if fragment.conflict:
            raise _Untypable(fragment.conflict, use, fragment.record)
        if len(use.children) != len(fragment.formals):
            wanted = count(len(fragment.formals), "operand")
            raise PatternFault(f"'{fragment}' takes {wanted}, but has {len(use.children)}", use, fragment.record)
        self._spend(len(fragment.alternatives), depth)
        scope = 0
        if fragment.record.get("PredicateCodeUsesOperands"):
            scope = self._scopes = self._scopes + 1
        arguments = {formal: (child, outer, scope) for formal, child in zip(fragment.formals, use.children)}  # noqa: B905
        added = (PredicateUse(fragment.name, scope), *use.predicates) if fragment.predicate else use.predicates
        position = self._use
        trees = []
        for body in fragment.alternatives:
            self._use = position
            for tree in self._inline(body, arguments, depth + isinstance(body.symbol, Fragment)):
                tree.binding = use.binding
                if added:
                    tree.predicates = tuple(dict.fromkeys(tree.predicates + added))
                if use.given:
                    tree.given += tuple([given for given in use.given if given[0] < tree.symbol.result_count])
                trees.append(tree)
        return trees


def _is_formal(node: Node) -> bool:
    return node.symbol.name in ("node", "?")


def _formals(record: Record, bodies: list[Node]) -> tuple[str, ...]:
    operands = record.dag("Operands")
    formals = tuple(name or "" for name in operands.names)
    if not all(formals) or not all(isinstance(it, Record) and it.name == "node" for it in operands.args):
        raise PatternFault("its operands must all be written node:$name")
    used = {node.binding for body in bodies for node in body.walk() if _is_formal(node)} - {""}
    if unlisted := sorted(used - set(formals)):
        hint = did_you_mean(f"${unlisted[0]}", [f"${formal}" for formal in formals])
        raise PatternFault(f"${unlisted[0]} is not among its operands{hint}")
    for formal in formals:
        if formal not in used or formals.count(formal) > 1:
            raise PatternFault(f"operand ${formal} must be listed once, and used in the body")
    return formals
