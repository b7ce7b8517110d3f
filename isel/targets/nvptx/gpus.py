"""The GPUs and PTX versions that the llc of each release lists. A PTX version is a number: 63 is 6.3."""

from __future__ import annotations

from functools import lru_cache

from isel.table.description import Feature, Processor

# For each LLVM, the GPUs that it adds, with the first PTX version that has them.
_GPUS = {
    10: {"20": 32, "21": 32, "30": 32, "32": 40, "35": 32, "37": 41, "50": 40, "52": 41, "53": 42}
    | {"60": 50, "61": 50, "62": 50, "70": 60, "72": 61, "75": 63},
    11: {"80": 70},
    13: {"86": 71},
    16: {"87": 74, "89": 78, "90": 78},
    17: {"90a": 80},
    20: {"100": 86, "100a": 86, "101": 86, "101a": 86, "120": 87, "120a": 87},
    21: dict.fromkeys(("100f", "101f", "103", "103a", "103f", "120f", "121", "121a", "121f"), 88),
    22: dict.fromkeys(("88", "110", "110a", "110f"), 90),
}
_PTX_VERSIONS = {
    10: (32, 40, 41, 42, 43, 50, 60, 61, 63, 64),
    11: (65, 70),
    13: (71, 72),
    14: (73, 74, 75),
    16: (76, 77, 78),
    17: (80, 81),
    18: (82, 83),
    19: (62, 84, 85),
    20: (86, 87),
    21: (88,),
    22: (90,),
}
OLDEST_PTX = 32
NEWEST_LLVM = max(_GPUS)
_FIRST_PTX = {f"sm_{gpu}": ptx for added in _GPUS.values() for gpu, ptx in added.items()}


@lru_cache(maxsize=512)
def split_gpu(gpu: str) -> tuple[int, str]:
    """`sm_90a` is (90, "a"). The number is 0 for a name of any other form."""
    number = gpu.removeprefix("sm_").rstrip("af")
    if not (gpu.startswith("sm_") and number.isdecimal() and len(number) < 5):
        return 0, ""
    return int(number), gpu[3 + len(number) :]


def gpus(llvm: int) -> list[str]:
    """Oldest first."""
    return sorted((f"sm_{gpu}" for since, added in _GPUS.items() if since <= llvm for gpu in added), key=split_gpu)


def ptx_versions(llvm: int) -> list[int]:
    return sorted(version for since, added in _PTX_VERSIONS.items() if since <= llvm for version in added)


def default_gpu(llvm: int) -> str:
    return "sm_20" if llvm <= 15 else "sm_30" if llvm <= NEWEST_LLVM else "sm_75"


def minimum_ptx(gpu: str) -> int:
    """The first PTX version that has the GPU. LLVM 22 stops when asked for an older one; earlier ones raise it."""
    return _FIRST_PTX.get(gpu, OLDEST_PTX)


def default_ptx(gpu: str, llvm: int) -> int:
    """The PTX version when no feature names one."""
    return 60 if gpu == "sm_30" and 16 <= llvm <= 21 else minimum_ptx(gpu)


def features(llvm: int) -> list[Feature]:
    """The feature records, for a table that has none."""
    records = [Feature(f"PTX{version}", f"ptx{version}", "PTXVersion", str(version)) for version in ptx_versions(llvm)]
    return records + [Feature(f"SM{gpu[3:]}", gpu, "SmVersion", str(split_gpu(gpu)[0])) for gpu in gpus(llvm)]


def processors(llvm: int) -> list[Processor]:
    return [Processor(gpu, (gpu, f"ptx{default_ptx(gpu, llvm)}")) for gpu in gpus(llvm)]
