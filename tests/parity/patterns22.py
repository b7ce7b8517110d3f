"""Reach every pattern of nvptx22 with IR, and hold the outcome against LLVM 22 (llvmlite).

    python -m tests.parity.patterns22 LLVM22_TOOLS [--only plain|intrinsics]

Plain operations are tried on each side of the table's conditions. Each intrinsic is called with every choice of its
immediates, with constants for its other arguments, and with offsets on its pointers. The patterns that nothing has
reached are listed at the end.
"""

import argparse
import itertools
import re
import sys
from collections import Counter

from isel.table.description import INSTRUCTION
from tests.parity.intrinsics22 import CONSTANTS, with_constants
from tests.parity.nvptx22 import outcomes
from tests.support.directed_ir import FLUSHING, plain_modules
from tests.support.nvptx_runs import cached_table
from tests.support.nvvm_calls import generate_calls

# (the subtarget, the function's attributes, what a function must mention to be worth trying again)
PLAIN_RUNS = [
    ("sm_100a +ptx88 mad-wide-opt approx-log2f32", "", ""),
    ("sm_90 prec-divf32=3 prec-sqrtf32=0", FLUSHING, "float"),
    ("sm_80 prec-divf32=1", "", "bfloat|fdiv|x i|trunc|trap|extract"),
    ("sm_100 -O0", "", "%k|i1 %|fsub|fma"),
    ("sm_53 +ptx60 -m32", "", "half|call .* %p|@g.*convergent"),
    ("sm_90 +ptx80 -m32", "", "alloca|stacksave|mapa|getelementptr"),
    ("sm_100", "minsize", "div i|rem i"),
]
# A call goes down this list until it selects.
INTRINSIC_SUBTARGETS = ["sm_100a +ptx90", "sm_120a +ptx90", "sm_90a", "sm_60 +ptx60"]
MOST_ARGUMENTS_MIXED = 4
LONG_CALLS_VARIED = 8  # one in so many


def with_offsets(ir):
    head, body = ir.split("{\n", 1)
    pointers = re.findall(r"(ptr(?: addrspace\(\d+\))?) %(a\d+)", head)
    sums = "".join(f"  %{name}.at = getelementptr i8, {type} %{name}, i32 256\n" for type, name in pointers)
    return head + "{\n" + sums + re.sub(r"(ptr(?: addrspace\(\d+\))? %a\d+)", r"\1.at", body)


def variations(calls):
    for position, call in enumerate(calls):
        names = re.findall(rf"\b(?:{'|'.join(CONSTANTS)}) (%a\d+)", call.ir.partition("\n")[0])
        modules = [call.ir]
        if call.ir.partition("\n")[0].count("%a") <= MOST_ARGUMENTS_MIXED:
            mixes = (mix for count in range(len(names)) for mix in itertools.combinations(names, count + 1))
            modules += [with_offsets(call.ir), *(with_constants(call.ir, mix) for mix in mixes)]
        elif position % LONG_CALLS_VARIED == 0:
            modules += [with_offsets(call.ir), with_constants(call.ir)]
        yield from dict.fromkeys(modules)


def compare(modules, subtarget, reached, compared):
    """Print the differences, and return the modules on which LLVM stops."""
    stopped = []
    for kind, index, fault in outcomes(modules, subtarget, reached=reached):
        compared[kind, bool(fault)] += 1
        if fault:
            print(f"on {subtarget}: {fault}\n{modules[index]}", flush=True)
        if kind == "failures":
            stopped.append(modules[index])
    return stopped


def unreached(patterns, reached):
    """The orders of a commutative pattern's operands count as one. A pattern that emits nothing leaves no trace."""
    keys = [(pattern.place, pattern.result.name, "".join(sorted(str(pattern.source)))) for pattern in patterns]
    seen = {keys[number] for number in reached if number is not None}
    return [
        pattern
        for pattern, key in zip(patterns, keys, strict=True)
        if key not in seen and pattern.result.kind == INSTRUCTION
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tools")
    parser.add_argument("--only", choices=["plain", "intrinsics"])
    arguments = parser.parse_args()
    reached, compared = set(), Counter()
    if arguments.only != "intrinsics":
        for subtarget, attributes, mention in PLAIN_RUNS:
            modules = [ir for ir in plain_modules(attributes) if re.search(mention, ir.partition(" {\n")[2])]
            compare(modules, subtarget, reached, compared)
    if arguments.only != "plain":
        calls = generate_calls(arguments.tools, every_choice=True)
        modules = list(variations(calls))
        for subtarget in INTRINSIC_SUBTARGETS:
            modules = compare(modules, subtarget, reached, compared)
        with_pointers = [call.ir for call in calls if "ptr" in call.ir and not re.search(r"mma|matrix", call.ir)]
        compare(with_pointers, "sm_100a +ptx90 -m32", reached, compared)
    patterns = cached_table("nvptx22").patterns
    missed = unreached(patterns, reached)
    for pattern in missed if not arguments.only else ():
        print(f"not reached: {pattern.place.file}:{pattern.place.line}: {pattern.result.name} for {pattern.source}")
    print(f"patterns: {len(patterns) - len(missed)} of {len(patterns)} reached")
    for kind in dict.fromkeys(kind for kind, _ in compared):
        print(f"{kind}: {compared[kind, False]} of {compared[kind, False] + compared[kind, True]} agree with LLVM")
    return any(is_wrong for _, is_wrong in compared)


if __name__ == "__main__":
    sys.exit(main())
