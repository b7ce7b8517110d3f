"""The items of the compact encoding. Stored tables depend on these numbers, so kinds are only ever appended."""

from __future__ import annotations

from typing import Final

from isel.formats.operands import BYTE, EXTENDED, VARIABLE, WORD, Field, field
from isel.table.steps import CHECK_OF_SWITCH, Op

_SLOT = field("slots", VARIABLE)
_SLOTS = field("slots", VARIABLE, counted=True)
_NUMBER = field("value", VARIABLE)
_INTEGER = field("value", VARIABLE, sign=EXTENDED)
_TYPE = field("types", VARIABLE, pool="type_pool")
_NAME = field("symbol", VARIABLE, pool="name_pool")
_NODE = (field("flags", BYTE), field("types", VARIABLE, pool="type_pool", counted=True), _SLOTS)

# The low six bits of an item's first byte index this list. The top two name its subject.
KINDS: Final[tuple[tuple[Op, tuple[Field, ...]], ...]] = (
    (Op.SCOPE, ()),
    (Op.SWITCH_OPCODE, ()),
    (Op.SWITCH_TYPE, ()),
    (Op.SWITCH_INTEGER, ()),
    (Op.SWITCH_COND_CODE, ()),
    (Op.RECORD, (field("slots", VARIABLE, sign=EXTENDED, counted=True),)),
    (Op.RECORD_MEMREF, ()),
    (Op.CAPTURE_GLUE_INPUT, ()),
    (Op.CAPTURE_DEACTIVATION_SYMBOL, ()),
    (Op.MOVE_CHILD, ()),
    (Op.MOVE_SIBLING, ()),
    (Op.MOVE_PARENT, ()),
    (Op.CHECK_SAME, (_SLOT,)),
    (Op.CHECK_PATTERN_PREDICATE, (_NUMBER,)),
    (Op.CHECK_PREDICATE, (_NUMBER,)),
    (Op.CHECK_OPCODE, (field("symbol", WORD, pool="opcode_pool"),)),
    (Op.CHECK_TYPE, (_TYPE,)),
    (Op.CHECK_TYPE_RES, (_NUMBER, _TYPE)),
    (Op.CHECK_INTEGER, (_INTEGER,)),
    (Op.CHECK_COND_CODE, (_NAME,)),
    (Op.CHECK_VALUE_TYPE, (_TYPE,)),
    (Op.CHECK_AND_IMM, (_INTEGER,)),
    (Op.CHECK_OR_IMM, (_INTEGER,)),
    (Op.CHECK_PREDICATE_WITH_OPERANDS, (_NUMBER, _SLOTS)),
    (Op.CHECK_COMPLEX_PAT, (_NUMBER, _SLOT)),
    (Op.CHECK_IMM_ALL_ONES_V, ()),
    (Op.CHECK_IMM_ALL_ZEROS_V, ()),
    (Op.CHECK_FOLDABLE_CHAIN_NODE, ()),
    (Op.EMIT_INTEGER, (_TYPE, _INTEGER)),
    (Op.EMIT_REGISTER, (_TYPE, _NAME)),
    (Op.EMIT_CONVERT_TO_TARGET, (_SLOT,)),
    (Op.EMIT_MERGE_INPUT_CHAINS, (_SLOTS,)),
    (Op.EMIT_COPY_TO_REG, (_SLOT, _NAME)),
    (Op.EMIT_NODE_XFORM, (_NUMBER, _SLOT)),
    (Op.EMIT_NODE, (field("symbol", WORD, pool="instruction_pool"), *_NODE)),
    (Op.MORPH_NODE_TO, _NODE),  # its instruction is in `results`, so that patterns which differ only there share bytes
    (Op.COMPLETE_MATCH, (_SLOTS,)),
    (Op.EMIT_INTEGER, (_TYPE, _NAME)),
    (Op.CHECK_UNDEF, ()),
)
SYMBOLIC_INTEGER: Final = 37
JUMP: Final = 63

SUBJECT_SHIFT: Final = 6  # 0 is the current value, 1 and 2 are children 0 and 1, and after 3 the child's number follows
EXPLICIT_CHILD: Final = 3

TO_A_CHILD: Final = frozenset({Op.MOVE_CHILD, Op.MOVE_SIBLING})
# The items that can look at a child without a move.
WITH_SUBJECT: Final = frozenset(
    {*CHECK_OF_SWITCH, *CHECK_OF_SWITCH.values(), Op.CHECK_SAME, Op.CHECK_PREDICATE, Op.CHECK_VALUE_TYPE}
)
LABEL_POOLS: Final = {Op.SWITCH_OPCODE: "opcode_pool", Op.SWITCH_TYPE: "type_pool", Op.SWITCH_COND_CODE: "name_pool"}
