"""The types that NVPTX's own loads and stores access. A dump gives only their size, and a checkout's C++ asks."""

from __future__ import annotations

import re

from isel.dag.nodes import UNKNOWN, Node
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks
from isel.support.valuetypes import CHAIN, GLUE, shape

# A parameter's node has the type of one of its values, and any other that of them all.
_ACCESS = r"NVPTXISD::(?:(Load|Store)(Param|Retval)?|LD[GU])(?:V(\d)|[US]32)?"

hooks = Hooks()


@hooks.before_block
def name_memory_types(context: HookContext) -> None:
    for node in context.dag.nodes:
        memory = node.memory
        if memory and memory.bits and not memory.memory_type and (type := _accessed(node, memory.bits)):
            node.memory_operands = (memory._replace(memory_type=type),)


def _accessed(node: Node, bits: int) -> str:
    found = re.fullmatch(_ACCESS, node.opcode)
    if found is None and not node.name.startswith(("llvm.nvvm.ldg.", "llvm.nvvm.ldu.")):
        return ""
    kind, parameter, count = found.groups() if found else (None, None, None)
    operands = [operand.type for operand in node.operands if operand.type not in (CHAIN, GLUE)]
    value = node.type if kind != "Store" else "".join(operands[-1:] if parameter else operands[:1])
    moved = shape(value)
    lanes = (moved.lanes or 1) * (1 if parameter else int(count or 1))
    if value == UNKNOWN or not moved.bits or bits % lanes or (moved.is_float and bits != lanes * moved.element_bits):
        return ""
    element = moved.element if moved.is_float else f"i{bits // lanes}"
    return f"v{lanes}{element}" if lanes > 1 else element
