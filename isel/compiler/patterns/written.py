"""Every written pattern, read and typed. A faulty one is reported, and the others are still looked at."""

from __future__ import annotations

from collections.abc import Callable

from isel.compiler.patterns.fragments import AlreadyReported, Fragments
from isel.compiler.patterns.inference import Inference
from isel.compiler.patterns.nodes import Node, PatternFault
from isel.compiler.patterns.own_patterns import OwnPattern, Written
from isel.compiler.patterns.reader import Reader, mentions_null_frag
from isel.compiler.patterns.rules import Contradiction
from isel.compiler.patterns.terms import Pattern, Term, Terms
from isel.compiler.patterns.type_errors import explain_conflict, explain_undecided, pattern_error
from isel.compiler.patterns.variants import misplaced_constant
from isel.compiler.target.fields import place_of
from isel.compiler.target.symbols import Complex
from isel.compiler.target.target import Target
from isel.support.diagnostics import IselError, IselErrors, Note
from isel.table import description as kinds
from isel.table.description import DroppedPattern
from isel.tablegen.records import Record

Progress = Callable[[int, int], object]


class Faults:
    def __init__(self) -> None:
        self._errors: dict[str, IselError] = {}

    def attempt(self, record: Record, action: Callable[[Record], None]) -> bool:
        try:
            action(record)
        except PatternFault as fault:
            related = fault.related
            notes = [Note(f"'{related.name}' is defined here", related.location)] if related else []
            self.add(pattern_error(record, fault.message, fault.position, notes))
        except IselError as error:
            self.add(error)
        except AlreadyReported:
            pass
        else:
            return True
        return False

    def add(self, error: IselError) -> None:
        self._errors.setdefault(str(error), error)

    def stop_if_any(self) -> None:
        if self._errors:
            errors = sorted(self._errors.values(), key=lambda error: (error.location or ())[:3])
            raise errors[0] if len(errors) == 1 else IselErrors(errors)


class WrittenPatterns:
    def __init__(self, target: Target, terms: Terms, faults: Faults) -> None:
        self._target = target
        self._terms = terms
        self._faults = faults
        self._sources, self._results = Reader(target, is_result=False), Reader(target, is_result=True)
        self.fragments = Fragments(target, self._sources, self._results)
        self.patterns: list[Pattern] = []
        self.dropped: list[DroppedPattern] = []
        self.defaults: dict[Record, tuple[Term, ...]] = {}  # of operands with default values

    def read_all(self, progress: Progress) -> None:
        """Instructions in the order of their definition, then the other patterns in the order of their names."""
        records, attempt = self._target.records, self._faults.attempt
        self.fragments.define_all(attempt)
        for record in records.derived("OperandWithDefaultOps"):
            attempt(record, self._read_default)
        instructions = sorted((it for it in records.derived("Instruction") if it.get("Pattern")), key=lambda it: it.id)
        work = [(record, self._read_instruction) for record in instructions]
        work += [(record, self._read_pattern) for record in self._target.dialect.in_name_order(records, "Pattern")]
        for done, (record, action) in enumerate(work):
            if done % 512 == 0:
                progress(done, len(work))
            attempt(record, action)

    def drop(self, record: Record, kind: str, reason: str, source: Term | None = None) -> None:
        text = str(self._terms.describe(source)) if source else ""
        self.dropped.append(DroppedPattern(record.name, place_of(record), kind, reason, text))

    def _read_default(self, record: Record) -> None:
        values = record.dag("DefaultOps")
        nodes = [self._results.read(value, None, values.position) for value in values.args]
        inference = Inference(self._target, [it for node in nodes for it in self.fragments.inline(node)])
        self._settle(record, inference, inference.settle_source)
        self.defaults[record] = tuple(self._terms.freeze(node, inference) for node in inference.sources)

    def _read_instruction(self, record: Record) -> None:
        if mentions_null_frag(record.items("Pattern")):
            self.drop(record, "null_frag", "it uses null_frag")
        else:
            self._add(record, OwnPattern(self._target.instruction(record), self._sources, self.fragments).read())

    def _read_pattern(self, record: Record) -> None:
        source, results = record.dag("PatternToMatch"), record.items("ResultInstrs")
        if mentions_null_frag([source]):
            self.drop(record, "null_frag", "it uses null_frag")
        elif len(results) > 1:
            raise PatternFault(f"it has {len(results)} results: nest them, or use one pseudo-instruction")
        elif results:
            position = source.position
            sides = self._sources.read(source, None, position), self._results.read(results[0], None, position)
            self._add(record, Written(*sides))
        else:
            self.drop(record, "no result", "its list of results is empty")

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
            self.drop(record, "no alternative", "it uses a fragment with an empty list of alternatives")
            return
        inference = Inference(self._target, sources, results[0])
        self._settle(record, inference, inference.settle)
        result, untyped = self._freeze_result(record, results[0], inference)
        for node in sources:
            source = self._terms.freeze(node, inference)
            if culprit := inference.untyped(node) or untyped:
                reason = f"nothing says what type {culprit.spell(1)} has: give it one with a cast"
                self.drop(record, "no possible type", reason, source)
            elif operator := misplaced_constant(source, self._target.dialect):
                reason = f"LLVM moves constants to the right of '{operator}', so it can never match"
                self.drop(record, "constant on the left", reason, source)
            else:
                _check_usable(node, source, inference)
                pattern = Pattern(record, source, result, record.id, written.implicit_results, written.result_order)
                self.patterns.append(pattern)

    def _freeze_result(self, record: Record, root: Node, inference: Inference) -> tuple[Term, Node | None]:
        """With any node that has no type. A fragment's transform becomes a node, typed by the operand it fills."""
        if any([node.transform for node in inference.result_side.nodes]):  # noqa: C419
            inference = Inference(self._target, [_with_transforms(root, inference, record)])
            try:
                inference.settle_source()
            except Contradiction:
                raise explain_conflict(record, inference) from None
            root = inference.sources[0]
        return self._terms.freeze(root, inference), inference.untyped(root)


def _with_transforms(node: Node, inference: Inference, origin: Record) -> Node:
    copy = node.with_children(tuple([_with_transforms(it, inference, origin) for it in node.children]), node.position)
    within = inference.target.rules.within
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
