"""What a triple settles: the width of a pointer, the CPU that llc picks, and features that no record turns on."""

from __future__ import annotations

import re

from isel.support.tuples import NamedTuple

_WIDE_ARCHITECTURES = ("s390x", "systemz", "sparcv9", "amdgcn", "bpf", "bpfel", "bpfeb", "ve")  # and any with a 64
_NARROW_ARCHITECTURES = ("avr", "msp430")
_SHORT_POINTER_ABIS = ("gnux32", "muslx32", "gnuabin32", "muslabin32")
_WINDOWS = ("windows", "win32", "mingw", "cygwin")
_SYSTEMS = {
    "isTargetLinux": ("linux",),
    "isTargetDarwin": ("darwin", "macos", "ios", "tvos", "watchos", "xros"),
    "isTargetWindows": _WINDOWS,
    "isOSWindows": _WINDOWS,
}
_BIG_ENDIAN = (
    r"\w+_be|(?:arm|thumb)\w*eb\w*|bpfeb|mips(?!\w*el$)\w*|p(?:ower)?pc(?:64)?|s390x|systemz|sparc(?:v9|64)?|lanai|m68k"
)
# How a triple may spell an architecture, and its name in LLVM's enumeration.
_ARCHITECTURES = {
    r"i[3-9]86": "x86",
    r"amd64|x86_64h": "x86_64",
    r"arm64_32": "aarch64_32",
    r"arm64(?:ec?)?": "aarch64",
    r"(arm|thumb)(?:ebv.*|v.*eb)": r"\1eb",
    r"(arm|thumb)v.*": r"\1",
    r"xscale": "arm",
    r"ppc32(le)?": r"ppc\1",
    r"powerpc(\w*?)(?:spe)?": r"ppc\1",
    r"mips(?:isa)?(64|n32)(?:r6|eb)?(el)?": r"mips64\2",
    r"mips(?:isa32|allegrex)?(?:r6|eb)?(el)?": r"mips\1",
    r"s390x": "systemz",
    r"sparc64": "sparcv9",
    r"bpf(?:_le)?": "bpfel",
    r"bpf_be": "bpfeb",
}


class Defaults(NamedTuple):
    """What a back end adds, in C++, to the CPU and features that it is given."""

    cpu: str | None = "generic"  # in place of none; None where it depends on more than is known here
    features: tuple[str, ...] = ()
    doubtful: tuple[str, ...] = ()  # features that it turns on for some CPUs, features or versions


# By how the architecture's name begins. The first that fits counts.
_DEFAULTS = {
    ("x86_64", "amd64"): Defaults(features=("sse2", "cmov")),
    ("i386", "i486", "i586", "i686"): Defaults(doubtful=("cmov",)),
    ("arm64e",): Defaults(None),
    ("arm64",): Defaults(),
    ("thumb",): Defaults(None, ("thumb-mode",)),
    ("powerpc64le", "ppc64le"): Defaults("ppc64le", ("64bit", "fpu"), ("crbits",)),
    ("powerpc64", "ppc64"): Defaults(None, ("64bit", "fpu"), ("crbits",)),
    ("powerpc", "ppc"): Defaults(None, doubtful=("fpu", "crbits")),
    ("mipsisa32r6",): Defaults("mips32r6"),
    ("mipsisa64r6",): Defaults("mips64r6"),
    ("mips64",): Defaults("mips64"),
    ("mips",): Defaults("mips32"),
    ("sparcv9", "sparc64"): Defaults("v9"),
    ("sparc",): Defaults("v8"),
    ("bpf",): Defaults(doubtful=("alu32",)),
    ("arm", "hexagon", "amdgcn", "r600", "loongarch", "avr", "m68k", "csky", "xtensa"): Defaults(None),
}


def defaults_for(triple: str) -> Defaults:
    return next((defaults for starts, defaults in _DEFAULTS.items() if triple.startswith(starts)), Defaults())


def architecture_name(architecture: str) -> str:
    matches = ((re.fullmatch(spelling, architecture), name) for spelling, name in _ARCHITECTURES.items())
    return next((found.expand(name) for found, name in matches if found), architecture)


def is_big_endian(architecture: str) -> bool:
    return bool(re.fullmatch(_BIG_ENDIAN, architecture_name(architecture)))


def object_format(architecture: str, system: str) -> str:
    """Where the triple states none. `system` and the result are LLVM's enumerators."""
    if system.lower().startswith(_SYSTEMS["isTargetDarwin"]):
        return "MachO"
    return (
        "Wasm"
        if architecture.startswith("wasm")
        else {"Win32": "COFF", "UEFI": "COFF", "AIX": "XCOFF", "ZOS": "GOFF"}.get(system, "ELF")
    )


def is_64_bit(triple: str) -> bool | None:
    """None without a triple."""
    architecture = triple.partition("-")[0]
    return "64" in architecture or architecture in _WIDE_ARCHITECTURES if architecture else None


def pointer_type_for(triple: str) -> str:
    """The type that a pointer has in a DAG; empty without a triple."""
    is_wide = is_64_bit(triple)
    if is_wide is None:
        return ""
    if triple.partition("-")[0] in _NARROW_ARCHITECTURES:
        return "i16"
    return "i64" if is_wide and not triple.endswith(_SHORT_POINTER_ABIS) else "i32"


def answer_to(query: str, triple: str, is_wide: bool) -> bool | int | str | None:
    """The value of a subtarget's accessor that follows from the triple. None for any other."""
    architecture, _, system = triple.lower().partition("-")
    if query in _SYSTEMS and system:
        return any(word in system for word in _SYSTEMS[query])
    if query == "isTargetWin64" and system:
        return is_wide and any(word in system for word in _WINDOWS)
    if query in ("isTarget64BitLP64", "isTarget64BitILP32") and architecture and "nacl" not in system:
        return is_wide and (pointer_type_for(triple) == "i64") == query.endswith("BitLP64")
    if query == "isLittleEndian" and architecture:
        return not is_big_endian(architecture)
    bits = 64 if is_wide else 32
    answers: dict[str, bool | int | str] = {"getXLen": bits, "getXLenVT": f"i{bits}"}
    return is_wide if query in ("is64Bit", "isPPC64", "hasAddr64") else answers.get(query)
