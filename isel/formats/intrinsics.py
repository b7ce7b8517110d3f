"""Read the names of intrinsic numbers, which an .inc file lacks."""

from __future__ import annotations

import re

from isel.support.diagnostics import IselError, Location
from isel.support.source import StrPath, display_name, read_lines
from isel.table.description import Intrinsic

_NUMBER = re.compile(r"[0-9]{1,9}")
_NAME = re.compile(r"llvm\.[\w.]+")
_ENUMERATOR = re.compile(r"\s*\w+(?: ?= ?([0-9]{1,9}))?,\s*// (llvm\.[\w.]+)")


def read_intrinsics(path: StrPath) -> list[Intrinsic]:
    """From two columns (`3886  llvm.nvvm.add.rm.d`) or from LLVM's generated header (`IntrinsicsNVPTX.h`)."""
    names: dict[int, str] = {}
    last = 0
    for line_number, line in enumerate(read_lines(path), 1):
        place = Location(display_name(path), line_number, 0, line)
        if enumerator := _ENUMERATOR.match(line):
            number, name = int(enumerator[1] or last + 1), enumerator[2]
        elif row := _row(line, place):
            number, name = row
        else:
            continue
        if names.setdefault(number, name) != name:
            raise IselError(f"intrinsic number {number} is already {names[number]}", place)
        last = number
    if not names:
        wanted = "lines such as '3886 llvm.NAME', or LLVM's generated Intrinsics<Target>.h"
        raise IselError(f"no intrinsics in this file: expected {wanted}", Location(display_name(path)))
    return [Intrinsic("int_" + name[5:].replace(".", "_"), name, number) for number, name in sorted(names.items())]


def _row(line: str, place: Location) -> tuple[int, str] | None:
    columns = sorted(re.sub(r'[,;"]', " ", line.partition("#")[0]).split())  # so a number comes first
    if len(columns) == 2 and _NUMBER.fullmatch(columns[0]) and _NAME.fullmatch(columns[1]):
        return int(columns[0]), columns[1]
    if _NUMBER.match(line) or _NAME.match(line):
        raise IselError("expected a number and a name that starts with 'llvm.'", place)
    return None  # a heading, a comment or other C++
