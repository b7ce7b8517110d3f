"""Texture and surface reads as LLVM 10 to 14 select them by hand. An instruction's name follows from its node's."""

from __future__ import annotations

import re

from isel.dag.nodes import Node
from isel.select.context import Context
from isel.select.hooks import Hooks, Refused
from isel.targets.nvptx.shapes import known, operands_of

hooks = Hooks()

_GEOMETRY = r"(?P<geometry>[123]D|Cube)(?P<array>Array)?"
_TEXTURE = rf"(Tex|Tld4)(Unified)?([RGBA])?{_GEOMETRY}(Float|[SU]32|[SU]64)(Float|S32)(Level|Grad)?"
_SURFACE = rf"(Suld){_GEOMETRY}((?:V[24])?I(?:8|16|32|64))(Clamp|Trap|Zero)"
_RESPELLED = {"Float": "F32", "S64": "S32", "U64": "U32"}  # the nodes of tld4 say 64 for results of 32 bits


@hooks.select("NVPTXISD::Tex*", "NVPTXISD::Tld4*", "NVPTXISD::Suld*")
def select_image_read(context: Context, node: Node) -> Node | None:
    name = node.opcode.removeprefix("NVPTXISD::")
    is_surface = name.startswith("Suld")
    found = re.fullmatch(_SURFACE if is_surface else _TEXTURE, name)
    if found is None:
        return None
    chain, *operands = operands_of(node, 3, "a chain, a handle and coordinates")
    words = [_RESPELLED.get(word, word.upper()) for word in found.groups() if word]
    if context.table.llvm >= 14:
        words.append("R" if is_surface or "UNIFIED" in words else "RR")  # each handle is in a register
    return context.morph(node, "NVPTX::" + "_".join(words), node.types, (*operands, chain))


@hooks.select("llvm.nvvm.texsurf.handle.internal")
def select_handle(context: Context, node: Node) -> Node:
    address = known(operands_of(node, 2, "its number and a global")[1], "the texture or surface")
    if not address.operands:
        raise Refused("a handle can only be taken of a global variable")
    return context.morph(node, "NVPTX::texsurf_handles", node.types, address.operands[:1])
