"""`Operation`, the first argument of every meaning, and the nodes that it can look at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import z3

from isel.meanings.case import Case, Claim, EmptyCaseError, UnmodelledError
from isel.meanings.registry import CONVENTION, TRUE, Term
from isel.support.valuetypes import shape
from isel.table.description import Instruction


@dataclass(eq=False)
class Node:
    """A node of a pattern's source or result."""

    opcode: str  # empty for an input that any node may compute
    type: str
    value: Term = None  # its bits
    operands: list[Node] = field(default_factory=list)
    label: str = ""  # of a node that is no value: a condition code (SETLT) or a type (i8)
    is_constant: bool = False
    is_symbol: bool = False  # an address that only the linker knows
    poison: list[Term] = field(default_factory=list)  # when the node itself makes poison
    flags: set[str] = field(default_factory=set)  # those that a predicate has found set: nsw, nnan...
    used_bits: int = 0  # how many of its low bits its users read, if a predicate has found that out
    carry: Term = None  # what it passes on through glue


class Operation:
    """One use of a node or instruction in one case of a proof."""

    def __init__(self, case: Case, node: Node, is_source: bool, instruction: Instruction | None = None) -> None:
        self.case = case
        self.node = node
        self.instruction = instruction
        self.type = node.type  # of the result
        self.bits = shape(node.type).bits
        self._is_source = is_source

    def poison_if(self, condition: Term) -> None:
        self.node.poison.append(condition)

    def assume(self, condition: Term) -> None:
        """No node exists, or its behaviour is undefined, unless this holds."""
        if condition is False:
            raise EmptyCaseError
        self.case.facts.append(condition)

    def require(self, condition: Term, fault: str) -> None:
        """The instruction is invalid unless this holds."""
        self.case.requirements.append(Claim(condition, fault))

    def guaranteed(self, condition: Term, reason: str) -> None:
        """LLVM's C++ sees to it that this holds. A pattern that needs it is `unknown`, with the reason."""
        self.case.guarantees.append(Claim(condition, reason))

    def unspecified(self, bits: int) -> Term:
        """Any value. A result must be right for each that an instruction may give, and for one that a node may."""
        variable = self.case.variable(bits)
        if self._is_source:
            self.case.choices.append(variable)
        return variable

    def either(self, first: Term, second: Term) -> Term:
        return z3.If(self.unspecified(0), first, second)

    def setting(self, name: str, options: Sequence[Any] = (False, True)) -> Any:
        """A mode of the subtarget or the function. The pattern is proved for each option."""
        return self.case.setting(name, options)

    def number(self, term: Term) -> int:
        """An operand that has few possible values, as an unsigned Python integer. The pattern is proved for each."""
        value = self.case.number(term)
        if value is None:
            raise UnmodelledError("an operand that selects a mode, and can have any value")
        return value

    @property
    def carry_in(self) -> Term:
        """The bit that comes through glue."""
        return z3.BitVec("carry", 1)

    def true(self, bits: int) -> Term:
        """A true comparison of this width."""
        true = self.case.meaning(CONVENTION, TRUE)
        if bits > 1 and true is None:
            raise UnmodelledError("how the target holds booleans (`Meanings(true=1)`, or -1)")
        return z3.BitVecVal(true(self) if true else 1, bits)

    def boolean(self, condition: Term) -> Term:
        """A condition as a result."""
        return z3.If(condition, self.true(self.bits), z3.BitVecVal(0, self.bits))
