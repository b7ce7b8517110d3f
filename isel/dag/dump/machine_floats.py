"""The float constants of the machine code that ends each function in a whole log. Unlike a dump's, they are exact."""

from __future__ import annotations

import re

_START = "*** MachineFunction at end of ISel ***"
_END = "# End machine code for function "
_CONSTANT = r"\b(float|double) (0x[0-9A-F]{1,16}|-?\d\.\d+e[-+]\d+)\b"


class MachineFloats:
    """One for the blocks of each function. It is filled after they have been read."""

    __slots__ = ("_found", "_function", "has_started")

    def __init__(self) -> None:
        self.has_started = False
        self._function: str | None = None  # once its code has ended
        self._found: set[tuple[str, str]] = set()

    def read(self, lines: str) -> None:
        """Take the next of the log's lines that are outside any dump."""
        if self._function is not None:
            return
        if not self.has_started:
            _, start, lines = lines.partition(_START)
            self.has_started = bool(start)
        code, end, rest = lines.partition(_END)
        if "float " in code or "double " in code:
            self._found.update(re.findall(_CONSTANT, code))
        if end:
            self._function = rest.partition("\n")[0].rstrip().removesuffix(".")

    def literals(self, function: str) -> set[tuple[str, str]]:
        """Each constant's IR type and spelling, or none unless all of that function's code was there."""
        return self._found if function == self._function else set()
