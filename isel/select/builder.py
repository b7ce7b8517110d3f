"""Carries out a match: runs the table's result-building steps, and puts the result in the root's place."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from isel.cxx.values import Unknown, UnknownError
from isel.dag.editor import EditError
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Node, Value
from isel.select.chains import joined, move_chain_users
from isel.select.context import Context
from isel.select.events import Emitted, Listener
from isel.select.hooks import call_hook
from isel.support.valuetypes import CHAIN, GLUE, POINTER
from isel.table.steps import CHAIN as CHAIN_FLAG
from isel.table.steps import GLUE_INPUT, GLUE_OUTPUT, MEMREFS, Op, Step

BUILDING = frozenset(
    {
        Op.EMIT_INTEGER,
        Op.EMIT_REGISTER,
        Op.EMIT_CONVERT_TO_TARGET,
        Op.EMIT_COPY_TO_REG,
        Op.EMIT_NODE_XFORM,
        Op.EMIT_NODE,
    }
)
CONVERTED = CONSTANTS | FLOAT_CONSTANTS


class Match(NamedTuple):
    """A pattern that fits. Nothing has been built for it yet."""

    position: int  # of the finishing step
    plan: Sequence[Step]  # the result-building steps, the finishing one last
    slots: list[Value]  # those that the plan fills hold placeholders
    memory: Sequence[MemoryOperand]
    glue: Value | None
    chained: Sequence[Value]  # the matched nodes that have chains
    chains: Sequence[Value] | None  # what those wait for; None if the pattern has no chain

    def outcome(self) -> Hashable:
        """Equal for two matches that would build the same thing."""
        names: list[Hashable] = list(self.slots)
        effects: list[Hashable] = [tuple(self.memory), self.glue, tuple(self.chained)]
        numbers: dict[Hashable, int] = {}
        for step in self.plan:
            name = step.op, step.symbol, step.value, step.types, step.flags, tuple(names[slot] for slot in step.slots)
            if step.op in (Op.EMIT_COPY_TO_REG, Op.MORPH_NODE_TO, Op.COMPLETE_MATCH):
                effects.append(name)
                continue
            number = numbers.setdefault(name, len(numbers))
            for result in range(len(step.types) if step.op == Op.EMIT_NODE else 1):
                names[step.recorded + result] = number, result
        return tuple(effects), tuple(numbers)


def build(context: Context, root: Node, match: Match, listener: Listener | None = None) -> Node:
    """Returns the node that stands for the root. Raises `UnknownError`, before any change, for an unknown transform."""
    slots, glue = list(match.slots), match.glue
    chain = None if match.chains is None else joined(context, match.chains)
    for step in match.plan[:-1]:
        if step.op == Op.EMIT_COPY_TO_REG:
            copy = context.copy_to_register(chain or context.entry, step.symbol, slots[step.slots[0]], glue)
            chain, glue = copy.results
        elif step.op == Op.EMIT_NODE:
            node = context.machine_node(step.symbol, *node_parts(context, step, root, slots, chain, glue, match.memory))
            slots[step.recorded : step.recorded + len(step.types)] = node.results[: len(step.types)]
            chain, glue = _chain_and_glue(step, node, chain, glue)
            if listener:
                listener(Emitted(node))
        else:
            slots[step.recorded] = _operand(context, step, slots)
    step = match.plan[-1]
    others = [value.node for value in match.chained if value.node is not root]
    if step.op == Op.MORPH_NODE_TO:
        node = context.morph(root, step.symbol, *node_parts(context, step, root, slots, chain, glue, match.memory))
        chain, _ = _chain_and_glue(step, node, chain, glue)
        if others and chain is not None:
            move_chain_users(context, others, chain)
        return node
    return _complete(context, root, [slots[slot] for slot in step.slots], match, chain, glue)


def _operand(context: Context, step: Step, slots: Sequence[Value]) -> Value:
    if step.op == Op.EMIT_REGISTER:
        return context.register(step.symbol, context.actual_type(step.types[0]))
    if step.op == Op.EMIT_INTEGER:
        type = context.actual_type(step.types[0])
        if step.symbol:  # a register class or subregister index, whose number the table does not hold
            return context.leaf("ISD::TargetConstant", type, step.symbol, f"<{step.symbol}>")
        return context.constant(step.value, type)
    value = slots[step.slots[0]]
    if step.op == Op.EMIT_CONVERT_TO_TARGET:
        return context.to_target(value) if value.node.opcode in CONVERTED else value
    return transformed(context, step.value, value)


def transformed(context: Context, number: int, value: Value) -> Value:
    transform = context.table.transforms[number]
    hook = context.hooks.transforms.get(transform.name)
    result = call_hook(hook, context, value.node) if hook else context.cxx.transform(transform.code, value)
    if not isinstance(result, Value):
        raise UnknownError(result if isinstance(result, Unknown) else f"the hook for {transform.name} gave no node")
    return result


def node_parts(
    context: Context,
    step: Step,
    root: Node,
    slots: Sequence[Value],
    chain: Value | None,
    glue: Value | None,
    memory: Sequence[MemoryOperand],
) -> tuple[tuple[str, ...], list[Value], Sequence[MemoryOperand]]:
    """The types, operands and memory operands of the instruction that a step makes."""
    flags = step.flags
    operands = [slots[slot] for slot in step.slots]
    if step.variadic is not None:
        for operand in root.operands[step.variadic + bool(flags & CHAIN_FLAG) :]:
            if operand.type == GLUE:
                break
            operands.append(operand)
    if flags & CHAIN_FLAG:
        operands.append(chain or context.entry)
    if flags & GLUE_INPUT and glue is not None:
        operands.append(glue)
    return result_types(context, step), operands, kept_memory(context, step.symbol, memory) if flags & MEMREFS else ()


def result_types(context: Context, step: Step) -> tuple[str, ...]:
    types = tuple(map(context.actual_type, step.types)) if POINTER in step.types else step.types
    return types + (CHAIN,) * bool(step.flags & CHAIN_FLAG) + (GLUE,) * bool(step.flags & GLUE_OUTPUT)


def kept_memory(context: Context, symbol: str, memory: Sequence[MemoryOperand]) -> Sequence[MemoryOperand]:
    """An instruction keeps only the accesses that it can make. An imported table does not say, and keeps all."""
    instruction = context.table.instruction(symbol) if memory else None
    if instruction is None:
        return memory
    return [operand for operand in memory if ("mayLoad" if operand.is_load else "mayStore") in instruction.flags]


def _chain_and_glue(
    step: Step, node: Node, chain: Value | None, glue: Value | None
) -> tuple[Value | None, Value | None]:
    if step.flags & CHAIN_FLAG:
        chain = node.result_value(len(step.types))
    return chain, node.results[-1] if step.flags & GLUE_OUTPUT else glue


def _complete(
    context: Context, root: Node, results: list[Value], match: Match, chain: Value | None, glue: Value | None
) -> Node:
    moves_chain = chain is not None and any(value.node is root for value in match.chained)
    for value in root.results[len(results) :]:
        is_replaced = moves_chain if value.type == CHAIN else value.type == GLUE and glue is not None
        if value.uses and not is_replaced:
            raise EditError(f"result {value.result} of {root.name} is in use, and the pattern does not replace it")
    if any(value.node is root for value in results):
        raise EditError("the pattern replaces the node by itself")
    for old, new in zip(root.results, results, strict=False):
        context.replace_uses(old, new)
    if chain is not None:
        move_chain_users(context, [value.node for value in match.chained], chain)
    if root.types[-1:] == (GLUE,) and glue is not None:
        context.replace_uses(root.results[-1], glue)
    context.remove_if_unused(root)
    return results[0].node if results else (chain or root).node
