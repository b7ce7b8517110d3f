"""A subtarget as people and other tools spell it, brought to the names that LLVM takes."""

from __future__ import annotations

from isel.support.diagnostics import IselError, Note
from isel.table.model import Table
from isel.targets.registry import DEFAULT, target_of, target_of_triple

# The values of llc's -march that a triple spells differently.
_ARCHITECTURES = {"x86-64": "x86_64", "x86": "i386", "ppc32": "ppc", "ppc32le": "ppcle", "aarch64_32": "arm64_32"}


def feature_list(text: str) -> str:
    """A feature without a sign is turned on. LLVM would abort on it."""
    flags = text.replace(",", " ").split()
    return ",".join(flag if flag[0] in "+-" else f"+{flag}" for flag in flags)


def cpu_name(word: str, table: Table | None) -> str:
    """`SM_80` is `sm_80`. A word that is nothing like a known name stays, for a warning later."""
    known = [processor.name for processor in table.processors] if table and word else []
    if not word or word in known:
        return word
    word = (target_of(table) if table else DEFAULT).cpu_named(word.strip())
    return next((name for name in known if name.lower() == word.lower()), word)


def with_architecture(triple: str, march: str) -> str:
    """As in llc, `-march` replaces the first part of the triple."""
    architecture = _ARCHITECTURES.get(march, march)
    target = target_of_triple(architecture)
    if target is None:
        hint = Note(f"-march names a back end, as in llc, such as {DEFAULT.triple.partition('-')[0]}; a CPU is --cpu")
        raise IselError(f"there is no architecture '{march}'", None, [hint])
    return "-".join([architecture, *(triple or target.triple).split("-")[1:]])


def check_triple(triple: str, table: Table) -> None:
    """A table of a target that isel does not know goes with any triple."""
    target = target_of(table)
    if triple and target.architectures and target_of_triple(triple) is not target:
        hint = Note(f"give a triple such as {target.triple}, or that target's table")
        raise IselError(
            f"{table.name} is a table of {target.name}, and {triple} is no triple of that target", None, [hint]
        )
