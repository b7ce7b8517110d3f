"""How LLVM 22 spells the operands that stand for parts of a PTX mnemonic."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import ClassVar

from isel.machine.assembly import AssemblyPrinter, PrintMethod
from isel.machine.model import Operand, PhysicalRegister
from isel.support.valuetypes import zero_extend
from isel.targets.nvptx.llvm22 import intrinsics as intrinsics22
from isel.targets.nvptx.llvm22 import memory as memory22
from isel.targets.nvptx.llvm22 import ordering as ordering22
from isel.targets.nvptx.llvm22.floats import COMPARISONS
from isel.targets.nvptx.ptx.print_methods import PRINT_METHODS, of_immediate
from isel.targets.nvptx.ptx.printer import PtxPrinter
from isel.targets.nvptx.subtarget import GENERIC, SHARED_CLUSTER, SPACE_NAMES

_ACCESS_CODES = {
    "sem": {
        ordering22.NOT_ATOMIC: "",
        ordering22.RELAXED: ".relaxed",
        ordering22.ACQUIRE: ".acquire",
        ordering22.RELEASE: ".release",
        ordering22.ACQ_REL: ".acq_rel",
        ordering22.VOLATILE: ".volatile",
        ordering22.MMIO: ".mmio.relaxed",
    },
    "scope": {ordering22.THREAD: "", ordering22.UNSTATED: ""}
    | {scope: f".{name}" for scope, name in ordering22.SCOPE_NAMES.items()},
    "addsp": {GENERIC: "", SHARED_CLUSTER: ".shared::cluster"}
    | {space: f".{name}" for space, name in SPACE_NAMES.items()},
    "sign": {memory22.SIGNED: "s", memory22.UNTYPED: "b"},
}
_PERMUTATIONS = dict(enumerate(("", ".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16")))


def access_code(code: int, modifier: str) -> str | None:
    return _ACCESS_CODES.get(modifier, {}).get(code)


def comparison(mode: int, modifier: str) -> str | None:
    """A float comparison is one word. An integer one is a relation (ICmp) and the letter of a type (IType)."""
    if not 0 <= mode < len(COMPARISONS):
        return None
    name = COMPARISONS[mode]
    if modifier == "IType":
        return "b" if name in ("eq", "ne") else "u" if name.endswith("u") else "s"
    return name.removesuffix("u") if modifier == "ICmp" else name


def used_bytes(mask: int, modifier: str) -> str:
    return "" if mask == memory22.ALL_BYTES else f'.pragma "used_bytes_mask {zero_extend(mask, 32):#x}";\n\t'


def call_operands(count: int, modifier: str) -> str | None:
    if not 0 <= count < 1 << 16:
        return None
    if modifier == "RetList":
        return " (retval0)," if count else ""
    return ", ".join(f"param{index}" for index in range(count))


def register_or_sink(printer: AssemblyPrinter, operands: Sequence[Operand], modifier: str) -> str:
    return "_" if operands[0] == PhysicalRegister("noreg") else printer.operand(operands[0])


class Ptx22Printer(PtxPrinter):
    print_methods: ClassVar[Mapping[str, PrintMethod]] = PRINT_METHODS | {
        "printAtomicCode": of_immediate(access_code),
        "printCmpMode": of_immediate(comparison),
        "printFTZFlag": of_immediate(lambda flushes, _: ".ftz" if flushes else ""),
        "printPrmtMode": of_immediate(lambda mode, _: _PERMUTATIONS.get(mode)),
        "printHexu32imm": of_immediate(lambda value, _: f"{zero_extend(value, 32):#x}U"),
        "printUsedBytesMaskPragma": of_immediate(used_bytes),
        "printCallOperand": of_immediate(call_operands),
        "printRegisterOrSinkSymbol": register_or_sink,
        "printCTAGroup": of_immediate(intrinsics22.block_group),
        "printTmaReductionMode": of_immediate(intrinsics22.tensor_reduction),
    }
