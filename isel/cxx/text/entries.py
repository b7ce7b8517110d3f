"""What an index says of declarations."""

from __future__ import annotations

from typing import Final

from isel.support.tuples import NamedTuple

FUNCTION: Final = "f"
PROTOTYPE: Final = "p"  # only those with default arguments
CLASS: Final = "c"
ENUM: Final = "e"
ENUMERATOR: Final = "n"
VARIABLE: Final = "v"
OPTION: Final = "o"  # a variable that a `cl::opt` stores its value in
ALIAS: Final = "a"
MACRO: Final = "m"


class Entry(NamedTuple):
    kind: str
    scope: str  # "X86::Inner"; `llvm` and namespaces without a name are left out
    name: str
    file: str
    start: int
    end: int
    line: int
    is_public: bool  # other files can use it, although it may be in no header
    bases: tuple[str, ...]

    @property
    def full_name(self) -> str:
        return f"{self.scope}::{self.name}" if self.scope else self.name

    def is_visible_from(self, file: str) -> bool:
        return self.is_public or self.file == file or not self.file.endswith(".cpp")


class Outline(NamedTuple):
    """Of one file."""

    # By last name, a line for each: kind, scope, start, end, line, whether other files see it, and a class's bases.
    # Text loads much faster than lists would, and few names are ever asked for.
    names: dict[str, str]
    includes: list[str]
    usings: list[str]  # the namespaces that `using` opens anywhere in the file, or takes a name from
