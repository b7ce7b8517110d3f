"""The mnemonics that an instruction can be printed with, such as `cvt.rn.ftz.f32.s32`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import dropwhile
from typing import TypeAlias

from isel.machine.assembly import AssemblyPrinter
from isel.machine.template import Field, parse_template
from isel.table.description import Instruction
from isel.table.rules import Rule
from isel.table.steps import Op
from isel.targets.statements import BEFORE_MNEMONIC

Mnemonic: TypeAlias = tuple[str | Field, ...]

_FIELD_BASE = 0xF0000  # while an assembly string is split, a private-use character stands for each field
_FIELDS = "\U000f0000-\U000ffffd"
_WORD = rf"[A-Za-z_{_FIELDS}](?:[\w.{_FIELDS}]|::)*+"
_MODES = range(512)  # the values that a print method is asked to spell


class Speller:
    def __init__(self, printer: AssemblyPrinter) -> None:
        self._printer = printer
        self._mnemonics: dict[str, list[Mnemonic]] = {}
        self._choices: dict[tuple[str, str], frozenset[str] | None] = {}

    def instructions(self) -> Iterable[Instruction]:
        return self._printer.instructions.table.instructions

    def operand_count(self, symbol: str) -> int:
        instruction = self._printer.instructions.table.instruction(symbol)
        return len(instruction.outputs) + len(instruction.inputs) if instruction else 0

    def of_instruction(self, symbol: str) -> list[Mnemonic]:
        if symbol not in self._mnemonics:
            instruction = self._printer.instructions.table.instruction(symbol)
            self._mnemonics[symbol] = self._split(instruction) if instruction else []
        return self._mnemonics[symbol]

    def of_rule(self, rule: Rule) -> list[Mnemonic]:
        """With the modes that the rule fixes filled in."""
        constants = {step.recorded: step.value for step in rule.actions if step.op is Op.EMIT_INTEGER}
        found: list[Mnemonic] = []
        for step in rule.actions:
            if step.op in (Op.EMIT_NODE, Op.MORPH_NODE_TO) and (mnemonics := self.of_instruction(step.symbol)):
                instruction = self._printer.instructions.table.instruction(step.symbol)
                first = len(instruction.outputs) if instruction else 0
                known = {number: constants[slot] for number, slot in enumerate(step.slots, first) if slot in constants}
                found += (tuple(self._filled(piece, known) for piece in mnemonic) for mnemonic in mnemonics)
        return found

    def can_be(self, mnemonic: Mnemonic, wanted: str, as_prefix: bool = False) -> bool:
        """A prefix ends at a dot: `mul.wide` is one of `mul.wide.s32`."""
        rests = {wanted}
        for piece in mnemonic:
            choices = [piece] if isinstance(piece, str) else self._choices_of(piece)
            if choices is None:  # a number
                rests = {rest.lstrip("0123456789") for rest in rests if rest[:1].isdigit()}
                continue
            if as_prefix and any(choice.startswith(f"{rest}.") for rest in rests for choice in choices):
                return True
            if not (rests := {rest[len(choice) :] for rest in rests for choice in choices if rest.startswith(choice)}):
                return False
        return "" in rests

    def _split(self, instruction: Instruction) -> list[Mnemonic]:
        template = parse_template(instruction, self._printer.comment)
        pieces = tuple(dropwhile(self._is_optional_prefix, template.pieces if template else ()))
        text = "".join(piece if isinstance(piece, str) else chr(_FIELD_BASE + n) for n, piece in enumerate(pieces))
        text = re.sub(f"{re.escape(self._printer.comment)}.*", "", text)
        words = (
            found[1] for part in re.split(r"[;\n]", text) if (found := re.match(f"{BEFORE_MNEMONIC}({_WORD})", part))
        )
        parts = (filter(None, re.split(f"([{_FIELDS}])", word)) for word in words if word[0].isascii())
        return [tuple(self._piece(part, pieces) for part in word) for word in parts]

    def _is_optional_prefix(self, piece: str | Field) -> bool:
        """Such as the pragma that LLVM 22 may print on a line before a load."""
        return isinstance(piece, Field) and any(self._spelled(piece, value) == "" for value in (0, -1))

    @staticmethod
    def _piece(part: str, pieces: Mnemonic) -> str | Field:
        index = ord(part[0]) - _FIELD_BASE
        return pieces[index] if 0 <= index < len(pieces) else part

    def _filled(self, piece: str | Field, known: Mapping[int, int]) -> str | Field:
        text = self._spelled(piece, known[piece.start]) if isinstance(piece, Field) and piece.start in known else None
        return piece if text is None else text

    def _spelled(self, field: Field, value: int) -> str | None:
        method = self._printer.print_methods.get(field.method)
        return method(self._printer, [value], field.modifier) if method else str(value)

    def _choices_of(self, field: Field) -> frozenset[str] | None:
        key = field.method, field.modifier
        if key not in self._choices:
            texts = frozenset(text for value in _MODES if (text := self._spelled(field, value)) is not None)
            self._choices[key] = None if len(texts) == len(_MODES) else texts
        return self._choices[key]


def mnemonic_text(mnemonic: Mnemonic) -> str:
    """With `*` for the parts that vary."""
    return re.sub(r"\*+", "*", "".join(piece if isinstance(piece, str) else "*" for piece in mnemonic))
