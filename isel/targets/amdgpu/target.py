"""AMDGPU as a `Target`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.dag.versions import FIRST_TO_MARK_DIVERGENCE
from isel.targets.target import Target

if TYPE_CHECKING:
    from isel.select.hooks import Hooks
    from isel.support.diagnostics import Reporter
    from isel.table.model import Table


class Amdgpu(Target):
    def hooks(self, table: Table, reporter: Reporter) -> Hooks | None:
        from isel.targets.amdgpu.live_ins import hooks

        return hooks if table.llvm < FIRST_TO_MARK_DIVERGENCE else None
