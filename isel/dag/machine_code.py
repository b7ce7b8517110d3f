"""The machine code that ends each function in a whole log, under "MachineFunction at end of ISel".

It holds what no DAG does: the layout of the blocks, their successors and phis, jump tables, the sizes of stack objects
and the bits of float constants. Each part is parsed when it is first asked for.
"""

from __future__ import annotations

import re
from functools import cached_property

from isel.dag.dump.raw import unsealed
from isel.support.tuples import NamedTuple

_LABEL = r"(?m)^bb\.(\d{1,9})(?:\.(.*?))?(?: \([^()\n]*(?:\([^()\n]*\)[^()\n]*)*\))?:[ \t]*\n"
_BLOCK = r"%bb\.(\d{1,9})"
_REGISTER = r"%(\d{1,11}):(\w+)"
_QUOTED = r'"[^"]*"'
_INSTRUCTION = rf"(?:([^=\"]*) = )?(?:[a-z][-a-z]* (?=[a-z][-a-z]* |\w*[A-Z_\d]))*(\w+) ?((?:{_QUOTED}|[^\";])*)"
_NOT_OPERANDS = r"(?:^|,? )debug-location |(?:^| ):: "


class LoggedRegister(NamedTuple):
    number: int
    register_class: str  # in lower case, as LLVM prints it


class LoggedPhi(NamedTuple):
    result: LoggedRegister
    incoming: tuple[tuple[LoggedRegister, int], ...]  # each with the number of the block that it comes from


class LoggedInstruction(NamedTuple):
    results: tuple[int, ...]  # the numbers of the virtual registers before the `=`
    opcode: str
    operands: tuple[str, ...]


class StackObject(NamedTuple):
    """In bytes."""

    size: int
    alignment: int


class LoggedBlock:
    def __init__(self, number: int, name: str, text: str) -> None:
        self.number = number
        self.name = name
        self.text = text

    @cached_property
    def successors(self) -> tuple[int, ...]:
        found = re.search(r"(?m)^\s*successors: ([^;\n]*)", self.text)
        return tuple(map(int, re.findall(_BLOCK, found[1]))) if found else ()

    @cached_property
    def phis(self) -> list[LoggedPhi]:
        phis = []
        for number, register_class, rest in re.findall(rf"(?m)^[ \ta-z]*{_REGISTER} = PHI\b([^;\n]*)", self.text):
            incoming = re.findall(rf"{_REGISTER}, {_BLOCK}", rest)
            pairs = tuple((LoggedRegister(int(value), its_class), int(block)) for value, its_class, block in incoming)
            phis.append(LoggedPhi(LoggedRegister(int(number), register_class), pairs))
        return phis

    @cached_property
    def branch_targets(self) -> list[int]:
        """The blocks that its instructions name, in order."""
        instructions = map(_instruction, (line for line in self._lines if "%bb." in line))
        operands = (operand for instruction in instructions for operand in instruction.operands)
        return [int(found[1]) for operand in operands if (found := re.fullmatch(_BLOCK, operand))]

    @property
    def instructions(self) -> list[LoggedInstruction]:
        """Without phis and notes for the debugger."""
        return list(map(_instruction, self._lines))

    @property
    def is_empty(self) -> bool:
        return not self._lines

    @property
    def _lines(self) -> list[str]:
        lines = map(str.strip, self.text.split("\n"))
        skipped = (";", "successors: ", "liveins: ", "DBG_")
        return [line for line in lines if line and not line.startswith(skipped) and " = PHI" not in line[:80]]


def _instruction(line: str) -> LoggedInstruction:
    found = re.match(_INSTRUCTION, line)
    results, opcode, rest = found.groups("") if found else ("", "", "")
    operands = re.findall(rf'(?:{_QUOTED}|[^",])+', re.split(_NOT_OPERANDS, rest, maxsplit=1)[0])
    numbers = tuple(int(number) for number, _ in re.findall(_REGISTER, results))
    return LoggedInstruction(numbers, opcode, tuple(map(str.strip, operands)))


class MachineCode:
    """One function."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def blocks(self) -> dict[int, LoggedBlock]:
        """By number, in the order of their layout: a block that does not end in a jump runs into the next."""
        _, *parts = re.split(_LABEL, self.text)
        labelled = zip(map(int, parts[::3]), parts[1::3], parts[2::3], strict=True)
        return {number: LoggedBlock(number, unsealed(name or ""), text) for number, name, text in labelled}

    @cached_property
    def jump_tables(self) -> dict[int, tuple[int, ...]]:
        tables = re.findall(r"%jump-table\.(\d{1,9}): ?((?: ?%bb\.\d{1,9})*)", self._heading)
        return {int(number): tuple(map(int, re.findall(_BLOCK, targets))) for number, targets in tables}

    @cached_property
    def stack_objects(self) -> dict[int, StackObject]:
        """By frame index. Those whose size is known only at run time are left out."""
        objects = re.findall(r"fi#(-?\d{1,9}): (?:id=\d+ )?size=(\d{1,20}), align=(\d{1,20})", self._heading)
        return {int(number): StackObject(int(size), int(alignment)) for number, size, alignment in objects}

    @cached_property
    def live_ins(self) -> list[tuple[str, int]]:
        """The physical registers that hold the arguments, each with the virtual register that takes it over."""
        return [(name, int(number)) for name, number in re.findall(r"\$(\w+) in %(\d{1,11})", self._heading)]

    @cached_property
    def _heading(self) -> str:
        return self.text.partition("\nbb.")[0]
