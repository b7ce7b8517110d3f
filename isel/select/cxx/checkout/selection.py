"""SelectionDAGISel, the base of the class that holds a target's hand-written selection."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from isel.cxx.kinds import Kind, ModelKind
from isel.cxx.modelled import Functions, Model, effect, lenient, spelled
from isel.cxx.places import Cell, Operand, Place, value_of
from isel.cxx.run.classes import Instance
from isel.cxx.values import AbortError, CxxValue, Object, StuckError, Unknown, UnknownError, boolean, instance, integer
from isel.dag.nodes import Node
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.dag import Graph, changing
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, dag_value, pointer_of
from isel.select.cxx.graph.queries import is_or_of_frame_index
from isel.select.cxx.target.function import MachineFunction
from isel.select.cxx.target.machine import assign_fields
from isel.select.events import TableError
from isel.select.reach import is_used_by_another_path


class Entered(AbortError):
    """The target's `runOnMachineFunction` has come to LLVM's, which is where selection happens."""

    def __init__(self, selector: Instance) -> None:
        super().__init__("", is_reported=True)
        self.selector = selector


class Handle(Object):
    """A HandleSDNode follows its value through replacements.

    LLVM's is also a use of the value, which no target's code counts on, except to keep the value alive.
    """

    def __init__(self, dag: Graph, value: CxxValue) -> None:
        self._dag = dag
        self._value = instance(value, NodeValue)
        self._start = len(dag.replaced)

    def value(self) -> CxxValue:
        value = self._value.value
        for old, new in self._dag.replaced[self._start :]:
            value = new if value is old else value
        return (
            Unknown("a HandleSDNode holds a node that has been merged")
            if value.node.is_dead
            else self._dag.value(value)
        )


Handle.methods = {"getValue": Handle.value}


class SelectorBase:
    def __init__(self, env: Environment, dag: Graph) -> None:
        self._env = env
        self._dag = dag
        self.select_by_table: Callable[[Node], None] | None = None
        self.kinds: Mapping[str, Kind] = {
            "HandleSDNode": ModelKind("HandleSDNode", Handle, lambda value: Handle(dag, value))
        }
        self.functions = self._static_methods()
        self.functions |= {f"SelectionDAGISel::{name}": model for name, model in self.functions.items()}
        env.settle = self.settle

    @cached_property
    def pending(self) -> Cell:
        """The node that `SelectCode` was last called on, until the C++ next looks at the DAG.

        Mostly it never does. The table then runs once, after every way through the C++ has agreed that it is to.
        """
        cell = Cell(self._env.evaluator.machine.store, None)
        cell.born = 0
        return cell

    def settle(self) -> None:
        waiting = self.pending.value
        if waiting is not None:
            if isinstance(waiting, Unknown) or self.select_by_table is None:
                raise StuckError(waiting if isinstance(waiting, Unknown) else "the C++ selects a node out of turn")
            self.pending.set(None)
            try:
                self.select_by_table(instance(waiting, NodePointer).held)
            except TableError as failed:
                raise StuckError(f"the C++ makes a node that the table does not surely select: {failed}") from None

    def _select_code(self, this: Instance, node: CxxValue) -> None:
        self.settle()
        self.pending.set(pointer_of(node))

    def _enter(self, this: Place, function: CxxValue) -> None:
        env = self._env
        parts = {"TLI": "getTargetLowering", "TII": "getInstrInfo"}
        assign_fields(this, {field: value_of(env.call(env.subtarget, getter)) for field, getter in parts.items()})
        raise Entered(instance(this.get(), Instance))

    def _construct(self, this: Place, *given: Operand) -> None:
        env = self._env
        fields = {"TM": env.machine, "OptLevel": env.context.opt_level, "CurDAG": self._dag, "MF": MachineFunction(env)}
        assign_fields(this, fields)

    def _replace_node(self, this: Instance, old: CxxValue, new: CxxValue) -> None:
        self._dag.replace_all(pointer_of(old), pointer_of(new))
        self._dag.remove(old)

    def _is_profitable(self, this: Instance, value: CxxValue, user: CxxValue, root: CxxValue) -> CxxValue:
        return self._env.context.opt_level != 0 and self._env.context.has_one_use(dag_value(value))

    def _is_legal(
        self, value: CxxValue, user: CxxValue, root: CxxValue, level: CxxValue, skips: CxxValue = False
    ) -> bool:
        context = self._env.context
        if context.dag.is_partial:
            raise UnknownError("a pasted tree does not show all that a node depends on")
        folded, parent, top = (pointer_of(it).node for it in (value, user, root))
        return integer(level) != 0 and not is_used_by_another_path(context, folded, parent, top, boolean(skips))

    def _static_methods(self) -> dict[str, Callable[..., Any]]:
        return {
            "IsLegalToFold": self._is_legal,
            "getUninvalidatedNodeId": lambda node: (
                -1 if pointer_of(node).node.is_machine else pointer_of(node).node.rank
            ),
            "InvalidateNodeId": lambda node: self._env.context.out_of_order.add(pointer_of(node).node),
            "EnforceNodeIdInvariant": lambda node: None,
        }

    @cached_property
    def methods(self) -> Functions:
        dag = self._dag
        return {name: _as_method(model) for name, model in self._static_methods().items()} | spelled(
            {
                "SelectionDAGISel": Model(self._construct, range(4), takes_unknown=True),
                "runOnMachineFunction": Model(self._enter, [0], has_effects=True),
                "SelectCode": effect(self._select_code),
                "ReplaceNode": changing(self._replace_node),
                "ReplaceUses": changing(
                    lambda this, old, new, count=None: (
                        dag.replace_all(old, new) if count is None else dag.replace_values(old, new, count)
                    )
                ),
                "IsProfitableToFold": self._is_profitable,
                "isOrEquivalentToAdd": lambda this, node: is_or_of_frame_index(node),
                "getTargetLowering": lambda this: this.field("TLI"),
                "PreprocessISelDAG PostprocessISelDAG": lenient(lambda this: None),
            }
        )


def _as_method(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda this, *given: function(*given)
