"""What differs between the tables of LLVM 10 to 24: the opcodes, their operands and the coding of integers."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any, Final

from isel.formats.operands import BYTE, EXTENDED, FIRST, LISTED, ROTATED, VARIABLE, WORD, WRAPPED, Field, field
from isel.support.tuples import NamedTuple
from isel.table.steps import CHAIN, CURRENT, GLUE_INPUT, GLUE_OUTPUT, MEMREFS, Op, Step

# The first version with each change.
NARROW_INDENT: Final = 11
ROTATED_INTEGERS: Final = 13  # and EmitStringInteger
SHORT_FORMS: Final = 18  # and numbering by use count
NUMERIC_TYPES: Final = 20
PREDICATES_TAKE_VALUES: Final = 21
EXTENDED_INTEGERS: Final = 22
OPERAND_LISTS: Final = 23  # and types by hardware mode, and no 0 to close the array
CHECK_UNDEF: Final = 24

FLAG_NAMES: Final = {
    "OPFL_Chain": CHAIN,
    "OPFL_GlueInput": GLUE_INPUT,
    "OPFL_GlueOutput": GLUE_OUTPUT,
    "OPFL_MemRefs": MEMREFS,
}
SYMBOLIC: Final = ":symbol"  # ends the key of a form that LLVM spells like the one that takes a number

_CHILD = field("child", BYTE)
_SLOT = field("slots", BYTE)
_SLOTS = field("slots", VARIABLE, counted=True)
_LISTED_SLOTS = field("slots", LISTED, pool="operand_lists", counted=True)
_INSTRUCTION = field("symbol", WORD, pool="instruction_pool")
_NUMBER = field("value", BYTE)
_NAME = field("symbol", BYTE, pool="name_pool")
_WIDE_NAME = field("symbol", WORD, pool="name_pool")
_COND_CODE = field("symbol", BYTE, pool="cond_code_pool")
_MODE_TYPE = field("types", BYTE, pool="mode_pool")
_FIRST_MODE_TYPE = field("types", FIRST, pool="mode_pool")
OPCODE: Final = field("symbol", WORD, pool="opcode_pool")
FLAGS: Final = field("flags", BYTE)


class Form(NamedTuple):
    """One opcode of LLVM's layout."""

    key: str  # its name without `OPC_`
    implied: Step  # what the name alone says
    fields: tuple[Field, ...]
    wide: bool = False  # only for a register or predicate whose number needs two bytes

    @property
    def name(self) -> str:
        return "OPC_" + self.key.removesuffix(SYMBOLIC)

    @property
    def is_by_mode(self) -> bool:
        return "ByHwMode" in self.key


def closing(llvm: int) -> bytes:
    """What follows the last item."""
    return b"" if llvm >= OPERAND_LISTS else b"\0"


def type_field(llvm: int, *, counted: bool = False) -> Field:
    return field("types", VARIABLE if llvm >= NUMERIC_TYPES else BYTE, pool="type_pool", counted=counted)


def label_field(op: Op, llvm: int) -> Field:
    return OPCODE if op == Op.SWITCH_OPCODE else type_field(llvm)


def integer_sign(llvm: int) -> str:
    return EXTENDED if llvm >= EXTENDED_INTEGERS else ROTATED if llvm >= ROTATED_INTEGERS else WRAPPED


@cache
def forms(llvm: int) -> dict[str, Form]:
    """The opcodes of a version by key. Of those that can hold an item, LLVM writes the first."""
    groups = (_moves(llvm), _checks(llvm), _operands(llvm), _nodes(llvm), _by_mode(llvm))
    return {form.key: form for group in groups for form in group}


def _form(key: str, op: Op, *fields: Field, wide: bool = False, **implied: Any) -> Form:
    return Form(key, Step(op, **implied), fields, wide)


def _moves(llvm: int) -> Iterator[Form]:
    yield _form("Scope", Op.SCOPE)
    yield _form("SwitchOpcode", Op.SWITCH_OPCODE)
    yield _form("SwitchType", Op.SWITCH_TYPE)
    yield _form("RecordNode", Op.RECORD, slots=(CURRENT,))
    yield _form("RecordMemRef", Op.RECORD_MEMREF)
    yield _form("CaptureGlueInput", Op.CAPTURE_GLUE_INPUT)
    for child in range(8):
        yield _form(f"RecordChild{child}", Op.RECORD, slots=(child,))
        yield _form(f"MoveChild{child}", Op.MOVE_CHILD, child=child)
    yield _form("MoveChild", Op.MOVE_CHILD, _CHILD)
    yield _form("MoveParent", Op.MOVE_PARENT)
    if llvm >= SHORT_FORMS:
        for child in range(8):
            yield _form(f"MoveSibling{child}", Op.MOVE_SIBLING, child=child)
        yield _form("MoveSibling", Op.MOVE_SIBLING, _CHILD)
    if llvm >= EXTENDED_INTEGERS:
        yield _form("CaptureDeactivationSymbol", Op.CAPTURE_DEACTIVATION_SYMBOL)
    yield _form("Coverage", Op.COVERAGE, field("value", WORD))


def _checks(llvm: int) -> Iterator[Form]:
    value_type = type_field(llvm)
    short = llvm >= SHORT_FORMS
    for child in range(CURRENT, 8):
        subject = "Check" if child == CURRENT else f"CheckChild{child}"
        for name in ("i32", "i64") if short else ():
            yield _form(f"{subject}Type{name.upper()}", Op.CHECK_TYPE, child=child, types=(name,))
        yield _form(f"{subject}Type", Op.CHECK_TYPE, value_type, child=child)
        if child < 4:
            yield _form(f"{subject}Same", Op.CHECK_SAME, _SLOT, child=child)
        if child < 5:
            integer = field("value", VARIABLE, sign=integer_sign(llvm))
            yield _form(f"{subject}Integer", Op.CHECK_INTEGER, integer, child=child)
        if child in (CURRENT, 2):
            yield _form(f"{subject}CondCode", Op.CHECK_COND_CODE, _COND_CODE, child=child)
    if short:
        yield _form("CheckPatternPredicateTwoByte", Op.CHECK_PATTERN_PREDICATE, field("value", WORD), wide=True)
        for number in range(8):
            yield _form(f"CheckPatternPredicate{number}", Op.CHECK_PATTERN_PREDICATE, value=number)
            yield _form(f"CheckPredicate{number}", Op.CHECK_PREDICATE, value=number)
            yield _form(f"CheckComplexPat{number}", Op.CHECK_COMPLEX_PAT, _SLOT, value=number)
    yield _form("CheckPatternPredicate", Op.CHECK_PATTERN_PREDICATE, _NUMBER)
    yield _form("CheckPredicate", Op.CHECK_PREDICATE, _NUMBER)
    yield _form(
        "CheckPredicateWithOperands", Op.CHECK_PREDICATE_WITH_OPERANDS, field("slots", BYTE, counted=True), _NUMBER
    )
    yield _form("CheckComplexPat", Op.CHECK_COMPLEX_PAT, _NUMBER, _SLOT)
    yield _form("CheckOpcode", Op.CHECK_OPCODE, OPCODE)
    yield _form("CheckTypeRes", Op.CHECK_TYPE_RES, _NUMBER, value_type)
    yield _form("CheckValueType", Op.CHECK_VALUE_TYPE, value_type)
    yield _form("CheckAndImm", Op.CHECK_AND_IMM, field("value", VARIABLE, sign=WRAPPED))
    yield _form("CheckOrImm", Op.CHECK_OR_IMM, field("value", VARIABLE, sign=WRAPPED))
    yield _form("CheckImmAllOnesV", Op.CHECK_IMM_ALL_ONES_V)
    yield _form("CheckImmAllZerosV", Op.CHECK_IMM_ALL_ZEROS_V)
    if llvm >= CHECK_UNDEF:
        yield _form("CheckUndef", Op.CHECK_UNDEF)
    yield _form("CheckFoldableChainNode", Op.CHECK_FOLDABLE_CHAIN_NODE)


def _integers(llvm: int) -> Iterator[Form]:
    value_type = type_field(llvm)
    widths = (8, 16, 32, 64) if llvm >= SHORT_FORMS else ()
    infix = "I" if llvm >= EXTENDED_INTEGERS else ""
    variants = [("", field("value", VARIABLE, sign=integer_sign(llvm)))]
    if integer_sign(llvm) != ROTATED:
        variants.append((SYMBOLIC, _NAME))
    for suffix, value in variants:
        for bits in widths:
            yield _form(f"EmitInteger{infix}{bits}{suffix}", Op.EMIT_INTEGER, value, types=(f"i{bits}",))
        yield _form(f"EmitInteger{suffix}", Op.EMIT_INTEGER, value_type, value)
    if integer_sign(llvm) == ROTATED:
        if widths:
            yield _form("EmitStringInteger32", Op.EMIT_INTEGER, _NAME, types=("i32",))
        yield _form("EmitStringInteger", Op.EMIT_INTEGER, value_type, _NAME)


def _operands(llvm: int) -> Iterator[Form]:
    value_type = type_field(llvm)
    short = llvm >= SHORT_FORMS
    yield from _integers(llvm)
    yield _form("EmitRegister2", Op.EMIT_REGISTER, value_type, _WIDE_NAME, wide=True)
    yield _form(
        "EmitCopyToRegTwoByte" if short else "EmitCopyToReg2", Op.EMIT_COPY_TO_REG, _SLOT, _WIDE_NAME, wide=True
    )
    if short:
        for name in ("i32", "i64"):
            yield _form(f"EmitRegister{name.upper()}", Op.EMIT_REGISTER, _NAME, types=(name,))
        for slot in range(8):
            yield _form(f"EmitConvertToTarget{slot}", Op.EMIT_CONVERT_TO_TARGET, slots=(slot,))
            yield _form(f"EmitCopyToReg{slot}", Op.EMIT_COPY_TO_REG, _NAME, slots=(slot,))
    yield _form("EmitRegister", Op.EMIT_REGISTER, value_type, _NAME)
    yield _form("EmitConvertToTarget", Op.EMIT_CONVERT_TO_TARGET, _SLOT)
    yield _form("EmitCopyToReg", Op.EMIT_COPY_TO_REG, _SLOT, _NAME)
    for slot in range(3):
        yield _form(f"EmitMergeInputChains1_{slot}", Op.EMIT_MERGE_INPUT_CHAINS, slots=(slot,))
    yield _form("EmitMergeInputChains", Op.EMIT_MERGE_INPUT_CHAINS, field("slots", BYTE, counted=True))
    yield _form("EmitNodeXForm", Op.EMIT_NODE_XFORM, _NUMBER, _SLOT)


def _nodes(llvm: int) -> Iterator[Form]:
    instruction, slots = _INSTRUCTION, _LISTED_SLOTS if llvm >= OPERAND_LISTS else _SLOTS
    plain = {"None": 0, "Chain": CHAIN}
    glued = {"GlueInput": GLUE_INPUT, "GlueOutput": GLUE_OUTPUT}
    for key, op, suffixes in ("EmitNode", Op.EMIT_NODE, plain), ("MorphNodeTo", Op.MORPH_NODE_TO, plain | glued):
        for count in range(3):
            types = (type_field(llvm),) * count
            for suffix, flags in suffixes.items() if llvm >= SHORT_FORMS else ():
                if count or flags == CHAIN or llvm < EXTENDED_INTEGERS:
                    yield _form(f"{key}{count}{suffix}", op, instruction, *types, slots, flags=flags)
            yield _form(f"{key}{count}", op, instruction, FLAGS, *types, slots)
        yield _form(key, op, instruction, FLAGS, type_field(llvm, counted=True), slots)
    yield _form("CompleteMatch", Op.COMPLETE_MATCH, _SLOTS)


def _by_mode(llvm: int) -> Iterator[Form]:
    """The forms for a type that depends on the hardware mode. The most used of those has short forms, ending in 0."""
    if llvm < OPERAND_LISTS:
        return
    integer = field("value", VARIABLE, sign=integer_sign(llvm))
    for suffix, value_type in ("ByHwMode0", _FIRST_MODE_TYPE), ("ByHwMode", _MODE_TYPE):
        yield _form(f"CheckType{suffix}", Op.CHECK_TYPE, value_type)
        for child in range(8):
            yield _form(f"CheckChild{child}Type{suffix}", Op.CHECK_TYPE, value_type, child=child)
        yield _form(f"EmitInteger{suffix}", Op.EMIT_INTEGER, value_type, integer)
        yield _form(f"EmitInteger{suffix}{SYMBOLIC}", Op.EMIT_INTEGER, value_type, _NAME)
    yield _form("CheckTypeResByHwMode", Op.CHECK_TYPE_RES, _NUMBER, _MODE_TYPE)
    yield _form("EmitRegisterByHwMode2", Op.EMIT_REGISTER, _MODE_TYPE, _WIDE_NAME, wide=True)
    yield _form("EmitRegisterByHwMode", Op.EMIT_REGISTER, _MODE_TYPE, _NAME)
    node = _INSTRUCTION, FLAGS, _MODE_TYPE._replace(counted=True), _LISTED_SLOTS
    yield _form("EmitNodeByHwMode", Op.EMIT_NODE, *node)
    yield _form("MorphNodeToByHwMode", Op.MORPH_NODE_TO, *node)
