"""The forms of a PTX address up to LLVM 19: [symbol], [symbol+offset], [register+offset] and [register]."""

from __future__ import annotations

from typing import Final

from isel.dag.nodes import CONSTANTS, Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import shape, zero_extend
from isel.targets.nvptx.shapes import known
from isel.targets.nvptx.subtarget import GENERIC, PARAM

hooks = Hooks()

# As instruction names spell them.
SYMBOL: Final = "avar"
SYMBOL_OFFSET: Final = "asi"
REGISTER_OFFSET: Final = "ari"
REGISTER: Final = "areg"

_SYMBOLS = ("ISD::TargetGlobalAddress", "ISD::TargetExternalSymbol")
_FRAME_SLOTS = ("ISD::FrameIndex", "ISD::TargetFrameIndex")


def address_form(context: Context, address: Value, type: str, symbol_offsets: bool = True) -> tuple[str, list[Value]]:
    """The most specific form that fits, and its machine operands. `type` is that of an offset."""
    base, offset = _split(known(address, "the address"))
    if (symbol := symbol_in(base)) is not None:
        if offset is None:
            return SYMBOL, [symbol]
        return (SYMBOL_OFFSET, [symbol, context.constant(offset, type)]) if symbol_offsets else (REGISTER, [address])
    if base.node.opcode in _FRAME_SLOTS:
        slot = base.node
        base = context.leaf("ISD::TargetFrameIndex", type, slot.value, slot.details)
    elif offset is None:
        return REGISTER, [address]
    return REGISTER_OFFSET, [base, context.constant(offset or 0, type)]


def _split(address: Node) -> tuple[Value, int | None]:
    if address.opcode == "ISD::ADD" and len(address.operands) == 2:
        base, offset = address.operands
        if known(offset, "the address's offset").opcode in CONSTANTS:
            known(base, "the address's base")
            return base, zero_extend(offset.node.value, shape(offset.type).bits)
    return address, None


def symbol_in(value: Value) -> Value | None:
    """The symbol whose address the value is."""
    node = value.node
    # A parameter passed by value is read through a cast of its generic address back to its own space.
    while node.opcode == "ISD::ADDRSPACECAST" and node.value == (GENERIC, PARAM) and node.operands:
        moved = node.operands[0].node
        if moved.opcode != "NVPTXISD::MoveParam" or not moved.operands:
            return None
        node = moved.operands[0].node
    if node.opcode == "NVPTXISD::Wrapper" and node.operands:
        return node.operands[0]
    return node if node.opcode in _SYMBOLS else None


@hooks.complex_pattern("SelectDirectAddr")
def match_symbol(context: Context, value: Value) -> list[Value] | None:
    symbol = symbol_in(known(value, "the address"))
    return None if symbol is None else [symbol]


@hooks.function("SelectInlineAsmMemoryOperand")
def assembly_address(context: Context, address: Value, constraint: int) -> list[Value]:
    form, operands = address_form(context, address, "i32")
    if form not in (SYMBOL, REGISTER_OFFSET):
        raise Refused('an "m" operand of inline assembly must be a symbol, a stack slot, or a register plus a constant')
    return [*operands, context.constant(0)][:2]


def _register_form(function: str, form: str, type: str) -> None:
    @hooks.complex_pattern(function)
    def match_form(context: Context, value: Value) -> list[Value] | None:
        found, operands = address_form(context, value, type)
        return operands if found == form else None


_register_form("SelectADDRri", REGISTER_OFFSET, "i32")
_register_form("SelectADDRri64", REGISTER_OFFSET, "i64")
_register_form("SelectADDRsi", SYMBOL_OFFSET, "i32")
_register_form("SelectADDRsi64", SYMBOL_OFFSET, "i64")
