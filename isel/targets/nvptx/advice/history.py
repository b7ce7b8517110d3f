"""The release from which LLVM compiles each operation that older ones could not select.

The bundled tables speak only of two releases. These facts are what the llc of every release from 10 to 22 does, and
`tests/parity/explain_releases.py` checks them.
"""

from __future__ import annotations

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Node
from isel.support.valuetypes import shape
from isel.targets.advice import FirstSupport
from isel.targets.nvptx.subtarget import GENERIC, GLOBAL, LOCAL, SHARED, SHARED_CLUSTER

ATOMIC_SPACES = (GENERIC, GLOBAL, SHARED, SHARED_CLUSTER)
MISSING_ATOMICS = ("AtomicLoadNand", "AtomicLoadFSub", "AtomicLoadFMin", "AtomicLoadFMax")
# Before this release, fsin and fcos asked for the option -enable-unsafe-fp-math and ignored the flag afn.
APPROXIMATION_BY_FLAG_SINCE = 21

_BY_NAME = {
    "dynamic_stackalloc": FirstSupport(19),
    "stacksave": FirstSupport(20),
    "stackrestore": FirstSupport(20),
    "vastart": FirstSupport(16, is_rewritten=True),
}
# LLVM 14 to 18 select fminimum and fmaximum, but mostly into PTX that the GPU does not have.
_BY_NAME_AND_TYPE = {
    **{(name, type): 19 for name in ("fminimum", "fmaximum") for type in ("f16", "v2f16", "bf16", "f32", "f64")},
    **{("fcanonicalize", type): 21 for type in ("f32", "f64")},
    ("fexp2", "f16"): 20,
    ("mul", "i1"): 19,
}
_RELAXED = ("", "unordered", "monotonic")


def first_support_of(node: Node) -> FirstSupport | None:
    memory = node.memory
    if node.name in _BY_NAME:
        return _BY_NAME[node.name]
    if node.name == "AtomicFence":
        return None if is_compiler_fence(node) else FirstSupport(20)
    if llvm := _BY_NAME_AND_TYPE.get((node.name, node.type)):
        return FirstSupport(llvm, is_rewritten=True)
    if memory is not None and node.name in ("AtomicLoad", "AtomicStore"):
        return None if memory.ordering in _RELAXED else FirstSupport(20)
    if memory is not None and is_atomic_update(node):
        return _of_atomic_update(node, memory)
    if memory is not None and node.name == "NVPTXISD::LoadParam" and (memory.bits or 0).bit_count() > 1:
        return FirstSupport(15, is_rewritten=True)
    operand_types = [operand.type for operand in node.operands]
    if node.name == "setcc" and operand_types[:1] == ["i1"]:
        return FirstSupport(20, is_rewritten=True)
    if node.name != "fcanonicalize" and any("bf16" in word for word in (node.name, node.type, *operand_types)):
        return FirstSupport(17, is_rewritten=True, is_complete=False)
    return None


def is_compiler_fence(node: Node) -> bool:
    """One whose scope is "singlethread", which is scope 0."""
    return node.name == "AtomicFence" and [operand.node.value for operand in node.operands[2:]] == [0]


def is_atomic_update(node: Node) -> bool:
    return node.name.startswith("Atomic") and node.name not in ("AtomicLoad", "AtomicStore", "AtomicFence")


def _of_atomic_update(node: Node, memory: MemoryOperand) -> FirstSupport | None:
    is_float = shape(node.type).is_float
    if memory.address_space == LOCAL:
        llvm = 22 if node.name.startswith("AtomicCmpSwap") else 13
    elif memory.address_space not in ATOMIC_SPACES or memory.bits is None:
        return None
    elif is_float and memory.bits == 16:
        llvm = 17 if node.type == "bf16" else 16
    elif memory.bits < 32 or node.name in MISSING_ATOMICS or (is_float and memory.bits == 64):
        llvm = 15
    else:
        return None
    return FirstSupport(llvm, is_rewritten=True)
