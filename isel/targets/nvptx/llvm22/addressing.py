"""An address as LLVM 22 writes it: a base (register, symbol or stack slot) and a 32-bit offset."""

from __future__ import annotations

from isel.dag.nodes import CONSTANTS, Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks
from isel.targets.nvptx.shapes import known

hooks = Hooks()

_OFFSETS = range(-(1 << 31), 1 << 31)
_NAMED_BASES = ("ISD::GlobalAddress", "ISD::ExternalSymbol", "ISD::FrameIndex")


def _addend(node: Node) -> int | None:
    """The constant that the node adds to its first operand."""
    adds = node.opcode == "ISD::ADD" or (node.opcode == "ISD::OR" and "disjoint" in node.flags)
    if adds and len(node.operands) == 2 and known(node.operands[1], "the address's offset").opcode in CONSTANTS:
        addend: int = node.operands[1].node.value
        return addend
    return None


@hooks.complex_pattern("SelectADDR")
def address_operands(context: Context, address: Value) -> list[Value]:
    """Constants are folded into the offset for as long as it fits."""
    offset = 0
    while True:
        node = known(address, "the address")
        if node.opcode != "ISD::AssertAlign" or not node.operands:
            addend = _addend(node)
            if addend is None or offset + addend not in _OFFSETS:
                break
            offset += addend
        address = node.operands[0]
    return [context.to_target(address) if node.opcode in _NAMED_BASES else address, context.constant(offset)]


@hooks.function("SelectInlineAsmMemoryOperand")
def assembly_address(context: Context, address: Value, constraint: int) -> list[Value]:
    return address_operands(context, address)


@hooks.function("targetGlobalAddress", "targetExternalSymbol", "targetFrameIndex")
def as_operand(context: Context, value: Value) -> Value:
    return context.to_target(value)
