"""Whole modules of IR, through LLVM 22."""

import re

import pytest

import isel
from tests.parity import floats, kernels, ptxas

pytest.importorskip("llvmlite")
needs_ptxas = pytest.mark.skipif(not ptxas.assemblers(), reason="needs the nvidia-cuda-nvcc-cu12 package")

CALLS = """\
module asm ".global .b32 from_assembly;"
@words = addrspace(1) global [4 x i32] [i32 1, i32 2, i32 0, i32 0]
@second = addrspace(1) global i64 add (i64 ptrtoint (ptr addrspace(1) @words to i64), i64 4)
@before = addrspace(1) global ptr inttoptr (i64 add (i64 ptrtoint (ptr addrspace(1) @words to i64), i64 -8) to ptr)
@size = addrspace(1) global i64 ptrtoint (ptr getelementptr ({i8, i64}, ptr null, i32 1) to i64)
@flags = addrspace(1) global <8 x i1> <i1 1, i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>
@handlers = addrspace(1) global [2 x ptr] [ptr @twice, ptr @again]
@only_in_assembly = internal addrspace(3) global i32 undef
@again = alias i32 (i32), ptr @twice

define i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}
define i32 @first(i32 %n, ...) {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %r = va_arg ptr %list, i32
  ret i32 %r
}
define ptx_kernel void @kernel(ptr %out, i32 %which) {
  %entry = getelementptr ptr, ptr addrspace(1) @handlers, i32 %which
  %handler = load ptr, ptr addrspace(1) %entry
  %a = call i32 %handler(i32 %which)
  %b = call i32 @again(i32 %a)
  %c = call i32 (i32, ...) @first(i32 2, i32 %b, double 0.1)
  %d = call i32 asm "ld.shared.u32 $0, [only_in_assembly]; add.u32 $0, $0, $1;", "=&r,r"(i32 %c)
  store i32 %d, ptr %out
  ret void
}
"""


def select(ir, emit="ptx", cpu="sm_80"):
    return isel.select_instructions(ir, isel.Config(table="nvptx22", cpu=cpu, features="+ptx80"), emit=emit)


def test_a_module_declares_all_that_it_needs():
    lines = [" ".join(line.split()) for line in select(CALLS).text.splitlines()]
    assert {line.partition(".global .align ")[2] for line in lines} >= {
        "4 .b8 words[16] = {1, 0, 0, 0, 2};",
        "8 .u64 second = words+4;",
        "8 .u64 before = words+-8;",
        "8 .u64 size = 16;",
        "1 .b8 flags[1] = {133};",
        "8 .u64 handlers[2] = {twice, again};",
    }
    assert ".global .b32 from_assembly;" in lines
    assert lines[-1] == ".alias again, twice;"


@needs_ptxas
def test_it_is_as_llvm_selects_it_and_assembles(tmp_path):
    (tmp_path / "calls.ll").write_text(CALLS)
    outcomes = kernels.outcomes(tmp_path / "calls.ll", cpu="sm_80", features="+ptx80")
    wanted = {(kind, name, None) for kind in ("check", "mir", "ptxas") for name in ("twice", "first", "kernel")}
    assert set(outcomes) == wanted


def test_one_function_is_declared_only_what_it_uses(run_isel):
    done = run_isel("select", "-", "--cpu", "sm_80", "--features", "+ptx80", "--function", "kernel", stdin=CALLS)
    assert set(re.findall(r"\.(?:b8|u\d+) (\w+)[ ;\[]", done.stdout)) == {"handlers", "only_in_assembly"}
    assert len(re.findall(r"\.extern \.func", done.stdout)) == 3


@pytest.mark.parametrize("keep_going", [[], ["--keep-going"]])
@pytest.mark.parametrize("fault", ["cannot be selected", "stops LLVM earlier"])
def test_one_bad_function_costs_one_function(run_isel, fault, keep_going):
    call = {
        "cannot be selected": "call float @llvm.nvvm.shfl.sync.idx.f32(i32 1, float %x, i32 1, i32 1)",
        "stops LLVM earlier": "call float @llvm.exp.f32(float %x)",
    }[fault]
    ir = "".join(
        f"define float @{name}(float %x) {{\n  %r = {code}\n  ret float %r\n}}\n"
        for name, code in (("early", "fneg float %x"), ("bad", call), ("late", "call float @bad(float %x)"))
    )
    done = run_isel("select", "-", "--cpu", "sm_60", *keep_going, stdin=ir)
    assert (done.returncode, ptxas.names_in(done.stdout)) == (1, ["early", "late"])
    assert "'bad'" in done.stderr
    assert ("was not selected" in done.stdout) == (bool(keep_going) and fault == "cannot be selected")
    assert not ptxas.assemblers() or ptxas.complaints(done.stdout) == ""


UNNAMED = """\
define void @k(ptr %p, i1 %c) {
  br i1 %c, label %1, label %2
  call void asm sideeffect "nop;", ""(), !srcloc !0
  br label %2
  %x = load volatile i32, ptr %p, !range !1
  ret void
}
!0 = !{i64 1}
!1 = !{i32 0, i32 9}
"""


@pytest.mark.parametrize("command", ["trace -", "dag - --stage initial", "diff nvptx22 nvptx22 -"])
def test_other_commands_show_no_address_either(run_isel, command):
    done = run_isel(*command.split(), "--cpu", "sm_80", stdin=UNNAMED)
    assert done.returncode == 0
    assert done.stdout
    assert not re.search("0x[0-9a-f]{8}", done.stdout + done.stderr)


def test_random_floats_are_exact():
    outcomes = list(floats.outcomes(range(60)))
    assert [(seed, fault) for seed, _, fault in outcomes if fault] == []
    assert sum(alike for _, alike, _ in outcomes) > 40


def test_a_huge_initializer_is_refused_before_llvm_builds_it():
    ir = "@g = global {i8, [9000000000 x i8]} {i8 1, [9000000000 x i8] zeroinitializer}\n"
    with pytest.raises(isel.IselError, match=r":1: error: the initializer of @g is over the limit"):
        select(ir + "define void @f() {\n  ret void\n}\n")


PRODUCTS = """\
define ptx_kernel void @k(ptr %p, i32 %a, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %waited, %loop ]
  %operand = xor i32 %a, %i
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  %once = call float asm sideeffect "wgmma.mma_async $0, $2;", "=f,0,r"(float %sum, i32 %a)
  %again = call float asm sideeffect "wgmma.mma_async $0, $2;", "=f,0,r"(float %once, i32 %operand)
  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()
  %waited = call float asm sideeffect "wgmma.wait_group 1;", "=f,0"(float %again)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  store float %waited, ptr %p
  ret void
}
"""


def test_nothing_touches_the_registers_of_a_product_that_is_under_way():
    loop = select(PRODUCTS, cpu="sm_90a").text.partition("// loop")[2].partition("bra")[0]
    assert re.findall(r"(?m)^\t(\w+(?:\.\w+)?)", loop) == [
        *("xor.b32", "wgmma.fence", "wgmma.mma_async", "wgmma.mma_async", "wgmma.commit_group", "wgmma.wait_group"),
        *("add.s32", "setp.lt"),
    ]


def test_a_result_for_another_block_is_computed_after_the_effects():
    ir = """\
define i32 @f(i1 %c) {
  %loaded = call i32 asm sideeffect "start $0;", "=r"()
  call void asm sideeffect "wait;", ""()
  %twice = mul i32 %loaded, %loaded
  br i1 %c, label %1, label %2
  call void asm sideeffect "use $0;", "r"(i32 %twice)
  br label %2
  ret i32 %twice
}
"""
    text = select(ir).text
    assert text.index("wait;") < text.index("mul.lo")
