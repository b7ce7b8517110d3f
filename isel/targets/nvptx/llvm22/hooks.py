"""All that LLVM 22 does in C++ for NVPTX."""

from __future__ import annotations

from isel.dag.nodes import Node, block_details
from isel.select.context import Context
from isel.select.hooks import Hooks, Undecided, Unsupported
from isel.support.valuetypes import CHAIN, GLUE
from isel.targets.nvptx import bit_fields, queries
from isel.targets.nvptx.llvm22 import addressing as addressing22
from isel.targets.nvptx.llvm22 import casts as casts22
from isel.targets.nvptx.llvm22 import floats as floats22
from isel.targets.nvptx.llvm22 import intrinsics as intrinsics22
from isel.targets.nvptx.llvm22 import memory as memory22
from isel.targets.nvptx.llvm22 import newer
from isel.targets.nvptx.llvm22 import ordering as ordering22
from isel.targets.nvptx.llvm22 import packing as packing22

hooks = Hooks(
    queries.hooks,
    addressing22.hooks,
    ordering22.hooks,
    memory22.hooks,
    casts22.hooks,
    packing22.hooks,
    floats22.hooks,
    intrinsics22.hooks,
    newer.hooks,
)


@hooks.function("isOptimizing")
def is_optimizing(context: Context) -> bool:
    return context.opt_level > 0


@hooks.select("ISD::AND", "ISD::SRL", "ISD::SRA")
def select_bit_field(context: Context, node: Node) -> Node | None:
    """LLVM 10's fields, with two changes: a masked one must end within 32 bits, and `sra` always makes it signed."""
    found = bit_fields.extracted_field(node, context.account)
    if found is None:
        return None
    value, (start, length, _) = found
    if node.opcode == "ISD::AND" and start + length > 32:
        if context.account:
            context.account.declined.append(("bfe", f"a masked field must end within 32 bits, not at {start + length}"))
        return None
    instruction = f"NVPTX::BFE_{'S' if node.opcode == 'ISD::SRA' else 'U'}{node.type[1:]}rii"
    return context.morph(node, instruction, node.types, (value, context.constant(start), context.constant(length)))


@hooks.select("ISD::BR_JT")
def select_jump_table(context: Context, node: Node) -> Node:
    """`brx.idx` lists its targets, with an instruction for each."""
    if len(node.operands) != 3 or node.operands[1].node.opcode != "ISD::JumpTable":
        raise Unsupported("br_jt takes a chain, a JumpTable and an index")
    chain, table, index = node.operands
    code = context.dag.machine_code
    tables = {str(number): targets for number, targets in code.jump_tables.items()} if code else {}
    if code is None or not tables.get(table.node.value.name):
        raise Undecided("brx.idx lists the blocks of its jump table, which only IR or a whole log as input gives")
    *targets, last = (
        context.leaf("ISD::BasicBlock", CHAIN, name, block_details(name, target))
        for target in tables[table.node.value.name]
        for name in [code.blocks[target].name if target in code.blocks else ""]
    )
    number = context.constant(int(table.node.value.name))
    entry = context.machine_node("NVPTX::BRX_START", (CHAIN, GLUE), (number, chain))
    for target in targets:
        entry = context.machine_node("NVPTX::BRX_ITEM", (CHAIN, GLUE), (target, *entry.results))
    return context.machine_node("NVPTX::BRX_END", (CHAIN,), (last, index, number, *entry.results))
