"""Which of a function's incoming registers are divergent, for the dumps of LLVM 15 and older, which do not say.

It follows from AMDGPU's calling conventions: a value in a vector register is divergent, and one in a scalar one is not.
"""

from __future__ import annotations

from isel.dag.nodes import Node
from isel.ir.module import IrFunction
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks

_KERNELS = {"amdgpu_kernel", "spir_kernel"}
_SHADERS = {f"amdgpu_{stage}" for stage in ("ps", "vs", "gs", "cs", "hs", "ls", "es")}
_BITS = {"float": 32, "double": 64}

hooks = Hooks()


@hooks.before_block
def mark_live_ins(context: HookContext) -> None:
    function, dag = context.function, context.dag
    if function is None or dag.block_number != 0 or any(node.is_divergent for node in dag.nodes):
        return
    written = {node.operands[1].node.value for node in dag.nodes if node.opcode == "ISD::CopyToReg"}
    copies = [node for node in dag.nodes if node.opcode == "ISD::CopyFromReg" and len(node.operands) == 2]
    named = {node: str(node.operands[1].node.value) for node in copies if node.operands[0].node is dag.entry}
    registers = {node: int(name[1:]) for node, name in named.items() if name[1:].isdecimal() and name not in written}
    is_divergent = _is_divergent if _SHADERS.isdisjoint(function.prefix) else _is_in_vector_register
    for node in registers:
        if node.is_divergent is None:
            node.is_divergent = is_divergent(function, node, registers)


def _is_divergent(function: IrFunction, copy: Node, registers: dict[Node, int]) -> bool | None:
    text = function.body.text
    if copy.type in ("i64", "v4i32"):  # a pointer or descriptor that the hardware sets up; arguments come in words
        return False
    uses_groups = "workgroup.id" in text or "tgid" in text or "lds.kernel.id" in text
    if _KERNELS.isdisjoint(function.prefix):
        has_scalar_arguments = any("inreg" in argument.attributes for argument in function.arguments)
        is_passed_on = all(user.opcode == "ISD::CopyToReg" for user in copy.users())
        return None if uses_groups or has_scalar_arguments or (is_passed_on and _calls(function)) else True
    pointers = [register for node, register in registers.items() if node.type == "i64"]
    if pointers:  # a kernel's registers are numbered in the order: work-item, pointers, work-group
        return registers[copy] < pointers[0]
    uses_items = "workitem.id" in text or "tidig" in text
    return None if _calls(function) or uses_groups == uses_items else uses_items


def _calls(function: IrFunction) -> bool:
    return any(
        "@llvm." not in line and " asm " not in line for line in function.body.text.splitlines() if "call " in line
    )


def _is_in_vector_register(shader: IrFunction, copy: Node, registers: dict[Node, int]) -> bool | None:
    """The arguments take registers in order, one for each word, and the copy of word k is node 2k + 2."""
    is_scalar = ["inreg" in argument.attributes for argument in shader.arguments]
    if len(set(is_scalar)) == 1:
        return not is_scalar[0]
    words = [_words(shader, index) for index in range(sum(is_scalar))]
    if is_scalar != sorted(is_scalar, reverse=True) or not all(words):
        return None
    first_words = {f"t{2 * word + 2}": word for word in range(sum(words) + 1)}
    starts = {register - first_words[node.id] for node, register in registers.items() if node.id in first_words}
    return registers[copy] - starts.pop() >= sum(words) if len(starts) == 1 else None


def _words(shader: IrFunction, index: int) -> int:
    """0 where it depends on the subtarget."""
    type, count = shader.module.resolve(shader.arguments[index].type), 1
    if type.kind == "vector":
        type, count = type.members[0], type.length
    bits = _BITS.get(type.kind, type.bits)
    if type.kind == "pointer":
        bits = 32 if type.address_space in (2, 3, 5, 6) else 64
    return count * bits // 32 if bits in (32, 64) else 0
