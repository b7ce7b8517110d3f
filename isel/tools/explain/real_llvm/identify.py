"""Tells a report's target by the names that only one back end of LLVM has."""

from __future__ import annotations

import re
from collections.abc import Iterator

from isel.llvm.trials.subtargets import flags_of
from isel.targets.registry import TARGETS
from isel.tools.explain.paste.find import PastedFailure
from isel.tools.explain.paste.hints import Hint, Hints, cpu_in
from isel.tools.explain.real_llvm.back_end import BackEnd, back_end_of


def target_in(failure: PastedFailure, hints: Hints) -> Hint:
    """By the strongest kind of clue that fits exactly one."""
    everyone = list(filter(None, map(back_end_of, TARGETS)))
    clues = [list(_clues(back_end, failure, hints)) for back_end in everyone]
    for of_each in zip(*clues, strict=True):
        fitting = [Hint(back_end.target.name, clue) for back_end, clue in zip(everyone, of_each, strict=True) if clue]
        if len(fitting) == 1:
            return fitting[0]
    return Hint()


def _clues(back_end: BackEnd, failure: PastedFailure, hints: Hints) -> Iterator[str]:
    """For each kind of clue, the words that fit this back end, if any."""
    subtargets, nodes = back_end.subtargets, failure.tree.dag().nodes if failure.tree else []
    own = {name.rpartition("::")[2] for name in back_end.library.nodes(back_end.name)}
    yield next((node.name for node in nodes if node.name in own and not node.opcode.startswith("ISD::")), "")
    yield hints.cpu.evidence if hints.cpu.value in subtargets.cpu_names else ""
    flags = {flag.lstrip("+-") for flag in flags_of(hints.features.value)}
    yield hints.features.evidence if flags and flags <= set(subtargets.feature_names) else ""
    physical = [node.value for node in nodes if node.opcode == "ISD::Register" and re.match(r"\$(?!noreg)", node.value)]
    registers = {f"${name.lower()}" for name in back_end.library.registers(back_end.name)} if physical else set()
    yield physical[0] if physical and registers.issuperset(physical) else ""
    yield cpu_in(failure.surroundings, subtargets.cpu_names).evidence
