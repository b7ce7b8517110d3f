"""Which LLVM builds the DAGs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from isel.support.diagnostics import IselError

if TYPE_CHECKING:
    from isel.llvm.run import Llvm

LLVMLITE: Final = "llvmlite"
TRITON: Final = "triton"
ENGINES: Final = LLVMLITE, TRITON


def open_llvm(llc: str, engine: str) -> Llvm:
    """With neither, that of the `llvm` extra."""
    from isel.llvm.run import Llvm
    from isel.llvm.triton import TritonLlvm

    if llc and engine:
        raise IselError("--llc and --engine each name an LLVM: give one of them")
    return TritonLlvm() if engine == TRITON else Llvm(llc)
