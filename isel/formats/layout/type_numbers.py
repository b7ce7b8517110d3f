"""The numbers of the machine value types, for the versions whose tables hold them as numbers (from LLVM 20 on)."""

from __future__ import annotations

from functools import cache


def _powers(first: int, last: int) -> list[int]:
    return [1 << exponent for exponent in range(first.bit_length() - 1, last.bit_length())]


# The lane counts of each element type in LLVM 23, in the order of their numbers.
_FIXED = {
    "i1": [*range(1, 8), *_powers(8, 4096)],
    "i2": [128, 256],
    "i4": [64, 128],
    "i8": [*range(1, 8), *_powers(8, 1024)],
    "i16": [*range(1, 8), *_powers(8, 512), 4096],
    "i32": [*range(1, 13), 16, 24, 32, 48, *_powers(64, 4096)],
    "i64": [1, 2, 3, *_powers(4, 256)],
    "i128": [1, 2],
    "f16": [*range(1, 8), *_powers(8, 512), 4096],
    "bf16": [1, 2, 3, *_powers(4, 512), 2048, 4096],
    "f32": [*range(1, 13), *_powers(16, 2048)],
    "f64": [1, 2, 3, *_powers(4, 256)],
}
_MOST_SCALABLE_LANES = {"i1": 64, "i8": 64, "i16": 32, "i32": 32, "i64": 32, "f16": 32, "bf16": 32, "f32": 16, "f64": 8}
_MOST_TUPLE_FIELDS = {1: 8, 2: 8, 4: 8, 8: 8, 16: 4, 32: 2}
_SCALARS = "Other i1 i2 i4 i8 i16 i32 i64 i128 i256 i512 bf16 f16 f32 f64 f80 f128 ppcf128"
_SPECIAL = """x86mmx Glue isVoid Untyped funcref externref exnref x86amx i64x8 aarch64svcount spirvbuiltin
    amdgpuBufferFatPointer amdgpuBufferStridedPointer aarch64mfp8 c64 c128 cPTR"""
_ABSTRACT = "token Metadata pAny vAny fAny iAny iPTR Any"
_FIRST_ABSTRACT = {20: 504, 21: 504}  # from 22 on they follow the others
_ADDED_IN = {
    21: "v4096i1 v4096i16 v4096i32 v4096f16 v4096bf16 amdgpuBufferFatPointer amdgpuBufferStridedPointer aarch64mfp8",
    22: "i256 i512 v5i1 v6i1 v7i1 v5i8 v6i8 v7i8 v5i16 v6i16 v7i16 v24i32 v48i32 v5f16 v6f16 v7f16 c64 c128 cPTR",
    23: "v2i128 v256bf16 v512bf16 v2048bf16",
}


@cache
def type_numbers(llvm: int) -> dict[str, int]:
    names = [
        *_SCALARS.split(),
        *(f"v{lanes}{element}" for element, counts in _FIXED.items() for lanes in counts),
        *(f"nxv{lanes}{element}" for element, most in _MOST_SCALABLE_LANES.items() for lanes in _powers(1, most)),
        *(f"riscv_nxv{lanes}i8x{n}" for lanes, most in _MOST_TUPLE_FIELDS.items() for n in range(2, most + 1)),
        *_SPECIAL.split(),
    ]
    later = {name for version, added in _ADDED_IN.items() if version > llvm for name in added.split()}
    numbers = {name: number for number, name in enumerate((name for name in names if name not in later), 1)}
    first = _FIRST_ABSTRACT.get(llvm, len(numbers) + 1)
    return numbers | {name: number for number, name in enumerate(_ABSTRACT.split(), first)}
