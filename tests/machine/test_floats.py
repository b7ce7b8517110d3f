import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.machine.test_lowering import dump
from tests.support.nvptx_runs import Run


def move(type, printed, literals=()):
    body = "".join(f"  store volatile double {literal}, double* %a\n" for literal in literals)
    nodes = f"t1: ch = CopyToReg t0, Register:{type} %0, ConstantFP:{type}<{printed}>"
    run = Run(dump("%bb.0 'f:'", nodes), ir=f"define void @f(double* %a) {{\n{body}}}\n" if literals else None)
    (line,) = (line for line in run.statements() if line.startswith("mov"))
    assert ("rounded" in line) == bool(run.warnings) == ("rounded" in run.mir())
    return line.partition(", ")[2]


@pytest.mark.parametrize(
    ("type", "printed", "literals", "expected"),
    [
        ("f32", "1.000000e+00", [], "0f3F800000; // rounded: 1.000000e+00"),
        ("f32", "1.000000e+00", ["1.0"], "0f3F800000; // rounded: 1.000000e+00"),
        ("f32", "1.000000e+00", ["0x3FF0000020000000"], "0f3F800001; // rounded: 1.000000e+00"),
        ("f32", "1.000000e+00", ["1.0", "0x3FF0000020000000"], "0f3F800000; // rounded: 1.000000e+00"),
        ("f32", "9.000000e+06", [], "0f4B095440;"),
        ("f32", "-0.000000e+00", [], "0f80000000;"),
        ("f32", "INF", [], "0f7F800000;"),
        ("f32", "nan", [], "0f7FC00000; // rounded: nan"),
        ("f32", "nan", ["0xFFF8000020000000"], "0fFFC00001; // rounded: nan"),
        ("f32", "1.5", [], "0f3FC00000;"),
        ("f64", "-3.333333e-01", ["0x3FD5555555555555"], "0dBFD5555555555555; // rounded: -3.333333e-01"),
        ("f64", "2.000000e+00", ["1.0"], "0d4000000000000000; // rounded: 2.000000e+00"),
        ("f16", "APFloat(15360)", [], "0x3C00;"),
    ],
)
def test_a_float_is_exact_or_marked(type, printed, literals, expected):
    assert move(type, printed, literals) == expected


@given(st.floats(width=32, allow_nan=False, allow_infinity=False), st.booleans())
def test_an_unmarked_float_is_the_true_one(value, has_ir):
    text = move("f32", f"{value:e}", [f"0x{struct.pack('>d', value).hex()}"] if has_ir else [])
    if has_ir or "rounded" not in text:
        assert text.startswith(f"0f{struct.pack('>f', value).hex().upper()};")


def test_ir_as_input_has_the_constants_that_llvm_made(run_isel):
    pytest.importorskip("llvmlite")
    ir = "define double @f(double %x) {\n  %r = fdiv arcp double %x, 3.0\n  ret double %r\n}\n"
    done = run_isel("select", "-", stdin=ir)
    assert "0d3FD5555555555555;\n" in done.stdout
