"""Half-precision constants and pairs as LLVM 10 to 14 select them by hand."""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.targets.nvptx.modes import COMPARISON_FTZ, float_comparison
from isel.targets.nvptx.queries import holds
from isel.targets.nvptx.shapes import known, lane_of, operands_of

hooks = Hooks()


@hooks.select("ISD::ConstantFP")
def select_half_constant(context: Context, node: Node) -> Node | None:
    """No instruction takes an f16 immediate, so each is put in a register."""
    if node.type != "f16":
        return None
    return context.morph(node, "NVPTX::LOAD_CONST_F16", node.types, (context.to_target(node),))


@hooks.select("NVPTXISD::SETP_F16X2")
def select_pair_comparison(context: Context, node: Node) -> Node:
    left, right, condition = operands_of(node, 3, "two pairs and a condition code")[:3]
    mode = float_comparison(str(known(condition, "the condition code").value))
    if mode is None:
        raise Refused(f"setp has no comparison for {condition.node.name}")
    mode |= COMPARISON_FTZ if holds(context, "useF32FTZ") else 0
    return context.morph(node, "NVPTX::SETP_f16x2rr", node.types, (left, right, context.constant(mode)))


@hooks.select("ISD::EXTRACT_VECTOR_ELT")
def select_both_halves(context: Context, node: Node) -> Node | None:
    """When both halves of a pair are wanted, one instruction gives them."""
    own_lane = lane_of(node)
    if own_lane is None or node.operands[0].type != "v2f16":
        return None
    pair = node.operands[0]
    extracts = [(lane, user) for user in pair.users() if (lane := lane_of(user)) is not None]
    if len({lane for lane, _ in extracts}) < 2:
        return None
    if pair.node.opcode == "ISD::BITCAST" and pair.node.operands:
        split = context.machine_node("NVPTX::SplitI32toF16x2", ("f16", "f16"), pair.node.operands[:1])
    else:
        split = context.machine_node("NVPTX::SplitF16x2", ("f16", "f16"), (pair,))
    for lane, extract in extracts:
        context.replace_uses(extract, split.result_value(lane))
    return split
