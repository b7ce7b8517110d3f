"""The numbers that LLVM 22 and later give to the opcodes of the layout. Only a binary has them; an .inc has names."""

from __future__ import annotations

import re
from itertools import product

from isel.formats.layout.versions import forms

# Every opcode of any of those versions. `[a|b]` stands for each in turn, and `[0-7]` for each digit.
_ORDER = """
    Scope RecordNode RecordChild[0-7] RecordMemRef CaptureGlueInput CaptureDeactivationSymbol
    Move[Child|Sibling][|0-7] MoveParent CheckSame CheckChild[0-3]Same
    CheckPatternPredicate[|0-7|TwoByte] CheckPredicate[|0-7|WithOperands] CheckOpcode SwitchOpcode
    CheckType[|I32|I64|ByHwMode|ByHwMode0|Res|ResByHwMode] SwitchType CheckChild[0-7]Type
    CheckChild[0-7]TypeI32 CheckChild[0-7]TypeI64 CheckChild[0-7]TypeByHwMode CheckChild[0-7]TypeByHwMode0
    CheckInteger CheckChild[0-4]Integer Check[|Child2]CondCode CheckValueType CheckComplexPat[|0-7]
    Check[And|Or]Imm CheckImmAll[Ones|Zeros]V CheckUndef CheckFoldableChainNode
    EmitInteger[|I8|I16|I32|I64|ByHwMode|ByHwMode0] EmitRegister[|I32|I64|ByHwMode|2|ByHwMode2]
    EmitConvertToTarget[|0-7] EmitMergeInputChains EmitMergeInputChains1_[0-2] EmitCopyToReg[|0-7|TwoByte] EmitNodeXForm
    EmitNode[|ByHwMode|0-2] EmitNode[0-2]None EmitNode[0-2]Chain
    MorphNodeTo[|ByHwMode|0-2] MorphNodeTo[0-2]None MorphNodeTo[0-2]Chain
    MorphNodeTo[0-2]GlueInput MorphNodeTo[0-2]GlueOutput CompleteMatch Coverage
"""


def opcode_order(llvm: int) -> list[str]:
    """The key of each form, by its number."""
    keys: list[str] = []
    for word in re.sub(r"(\d)-(\d)", _each_digit, _ORDER).split():
        choices = (piece.split("|") for piece in re.split(r"[\[\]]", word))
        keys += map("".join, product(*choices))
    return [key for key in keys if key in forms(llvm)]


def _each_digit(span: re.Match[str]) -> str:
    return "|".join(map(str, range(int(span[1]), int(span[2]) + 1)))
