"""Whether an instruction loads, stores or has side effects, where its record leaves that to its patterns."""

from __future__ import annotations

from collections.abc import Sequence

from isel.compiler.faults import pattern_error
from isel.compiler.inference.instructions import InstructionCall
from isel.compiler.inference.symbols import IntrinsicCall
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.target.properties import EFFECT_FIELDS, HAS_CHAIN, MAY_LOAD, MAY_STORE, SIDE_EFFECT, declared_effects
from isel.support.diagnostics import Note
from isel.tablegen.records import Record

_DOES = {MAY_LOAD: "may load", MAY_STORE: "may store", SIDE_EFFECT: "has side effects"}


def infer_effects(patterns: Sequence[Pattern], context: Context) -> dict[Record, int]:
    """Settle the `effects` of each instruction that patterns use, and give them."""
    effects = Effects(context)
    alone: dict[InstructionCall, list[Pattern]] = {}
    for pattern in patterns:
        if len(instructions := context.terms.instructions_in(pattern.result)) == 1:
            alone.setdefault(instructions[0], []).append(pattern)
    used = [symbol for symbol in context.symbols.operators.values() if isinstance(symbol, InstructionCall)]
    for instruction in used:
        effects.settle(instruction, alone.get(instruction, ()))
    for pattern in patterns:
        effects.verify(pattern)
    return {instruction.record: instruction.effects for instruction in used}


def leaves_effects_open(instruction: Record) -> bool:
    return None in map(instruction.get, EFFECT_FIELDS)


class Effects:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._inferred: dict[Record, Record] = {}  # the pattern that decided
        self._sources: dict[Term, int] = {}

    def settle(self, instruction: InstructionCall, patterns: Sequence[Pattern]) -> None:
        """Of the `patterns` whose result is the instruction alone, the first decides what its record leaves open."""
        if patterns and leaves_effects_open(instruction.record):
            patterns = patterns[:1]
            self._inferred[instruction.record] = patterns[0].record
            self._check_stated(instruction, patterns[0])
            instruction.effects |= self._of_source(patterns[0].source)
        else:
            instruction.effects = declared_effects(instruction.record)
        if own := [pattern for pattern in patterns if pattern.record.is_a("Instruction")]:
            instruction.chained_by_pattern = any(pattern.source.properties & HAS_CHAIN for pattern in own)

    def verify(self, pattern: Pattern) -> None:
        """Its instructions, which are settled, must do all that its source does."""
        instructions = self._context.terms.instructions_in(pattern.result)
        if len(instructions) == 1 and instructions[0].record not in self._inferred:
            self._check_stated(instructions[0], pattern)
        if instructions and (effects := self._of_source(pattern.source)):
            self._check_covered(pattern, instructions, effects)

    def _of_source(self, source: Term) -> int:
        effects = self._sources.get(source)
        if effects is None:
            effects = source.properties & (MAY_LOAD | MAY_STORE | SIDE_EFFECT)
            if isinstance(source.symbol, IntrinsicCall):
                effects |= source.symbol.effects
            for child in source.children:
                if child.properties & HAS_CHAIN:
                    effects |= self._of_source(child)
            self._sources[source] = effects
        return effects

    def _check_stated(self, instruction: InstructionCall, pattern: Pattern) -> None:
        record, effects = instruction.record, self._of_source(pattern.source)
        for field, effect in EFFECT_FIELDS.items():
            stated = record.get(field)
            # Claiming a load or a side effect that the pattern lacks is harmless, and is allowed.
            if stated is not None and bool(stated) != bool(effects & effect) and (not stated or effect == MAY_STORE):
                does = "does not store" if stated else _DOES[effect]
                message = f"the source {does}, but '{instruction}' has {field} = {int(stated)}"
                self._context.faults.add(pattern_error(pattern.record, message, notes=_defined(instruction, pattern)))

    def _check_covered(self, pattern: Pattern, instructions: tuple[InstructionCall, ...], effects: int) -> None:
        # An intrinsic that stores is also said to load, and one with side effects to store. Only the strongest counts.
        effects &= ~(MAY_LOAD * bool(effects & MAY_STORE) | MAY_STORE * bool(effects & SIDE_EFFECT))
        for instruction in instructions:
            effects &= ~instruction.effects
        if not effects or (
            len(instructions) == 1 and self._inferred.get(instructions[0].record) in (None, pattern.record)
        ):
            return
        field, effect = next(item for item in EFFECT_FIELDS.items() if effects & item[1])
        notes = _defined(instructions[0], pattern)
        if decider := self._inferred.get(instructions[0].record):
            notes.append(Note("its flags were inferred from this pattern", decider.location))
        message = f"the source {_DOES[effect]}, but no instruction of the result does: set {field} = 1 on one"
        self._context.faults.add(pattern_error(pattern.record, message, notes=notes))


def _defined(instruction: InstructionCall, pattern: Pattern) -> list[Note]:
    record = instruction.record
    return [] if record is pattern.record else [Note(f"'{instruction}' is defined here", record.location)]
