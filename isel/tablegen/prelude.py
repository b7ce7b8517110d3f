"""The prelude, in `tables/prelude/`, answers `include "llvm/Target/Target.td"` when LLVM's own file is not found."""

from __future__ import annotations

import os
from collections.abc import Iterable

from isel.support.diagnostics import Note
from isel.support.source import bundled_path

OLD_VOCABULARY, NEW_VOCABULARY = 10, 22  # the versions of LLVM whose names it can offer
NEW_VOCABULARY_MACRO = "ISEL_LLVM22"
NEARER_TO_NEW = 18  # from this version on


def is_in_prelude(path: str) -> bool:
    return os.path.abspath(path).startswith(bundled_path("tables", "prelude") + os.sep)


def vocabulary_used(paths: Iterable[str]) -> int | None:
    """By a load that read these files. None if the prelude did not stand in."""
    folders = {os.path.basename(os.path.dirname(path)) for path in paths if is_in_prelude(path)}
    return next((llvm for llvm in (OLD_VOCABULARY, NEW_VOCABULARY) if f"llvm{llvm}" in folders), None)


def stood_in(vocabulary: int) -> Note:
    return Note(
        f"isel's prelude stood in for LLVM's Target.td, with the commonest names of LLVM {vocabulary}; "
        "for all that your LLVM has, give its include folder with -I"
    )


def chose_new_vocabulary(path: str) -> str:
    return (
        f"{path} does not fit LLVM {OLD_VOCABULARY}, so it is read as for LLVM {NEW_VOCABULARY}, with isel's prelude "
        "in place of LLVM's Target.td; for another version, give its include folder with -I"
    )
