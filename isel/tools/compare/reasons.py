"""Why one side has an instruction that the other lacks.

Its node is selected again with the other side's settings. If that gives another instruction, a check of the pattern or
hand-written code made the difference. If it gives the same, the other side never had such a node.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags
from isel.dag.nodes import CONSTANTS, Dag, Node
from isel.machine.code import Code, Statement
from isel.select import events
from isel.select.selector import Selector
from isel.session.blocks import BEFORE_SELECTION
from isel.session.session import Session
from isel.table.pattern_text import PatternText, describe
from isel.table.rules import rule_at
from isel.tools.explain.explanation import FAILS
from isel.tools.explain.rows import lined_up
from isel.tools.fit.compare import Comparer

PREDICATE = "predicate"  # a check of its pattern fails on the other side
OUTRANKED = "outranked"  # its pattern still fits there, and another comes first
OPERAND = "operand"  # the same pattern or hook, which spells the instruction by the settings
EARLIER = "before-selection"  # the other side's DAG has no such node
WRITTEN = "inline-assembly"
UNKNOWN = "unknown"


class Reason(NamedTuple):
    kind: str
    text: str
    pattern: PatternText | None = None
    hook: str = ""


class _Block(NamedTuple):
    text: str
    llvm_versions: range
    has_exact_floats: bool
    opt_level: int | None


class Side:
    """One input, selected."""

    def __init__(self, name: str, session: Session) -> None:
        self.name = name
        self.session = session
        self.codes: dict[str, Code] = {}
        self._blocks: dict[tuple[str, int], _Block] = {}
        self._reasons: dict[Hashable, Reason] = {}
        self._selector: Selector | None = None

    @property
    def selector(self) -> Selector:
        self._selector = self._selector or self.session.own_selector()
        return self._selector

    def remember(self, dag: Dag) -> Dag:
        """Before selection, which changes it."""
        block = _Block(
            format_dag(dag, dag.stage or BEFORE_SELECTION), dag.llvm_versions, dag.has_exact_floats, dag.opt_level
        )
        self._blocks[dag.function, dag.block_number or 0] = block
        return dag

    def reason_for(self, statement: Statement, function: str, other: Side) -> Reason:
        origin = statement.instruction.origin
        if statement.is_inline_assembly or origin is None:
            return Reason(WRITTEN, "inline assembly") if statement.is_inline_assembly else Reason(UNKNOWN, "")
        key = function, statement.mnemonic, origin.pattern, origin.hook, statement.operation
        if key not in self._reasons:
            pattern = None if origin.pattern is None else describe(self.session.table, origin.pattern)
            kind, text = self._cause(statement, self._blocks[function, statement.block], other)
            self._reasons[key] = Reason(kind, text, pattern, origin.hook)
        return self._reasons[key]

    def _cause(self, statement: Statement, block: _Block, other: Side) -> tuple[str, str]:
        origin = statement.instruction.origin
        assert origin is not None
        id, operation = origin.covered[0]
        ours, theirs = (side._try(block, id, origin.offset) for side in (self, other))
        if ours.instruction == theirs.instruction or not (ours.instruction or theirs.instruction):
            return EARLIER, f"the DAG of {other.name} has no such {operation}"
        if other.session.table.name != self.session.table.name:
            return (
                UNKNOWN,
                f"{other.session.table.name} selects {theirs.instruction[0] if theirs.instruction else 'nothing'}",
            )
        if theirs.objection:
            return PREDICATE, f"{theirs.objection} for {other.name}"
        if not theirs.instruction:
            return UNKNOWN, f"{other.name} does not select this {operation}"
        if origin.pattern is not None and theirs.pattern != origin.pattern:
            return OUTRANKED, f"for {other.name} a pattern that ranks higher fits"
        return OPERAND, "its form depends on the settings"

    def _try(self, block: _Block, id: str, offset: int) -> _Trial:
        """Select one node of a fresh copy of the block, and hold the pattern that ends at `offset` against it."""
        dag, selector = next(parse_dags(block.text)), self.selector
        _, dag.llvm_versions, dag.has_exact_floats, dag.opt_level = block
        trial = _Trial()

        def listen(event: events.Event) -> None:
            if isinstance(event, events.NodeStarted) and offset >= 0:
                trial.objection = _objection(selector, event.node, offset)
            elif isinstance(event, events.Selected):
                constants = (each.node.value for each in event.result.operands if each.node.opcode in CONSTANTS)
                trial.instruction, trial.pattern = (event.result.name, *constants), event.origin.pattern

        if node := dag.find(id):
            selector.select_node(dag, node, listen)
        return trial


class _Trial:
    instruction: tuple[object, ...] = ()  # its name and its immediates; empty if the node was not selected
    pattern: int | None = None
    objection: str = ""


def _objection(selector: Selector, node: Node, offset: int) -> str:
    context = selector.context
    if (rule := rule_at(context.table, offset)) is None:
        return ""
    context.root = node
    comparer = Comparer(context, node)
    row = next((row for row in lined_up(comparer, comparer.compare(rule)).rows if row.mark == FAILS), None)
    return f"needs {row.wanted}; {row.found}" if row else ""
