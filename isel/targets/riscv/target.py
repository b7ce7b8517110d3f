"""RISC-V as a `Target`: the smallest example of one with hooks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.targets.target import Target

if TYPE_CHECKING:
    from isel.select.hooks import Hooks
    from isel.support.diagnostics import Reporter
    from isel.table.model import Table


class RiscV(Target):
    def __init__(self) -> None:
        super().__init__("RISCV", "riscv64-unknown-linux-gnu", "riscv", "riscv")

    def hooks(self, table: Table, reporter: Reporter) -> Hooks:
        from isel.targets.riscv.hooks import hooks

        return hooks
