"""The one vocabulary in which every reader sees a table, whatever its LLVM version or encoding.

`table.steps[position]` is the item at that position, decoded on first use, and a match starts at position 0. In LLVM's
layout a position is the item's byte offset. In the compact encoding it is opaque, because shared bytes are reached in
several contexts; `Step.offset` is always the byte offset.

A step that is reached from position 0 is safe to run: its slots are recorded, its numbers are in range, it never moves
above the root, and no position is reached twice in one match. Where that would not hold, decoding raises `IselError`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum, auto
from types import MappingProxyType

from isel.support.tuples import NamedTuple
from isel.support.valuetypes import POINTER
from isel.table.modes import is_by_mode

CURRENT = -1  # in place of a child's number: the current value itself
NOWHERE = -1  # in place of a position or a pattern's number

CHAIN = 1
GLUE_INPUT = 2
GLUE_OUTPUT = 4
MEMREFS = 8
VARIADIC = 16  # the flags from here up hold `Step.variadic`


class Role(Enum):
    """What kind of thing an operation does. The interpreter has one method for each."""

    SCOPE = auto()  # tries its alternatives in order, and comes back for the next if one fails
    SWITCH = auto()  # goes to the one case that fits, and never tries a second
    MOVE = auto()  # makes another value the current one
    RECORD = auto()  # keeps something of the DAG for later steps
    CHECK = auto()  # holds, or fails the alternative that it is in
    BUILD = auto()  # makes a part of the result, and cannot fail
    FINISH = auto()  # ends the match: its pattern has won
    NOTHING = auto()


class Trait(Enum):
    """What else is true of some operations."""

    # It looks at the current value, or at operand `Step.child` of it, counting a chain. If there is none, it fails.
    AT_CURRENT = auto()
    # As the first step of a scope's alternative, LLVM runs it before entering, and logs "Skipped" if it is false.
    FAST = auto()
    # It fills one new slot. Others fill as many as they have children, operands or results.
    ONE_RESULT = auto()


_HERE, _FAST, _ONE = Trait.AT_CURRENT, Trait.FAST, Trait.ONE_RESULT


class Op(Enum):
    """An operation, named as LLVM's `OPC_` opcode is: its word in listings, its role and its traits.

    Each comment names the fields of `Step` that it uses.
    """

    SCOPE = "scope", Role.SCOPE  # targets, ends
    SWITCH_OPCODE = "switch-opcode", Role.SWITCH, _HERE  # cases, by "ISD::ADD"
    SWITCH_TYPE = "switch-type", Role.SWITCH, _HERE  # cases, by "i32" or "iPTR", of which the first that fits counts
    SWITCH_INTEGER = "switch-integer", Role.SWITCH, _HERE  # cases, by a constant's signed value (compact only)
    SWITCH_COND_CODE = "switch-condition", Role.SWITCH, _HERE  # cases, by "ISD::SETLT" (compact only)

    RECORD = "record", Role.RECORD, _HERE  # slots: the children to record, each a number or CURRENT
    RECORD_MEMREF = "record-memref", Role.RECORD, _HERE
    CAPTURE_GLUE_INPUT = "capture-glue", Role.RECORD, _HERE
    CAPTURE_DEACTIVATION_SYMBOL = "capture-deactivation-symbol", Role.RECORD, _HERE

    MOVE_CHILD = "move-child", Role.MOVE  # child
    MOVE_SIBLING = "move-sibling", Role.MOVE  # child: to the parent, then to this child of it
    MOVE_PARENT = "move-parent", Role.MOVE

    CHECK_SAME = "check-same", Role.CHECK, _HERE, _FAST  # slots[0]
    CHECK_PATTERN_PREDICATE = "check-pattern-predicate", Role.CHECK, _FAST  # value: its number
    CHECK_PREDICATE = "check-node-predicate", Role.CHECK, _HERE, _FAST  # value: its number
    CHECK_OPCODE = "check-opcode", Role.CHECK, _HERE, _FAST  # symbol
    CHECK_TYPE = "check-type", Role.CHECK, _HERE, _FAST  # types[0]
    CHECK_TYPE_RES = "check-result-type", Role.CHECK, _HERE, _FAST  # value: which result of the node, types[0]
    CHECK_INTEGER = "check-integer", Role.CHECK, _HERE, _FAST  # value: signed
    CHECK_COND_CODE = "check-condition", Role.CHECK, _HERE, _FAST  # symbol: "ISD::SETLT"
    CHECK_VALUE_TYPE = "check-value-type", Role.CHECK, _HERE, _FAST  # types[0]
    CHECK_AND_IMM = "check-and-mask", Role.CHECK, _HERE, _FAST  # value: signed, 64 bits
    CHECK_OR_IMM = "check-or-mask", Role.CHECK, _HERE, _FAST  # value: signed, 64 bits
    CHECK_PREDICATE_WITH_OPERANDS = "check-operand-predicate", Role.CHECK, _HERE  # value: its number, slots
    CHECK_COMPLEX_PAT = "check-complex", Role.CHECK  # value: its number, slots[0]: the value to match
    CHECK_IMM_ALL_ONES_V = "check-all-ones", Role.CHECK, _HERE
    CHECK_IMM_ALL_ZEROS_V = "check-all-zeros", Role.CHECK, _HERE
    CHECK_UNDEF = "check-undef", Role.CHECK, _HERE
    CHECK_FOLDABLE_CHAIN_NODE = "check-foldable", Role.CHECK, _HERE
    EMIT_MERGE_INPUT_CHAINS = "merge-chains", Role.CHECK  # slots. Despite its name, it can fail

    EMIT_INTEGER = "emit-integer", Role.BUILD, _ONE  # types[0], and value or else symbol: "X86::sub_8bit"
    EMIT_REGISTER = "emit-register", Role.BUILD, _ONE  # types[0], symbol: empty for "no register"
    EMIT_CONVERT_TO_TARGET = "convert-to-target", Role.BUILD, _ONE  # slots[0]
    EMIT_COPY_TO_REG = "copy-to-register", Role.BUILD  # slots[0], symbol
    EMIT_NODE_XFORM = "transform", Role.BUILD, _ONE  # value: its number, slots[0]
    EMIT_NODE = "emit-node", Role.BUILD  # symbol: the instruction, types, slots, flags, variadic

    MORPH_NODE_TO = "morph-node", Role.FINISH  # as EMIT_NODE, and pattern
    COMPLETE_MATCH = "complete-match", Role.FINISH  # slots, pattern

    COVERAGE = "coverage", Role.NOTHING  # value

    def __init__(self, spelling: str, role: Role, *traits: Trait) -> None:
        self.spelling = spelling
        self.role = role
        self.traits = traits

    def __repr__(self) -> str:
        return f"Op.{self.name}"

    __hash__ = object.__hash__  # `Enum`'s own is written in Python, and every step is looked up by its operation


def _those(*kinds: Role | Trait) -> frozenset[Op]:
    return frozenset(op for op in Op if {op.role, *op.traits} & {*kinds})


SWITCHES = _those(Role.SWITCH)
BRANCHES = _those(Role.SCOPE, Role.SWITCH)
MOVES = _those(Role.MOVE)
CHECKS = _those(Role.CHECK)
BUILDING = _those(Role.BUILD)
FINISHING = _those(Role.FINISH)
AT_CURRENT = _those(Trait.AT_CURRENT)
FAST_CHECKS = _those(Trait.FAST)
ONE_RESULT = _those(Trait.ONE_RESULT)

# Each case of a switch stands for one check.
CHECK_OF_SWITCH = {
    Op.SWITCH_OPCODE: Op.CHECK_OPCODE,
    Op.SWITCH_TYPE: Op.CHECK_TYPE,
    Op.SWITCH_INTEGER: Op.CHECK_INTEGER,
    Op.SWITCH_COND_CODE: Op.CHECK_COND_CODE,
}
# The operations that run the target's C++, and the section of a `Table` that `Step.value` is an index into.
CODE_SECTIONS = {
    Op.CHECK_PATTERN_PREDICATE: "conditions",
    Op.CHECK_PREDICATE: "node_predicates",
    Op.CHECK_PREDICATE_WITH_OPERANDS: "operand_predicates",
    Op.CHECK_COMPLEX_PAT: "complex_patterns",
    Op.EMIT_NODE_XFORM: "transforms",
}
CODE_CHECKS = CHECKS.intersection(CODE_SECTIONS)


class Step(NamedTuple):
    """One item of a table, with short forms folded, symbols resolved and integers decoded."""

    op: Op
    offset: int = 0
    next: int = NOWHERE  # the position that follows; NOWHERE after a scope, a switch or a finishing item
    child: int = CURRENT
    value: int = 0
    symbol: str = ""
    types: tuple[str, ...] = ()
    slots: tuple[int, ...] = ()
    flags: int = 0  # CHAIN | GLUE_INPUT | GLUE_OUTPUT | MEMREFS
    pattern: int = NOWHERE  # an index into `table.patterns`
    recorded: int = 0  # how many slots are filled when the step starts
    targets: tuple[int, ...] = ()  # the position of each alternative or case, in order
    ends: tuple[int, ...] = ()  # in LLVM's layout, the offset after each of them: the log's "continuing at"
    cases: Mapping[str | int, int] = MappingProxyType({})  # label -> position

    @property
    def variadic(self) -> int | None:
        """How many of the root's operands are fixed, if the node also takes the others."""
        return (self.flags >> 4) - 1 if self.flags >> 4 else None

    @property
    def wanted(self) -> str | int:
        """What a check asks for: a type, an opcode, a condition code, an integer, or the number of its C++."""
        return self.types[0] if self.types else self.symbol or self.value

    def case(self, label: str | int) -> Step:
        """The check that one case of this switch stands for."""
        op = CHECK_OF_SWITCH[self.op]
        if isinstance(label, int):
            return Step(op, self.offset, child=self.child, value=label)
        if op is Op.CHECK_TYPE:
            return Step(op, self.offset, child=self.child, types=(label,))
        return Step(op, self.offset, child=self.child, symbol=label)


def is_fixed_type(type: str) -> bool:
    """Whether a type of a step means the same for every subtarget. Only then does it exclude all other types."""
    return type != POINTER and not is_by_mode(type)


class UnhandledStepError(NotImplementedError):
    """Ends each choice between operations, so that a new one is never taken for another."""

    def __init__(self, step: Step) -> None:
        super().__init__(f"{step.op.spelling}, at offset {step.offset}, is not handled here")


def walk(steps: Mapping[int, Step], start: int = 0) -> Iterator[Step]:
    """Every step from `start` on, depth first and in the table's order."""
    pending = [start]
    while pending:
        position = pending.pop()
        while position != NOWHERE:
            step = steps[position]
            yield step
            pending += reversed(step.targets)
            position = step.next
