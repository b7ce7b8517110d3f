"""Hold isel's float constants against LLVM 22's, bit for bit, on random functions made to confuse them.

    python -m tests.parity.floats [--count N] [--first SEED]

Nearly all the constants of a function print alike in a dump, as 1.000000e+00 or as nan.
"""

import argparse
import re
import sys
from collections import Counter
from random import Random

from tests.parity import mir
from tests.support.nvptx_runs import Run
from tests.support.nvvm_calls import run_llvm

ALIKE = {
    "float": ["1.0", *(f"0x3FF00000{last}0000000" for last in "246"), "0x7FF8000020000000", "0xFFF8000000000000"],
    "double": ["1.0", *(f"0x3FF000000000000{last}" for last in "123"), "0x7FF8000000000001", "0xFFF8000000000000"],
}
# Each leaves a value in {r}, from the earlier values or literals {a}, {b} and {c}.
STEPS = [
    *(f"{{r}} = {opcode} {{flags}} {{t}} {{a}}, {{b}}" for opcode in ("fadd", "fsub", "fmul", "fdiv") * 2),
    *(f"{{r}} = call {{flags}} {{t}} @llvm.{name}({{t}} {{a}})" for name in ("sqrt", "round", "canonicalize")),
    *(f"{{r}} = call {{t}} @llvm.{name}({{t}} {{a}}, {{t}} {{b}})" for name in ("maxnum", "copysign")),
    "{r} = call {flags} {t} @llvm.fma({t} {a}, {t} {b}, {t} {c})",
    "{r} = call {t} @other({t} {a}, {t} {b})",
    '{r} = call {t} asm "op $0, $1, $2;", "={k},{k},{k}"({t} {a}, {t} {b})',
    "{r} = select i1 %c, {t} {a}, {t} {b}",
    "{r}.c = fcmp olt {t} {a}, {b}\n{r} = select i1 {r}.c, {t} {b}, {t} {c}",
    "{r} = uitofp i1 %c to {t}",
    "{r} = atomicrmw fadd ptr %p, {t} {a} monotonic",
    "store {t} {a}, ptr addrspace(1) %q\n{r} = load volatile {t}, ptr %p",
    "{r}.i = fptosi {t} {a} to i32\n{r}.p = getelementptr {t}, ptr %p, i32 {r}.i\n{r} = load {t}, ptr {r}.p",
    "{r}.0 = insertelement <2 x {t}> poison, {t} {a}, i32 0\n{r}.1 = insertelement <2 x {t}> {r}.0, {t} {b}, i32 1\n"
    "{r}.v = fmul <2 x {t}> {r}.1, <{t} {l}, {t} 1.0>\nstore <2 x {t}> {r}.v, ptr %p\n"
    "{r} = extractelement <2 x {t}> {r}.v, i32 1",
    "br i1 %c, label {r}.l, label {r}.r\n{n}.l:\nstore {t} {c}, ptr %p\nbr label {r}.j\n{n}.r:\nfence seq_cst\n"
    "br label {r}.j\n{n}.j:\n{r} = phi {t} [{a}, {r}.l], [{b}, {r}.r]",
]
GPUS = ("sm_80", "sm_100")


def random_function(random):
    type = random.choice(list(ALIKE))
    values, code = ["%x", "%y"], []
    for index in range(random.randint(2, 10)):
        literals = random.choices(ALIKE[type], weights=(4, 3, 3, 3, 1, 1), k=4)
        a, b, c = (random.choice([literal, literal, values[-1], random.choice(values)]) for literal in literals[:3])
        words = {"t": type, "k": type[0], "l": literals[3], "flags": random.choice(["", "contract", "fast"])}
        values.append(f"%v{index}")
        code.append(random.choice(STEPS).format(r=values[-1], n=values[-1][1:], a=a, b=b, c=c, **words))
    for index, value in enumerate(values[2:]):
        code.append(f"%o{index} = getelementptr {type}, ptr addrspace(1) %q, i32 {index % 4}")
        code.append(f"store {random.choice(['', 'volatile'])} {type} {value}, ptr addrspace(1) %o{index}")
    head = f"define ptx_kernel void @f({type} %x, {type} %y, i1 %c, ptr %p, ptr addrspace(1) %q) {{"
    return "\n".join([f"declare {type} @other({type}, {type})", head, *code, "ret void", "}"])


def outcomes(seeds):
    """(seed, how many of LLVM's constants print like another, the difference or None)."""
    for index, gpu in enumerate(GPUS):
        share = seeds[index :: len(GPUS)]
        modules = [random_function(Random(seed)) for seed in share]
        for seed, ir, (ptx, log) in zip(share, modules, run_llvm(modules, gpu, ""), strict=True):
            assert "invalid IR" not in log, log
            if ptx is not None:
                theirs, ours = (mir.functions(text)["f"] for text in (log, Run(log, "nvptx22", ir, cpu=gpu).mir()))
                alike = len(set(re.findall(r"(?:float|double) (?:0x3FF0000|1\.000000e\+00)\w*", theirs)))
                yield seed, alike * (alike > 1), mir.difference(theirs, ours)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    counts = Counter()
    for seed, alike, fault in outcomes(range(arguments.first, arguments.first + arguments.count)):
        counts.update(functions=1, alike=alike, wrong=bool(fault))
        if fault:
            print(f"seed {seed}: {fault}", flush=True)
    right = counts["functions"] - counts["wrong"]
    print(
        f"{right:,} of {counts['functions']:,} functions agree; they have {counts['alike']:,} constants that look alike"
    )
    return bool(counts["wrong"]) or not counts["alike"]


if __name__ == "__main__":
    sys.exit(main())
