"""What `!nvvm.annotations` and the calling convention say of a function or a variable."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isel.ir.module import IrFunction, IrModule


def annotations_in(module: IrModule, name: str) -> dict[str, list[int]]:
    return module.annotations("nvvm.annotations").get(name, {})


def annotations_of(function: IrFunction) -> dict[str, list[int]]:
    return annotations_in(function.module, function.name)


def is_kernel(function: IrFunction) -> bool:
    """An annotation decides; without one, the calling convention does."""
    if marks := annotations_of(function).get("kernel"):
        return marks[0] == 1
    return "ptx_kernel" in function.prefix or "cc71" in function.prefix or function.prefix.get("cc") == "71"
