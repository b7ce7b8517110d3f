"""The triple that IR is compiled for when the user gives none."""

from __future__ import annotations

from isel.support.diagnostics import IselError, Note

BUNDLED_TARGET = "NVPTX"
ANY_TARGET = "*"  # no table is involved, so the user may ask for any triple

# For each back end: its usual triple, and how the names of its architectures begin.
_TARGETS = {
    BUNDLED_TARGET: ("nvptx64-nvidia-cuda", ("nvptx",)),
    "X86": ("x86_64-unknown-linux-gnu", ("x86", "amd64", "i386", "i486", "i586", "i686")),
    "AArch64": ("aarch64-unknown-linux-gnu", ("aarch64", "arm64")),
    "RISCV": ("riscv64-unknown-linux-gnu", ("riscv",)),
}


def triple_for(target: str, asked: str, own: str) -> str:
    """`asked` is the user's triple and `own` the module's. An empty `target` means that a bundled table is used."""
    usual, architectures = _TARGETS.get(BUNDLED_TARGET if target in ("", ANY_TARGET) else target, ("", ("",)))
    if asked and not target and not asked.startswith(architectures):
        hint = Note("give that target's patterns with --table, or with --llvm-src and --target")
        raise IselError(f"no bundled table is for {asked}", None, [hint])
    if triple := asked or (own if own.startswith(architectures) else usual):
        return triple
    raise IselError(f"the IR names no target: give the triple of {target} with --triple")
