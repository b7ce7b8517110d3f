"""A stand-in for `llc`, made of the LLVM inside Triton. It takes the same arguments as `worker.py`, where Triton can.

Triton's binding makes the target machine, so the code is what Triton itself would get for the same IR.
"""

from __future__ import annotations

import argparse
import os
import sys
from typing import Any

_ON = ("", "1", "true")
_OFF = ("0", "false")


def _flags(options: list[str]) -> list[str]:
    """The binding can only turn options on."""
    pairs = [option.lstrip("-").partition("=")[::2] for option in options]
    for name, value in pairs:
        if value not in _ON + _OFF:
            sys.exit(f"llc: error: for the --{name} option: Triton can only turn an option on, and gives it no value")
    return [name for name, value in pairs if value in _ON]


def binding() -> Any:
    from triton._C import libtriton  # type: ignore[import-not-found, import-untyped, unused-ignore]

    libtriton.llvm.init_targets()
    return libtriton


def _start_log(ir: Any) -> None:
    """Triton reads these variables only when it runs MLIR passes, so it is given none to run."""
    os.environ.update(TRITON_ENABLE_LLVM_DEBUG="1", TRITON_LLVM_DEBUG_ONLY="isel,isel-dump")
    context = ir.context()
    ir.load_dialects(context)
    ir.pass_manager(context).run(ir.builder(context).create_module(), "none")


def main() -> None:
    parser = argparse.ArgumentParser("llc", usage=argparse.SUPPRESS, allow_abbrev=False, add_help=False)
    for name in ("--mtriple", "--mcpu", "--mattr", "--debug-only", "-o", "-O"):
        parser.add_argument(name, default="")
    parser.add_argument("--fp-contract", choices=("fast", "on"), default="on")
    arguments, options = parser.parse_known_args()
    os.environ.pop("LLVM_IR_ENABLE_DUMP", None)  # it would fill the log with IR
    triton = binding()
    if arguments.debug_only:
        _start_log(triton.ir)
    module, subtarget = sys.stdin.buffer.read().decode(), (arguments.mtriple, arguments.mcpu, arguments.mattr)
    fuses_floats = arguments.fp_contract == "fast"
    assembly = triton.llvm.translate_to_asm(module, *subtarget, _flags(options), fuses_floats, False, False)
    if arguments.o == "-":
        sys.stdout.buffer.write(assembly.encode())


if __name__ == "__main__":
    main()
