"""Casts between address spaces as LLVM 10 to 14 select them by hand."""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.shapes import cast_parts
from isel.targets.nvptx.subtarget import PARAM, SPACE_NAMES

hooks = Hooks()


@hooks.select("ISD::ADDRSPACECAST")
def select_address_space_cast(context: Context, node: Node) -> Node:
    pointer, source, result = cast_parts(node)
    space = source or result
    if space not in SPACE_NAMES or source == PARAM:
        raise Refused(
            f"address space {space} cannot be cast {'to' if source else 'from'} the generic one: only global (1), "
            "shared (3), constant (4) and local (5) pointers can, and generic ones to parameters (101)"
        )
    if context.pointer_type != "i64":
        widths = ""
    elif subtarget_of(context).pointer_bits(space, 64) == 64:
        widths = "_64"
    else:
        widths = "_6432" if source else "_3264"
    name = "nvvm_ptr_gen_to_param" if space == PARAM else f"cvta{'' if source else '_to'}_{SPACE_NAMES[space]}_yes"
    return context.morph(node, f"NVPTX::{name}{widths}", node.types, (pointer,))
