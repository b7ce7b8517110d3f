"""One back end of the `llvm` extra's LLVM, with its features and CPUs."""

from __future__ import annotations

from importlib.util import find_spec

from isel.llvm.binary.library import Library, llvmlite_library
from isel.llvm.run import Llvm
from isel.llvm.trials.subtargets import Subtargets
from isel.support.diagnostics import IselError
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


def back_end_of(target: Target, llvm: Llvm | None = None) -> BackEnd | None:
    """Triton's, if `llvm` is that. None without the `llvm` extra, or for a target that the LLVM lacks."""
    if not (target.triple and has_extra()):
        return None
    try:
        library = llvm.library if llvm and llvm.is_triton else llvmlite_library()
    except IselError:  # it has no symbols, as on Windows
        return None
    names = [name for name in library.targets if target_named(name) is target]
    return BackEnd(target, library, names[0]) if names else None
