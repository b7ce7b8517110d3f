"""What a run of the table gathers on its way, and hands to the builder."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from isel.cxx.values import Unknown
from isel.dag.memory import MemoryOperand
from isel.dag.nodes import Node, Value
from isel.select.matcher.checks import Answer, placeholder
from isel.table.steps import FINISHING, NOWHERE, Op, Step, UnhandledStepError

NOT_BUILT = placeholder()
_CAPTURE_GLUE_INPUT = Op.CAPTURE_GLUE_INPUT  # looking up a member of an enumeration is slow


class Match:
    """Once it has a `position`, a pattern that fits. Nothing has been built for it yet."""

    position = NOWHERE  # of the finishing step
    plan: tuple[Step, ...] = ()  # the steps that build the result, the finishing one last
    slots: Sequence[Value] = ()  # those that the plan fills hold NOT_BUILT
    memory: tuple[MemoryOperand, ...] = ()  # what the matched loads and stores access
    glue: Value | None = None  # ties the result to the node that must come right before it
    chained: tuple[Value, ...] = ()  # the matched nodes that have chains
    chains: Sequence[Value] | None = None  # what those wait for; None if the pattern has no chain
    doubts: tuple[Unknown, ...] = ()  # the unknown checks that were taken to hold

    def copy(self) -> Match:
        twin = Match()
        vars(twin).update(vars(self))
        return twin

    def take_from(self, node: Node, step: Step) -> Answer:
        """Run a step that keeps something of a node, other than a value for a slot."""
        if step.op is _CAPTURE_GLUE_INPUT:
            self.glue = node.glue or self.glue
        elif step.op is Op.RECORD_MEMREF:
            self.memory += node.memory_operands[:1]
        elif step.op is not Op.CAPTURE_DEACTIVATION_SYMBOL:
            raise UnhandledStepError(step)
        elif any(operand.node.opcode == "ISD::DEACTIVATION_SYMBOL" for operand in node.operands):
            return Unknown("deactivation symbols are not modelled")
        return True

    def outcome(self) -> Hashable:
        """Equal for two matches that would build the same thing."""
        names: list[Hashable] = list(self.slots)
        effects: list[Hashable] = [self.memory, self.glue, self.chained]
        numbers: dict[Hashable, int] = {}
        for step in self.plan:
            name = step.op, step.symbol, step.value, step.types, step.flags, tuple(names[slot] for slot in step.slots)
            if step.op is Op.EMIT_COPY_TO_REG or step.op in FINISHING:
                effects.append(name)
                continue
            number = numbers.setdefault(name, len(numbers))
            for result in range(len(step.types) if step.op is Op.EMIT_NODE else 1):
                names[step.recorded + result] = number, result
        return tuple(effects), tuple(numbers)
