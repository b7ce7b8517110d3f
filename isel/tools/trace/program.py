"""The user's program as a trace quotes it: the source files that debug information names, or else the IR."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress

from isel.machine.sources import SourcePlace, places_in
from isel.session.input import Input
from isel.support.diagnostics import IselError, Location
from isel.support.source import BITCODE_MAGIC, read_text
from isel.tools.trace.choice import Choice, Lines
from isel.tools.trace.ir_lines import has_debug_info, lines_defining, with_ir_lines

# An input from elsewhere must not make us quote just any file.
_SOURCE_SUFFIX = re.compile(r"\.(?:c|cc|cpp|cxx|cu|cuh|h|hh|hpp|inl|cl|hip|py|rs|jl|f\d*|zig|mojo|swift|mlir)$", re.I)
_LARGEST_SOURCE = 4 << 20


class Program:
    """`input` and `choice` are those to use.

    IR without debug information gains locations that point at itself, if there is a line to quote or to look for. So
    do the instructions that define a chosen value.
    """

    def __init__(self, source: Input, choice: Choice, is_quoted: bool = False, function: str = "") -> None:
        self.input = source
        self.choice = choice
        self.paths: Mapping[str, str] = {}  # of the files that the debug information names
        self._files: dict[str, list[str]] = {}
        if source.module is None or source.module.startswith(BITCODE_MAGIC):
            if choice.value:
                raise IselError("--value needs IR as text, since a dump does not name values", Location(source.name))
        elif is_quoted or choice.at or choice.value:
            self._locate_in_ir(source.module.decode(errors="surrogateescape"), choice.value, function)

    def _locate_in_ir(self, text: str, value: str, function: str) -> None:
        from isel.llvm.text import without_surroundings

        text, file = without_surroundings(text), re.sub(r"[^\w.-]", "_", os.path.basename(self.input.name), flags=re.A)
        self._files[file] = text.encode(errors="replace").decode().split("\n")
        lines = lines_defining(text, value) if value else set()
        if value:
            if not lines:
                raise IselError(f"no instruction defines %{value.removeprefix('%')}", Location(self.input.name))
            self.choice = self.choice._replace(value_lines=Lines(file, lines))
        if value or not has_debug_info(text):
            located = with_ir_lines(text, file, lines if has_debug_info(text) else None, function)
            self.input = self.input._replace(module=located.encode(errors="surrogateescape"))

    def place_of(self, source: str) -> SourcePlace | None:
        """Of a node's places, the one in the function being compiled: where any inlined code was called."""
        return next((place for place in reversed(places_in(source)) if place.line), None)

    def lines(self, file: str) -> list[str]:
        """Empty if the file is not at hand."""
        if file not in self._files:
            self._files[file] = []
            beside = os.path.join(os.path.dirname(self.input.name), os.path.basename(file))
            path = next(filter(os.path.isfile, (self.paths.get(file, file), beside)), "")
            if _SOURCE_SUFFIX.search(os.path.realpath(path)) and os.path.getsize(path) <= _LARGEST_SOURCE:
                with suppress(IselError):
                    self._files[file] = read_text(path).split("\n")
        return self._files[file]

    def text_at(self, place: SourcePlace) -> str:
        return " ".join("".join(self.lines(place.file)[place.line - 1 : place.line]).split())
