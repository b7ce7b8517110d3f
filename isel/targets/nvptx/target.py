"""NVPTX as a `Target`: the one place that joins its tables, hooks, printers and advice."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from types import MappingProxyType
from typing import TYPE_CHECKING

from isel.targets.nvptx import clues, versions
from isel.targets.target import Target

if TYPE_CHECKING:
    from isel.dag.nodes import Dag, Node
    from isel.ir.module import IrModule
    from isel.machine.assembly import AssemblyPrinter
    from isel.machine.instruction_set import InstructionSet
    from isel.meanings.registry import Meanings
    from isel.select.hooks import Hooks
    from isel.select.settings import Settings
    from isel.support.diagnostics import Reporter
    from isel.table.model import Table
    from isel.targets.advice import Advisor, FirstSupport
    from isel.targets.ladder import Ladder
    from isel.targets.wants import Guide


class Nvptx(Target):
    tables = MappingProxyType({llvm: f"nvptx{llvm}" for llvm in (versions.OLD, versions.NEW)})
    example_cpu, example_features = "sm_70", "+ptx63"

    def __init__(self) -> None:
        super().__init__("NVPTX", "nvptx64-nvidia-cuda", "nvptx", "nvvm", clues=clues.CLUES)

    def hooks(self, table: Table, reporter: Reporter) -> Hooks:
        if table.checkout:
            from isel.targets.nvptx import memory_types

            return memory_types.hooks
        versions.warn_if_approximated(table.llvm, table.header.versions, reporter)
        if versions.stand_in(table.llvm) == versions.OLD:
            from isel.targets.nvptx.llvm10 import hooks as hooks10

            return hooks10.hooks
        from isel.targets.nvptx.llvm22 import hooks as hooks22

        return hooks22.hooks

    def meanings(self) -> Meanings:
        from isel.targets.nvptx.meanings.nvptx import meanings

        return meanings

    def has_cpu(self, cpu: str) -> bool:
        return cpu.startswith("sm_")

    def is_for_triton(self, module: str) -> bool:
        from isel.targets.nvptx.ir_settings import is_from_triton

        return is_from_triton(module)

    def triton_settings(self, settings: Settings) -> Settings:
        from isel.targets.nvptx.ir_settings import TRITON_FLAGS

        return settings._replace(options={**dict.fromkeys(TRITON_FLAGS, ""), **settings.options})

    def check_ir(self, module: IrModule) -> None:
        from isel.targets.nvptx.ptx.variables import check_initializers

        check_initializers(module)

    def settings_for_ir(self, settings: Settings, module: str, llvm: int, reporter: Reporter) -> Settings:
        from isel.targets.nvptx.ir_settings import with_known_ptx, with_layouts_options

        return with_known_ptx(with_layouts_options(settings, module, reporter), llvm, reporter)

    def settings_of_producer(self, settings: Settings, module: str, llvm: int, reporter: Reporter) -> Settings:
        from isel.targets.nvptx.ir_settings import with_tritons_options

        return with_tritons_options(settings, module, llvm, reporter)

    def cpu_named(self, word: str) -> str:
        found = re.fullmatch(r"(?:sm|compute)?[-_ ]?(\d{1,2})\.?(\d[af]?)", word.lower())
        return f"sm_{found[1]}{found[2]}" if found else word

    def possible_versions(self, dag: Dag) -> range:
        return versions.possible_versions(dag)

    def nearest_table(self, among: range, /) -> int:
        return versions.NEW if versions.NEW in among else versions.stand_in(among.start)

    def instructions(self, table: Table) -> InstructionSet:
        from isel.targets.nvptx.ptx.instruction_set import nvptx_instructions

        return nvptx_instructions(table)

    def printer(self, table: Table, settings: Settings, reporter: Reporter) -> AssemblyPrinter:
        if versions.stand_in(table.llvm) == versions.OLD:
            from isel.targets.nvptx.ptx.printer import PtxPrinter

            return PtxPrinter(self.instructions(table), settings, reporter)
        from isel.targets.nvptx.llvm22.printer import Ptx22Printer

        return Ptx22Printer(self.instructions(table), settings, reporter)

    def mnemonics_in(self, lines: Iterable[str]) -> Counter[str]:
        from isel.targets.nvptx.statements import mnemonics_in

        return mnemonics_in(lines)

    def advisor(self, table: Table) -> Advisor:
        from isel.targets.nvptx.advice.changes import NvptxAdvisor

        return NvptxAdvisor(table)

    def ladder(self, llvm: int, reporter: Reporter) -> Ladder:
        from isel.targets.nvptx.ladder import PtxLadder

        return PtxLadder(llvm, reporter)

    def guide(self, table: Table) -> Guide:
        from isel.targets.nvptx.wants.guide import PtxGuide

        return PtxGuide(table)

    def cpus(self) -> list[str]:
        from isel.targets.nvptx import gpus

        return gpus.gpus(gpus.NEWEST_LLVM)

    def cpu_for(self, clue: str) -> str:
        return clues.gpu_for(clue)

    def feature_for(self, clue: str) -> str:
        return "+ptx" + clue.replace(".", "")

    def first_support_of(self, node: Node) -> FirstSupport | None:
        from isel.targets.nvptx.advice.history import first_support_of

        return first_support_of(node)
