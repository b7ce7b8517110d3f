"""Options act on IR as they do in llc."""

import re
import subprocess
from collections import Counter

import pytest

import isel
from isel.llvm import attributes
from isel.llvm.text import shared_features

pytestmark = pytest.mark.usefixtures("llvm")

KERNEL = """define float @f(float %a, float %b, float %c, ptr addrspace(3) %p, half %h, i32 %i, i64 %w) unnamed_addr {
  %m = fmul float %a, %b
  %s = fadd float %m, %c
  %n = fmul float %s, %b
  %r = call float @llvm.round.f32(float %n)
  %u = call float @llvm.fmuladd.f32(float %r, float %a, float %b)
  %d = fdiv float %u, %c
  %z = fadd float %d, 0.0
  %q = call float @llvm.sqrt.f32(float %z)
  %g = fadd half %h, %h
  store half %g, ptr addrspace(3) %p
  ret float %q
}
"""
FUSIBLE = (
    "define float @f(float %a, float %b) {\n  %m = fmul float %a, %b\n  %s = fadd float %m, %b\n  ret float %s\n}\n"
)
SHARED = "define void @g(ptr addrspace(3) %p) {\n  store i32 1, ptr addrspace(3) %p\n  ret void\n}\n"
TRITON = "@global_smem = external addrspace(3) global [0 x i8], align 16\n"


def selected(text, **options):
    return isel.select_instructions(text, isel.Config(cpu="sm_80", options=options))


def mnemonics(ptx):
    return Counter(re.findall(r"(?m)^\t(?!mov)([a-z][\w.]+)", ptx))


@pytest.mark.parametrize(
    "option",
    [
        *(
            "fp-contract=fast",
            "fp-contract=off",
            "denormal-fp-math-f32=preserve-sign",
            "denormal-fp-math=preserve-sign",
        ),
        *("nvptx-prec-divf32=1", "nvptx-no-f16-math", "nvptx-short-ptr"),
    ],
)
def test_an_option_gives_what_llc_gives(option, oracle):
    command = [oracle("tools22") / "bin" / "llc", "-mtriple=nvptx64-nvidia-cuda", "-mcpu=sm_80"]
    plain, theirs = (
        mnemonics(subprocess.run([*command, *flags], input=KERNEL, capture_output=True, text=True, check=True).stdout)
        for flags in ([], [f"-{option}"])
    )
    name, _, value = option.partition("=")
    assert mnemonics(selected(KERNEL, **{name: value}).text) == theirs != plain


def test_options_stand_in_for_flags():
    text = (
        "define half @f(half %a) {\n  %m = call half @llvm.fma.f16(half %a, half %a, half %a)\n"
        "  %c = fcmp ogt half %m, 0.0\n  %r = select i1 %c, half %m, half 0.0\n  ret half %r\n}\n"
    )
    assert "relu" not in selected(text).text
    assert "fma.rn.relu" in selected(text, **{"enable-no-nans-fp-math": "", "enable-no-signed-zeros-fp-math": "1"}).text


def test_fusion_is_asked_for():
    assert "fma.rn.f32" not in selected(FUSIBLE).text
    assert "fma.rn.f32" in selected(FUSIBLE, **{"fp-contract": "fast"}).text


@pytest.mark.parametrize("option", ["fp-contract", "denormal-fp-math", "enable-no-nans-fp-math"])
def test_a_wrong_value_is_refused(option):
    with pytest.raises(isel.IselError, match=f"{option}.*'quick'"):
        selected(FUSIBLE, **{option: "quick"})


def test_an_attribute_wins_over_its_option():
    text = FUSIBLE.replace(") {", ") #0 {") + 'attributes #0 = { "denormal-fp-math-f32"="ieee,ieee" }\n'
    assert ".ftz" not in selected(text, **{"denormal-fp-math-f32": "preserve-sign"}).text


def test_features_are_added_to_a_functions_own():
    assert attributes.with_features('{ "target-features"="+m" }', "+zbb") == '{ "target-features"="+m,+zbb" }'


def test_one_functions_features_are_not_taken_for_the_modules():
    assert shared_features('{ "target-features"="+a,+b,+c" } { "target-features"="+c,+a" } { nounwind }') == "+a,+c"


def test_an_option_that_llvmlite_lacks_gets_a_warning():
    notes = selected(FUSIBLE, **{"float-abi": "", "min-jump-table-entries": "9", "fp-contract": "on"}).notes
    assert [note for note in notes if "has no option" in note] == [
        "warning: llvmlite's LLVM 22 has no option 'float-abi', so the DAGs are built without it"
    ]


def test_short_pointers_come_from_the_layout_unless_the_user_says_otherwise():
    text = 'target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64"\n' + SHARED
    assert "ld.param.b32" in selected(text).text
    assert "ld.param.b64" in selected(text, **{"nvptx-short-ptr": "0"}).text
    assert "ld.param.b64" in selected(SHARED).text


def test_tritons_ir_gets_tritons_options():
    result = selected(TRITON + FUSIBLE + SHARED)
    assert "fma.rn.f32" in result.text
    assert "ld.param.b64" not in result.text
    assert any("Triton's options" in note and "fp-contract=fast" in note for note in result.notes)
    assert "fma.rn.f32" not in selected(TRITON + FUSIBLE, **{"fp-contract": "on"}).text
