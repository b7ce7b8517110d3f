"""What the hand-written selection of loads and stores tells a trace."""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hook_context import Account
from isel.targets.nvptx import subtarget as spaces
from isel.targets.nvptx.queries import subtarget_of
from isel.targets.nvptx.shapes import memory_of

_MEMORIES = {
    spaces.GENERIC: "a generic address",
    spaces.GLOBAL: "global memory",
    spaces.SHARED: "shared memory",
    spaces.SHARED_CLUSTER: "a cluster's shared memory",
    spaces.CONSTANT: "constant memory",
    spaces.LOCAL: "local memory",
    spaces.PARAM: "a parameter",
}
_FIRST_WITH_NON_COHERENT_LOADS = 32
_FIRST_WITH_TRY_LDG = 21


def account_for_access(
    context: Context, account: Account, node: Node, space: int, is_non_coherent: bool = False
) -> None:
    """It names the function of LLVM's NVPTXISelDAGToDAG.cpp that does this."""
    memory, is_vector = memory_of(node), node.opcode[-2:] in ("V2", "V4", "V8")
    subtarget = subtarget_of(context)
    kind, mnemonic = ("store", "st") if "store" in node.name.lower() else ("load", "ld")
    function = f"try{kind.title()}{'Vector' * is_vector}"
    if is_non_coherent:
        function = "tryLDG" if subtarget.llvm >= _FIRST_WITH_TRY_LDG else "tryLDGLDU"
    words = (
        "volatile" * memory.is_volatile,
        memory.ordering,
        "read-only" * is_non_coherent,
        "vector" * is_vector,
        kind,
    )
    place = _MEMORIES.get(space, f"address space {space}")
    aligned = f", aligned to {memory.align}" if memory.align and space != spaces.PARAM else ""
    account.reason = (
        f"{' '.join(filter(None, words))} {'to' if kind == 'store' else 'from'} {place}{aligned}, by LLVM's {function}"
    )
    is_plain = not (memory.is_volatile or memory.ordering or is_non_coherent)
    if space == spaces.GENERIC:
        account.declined.append((f"{mnemonic}.global and kin", "LLVM cannot tell which memory it points to"))
    elif kind == "load" and is_plain and space == spaces.GLOBAL and subtarget.sm >= _FIRST_WITH_NON_COHERENT_LOADS:
        account.declined.append(("ld.global.nc", "needs memory that the kernel is known never to write"))
