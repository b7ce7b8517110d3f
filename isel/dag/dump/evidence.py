"""Puts into a DAG what the rest of a whole log settles: the numbers of branch targets, and the bits of floats."""

from __future__ import annotations

from isel.dag.dump.function_log import FunctionLog
from isel.dag.dump.linker import link
from isel.dag.dump.text import DumpText
from isel.dag.machine_code import LoggedBlock
from isel.dag.nodes import FLOAT_CONSTANTS, Dag, block_details


def dag_of(dump: DumpText) -> Dag:
    dag = link(dump)
    add_evidence(dag, dump)
    return dag


def add_evidence(dag: Dag, dump: DumpText) -> None:
    function = dump.function
    if function is None or not function.is_whole:
        return
    if dump.matching:
        dag.dump = dump
    block = function.code.blocks.get(dag.block_number or 0) if function.code else None
    if dump.stage not in ("Optimized legalized", "Selected"):  # earlier ones have other branches and constants
        block = None
    if block is not None:
        dag.machine_code = function.code
    _number_blocks(dag, function, block)
    if block is not None and any(leaf.opcode in FLOAT_CONSTANTS for leaf in dag.leaves.values()):
        from isel.dag.dump.exact_floats import make_floats_exact

        make_floats_exact(dag, dump.selected, block)


def _number_blocks(dag: Dag, function: FunctionLog, block: LoggedBlock | None) -> None:
    """A dump gives a block's address. The machine code names the same blocks by number, in the same order."""
    leaves = [leaf for leaf in dag.leaves.values() if leaf.opcode == "ISD::BasicBlock"]
    if not leaves:
        return
    branches = sorted({user for leaf in leaves for user in leaf.user_log}, key=lambda node: node.rank)
    targets = [
        operand.node for node in branches for operand in node.operands if operand.node.opcode == "ISD::BasicBlock"
    ]
    numbers = block.branch_targets if block else []
    pairs = set(zip(targets, numbers, strict=True)) if len(targets) == len(numbers) else set()
    known = dict(pairs) if len(pairs) == len(set(targets)) == len(set(numbers)) else {}
    for leaf in leaves:
        if leaf in known:
            dag.respell(leaf, block_details(leaf.value, known[leaf]))
        elif leaf.block_number is None:
            count = function.addresses.setdefault(leaf.details, len(function.addresses) + 1)
            dag.respell(leaf, f"<{leaf.value} {count:#x}>")
