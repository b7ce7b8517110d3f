"""All that selection works with: the DAG and subtarget, and the hooks and C++ that answer questions about them."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from isel.select.hook_context import HookContext
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.table.model import Table

if TYPE_CHECKING:
    from isel.select.cxx.runner import CxxRunner


class Context(HookContext):
    """One for each `Selector`."""

    def __init__(self, table: Table, settings: Settings, hooks: Hooks, reporter: Reporter) -> None:
        super().__init__(table, settings, reporter)
        self.hooks = hooks

    @property
    def knows_hand_written_code(self) -> bool:
        """Whether isel has the target's own selection, which may take a node before the table does."""
        return bool(self.hooks.selectors)

    @cached_property
    def cxx(self) -> CxxRunner:
        from isel.select.cxx.runner import CxxRunner

        return CxxRunner(self, self.hooks)
