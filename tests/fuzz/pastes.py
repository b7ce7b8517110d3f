"""Fuzz `isel explain` with damaged pastes: `python -m tests.fuzz.pastes [FILE...] [--seconds N] [--seed N]`.

A fault is any exception but a reported error, or an input that takes over five CPU-seconds.
"""

import re
import sys
from pathlib import Path

from tests.support.explaining import run_explain
from tests.support.fuzz_loop import fuzz, fuzz_arguments
from tests.tools.explain.test_paste import NOISE

WORDS = [
    "load",
    "store",
    "AtomicStore",
    "AtomicLoad",
    "AtomicFence",
    "fsin",
    "bitcast",
    "or",
    "setcc",
    "select",
    "NVPTXISD::LoadV2",
    "NVPTXISD::StoreParam",
    "addrspacecast[1",
    "stacksave",
    "Constant",
    "ConstantFP",
    "BUILD_VECTOR",
    "llvm.nvvm.fns",
    "llvm.nvvm.ldu.global.i",
    "CopyToReg",
    "ch",
    "glue",
    "i1",
    "v2f16",
    "nxv2i64",
    "f64",
    "i7",
    "t0",
    "t9",
    "t9:3",
    "0",
    "99999999999",
    "sm_90a",
    "sm_1",
    "+ptx99",
    "seq_cst",
    "undef:i64",
    "inlineasm",
    "'",
    "<",
    ">",
    "(",
    ")",
    ",",
    "=",
    "\n",
]


def damaged(generator, text):
    pieces = re.findall(r"[\w.:]+|.", text, re.S)
    for _ in range(generator.choice([1, 1, 2, 5])):
        start = int(len(pieces) * generator.random() ** 2)
        end = start + generator.choice([0, 1, 1, 1, 3, 9, 10_000])
        pieces[start:end] = generator.choice(
            [[], [generator.choice(WORDS)], [generator.choice(WORDS)], pieces[start:end] * 9]
        )
    return "".join(pieces)


def run(generator, text):
    run_explain(
        text, *generator.choice([[], [], ["--json"], ["--table", "toy"], ["--table", "nvptx10"], ["--llvm", "20"]])
    )


def main():
    parser = fuzz_arguments(__doc__, 60)
    parser.add_argument("files", type=Path, nargs="*", help="more pastes to start from")
    arguments = parser.parse_args()
    kinds = [list(NOISE.values()), *([path.read_text()] for path in arguments.files)]
    return fuzz(
        arguments, lambda generator: damaged(generator, generator.choice(generator.choice(kinds))), run, most_seconds=5
    )


if __name__ == "__main__":
    sys.exit(main())
