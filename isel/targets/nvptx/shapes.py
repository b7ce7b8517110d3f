"""Checked access to the parts of a node, which may have been typed by hand or cut from a paste."""

from __future__ import annotations

from collections.abc import Sequence

from isel.dag.memory import MemoryOperand
from isel.dag.nodes import CONSTANTS, UNKNOWN, Node, Value
from isel.select.hooks import Refused, Undecided
from isel.targets.nvptx.subtarget import GENERIC


def operands_of(node: Node, count: int, layout: str) -> Sequence[Value]:
    """The operands, of which there must be at least `count`. `layout` says in words what they are."""
    if len(node.operands) < count:
        raise Refused(f"{node.name} takes {layout}, and this one has {len(node.operands)} operands")
    return node.operands


def known(value: Value, role: str) -> Node:
    """The node of an operand that selection has to look into."""
    if value.node.opcode == UNKNOWN:
        raise Undecided(f"{role}, {value.label}, is not defined in the input")
    return value.node


def constant_in(value: Value, role: str) -> int:
    node = value.node
    if node.opcode not in CONSTANTS:
        known(value, role)
        raise Refused(f"{role} must be a constant")
    number: int = node.value
    return number


def lane_of(node: Node) -> int | None:
    """Which lane of a pair the node extracts, if that is what it does."""
    if node.opcode != "ISD::EXTRACT_VECTOR_ELT" or len(node.operands) != 2:
        return None
    index = node.operands[1].node
    return index.value if index.opcode in CONSTANTS and index.value in (0, 1) else None


def cast_parts(node: Node) -> tuple[Value, int, int]:
    """The pointer of an addrspacecast, and the spaces from and to which it is cast. One of them is the generic one."""
    pointer = operands_of(node, 1, "a pointer")[0]
    if node.value is None:
        raise Undecided("addrspacecast is written without its spaces, such as [1 -> 0]")
    source, result = node.value
    if GENERIC not in (source, result):
        raise Refused(f"a cast must be to or from the generic space, and this one is from {source} to {result}")
    return pointer, source, result


def memory_of(node: Node) -> MemoryOperand:
    if not node.memory_operands:
        raise Undecided(f"{node.name} is written without its memory operand, such as <(load 4 from %ir.p)>")
    return node.memory_operands[0]


def bits_of(node: Node) -> int:
    """The size of the node's access."""
    bits = memory_of(node).bits
    if bits is None:
        raise Undecided(f"the size of the access of {node.name} is not printed")
    return bits
