"""Prints nodes and DAGs as LLVM does."""

from __future__ import annotations

from functools import lru_cache

from isel.dag.nodes import UNKNOWN, Dag, Node, Value
from isel.support.valuetypes import to_dump

# LLVM indents without limit, which makes the text of a long chain quadratic in its length.
_DEEPEST = 100
_INDENTS = tuple("  " * depth for depth in range(_DEEPEST + 1))


@lru_cache(maxsize=1024)
def _types_text(types: tuple[str, ...]) -> str:
    return ",".join(map(to_dump, types))


def format_node(node: Node) -> str:
    """`t7: i32 = add nsw t2, Constant:i32<4>`. An inline leaf that has no id is printed without one."""
    flags = "".join(f" {flag}" for flag in node.flags)
    text = f"{_types_text(node.types)} = {node.name}{flags}{node.details}{' # D:1' if node.is_divergent else ''}"
    if node.operands:
        text += " " + ", ".join([operand.label for operand in node.operands])
    if node.source:
        text += f", {node.source}"
    return f"{node.id}: {text}" if node.id else text


def format_dag(dag: Dag, stage: str = "Selected") -> str:
    """A section of a log, which ends with two blank lines. A node with one use stands above its user, indented."""
    root = dag.root.node
    pending, nested, count = _layout(dag)
    # Written backwards, so that a user comes before its operands and no recursion is needed.
    lines = ["\n\n"]
    while pending:
        node, depth = pending.pop()
        labels = []
        for operand in node.operands:
            labels.append(operand.label)
            if operand in nested:
                pending.append((operand.node, depth + 1 if depth < _DEEPEST else depth))
        if labels and not node.is_divergent and not node.source:  # nearly every line, so spare it the call
            name = f"{node.name} {' '.join(node.flags)}" if node.flags else node.name
            operands = ", ".join(labels)
            lines.append(f"{_INDENTS[depth]}{node.id}: {_types_text(node.types)} = {name}{node.details} {operands}")
        else:
            lines.append(_INDENTS[depth] + format_node(node))
    if not root.id:
        lines[1] = f"  t{dag.next_id}: {lines[1].lstrip()}"
    lines += [f"SelectionDAG has {count} nodes:", f"{stage} selection DAG: {dag.title}".rstrip()]
    return "\n".join(reversed(lines)) + (_replay_line(dag) if dag.is_replayed else "")


def _replay_line(dag: Dag) -> str:
    """It starts as LLVM's own lines between dumps do, so that readers of logs pass over it."""
    ids = [node.id or node.label for node in dag.live_nodes() if node.origin and node.origin.replayed]
    settled = f"; isel alone could not settle {', '.join(ids)}" if ids else ""
    return f"===== That DAG is from LLVM's log{settled}\n\n"


def _layout(dag: Dag) -> tuple[list[tuple[Node, int]], set[Value], int]:
    """The nodes of the outermost level with their depth, the only use of each other node, and the number of nodes."""
    root = dag.root.node
    outermost, nested, leaves = [], set[Value](), set()
    for node in dag.nodes:
        if not node.operands:
            if (node.uses or node.total_uses) and node.opcode != UNKNOWN and node is not root:
                leaves.add(node.label)
                if node.label == node.id:
                    outermost.append((node, 1))
        elif not node.is_dead and node is not root:
            uses = node.uses
            used: Value = node
            for result in node.other_results:
                if result.uses:
                    uses, used = uses + result.uses, result
            if uses == 1:
                nested.add(used)
            else:
                outermost.append((node, 1))
    count = len(leaves) + len(nested) + len([node for node, _ in outermost if node.operands]) + 1
    return [*outermost, (root, 1)], nested, count
