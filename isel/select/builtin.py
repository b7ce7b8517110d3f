"""What LLVM's generic code does on any target: it relaxes strict floats, and selects some nodes without the table."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from isel.dag.nodes import CONSTANTS, Node, Value, is_chain
from isel.select.context import Context
from isel.select.hooks import Refused, Undecided, Unsupported, call_hook
from isel.support.valuetypes import CHAIN, GLUE, shape, zero_extend

# The operands of inline assembly: chain, text, source place and flags, then groups that each start with a word of
# flags, which holds the group's kind, its size and its constraint.
_FIRST_GROUP = 4
_MEMORY_KINDS = (6, 7)
_TIED = 1 << 31
_STACK_MAP_CONSTANT = 2
_STRICT = "ISD::STRICT_"
_STRICT_COMPARISONS = ("ISD::STRICT_FSETCC", "ISD::STRICT_FSETCCS")


def relaxed(context: Context, node: Node) -> Node:
    """The node, made the plain operation if it is a strict one that the target has nothing for.

    This happens when its turn comes. Its users came first and saw it as strict, so no pattern folds two of them.
    """
    if not node.opcode.startswith(_STRICT) or node.is_dead or node.types[1:] != (CHAIN,):
        return node
    opcodes, dag = context.table.opcode_pool, context.dag
    is_kept = context.checkout.keeps_strict(node.opcode) if context.checkout else None
    if (node.opcode in opcodes if is_kept is None else is_kept) or context.hooks.selectors_for(node.opcode):
        return node
    if len(node.operands) < 2 or not is_chain(node.operands[0]):
        return node
    if is_kept is None and any(opcode.startswith(_STRICT) for opcode in opcodes):
        context.reporter.note(
            f"the table has strict operations but no {node.name}, which is selected as the plain one; "
            "LLVM does so unless the target selects it by hand"
        )
    if dag.root.node is node and not dag.stage:  # the last line of a list is what its author asks about
        context.replace_uses(dag.root, node)
    context.unchain(node, "ISD::SETCC" if node.opcode in _STRICT_COMPARISONS else node.opcode.replace("STRICT_", ""))
    return node


def _operands(node: Node, count: int) -> Sequence[Value]:
    if len(node.operands) < count:
        raise Unsupported(f"it has {len(node.operands)} operands, and {node.name} takes at least {count}")
    return node.operands


def _word(value: Value) -> int:
    if value.node.opcode not in CONSTANTS:
        raise Unsupported(f"its operand {value.label} should be a constant")
    return zero_extend(value.node.value, shape(value.type).bits)


def _pseudo(instruction: str, *order: int) -> Callable[[Context, Node], Node]:
    def select(context: Context, node: Node) -> Node:
        operands = _operands(node, len(order))
        return context.morph(node, f"TargetOpcode::{instruction}", node.types[:1], [operands[i] for i in order])

    return select


def _drop_assertion(context: Context, node: Node) -> Node:
    return context.replace(node, _operands(node, 1)[:1])


def _named_register(context: Context, node: Node) -> Node:
    raise Undecided("the register is named in metadata, which a dump does not show")


def _inline_assembly(context: Context, node: Node) -> Node:
    """It stays as it is, but for memory operands, which become the target's addresses."""
    old = list(_operands(node, _FIRST_GROUP))
    glue = [old.pop()] if old[-1].type == GLUE else []
    new, words = old[:_FIRST_GROUP], list[int]()
    index = _FIRST_GROUP
    while index < len(old):
        word = _word(old[index])
        words.append(word)
        group = old[index : index + 1 + (word >> 3 & 0x1FFF)]
        index += len(group)
        if word & 7 in _MEMORY_KINDS and len(group) == 2:
            if word & _TIED and word >> 16 & 0x7FFF < len(words):
                word = words[word >> 16 & 0x7FFF]
            address = _assembly_address(context, group[1], word >> 16 & 0x7FFF)
            group = [context.constant(word & 0x7FFF0007 | len(address) << 3), *address]
        new += group
    if new != old:
        context.set_operands(node, new + glue)
    return node


def _assembly_address(context: Context, address: Value, constraint: int) -> Sequence[Value]:
    hook = context.hooks.functions.get("SelectInlineAsmMemoryOperand")
    operands: Sequence[Value] | None
    if hook is not None:
        operands = call_hook(hook, context, address, constraint)
    elif context.checkout is not None:
        operands = context.checkout.assembly_address(address, constraint)
    else:
        raise Undecided("it has a memory operand, and SelectInlineAsmMemoryOperand() has no hook")
    if not operands:
        raise Refused(f"the target cannot make an address of its memory operand {address.label}")
    return operands


def _live_values(context: Context, values: Sequence[Value]) -> list[Value]:
    operands: list[Value] = []
    for value in values:
        if value.node.opcode == "ISD::Constant":
            operands += context.constant(_STACK_MAP_CONSTANT, "i64"), context.to_target(value)
        else:
            operands.append(value)
    return operands


def _stack_map(context: Context, node: Node) -> Node:
    chain, glue, number, shadow_size, *live = _operands(node, 4)
    operands = [number, shadow_size, *_live_values(context, live), chain, glue]
    return context.morph(node, "TargetOpcode::STACKMAP", (CHAIN, GLUE), operands)


def _patch_point(context: Context, node: Node) -> Node:
    chain, *rest = _operands(node, 7)
    glue = [rest.pop(0)] if rest[0].type == GLUE else []
    mask = rest.pop(0)
    fixed = 5 + _word(rest[3])  # number, shadow size, callee, argument count and convention, then the arguments
    operands = [*rest[:fixed], *_live_values(context, rest[fixed:]), mask, chain, *glue]
    return context.morph(node, "TargetOpcode::PATCHPOINT", node.types, operands)


def _jump_table_note(context: Context, node: Node) -> Node:
    index = context.constant(_word(_operands(node, 2)[1]), "i64")
    return context.morph(node, "TargetOpcode::JUMP_TABLE_DEBUG_INFO", (GLUE,), [index])


# These come after the target's own code. No version gives one of these nodes another meaning, so one list serves all.
BUILT_IN: dict[str, Callable[[Context, Node], Node]] = {
    **dict.fromkeys(
        ("ISD::AssertSext", "ISD::AssertZext", "ISD::AssertAlign", "ISD::AssertNoFPClass"), _drop_assertion
    ),
    **dict.fromkeys(("ISD::INLINEASM", "ISD::INLINEASM_BR"), _inline_assembly),
    **dict.fromkeys(("ISD::READ_REGISTER", "ISD::WRITE_REGISTER"), _named_register),
    **dict.fromkeys(("ISD::UNDEF", "ISD::POISON"), _pseudo("IMPLICIT_DEF")),
    "ISD::FREEZE": _pseudo("COPY", 0),
    "ISD::ARITH_FENCE": _pseudo("ARITH_FENCE", 0),
    "ISD::MEMBARRIER": _pseudo("MEMBARRIER", 0),
    "ISD::FAKE_USE": _pseudo("FAKE_USE", 1, 0),
    "ISD::RELOC_NONE": _pseudo("RELOC_NONE", 1, 0),
    "ISD::CONVERGENCECTRL_ANCHOR": _pseudo("CONVERGENCECTRL_ANCHOR"),
    "ISD::CONVERGENCECTRL_ENTRY": _pseudo("CONVERGENCECTRL_ENTRY"),
    "ISD::CONVERGENCECTRL_LOOP": _pseudo("CONVERGENCECTRL_LOOP", 0),
    "ISD::STACKMAP": _stack_map,
    "ISD::PATCHPOINT": _patch_point,
    "ISD::JUMP_TABLE_DEBUG_INFO": _jump_table_note,
}
