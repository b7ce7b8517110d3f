"""What a log says of one function outside its dumps."""

from __future__ import annotations

from isel.dag.machine_code import MachineCode
from isel.ir.names import letters_of

_START = "*** MachineFunction at end of ISel ***"
_END = "# End machine code for function "


class FunctionLog:
    """The dumps of a function share one. Its machine code comes after them all."""

    __slots__ = ("_pieces", "addresses", "code", "has_ended", "is_whole", "size", "title")

    def __init__(self, title: str = "") -> None:
        self.title = title  # of its first dump
        self.is_whole = False  # the text is what LLVM logged, and not just some of its dumps
        self.code: MachineCode | None = None
        self.has_ended = False
        self.addresses: dict[str, int] = {}  # a count stands for the address of each block that has no known number
        self.size = 0
        self._pieces: list[str] | None = None

    @property
    def has_begun_code(self) -> bool:
        return self._pieces is not None

    def read(self, lines: str) -> None:
        """Take the next of the log's lines that are outside any dump."""
        if self.has_ended:
            return
        if self._pieces is None:
            start = lines.find(_START)
            if start < 0:
                return
            self._pieces, lines = [], lines[lines.rfind("\n", 0, start) + 1 :]
        code, end, rest = f"\n{lines}".partition(f"\n{_END}")
        self._pieces.append(f"{code[1:]}\n" if end else lines)
        self.size += len(code)
        if end:
            self.has_ended = True
            if self._is_named(rest.partition("\n")[0].rstrip().removesuffix(".")):
                self.code = MachineCode("".join(self._pieces))
            self._pieces.clear()

    def _is_named(self, name: str) -> bool:
        """Only the letters count: the title's name is sealed, and so spared what is done to pasted text."""
        return letters_of(name) in letters_of(self.title)
