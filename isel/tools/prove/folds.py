"""Nodes that never reach selection, because LLVM folds them as it builds or combines the DAG.

Patterns rely on this: `(rotl x, imm)` becomes a rotate right by `64 - imm`, which is no valid immediate for 0.
"""

from __future__ import annotations

from collections.abc import Iterator

import z3

from isel.meanings.case import Claim
from isel.meanings.operation import Node
from isel.support.valuetypes import shape
from isel.tools.prove.refinement import nodes_of

_SHIFTS = ("SHL", "SRL", "SRA")
_ROTATES = ("ROTL", "ROTR", "FSHL", "FSHR")
_FOLDED_CONSTANTS = {
    **dict.fromkeys((*_SHIFTS, *_ROTATES, "ADD", "SUB", "XOR"), (0,)),
    **dict.fromkeys(("AND", "OR"), (0, -1)),
    "MUL": (0, 1),
}


def folds(source: Node) -> Iterator[Claim]:
    for node in nodes_of(source):
        name = node.opcode.removeprefix("ISD::")
        last = node.operands[-1] if node.operands else node
        if name in _FOLDED_CONSTANTS and _is_immediate(last):
            for value in _FOLDED_CONSTANTS[name]:
                yield Claim(last.value != value, f"LLVM folds {name.lower()} by {value}")
            if name in _SHIFTS + _ROTATES:
                reason = f"LLVM folds {name.lower()} by a constant that is not below the width"
                yield Claim(z3.ULT(z3.ZeroExt(8, last.value), shape(node.type).bits), reason)
        if name == "SIGN_EXTEND_INREG":
            yield from _needless_extension(node)


def _is_immediate(node: Node) -> bool:
    """A literal does not count: whoever wrote it expects to meet it."""
    return node.is_constant and not z3.is_bv_value(node.value)


def _needless_extension(node: Node) -> Iterator[Claim]:
    shifted, type = node.operands
    while shifted.opcode == "ISD::TRUNCATE":
        shifted = shifted.operands[0]
    if shifted.opcode == "ISD::SRL" and _is_immediate(amount := shifted.operands[1]):
        is_needed = z3.ULE(amount.value, shape(shifted.type).bits - shape(type.label).bits)
        yield Claim(is_needed, "LLVM drops a sext_inreg whose sign bit a shift has cleared")
