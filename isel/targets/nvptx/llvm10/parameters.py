"""Arguments and return values as LLVM 10 to 14 select them by hand."""

from __future__ import annotations

from isel.dag.nodes import Node, Value
from isel.select.context import Context
from isel.select.hooks import Hooks
from isel.support.valuetypes import shape
from isel.targets.nvptx.llvm10.memory import element_name, lanes_of
from isel.targets.nvptx.shapes import bits_of, constant_in, known, operands_of

hooks = Hooks()

_WIDTHS = ("", "V2", "V4")


def _instruction(context: Context, family: str, node: Node, register: str) -> str:
    """The memory operand of these nodes has the size of one lane."""
    kind = node.opcode, register, node.details
    instruction: str | None = context.state.get(kind)
    if instruction is None:
        lanes = lanes_of(node)
        in_memory = f"i{bits_of(node)}" if shape(register).is_integer else register
        width = f"V{lanes}" if lanes > 1 else ""
        instruction = context.state[kind] = f"NVPTX::{family}{width}{element_name(node, in_memory, lanes).capitalize()}"
    return instruction


def _immediate(context: Context, value: Value, role: str) -> Value:
    return context.constant(constant_in(value, role))


@hooks.select(*(f"NVPTXISD::LoadParam{width}" for width in _WIDTHS))
def select_call_result(context: Context, node: Node) -> Node:
    chain, _, offset, glue = operands_of(node, 4, "a chain, a number, an offset and glue")[:4]
    operands = (_immediate(context, offset, "the offset"), chain, glue)
    return context.morph(node, _instruction(context, "LoadParamMem", node, node.type), node.types, operands)


@hooks.select(*(f"NVPTXISD::StoreParam{width}" for width in _WIDTHS))
def select_argument(context: Context, node: Node) -> Node:
    layout = "a chain, the argument's number, an offset, what to store and glue"
    chain, number, offset, *values, glue = operands_of(node, lanes_of(node) + 4, layout)
    known(values[0], "the argument")
    place = (_immediate(context, number, "the argument's number"), _immediate(context, offset, "the offset"))
    instruction = _instruction(context, "StoreParam", node, values[0].type)
    return context.morph(node, instruction, node.types, (*values, *place, chain, glue), node.memory_operands)


@hooks.select(*(f"NVPTXISD::StoreRetval{width}" for width in _WIDTHS))
def select_return_value(context: Context, node: Node) -> Node:
    chain, offset, *values = operands_of(node, lanes_of(node) + 2, "a chain, an offset and what to return")
    known(values[0], "the value to return")
    operands = (*values, _immediate(context, offset, "the offset"), chain)
    instruction = _instruction(context, "StoreRetval", node, values[0].type)
    return context.morph(node, instruction, node.types, operands, node.memory_operands)
