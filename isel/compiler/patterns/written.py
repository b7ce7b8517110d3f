"""Every written pattern, read and typed. A faulty one is reported, and the others are still looked at."""

from __future__ import annotations

from collections.abc import Callable

from isel.compiler.faults import PatternFault
from isel.compiler.inference.nodes import Node
from isel.compiler.inference.rules import Contradiction
from isel.compiler.inference.solver import Inference
from isel.compiler.inference.symbols import Complex
from isel.compiler.inference.type_errors import explain_conflict, explain_undecided
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.fragments import Fragments
from isel.compiler.patterns.own_patterns import OwnPattern, Written
from isel.compiler.patterns.reader import Reader, mentions_null_frag
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.patterns.variants import misplaced_constant
from isel.support.monitor import Monitor, counted
from isel.support.tuples import NamedTuple
from isel.table import description as kinds
from isel.tablegen.records import Record


class Holder(NamedTuple):
    """A record that holds a pattern."""

    record: Record
    is_instruction: bool  # or else it is a `Pattern`


def holders(context: Context) -> list[Holder]:
    """Instructions in the order of their definition, then the other patterns in the order of their names."""
    records = context.target.records
    instructions = sorted((it for it in records.derived("Instruction") if it.get("Pattern")), key=lambda it: it.id)
    others = context.dialect.in_name_order(records, "Pattern")
    return [Holder(it, True) for it in instructions] + [Holder(it, False) for it in others]


def read_patterns(context: Context, monitor: Monitor) -> list[Pattern]:
    reader = PatternReader(context)
    return [pattern for holder in counted(holders(context), monitor) for pattern in reader.read(holder)]


class PatternReader:
    """An instruction's own pattern says which of its outputs count, so it must be read before those that emit it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._rules = context.symbols.rules
        self._terms = context.terms
        self._sources = Reader(context.symbols, is_result=False)
        self._results = Reader(context.symbols, is_result=True)
        self._patterns: list[Pattern] = []
        self.fragments = Fragments(context, self._sources, self._results)
        self.fragments.define_all()
        for record in context.target.records.derived("OperandWithDefaultOps"):
            with context.faults.blaming(record):
                self._read_default(record)

    def read(self, holder: Holder) -> list[Pattern]:
        """One for each alternative of its fragments."""
        self._patterns = []
        with self._context.faults.blaming(holder.record):
            (self._read_instruction if holder.is_instruction else self._read_pattern)(holder.record)
        return self._patterns

    def _read_default(self, record: Record) -> None:
        values = record.dag("DefaultOps")
        nodes = [self._results.read(value, None, values.position) for value in values.args]
        inference = Inference(self._rules, [it for node in nodes for it in self.fragments.inline(node)])
        self._settle(record, inference, inference.settle_source)
        self._context.default_operands[record] = tuple(
            self._terms.freeze(node, inference) for node in inference.sources
        )

    def _read_instruction(self, record: Record) -> None:
        if mentions_null_frag(record.items("Pattern")):
            self._context.drop(record, "null_frag", "it uses null_frag")
        else:
            instruction = self._context.symbols.instruction(record)
            self._add(record, OwnPattern(instruction, self._sources, self.fragments).read())

    def _read_pattern(self, record: Record) -> None:
        source, results = record.dag("PatternToMatch"), record.items("ResultInstrs")
        if mentions_null_frag([source]):
            self._context.drop(record, "null_frag", "it uses null_frag")
        elif len(results) > 1:
            raise PatternFault(f"it has {len(results)} results: nest them, or use one pseudo-instruction")
        elif results:
            position = source.position
            sides = self._sources.read(source, None, position), self._results.read(results[0], None, position)
            self._add(record, Written(*sides))
        else:
            self._context.drop(record, "no result", "its list of results is empty")

    def _settle(self, record: Record, inference: Inference, settle: Callable[[], None]) -> None:
        try:
            settle()
        except Contradiction:
            raise explain_conflict(record, inference) from None
        if inference.undecided(inference.source_side) or inference.undecided(inference.result_side):
            raise explain_undecided(record, inference)

    def _add(self, record: Record, written: Written) -> None:
        sources, results = self.fragments.inline(written.source), self.fragments.inline(written.result)
        if len(results) != 1:
            raise PatternFault(f"its result has {len(results)} alternatives, but must have one", written.result)
        if not sources:
            self._context.drop(record, "no alternative", "it uses a fragment with an empty list of alternatives")
            return
        inference = Inference(self._rules, sources, results[0])
        self._settle(record, inference, inference.settle)
        result, untyped = self._freeze_result(record, results[0], inference)
        for node in sources:
            source = self._terms.freeze(node, inference)
            if culprit := inference.untyped(node) or untyped:
                reason = f"nothing says what type {culprit.spell(1)} has: give it one with a cast"
                self._context.drop(record, "no possible type", reason, source)
            elif operator := misplaced_constant(source, self._context.dialect):
                reason = f"LLVM moves constants to the right of '{operator}', so it can never match"
                self._context.drop(record, "constant on the left", reason, source)
            else:
                _check_usable(node, source, inference)
                pattern = Pattern(record, source, result, record.id, written.implicit_results, written.result_order)
                self._patterns.append(pattern)

    def _freeze_result(self, record: Record, root: Node, inference: Inference) -> tuple[Term, Node | None]:
        """With any node that has no type. A fragment's transform becomes a node, typed by the operand it fills."""
        if any([node.transform for node in inference.result_side.nodes]):  # noqa: C419
            inference = Inference(self._rules, [_with_transforms(root, inference, record)])
            try:
                inference.settle_source()
            except Contradiction:
                raise explain_conflict(record, inference) from None
            root = inference.sources[0]
        return self._terms.freeze(root, inference), inference.untyped(root)


def _with_transforms(node: Node, inference: Inference, origin: Record) -> Node:
    copy = node.with_children(tuple([_with_transforms(it, inference, origin) for it in node.children]), node.position)
    within = inference.rules.within
    copy.given = tuple([(result, within(types), origin) for result, types in enumerate(inference.types_of(node))])
    copy.transform = None
    return Node(node.transform, (copy,), "", node.position) if node.transform else copy


def _check_usable(root: Node, source: Term, inference: Inference) -> None:
    if isinstance(source.symbol, Complex) and not source.symbol.roots:
        message = f"complex pattern '{source.symbol}' is its root, so it must list its root opcodes"
        raise PatternFault(message, root, source.symbol.record)
    if len(inference.sources) == 1:
        named = inference.source_side.named
    else:
        named = {}
        for node in root.walk():
            if node.binding:
                named.setdefault(node.binding, []).append(node)
    used = inference.result_side.named
    for name, nodes in used.items():
        if name not in named:
            raise PatternFault(f"the result uses ${name}, which the alternative {root.spell()} lacks", nodes[0])
    for name, nodes in named.items():
        if name not in used and len(nodes) == 1 and sum(node.binding == name for node in root.walk()) == 1:
            is_operand = nodes[0].symbol.kind == kinds.REGISTER_CLASS
            hint = "write srcvalue in its place" if is_operand else "remove the name"
            raise PatternFault(f"${name} is not used in the result: use it, or {hint}", nodes[0])
