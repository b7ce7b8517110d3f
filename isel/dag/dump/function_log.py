"""What a log says of one function outside its dumps."""

from __future__ import annotations

from isel.dag.dump.prefixes import prefix_pattern
from isel.dag.machine_code import MachineCode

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
        code, end, rest = lines.partition(_END)
        self._pieces.append(code)
        self.size += len(code)
        if end:
            self.has_ended = True
            if self._is_named(rest.partition("\n")[0].rstrip().removesuffix(".")):
                self.code = MachineCode(_without_prefixes("".join(self._pieces)))
            self._pieces.clear()

    def _is_named(self, name: str) -> bool:
        """isel's own runs of LLVM put the IR's name in titles, where LLVM prints none or respells it."""
        return f" '{name}:" in self.title or not name or "_$_" in name


def _without_prefixes(text: str) -> str:
    prefix = prefix_pattern(text.partition(_START)[0])
    if prefix is None:
        return text
    return "\n".join(line[found.end() :] if (found := prefix.match(line)) else line for line in text.split("\n"))
