"""The matcher tree: a sequence of items, in which a Scope or a switch can only come last.

Items say what is done, and not how it is encoded. Each ends with its `kind`, so that items of different classes never
compare equal. `child` is the operand that an item looks at, counting a chain; None means the current node. A `slot`
is an index into the list of recorded values, and a `note` is only for comments.
"""

from __future__ import annotations

from functools import lru_cache
from operator import call
from typing import TypeAlias, TypeVar, cast

from isel.support.tuples import NamedTuple
from isel.support.valuetypes import CHAIN, GLUE
from isel.table.description import ComplexPattern, NodePredicate, Transform


class Scope(NamedTuple):
    alternatives: list[list[Item]]
    kind: str = "Scope"


class SwitchOpcode(NamedTuple):
    cases: list[tuple[str, list[Item]]]
    kind: str = "SwitchOpcode"


class SwitchType(NamedTuple):
    cases: list[tuple[str, list[Item]]]
    kind: str = "SwitchType"


class Record(NamedTuple):
    child: int | None = None
    slot: int = 0  # for comments
    note: str = ""  # `$src`, or `'ld' chained node`
    kind: str = "Record"


class RecordMemRef(NamedTuple):
    kind: str = "RecordMemRef"


class CaptureGlueInput(NamedTuple):
    kind: str = "CaptureGlueInput"


class MoveChild(NamedTuple):
    child: int
    kind: str = "MoveChild"


class MoveSibling(NamedTuple):
    child: int
    kind: str = "MoveSibling"


class MoveParent(NamedTuple):
    kind: str = "MoveParent"


class CheckSame(NamedTuple):
    slot: int
    child: int | None = None
    kind: str = "CheckSame"


class CheckPatternPredicate(NamedTuple):
    condition: str  # C++
    kind: str = "CheckPatternPredicate"


class CheckPredicate(NamedTuple):
    predicate: NodePredicate
    slots: tuple[int, ...] = ()  # for a predicate that takes operands
    kind: str = "CheckPredicate"


class CheckOpcode(NamedTuple):
    opcode: str
    # What the SDNode's profile says of its results, by which factoring can tell this check from a type check.
    result_count: int = 1
    result_type: str = ""  # where the profile names one
    kind: str = "CheckOpcode"


class CheckType(NamedTuple):
    type: str
    child: int | None = None
    result: int = 0  # 0 with a child
    kind: str = "CheckType"


class CheckInteger(NamedTuple):
    value: int  # signed, 64 bits
    child: int | None = None
    kind: str = "CheckInteger"


class CheckCondCode(NamedTuple):
    code: str  # ISD::SETLT
    child: int | None = None
    kind: str = "CheckCondCode"


class CheckValueType(NamedTuple):
    type: str
    kind: str = "CheckValueType"


class CheckComplexPat(NamedTuple):
    pattern: ComplexPattern
    slot: int
    first_result: int = 0  # for comments
    note: str = ""  # the operand's name, without `$`
    kind: str = "CheckComplexPat"


class CheckAndImm(NamedTuple):
    mask: int  # signed, 64 bits
    kind: str = "CheckAndImm"


class CheckOrImm(NamedTuple):
    mask: int
    kind: str = "CheckOrImm"


class CheckImmAllOnesV(NamedTuple):
    kind: str = "CheckImmAllOnesV"


class CheckImmAllZerosV(NamedTuple):
    kind: str = "CheckImmAllZerosV"


class CheckFoldableChainNode(NamedTuple):
    kind: str = "CheckFoldableChainNode"


class EmitInteger(NamedTuple):
    type: str
    value: int  # signed, 64 bits; -1 beside a symbol whose value was not worked out
    symbol: str = ""  # of a register class or subregister index, when the value is small enough to be written so
    new_slot: int = 0  # for comments, here and below
    kind: str = "EmitInteger"


class EmitRegister(NamedTuple):
    type: str
    register: str  # a symbol, or "" for no register
    number: int = 0  # above 255 it needs two bytes
    new_slot: int = 0
    kind: str = "EmitRegister"


class EmitConvertToTarget(NamedTuple):
    slot: int
    new_slot: int = 0
    kind: str = "EmitConvertToTarget"


class EmitMergeInputChains(NamedTuple):
    slots: tuple[int, ...]
    kind: str = "EmitMergeInputChains"


class EmitCopyToReg(NamedTuple):
    slot: int
    register: str
    number: int
    kind: str = "EmitCopyToReg"


class EmitNodeXForm(NamedTuple):
    transform: Transform
    slot: int
    new_slot: int = 0
    kind: str = "EmitNodeXForm"


class EmitNode(NamedTuple):
    """EmitNode, or MorphNodeTo when it has a `pattern`."""

    instruction: str
    types: tuple[str, ...]
    slots: tuple[int, ...]
    has_chain: bool = False
    glue_input: bool = False
    glue_output: bool = False
    has_memrefs: bool = False
    fixed_operands: int | None = None  # n of Variadic<n>
    deactivation_symbol: bool = False  # LLVM 22 puts CaptureDeactivationSymbol before such a node
    new_slot: int = 0
    pattern: int | None = None  # an index into Description.patterns
    kind: str = "EmitNode"

    @property
    def value_count(self) -> int:
        """Each value fills a slot. A chain or glue does not."""
        for count, name in enumerate(self.types):
            if name in (CHAIN, GLUE):
                return count
        return len(self.types)


class CompleteMatch(NamedTuple):
    slots: tuple[int, ...]
    pattern: int
    # What the root has besides its values. An EmitNode can only become a MorphNodeTo if it has them too.
    root_has_chain: bool = False
    root_has_glue_output: bool = False
    kind: str = "CompleteMatch"


Item: TypeAlias = (
    Scope
    | SwitchOpcode
    | SwitchType
    | Record
    | RecordMemRef
    | CaptureGlueInput
    | MoveChild
    | MoveSibling
    | MoveParent
    | CheckSame
    | CheckPatternPredicate
    | CheckPredicate
    | CheckOpcode
    | CheckType
    | CheckInteger
    | CheckCondCode
    | CheckValueType
    | CheckComplexPat
    | CheckAndImm
    | CheckOrImm
    | CheckImmAllOnesV
    | CheckImmAllZerosV
    | CheckFoldableChainNode
    | EmitInteger
    | EmitRegister
    | EmitConvertToTarget
    | EmitMergeInputChains
    | EmitCopyToReg
    | EmitNodeXForm
    | EmitNode
    | CompleteMatch
)

_Function = TypeVar("_Function")


def _remembering(function: _Function) -> _Function:
    return cast(_Function, lru_cache(maxsize=1 << 14)(function))  # type: ignore[arg-type]


# `shared(CheckType, "i32")` is `CheckType("i32")`, made once: a big target has millions of items, most of them alike.
shared = _remembering(call)
