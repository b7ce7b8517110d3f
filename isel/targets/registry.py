"""Which hooks and printer go with a table, and which bundled table goes with a dump.

A target's modules are imported only when one of its tables is used, and its printer only when assembly is wanted.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from isel.dag.nodes import Dag
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.support.diagnostics import Reporter
from isel.table.model import Table

if TYPE_CHECKING:
    from isel.machine.assembly import AssemblyPrinter
    from isel.machine.instruction_set import InstructionSet

_NVPTX = "NVPTX"


def hooks_for(table: Table, reporter: Reporter | None = None) -> Hooks | None:
    """The stand-ins for the target's C++, or None for a target that has none bundled."""
    if table.target == "RISCV":
        from isel.targets.riscv import hooks

        return hooks
    if table.target != _NVPTX:
        return None
    from isel.targets.nvptx.versions import hooks_for_version

    return hooks_for_version(table.llvm, table.header.versions, reporter or Reporter())


def instructions_for(table: Table) -> InstructionSet:
    """What `isel.machine.lower.lower` needs to know of the target."""
    if table.target == _NVPTX:
        from isel.targets.nvptx.ptx.instruction_set import nvptx_instructions

        return nvptx_instructions(table)
    from isel.machine.instruction_set import InstructionSet

    return InstructionSet(table)


def printer_for(table: Table, settings: Settings, reporter: Reporter) -> AssemblyPrinter:
    """Its `instructions` are those of `instructions_for`."""
    if table.target == _NVPTX:
        from isel.targets.nvptx.versions import printer_for_version

        return printer_for_version(table.llvm)(instructions_for(table), settings, reporter)
    from isel.machine.assembly import AssemblyPrinter

    return AssemblyPrinter(instructions_for(table), settings, reporter)


def bundled_table_for(dag: Dag, reporter: Reporter) -> str:
    """The name of the bundled table that fits a dump best. A note says which, and whether it is approximate."""
    from isel.targets.nvptx.versions import choose_table

    return choose_table(dag, reporter)


def bundled_table_for_version(llvm: int, reporter: Reporter) -> str:
    """The same for a version that the user names."""
    from isel.targets.nvptx.versions import table_for_versions

    return table_for_versions(range(llvm, llvm + 1), reporter)
