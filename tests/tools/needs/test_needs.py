import shutil

import pytest

import isel
from isel.targets.nvptx.requirements import requirement_of
from tests.support.toy import isel as command

DEBUG_DATA = """
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: DebugDirectivesOnly)
!2 = !DIFile(filename: "sum.cu", directory: "/src")
!3 = distinct !DISubprogram(name: "k", file: !2, line: 1, type: !DISubroutineType(types: !{}), unit: !1)
!4 = !DILocation(line: 7, column: 3, scope: !3)
"""
needs_llvm = pytest.mark.usefixtures("library")


def kernel(*lines, attached=""):
    head = f'define ptx_kernel void @k(ptr %p, i32 %a) "target-cpu"="sm_90" {attached} {{'
    return "\n".join(['target triple = "nvptx64-nvidia-cuda"', head, *lines, "ret void", "}\n"])


def causes(answer):
    return [(each["needs"], each["operation"], each["lines"]) for each in answer["because"]]


@needs_llvm
def test_one_operation_sets_the_gpu_and_another_the_ptx_version():
    match = "%m = call i32 @llvm.nvvm.match.any.sync.i32(i32 -1, i32 %a), !dbg !4"
    text = kernel(match, "store i32 %m, ptr %p", "call void @llvm.nvvm.nanosleep(i32 %a)", attached="!dbg !3")
    answer = isel.needs(text + DEBUG_DATA)
    assert (answer["cpu"], answer["features"], answer["because"][0]["places"]) == ("sm_70", "+ptx63", ["sum.cu:7"])
    assert causes(answer) == [
        ("sm_70", "llvm.nvvm.match.any.sync.i32", [3]),
        ("sm_70", "llvm.nvvm.nanosleep", [5]),
        ("PTX 6.3", "llvm.nvvm.nanosleep", [5]),
    ]


@needs_llvm
@pytest.mark.parametrize("has_ptxas", [False, True])
def test_inline_assembly_counts(monkeypatch, has_ptxas):
    if has_ptxas and not shutil.which("ptxas"):
        pytest.skip("needs ptxas on the PATH")
    if not has_ptxas:
        monkeypatch.setenv("PATH", "")
    answer = isel.needs(kernel('%r = call i32 asm sideeffect "dp4a.u32.u32 $0, $1, $1, $1;", "=r,r"(i32 %a)'))
    assert (answer["cpu"], answer["features"], causes(answer)) == ("sm_61", "+ptx50", [("sm_61", "dp4a.u32.u32", [3])])
    assert bool(answer["notes"]) != has_ptxas


@needs_llvm
def test_a_module_that_nothing_compiles(tmp_path):
    (tmp_path / "k.ll").write_text(
        kernel("%f = load float, ptr %p", "%r = call float @llvm.exp.f32(float %f)", "store float %r, ptr %p")
    )
    done = command("needs", tmp_path / "k.ll")
    assert (done.status, done.out.splitlines()[0], "llvm.exp.f32" in done.out) == (1, "No subtarget compiles it", True)


@needs_llvm
def test_another_target_needs_features():
    text = "define i64 @f(i64 %a) {\n%r = call i64 @llvm.riscv.clmul.i64(i64 %a, i64 %a)\nret i64 %r\n}\n"
    answer = isel.needs(text, isel.Config(triple="riscv64"))
    assert causes(answer) == [(answer["features"], "llvm.riscv.clmul.i64", [2])]
    assert answer["features"] in ("+zbc", "+zbkc")


def test_a_dump_is_refused():
    with pytest.raises(isel.IselError, match="takes IR"):
        isel.needs("t0: ch = EntryToken\n")


@pytest.mark.parametrize(
    ("mnemonic", "has", "lacks", "ptx"),
    [
        ("add.s32", "sm_20", "", 0),
        ("ld.global.L1::evict_last.v2.b32", "sm_70", "sm_62", 74),
        ("wgmma.fence.sync.aligned", "sm_90a", "sm_100a", 80),
        ("tcgen05.wait::ld.sync.aligned", "sm_103a", "sm_120a", 86),
    ],
)
def test_what_an_instruction_needs(mnemonic, has, lacks, ptx):
    requirement = requirement_of(mnemonic)
    assert (requirement.has_gpu(has), bool(lacks) and requirement.has_gpu(lacks), requirement.ptx) == (True, False, ptx)
