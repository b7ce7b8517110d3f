"""A stand-in for `llc`, made of llvmlite. It is a process of its own, because LLVM aborts when it cannot select.

It takes llc's spelling of the arguments that isel uses, reads the module from standard input, and writes the log and
errors to standard error. `--disassemble` prints bitcode as text, and `--reprint` text as LLVM has read it.
"""

from __future__ import annotations

import argparse
import ctypes
import re
import struct
import sys

from llvmlite import binding as llvm

_FUSION_MODES = ("fast", "on", "off")
# Neighbours in LLVM's TargetOptions, as llvmlite leaves them: float ABI, fusion, thread model, EABI, debugger.
_DEFAULT_OPTIONS = struct.pack("5i", 0, _FUSION_MODES.index("on"), 0, 1, 0)
_OPTIONS_LIE_WITHIN = 1024  # bytes of a TargetMachine, which is larger


def _set_fusion(machine: llvm.TargetMachine, mode: str) -> None:
    """`-fp-contract` sets a field that neither llvmlite nor LLVM's C API reaches, so it is found by its neighbours.

    `contract` flags in the IR would not do: the nodes that lowering makes, as for `llvm.round`, lack them.
    """
    if mode not in _FUSION_MODES:
        raise RuntimeError(f"for the --fp-contract option: '{mode}' is none of {', '.join(_FUSION_MODES)}")
    address = ctypes.cast(machine._ptr, ctypes.c_void_p).value or 0
    fields = ctypes.string_at(address, _OPTIONS_LIE_WITHIN)
    if fields.count(_DEFAULT_OPTIONS) != 1:
        raise RuntimeError("for the --fp-contract option: this build of llvmlite cannot take it; give --llc")
    fusion = address + fields.index(_DEFAULT_OPTIONS) + ctypes.sizeof(ctypes.c_int)
    ctypes.c_int.from_address(fusion).value = _FUSION_MODES.index(mode)


def _compile(arguments: argparse.Namespace, options: list[str]) -> None:
    if llvm.llvm_version_info[0] < 20:
        llvm.initialize()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()  # for inline assembly
    for option in options:
        llvm.set_option("llc", option)
    target = llvm.Target.from_triple(arguments.mtriple)
    models = arguments.relocation_model, arguments.code_model
    abi = {"abiname": arguments.target_abi} if arguments.target_abi else {}
    machine = target.create_target_machine(arguments.mcpu, arguments.mattr, arguments.O, *models, **abi)
    if arguments.fp_contract != "on":
        _set_fusion(machine, arguments.fp_contract)
    # The parser takes default alignments from the layout, so it must be in the text.
    head = f'target triple = "{arguments.mtriple}" target datalayout = "{machine.target_data}" '
    try:
        module = llvm.parse_assembly(head + sys.stdin.buffer.read().decode())
    except RuntimeError as fault:
        message = re.sub(r"(?<=<string>:1:)\d+", lambda column: str(max(int(column[0]) - len(head), 0)), str(fault))
        raise RuntimeError(message) from None
    module.verify()
    assembly = machine.emit_assembly(module)
    if arguments.o == "-":
        sys.stdout.buffer.write(assembly.encode())


def main() -> None:
    parser = argparse.ArgumentParser("llc", usage=argparse.SUPPRESS, allow_abbrev=False, add_help=False)
    parser.add_argument("--version", action="store_true")
    parser.add_argument("--disassemble", action="store_true")
    parser.add_argument("--reprint", action="store_true")
    for name in ("--mtriple", "--mcpu", "--mattr", "--target-abi", "-o"):
        parser.add_argument(name, default="")
    parser.add_argument("--fp-contract", nargs="?", const="", default="on")
    parser.add_argument("--relocation-model", choices=("static", "pic"), default="default")
    parser.add_argument("--code-model", choices=("small", "kernel", "medium", "large"), default="default")
    parser.add_argument("-O", type=int, default=2)
    arguments, options = parser.parse_known_args()
    try:
        if arguments.version:
            print("LLVM version", ".".join(map(str, llvm.llvm_version_info)))
        elif "--help-list-hidden" in options:
            llvm.initialize_all_targets()
            llvm.set_option("llc", "--help-list-hidden")
        elif arguments.disassemble:
            sys.stdout.buffer.write(str(llvm.parse_bitcode(sys.stdin.buffer.read())).encode())
        elif arguments.reprint:
            sys.stdout.buffer.write(str(llvm.parse_assembly(sys.stdin.buffer.read().decode())).encode())
        else:
            _compile(arguments, options)
    except RuntimeError as fault:
        sys.exit(f"llc: error: {fault}")


if __name__ == "__main__":
    main()
