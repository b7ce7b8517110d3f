"""What the models of LLVM's classes share: the block being selected, and a way back into the evaluator."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from isel.cxx.arithmetic import binary
from isel.cxx.evaluator import Evaluator
from isel.cxx.modelled import invoke
from isel.cxx.places import Cell, Operand, Place, Pointer, value_of
from isel.cxx.run.frames import Function, Scope
from isel.cxx.values import CxxValue, Unknown, UnknownError, boolean
from isel.dag.nodes import Node
from isel.select.hook_context import HookContext

if TYPE_CHECKING:
    from isel.dag.transaction import Transaction
    from isel.select.cxx.numbering import Numbering


class Environment:
    """Several contexts with one table may take turns in it."""

    evaluator: Evaluator
    scope: Scope  # in which the code of the `.td` files is compiled

    def __init__(self, context: HookContext, has_checkout: bool = False) -> None:
        self.context = context
        self.table = context.table
        self.has_checkout = has_checkout
        self.transaction: Transaction | None = None
        self.machine: Operand = None  # the TargetMachine
        self.subtarget: Operand = None
        self.module: CxxValue = None
        self.attributes: Mapping[str, str] | None = None  # in place of the function's, while its subtarget is made
        self.doubtful_features: Mapping[str, Unknown] = {}
        self.has_inferred = False  # a type in memory, from a node's results: a conversion would belie it
        self.settle: Callable[[], None] = lambda: None  # finishes a selection that the C++ has asked the table for
        self.is_divergent: Callable[[Node], bool | Unknown] = lambda node: Unknown("divergence is not known")

    @cached_property
    def numbering(self) -> Numbering:
        from isel.select.cxx.numbering import Numbering

        return Numbering(self.table, self.evaluator.program)

    def constant(self, name: str) -> CxxValue:
        """An enumerator of LLVM's: a number with a checkout, and otherwise only a name."""
        return value_of(self.scope.variable(name))

    def name_among(self, value: CxxValue, prefix: str, names: Iterable[str]) -> str:
        """Which of some enumerators a value is, or nothing."""
        return next((name for name in names if boolean(binary("==", value, self.constant(prefix + name)))), "")

    def call(self, receiver: Operand, name: str, *arguments: Operand) -> Operand:
        """A method of an object, or of what a pointer leads to."""
        held = value_of(receiver)
        if isinstance(held, Pointer):
            receiver, held = held.place, held.place.get()
        method = self.scope.method(held, name)
        if isinstance(method, Function):
            this = receiver if isinstance(receiver, Place) else Cell(self.evaluator.machine.store, receiver)
            return method.call(this, (), arguments)
        if callable(method):
            return invoke(name, method, receiver, (), arguments)
        raise UnknownError(held if isinstance(held, Unknown) else f"the C++ method {name}() is not known")

    @property
    def lowering(self) -> CxxValue:
        return value_of(self.call(self.subtarget, "getTargetLowering"))

    def note_change(self, node: Node) -> None:
        """Before a field of a node is assigned to."""
        if self.context.before_change:
            self.context.before_change(node)
