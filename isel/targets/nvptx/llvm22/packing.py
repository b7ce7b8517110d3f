"""Values that share a register, as LLVM 22 selects them by hand: the lanes of a pair, the halves of an i128."""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import shape
from isel.targets.nvptx.shapes import lane_of, operands_of

hooks = Hooks()

_SPLITS = {32: "NVPTX::I32toV2I16", 64: "NVPTX::I64toV2I32"}  # by the width of the pair


@hooks.select("ISD::EXTRACT_VECTOR_ELT")
def select_both_lanes(context: Context, node: Node) -> Node | None:
    """When both lanes of a pair are wanted, one instruction gives them."""
    if lane_of(node) is None:
        return None
    pair = node.operands[0]
    lane_type = pair.type.removeprefix("v2")
    if shape(lane_type).bits not in (16, 32) or shape(pair.type).bits != 2 * shape(lane_type).bits:
        return None
    extracts = [(lane, user) for user in pair.users() if (lane := lane_of(user)) is not None]
    if len({lane for lane, _ in extracts}) < 2:
        return None
    split = context.machine_node(_SPLITS[shape(pair.type).bits], (lane_type, lane_type), (pair,))
    for lane, extract in extracts:
        context.replace_uses(extract, split.result_value(lane))
    return split


@hooks.select("NVPTXISD::UNPACK_VECTOR")
def select_unpack(context: Context, node: Node) -> Node:
    whole = operands_of(node, 1, "a value to split")[0]
    if len(node.types) != 2 or shape(node.type).bits != 32:
        raise Refused("UNPACK_VECTOR splits a 64-bit value into two of 32 bits")
    return context.morph(node, _SPLITS[64], node.types, (whole,))


def _names_wide_register(node: Node) -> bool:
    """Only inline assembly has 128-bit registers. The DAG around it holds their two halves."""
    return len(node.operands) > 1 and node.operands[1].type == "i128"


@hooks.select("ISD::CopyToReg")
def select_copy_of_halves(context: Context, node: Node) -> Node | None:
    if not _names_wide_register(node):
        return None
    chain, register, low, high, *glue = operands_of(node, 4, "a chain, a register and the two halves of its value")
    whole = context.machine_node("NVPTX::V2I64toI128", ("i128",), (low, high))
    context.set_operands(node, (chain, register, whole, *glue))
    return node


@hooks.select("ISD::CopyFromReg")
def select_copy_into_halves(context: Context, node: Node) -> Node | None:
    if not _names_wide_register(node):
        return None
    chain, register, *glue = node.operands
    return context.morph(node, "NVPTX::I128toV2I64", node.types, (register, chain, *glue))
