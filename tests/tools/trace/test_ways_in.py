"""Naming nodes by line, operation, IR value and instruction."""

import json
import re

import pytest

from isel.machine.sources import SourcePlace
from isel.tools.trace.choice import Lines
from isel.tools.trace.ir_lines import with_ir_lines
from tests.support.toy import isel

SOURCE = "__global__ void k(int *p, int a) {\n  int b = twice(a);\n  *p = b - a;\n}\n"
LOCATED = """\
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %a) !dbg !3 {
  %b = mul i32 %a, %a, !dbg !6
  %c = sub i32 %b, %a, !dbg !7
  %d = xor i32 %c, %b, !dbg !7
  store i32 %d, ptr addrspace(1) %p, !dbg !7
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "k.cu", directory: "/nowhere")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "twice", file: !5, type: !8, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DIFile(filename: "lib/twice.h", directory: "/nowhere")
!6 = !DILocation(line: 40, column: 3, scope: !4, inlinedAt: !DILocation(line: 2, column: 11, scope: !3))
!7 = !DILocation(line: 3, column: 6, scope: !3)
!8 = !DISubroutineType(types: !{})
"""
ODD = """\
; define void @not_this() {
@text = constant [4 x i8] c"{ ;["
define i32 @callee(i32 %x) noinline { ret i32 %x }
define i32 @"f; {"(i32 %a, i32 %b) {  ; a comment
"odd: block": %"a b" = add i32 %a, %b ; another, with a "quote
  switch i32 %"a b", label %other [
    i32 1, label %one
    i32 2, label %other
  ]

one:                                   ; preds = %entry
  %c = call i32 asm "mov.b32 $0, $1; // {", "=r,r"(i32 %a)
  %d = call i32 @callee(
      i32 %c)
  br label %other
other:
  %e = phi i32 [ %d, %one ],
               [ 1, %"odd: block" ], [ 1, %"odd: block" ]
  ret i32 %e
}
"""


@pytest.fixture
def trace(tmp_path, library, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "k.cu").write_text(SOURCE)

    def run(text, *flags, command="trace"):
        (tmp_path / "k.ll").write_text(text)
        return isel(command, tmp_path / "k.ll", "--cpu", "sm_80", *flags)

    return run


def mnemonics(out):
    return re.findall(r"asm  (\S+)", out)


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        (["--at", "k.cu:2"], ["mul.lo.s32"]),
        (["--at", "twice.h:40"], ["mul.lo.s32"]),
        (["--at", "src/k.cu:3:6"], ["sub.s32", "xor.b32", "st.global.b32"]),
        (["--at", "2-3", "--op", "SUB"], ["sub.s32"]),
        (["--value", "%c"], ["sub.s32"]),
        (["--value", "d"], ["xor.b32"]),
        (["--ptx", "st"], ["st.global.b32"]),
        (["--ptx", "*.s32", "--at", "k.cu:3"], ["sub.s32"]),
        (["--op", "ret_glue"], ["ret;"]),
    ],
)
def test_each_way_in(trace, flags, wanted):
    assert mnemonics(trace(LOCATED, *flags).out) == wanted


def test_a_node_stands_under_its_source_line(trace):
    out = trace(LOCATED, "--at", "k.cu:2").out
    assert re.search(r"-- k.cu:2  int b = twice\(a\);\nt\d+: i32 = mul t\d+, t\d+\n.*mul.lo.* in twice.h:40\n", out)


def test_the_other_styles_take_the_same_ways_in(trace):
    assert trace(LOCATED, "--value", "c", "--style", "llvm").out.count("Match complete") == 1
    assert re.findall(r"(?m)^t\d+: \w+ = (\w+)", trace(LOCATED, "--ptx", "xor", "--all").out) == ["xor"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--at", "k.cu:9"], "no code comes from k.cu:9; the nearest is at line 2 and 3"),
        (["--at", "j.cu:2"], "no code comes from j.cu; there is some from k.cu, twice.h"),
        (["--at", "k.cu"], "--at takes FILE:LINE"),
        (["--value", "%z"], "no instruction defines %z"),
        (["--ptx", "fma"], "no instruction fits --ptx fma"),
        (["--ptx", "s"], "no instruction fits --ptx s"),
    ],
)
def test_a_way_in_that_finds_nothing_says_why(trace, flags, cause):
    done = trace(LOCATED, *flags)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def test_a_file_that_is_no_source_is_never_quoted(trace, tmp_path):
    (tmp_path / "secrets").write_text("one\ntwo\nthree\n")
    out = trace(LOCATED.replace('"k.cu"', '"secrets"'), "--at", "3").out
    assert "-- secrets:3\n" in out


def test_ir_without_debug_information_is_its_own_source(trace):
    assert '-- k.ll:5  "odd: block": %"a b" = add i32 %a, %b' in trace(ODD, "--value", '%"a b"').out
    assert "call" in " ".join(mnemonics(trace(ODD, "--at", "k.ll:13").out))


def test_pointing_at_the_ir_changes_no_line_number_and_no_instruction(trace):
    located = with_ir_lines(ODD, "k.ll")
    assert [line[:3] for line in located.split("\n")[:19]] == [line[:3] for line in ODD.split("\n")[:19]]
    plain, marked = (trace(text, "--emit", "asm", command="select").out for text in (ODD, located))
    assert "add.s32" in plain
    assert re.sub(r"(?m)^\s*\.(?:loc|file) .*\n", "", marked).split() == plain.split()


def test_a_file_matches_by_whole_names():
    lines = Lines.parse("k.cu:4")
    assert [lines.has(SourcePlace(file, 4, 1)) for file in ("k.cu", "/a/k.cu", "ak.cu")] == [True, True, False]


def test_explain_takes_the_same_ways_in(trace):
    text = """define ptx_kernel void @k(ptr addrspace(1) %p, float %a, float %b) {
      %x = fmul float %a, %b
      %first = fadd float %x, %a
      %y = fmul float %first, %a
      %second = fsub float %y, %b
      store float %second, ptr addrspace(1) %p
      ret void
    }
    """

    def places(*flags):
        done = trace(text, "--want", "fma.rn.f32", "--json", *flags, command="explain")
        return sum(len(finding["sites"]) for finding in json.loads(done.out)["findings"])

    assert places() == 2
    for flags in ["--value", "first"], ["--at", "k.ll:5"], ["--op", "fsub"], ["--ptx", "add"]:
        assert places(*flags) == 1
