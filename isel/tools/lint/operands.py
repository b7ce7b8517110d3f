"""Results that give an instruction an operand which it cannot take. `llvm-tblgen` checks only their types."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Final

from isel.table import description
from isel.table.description import Instruction, Tree
from isel.table.model import Table
from isel.table.steps import is_fixed_type

OPERAND: Final = "operand"
RANGE: Final = "range"

_PLAIN_IMMEDIATE = re.compile(r"[if]\d+imm")
_CONSTANTS = ("imm", "timm", "fpimm")


class Operands:
    """`accepts(code, value, type)` runs a predicate on a constant, and gives None if it cannot tell."""

    def __init__(self, table: Table, accepts: Callable[[str, int, str], bool | None]) -> None:
        self._table = table
        self._accepts = cache(accepts)
        self._classes = {register_class.name for register_class in table.register_classes}
        self._instruction = cache(self._find_instruction)

    @cached_property
    def _symbols(self) -> dict[str, str]:
        return {symbol.rpartition("::")[2]: symbol for symbol in self._table.instruction_index}

    def _find_instruction(self, name: str) -> Instruction | None:
        return self._table.instruction(self._symbols.get(name, ""))

    @cached_property
    def _leaves(self) -> dict[str, str]:
        """The C++ of each `ImmLeaf`, but for those whose operand holds an encoding of the value that they test."""
        leaves = {it.name: it.code for it in self._table.fragments if re.match(r"\s*int64_t Imm = ", it.code)}
        for info in self._table.patterns:
            for part in _parts(info.source):
                for use in part.predicates if part.transform else ():
                    leaves.pop(use.fragment, None)
        return leaves

    def faults(self, pattern: int) -> Iterator[tuple[str, str]]:
        """Each with its kind."""
        info = self._table.patterns[pattern]
        source = _parts(info.source)
        named = {part.binding: part for part in source if part.binding}
        for part in source:
            if part.kind == description.COMPLEX_CALL:  # its C++ may give anything
                named |= {child.binding: part for child in part.children if child.binding}
        for part in _parts(info.result):
            instruction = self._instruction(part.name) if part.kind == description.INSTRUCTION else None
            # With compound operands, or with some left to their defaults, the two lists do not line up.
            if instruction and len(instruction.inputs) == len(part.children):
                for wanted, given in zip(instruction.inputs, part.children, strict=True):
                    origin = named.get(given.binding, given)
                    if not wanted.parts and origin.name != wanted.record:
                        yield from self._misfits(f"${wanted.name} of {instruction.name}", wanted.record, given, origin)

    def _misfits(self, operand: str, wanted: str, given: Tree, origin: Tree) -> Iterator[tuple[str, str]]:
        """`origin` is the part of the source that `given` names, if it names one."""
        shown = f"${given.binding}" if given.binding else given.name
        is_literal = given.kind == description.INTEGER and not given.binding
        is_immediate = is_literal or (origin.kind == description.OPERATOR and origin.name in _CONSTANTS)
        is_of_class = bool(given.binding) and origin.name in self._classes  # without a name, it is the class's number
        is_register = is_of_class or origin.kind in (description.INSTRUCTION, description.REGISTER)
        if given.kind == description.TRANSFORM or origin.transform:
            return
        if wanted in self._classes and is_immediate:
            yield OPERAND, f"gives the immediate {shown} as {operand}, which must be a register of {wanted}"
        elif is_register and not origin.predicates and (wanted in self._leaves or _PLAIN_IMMEDIATE.fullmatch(wanted)):
            yield OPERAND, f"gives the register {shown} as {operand}, which must be an immediate ({wanted})"
        elif is_literal and self._refuses(wanted, given):
            yield RANGE, f"gives {shown} as {operand}, which {wanted} does not allow"

    def _refuses(self, operand: str, literal: Tree) -> bool:
        if operand not in self._leaves or not is_fixed_type(literal.types[0]):
            return False
        return self._accepts(self._leaves[operand], int(literal.name), literal.types[0]) is False


def _parts(tree: Tree) -> list[Tree]:
    """Each before its children."""
    parts, pending = [], [tree]
    while pending:
        parts.append(pending.pop())
        pending += parts[-1].children[::-1]
    return parts
