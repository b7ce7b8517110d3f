"""Tables out of LLVM's own library: that of the `llvm` extra, and Triton's."""

import json
import shutil
import sys

import pytest

import isel
from isel.llvm.run import Llvm
from isel.session import library as library_tables
from isel.targets.registry import target_named
from isel.targets.triples import triple_for
from isel.targets.triton_cache import Compiled, compiled_as, kernel_in
from tests.support import toy
from tests.support.recording import record_case

POPULATION = """target triple = "{}"
define i32 @f(i32 %a, i32 %b) {{
  %c = sub i32 %a, %b
  %d = call i32 @llvm.ctpop.i32(i32 %c)
  ret i32 %d
}}
"""
KERNEL = """define ptx_kernel void @k(ptr addrspace(1) %p, float %x) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %q = getelementptr float, ptr addrspace(1) %p, i32 %t
  %v = load float, ptr addrspace(1) %q, align 4
  %m = fmul float %v, %x
  %s = fadd float %m, %x
  store float %s, ptr addrspace(1) %q, align 4
  ret void
}
@global_smem = external addrspace(3) global [0 x i8], align 16
"""


def flat(text):
    return " ".join(text.replace("│", "").split())


@pytest.mark.parametrize(
    ("table", "asked", "own", "cpu", "expected"),
    [
        ("", "", "x86_64-linux", "", "x86_64-linux"),
        ("", "", "x86_64-linux", "sm_70", "nvptx64-nvidia-cuda"),
        ("", "nvptx", "x86_64-linux", "", "nvptx"),
        ("NVPTX", "", "x86_64-linux", "", "nvptx64-nvidia-cuda"),
        ("", "", "spir64-unknown", "", "nvptx64-nvidia-cuda"),
        ("", "", "", "", "nvptx64-nvidia-cuda"),
        ("RISCV", "", "riscv32", "", "riscv32"),
    ],
)
def test_ir_keeps_its_own_target(table, asked, own, cpu, expected):
    assert triple_for(table, asked, own, cpu) == expected


def test_a_trace_needs_no_flag_and_names_predicates_by_their_features(library):
    result = isel.trace(POPULATION.format("x86_64"), isel.Config(features="+popcnt"))
    assert not result.failures
    assert "using the table X86 of LLVM 22" in result.notes[0]
    assert "win (X86ISD::RET_GLUE" in flat(result.text)
    assert "-> POPCNT32rr from LLVM's log: patternPredicate" in flat(result.text)
    assert "/* -popcnt turns it off */" in flat(result.text)


def test_a_stored_log_finds_its_target_by_its_nodes(library, tmp_path):
    assert record_case(sys.executable, POPULATION.format("sparc"), tmp_path / "case", triple="sparc")
    done = toy.isel("select", tmp_path / "case.log", "--emit=json")
    made = done.json["functions"][0]["blocks"][0]["instructions"]
    assert (done.status, done.json["target"]) == (0, "Sparc")
    assert next(it for it in made if it["opcode"] == "SUBrr")["covers"][0]["operation"] == "sub"


def test_show_takes_a_target_without_a_checkout(library):
    done = toy.isel("show", "--target", "Sparc", "POPCrr")
    assert "(ctpop" in done.out
    assert "no selector for Nonesuch" in toy.isel("show", "--target", "Nonesuch", "x").err


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("instructions", lambda names: names[:-40] + names[-39:] + ["X"], "log does not fit the table"),
        ("matcher", lambda code: code[:40] + b"\xff" * 9 + code[49:], "unknown layout"),
        ("operations", lambda names: names[:20] + names[21:] + ["ISD::X"], "not those in LLVM's own log"),
    ],
)
def test_a_library_that_is_not_understood_is_refused(library, monkeypatch, tmp_path, name, damage, cause):
    if name == "operations":
        generic = library_tables.generic_names(library)
        damaged = generic._replace(operations=damage(generic.operations))
        monkeypatch.setattr(library_tables, "generic_names", lambda _: damaged)
    else:
        damaged = damage(getattr(library, name)("Lanai"))
        monkeypatch.setattr(library, name, lambda _: damaged)
    with pytest.raises(isel.IselError, match=cause):
        library_tables.library_table(Llvm(), target_named("Lanai"))


@pytest.fixture
def kernel_folder(tmp_path):
    folder = tmp_path / "cache" / "ABC"
    folder.mkdir(parents=True)
    (folder / "k.llir").write_text(KERNEL)
    (folder / "k.json").write_text(json.dumps({"target": {"arch": 90}, "enable_fp_fusion": False}))
    (folder / "k.ptx").write_text("//\n.version 8.7\n.target sm_90a\n")
    return folder


def test_a_kernel_folder_gives_its_ir_and_settings(kernel_folder):
    assert compiled_as(kernel_in(str(kernel_folder))) == Compiled("sm_90a", "+ptx87", False)
    (kernel_folder / "k.json").write_text("{")
    assert compiled_as(kernel_in(str(kernel_folder))) == Compiled("", "+ptx87", None)
    shutil.copytree(kernel_folder, kernel_folder.with_name("DEF"))
    assert "holds 2 of Triton's kernels" in toy.isel("select", kernel_folder.parent).err


def test_a_triton_that_is_not_understood(library, run_isel, kernel_folder, tmp_path, monkeypatch):
    (tmp_path / "triton" / "_C").mkdir(parents=True)
    (tmp_path / "triton" / "__init__.py").touch()
    (tmp_path / "triton" / "_C" / "libtriton.so").write_bytes(b"no LLVM here")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    refused, chosen = run_isel("select", kernel_folder, "--engine=triton"), run_isel("select", kernel_folder)
    assert refused.returncode == 2
    assert "it names no LLVM version" in refused.stderr and "--engine llvmlite" in refused.stderr
    assert chosen.returncode == 0
    assert "the installed Triton is not used" in chosen.stderr and "mul.rn.f32" in chosen.stdout


def test_tritons_own_llvm_compiles_its_kernels(library, triton, run_isel, kernel_folder):
    done = run_isel("select", kernel_folder)
    assert done.returncode == 0
    assert "using the table NVPTX of Triton's LLVM" in done.stderr
    assert ".target sm_90a" in done.stdout and "mul.rn.f32" in done.stdout and "ld.global.b32" in done.stdout
    fused = run_isel("trace", kernel_folder, "--option=fp-contract=fast")
    assert "-> FMA_F32rrr" in flat(fused.stdout)
    newer = "LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.e3m2x2.to.bf16x2.rn.relu.scale.n2.ue8m0"
    explained = run_isel("explain", "-", "--cpu=sm_90", "--engine=triton", "--json", stdin=newer)
    assert json.loads(explained.stdout)["failures"][0]["fix"] == {"cpu": "sm_100a", "features": "+ptx92"}
    (kernel_folder / "k.llir").write_text(KERNEL.replace("fmul", "mull"))
    assert "k.llir:5: error: invalid IR" in run_isel("select", kernel_folder).stderr


ON_THE_STACK = """\
@table = addrspace(1) constant [2 x double] [double f0x3FE000000000000B, double 1.0]
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  %slots = alloca [8 x i32], align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr [8 x i32], ptr %slots, i32 0, i32 %i
  store volatile i32 %i, ptr %slot, align 4
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %first = load volatile i32, ptr %slots, align 4
  store i32 %first, ptr addrspace(1) %p, align 4
  ret void
}
@global_smem = external addrspace(3) global [0 x i8], align 16
"""


def test_tritons_branches_floats_and_local_stack_slots_are_spelled(library, triton, run_isel, kernel_folder):
    (kernel_folder / "k.llir").write_text(ON_THE_STACK)
    text = flat(run_isel("select", kernel_folder).stdout)
    assert "table[16] = {11, 0, 0, 0, 0, 0, 224, 63," in text
    assert "mov.u32 %SP0, __local_depot0;" in text
    assert "bra $L__BB1;" in text
    assert "%stack" not in text
