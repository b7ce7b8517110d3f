"""Replays one block: the table runs on each node that LLVM gave to it, and the result is LLVM's selected DAG."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from isel.dag.dump.evidence import dag_of
from isel.dag.dump.text import DumpText
from isel.dag.nodes import Dag, Node, Origin, Value
from isel.dag.opcodes import LEFT_ALONE
from isel.select import events
from isel.select.builtin import BUILT_IN
from isel.select.events import Failure, Listener
from isel.select.matcher.checks import Checks
from isel.select.origins import REPLAYED_CHECKS, REPLAYED_INSTRUCTION, REPLAYED_OPERANDS, folded_nodes
from isel.select.replay.decode import LoggedMatch, LoggedNode, Visit
from isel.select.replay.guided import GuidedInterpreter
from isel.select.replay.made import Attribution
from isel.select.replay.view import View
from isel.select.vocabulary import Vocabulary
from isel.table.steps import NOWHERE, Op

HAND_WRITTEN: Final = "hand-written code"
GENERIC: Final = "LLVM's generic code"


class BlockReplay:
    """`run` fills `replayed`, and gives each instruction of `result` its origin."""

    def __init__(self, dump: DumpText, visits: Sequence[Visit], checks: Checks, vocabulary: Vocabulary) -> None:
        self._visits = visits
        self._checks = checks
        self._view = View(dump, [visit.node for visit in visits], vocabulary)
        self.before = self._view.dag
        self.result = self.before  # where LLVM stopped in this block, as far as it came
        self.replayed: list[events.Replayed] = []
        self._made: Attribution | None = None
        if dump.selected is not None:
            self.result = dag_of(dump.selected)
            vocabulary.adapt(self.result.nodes)
            self._made = Attribution(visits, self.result, self._view.first_new_id)
        self._helpers: set[str] = set()  # the ids of what patterns have made before their last instruction
        self._listener: Listener | None = None
        self._report: Listener = lambda event: None

    def run(self, listener: Listener | None) -> list[Failure]:
        self._listener, self._report = listener, listener or self._report
        self._checks.context.start_block(self.before)
        self._checks.start_block()
        for visit in self._visits:
            if not visit.matches:
                self._by_hand(visit.node)
            for match, made in visit.matches:  # hand-written code may give the table other nodes, and several
                if failure := self._by_table(visit.node, match, made):
                    self._report(events.NotSelected(failure))
                    return [failure]
        # Most of those that no turn made are from the target's clean-up.
        others = [node for node in self.result.nodes if node.is_machine and node.origin is None]
        _stamp(others, Origin(NOWHERE, None, HAND_WRITTEN, (), replayed=REPLAYED_INSTRUCTION))
        return []

    def _start(self, line: LoggedNode) -> Node:
        node = self._checks.context.root = self._view.put(line)
        self._report(events.NodeStarted(node))
        return node

    def _by_hand(self, line: LoggedNode) -> None:
        node = self._start(line)
        kept = self._made and self._made.kept(line)
        if node.is_machine or (node.opcode in LEFT_ALONE and (kept or not self._made or not node.operands)):
            return
        made = self._made.by_hand(line) if self._made else []
        hook = GENERIC if node.opcode in BUILT_IN else HAND_WRITTEN
        origin = Origin(NOWHERE, None, hook, ((node.id, node.name),), node.memory, REPLAYED_INSTRUCTION)
        _stamp(made, origin)
        self._report(events.Selected(node, made[0] if made else node, origin))

    def _by_table(self, line: LoggedNode, logged: LoggedMatch, lines: list[LoggedNode]) -> Failure | None:
        node = self._start(line)
        interpreter = GuidedInterpreter(self._checks, node, logged, self._listener)
        match = interpreter.run()
        self.replayed += interpreter.replayed
        if isinstance(match, Failure):
            return match._replace(reason="LLVM's log shows that no pattern matches it")
        step = match.plan[-1]
        self._report(events.Matched(node, step, match.position, tuple(match.slots)))
        name, operands, memory = node.name, node.operands, node.memory
        new_nodes = []
        for made in lines:
            new_nodes.append(self._view.put(made))
            if made is not lines[-1] or step.op is not Op.MORPH_NODE_TO:
                self._report(events.Emitted(new_nodes[-1]))
        result: Value = new_nodes[-1] if new_nodes else match.slots[step.slots[0]] if step.slots else node
        folded = folded_nodes(operands, [*new_nodes, result.node])
        covered = ((line.id, name), *((it.id, it.name) for it in folded))
        is_transformed = any(it.op is Op.EMIT_NODE_XFORM for it in match.plan)
        replayed = REPLAYED_CHECKS if interpreter.replayed else REPLAYED_OPERANDS if is_transformed else ""
        origin = Origin(step.offset, step.pattern, "", covered, memory, replayed)
        _stamp(self._lasting(lines) if self._made else new_nodes, origin)
        if self._made and lines and (own := self._made.kept(lines[-1])) and own.id in self._helpers:
            own.origin = origin  # an earlier pattern made the same instruction, but only on its way to another
        self._helpers.update(made.id for made in lines[:-1])
        self._report(events.Selected(node, result.node, origin))
        return None

    def _lasting(self, lines: list[LoggedNode]) -> list[Node]:
        assert self._made is not None
        kept = [node for line in lines if (node := self._made.kept(line)) is not None]
        return kept + [node for line in lines for node in self._made.helpers_of(line)]


def _stamp(nodes: Sequence[Node], origin: Origin) -> None:
    """LLVM keeps one of two equal instructions. It then stands for the nodes of both."""
    for node in nodes:
        node.origin = node.origin._replace(covered=node.origin.covered + origin.covered) if node.origin else origin


def take_over(dag: Dag, result: Dag) -> None:
    """Selection changes a DAG in place, so the caller's becomes the result."""
    dag.nodes, dag.root, dag.entry, dag.leaves = result.nodes, result.root, result.entry, result.leaves
    dag.next_id, dag.logged_order, dag.is_replayed = result.next_id, [], True
