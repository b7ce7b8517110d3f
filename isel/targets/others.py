"""What is known of the back ends that have no package here: how reports show them, and how to run trials on them."""

from __future__ import annotations

from typing import Final

from isel.llvm.trials.rules import TrialRules
from isel.targets.target import Clues

X86_CLUES: Final = Clues(tree=r"\b(x86mmx|x86amx)\b")
X86: Final = TrialRules(
    other_triples=("i686-unknown-linux-gnu",),
    unwanted=r"x32|(?:lvi|retpoline|inline-asm).*|seses|evex512|avx10.*-512|sse-unaligned-mem",
    usual=("+avx2", "+avx512f"),
)
AARCH64_CLUES: Final = Clues(tree=r"\b(aarch64svcount|aarch64mfp8|i64x8)\b")
AARCH64: Final = TrialRules(
    unwanted=r"v8r|fmv|outline-atomics|tpidr.*|.*-aligned-only|zc[mz].*|CONTEXTIDREL2|sve2-.*|crypto",
    usual=("+sve", "+sme"),
    functions=(
        (r"llvm\.aarch64\.s[vm]e\..*", "", '"aarch64_pstate_sm_enabled" "aarch64_inout_za"'),
        (r".*\.(?:zt|luti).*", "", '"aarch64_pstate_sm_enabled" "aarch64_inout_zt0"'),
    ),
    scalable=r"llvm\.aarch64\.s[vm]e\..*",
)
ARM: Final = TrialRules(
    # Architectures and processors are features too, and bring a profile with them.
    unwanted=r"armv.*|[arm]\d+\w*|cortex-.*|neoverse-.*|.class|noarm|exynos|kr(?:ait|yo)|swift|xscale|iwmmxt2?|crypto"
    r"|big-endian-.*|long-calls|read-tp-.*|aapcs-.*|atomics-32",
    rivals=(r"mve.*|cde.*|v8\.1m\.main|v8m\.main|pacbti|lob|8msecext",),
    usual=("+neon",),
)
# Only AMDGPU marks nodes as divergent, with `# D:1`.
AMD_CLUES: Final = Clues(
    text=r"(\b(?:gfx\d{2,4}[a-f]?|amdgcn|(?i:amdgpu)|Radeon|radeonsi)\b|# D:1)",
    cpu_flags=[("--offload-arch", "(--offload-arch|hipcc)")],
)
AMDGPU: Final = TrialRules(
    triple="amdgcn--",  # with an operating system, either kernels or shaders are refused
    cpus=r"gfx\w{3,4}",
    richest_cpus=("gfx950", "gfx1250", "gfx1200", "gfx1100", "gfx1030", "gfx942", "gfx90a", "gfx803"),
    modes=[("+wavefrontsize64", r"gfx1(?!25)\w+")],
    usual=("gfx900", "gfx1100", "gfx1200", "gfx700"),
    functions=((r"(?!.*(?:mma|mfma)).*", "amdgpu_ps", ""), (r"(?!.*(?:mma|mfma|image)).*", "amdgpu_kernel", "")),
    types=("f32", "i32", "v4f32", "v8f32", "v8i32", "v2i32", "v16f16", "v8f16", "v3i32", "v2f16", "v16i16"),
    descriptors=[(r"llvm\.amdgcn\.image\.(?!bvh).*", ("v8i32", "v4i32"))],  # an image's, and a sampler's
    address_spaces=(1, 3, 0),
)
BPF_CLUES: Final = Clues(text=r"(?i)(\be?bpf(?:e[lb])?\b|libbpf|Unsupported atomic operations, please use)")
BPF: Final = TrialRules(cpus=r"v\d", usual=("v1",))
HEXAGON: Final = TrialRules(rivals=("hvx-length64b", "hvx-length128b"), unwanted="tinycore|unsafe-fp|reserved-.*")
LOONG_ARCH: Final = TrialRules(unwanted="relax|la-.*|32s", usual=("+lsx",))
MIPS: Final = TrialRules(
    unwanted=r"mips(?:16|[1-5]|[345]_.*|64.*|32r6)|micromips|cnmips.*|single-float|no\w+|fpxx|gp64|ptr64|sym32|long-calls|xgot"
    r"|nan2008|abs2008|p5600|i6[45]00",
)
POWER_PC: Final = TrialRules(
    unwanted=r"aix.*|spe|efpu2|e500|booke|ppc\dxx|msync|modern-aix-as|longcall|secure-plt|64bit.*"
)
WEB_ASSEMBLY: Final = TrialRules(usual=("+simd128",))
