"""One back end of the `llvm` extra's LLVM, with its features and CPUs."""

from __future__ import annotations

from importlib.util import find_spec

from isel.llvm.binary.library import Library, llvmlite_library
from isel.llvm.trials.subtargets import Subtargets
from isel.targets.registry import target_named
from isel.targets.target import Target


class BackEnd:
    def __init__(self, target: Target, library: Library, name: str) -> None:
        self.target = target
        self.library = library
        self.name = name  # in the library
        self.subtargets = Subtargets(library, name, target.trials)


def has_extra() -> bool:
    return all(map(find_spec, ("llvmlite", "lief")))


def back_end_of(target: Target) -> BackEnd | None:
    """None without the `llvm` extra, or for a target that its LLVM lacks."""
    names = [name for name in llvmlite_library().targets if target_named(name) is target] if has_extra() else []
    return BackEnd(target, llvmlite_library(), names[0]) if names else None
