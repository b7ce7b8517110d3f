"""Casts between address spaces as LLVM 22 selects them by hand, and the stack operations that need one."""

from __future__ import annotations

from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import CHAIN, shape
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.shapes import cast_parts, constant_in, known, operands_of
from isel.targets.nvptx.subtarget import GENERIC, LOCAL, SHARED_CLUSTER, SPACE_NAMES

hooks = Hooks()

_SPACES = SPACE_NAMES | {SHARED_CLUSTER: "shared_cluster"}
_STACK_ALIGNMENT = 8


def _resized(context: Context, value: Value, type: str) -> Value:
    if value.type == type:
        return value
    return context.machine_node(f"NVPTX::CVT_u{type[1:]}_u{value.type[1:]}", (type,), (value, context.constant(0)))


def _cast(context: Context, pointer: Value, spaces: tuple[int, int], type: str) -> Node:
    """cvta works at the width of a generic pointer, so a short pointer is converted before it or after it."""
    source, result = spaces
    space, generic_type = (source, type) if source else (result, pointer.type)
    if space == SHARED_CLUSTER and generic_type != "i64":
        raise Refused("shared::cluster pointers (address space 7) can be cast only in 64-bit mode")
    name = f"NVPTX::cvta{'' if source else '_to'}_{_SPACES[space]}{'_64' if generic_type == 'i64' else ''}"
    cvta = context.machine_node(name, (type,), (_resized(context, pointer, generic_type),))
    if type == generic_type:
        return cvta
    return context.machine_node("NVPTX::CVT_u32_u64", (type,), (cvta, context.constant(0)))


@hooks.select("ISD::ADDRSPACECAST")
def select_address_space_cast(context: Context, node: Node) -> Node:
    pointer, source, result = cast_parts(node)
    if (source or result) not in _SPACES:
        raise Refused(
            f"address space {source or result} cannot be cast {'to' if source else 'from'} the generic one: only "
            "global (1), shared (3), constant (4), local (5), shared::cluster (7) and parameter (101) pointers can"
        )
    known(pointer, "the pointer")
    if not {pointer.type, node.type} <= {"i32", "i64"}:
        raise Refused("addrspacecast takes and gives one pointer, which is i32 or i64")
    if context.account:
        spaces = f"from address space {source} to {result}"
        context.account.reason = f"cast {spaces}, by LLVM's SelectAddrSpaceCast"
    return context.replace(node, _cast(context, pointer, (source, result), node.type))


@hooks.select("ISD::STACKSAVE", "ISD::STACKRESTORE", "ISD::DYNAMIC_STACKALLOC")
def select_generic_stack_operation(context: Context, node: Node) -> Node:
    """LLVM 22 lowers these before selection, on this condition. They are what an older LLVM's error shows."""
    subtarget = subtarget_of(context)
    if subtarget.sm < 52 or subtarget.ptx < 73:
        raise Refused(f"{node.name} needs sm_52 and PTX 7.3")
    chain = operands_of(node, 1, "a chain")[0]
    bits = subtarget.pointer_bits(LOCAL, shape(context.pointer_type).bits)
    local = f"i{bits}"
    if node.opcode == "ISD::STACKRESTORE":
        pointer = _cast(context, operands_of(node, 2, "a chain and a pointer")[1], (GENERIC, LOCAL), local)
        return context.morph(node, f"NVPTX::STACKRESTORE_{bits}", (CHAIN,), (pointer, chain))
    if node.opcode == "ISD::STACKSAVE":
        top = context.machine_node(f"NVPTX::STACKSAVE_{bits}", (local, CHAIN), (chain,))
    else:
        size, alignment = operands_of(node, 3, "a chain, a size and an alignment")[1:3]
        aligned = context.constant(constant_in(alignment, "the alignment") or _STACK_ALIGNMENT)
        operands = (_resized(context, size, local), aligned, chain)
        top = context.machine_node(f"NVPTX::DYNAMIC_STACKALLOC{bits}", (local, CHAIN), operands)
    return context.replace(node, (_cast(context, top, (LOCAL, GENERIC), node.type), top.result_value(1)))
