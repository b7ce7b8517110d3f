"""Runs a table's predicates, transforms and complex patterns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from isel.cxx.evaluator import Evaluator
from isel.cxx.places import Operand
from isel.cxx.values import CxxValue, Unknown, truth
from isel.dag.nodes import Node, Value
from isel.dag.versions import FIRST_TO_MARK_DIVERGENCE
from isel.select.cxx.environment import Environment
from isel.select.cxx.host import LlvmHost, RecordsHost
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks

if TYPE_CHECKING:
    from isel.table.description import ComplexPattern


class CxxRunner:
    """Without a checkout. `code` is a pattern predicate's expression, or the body of a node predicate or transform."""

    host: LlvmHost

    def __init__(self, context: HookContext, hooks: Hooks) -> None:
        self.env = env = Environment(context)
        self.host = RecordsHost(env, hooks.functions)
        env.evaluator = Evaluator(self.host)
        env.scope = env.evaluator.program.scope("", "")
        env.is_divergent = self.marked_divergence

    def marked_divergence(self, node: Node) -> bool | Unknown:
        if node.is_divergent is not None or not node.operands:
            return bool(node.is_divergent)
        if node.rank >= 0 and self.env.table.llvm >= FIRST_TO_MARK_DIVERGENCE:
            return False
        return Unknown("the dump does not say which nodes are divergent")

    def evaluate(self, code: str, result: str, variables: Mapping[str, Operand] | None = None) -> CxxValue:
        return self.env.evaluator.evaluate(code, result, variables, None, self.env.scope)

    def pattern_predicate(self, code: str) -> bool | Unknown:
        return truth(self.evaluate(code, "bool"))

    def node_predicate(self, code: str, value: Value, operands: Sequence[Value] = ()) -> bool | Unknown:
        return truth(self.evaluate(code, "bool", self.host.models.arguments(value, operands)))

    def transform(self, code: str, value: Value) -> Value | Unknown:
        result = self.evaluate(code, "SDValue", self.host.models.arguments(value))
        if isinstance(made := self.host.to_python(result), Value):
            return made
        return result if isinstance(result, Unknown) else Unknown("the C++ of the transform gives no node")

    def complex_pattern(self, pattern: ComplexPattern, value: Value) -> Sequence[Value] | Unknown | None:
        return Unknown(f"the complex pattern {pattern.function}() has no hook")

    def reads(self, code: str, value: Value | None = None) -> dict[str, Any]:
        """The queries that a predicate makes of the subtarget and options, each with its plain value or `Unknown`."""
        queries: dict[str, Any] = {}

        def observe(name: str, receiver: CxxValue, arguments: Sequence[CxxValue], result: CxxValue) -> None:
            is_about_node = value is not None and receiver is self.host.models.dag
            if self.host.is_query(name, receiver, result) and not is_about_node:
                shown = ", ".join(f'"{text}"' for text in arguments if isinstance(text, str))
                queries[name.rpartition("::")[2] + (f"({shown})" if shown else "")] = self.host.to_python(result)

        self.evaluate("true", "bool")  # whatever has to be set up first is no query
        self.host.observe = observe
        try:
            self.evaluate(code, "bool", None if value is None else self.host.models.arguments(value))
        finally:
            self.host.observe = None
        return queries
