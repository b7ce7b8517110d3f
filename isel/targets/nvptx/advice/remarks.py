"""What is known of an operation beyond the table: mostly, what PTX has in its place."""

from __future__ import annotations

import re
from collections.abc import Sequence

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Node
from isel.support.valuetypes import shape
from isel.targets.nvptx.advice.history import (
    APPROXIMATION_BY_FLAG_SINCE,
    ATOMIC_SPACES,
    MISSING_ATOMICS,
    is_atomic_update,
    is_compiler_fence,
)
from isel.targets.nvptx.advice.libcalls import diagnose_library_call
from isel.targets.nvptx.subtarget import LOCAL

_LIBRARY_FUNCTIONS = ("sin", "cos", "tan", "tanh", "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10")
_NO_COMPUTED_JUMPS = "PTX cannot jump to an address. Use a switch in place of a computed goto."
_BY_NAME = {
    "GlobalTLSAddress": "PTX has no thread-local variables. Keep this one out of device code.",
    "AtomicFence": "In an LLVM that cannot select a fence, call llvm.nvvm.membar.gl, .cta or .sys.",
    "dynamic_stackalloc": "An alloca needs none of this if its size is a constant and it is in the entry block.",
    "BlockAddress": _NO_COMPUTED_JUMPS,
    "brind": _NO_COMPUTED_JUMPS,
}


def remarks_on(operation: str, node: Node | None, llvm: int) -> list[str]:
    if operation.startswith("llvm.nvvm.shfl.") and ".sync." not in operation:
        return ["From PTX 6.4 on, sm_70 and later have only shfl.sync, so the lasting fix is llvm.nvvm.shfl.sync.*."]
    if node is None:
        return []
    if operation[0] == "f" and operation[1:] in _LIBRARY_FUNCTIONS:
        return _on_mathematics(operation[1:], shape(node.type).element, llvm)
    if node.memory is not None and is_atomic_update(node):
        return _on_atomic_update(node, node.memory)
    if is_compiler_fence(node):
        return ['A "singlethread" fence orders only the compiler. Empty inline assembly that clobbers memory does too.']
    return [_BY_NAME[operation]] if operation in _BY_NAME else []


def library_call_in(node: Node, surroundings: Sequence[str]) -> str:
    """LLVM 22 has patterns for external symbols and calls, but not for a call of the runtime library."""
    if node.opcode == "ISD::ExternalSymbol" and "_param_" not in node.value.name:
        name = node.value.name
    elif node.name == "NVPTXISD::CALL" and any(operand.node.opcode == "ISD::UNDEF" for operand in node.operands):
        name = "".join(re.findall(r"no libcall available for (\w{1,40})", "\n".join(surroundings))[:1])
    else:
        return ""
    diagnosis = diagnose_library_call(name)
    return f"{diagnosis.reason} {diagnosis.summary}"


def _on_mathematics(function: str, type: str, llvm: int) -> list[str]:
    precise = f"__nv_{function}" + ("" if type == "f64" else "f")
    remarks = [f"PTX has no exact {function}. For a precise result, call {precise} and link libdevice."]
    if function in ("sin", "cos") and type == "f32" and llvm >= APPROXIMATION_BY_FLAG_SINCE:
        last = APPROXIMATION_BY_FLAG_SINCE - 1
        remarks.append(f"LLVM {last} and older ignore the flag afn here, and ask for -enable-unsafe-fp-math.")
    return remarks


def _on_atomic_update(node: Node, memory: MemoryOperand) -> list[str]:
    if memory.address_space not in ATOMIC_SPACES:
        fact = f"PTX has atomics on generic, global (1) and shared (3) memory, not on space {memory.address_space}."
        if memory.address_space == LOCAL:
            return [f"{fact} Only one thread sees local memory, so a plain load and store will do."]
        return [f"{fact} Cast the pointer to generic, if it points to one of those."]
    if memory.bits is not None and memory.bits < 32:
        return [f"A compare-and-swap loop on the 32-bit word around these {memory.bits} bits does the job."]
    if node.name in MISSING_ATOMICS:
        return [
            "PTX has no atomic nand, nor float subtraction, minimum or maximum. A compare-and-swap loop does the job."
        ]
    return []
