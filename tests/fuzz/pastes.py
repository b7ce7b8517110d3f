"""Fuzz `isel explain` with damaged pastes: `python -m tests.fuzz.pastes [FILE...] [--table T]... [--seconds N]`.

A fault is any exception but a reported error, or an input that takes over ten CPU-seconds.
"""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

from isel.session.output import FORMATS
from tests.support.explaining import run_explain
from tests.support.fuzz_loop import fuzz, fuzz_arguments
from tests.support.toy import isel
from tests.tools.explain.test_paste import NOISE

WORDS = [
    *(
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
        "stacksave",
    ),
    *(
        "NVPTXISD::LoadV2",
        "NVPTXISD::StoreParam",
        "X86ISD::VFPROUND",
        "RISCVISD::SELECT_CC",
        "addrspacecast[1",
        "CopyToReg",
    ),
    *("Constant", "ConstantFP", "BUILD_VECTOR", "strict_fadd", "inlineasm", "llvm.nvvm.fns", "llvm.nvvm.ldu.global.i"),
    *(
        "llvm.x86.aesni.aesenc",
        "llvm.amdgcn.ds.swizzle",
        "ch",
        "glue",
        "i1",
        "v2f16",
        "nxv2i64",
        "f64",
        "i7",
        "t0",
        "t9",
    ),
    *("t9:3", "0", "99999999999", "sm_90a", "sm_1", "+ptx99", "-mtriple=riscv32", "seq_cst", "undef:i64", "poison:i64"),
    *"'<>(),=\n",
]
WITH_REAL_LLVM = 0.03
FLAGS = [[], [], ["--table", "toy"], ["--table", "nvptx10"], ["--llvm", "20"], ["-mcpu=sm_90a"]]


def damaged(generator, text):
    pieces = re.findall(r"[\w.:]+|.", text, re.S)
    for _ in range(generator.choice([1, 1, 2, 5])):
        start = int(len(pieces) * generator.random() ** 2)
        end = start + generator.choice([0, 1, 1, 1, 3, 9, 10_000])
        pieces[start:end] = generator.choice(
            [[], [generator.choice(WORDS)], [generator.choice(WORDS)], pieces[start:end] * 9]
        )
    return "".join(pieces)


def run(generator, text, tables=()):
    """Trying a fix on real LLVM takes seconds, so most inputs are explained as if it were not installed."""
    if generator.random() < WITH_REAL_LLVM:
        _run(generator, text, tables)
        return
    sys.modules["llvmlite"] = None
    try:
        _run(generator, text, tables)
    finally:
        del sys.modules["llvmlite"]


def _run(generator, text, tables):
    flags = generator.choice([*FLAGS, *(["--table", table] for table in tables)])
    if generator.random() < 0.2:  # `select` takes a tree too
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "paste.txt").write_text(text)
            isel("select", Path(folder, "paste.txt"), "--keep-going", "--emit", generator.choice(FORMATS), *flags)
    elif generator.random() < 0.4:
        done = run_explain(text, "--json", *flags)
        assert not done.out or done.json
    else:
        run_explain(text, *generator.choice([[], ["-v"]]), *flags)


def main():
    parser = fuzz_arguments(__doc__, 60)
    parser.add_argument("files", type=Path, nargs="*", help="more pastes to start from")
    parser.add_argument("--table", action="append", default=[], help="one more table to try, of any target")
    arguments = parser.parse_args()
    kinds = [list(NOISE.values()), *([path.read_text()] for path in arguments.files)]

    def make(generator):
        return damaged(generator, generator.choice(generator.choice(kinds)))

    return fuzz(arguments, make, partial(run, tables=arguments.table), most_seconds=10)


if __name__ == "__main__":
    sys.exit(main())
