"""DataLayout."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from isel.cxx.modelled import spelled
from isel.cxx.values import U32, CxxValue, Object, UnknownError, integer

if TYPE_CHECKING:
    from isel.ir.layout import NaturalLayout
    from isel.ir.module import IrModule, IrVariable
    from isel.ir.syntax import IrType

# What a layout leaves unsaid: for each kind and size, the required and the preferred alignment in bits.
_DEFAULTS = "i1:8-i8:8-i16:16-i32:32-i64:32:64-f16:16-f32:32-f64:64-f128:128-v64:64-v128:128-a:0:64-p:64:64"
_LARGE = 16  # bytes: a larger variable is aligned to so many


class DataLayout(Object):
    is_handle = True

    def __init__(self, description: str) -> None:
        self.is_big_endian = "E" in description.split("-")
        self._numbers: dict[tuple[str, int], list[int]] = {}
        for part in f"{_DEFAULTS}-{description}".split("-"):
            if found := re.fullmatch(r"([ifvap])(\d*)((?::\d+)+)", part):
                self._numbers[found[1], int(found[2] or 0)] = list(map(int, found[3][1:].split(":")))

    def _pointer(self, space: int) -> list[int]:
        return self._numbers.get(("p", space), self._numbers["p", 0])

    def pointer_bits(self, space: CxxValue = 0) -> int:
        return self._pointer(integer(space))[0]

    def alignment(self, module: IrModule, type: IrType, is_preferred: bool) -> int:
        """In bytes."""
        type = module.resolve(type)
        stated: list[int] | None
        if type.kind == "array":
            return self.alignment(module, type.members[0], is_preferred)
        if type.kind == "struct":
            own = self._numbers["a", 0][-is_preferred] // 8 if is_preferred or not type.packed else 1
            return max(1, own, *(1 if type.packed else self.alignment(module, it, False) for it in type.members))
        if type.kind == "pointer":
            stated = self._pointer(type.address_space)[1:3]
        elif type.kind == "vector":
            bits = type.length * self._natural(module).scalar_bits(type.members[0])
            stated = self._numbers.get(("v", bits), [1 << max(bits - 1, 7).bit_length()])
        else:
            stated = self._numbers.get(("i" if type.kind == "integer" else "f", type.bits))
        if not stated:
            raise UnknownError(f"isel does not know the alignment of the IR's type {type.kind}")
        return stated[-is_preferred] // 8

    def _natural(self, module: IrModule) -> NaturalLayout:
        from isel.ir.layout import NaturalLayout

        return NaturalLayout(module, self.pointer_bits)

    def variable_alignment(self, module: IrModule, variable: IrVariable) -> int:
        """Of one that states none. Only this module's own definition is sure to get the preferred one."""
        if not variable.is_definition or variable.linkage not in ("external", "internal", "private"):
            return self.alignment(module, variable.type, is_preferred=False)
        is_large = self._natural(module).extent(variable.type).size > _LARGE
        return max(self.alignment(module, variable.type, is_preferred=True), _LARGE * is_large)


DataLayout.methods = spelled(
    {
        "isBigEndian": lambda it: it.is_big_endian,
        "isLittleEndian": lambda it: not it.is_big_endian,
        "getPointerSizeInBits": lambda it, *space: U32(it.pointer_bits(*space[:1])),
        "getPointerSize": lambda it, *space: U32(it.pointer_bits(*space[:1]) // 8),
    }
)
