"""A stand-in for `llc`, made of llvmlite. It is a process of its own, because LLVM aborts when it cannot select.

It takes llc's spelling of the arguments that isel uses, reads the module from standard input, and writes the log and
errors to standard error. `--disassemble` prints bitcode as text.
"""

from __future__ import annotations

import argparse
import re
import sys

from llvmlite import binding as llvm


def _compile(arguments: argparse.Namespace, options: list[str]) -> None:
    if llvm.llvm_version_info[0] < 20:
        llvm.initialize()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()  # for inline assembly
    for option in options:
        llvm.set_option("llc", option)
    target = llvm.Target.from_triple(arguments.mtriple)
    machine = target.create_target_machine(arguments.mcpu, arguments.mattr, arguments.O, codemodel="default")
    # The parser takes default alignments from the layout, so it must be in the text.
    head = f'target triple = "{arguments.mtriple}" target datalayout = "{machine.target_data}" '
    try:
        module = llvm.parse_assembly(head + sys.stdin.buffer.read().decode())
    except RuntimeError as fault:
        message = re.sub(r"(?<=<string>:1:)\d+", lambda column: str(max(int(column[0]) - len(head), 0)), str(fault))
        raise RuntimeError(message) from None
    module.verify()
    machine.emit_assembly(module)


def main() -> None:
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False)
    parser.add_argument("--version", action="store_true")
    parser.add_argument("--disassemble", action="store_true")
    for name in ("--mtriple", "--mcpu", "--mattr", "-o"):
        parser.add_argument(name, default="")
    parser.add_argument("-O", type=int, default=2)
    arguments, options = parser.parse_known_args()
    try:
        if arguments.version:
            print("LLVM version", ".".join(map(str, llvm.llvm_version_info)))
        elif arguments.disassemble:
            sys.stdout.buffer.write(str(llvm.parse_bitcode(sys.stdin.buffer.read())).encode())
        else:
            _compile(arguments, options)
    except RuntimeError as fault:
        sys.exit(f"llc: error: {fault}")


if __name__ == "__main__":
    main()
