"""Carries out a match: runs the table's result-building steps, and puts the result in the root's place."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

from isel.cxx.values import Unknown, UnknownError
from isel.dag.editor import EditError
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import CONSTANTS, FLOAT_CONSTANTS, Node, Value
from isel.select.context import Context
from isel.select.events import Emitted, Listener
from isel.select.hooks import call_hook
from isel.select.matcher.chains import joined, move_chain_users
from isel.select.matcher.match import Match
from isel.select.speed import plain_code
from isel.support.valuetypes import CHAIN, GLUE
from isel.table.steps import CHAIN as CHAIN_FLAG
from isel.table.steps import GLUE_INPUT, GLUE_OUTPUT, MEMREFS, VARIADIC, Op, Step, UnhandledStepError, is_fixed_type

_CONVERTED = CONSTANTS | FLOAT_CONSTANTS
_MORPH_NODE_TO = Op.MORPH_NODE_TO  # looking up a member of an enumeration is slow


def build(context: Context, root: Node, match: Match, listener: Listener | None = None) -> Node:
    """Returns the node that stands for the root. Raises `UnknownError`, before any change, for an unknown transform."""
    slots, glue, chains = list(match.slots), match.glue, match.chains
    chain = None if chains is None else chains[0] if len(chains) == 1 else joined(context, chains)
    for step in match.plan[:-1]:
        if make := _OPERAND_MAKERS.get(step.op):
            slots[step.recorded] = make(context, step, slots)
        elif step.op is Op.EMIT_COPY_TO_REG:
            copy = context.copy_to_register(chain or context.entry, step.symbol, slots[step.slots[0]], glue)
            chain, glue = copy.results
        elif step.op is Op.EMIT_NODE:
            types, operands, memory = _node_parts(context, step, root, slots, chain, glue, match.memory)
            node = context.machine_node(step.symbol, types, operands, memory)
            slots[step.recorded : step.recorded + len(step.types)] = node.results[: len(step.types)]
            chain, glue = _chain_and_glue(step, node, chain, glue)
            if listener:
                listener(Emitted(node))
        else:
            raise UnhandledStepError(step)
    step = match.plan[-1]
    if step.op is _MORPH_NODE_TO:
        types, operands, memory = _node_parts(context, step, root, slots, chain, glue, match.memory)
        node = context.morph(root, step.symbol, types, operands, memory)
        if chains and match.chained != (root,) and (chain := _chain_and_glue(step, node, chain, glue)[0]) is not None:
            move_chain_users(context, [value.node for value in match.chained if value.node is not root], chain)
        return node
    if step.op is Op.COMPLETE_MATCH:
        return _complete(context, root, [slots[slot] for slot in step.slots], match, chain, glue)
    raise UnhandledStepError(step)


def _integer(context: Context, step: Step, slots: Sequence[Value]) -> Value:
    type = step.types[0] if _are_fixed(step.types) else context.actual_type(step.types[0])
    if step.symbol and (number := context.symbol_value(step.symbol)) is not None:
        return context.constant(number, type)
    if step.symbol:  # a register class or subregister index, whose number the table does not hold
        return context.leaf("ISD::TargetConstant", type, step.symbol, f"<{step.symbol}>")
    return context.constant(step.value, type)


def _converted(context: Context, step: Step, slots: Sequence[Value]) -> Value:
    value = slots[step.slots[0]]
    return context.to_target(value) if value.node.opcode in _CONVERTED else value


_OPERAND_MAKERS: dict[Op, Callable[[Context, Step, Sequence[Value]], Value]] = {
    Op.EMIT_INTEGER: _integer,
    Op.EMIT_REGISTER: lambda context, step, slots: context.register(step.symbol, context.actual_type(step.types[0])),
    Op.EMIT_CONVERT_TO_TARGET: _converted,
    Op.EMIT_NODE_XFORM: lambda context, step, slots: transformed(context, step.value, slots[step.slots[0]]),
}


def transformed(context: Context, number: int, value: Value) -> Value:
    transform = context.table.transforms[number]
    hook = context.hooks.transforms.get(transform.name)
    if hook:
        result = call_hook(hook, context, value.node)
    else:
        result = plain_code.transform(context, transform.code) or context.cxx.transform(transform.code, value)
    if not isinstance(result, Value):
        raise UnknownError(result if isinstance(result, Unknown) else f"the hook for {transform.name} gave no node")
    return result


def _node_parts(
    context: Context,
    step: Step,
    root: Node,
    slots: Sequence[Value],
    chain: Value | None,
    glue: Value | None,
    memory: Sequence[MemoryOperand],
) -> tuple[tuple[str, ...], list[Value], Sequence[MemoryOperand]]:
    """The types, operands and memory operands of the instruction that a step makes."""
    types = step.types if _are_fixed(step.types) else tuple(map(context.actual_type, step.types))
    operands = [slots[slot] for slot in step.slots]
    flags = step.flags
    if not flags:
        return types, operands, ()
    if flags >= VARIADIC and step.variadic is not None:
        for operand in root.operands[step.variadic + bool(flags & CHAIN_FLAG) :]:
            if operand.type == GLUE:
                break
            operands.append(operand)
    if flags & CHAIN_FLAG:
        types += (CHAIN,)
        operands.append(chain or context.entry)
    if flags & GLUE_OUTPUT:
        types += (GLUE,)
    if flags & GLUE_INPUT and glue is not None:
        operands.append(glue)
    return types, operands, kept_memory(context, step.symbol, memory) if flags & MEMREFS else ()


@cache
def _are_fixed(types: tuple[str, ...]) -> bool:
    return all(map(is_fixed_type, types))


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
