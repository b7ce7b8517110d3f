"""A DAG in Graphviz's language. Chains are dashed and glue is bold, as in LLVM's own viewer."""

from __future__ import annotations

import textwrap

from isel.dag.dump.printer import format_node
from isel.dag.nodes import Dag, Node, is_chain
from isel.support.valuetypes import GLUE

_LABEL_WIDTH = 48


def drawn_nodes(dag: Dag) -> list[Node]:
    """Operands first. A leaf is part of its user's text, unless it is an instruction with an id of its own."""
    ends = dag.entry, dag.root.node
    return [node for node in dag.live_nodes() if node.operands or node in ends or (node.is_machine and node.id)]


def format_graphviz(dag: Dag) -> str:
    numbers = {node: number for number, node in enumerate(drawn_nodes(dag))}
    title = _quoted([f"{dag.stage} {dag.title}".strip()])
    lines = ["digraph {", f"  label={title}; labelloc=t;", '  node [shape=box, fontname="monospace"];']
    for node, number in numbers.items():
        lines.append(f"  n{number} [label={_quoted(textwrap.wrap(format_node(node), _LABEL_WIDTH))}];")
        for operand in node.operands:
            if operand.node in numbers:
                style = "bold" if operand.type == GLUE else "dashed" if is_chain(operand) else "solid"
                lines.append(f"  n{numbers[operand.node]} -> n{number} [style={style}];")
    return "\n".join([*lines, "}\n"])


def _quoted(lines: list[str]) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'
