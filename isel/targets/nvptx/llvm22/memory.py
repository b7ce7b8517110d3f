"""Loads and stores as LLVM 22 selects them by hand."""

from __future__ import annotations

from typing import Final

from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import CHAIN, shape
from isel.targets.nvptx.accounts import account_for_access
from isel.targets.nvptx.llvm22.addressing import address_operands
from isel.targets.nvptx.llvm22.ordering import qualify_access, qualify_update, space_of
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.shapes import constant_in, known, memory_of, operands_of
from isel.targets.nvptx.subtarget import CONSTANT, GLOBAL

hooks = Hooks()

# How a load fills the rest of its register.
SIGNED: Final = 1
UNTYPED: Final = 3
ALL_BYTES: Final = -1

_SIGN_EXTENDING = 2  # the last operand of a vector load
_LANES = {16: (1, 2, 4), 32: (1, 2, 4, 8), 64: (1, 2, 4)}  # by the width of a register


def _lanes_of(node: Node) -> int:
    return int(node.opcode[-1]) if node.opcode.endswith(("V2", "V4", "V8")) else 1


def _register_bits(node: Node, type: str) -> int:
    bits, lanes = shape(type).bits, _lanes_of(node)
    if lanes not in _LANES.get(bits, ()):
        raise Refused(
            f"no instruction moves {type if lanes == 1 else f'{lanes} values of {type}'}: an access is of one, two or "
            "four registers of 16, 32 or 64 bits, or of eight of 32"
        )
    return bits


def _bits_in_memory(node: Node, register_bits: int) -> int:
    """Of one lane."""
    memory, lanes = memory_of(node), _lanes_of(node)
    if memory.indexing:
        raise Refused(f"PTX has no {memory.indexing} addressing")
    if memory.memory_type:
        return max(shape(memory.memory_type).bits // lanes, 8)
    if node.opcode in ("ISD::LOAD", "ISD::STORE"):
        return register_bits
    if memory.bits is not None:
        return max(memory.bits // lanes, 8)
    # A masked access prints no size. Its lanes fill their registers, but for <2 x i8>: <2 x i16> stays one register.
    return 8 if node.types == ("i16", "i16", CHAIN) else register_bits


def _extension_of(node: Node) -> tuple[bool, int]:
    """Whether a load extends its sign, and the mask of the bytes that are needed."""
    if node.opcode.startswith("ISD::"):
        return memory_of(node).extension == "sext", ALL_BYTES
    *_, mask, extension = operands_of(node, 5, "a chain, an address, an offset, a mask of bytes and an extension")
    return constant_in(extension, "the kind of extension") == _SIGN_EXTENDING, constant_in(mask, "the mask of bytes")


@hooks.select("ISD::LOAD", "ISD::ATOMIC_LOAD", "NVPTXISD::MLoad", *(f"NVPTXISD::LoadV{lanes}" for lanes in (2, 4, 8)))
def select_load(context: Context, node: Node) -> Node:
    chain, address = operands_of(node, 2, "a chain and an address")[:2]
    memory, lanes, bits = memory_of(node), _lanes_of(node), _register_bits(node, node.type)
    is_signed, used_bytes = _extension_of(node)
    layout = (SIGNED if is_signed else UNTYPED, _bits_in_memory(node, bits), used_bytes)

    is_cached = (
        "invariant" in memory.qualifiers and space_of(context, memory) == GLOBAL and subtarget_of(context).sm >= 32
    )
    if context.account:
        account_for_access(context, context.account, node, space_of(context, memory), is_cached)
    if is_cached:
        if node.opcode == "ISD::ATOMIC_LOAD":
            raise Refused("from sm_32 on, an invariant load from global memory is non-coherent, and cannot be atomic")
        name = f"NVPTX::LD_GLOBAL_NC_i{bits}" if lanes == 1 else f"NVPTX::LD_GLOBAL_NC_v{lanes}i{bits}"
        operands = [*map(context.constant, layout), *address_operands(context, address), chain]
        return context.morph(node, name, node.types, operands)

    qualifiers, chain = qualify_access(context, node)
    name = f"NVPTX::LD_i{bits}" if lanes == 1 else f"NVPTX::LDV_i{bits}_v{lanes}"
    operands = [*map(context.constant, (*qualifiers, *layout)), *address_operands(context, address), chain]
    return context.morph(node, name, node.types, operands, node.memory_operands)


@hooks.select("llvm.nvvm.ldu.global.*", "NVPTXISD::LDUV2", "NVPTXISD::LDUV4")
def select_uniform_load(context: Context, node: Node) -> Node:
    lanes, bits = _lanes_of(node), _register_bits(node, node.type)
    chain, *_, address, _ = operands_of(node, 3, "a chain, an address and an alignment")
    if lanes * bits > 128:
        raise Refused(f"ldu reads at most 128 bits, and {lanes} values of {node.type} are more")
    name = f"NVPTX::LDU_GLOBAL_i{bits}" if lanes == 1 else f"NVPTX::LDU_GLOBAL_v{lanes}i{bits}"
    width = context.constant(_bits_in_memory(node, bits))
    return context.morph(node, name, node.types, (width, *address_operands(context, address), chain))


def _stored(context: Context, value: Value) -> Value:
    """A constant is stored as an immediate, and so is a constant vector, which is the cast of an integer."""
    node = known(value, "the value to store")
    if node.opcode == "ISD::BITCAST" and node.operands:
        node = known(node.operands[0], "the value to store")
    return context.to_target(node) if node.opcode in CONSTANTS or node.opcode in FLOAT_CONSTANTS else value


@hooks.select("ISD::STORE", "ISD::ATOMIC_STORE", *(f"NVPTXISD::StoreV{lanes}" for lanes in (2, 4, 8)))
def select_store(context: Context, node: Node) -> Node:
    lanes = _lanes_of(node)
    _, *lane_values, address = operands_of(node, lanes + 2, "a chain, what to store and an address")[: lanes + 2]
    if lanes > 1 and space_of(context, memory_of(node)) == CONSTANT:
        raise Refused("a vector cannot be stored to constant memory (address space 4)")
    if context.account:
        account_for_access(context, context.account, node, space_of(context, memory_of(node)))
    qualifiers, chain = qualify_access(context, node)
    values = [_stored(context, value) for value in lane_values]
    bits = _register_bits(node, values[0].type)
    width, place = _bits_in_memory(node, bits), address_operands(context, address)
    name = f"NVPTX::ST_i{bits}" if lanes == 1 else f"NVPTX::STV_i{bits}_v{lanes}"
    operands = [*values, *map(context.constant, (*qualifiers, width)), *place, chain]
    return context.morph(node, name, (CHAIN,), operands, node.memory_operands)


@hooks.select("NVPTXISD::ATOMIC_CMP_SWAP_B128", "NVPTXISD::ATOMIC_SWAP_B128")
def select_wide_exchange(context: Context, node: Node) -> Node:
    chain, address, *halves = operands_of(node, 4, "a chain, an address and the halves of its values")
    name = "NVPTX::ATOM_CAS_B128" if "CMP" in node.opcode else "NVPTX::ATOM_EXCH_B128"
    qualifiers = map(context.constant, qualify_update(context, node))
    operands = [*address_operands(context, address), *halves, *qualifiers, chain]
    return context.morph(node, name, node.types, operands, node.memory_operands)
