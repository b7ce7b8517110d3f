"""The print methods that the Operand records of LLVM 10 to 14 name."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

from isel.machine.assembly import AssemblyPrinter, PrintMethod
from isel.machine.model import Operand
from isel.targets.nvptx import modes

_ACCESS_CODES = {
    "volatile": ("", ".volatile"),
    "addsp": ("", ".global", ".const", ".shared", ".param", ".local"),
    "sign": ("u", "s", "f", "b"),
    "vec": ("", "", ".v2", None, ".v4"),
}


def of_immediate(spell: Callable[[int, str], str | None]) -> PrintMethod:
    """A print method from `spell(value, modifier)`."""

    def method(printer: AssemblyPrinter, operands: Sequence[Operand], modifier: str) -> str | None:
        return spell(operands[0], modifier) if isinstance(operands[0], int) else None

    return method


def _nth(names: Sequence[str | None], index: int) -> str | None:
    return names[index] if 0 <= index < len(names) else None


def _dotted(name: str | None) -> str | None:
    return name and f".{name}"


def conversion_mode(mode: int, modifier: str) -> str | None:
    if modifier in modes.CONVERSION_FLAGS:
        return f".{modifier}" if mode & modes.CONVERSION_FLAGS[modifier] else ""
    return _dotted(_nth(modes.ROUNDINGS, mode & modes.ROUNDING_MASK))


def comparison_mode(mode: int, modifier: str) -> str | None:
    if modifier == "ftz":
        return ".ftz" if mode & modes.COMPARISON_FTZ else ""
    return _dotted(_nth(modes.COMPARISONS, mode & modes.COMPARISON_MASK))


def access_code(code: int, modifier: str) -> str | None:
    return _nth(_ACCESS_CODES.get(modifier, ()), code)


def matrix_code(ptx: int, modifier: str) -> str:
    """The operand is the PTX version, and 6.3 added `.aligned`."""
    if modifier == "aligned":
        return ".aligned" if ptx >= 63 else ""
    return str(ptx)


def address(printer: AssemblyPrinter, operands: Sequence[Operand], modifier: str) -> str:
    """A base and an offset: for brackets, or as the operands of an `add`."""
    if modifier == "add":
        return ", ".join(map(printer.operand, operands))
    return "+".join(map(printer.operand, operands[:1] if operands[-1] == 0 else operands))


def plain(printer: AssemblyPrinter, operands: Sequence[Operand], modifier: str) -> str:
    return printer.operand(operands[0])


PRINT_METHODS: Final[dict[str, PrintMethod]] = {
    "printCvtMode": of_immediate(conversion_mode),
    "printCmpMode": of_immediate(comparison_mode),
    "printLdStCode": of_immediate(access_code),
    "printMmaCode": of_immediate(matrix_code),
    "printMemOperand": address,
    "printProtoIdent": plain,
    "printOperand": plain,
}
