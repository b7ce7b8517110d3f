"""NVPTX's predicates in the words of GPUs, PTX versions and options."""

from __future__ import annotations

import re
from collections.abc import Mapping

_SUFFIXES = {0: "", 2: "f", 3: "a"}  # the last digit of getFullSmVersion()
_COMPARISONS = {">=": "{}", "==": "{}", "<": "something before {}", "!=": "anything but {}"}
_QUERIES = {
    "!useF32FTZ()": "f32 denormals kept",
    "useF32FTZ()": "f32 denormals flushed to zero",
    "!allowFMA()": "fusing off",
    "allowFMA()": "--option fp-contract=fast",
    "doMADWideOpt()": "--option nvptx-mad-wide-opt",
    **{f"getDivF32Level(N) == {level}": f"--option nvptx-prec-divf32={level}" for level in range(3)},
    "!usePrecSqrtF32(N)": "--option nvptx-prec-sqrtf32=0",
    "getAddressSpace() == 1": "a pointer to global memory",
    "getAddressSpace() == 3": "a pointer to shared memory",
    "doRsqrtOpt()": "nvptx-rsqrt-approx-opt left on",
    "isOptimizing()": "-O1 or more",
    "doMulWide": "-O1 or more",
    "allowUnsafeFPMath()": "--option enable-unsafe-fp-math",
    "allowFP16Math()": "sm_53, without nvptx-no-f16-math",
    "hasF32x2Instructions()": "sm_100 and PTX 8.6, without nvptx-no-f32x2",
    "TM.Options.NoNaNsFPMath": "--option enable-no-nans-fp-math",
    "TM.Options.NoSignedZerosFPMath": "--option enable-no-signed-zeros-fp-math",
}


def full_gpu_name(number: int) -> str:
    return f"sm_{number // 10}{_SUFFIXES.get(number % 10, '')}"


def ptx_name(version: int) -> str:
    return f"PTX {version // 10}.{version % 10}"


_NAMES = {"getSmVersion": "sm_{}".format, "getFullSmVersion": full_gpu_name, "getPTXVersion": ptx_name}


def condition_in_words(code: str) -> str:
    def compared(found: re.Match[str]) -> str:
        return _COMPARISONS[found[2]].format(_NAMES[found[1]](int(found[3])))

    code = re.sub(rf"({'|'.join(_NAMES)})\(\) (>=|==|<|!=) (\d{{1,4}})\b", compared, code)
    return re.sub(rf"(?<![!\w])(?:{'|'.join(map(re.escape, _QUERIES))})(?!\d)", lambda found: _QUERIES[found[0]], code)


def readings_in_words(values: Mapping[str, object]) -> str:
    known = {name: _NAMES[name](value) for name, value in values.items() if name in _NAMES and isinstance(value, int)}
    gpu = known.get("getFullSmVersion") or known.get("getSmVersion")
    return " with ".join(filter(None, (gpu, known.get("getPTXVersion"))))
