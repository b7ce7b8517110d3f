"""A rule as sets of facts about a DAG, so that rules can be compared with set operations.

Types that a pattern implies and does not check count as facts: as in LLVM, only a legal, well-typed DAG is considered.
"""

from __future__ import annotations

from functools import cached_property
from typing import TypeAlias

from isel.support.valuetypes import shape
from isel.table.model import Table
from isel.table.modes import is_by_mode
from isel.table.rules import Check, Path, Rule
from isel.table.shapes import MASK_OPCODES, Shape, shape_of
from isel.table.steps import Op, is_fixed_type

Fact: TypeAlias = tuple[Op, Path, object]

_ONE_ANSWER = (Op.CHECK_OPCODE, Op.CHECK_TYPE, Op.CHECK_INTEGER, Op.CHECK_COND_CODE, Op.CHECK_VALUE_TYPE)
_IMPLIED_OPCODES = ("ISD::Constant", *MASK_OPCODES.values())
# A literal fits a TargetConstant too, but these operations never have one as an operand.
TAKE_PLAIN_CONSTANTS = frozenset(
    f"ISD::{name}"
    for names in (
        "ADD SUB MUL SDIV UDIV SREM UREM AND OR XOR",
        "SHL SRL SRA ROTL ROTR SMIN SMAX UMIN UMAX SETCC SELECT",
    )
    for name in names.split()
)


class RuleFacts:
    def __init__(self, table: Table, rule: Rule) -> None:
        self.rule = rule
        self.conditions = [table.conditions[number] for number in rule.conditions]
        self.group = rule.opcode, rule.intrinsic  # rules of two groups never fit one node
        self._table = table

    @cached_property
    def shape(self) -> Shape:
        return shape_of(self._table, self.rule)

    @cached_property
    def checked(self) -> frozenset[Fact]:
        return frozenset(fact for check in self.rule.checks if (fact := _fact(check)))

    @cached_property
    def needs(self) -> frozenset[Fact]:
        """Where all of these hold, and its conditions, the rule matches."""
        return self.checked | {(Op.MOVE_CHILD, path, None) for path in self.rule.visited if path}

    @cached_property
    def gives(self) -> frozenset[Fact]:
        """Where the rule matches, all of these hold."""
        facts = set(self.needs)
        for part in self.shape.walk():
            facts.update(_implied(part))
        return frozenset(facts)

    @cached_property
    def answers(self) -> dict[tuple[Op, Path], object]:
        """The checks that exclude every other of their kind."""
        exclusive = (fact for fact in self.checked if fact[0] in _ONE_ANSWER and is_fixed_type(str(fact[2])))
        return {(op, path): wanted for op, path, wanted in exclusive}

    @cached_property
    def predicates(self) -> dict[Path, tuple[frozenset[int], str]]:
        """The node predicates on each value that has some, and its type."""
        numbers = ((part, part.all_wanted(Op.CHECK_PREDICATE)) for part in self.shape.walk())
        return {part.path: (frozenset(wanted), part.type) for part, wanted in numbers if wanted}

    def contradicts(self, other: RuleFacts) -> bool:
        """True only if no node fits both."""
        answers = other.answers
        for subject, wanted in self.answers.items():  # noqa: SIM110 (lint's innermost loop; `any` is twice as slow)
            if answers.get(subject, wanted) != wanted:
                return True
        return False

    @cached_property
    def outcome(self) -> tuple[object, ...]:
        """Equal for two rules that build the same result from the same nodes."""
        slots = self.rule.slots

        def source(slot: int) -> object:
            return slots[slot] if slot < len(slots) and slots[slot] is not None else slot - len(slots)

        steps = self.rule.actions
        return tuple((step.op, step.symbol, step.value, step.types, tuple(map(source, step.slots))) for step in steps)


def may_be_implied(fact: Fact) -> bool:
    """Whether a rule can give this fact without checking it."""
    op, _, wanted = fact
    return op in (Op.CHECK_TYPE, Op.MOVE_CHILD) or (op is Op.CHECK_OPCODE and wanted in _IMPLIED_OPCODES)


def _fact(check: Check) -> Fact | None:
    if check.op in _ONE_ANSWER:  # as most are
        return check.op, check.path, check.wanted
    if check.op is Op.CHECK_PATTERN_PREDICATE or (check.op is Op.EMIT_MERGE_INPUT_CHAINS and check.others == ((),)):
        return None  # merging the root's chain alone cannot fail
    if check.op is Op.CHECK_SAME and (other := check.others[0]) is not None:
        return check.op, min(check.path, other), max(check.path, other)
    if check.op is Op.CHECK_TYPE_RES:
        return check.op, check.path, (check.step.value, check.wanted)
    return check.op, check.path, (check.wanted, check.others) if check.others else check.wanted


def _implied(part: Shape) -> list[Fact]:
    facts: list[Fact] = [(Op.MOVE_CHILD, part.path, None)]
    if shape(part.type).bits or is_by_mode(part.type):
        facts.append((Op.CHECK_TYPE, part.path, part.type))
    if any(check.op in MASK_OPCODES for check in part.checks):
        constant = (*part.path, 1)
        facts += (Op.CHECK_OPCODE, part.path, part.opcode), (Op.CHECK_OPCODE, constant, "ISD::Constant")
        facts.append((Op.MOVE_CHILD, constant, None))
    if part.opcode in TAKE_PLAIN_CONSTANTS:
        literals = (operand for operand in part.operands.values() if operand.wanted(Op.CHECK_INTEGER) is not None)
        facts += ((Op.CHECK_OPCODE, operand.path, "ISD::Constant") for operand in literals)
    return facts
