import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.llvm.run import Codegen, Llvm
from isel.llvm.trials.operations import module_of, operations_in
from isel.llvm.trials.rules import TrialRules
from isel.llvm.trials.runner import Trials
from isel.llvm.trials.subtargets import Subtargets, flags_of

MODULE = """%pair = type { i32, float }
define void @f(ptr %p, ptr addrspace(1) %g, <2 x half> %h, i32 %n) {
  %a = load atomic i32, ptr addrspace(1) %g syncscope("block") acquire, align 4, !nontemporal !0
  %b = add nsw i32 %a, 1 ; a comment, with (brackets
  %c = add i32 %b, %n
  %d = fcmp fast olt <2 x half> %h, zeroinitializer
  %e = cmpxchg weak ptr %p, i32 %a, i32 0 acq_rel monotonic, align 4
  %f = tail call noundef float @llvm.nvvm.shfl.sync.idx.f32(i32 -1, float 1.0, i32 %n, i32 31) #1
  %s = load %pair, ptr %p
  %v = alloca i8, i32 %n, align 8
  %w = alloca i8, align 8
  %x = select <2 x i1> %d, <2 x half> %h, <2 x half> %h
  %y = call { i32, i32 } asm "mov.b32 {$0, $1}, $2;", "=r,=r,r"(i32 %n)
  call void @g()
  ret void
}
"""


def test_each_distinct_operation_is_taken_out_once():
    assert [(each.name, each.lines) for each in operations_in(MODULE)] == [
        ('load atomic i32 ptr addrspace(1) syncscope("block") acquire', [3]),
        ("add i32", [4, 5]),
        ("fcmp fast olt <2 x half>", [6]),
        ("cmpxchg weak ptr i32 acq_rel monotonic", [7]),
        ("llvm.nvvm.shfl.sync.idx.f32", [8]),
        ("load %pair ptr", [9]),
        ("alloca i8 i32", [10]),
        ("select <2 x i1> <2 x half>", [12]),
        ("mov.b32 {$0, $1}, $2;", [13]),
    ]


@pytest.mark.usefixtures("library")
def test_they_compile_alone_and_llvm_outlives_an_abort():
    text, base = module_of(operations_in(MODULE), MODULE), Codegen("nvptx64-nvidia-cuda", "sm_70", "+ptx73")
    with Trials(Llvm()) as trials:
        assert trials.compile(text, base._replace(cpu="sm_20")).error
        assert trials.compile("define nonsense", base).is_invalid
        assert "shfl.sync.idx.b32" in trials.compile(text, base).assembly


@given(st.data())
def test_the_search_finds_features_of_which_none_is_needless(library, data):
    subtargets = Subtargets(library, "X86", TrialRules())
    wanted = data.draw(st.sets(st.sampled_from(["aes", "avx2", "bmi", "sha", "avx512vl", "sse3", "xop"]), min_size=1))
    found = subtargets.smallest(Codegen("x86_64"), lambda codegen: wanted <= subtargets.enabled(codegen))
    implied = {name for each in wanted for name in subtargets.closure([each]) - {each}}
    assert {flag[1:] for flag in flags_of(found.features)} == wanted - implied
