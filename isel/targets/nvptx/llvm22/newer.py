"""Nodes of LLVM 23 and later that LLVM 22's patterns would match, and select wrongly."""

from __future__ import annotations

from isel.dag.nodes import CONSTANTS, Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Unsupported
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.subtarget import GENERIC, LOCAL

hooks = Hooks()

_MOST_STEPS = 4  # of arithmetic between a stack slot and an access


@hooks.before_block
def make_slots_generic(context: Context) -> None:
    """In LLVM 22 a frame index is a generic address. Later, that of an alloca is a local one: it gets 22's cast."""
    if not context.is_input_newer:
        return
    for slot in [leaf for leaf in context.dag.leaves.values() if leaf.opcode == "ISD::FrameIndex"]:
        space = _space_shown_by_users(slot)
        if not context.triple and space != GENERIC:  # the slot's type is then no sign of a generic pointer's
            context.pointer_type = "i64"
        space = space if slot.type == context.pointer_type else LOCAL
        if space == LOCAL or (space is None and context.state.get(make_slots_generic)):
            context.state[make_slots_generic] = True
            users = slot.users()
            generic = context.leaf(slot.opcode, context.pointer_type, slot.value, slot.details)
            cast = context.node("ISD::ADDRSPACECAST", slot.types, (generic,), (GENERIC, LOCAL), "[0 -> 5]")
            for user in users:
                context.set_operands(user, [cast if operand is slot else operand for operand in user.operands])
        elif space is None:
            context.function_state.setdefault(make_slots_generic, set()).add(slot)


def _space_shown_by_users(address: Node, steps: int = _MOST_STEPS) -> int | None:
    for user in address.users():
        if user.opcode == "ISD::ADDRSPACECAST":
            return int(user.value[0])
        is_stored = user.opcode == "ISD::STORE" and user.operands[2:3] != (address,)
        if user.memory and not is_stored and user.memory.address_space in (GENERIC, LOCAL):
            return user.memory.address_space
        is_offset = steps > 0 and user.opcode in ("ISD::ADD", "ISD::OR")
        if is_offset and (space := _space_shown_by_users(user, steps - 1)) is not None:
            return space
    return None


@hooks.select("ISD::FrameIndex")
def refuse_slot_of_unknown_space(context: Context, node: Node) -> None:
    if context.is_input_newer and node in context.function_state.get(make_slots_generic, ()):
        raise Unsupported("nothing shows whether this stack address is generic, as in LLVM 22, or local")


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
