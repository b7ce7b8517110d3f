"""X86 as a `Target`."""

from __future__ import annotations

from isel.targets.target import Target


class X86(Target):
    def nodes_of_release(self, llvm: int) -> list[str]:
        from isel.targets.x86.nodes22 import NAMES

        return [f"X86ISD::{name}" for name in NAMES.split()] if llvm == 22 else []
