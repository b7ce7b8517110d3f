"""What the errors of NVPTX's own code, of clang's builtins and of ptxas ask for."""

from __future__ import annotations

import re

from isel.targets.advice import Diagnosis
from isel.targets.nvptx import gpus
from isel.targets.nvptx.advice.libcalls import diagnose_library_call, libdevice_function
from isel.targets.nvptx.requirements import Requirement, requirement_of

_GPU = r"sm_\d{2,3}[af]?"
_OWN_GPU = rf"""(?:not supported on \.target|does not support \.?target|architecture) ['"]?({_GPU})"""
# The first CUDA whose ptxas takes each PTX version, where that does not follow from the one before.
_CUDA = {60: 90, 63: 100, 70: 110, 80: 120, 86: 127, 90: 130}


def gpu_blamed_in(message: str) -> str:
    """The one that the code was compiled for, where the message says."""
    return found[1] if (found := re.search(_OWN_GPU, message)) else ""


def requirement_in(message: str) -> Requirement | None:
    if found := re.search(r"(?:Instruction|Feature) '([\w.:]+)[^']*' not supported on \.target", message):
        requirement = requirement_of(found[1])
        return None if requirement.has_gpu(gpu_blamed_in(message)) else requirement
    if re.search("does not support .?target", message):
        return Requirement(ptx=gpus.minimum_ptx(gpu_blamed_in(message)))
    wanted = "".join(re.split(r"(?i)\b(?:requires|introduced in|needs)\b", message, maxsplit=1)[1:])
    names = re.findall(_GPU, wanted) or [f"sm_{number}" for number in re.findall(r"SM >= (\d+)", wanted)]
    versions = re.findall(r"(?:PTX[\w .]*?(?:>= )?|ptx|\.version )(\d\.?\d)\b", wanted)
    if not names and not versions:
        return None
    only = "|".join(names) if names and all(gpus.split_gpu(name)[1] for name in names) else ""
    sm = min((gpus.split_gpu(name)[0] for name in names), default=0)
    return Requirement(sm, min((int(version.replace(".", "")) for version in versions), default=0), only)


def newest_ptx_in(message: str) -> tuple[int, int] | None:
    """The version of the PTX, and the newest that ptxas takes, where it says that the first is too new."""
    found = re.search(r"Unsupported \.version (\d)\.(\d); current version is '(\d)\.(\d)'", message)
    return (int(found[1] + found[2]), int(found[3] + found[4])) if found else None


def unresolved(function: str) -> Diagnosis:
    if function.startswith("__nv_"):
        return Diagnosis(f"{function} is libdevice's, which was not linked in.", "Link libdevice.10.bc, from CUDA.")
    if libdevice_function(function):
        reason = f"The code calls {function}, and PTX has no C library."
        return diagnose_library_call(function)._replace(reason=reason)
    if function.startswith("llvm"):
        reason = f"{function} is an intrinsic that your LLVM does not know, so it compiled it as a call."
        return Diagnosis(reason, "Check its name, or use a newer LLVM.")
    reason = f"The code calls {function}, which the file does not define."
    return Diagnosis(
        reason, "Define it in device code, or compile with -rdc=true (ptxas -c) and link the one that does."
    )


def unknown_to_ptxas(gpu: str) -> Diagnosis:
    reason = f"This ptxas does not know {gpu}."
    if gpus.split_gpu(gpu)[0] < 75:
        return Diagnosis(f"{reason} CUDA drops old GPUs.", "Use an older CUDA, or compile for a later GPU.")
    since = f" {first_cuda(gpus.minimum_ptx(gpu))} or" if gpus.minimum_ptx(gpu) > gpus.OLDEST_PTX else " a CUDA that is"
    return Diagnosis(reason, f"Use the ptxas of{since} newer.")


def first_cuda(ptx: int) -> str:
    """Such as `CUDA 12.5`."""
    start = max((version for version in _CUDA if version <= ptx), default=0)
    cuda = _CUDA[start] + ptx - start if start else 80
    return f"CUDA {cuda // 10}.{cuda % 10}"
