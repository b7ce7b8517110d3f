"""The intrinsics that LLVM 22 selects by hand, and the operands that only intrinsics have."""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.support.valuetypes import sign_extend
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.shapes import constant_in, operands_of

hooks = Hooks()

_TENSOR_MEMORY_GPUS = (100, 101, 103, 110)
_SPLIT_SHAPE = "16x32bx2"  # its two halves lie an offset apart
_REDUCTIONS = dict(enumerate((".add", ".min", ".max", ".inc", ".dec", ".and", ".or", ".xor")))
_GROUPS = dict(enumerate(("", ".cta_group::1", ".cta_group::2")))


def tensor_reduction(number: int, modifier: str) -> str | None:
    return _REDUCTIONS.get(number)


def block_group(size: int, modifier: str) -> str | None:
    return _GROUPS.get(size)


def _has_tensor_memory(context: Context) -> bool:
    """PTX 9.0 renamed sm_101 to sm_110."""
    subtarget = subtarget_of(context)
    is_retired = subtarget.sm == 101 and subtarget.ptx >= 90
    return bool(subtarget.suffix) and subtarget.sm in _TENSOR_MEMORY_GPUS and not is_retired


@hooks.select("llvm.nvvm.tcgen05.ld.*", "llvm.nvvm.tcgen05.st.*")
def select_tensor_transfer(context: Context, node: Node) -> Node | None:
    access, shape, count, *rest = [*node.name.split(".")[3:], ""]
    instruction = f"NVPTX::TCGEN05_{access.upper()}_{shape}_{count}"
    if context.table.instruction(instruction) is None or any(rest):
        return None
    if not _has_tensor_memory(context):
        raise Refused(f"tcgen05.{access} needs the a or f target of sm_100, sm_101, sm_103 or sm_110")

    least = 5 if shape == _SPLIT_SHAPE else 4
    chain, _, address, *values, packs = operands_of(node, least, "a chain, its number, an address and a flag")
    if shape == _SPLIT_SHAPE:
        values[0] = context.constant(sign_extend(constant_in(values[0], "the offset"), 32))
    if constant_in(packs, "the packing flag"):
        instruction += "_PACK" if access == "ld" else "_UNPACK"
    return context.morph(node, instruction, node.types, (address, *values, chain))
