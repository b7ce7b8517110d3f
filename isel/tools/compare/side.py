"""One side of a comparison, which can also select the other side's nodes with its own settings."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags
from isel.dag.nodes import CONSTANTS, Dag, Node
from isel.machine.code import Code
from isel.select import events
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.session.blocks import BEFORE_SELECTION
from isel.session.session import Session
from isel.support.diagnostics import Reporter
from isel.support.tuples import NamedTuple
from isel.table.rules import rule_at
from isel.tools.explain.explanation import FAILS, Row
from isel.tools.explain.rows import lined_up
from isel.tools.fit.compare import Comparer


class Block(NamedTuple):
    """As it was before selection."""

    text: str
    llvm_versions: range
    has_exact_floats: bool
    opt_level: int | None

    def fresh(self) -> Dag:
        dag = next(parse_dags(self.text))
        _, dag.llvm_versions, dag.has_exact_floats, dag.opt_level = self
        return dag


@dataclass
class Trial:
    """What became of one node that was selected alone."""

    instruction: tuple[object, ...] = ()  # its name and its immediates; empty if there is none
    is_refused: bool = False  # as opposed to undecided
    objection: Row | None = None  # the first check that fails, of the pattern that was asked about
    answers: dict[str, bool | int] = field(default_factory=dict)  # what the back end's C++ was asked on the way


class Side:
    def __init__(self, name: str, session: Session) -> None:
        self.name = name
        self.session = session
        self.codes: dict[str, Code] = {}
        self.blocks: dict[tuple[str, int], Block] = {}  # by function and number
        self._users: dict[Block, dict[str, str]] = {}

    def remember(self, dag: Dag) -> Dag:
        text = format_dag(dag, dag.stage or BEFORE_SELECTION)
        block = Block(text, dag.llvm_versions, dag.has_exact_floats, dag.opt_level)
        self.blocks[dag.function, dag.block_number or 0] = block
        return dag

    def select_alone(self, block: Block, root: tuple[str, str], pattern: int | None) -> Trial:
        """`root` is the node's id and name. A leaf has no id in a dump, so one of that name stands for it."""
        trial = Trial()
        hooks = Hooks(self._selector.context.hooks)
        hooks.functions = {name: _noting(trial.answers, name, hook) for name, hook in hooks.functions.items()}
        # A selector remembers its answers, so only a new one asks again.
        selector = Selector(self._selector.context.table, self.session.settings, hooks, Reporter())

        def listen(event: events.Event) -> None:
            if isinstance(event, events.NodeStarted) and pattern is not None:
                trial.objection = _objection(selector, event.node, pattern)
            elif isinstance(event, events.Selected):
                immediates = (each.node.value for each in event.result.operands if each.node.opcode in CONSTANTS)
                trial.instruction = event.result.name, *immediates
            elif isinstance(event, events.NotSelected):
                trial.is_refused = event.failure.is_sure

        dag = block.fresh()
        leaves = (leaf for leaf in dag.leaves.values() if leaf.name == root[1])
        if node := (root[0] and dag.find(root[0])) or next(leaves, None):
            selector.select_node(dag, node, listen)
        return trial

    def absorbing(self, block: Block, id: str) -> str:
        """The instruction that the node becomes a part of when the whole block is selected, if any."""
        if block not in self._users:
            nodes = self._selector.select(block.fresh()).dag.live_nodes()
            origins = [(node.name, node.origin.covered) for node in nodes if node.origin and node.origin.covered]
            roots = {covered[0][0] for _, covered in origins}
            self._users[block] = {id: name for name, covered in origins for id, _ in covered if id not in roots}
        return self._users[block].get(id, "")

    @cached_property
    def _selector(self) -> Selector:
        return self.session.own_selector(self.session.table.llvm_layout)


def _noting(answers: dict[str, bool | int], name: str, hook: Callable[..., Any]) -> Callable[..., Any]:
    def noted(*arguments: Any) -> Any:
        answer = hook(*arguments)
        if isinstance(answer, int):
            answers[name] = answer
        return answer

    return noted


def _objection(selector: Selector, node: Node, pattern: int) -> Row | None:
    context, table = selector.context, selector.context.table
    offsets = (
        offset for offset, its in zip(table.finish_offsets, table.finish_patterns, strict=True) if its == pattern
    )
    if (rule := rule_at(table, next(offsets, -1))) is None:
        return None
    context.root = node
    comparer = Comparer(context, node)
    return next((row for row in lined_up(comparer, comparer.compare(rule)).rows if row.mark == FAILS), None)
