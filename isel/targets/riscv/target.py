"""RISC-V as a `Target`: a small example of one with hooks."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from isel.llvm.trials.rules import TrialRules
from isel.targets.target import Clues, Target

if TYPE_CHECKING:
    from isel.meanings.registry import Meanings
    from isel.select.hooks import Hooks
    from isel.support.diagnostics import Reporter
    from isel.table.model import Table

_ISA_STRING = r"-march=rv(?:32|64)(\w+)"
_CLUES = Clues(tree=r"\b(riscv_nxv\w+)", text=r"(-march=rv(?:32|64)\w+|RISC-V)", features=[_ISA_STRING])
_TRIALS = TrialRules(
    other_triples=("riscv32-unknown-elf",),
    unwanted=r"e|h|relax|save-restore|forced-atomics|exact-asm|unaligned-.*|s[dhmsuv]\w+|(?:experimental-)?rv[abim].*"
    r"|experimental|experimental-(?:s\w+|zicfi\w+)|z[dfh]inx.*|zc[a-z]*|c|xwchc|xqccmp|zvl\d{3,}b|ztso|zilsd.*",
    rivals=("xqci.*", "xcv.*", "xthead.*", "xandes.*|xsmt.*", "xsf.*", "experimental-.*", "xmips.*"),
    usual=("+v",),
    scalable=r"llvm\.riscv\.(?:(?:sf|th|nds)\.)?v.*",
)


class RiscV(Target):
    def __init__(self) -> None:
        super().__init__("RISCV", "riscv64-unknown-linux-gnu", "riscv", "riscv", clues=_CLUES, trials=_TRIALS)

    def feature_for(self, clue: str) -> str:
        """The extensions of an ISA string such as `gcv_zba`."""
        letters, *names = re.sub(r"\d+p\d+", "", clue).split("_")
        letters, *first = re.split("(?=[zsx])", letters, maxsplit=1)
        return ",".join(f"+{name}" for name in (*letters.replace("g", "imafd").replace("i", ""), *first, *names))

    def meanings(self) -> Meanings:
        from isel.targets.riscv.meanings import meanings

        return meanings

    def hooks(self, table: Table, reporter: Reporter) -> Hooks | None:
        from isel.targets.riscv.hooks import hooks

        return None if table.checkout else hooks
