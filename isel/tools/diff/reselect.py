"""Selects one input with two tables, and lists the nodes on which they part."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import tee

from isel.dag.nodes import Dag, Node
from isel.select import events
from isel.select.selector import Selector
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.table.model import Table

_FOLDED = "part of another node's instruction"


class Reselection(NamedTuple):
    input: str
    block: str
    node: str  # "t7: add"
    before: str  # the instruction and its operands, or why there is none
    after: str


def reselect(source: Input, request: Request, after: Table, reporter: Reporter) -> Iterator[Reselection]:
    """`request.table` is the table before."""
    # Selection changes a DAG in place, so each table reads the input for itself.
    first, second = (source._replace(chunks=chunks) for chunks in tee(source.chunks))
    old, new = Session(first, request, reporter), Session(second, request._replace(table=after), reporter)
    old_selector, new_selector = old.own_selector(), new.own_selector()
    for one, other in zip(old.dags, new.dags, strict=False):
        (was, was_whole), (now, is_whole) = _outcomes(old_selector, one), _outcomes(new_selector, other)
        for node in {**was, **now}:
            # After a failure the rest of a block is not looked at, which is no difference.
            is_compared = (was_whole or node in was) and (is_whole or node in now)
            if is_compared and not _is_same(was.get(node, _FOLDED), now.get(node, _FOLDED)):
                yield Reselection(source.name, one.title, node, was.get(node, _FOLDED), now.get(node, _FOLDED))


def _outcomes(selector: Selector, dag: Dag) -> tuple[dict[str, str], bool]:
    names = {node: f"{node.id}: {node.name}" if node.operands else node.label for node in dag.nodes}
    labels = {node: node.label for node in dag.nodes}
    found: dict[str, str] = {}

    def spelled(node: Node, depth: int = 0) -> str:
        """New nodes get their ids in turn, so they are spelled out instead."""
        if depth and (node in labels or not node.operands or depth > 8):
            return labels.get(node, node.label if not node.is_machine else node.name)
        text = f"{node.name} {', '.join(spelled(operand.node, depth + 1) for operand in node.operands)}".rstrip()
        return f"({text})" if depth else text

    def listen(event: events.Event) -> None:
        if isinstance(event, events.Selected) and event.node in names:
            found[names[event.node]] = spelled(event.result)
            labels.setdefault(event.result, labels[event.node])
        elif isinstance(event, events.NotSelected) and event.failure.node in names:
            found[names[event.failure.node]] = f"not selected ({event.failure.kind})"

    return found, not selector.select(dag, listen).failures


def _is_same(before: str, after: str) -> bool:
    """An unnamed instruction is as good as any other."""
    olds, news = before.split(), after.split()
    return len(olds) == len(news) and all(a == b or "anonymous_" in a + b for a, b in zip(olds, news, strict=True))
