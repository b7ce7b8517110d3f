"""For each question isel names the cause, and the change that it suggests makes LLVM emit the instruction."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from tests.support.explaining import document
from tests.support.nvvm_calls import run_llvm

pytest.importorskip("llvmlite")
CLANG = shutil.which("clang-22")
pytestmark = pytest.mark.skipif(CLANG is None, reason="needs clang-22")
KERNELS = Path(__file__).with_name("kernels.cu")


@cache
def ir_of(*flags):
    device = ["-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-device-only", "--cuda-gpu-arch=sm_80"]
    command = [CLANG, *device, "-O2", "-gline-tables-only", "-ffp-contract=off", *flags, "-S", "-emit-llvm", "-o", "-"]
    return subprocess.run([*command, KERNELS], capture_output=True, text=True, check=True).stdout


@cache
def ptx_of(ir, *options):
    ((ptx, _),) = run_llvm([re.sub("(?m)^target .*", "", ir)], "sm_80", "+ptx80", options=options)
    return dict(re.findall(r"(?ms)(\w+)\(\n(.*?)^\}", ptx))


@pytest.mark.parametrize(
    ("kernel", "want", "cause", "fix", "emitted"),
    [
        ("axpy", "fma.rn.f32", "lack the flag `contract`", "Put `contract`", "fma.rn.f32"),
        ("rounded", "fma", "llvm.nvvm.mul.rn.f rounds its own result", "Call fma()", "fma.rn.f32"),
        ("scale", "ld.global.nc", "not `__restrict__` (noalias), so the st.global", "__restrict__", "ld.global.nc"),
        ("gather", "ld.global.nc.f32", "read from memory", "__ldg()", "ld.global.nc.b32"),
        (
            "copy4",
            "ld.global.v4.f32",
            "alignment 4, and a vector of 16 bytes needs 16",
            "aligned(p, 16)",
            "ld.global.v4",
        ),
        ("copy4", "st.v4", "alignment 4", "aligned(p, 16)", "st.global.v4"),
        ("interleaved", "ld.v2", "comes between them, and may alias", "__restrict__", "nc.v2"),
        ("strided", "mad.wide", "option nvptx-mad-wide-opt", "Turn the option on", "mad.wide"),
        ("quotient", "div.approx.f32", "lacks the flag `afn`", "Put `afn`", "div.approx.f32"),
        ("quotient", "div.full", "nvptx-prec-divf32", "every division", "div.full.f32"),
        ("root", "sqrt.approx", "lacks the flag `afn`", "Put `afn`", "sqrt.approx.f32"),
        ("inverse_root", "rsqrt.approx", "lacks the flag `afn`", "Put `afn`", "rsqrt.approx.f32"),
        ("quotient", ".ftz", "denormal-fp-math-f32", "preserve-sign", "div.rn.ftz.f32"),
        ("halves", "add.f16x2", "one value at a time", "__half2", "add.rn.f16x2"),
        ("through_table", "st.global", "read from memory", "address_space(1)", "st.global"),
        ("tile_corner", "ld.shared", "argument 1 of a function that was not inlined", "address_space(3)", "ld.shared"),
    ],
)
def test_the_cause_is_named_and_the_fix_works(kernel, want, cause, fix, emitted):
    (finding,) = document(ir_of(), "--want", want, "--function", kernel)["findings"]
    assert cause in " ".join(finding["causes"])
    assert fix in finding["fixes"][0]["summary"]
    assert all(each["tried"] for each in finding["fixes"])
    assert all(re.fullmatch(r"kernels\.cu:\d+", line) for line in finding["sites"][0]["lines"])
    assert emitted not in ptx_of(ir_of())[kernel]
    # By clang's flag, or the option that it passes on, or else in the source.
    clang = finding["fixes"][0]["clang"].split()
    options = [flag[1:] for flag in clang[1::2]] if "-mllvm" in clang else []
    assert emitted in ptx_of(ir_of() if options else ir_of(*clang or ["-DFIXED"]), *options)[kernel]
