"""What every question is asked about, and the obstacles that lie in the settings."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from isel.ir.module import IrFunction
from isel.machine.code import Code, Statement
from isel.select.settings import Settings
from isel.targets.nvptx.ir_settings import is_from_triton
from isel.targets.nvptx.subtarget import NvptxSubtarget
from isel.targets.wants import Mnemonic, Obstacle, Remedy


class Question:
    def __init__(self, wanted: Mnemonic, code: Code, settings: Settings, subtarget: NvptxSubtarget) -> None:
        self.wanted = wanted
        self.code = code
        self.settings = settings
        self.subtarget = subtarget
        self.ir: IrFunction | None = code.function.ir

    @cached_property
    def is_triton(self) -> bool:
        return self.settings.ir is not None and is_from_triton(self.settings.ir.source.text)

    @cached_property
    def positions(self) -> dict[Statement, int]:
        return {statement: position for position, statement in enumerate(self.code.statements)}

    def statements(self, *opcodes: str) -> Iterator[Statement]:
        """Those with one of the opcodes that are not yet what is wanted."""
        fitting = (each for each in self.code.statements if each.words[0] in opcodes)
        return (each for each in fitting if not self.wanted.matches(each.mnemonic))

    def has_wanted_type(self, type: str) -> bool:
        named = [part for part in self.wanted.parts if part[-1:].isdigit() and part[0] != "v"]
        return not named or type in named

    def unoptimised(self) -> list[Obstacle]:
        if self.ir is not None and "optnone" in self.ir.attributes:
            remedy = Remedy("Compile the source with optimisation.", clang="-O2")
            return [Obstacle("The function is marked optnone, as clang marks all at -O0.", (remedy,))]
        remedy = Remedy("Optimise.", "-O2", "-O2", adjust=lambda settings: settings._replace(opt=2))
        return [] if self.settings.opt else [Obstacle("LLVM does not do this at -O0.", (remedy,))]

    def too_old(self, sm: int, ptx: int = 0) -> list[Obstacle]:
        """If the GPU or the PTX version is older than these."""
        subtarget = self.subtarget
        if subtarget.sm >= sm and subtarget.ptx >= ptx:
            return []
        gpu, feature = f"sm_{sm}" if subtarget.sm < sm else subtarget.gpu, f"+ptx{max(ptx, subtarget.ptx)}"
        needs = [f"sm_{sm}"] * (subtarget.sm < sm) + [f"PTX {ptx / 10}"] * (subtarget.ptx < ptx)
        remedy = Remedy(
            f"Compile for {' with '.join(needs)}.",
            f"-mcpu={gpu}" + f" -mattr={feature}" * (subtarget.ptx < ptx),
            f"--cuda-gpu-arch={gpu}" + f" --cuda-feature={feature}" * (subtarget.ptx < ptx),
            adjust=lambda settings: settings._replace(cpu=gpu, features=feature * (subtarget.ptx < ptx)),
        )
        return [
            Obstacle(
                f"It needs {' and '.join(needs)}; this is {subtarget.gpu} with PTX {subtarget.ptx / 10}.", (remedy,)
            )
        ]

    def written_as_assembly(self, advice: str = "") -> Obstacle:
        writer = "Triton wrote it" if self.is_triton else "It is written"
        return Obstacle(f"{writer} as inline assembly, which LLVM leaves as it is.", (Remedy(advice),) * bool(advice))


def option(summary: str, name: str, value: str = "", clang: str = "") -> Remedy:
    flag = f"-{name}={value}" if value else f"-{name}"

    def adjust(settings: Settings) -> Settings:
        return settings._replace(options={**settings.options, name: value})

    return Remedy(summary, flag, clang or f"-mllvm {flag}", adjust=adjust)
