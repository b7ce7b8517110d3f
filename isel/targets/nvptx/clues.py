"""How a pasted report shows that it is about NVPTX, and names its GPU and PTX version."""

from __future__ import annotations

import re

from isel.targets.target import Clues

# Reports name the product more often than its SM version. A name that could be an ordinary word needs its brand.
_PRODUCTS = {
    "sm_52": r"GTX ?9[5-8]0(?!M)",
    "sm_60": r"P100",
    "sm_61": r"GTX ?10[5-8]0|Tesla P40?",
    "sm_70": r"V100",
    "sm_75": r"GTX ?16[56]0|RTX ?20[6-8]0|(?:Tesla|NVIDIA) T4",
    "sm_80": r"A[18]00",
    "sm_86": r"RTX ?30[5-9]0|A10G|RTX A[456]000",
    "sm_89": r"RTX ?40[5-9]0|L40S?|NVIDIA L4",
    "sm_90": r"H[128]00|GH200|NVIDIA H20",
    "sm_100": r"G?B200",
    "sm_103": r"G?B300",
    "sm_120": r"RTX ?50[5-9]0",
    "sm_121": r"GB10|DGX Spark",
}


def gpu_for(clue: str) -> str:
    if clue[0].isdigit():
        return "sm_" + clue.replace(".", "")
    return next((gpu for gpu, products in _PRODUCTS.items() if re.fullmatch(products, clue)), clue)


CLUES = Clues(
    tree=r"(addrspace[ (=]101|_param_\d+')",
    text=r"(?i)(\bsm_\d{2,3}[af]?\b|nvptx|\bnvvm|\bCUDA|\bptx(?:as|\d\d)?\b)",
    cpus=(
        r"""(?<![\w-])[\w.-]{0,16}(?:cpu|arch|target|chip)["']?[= ]["' ]{0,3}(sm_\d{2,3}[af]?)\b""",
        r"\((sm_\d{2,3}[af]?), [\d.]+ [GM]iB",
        r"(?<![\w.])(sm_\d{2,3}[af]?)\b",
        r"(?i)(?:\bcompute_|compute capability:? ?|\bcapability[=:] ?)(\d{1,2}\.?\d)\b",
        r"(?<![\w./-])(?:SM[_ ]?|sm)([3-9]\d|1[0-2]\d)(?![\w.%]\d)\b",
        rf"(?<![\w./-])({'|'.join(_PRODUCTS.values())})(?:Ti)?\b",
    ),
    cpu_flags=[("-march", r"""(?<![\w-])(--?target[= ]"?nvptx|-march=sm_)""")],  # there, clang ignores --cuda-gpu-arch
    errors=(
        r"(?:Support for|(?:Feature|Instruction|Modifier|Directive|Function) ')[^\n]{0,200}?"
        r"(?:requires (?:PTX ISA|\.target)|introduced in PTX|not supported on \.target)[^\n]{0,200}"
        r"|[.'\w][\w.()']{0,80} requires (?:at least )?PTX (?:ISA )?version[^\n]{0,80}"
        r"|NVPTX SM architecture[^\n]{0,300}"
        r"|PTX \.?version [\d.]+ does not support \.?target '?sm_\w+'?|"
        r"Unsupported \.version [\d.]+; current[^\n]{0,40}"
        r"|Unresolved extern function '[\w$]+'|Value 'sm_\w+' is not defined for option 'gpu-name'"
        r"|'?[\w.]{1,200}'? (?:needs|requires) target feature '?\(?(?:sm_|ptx)\d[\w|,()]*'?"
    ),
    features=(
        r"(?<![\w.-])\+ptx(\d\d)\b(?!' is not)",
        r"(?<!\w)\.version (\d\.\d)\b",
        r"\bptx_version[=:] ?(\d\.?\d)\b",
    ),
)
