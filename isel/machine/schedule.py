"""The order of a block's instructions.

Side effects come in chain order, and each value just before its first use. Glued nodes stay together, and the
terminators end the block. The time is linear in the size of the DAG.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from isel.dag.nodes import Dag, Node, is_chain
from isel.support.diagnostics import IselError


def schedule(dag: Dag, is_terminator: Callable[[Node], bool]) -> list[Node]:
    """Every node that the root depends on, apart from leaves that are no instructions."""
    run_of = _glued_runs([node for node in dag.live_nodes() if _takes_a_place(node) or node is dag.root.node])
    body: list[Node] = []
    ending: list[Node] = []
    is_late: dict[Node, bool | None] = {}  # by the head of a run; None while the run's operands are being placed

    def needs(run: list[Node]) -> Iterator[list[Node]]:
        operands = [operand for node in run for operand in node.operands if run_of.get(operand.node, run) is not run]
        # Results for other blocks come last, so that none is computed before an effect that the source has first.
        chains = sorted(filter(is_chain, operands), key=lambda chain: chain.node.opcode == "ISD::CopyToReg")
        yield from (run_of[chain.node] for chain in chains)
        yield from (run_of[operand.node] for operand in operands)

    first = run_of[dag.root.node]
    is_late[first[0]] = None
    stack = [(first, needs(first))]
    while stack:
        run, pending = stack[-1]
        for needed in pending:
            if needed[0] not in is_late:
                is_late[needed[0]] = None
                stack.append((needed, needs(needed)))
                break
            if is_late[needed[0]] is None:
                raise _cycle(dag, needed[0])
        else:
            stack.pop()
            late = any(map(is_terminator, run)) or (bool(ending) and any(is_late[other[0]] for other in needs(run)))
            is_late[run[0]] = late
            (ending if late else body).extend(run)
    return _checked(dag, body + ending)


def _takes_a_place(node: Node) -> bool:
    return node.is_machine or bool(node.operands)


def _glued_runs(nodes: list[Node]) -> dict[Node, list[Node]]:
    """`nodes` has operands before users, so each node joins the end of its glue's run."""
    run_of: dict[Node, list[Node]] = {}
    for node in nodes:
        glue = node.glue
        run = run_of.get(glue.node) if glue is not None else None
        if run is None or glue is None or run[-1] is not glue.node:
            run = []
        run.append(node)
        run_of[node] = run
    return run_of


def _checked(dag: Dag, order: list[Node]) -> list[Node]:
    """A cycle within one run is the only kind that the search does not meet."""
    waiting = set(order)
    for node in order:
        if any(operand.node in waiting for operand in node.operands):
            raise _cycle(dag, node)
        waiting.remove(node)
    return order


def _cycle(dag: Dag, node: Node) -> IselError:
    where = f" in {dag.title}" if dag.title else ""
    message = f"the DAG{where} has a cycle: {node.id} ({node.name}), or a node glued to it, depends on its own result"
    return IselError(message, dag.location)
