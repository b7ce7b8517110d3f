"""`Ladder`: the subtargets of a back end whose code is for one CPU and one version of its instruction set."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from isel.table.model import Table


class Ladder(Protocol):
    @property
    def cpus(self) -> Sequence[str]:
        """Oldest first."""

    def take_lists(self, table: Table) -> None:
        """The CPUs and versions become those of a table, whose LLVM is no release."""

    def versions(self, cpu: str) -> Sequence[str]:
        """The feature list for each version that has the CPU, oldest first."""

    def fullest_versions(self, cpu: str) -> Sequence[str]:
        """Those that between them have every instruction: the newest, and the last before any was withdrawn."""

    def describe(self, version: str) -> str:
        """Such as `PTX 7.0`."""

    def objection(self, assembly: str) -> str:
        """Why the assembly is too new for the subtarget that it names, which LLVM does not check. Or else empty."""
