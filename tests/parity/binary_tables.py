"""Each matcher table in an LLVM binary decodes whole, and encodes again to the same bytes.

    python -m tests.parity.binary_tables [--llvm N] FILE...

A FILE is a library that holds LLVM 22 or later, such as Triton's `libtriton.so`, or a static `libLLVM*CodeGen.a`, whose
version `--llvm` gives. Each table is also saved in the compact encoding and opened again, which must leave its rules
as they were.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import lief

from isel.formats.compact.encode import compact
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.layout.raw import Names, raw_table
from isel.llvm.binary.library import Library
from isel.table.modes import is_by_mode
from isel.table.rules import flatten
from isel.table.steps import Op, walk
from tests.support.reencode import encoded_again


def in_archive(path, llvm):
    members = subprocess.check_output(["ar", "t", path], text=True).split()
    for member in filter(re.compile(r"\w+ISelDAGToDAG\.").match, members):
        elf, arrays = lief.ELF.parse(list(subprocess.check_output(["ar", "p", path, member]))), {}
        for symbol in elf.symtab_symbols:
            if found := re.fullmatch(r"_ZZ\w+SelectCode\w+(MatcherTable|OperandLists)", symbol.name):
                arrays[found[1]] = bytes(symbol.section.content[symbol.value : symbol.value + symbol.size])
        if arrays:
            yield member.partition("ISel")[0], llvm, arrays["MatcherTable"], arrays.get("OperandLists", b"")


def in_library(path, llvm):
    library = Library(path)
    for target in library.targets:
        yield target, llvm or library.version, library.matcher(target), library.operand_lists(target)


def meaning(steps):
    """For each pattern: what it asks, of which values, and what it builds."""
    return {
        rule.pattern: (
            {(op, path, wanted, others) for op, path, wanted, others, _ in rule.checks},
            rule.slots,
            [(step.op, step.symbol, step.value, step.types, step.slots, step.flags) for step in rule.actions],
        )
        for rule in flatten(steps)
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--llvm", type=int, help="the layout; a library says its own")
    arguments = parser.parse_args()
    verdicts = Counter()
    for path in arguments.files:
        for target, llvm, code, lists in (in_archive if path.endswith(".a") else in_library)(path, arguments.llvm):
            table = raw_table(f"{Path(path).name}: {target}", target, llvm, code, lists, Names())
            steps = list(walk(table.steps))
            by_mode = sum(any(map(is_by_mode, step.types)) for step in steps)
            undefined = sum(step.op is Op.CHECK_UNDEF for step in steps)
            stored = read_isel(write_isel(compact(table)), table.name)
            agrees = {
                "bytes": encoded_again(table) == (code, lists),
                "compact rules": meaning(stored.steps) == meaning(table.steps),
            }
            verdicts.update(agrees.values())
            print(
                f"{table.name}, LLVM {llvm}: {len(code):,} + {len(lists):,} bytes, {len(table.patterns):,} patterns,",
                f"{by_mode:,} items by mode, {undefined} CheckUndef;",
                ", ".join(f"{what} {'same' if is_same else 'DIFFER'}" for what, is_same in agrees.items()),
                flush=True,
            )
    return bool(verdicts[False] or not verdicts)


if __name__ == "__main__":
    sys.exit(main())
