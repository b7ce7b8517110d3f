"""What a target knows of "why is this instruction not here?": where it could be, what stops it, and what may help.

These are suspicions, from reading the code. With IR as input, `isel.tools.want` tries each remedy on real LLVM, and
reports as the cause only the obstacles whose removal makes the instruction appear.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from isel.machine.code import Code, Statement
    from isel.select.settings import Settings


class Remedy(NamedTuple):
    """One with neither `edit` nor `adjust` lies before the IR, and cannot be tried."""

    summary: str
    llc: str = ""
    clang: str = ""
    edit: Callable[[str], str] | None = None  # does to the function's IR what the change of the source would
    adjust: Callable[[Settings], Settings] | None = None
    is_elsewhere: bool = False  # `edit` adds code of its own, and leaves the site as it is

    @property
    def can_be_tried(self) -> bool:
        return self.edit is not None or self.adjust is not None


class Obstacle(NamedTuple):
    cause: str
    remedies: tuple[Remedy, ...] = ()  # any one of them would remove it


class Site(NamedTuple):
    """The statements in whose place the wanted instruction could be."""

    statements: tuple[Statement, ...]
    obstacles: tuple[Obstacle, ...]


class Mnemonic:
    """A whole mnemonic, or some of its parts in order: `ld.v4` stands for `ld.global.nc.v4.b32`, `.ftz` for any."""

    def __init__(self, text: str, plain: Callable[[str], str] = str) -> None:
        self.text = text
        self.plain = plain(text)  # of several spellings, the one that they are compared in
        self.opcode, *self.parts = self.plain.split(".")
        self._plain = plain

    def matches(self, mnemonic: str, ignoring: Iterable[str] = ()) -> bool:
        opcode, *parts = self._plain(mnemonic).split(".")
        remaining = iter(parts)
        wanted = (part for part in self.parts if part not in ignoring)
        return self.opcode in ("", opcode) and all(part in remaining for part in wanted)


class Guide:
    """Each target has one. This one knows no instruction, so only the table can be asked."""

    def mnemonic(self, text: str) -> Mnemonic:
        return Mnemonic(text)

    def sites(self, wanted: Mnemonic, code: Code, settings: Settings) -> Iterable[Site]:
        return ()

    def sought(self, wanted: Mnemonic) -> str:
        """What `sites` looks for, in words. Empty if it does not know the instruction."""
        return ""
