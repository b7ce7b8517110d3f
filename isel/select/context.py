"""All that selection works with: the DAG and subtarget, and the hooks and C++ that answer questions about them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from isel.cxx.values import Unknown, UnknownError
from isel.dag.nodes import Dag
from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks
from isel.select.modes import Modes
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.table.model import Table
from isel.table.modes import is_by_mode

if TYPE_CHECKING:
    from isel.select.cxx.checkout.runner import CheckoutRunner
    from isel.select.cxx.runner import CxxRunner


class Context(HookContext):
    """One for each `Selector`."""

    def __init__(self, table: Table, settings: Settings, hooks: Hooks, reporter: Reporter) -> None:
        super().__init__(table, settings, reporter)
        self.hooks = hooks

    @property
    def knows_hand_written_code(self) -> bool:
        """Whether isel has the target's own selection, which may take a node before the table does."""
        return bool(self.hooks.selectors) or self.checkout is not None

    @cached_property
    def cxx(self) -> CxxRunner:
        from isel.select.cxx.runner import CxxRunner

        return self.checkout or CxxRunner(self, self.hooks)

    @cached_property
    def checkout(self) -> CheckoutRunner | None:
        """The target's own C++, if the table was made from a checkout that has it, and there is a triple."""
        if not self.table.checkout or not self.triple:
            return None
        from isel.select.cxx.checkout.runner import CheckoutRunner

        return CheckoutRunner.of(self, self.hooks)

    def symbol_value(self, symbol: str) -> int | None:
        """Of a subregister index or a register class. An .inc has only their names."""
        number = self.table.symbol_values.get(symbol)
        found = self.checkout.host.generated.constant(symbol) if number is None and self.checkout else number
        return found if isinstance(found, int) else None

    def start_block(self, dag: Dag) -> None:
        super().start_block(dag)
        if self.table.mode_pool:  # the function may have other features, and so another mode
            self._modes = Modes(self.table, self.cxx.pattern_predicate)

    def actual_type(self, type: str) -> str:
        """Raises `UnknownError` for one that depends on a hardware mode that is not known."""
        return self._modes.actual_type(type) if is_by_mode(type) else super().actual_type(type)

    def is_type(self, found: str, wanted: str) -> bool | Unknown:
        """Whether a value's type is the one that a step asks for."""
        return self._modes.is_type(found, wanted) if is_by_mode(wanted) else found == super().actual_type(wanted)

    def shown_type(self, type: str) -> str:
        """For messages: a type that depends on the hardware mode as it is in this one, if that is known."""
        try:
            return self.actual_type(type) if is_by_mode(type) else type
        except UnknownError:
            return type
