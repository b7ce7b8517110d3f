"""Tries remedies on real LLVM: does its own assembly then have more of the wanted instruction?"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence

from isel.ir.module import IrFunction
from isel.llvm.trials.runner import Trials
from isel.select.settings import Settings
from isel.session.ir import compilation_of
from isel.support.source import SourceFile
from isel.targets.target import Target
from isel.targets.wants import Mnemonic, Remedy


class Experiment:
    """On one function."""

    def __init__(
        self, trials: Trials, function: IrFunction, settings: Settings, target: Target, wanted: Mnemonic
    ) -> None:
        self._trials = trials
        self._function = function
        self._settings = settings
        self._target = target
        self._wanted = wanted

    def gain(self, remedies: Sequence[Remedy], lines: Collection[int]) -> Counter[str]:
        """The wanted instructions that come with all these changes: at those source lines, or with none anywhere."""
        lines = () if any(remedy.is_elsewhere for remedy in remedies) else lines
        return self._count(self._assembly(remedies), lines) - self._count(self._assembly(()), lines)

    def _assembly(self, remedies: Sequence[Remedy]) -> str:
        source, (start, end) = self._function.module.source, self._function.span
        function, settings = source.text[start:end], self._settings
        for remedy in remedies:
            function = remedy.edit(function) if remedy.edit else function
            settings = remedy.adjust(settings) if remedy.adjust else settings
        edited = SourceFile(source.name, source.text[:start] + function + source.text[end:])
        compilation = compilation_of(edited, self._trials.llvm, settings)
        return self._trials.compile(compilation.text_of([self._function.name]), compilation.codegen).assembly

    def _count(self, assembly: str, lines: Collection[int]) -> Counter[str]:
        """An instruction that stands for several lines is given line 0."""
        first, *rest = re.split(r"(?m)^\s*\.loc\s+\d+\s+(\d+).*", assembly)
        located = zip(map(int, rest[::2]), rest[1::2], strict=True)
        kept = [first, *(text for line, text in located if not lines or not line or line in lines)]
        counts = self._target.mnemonics_in("\n".join(kept).split("\n"))
        return Counter({mnemonic: count for mnemonic, count in counts.items() if self._wanted.matches(mnemonic)})
