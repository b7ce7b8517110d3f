"""Which nodes are divergent, where a dump does not say: in LLVM 15 and older, and for the nodes that the C++ makes."""

from __future__ import annotations

from collections.abc import Callable

from isel.cxx.arithmetic import negation
from isel.cxx.places import value_of
from isel.cxx.values import Unknown, UnknownError, truth
from isel.dag.nodes import Node
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer
from isel.support.valuetypes import CHAIN

_Answer = bool | Unknown
_NOT_MODELLED = Unknown("isel does not run LLVM's divergence analysis")


class Divergence:
    """The target says which nodes are sources of it and which never have it. Others take it from their operands."""

    def __init__(self, env: Environment, marked: Callable[[Node], _Answer]) -> None:
        self._env = env
        self._marked = marked
        self._known: dict[Node, _Answer] = {}

    def start_block(self) -> None:
        """Before anything changes. A register carries the divergence of what is copied to it into later blocks."""
        context = self._env.context
        self._known.clear()
        if self._has_sources():
            registers = context.function_state.setdefault(Divergence, {})
            for node in context.dag.nodes:
                self.of(node)
                if node.opcode == "ISD::CopyToReg" and len(node.operands) > 2:
                    registers[node.operands[1].node.value] = self.of(node.operands[2].node)

    def _has_sources(self) -> bool:
        program = self._env.evaluator.program
        return any(map(program.is_own, program.entries("isSDNodeSourceOfDivergence")))

    def of(self, node: Node) -> _Answer:
        if node not in self._known:
            marked = self._marked(node)
            self._known[node] = self._derived(node) if isinstance(marked, Unknown) else marked
        return self._known[node]

    def _derived(self, node: Node) -> _Answer:
        if not self._has_sources():
            return False
        if node.opcode == "ISD::CopyFromReg" and str(register := node.operands[1].node.value).startswith("%"):
            unknown = Unknown(f"the dump does not say whether {register} is divergent")
            return self._env.context.function_state.get(Divergence, {}).get(register, unknown)  # type: ignore[no-any-return]
        may_be = negation(self._ask("isSDNodeAlwaysUniform", node))
        causes = [self.of(operand.node) for operand in node.operands if operand.type != CHAIN]
        if may_be is not False and not any(cause is True for cause in causes):
            causes.append(self._ask("isSDNodeSourceOfDivergence", node, _NOT_MODELLED, _NOT_MODELLED))
        if may_be is False or all(cause is False for cause in causes):
            return False
        return may_be if any(cause is True for cause in causes) else next(it for it in causes if it is not False)

    def _ask(self, method: str, node: Node, *more: Unknown) -> _Answer:
        env = self._env
        try:
            return truth(
                env.evaluator.run(lambda: value_of(env.call(env.lowering, method, NodePointer(env, node), *more)))
            )
        except UnknownError as fault:
            return fault.unknown
