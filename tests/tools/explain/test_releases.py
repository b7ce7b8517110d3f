"""Answers for an LLVM between the bundled two. The releases named here are those of real llc."""

import pytest

from tests.support.explaining import explained

OPERANDS = """
  t1: i32,ch = CopyFromReg t0, Register:i32 %0
  t2: i64,ch = CopyFromReg t0, Register:i64 %1
  t3: f32,ch = CopyFromReg t0, Register:f32 %2
  t4: f64,ch = CopyFromReg t0, Register:f64 %3
  t5: i1 = truncate t1
  t6: bf16,ch = CopyFromReg t0, Register:bf16 %4
"""
ACQUIRE = "i32,ch = AtomicLoad<(load acquire (s32) from %ir.p)> t0, t2"
DOUBLE_ADD = "f64,ch = AtomicLoadFAdd<(load store monotonic (s64) on %ir.p)> t0, t2, t4"


def answer_to(line, around="", *flags):
    error = f"intrinsic %{line}\n" if line.startswith("llvm.") else f"t9: {line}{OPERANDS}"
    return explained(f"nvptx64 {around}\nLLVM ERROR: Cannot select: {error}", *flags)


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        (ACQUIRE, {"cpu": "sm_70", "llvm": 20}),
        ("ch = AtomicFence t0, TargetConstant:i64<6>, TargetConstant:i64<1>", {"llvm": 20}),
        ("ch = AtomicFence t0, TargetConstant:i64<6>, TargetConstant:i64<2>", {"llvm": 20}),
        ("i64,ch = dynamic_stackalloc t0, t2, Constant:i64<0>", {"features": "+ptx73", "llvm": 19}),
        ("i32,ch = AtomicLoadAdd<(load store monotonic 4 on %ir.p, addrspace 5)> t0, t2, t1", {"llvm": 13}),
        ("i32,ch = AtomicLoadNand<(load store monotonic (s32) on %ir.p)> t0, t2, t1", {"llvm": 15}),
        ("f32 = fcanonicalize t3", {"llvm": 21}),
        ("f64 = fminimum t4, t4", {"llvm": 19}),
        ("i1 = setcc t5, t5, setge:ch", {"llvm": 20}),
        ("i1 = mul t5, t5", {"llvm": 19}),
    ],
)
def test_the_fix_is_the_first_llvm_that_compiles_it(line, fix):
    answer = answer_to(line, "sm_60")
    assert (answer["fix"], answer["verdict"] != "undecided") == (fix, True)


def test_the_failure_bounds_the_version_so_a_gpu_alone_is_never_the_fix():
    answer = answer_to(ACQUIRE, "sm_80")
    assert (answer["fix"], answer["reason"][:34]) == ({"llvm": 20}, "LLVM 19 and older cannot select it")
    assert "LLVM 13 to 19, from the failure, which no later LLVM has" in answer["assumed"]
    assert answer_to(ACQUIRE, "sm_60", "--llvm", 22)["fix"] == {"cpu": "sm_70"}


def test_flags_for_a_newer_llvm_are_not_changes_to_an_older_table():
    answer = answer_to(ACQUIRE, "llc-14 sm_60")
    assert (answer["table"], answer["fix"], answer["fix_flags"]["llc"]) == ("nvptx10", {"llvm": 20}, "-mcpu=sm_70")


def test_a_fix_that_needs_no_other_llvm_is_kept():
    answer = answer_to(DOUBLE_ADD, "llc-14 sm_52")
    assert (answer["fix"], answer["remarks"]) == ({"cpu": "sm_60"}, ["LLVM 15 and newer compile it for any GPU."])


def test_operands_that_are_cut_off_do_not_hide_the_gpu_that_is_needed():
    answer = explained(f"CUDA sm_60\nCannot select: t9: {ACQUIRE}\n")
    assert answer["fix"] == {"cpu": "sm_70", "llvm": 20}


def test_bf16_says_nothing_of_the_version():
    assert answer_to("bf16 = fneg t6", "llc-16 sm_75")["fix"] == {"llvm": 17}
    answer = answer_to("bf16 = fneg t6", "sm_75")
    assert (answer["fix"], "older than 17" in answer["remarks"][0]) == ({"cpu": "sm_80"}, True)


@pytest.mark.parametrize("around", ["llc-14", "llc-18", "sm_80"])
def test_no_llvm_has_a_fence_for_one_thread(around):
    answer = answer_to("ch = AtomicFence t0, TargetConstant:i64<7>, TargetConstant:i64<0>", around)
    assert (answer["fix"], "inline assembly" in answer["remarks"][0]) == ({}, True)


@pytest.mark.parametrize(
    ("around", "fix"),
    [
        ("llc-14 sm_80", {"options": ["enable-unsafe-fp-math"]}),
        ("llc-20", {"options": ["enable-unsafe-fp-math"]}),
        ("llc-21", {"flags": "afn"}),
    ],
)
def test_what_allows_an_approximate_sine(around, fix):
    assert answer_to("f32 = fsin t3", around)["fix"] == fix


def test_a_gpu_that_the_users_llvm_lacks_comes_with_the_llvm_that_has_it():
    assert answer_to("llvm.nvvm.barrier.cluster.arrive", "llc-15 sm_80")["fix"] == {"cpu": "sm_90", "llvm": 16}


def test_a_gpu_that_has_it_may_be_unknown_to_an_older_llvm():
    answer = answer_to("llvm.nvvm.shfl.sync.up.f32", "on my RTX 5080")
    assert (answer["verdict"], answer["fix"]) == ("selects", {"llvm": 20})
    assert answer_to("llvm.nvvm.shfl.sync.up.f32", "on my RTX 5080, with clang-21")["fix"] == {}


def test_a_newer_llvm_is_not_enough_for_a_rejected_gpu_that_lacks_it():
    answer = answer_to("llvm.nvvm.tcgen05.wait.ld", "'sm_103' is not a recognized processor")
    assert answer["fix"] == {"cpu": "sm_103a", "llvm": 22}
    assert "here the GPU is sm_103." in answer["reason"]


def test_an_llvm_that_knows_the_rejected_gpu_must_have_the_operation_too():
    assert answer_to(ACQUIRE, "'sm_89' is not a recognized processor")["fix"] == {"llvm": 20}


def test_an_old_table_that_selects_it_is_believed():
    answer = answer_to(DOUBLE_ADD, "llc-14 sm_70")
    assert (answer["verdict"], answer["fix"], "flags differ" in answer["reason"]) == ("selects", {}, True)


def test_nothing_is_said_of_a_gpu_that_was_only_assumed():
    for name in ("llvm.nvvm.fns", "llvm.nvvm.match.any.sync.i32"):
        answer = answer_to(name)
        assert ("sm_30" in answer["fix_summary"], "No GPU is named" in answer["remarks"][-1]) == (False, True)


@pytest.mark.parametrize(
    ("name", "around", "flags"),
    [
        ("match.any.sync.i32", "sm_60", "--cuda-gpu-arch=sm_70 -Xclang -target-feature -Xclang +ptx60"),
        ("match.any.sync.i32", "--target=nvptx64 -march=sm_60", "-march=sm_70 -Xclang -target-feature -Xclang +ptx60"),
        ("shfl.up.i32", "sm_75 +ptx70", None),
    ],
)
def test_clang_flags(name, around, flags):
    assert answer_to(f"llvm.nvvm.{name}", around)["fix_flags"].get("clang") == flags
