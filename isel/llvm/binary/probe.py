"""Runs llvmlite's selector with another matcher table, once for each of many subtargets.

Standard input is JSON: the table's offset in the library, its first bytes, the bytes to put there, the triple, and
the subtargets. LLVM's log goes to standard error, with a line of ours before that of each subtarget. The library is
changed only in the memory of this process.
"""

from __future__ import annotations

import ctypes
import json
import mmap
import os
import resource
import signal
import sys

from llvmlite import binding as llvm

_MOST_SECONDS = 5  # of processor time for one subtarget: LLVM can loop for ever on one that makes no sense


class _Loaded(ctypes.Structure):
    """What `dladdr` fills in."""

    _fields_ = tuple((name, ctypes.c_void_p) for name in ("file", "base", "symbol", "address"))


def _replace_table(offset: int, old: bytes, new: bytes) -> None:
    system, loaded = ctypes.CDLL(None), _Loaded()
    system.dladdr(llvm.ffi.lib._lib.LLVMPY_GetVersionInfo, ctypes.byref(loaded))
    address = loaded.base + offset
    page = address - address % mmap.PAGESIZE
    span = ctypes.c_void_p(page), ctypes.c_size_t(address + len(new) - page)
    if ctypes.string_at(address, len(old)) != old or system.mprotect(*span, mmap.PROT_READ | mmap.PROT_WRITE):
        sys.exit("the table cannot be replaced")
    ctypes.memmove(address, new, len(new))


def _try_in_turn(triple: str, subtargets: list[list[str]], start: int, progress: mmap.mmap) -> None:
    target = llvm.Target.from_triple(triple)
    for number in range(start, len(subtargets)):
        progress[:4] = (number + 1).to_bytes(4, "little")
        os.write(2, f"\nsubtarget {number}\n".encode())
        signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
        machine = target.create_target_machine(*subtargets[number], codemodel="default")
        head = f'target triple = "{triple}" target datalayout = "{machine.target_data}"'
        machine.emit_assembly(llvm.parse_assembly(f"{head} define void @f() {{ ret void }}"))


def main() -> None:
    offset, old, new, triple, subtargets = json.load(sys.stdin)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.set_option("llc", "--debug-only=isel")
    llvm.set_option("llc", "--stop-after=finalize-isel")
    _replace_table(offset, bytes.fromhex(old), bytes.fromhex(new))
    # LLVM aborts on features that do not go together. A new child then goes on after that subtarget.
    progress = mmap.mmap(-1, 4)
    while (start := int.from_bytes(progress[:4], "little")) < len(subtargets):
        if child := os.fork():
            os.waitpid(child, 0)
            continue
        try:
            _try_in_turn(triple, subtargets, start, progress)
        finally:
            os._exit(0)


if __name__ == "__main__":
    main()
