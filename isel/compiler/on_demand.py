"""The compiler for one root opcode at a time. Its tree for `ISD::ADD` is that case of the whole table's first switch.

A fault in a pattern is only found when a question needs that pattern.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from isel.compiler.driver import Compiled
from isel.compiler.faults import refusing_deep_nesting
from isel.compiler.inference.instructions import InstructionCall
from isel.compiler.matcher import tree
from isel.compiler.matcher.contract import contract
from isel.compiler.matcher.factor import factor
from isel.compiler.matcher.generate import generate, node_predicates
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.effects import Effects, leaves_effects_open
from isel.compiler.patterns.expansion import expand
from isel.compiler.patterns.order import rank
from isel.compiler.patterns.survey import Survey
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.patterns.written import Holder, PatternReader, holders
from isel.compiler.target.describe import InstructionDescriber, describe_target
from isel.compiler.target.fields import qualified
from isel.compiler.target.target import Target
from isel.compiler.versions import choose_dialect
from isel.support.monitor import SILENT
from isel.table.description import COMPLEX, INTEGER, Description, Instruction
from isel.tablegen.load import room_to_evaluate
from isel.tablegen.records import Record, RecordSet


class RootCompiler:
    def __init__(self, records: RecordSet, llvm: int | None = None) -> None:
        with room_to_evaluate(), refusing_deep_nesting():
            self._context = context = Context(Target(records, choose_dialect(records, llvm)))
            self._reader = PatternReader(context)
            self.survey = Survey(context.target, holders(context))
            self.description = describe_target(context.target)
            self.instructions = {qualified(it, it.name): it for it in records.derived("Instruction")}
        self.llvm = context.dialect.llvm
        self._effects = Effects(context)
        self._describer = InstructionDescriber()
        self._typed: dict[Holder, list[Pattern]] = {}
        self._settled: set[InstructionCall] = set()
        with self._compiling():
            for defaults in context.default_operands.values():
                for default in defaults:
                    self._settle_all(default)

    @contextmanager
    def _compiling(self) -> Iterator[None]:
        with room_to_evaluate(), refusing_deep_nesting():
            yield
        self._context.faults.stop_if_any()

    @property
    def has_rootless_patterns(self) -> bool:
        """One that matches any operation, as `(i64 (bitconvert i64:$x))` does, belongs to no case of a switch."""
        with self._compiling():
            cast = [
                it.source.symbol for holder in self.survey.by_root.get("ISD::BITCAST", ()) for it in self._read(holder)
            ]
        return bool(self.survey.rootless) or any(it.is_leaf and it.kind not in (INTEGER, COMPLEX) for it in cast)

    def compile(self, opcode: str) -> Compiled:
        """The matcher starts by checking the opcode, or is empty. The description has only the patterns."""
        context = self._context
        with self._compiling():
            patterns = expand([it for holder in self.survey.by_root[opcode] for it in self._read(holder)], context)
            for pattern in patterns:
                self._settle_all(pattern.result)
                self._effects.verify(pattern)
            ranked = rank(patterns, context)
            sequences = [contract(steps, context.dialect) for steps in generate(ranked, context, SILENT)]
            sequences = [it for it in sequences if isinstance(it[0], tree.CheckOpcode) and it[0].opcode == opcode]
            description = Description(
                self.description.target,
                tuple([info for _, info in ranked]),
                node_predicates=node_predicates(sequences),
                type_numbers=self.description.type_numbers,
            )
            return Compiled(factor(sequences, context.dialect), description, self.llvm)

    def instruction(self, symbol: str) -> Instruction:
        record, effects = self.instructions[symbol], None
        if leaves_effects_open(record):
            with self._compiling():
                if self._deciders(record):
                    self._settle(instruction := self._context.symbols.instruction(record))
                    effects = instruction.effects
        return self._describer.describe(record, effects)

    def _read(self, holder: Holder) -> list[Pattern]:
        if holder not in self._typed:
            for instruction in () if holder.is_instruction else self.survey.instructions_of(holder.record):
                if instruction.get("Pattern"):
                    self._read(Holder(instruction, True))
            self._typed[holder] = self._reader.read(holder)
        return self._typed[holder]

    def _settle_all(self, result: Term) -> None:
        for instruction in self._context.terms.instructions_in(result):
            self._settle(instruction)

    def _settle(self, instruction: InstructionCall) -> None:
        if instruction not in self._settled:
            self._settled.add(instruction)
            self._effects.settle(instruction, self._deciders(instruction.record))

    def _deciders(self, instruction: Record) -> list[Pattern]:
        """Of the patterns of any root whose result is the instruction alone, those that bear on its effects."""
        own = self._with_one_instruction(Holder(instruction, True)) if instruction.get("Pattern") else []
        if own or not leaves_effects_open(instruction):
            return own
        others = self.survey.by_only_instruction.get(instruction, ())
        return next(filter(None, map(self._with_one_instruction, others)), [])

    def _with_one_instruction(self, holder: Holder) -> list[Pattern]:
        context = self._context
        patterns = (it for it in self._read(holder) if len(context.terms.instructions_in(it.result)) == 1)
        return [it for it in patterns if not (it.source.varies or it.result.varies) or context.modes.split(it)]
