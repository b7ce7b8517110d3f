"""Nodes of LLVM 23 and later that LLVM 22's patterns would match, and select wrongly."""

from __future__ import annotations

from isel.dag.nodes import CONSTANTS, Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Unsupported
from isel.targets.nvptx.queries import subtarget_of

hooks = Hooks()


@hooks.select("ISD::ATOMIC_LOAD_*", "ISD::ATOMIC_SWAP")
def refuse_ordered_update(context: Context, node: Node) -> None:
    """LLVM 22 writes a plain `atom`, which is relaxed and for the device. Later ones say which ordering and scope."""
    memory = node.memory
    if not context.is_input_newer or memory is None or subtarget_of(context).sm < 60:
        return
    if (memory.ordering, memory.scope) != ("monotonic", "device"):
        scope = f'the scope "{memory.scope}"' if memory.scope else "the system's scope"
        raise Unsupported(f"it is {memory.ordering} with {scope}, and LLVM 22 has no `atom` that says so")


@hooks.select("NVPTXISD::CALL")
def refuse_indirect_call(context: Context, node: Node) -> None:
    """LLVM 22 has a node for the prototype. Later ones make it as they print."""
    is_indirect = len(node.operands) > 2 and node.operands[2].node.opcode in CONSTANTS and node.operands[2].node.value
    if context.is_input_newer and is_indirect:
        raise Unsupported("an indirect call needs its prototype, which is not in this LLVM's DAG")


@hooks.select("llvm.*")
def refuse_other_signature(context: Context, node: Node) -> None:
    """A pattern does not count operands, so it would drop a flag that an intrinsic has gained."""
    if not context.is_input_newer:
        return
    if refuse_other_signature not in context.state:
        context.state[refuse_other_signature] = {
            each.ir_name: each.parameter_types for each in context.table.intrinsics
        }
    known = context.state[refuse_other_signature].get(node.value)
    count = len(node.operands) - (1 if node.opcode == "ISD::INTRINSIC_WO_CHAIN" else 2)
    is_split = known and any(type.startswith("v") for type in known)  # lowering passes a vector lane by lane
    if known is not None and not is_split and count != len(known):
        raise Unsupported(f"it has {count} arguments, and in LLVM 22 it has {len(known)}")
