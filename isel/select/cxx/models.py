"""All that isel models of LLVM's DAG, by name, on top of `isel.cxx.library`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from isel.cxx.kinds import Kind
from isel.cxx.library.alignment import Align, Size
from isel.cxx.library.containers import Vector
from isel.cxx.library.floats import APFloat
from isel.cxx.library.integers import APInt
from isel.cxx.library.standard import Option, StandardHost
from isel.cxx.places import Operand
from isel.cxx.values import I64, CxxValue, Object, Unknown
from isel.dag.nodes import CONSTANTS, Value
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.dag import Graph
from isel.select.cxx.graph.leaves import CONDITIONS, LEAF_CLASSES, LEAF_FUNCTIONS
from isel.select.cxx.graph.memory import MEMORY_CLASSES, ORDERING_FUNCTIONS
from isel.select.cxx.graph.node_list import NODE_ITERATOR_METHODS
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, node_kinds
from isel.select.cxx.graph.queries import NODE_FUNCTIONS
from isel.select.cxx.graph.types import INVALID, TYPE_FUNCTIONS, TYPE_KINDS, ValueType
from isel.select.cxx.target.function import MachineFunction, Module

NodePointer.by_class |= {**LEAF_CLASSES, **MEMORY_CLASSES}
NodePointer.by_class["SDNode"] = {**NodePointer.by_class["SDNode"], **NODE_ITERATOR_METHODS}
_FUNCTIONS = {**NODE_FUNCTIONS, **TYPE_FUNCTIONS, **LEAF_FUNCTIONS}


class Models(StandardHost):
    def __init__(self, env: Environment) -> None:
        super().__init__(env.context.settings.options)
        self.env = env
        self.dag = Graph(env)
        self.function_of_block = MachineFunction(env)
        env.module = Module(env)
        self._kinds = {**node_kinds(env), **TYPE_KINDS}

    def constant(self, name: str) -> Any:
        space, _, last = name.rpartition("::")
        if space in ("MVT", "MVT::SimpleValueType") and (last == INVALID or not re.fullmatch(r"[A-Z_]+|get.*", last)):
            return ValueType(last)
        if space in ("ISD", "ISD::CondCode") and f"ISD::{last}" in CONDITIONS:
            return CONDITIONS[f"ISD::{last}"]
        if space == "Intrinsic" and last in self._intrinsics:
            return self._intrinsics[last]
        return super().constant(name)

    @cached_property
    def _intrinsics(self) -> Mapping[str, int]:
        numbers = self.env.table.intrinsic_numbers
        return {name[5:].replace(".", "_"): number for name, number in numbers.items()} | {"not_intrinsic": 0}

    def function(self, name: str) -> Callable[..., Any] | None:
        if name in ORDERING_FUNCTIONS:
            return lambda ordering: ORDERING_FUNCTIONS[name](self.env, ordering)
        return _FUNCTIONS.get(name) or super().function(name)

    def kind(self, name: str, template: Sequence[CxxValue]) -> Kind | None:
        return self._kinds.get(name) or super().kind(name, template)

    def arguments(self, value: Value, operands: Sequence[Value] = ()) -> dict[str, Operand]:
        """The variables that LLVM's versions give to a node predicate or a transform."""
        node = value.node
        pointer, result = NodePointer(self.env, node), NodeValue(self.env, node, value.result)
        variables: dict[str, Operand] = {"N": pointer, "Node": pointer, "Op": result, "V": result}
        if operands:
            variables["Operands"] = Vector(list(map(self.dag.value, operands)))
        if node.opcode in CONSTANTS and isinstance(node.value, int):
            variables["Imm"] = I64.of(node.value)
        return variables

    def to_python(self, value: Object) -> Any:
        if isinstance(value, (NodePointer, ValueType)):
            return value.held if isinstance(value, NodePointer) else value.name
        if isinstance(value, (APInt, APFloat, Align, Size, Option)) or (isinstance(value, NodeValue) and value.held):
            return value.value
        return Unknown("a hook cannot be given this C++ object")
