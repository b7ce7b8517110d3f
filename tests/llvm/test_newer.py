"""IR of LLVM 23 and later."""

import re
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import isel
from isel.ir.literals import older_spelling
from isel.llvm.newer import for_older_llvm

SM80 = isel.Config(cpu="sm_80")
MOVMATRIX = "llvm.nvvm.movmatrix.sync.aligned.m8n8.trans.b16"


@pytest.mark.parametrize(
    ("type", "literal", "expected"),
    [
        ("float", "f0x3FB8AA3B", "0x3FF7154760000000"),
        ("float", "f0x00000001", "0x36A0000000000000"),
        ("float", "1.000000e-01", "0x3FB99999A0000000"),
        ("float", "1.0000000596046447753906251", "0x3FF0000020000000"),  # rounding twice would give 1
        ("float", "1.0e+39", "0x7FF0000000000000"),
        ("float", "-inf", "0xFFF0000000000000"),
        ("float", "+qnan", "0x7FF8000000000000"),
        ("float", "+snan(0x1)", "0x7FF0000020000000"),
        ("float", "-nan(0x3)", "0xFFF8000060000000"),
        ("double", "f0x4330000000000000", "0x4330000000000000"),
        ("double", "-0x1.8p3", "0xC028000000000000"),
        ("half", "f0x3C01", "0xH3C01"),
        ("half", "1.000000e-01", "0xH2E66"),
        ("half", "+inf", "0xH7C00"),
        ("bfloat", "3.140000e+00", "0xR4049"),
        ("x86_fp80", "-1.5", "0xKBFFFC000000000000000"),
        ("x86_fp80", "+inf", "0xK7FFF8000000000000000"),
        ("fp128", "1.0", "0xL00000000000000003FFF000000000000"),
        ("fp128", "f0x3FFF0000000000000000000000000001", "0xL00000000000000013FFF000000000000"),
        ("ppc_fp128", "0.1", "0xM3FB999999999999ABC5999999999999A"),
        *(("float", same, same) for same in ("1.500000e+00", "-0.0", "f0x1FFFFFFFF", "+snan(0x0)")),
        ("double", "1.000000e-01", "1.000000e-01"),
    ],
)
def test_literals_become_their_bits(type, literal, expected):
    assert older_spelling(literal, type) == expected


@given(st.floats(width=32, allow_nan=False, allow_infinity=False), st.sampled_from(["bits", "decimal", "hex"]))
def test_each_spelling_of_a_float_keeps_its_value(value, form):
    literal = {"bits": "f0x" + struct.pack(">f", value).hex(), "decimal": f"{value:.8e}", "hex": value.hex()}[form]
    older = older_spelling(literal, "float")
    read = struct.unpack(">d", bytes.fromhex(older[2:]))[0] if older.startswith("0x") else float(older)
    assert struct.pack(">d", read) == struct.pack(">d", value)


@pytest.mark.parametrize(
    ("newer", "older"),
    [
        ("%r = phi half [ -inf, %a ], [ 0.1, %b ]", "%r = phi half [ 0xHFC00, %a ], [ 0xH2E66, %b ]"),
        ("%r = phi half [ %x, %a ],\n [ 0.1, %b ]", "%r = phi half [ %x, %a ],\n [ 0xH2E66, %b ]"),
        (
            "@g = global { half, double } { half 0.1, double 0.1 }",
            "@g = global { half, double } { half 0xH2E66, double 0.1 }",
        ),
        ("fmul <2 x bfloat> %a, splat (bfloat +inf)", "fmul <2 x bfloat> %a, splat (bfloat 0xR7F80)"),
        ("{ noipa nounwind flatten }", "{  nounwind  }"),
        (
            "{ denormal_fpenv(float: preservesign) }",
            '{ "denormal_fpenv" "denormal-fp-math-f32"="preserve-sign,preserve-sign" }',
        ),
        (
            "{ denormal_fpenv(dynamic|ieee, float: positivezero) }",
            '{ "denormal_fpenv" "denormal-fp-math"="dynamic,ieee" '
            '"denormal-fp-math-f32"="positive-zero,positive-zero" }',
        ),
        ("{ memory(target_mem: read) }", "{ memory(target_mem0: read, target_mem1: read) }"),
    ],
)
def test_what_differs_in_spelling(newer, older):
    assert for_older_llvm(newer).text == older


def test_names_strings_and_comments_stay():
    text = (
        'fadd float %f0x3F, %"a 0.1" ; float 0.1\ncall void asm "float -inf noipa", ""()\nbr label %flatten\n flatten:'
    )
    assert for_older_llvm(text) == (text, [])


@pytest.mark.usefixtures("llvm")
def test_newer_ir_is_selected_with_one_note():
    result = isel.select_instructions(
        "@g = addrspace(1) global float -inf\n"
        "define float @f(float %a) denormal_fpenv(float: preservesign) {\n  %m = fmul float %a, f0x3FB8AA3B\n"
        "  %g = load float, ptr addrspace(1) @g\n  %r = fadd float %m, %g\n  ret float %r\n}\n",
        isel.Config(cpu="sm_90a", features="+ptx94"),
    )
    assert re.search(r"mul\.rn\.ftz\.f32.*0f3FB8AA3B;", result.text)
    assert "g = 0fFF800000;" in result.text
    assert ".version 9.0" in result.text
    assert sum("newer LLVM" in note for note in result.notes) == 1
    assert sum("+ptx94" in note for note in result.notes) == 1


@pytest.mark.usefixtures("llvm")
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("%v = load b32, ptr %p", "the byte type `b32` is from LLVM 23 or later"),
        ("%v = atomicrmw fmaximumnum ptr %p, float 1.0 monotonic", "`fmaximumnum` in an atomic operation is from"),
        ("%v = fadd novel float 1.0, f0x3F800001", "this IR is from a newer LLVM, and LLVM 22 cannot read it here"),
        (f"%v = call i32 @{MOVMATRIX}(i32 1)", f"LLVM 22 does not know this intrinsic: {MOVMATRIX}"),
    ],
)
def test_what_cannot_be_respelled_is_not_called_invalid(body, cause):
    with pytest.raises(isel.IselError, match=re.escape(":2:") + r"\d+: error: " + re.escape(cause)):
        isel.select_instructions(f"define void @f(ptr %p) {{\n  {body}\n  ret void\n}}\n", SM80)


@pytest.mark.usefixtures("llvm")
def test_an_unknown_intrinsic_costs_its_function():
    text = (
        f"declare i32 @{MOVMATRIX}(i32)\ndeclare i32 @llvm.ctpop.i32(i32)\n"
        f"define i32 @bad(i32 %a) {{\n  %r = call i32 @{MOVMATRIX}(i32 %a)\n  ret i32 %r\n}}\n"
        "define i32 @good(i32 %a) {\n  %r = call i32 @llvm.ctpop.i32(i32 %a)\n  ret i32 %r\n}\n"
    )
    result = isel.select_instructions(text, SM80)
    (failure,) = result.failures
    assert f"'bad': LLVM 22 does not know this intrinsic: {MOVMATRIX}" in failure
    assert "popc" in result.text
    assert "movmatrix" not in result.text
    assert "does not know this intrinsic" in str(isel.explain(text, SM80))
