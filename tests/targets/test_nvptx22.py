"""nvptx22 and its hooks. What is expected is what LLVM 22 does with the same nodes."""

import importlib.util
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.select.events import NO_MATCH, REFUSED, UNDECIDED
from tests.parity import nvptx22
from tests.support.directed_ir import plain_modules
from tests.support.nvptx_programs import differences
from tests.support.nvptx_runs import Case, Run

RECORDED = Case(Path(__file__).parent / "data" / "tour22.json")
START = """\
t0: ch,glue = EntryToken
t1: i64,ch = CopyFromReg t0, Register:i64 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %2
t3: f32,ch = CopyFromReg t0, Register:f32 %3
t4: bf16,ch = CopyFromReg t0, Register:bf16 %4
t5: v2f16,ch = CopyFromReg t0, Register:v2f16 %5
"""


def select(nodes, subtarget="sm_90", **settings):
    cpu, _, features = subtarget.partition(" ")
    return Run(START + nodes.replace("; ", "\n") + "\n", "nvptx22", cpu=cpu, features=features, **settings)


def mnemonics(run):
    assert run.failures == []
    words = (line.split()[0].rstrip(";") for line in run.assembly().splitlines() if line.startswith("\t"))
    return " ".join(word for word in words if word not in (".reg", ".error", "//"))


def load(access, address="t1"):
    operation = "AtomicLoad" if "monotonic" in access or "acquire" in access or "seq_cst" in access else "load"
    offset = ", undef:i64" if operation == "load" else ""
    return f"t9: i32,ch = {operation}<({access})> t0, {address}{offset}"


def fence(ordering, scope=1):
    return f"t9: ch = AtomicFence t0, TargetConstant:i64<{ordering}>, TargetConstant:i64<{scope}>"


def compared_bytes(condition):
    byte = "t6: i32 = NVPTXISD::PRMT t2, Constant:i32<0>, Constant:i32<30577>, Constant:i32<0>; t7: i16 = truncate t6"
    return f"{byte}; t8: i16 = sign_extend_inreg t7, ValueType:ch:i8; t9: i1 = setcc t8, t8, {condition}:ch"


def test_recorded_selection():
    run = RECORDED.run("nvptx22")
    assert differences(RECORDED, run) == {}
    assert run.warnings == []


def test_recorded_statements_are_spelled_as_llvm_does():
    def statements(ptx):
        bodies = ptx.split("\n{\n")[1:]
        return [nvptx22.statements(" f() {" + body.split("\n}\n")[0]) for body in bodies]

    theirs, ours = statements(RECORDED.text(".s")), statements(RECORDED.run("nvptx22").assembly())
    assert len(theirs) == 8
    for wanted, printed in zip(theirs, ours, strict=True):
        assert {text for text in wanted - printed if not text.startswith((".reg", "@%"))} == set()


CAS = "t9: i32,ch = AtomicCmpSwap<(load store release acquire (s32) on %ir.p, addrspace 3)> t0, t1, t2, t2"
KEEP = "t9: ch = CopyToReg t8:1, Register:i64 %0, t8"
MMIO = load("volatile load monotonic (s32) from %ir.p, addrspace 1")
INVARIANT = load("invariant load (s32) from %ir.p, addrspace 1")


@pytest.mark.parametrize(
    ("nodes", "subtarget", "expected"),
    [
        (load("load monotonic (s32) from %ir.p"), "sm_62 +ptx60", "ld.volatile.b32"),
        (load("load monotonic (s32) from %ir.p"), "sm_70", "ld.relaxed.sys.b32"),
        (load('load syncscope("block") seq_cst (s32) from %ir.p'), "sm_70", "fence.sc.cta ld.acquire.cta.b32"),
        (load('volatile load syncscope("block") acquire (s32) from %ir.p'), "sm_70", "ld.acquire.sys.b32"),
        (load("load seq_cst (s32) from %ir.p, addrspace 5"), "sm_30", "ld.local.b32"),
        (load("volatile load (s32) from %ir.p, addrspace 13"), "sm_30", "ld.volatile.b32"),
        (MMIO, "sm_70 +ptx81", "ld.volatile.global.b32"),
        (MMIO, "sm_70 +ptx82", "ld.mmio.relaxed.sys.global.b32"),
        (INVARIANT, "sm_30", "ld.global.b32"),
        (INVARIANT, "sm_32", "ld.global.nc.b32"),
        (fence(4), "sm_60", "membar.sys"),
        (fence(4), "sm_90 +ptx85", "fence.acq_rel.sys"),
        (fence(4), "sm_90 +ptx86", "fence.acquire.sys"),
        (CAS, "sm_52", "atom.shared.cas.b32"),
        (CAS, "sm_60", "atom.sys.shared.cas.b32"),
        (CAS, "sm_70", "atom.acq_rel.sys.shared.cas.b32"),
        ("t9: bf16 = fmul t4, t4", "sm_89", "mov.b16 fma.rn.bf16"),
        ("t9: bf16 = fmul t4, t4", "sm_90", "mul.rn.bf16"),
        ("t8: f32 = fp_extend t4; t9: f32 = fadd t3, t8", "sm_90 +ptx86", "cvt.f32.bf16 add.rn.f32"),
        ("t8: f32 = fp_extend t4; t9: f32 = fadd t3, t8", "sm_100", "add.rn.f32.bf16"),
        ("t9: f16 = extract_vector_elt t5, Constant:i64<1>", "sm_80", "{"),
        ("t9: f16 = extract_vector_elt t5, Constant:i64<1>", "sm_80 +ptx71", "mov.b32"),
        ("t8: i64 = srl t1, Constant:i32<29>; t9: i64 = and t8, Constant:i64<7>", "sm_90", "bfe.u64"),
        ("t8: i64 = srl t1, Constant:i32<40>; t9: i64 = and t8, Constant:i64<7>", "sm_90", "shr.u64 and.b64"),
        ("t8: i32 = and t2, Constant:i32<-256>; t9: i32 = sra t8, Constant:i32<12>", "sm_90", "bfe.s32"),
        (compared_bytes("setlt"), "sm_90", "prmt.b32 setp.lt.s32"),
        (compared_bytes("setult"), "sm_90", "prmt.b32 cvt.u16.u32 setp.lt.u16"),
        ("t8: i64 = srl t1, Constant:i32<32>; t9: i64 = sign_extend_inreg t8, ValueType:ch:i8", "sm_90", "bfe.s64"),
        ("t9: i64 = addrspacecast[3 -> 0] t2", "sm_90", "cvt.u64.u32 cvta.shared.u64"),
        ("t9: i32 = addrspacecast[0 -> 7] t1", "sm_90", "cvta.to.shared::cluster.u64 cvt.u32.u64"),
        ("t8: f32,ch = strict_fmul t0, t3, t3; t9: f32 = fneg t8", "sm_90", "mul.rn.f32 neg.f32"),
        (f"t8: i64,ch = stacksave t0; {KEEP}", "sm_52 +ptx73", "stacksave.u64 cvta.local.u64"),
        ("t9: ch = stackrestore t0, t1", "sm_52 +ptx73", "cvta.to.local.u64 stackrestore.u64"),
        (
            f"t8: i64,ch = dynamic_stackalloc t0, t1, Constant:i64<16>; {KEEP}",
            "sm_52 +ptx73",
            "alloca.u64 cvta.local.u64",
        ),
    ],
)
def test_what_each_subtarget_gets(nodes, subtarget, expected):
    assert mnemonics(select(nodes, subtarget)) == expected


@pytest.mark.parametrize(
    ("flags", "level", "expected"),
    [
        ("", None, "div.rn.ftz.f32"),
        ("afn", None, "div.approx.ftz.f32"),
        ("afn", "2", "div.rn.ftz.f32"),
        ("", "1", "div.full.ftz.f32"),
        ("", "3", "div.rn.f32"),
    ],
)
def test_the_precision_of_a_division(flags, level, expected):
    ir = 'define void @f() "denormal-fp-math-f32"="preserve-sign" {\n  ret void\n}\n'
    options = {"nvptx-prec-divf32": level} if level else {}
    assert mnemonics(select(f"t9: f32 = fdiv {flags} t3, t3".replace("  ", " "), ir=ir, options=options)) == expected


@pytest.mark.parametrize(
    ("nodes", "subtarget", "kind", "reason"),
    [
        (load("load acquire (s32) from %ir.p"), "sm_62 +ptx60", REFUSED, "needs sm_70 and PTX 6.0"),
        (load('load syncscope("cluster") acquire (s32) from %ir.p'), "sm_89", REFUSED, "needs sm_90 and PTX 7.8"),
        (load('load syncscope("agent") acquire (s32) from %ir.p'), "sm_90", REFUSED, 'no syncscope "agent"'),
        (fence(7, scope=0), "sm_90", REFUSED, 'wider than "singlethread"'),
        (fence(7, scope=2), "sm_90", UNDECIDED, "only the module (--ir) says which scope"),
        ("t9: i64,ch = stacksave t0", "sm_52 +ptx72", REFUSED, "needs sm_52 and PTX 7.3"),
        ("t9: i64,ch = stacksave t0", "sm_50 +ptx73", REFUSED, "needs sm_52 and PTX 7.3"),
        ("t9: i64 = addrspacecast[10 -> 0] t1", "sm_90", REFUSED, "address space 10 cannot be cast"),
        ("t9: i32 = addrspacecast[7 -> 0] t2", "sm_90", REFUSED, "only in 64-bit mode"),
        ("t9: i8,ch = load<(load (s8) from %ir.p)> t0, t1, undef:i64", "sm_90", REFUSED, "no instruction moves i8"),
        ("t9: ch = br_jt t0, JumpTable:i32<0>, t2", "sm_90", UNDECIDED, "jump table"),
        ("t9: f32 = fsin t3", "sm_90", NO_MATCH, ""),
        ("t9: f32 = ftanh afn t3", "sm_75 +ptx65", NO_MATCH, ""),
    ],
)
def test_what_does_not_select_says_why(nodes, subtarget, kind, reason):
    (failure,) = select(nodes, subtarget).failures
    assert failure.kind == kind
    assert reason in failure.reason


@pytest.mark.parametrize(
    ("single", "expected"), [("", "add.rn.f32"), ("ieee,preserve-sign", "add.rn.f32"), (None, "add.rn.ftz.f32")]
)
def test_the_denormal_mode_of_f32_comes_before_the_general_one(single, expected):
    own = "" if single is None else f'"denormal-fp-math-f32"="{single}"'
    ir = f'define void @f() "denormal-fp-math"="preserve-sign" {own} {{\n  ret void\n}}\n'
    assert mnemonics(select("t9: f32 = fadd t3, t3", ir=ir)) == expected


def with_fences(*scopes):
    fences = "".join(f'  fence syncscope("{scope}") seq_cst\n' for scope in scopes)
    return f'; syncscope("cluster")\ndefine void @f() {{\n{fences}  ret void\n}}\n'


@pytest.mark.parametrize(
    ("scopes", "number", "expected"),
    [(("device", "block"), 2, "gpu"), (("device", "singlethread", "block"), 3, "cta"), (("block",), 4, "cta")],
)
def test_scopes_are_numbered_as_the_module_meets_them(scopes, number, expected):
    assert mnemonics(select(fence(7, number), ir=with_fences(*scopes))) == f"fence.sc.{expected}"


def test_a_scope_number_that_the_ir_does_not_explain_is_undecided():
    (failure,) = select(fence(7, 4), ir=with_fences("device", "block")).failures
    assert failure.kind == UNDECIDED


def test_the_address_of_inline_assembly_is_split():
    words = "MDNode:ch<null>, TargetConstant:i64<8>, TargetConstant:i32<262158>"
    assembly = f"t9: ch,glue = inlineasm t0, TargetExternalSymbol:i64'touch $0', {words}, t8"
    assert "touch [%rd1+8]" in select(f"t8: i64 = add t1, Constant:i64<8>; {assembly}").statements()


@given(st.lists(st.integers(-(1 << 31) - 2, (1 << 31) + 2) | st.sampled_from([-(1 << 31), (1 << 31) - 1]), max_size=4))
def test_an_address_keeps_its_value_and_its_offset_fits(addends):
    names = ["t1", *(f"t{20 + index}" for index in range(len(addends)))]
    sums = [
        f"{names[index + 1]}: i64 = add {names[index]}, Constant:i64<{addend}>" for index, addend in enumerate(addends)
    ]
    *_, base, offset, _ = (
        select("; ".join([*sums, load("load (s32) from %ir.p", names[-1])])).dags[0].root.node.operands
    )
    total = offset.value
    assert -(1 << 31) <= total < 1 << 31
    if base.name == "ADD64ri":
        assert not -(1 << 31) <= total + base.operands[1].value < 1 << 31
    while base.name == "ADD64ri":
        base, addend = base.operands
        total += addend.value
    assert total == sum(addends)


@pytest.fixture(scope="module")
def llvm22(unavailable):
    if importlib.util.find_spec("llvmlite") is None:
        unavailable("needs the llvm extra")


@pytest.mark.parametrize("subtarget", nvptx22.SUBTARGETS)
def test_random_functions(subtarget, llvm22):
    modules = nvptx22.random_modules(100 * nvptx22.SUBTARGETS.index(subtarget), 40)
    outcomes = list(nvptx22.outcomes(modules, subtarget))
    assert len(outcomes) > 40
    assert [outcome for outcome in outcomes if outcome[2]] == []


def test_llvm_tblgen_takes_the_sources_with_its_own_headers(oracle, root):
    tools = oracle("tools22")
    command = [tools / "bin" / "llvm-tblgen", "-gen-dag-isel", "-I", tools / "include", "-I", root / "tables"]
    done = subprocess.run([*command, root / "tables/nvptx22/nvptx22.td"], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")


def test_functions_aimed_at_single_patterns(llvm22):
    """A sample of tests/parity/patterns22.py."""
    reached = set()
    outcomes = list(nvptx22.outcomes(list(plain_modules())[::13], "sm_100a +ptx88", reached=reached))
    assert [outcome for outcome in outcomes if outcome[2]] == []
    assert len(reached) > 100
