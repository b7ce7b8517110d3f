"""The GPU and PTX version that each PTX instruction needs, for assembly that no pattern made.

These are facts of NVIDIA's PTX ISA, and `tests/parity/needs.py` holds them against ptxas.
"""

from __future__ import annotations

import re
from functools import cache

from isel.support.tuples import NamedTuple
from isel.targets.nvptx.gpus import split_gpu


class Requirement(NamedTuple):
    sm: int = 0
    ptx: int = 0
    only: str = ""  # a regular expression for the GPUs that have it, where not every later one does

    def has_gpu(self, gpu: str) -> bool:
        return split_gpu(gpu)[0] >= self.sm and re.fullmatch(self.only or ".*", gpu) is not None


_SUFFIXED = r"sm_\d+[af]"
_DATA_CENTRE = r"sm_1[01]\d[af]"
_HALF = r".*\.f16(?:x2)?\b"
_BFLOAT = r".*\.bf16(?:x2)?\b"
_FP8 = r".*\.e(?:4m3|5m2)"
_MEMORY = r"(?:ld|st|atom|red)\b"

# A regular expression for the start of a mnemonic, and what it needs. Every row that matches counts.
_ROWS: tuple[tuple[str, Requirement], ...] = (
    (r"shfl\b", Requirement(30, 30)),
    (r"(?:shfl|vote)\.sync|bar\.warp|barrier\b|fns\b", Requirement(30, 60)),
    (r"activemask", Requirement(30, 62)),
    (r"shf\.|ld\..*\.nc\b", Requirement(32, 31)),
    (r"(?:atom|red)\b.*\.(?:and|or|xor|min|max)\b.*\.[bsu]64", Requirement(32, 31)),
    (r"lop3", Requirement(50, 43)),
    (r"(?:add|sub)c?\.cc\.[su]64|(?:add|sub|mad)c\b.*\.[su]64", Requirement(20, 43)),
    (r"alloca|stack(?:save|restore)", Requirement(52, 73)),
    (rf"(?:add|sub|mul|fma|set|setp)\b{_HALF}", Requirement(53, 42)),
    (rf"neg\b{_HALF}", Requirement(53, 60)),
    (rf"abs\b{_HALF}", Requirement(53, 65)),
    (r"(?:atom|red)\b.*\.add\b.*\.f64|(?:atom|red)\b.*\.(?:cta|gpu|sys)\b", Requirement(60, 50)),
    (r"(?:atom|red)\b.*\.f16x2", Requirement(60, 62)),
    (r"dp[24]a", Requirement(61, 50)),
    (rf"match\.|fence\b|{_MEMORY}.*\.(?:relaxed|acquire|release|acq_rel|weak)\b", Requirement(70, 60)),
    (r"wmma\.", Requirement(70, 60)),
    (r"nanosleep|(?:atom|red)\b.*\.[fb]16\b|wmma\..*\.aligned", Requirement(70, 63)),
    (r"mma\.", Requirement(70, 64)),
    (rf"{_MEMORY}.*\.L1::", Requirement(70, 74)),
    (r"fence\.proxy\.alias", Requirement(70, 75)),
    (r"bmsk|szext", Requirement(70, 76)),
    (r"(?:ld|st)\b.*\.b128", Requirement(70, 83)),
    (r"cvt\.pack", Requirement(72, 65)),
    (r"ldmatrix|mma\..*\.m(?:16n8k8|8n8k16|8n8k32)\b", Requirement(75, 65)),
    (rf"tanh|ex2\b{_HALF}", Requirement(75, 70)),
    (r".*\.L2::(?:64|128)B", Requirement(75, 74)),
    (r"movmatrix", Requirement(75, 78)),
    (r"cp\.async|mbarrier|redux|.*\.(?:bf16|bf16x2|tf32|relu|NaN)\b", Requirement(80, 70)),
    (rf"(?:min|max)\b{_HALF}|cvt\b.*\.f16x2\.f32|w?mma\..*\.f64", Requirement(80, 70)),
    (r"mma\..*\.m16n8k(?:4|16|32|64|128|256)\b", Requirement(80, 70)),
    (r"mma\.sp|cvt\.f32\.bf16|mbarrier\..*\.parity", Requirement(80, 71)),
    (r"createpolicy|applypriority|discard|.*\.L2::(?:cache_hint|256B|evict)", Requirement(80, 74)),
    (r"mbarrier\..*\.(?:release|acquire)", Requirement(80, 80)),
    (r"mma\.sp::ordered", Requirement(80, 85)),
    (r".*\.xorsign", Requirement(86, 72)),
    (rf"cvt\b{_FP8}", Requirement(89, 78)),
    (rf"mma\.{_FP8}", Requirement(89, 84)),
    (rf"mma\.[\w.:]*\.f16{_FP8}|mma\..*\.m16n8k16{_FP8}", Requirement(89, 87)),
    (r".*\.shared::cta|bar(?:rier)?\.cta", Requirement(0, 78)),
    (r".*\.param::", Requirement(0, 83)),
    (rf"(?:add|sub|mul|set|setp|tanh|ex2|atom|red)\b{_BFLOAT}", Requirement(90, 78)),
    (r"cvt\b.*\.bf16\.(?!f32)|cvt\b.*\.(?!f32)\w+\.bf16$|cvt\.r[nz]\b.*\.tf32", Requirement(90, 78)),
    (r".*(?:\.|::)cluster\b|stmatrix|griddepcontrol|mapa|getctarank|mbarrier\.try_wait", Requirement(90, 78)),
    (r"elect|cp\.(?:reduce\.)?async\.bulk|fence\.(?:proxy\.async|mbarrier_init)", Requirement(90, 80)),
    (r"mbarrier\..*(?:expect|complete)_tx|prefetch.*\.tensormap|(?:add|min|max)\b.*\.[su]16x2", Requirement(90, 80)),
    (r"(?:st|red)\.async|multimem|(?:atom|red)\b.*\.v[248]\b", Requirement(90, 81)),
    (r"atom\b.*\.b128|fence\.proxy\.tensormap|tensormap\.", Requirement(90, 83)),
    (r"cp\.async\.bulk\b.*\.shared::cta\.global|fence\.(?:acquire|release)", Requirement(90, 86)),
    (r"wgmma", Requirement(90, 80, "sm_90a")),
    (r"setmaxnreg", Requirement(90, 80, _SUFFIXED)),
    (r"tensormap\.replace", Requirement(90, 83, _SUFFIXED)),
    (r"(?:add|sub|mul|fma)\b.*\.f32x2|st\.bulk|clusterlaunchcontrol|.*\.tile::gather4", Requirement(100, 86)),
    (r"(?:ld|st)\b.*\.(?:v8\.[bfsu]32|v4\.[bfsu]64)", Requirement(100, 88)),
    (r"tcgen05|.*\.cta_group::|.*\.tile::scatter4|redux\b.*\.f32", Requirement(100, 86, _DATA_CENTRE)),
    (r"cvt\b.*\.(?:e2m1|e2m3|e3m2|ue8m0)|(?:ld|st)matrix\b.*\.b8", Requirement(100, 86, _SUFFIXED)),
    (r"cvt\.rs\b", Requirement(100, 87, r"sm_10[03]a")),
    (r"mma\..*\.(?:kind::|block_scale)", Requirement(120, 87, r"sm_12\d[af]")),
)

# What is not an instruction: its name, a regular expression for its text, and what it needs.
DIRECTIVES: tuple[tuple[str, str, Requirement], ...] = (
    ("a difference of labels in debug data", r"(?m)^\s*\.b(?:32|64) \$?\w+-\$?\w", Requirement(0, 75)),
    ("a cluster's register", r"%(?:n?clusterid|cluster_|is_explicit_cluster)", Requirement(90, 78)),
    ("%globaltimer", r"%globaltimer", Requirement(30, 31)),
    ("a size of shared memory", r"%(?:dynamic|total)_smem_size", Requirement(20, 41)),
)


@cache
def requirement_of(mnemonic: str) -> Requirement:
    """Nothing, for an instruction that every GPU has or that is not known here."""
    rows = [requirement for pattern, requirement in _ROWS if re.match(pattern, mnemonic)]
    only = [row.only for row in rows if row.only]
    return Requirement(
        max((row.sm for row in rows), default=0), max((row.ptx for row in rows), default=0), "".join(only[-1:])
    )
