"""Nodes typed by hand. The instructions expected are those that LLVM 10 selects for the same nodes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.select.events import REFUSED, UNDECIDED
from isel.support.diagnostics import IselError
from tests.support.nvptx_runs import Run

START = """\
t0: ch = EntryToken
t1: i64,ch = CopyFromReg t0, Register:i64 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %2
t3: i64 = NVPTXISD::Wrapper TargetGlobalAddress:i64<i32 addrspace(1)* @g> 0
t4: i64 = add t1, Constant:i64<-8>
t5: i64 = add t3, Constant:i64<4>
"""


def select(*lines, **settings):
    return Run(START + "\n".join(lines) + "\n", **{"cpu": "sm_70"} | settings)


def last(*lines, **settings):
    return select(*lines, **settings).statements()[-1]


@pytest.mark.parametrize(
    ("access", "address", "expected"),
    [
        ("(load 4 from %ir.p)", "t1", "ld.u32 %r3, [%rd1];"),
        ("(load 4 from %ir.p, addrspace 3)", "t4", "ld.shared.u32 %r3, [%rd1+-8];"),
        ("(load 4 from %ir.p, addrspace 13)", "t1", "ld.u32 %r3, [%rd1];"),
        ("(load 4, addrspace 3)", "t1", "ld.u32 %r3, [%rd1];"),
        ("(volatile load 4 from @g, addrspace 1)", "t3", "ld.volatile.global.u32 %r3, [g];"),
        ("(volatile load 4 from @g, addrspace 5)", "t5", "ld.local.u32 %r3, [g+4];"),
        ("(load 1 from %ir.p), sext from i8", "t1", "ld.s8 %r3, [%rd1];"),
        ("(load 1 from %ir.p), zext from i1", "t1", "ld.u8 %r3, [%rd1];"),
        ("(load 4 from %stack.0)", "FrameIndex:i64<0>", "ld.u32 %r3, [%SP0+0];"),
        ("(invariant load 4 from %ir.p, addrspace 1)", "t4", "ld.global.nc.u32 %r3, [%rd1+-8];"),
    ],
)
def test_loads(access, address, expected):
    assert last(f"t9: i32,ch = load<{access}> t0, {address}, undef:i64") == expected


def test_a_non_coherent_load_extends_with_a_conversion():
    load = "t8: i32,ch = load<(invariant load 1 from %ir.p, addrspace 1), sext from i8> t0, t1, undef:i64"
    run = select(load, "t9: ch = CopyToReg t8:1, Register:i32 %0, t8")
    assert run.statements() == ["ld.global.nc.u8 %rs3, [%rd1];", "cvt.s32.s8 %r0, %rs3;"]


def test_non_coherent_loads_need_sm_32():
    load = "t9: i32,ch = load<(invariant load 4 from %ir.p, addrspace 1)> t0, t1, undef:i64"
    assert last(load, cpu="sm_30").startswith("ld.global.u32")
    assert last(load, cpu="sm_32").startswith("ld.global.nc.u32")
    assert last(load, cpu="sm_30", answers={"hasLDG": "1"}).startswith("ld.global.nc.u32")


def test_without_ir_a_global_load_warns():
    run = select("t9: i32,ch = load<(load 4 from %ir.p, addrspace 1)> t0, t1, undef:i64")
    assert [warning for warning in run.warnings if "without --ir" in warning]


@pytest.mark.parametrize(("place", "is_read_only"), [("%ir.lsr.iv", True), ("%ir.7", False)])
def test_a_loop_pointer_is_near_its_object_however_far_the_original_was(place, is_read_only):
    steps = "".join(f"  %{n + 1} = getelementptr i32, ptr addrspace(1) %{n}, i64 1\n" for n in range(7))
    ir = f"define ptx_kernel void @k(ptr addrspace(1) noalias readonly %0) {{\n{steps}"
    ir += "  %v = load i32, ptr addrspace(1) %7\n  ret void\n}\n"
    run = select(f"t9: i32,ch = load<(load 4 from {place}, addrspace 1)> t0, t1, undef:i64", ir=ir)
    assert ("ld.global.nc" in run.assembly(), len(run.warnings)) == (is_read_only, 1)


@pytest.mark.parametrize(
    ("definition", "is_read_only"),
    [
        ("ptx_kernel void @k(i32 addrspace(1)* noalias readonly %a)", True),
        ("ptx_kernel void @k(ptr addrspace(1) noalias readonly %a)", True),
        ("ptx_kernel void @k(i32 addrspace(1)* readonly %a)", False),
        ("ptx_kernel void @k(i32 addrspace(1)* noalias %a)", False),
        ("void @k(i32 addrspace(1)* noalias readonly %a)", False),
    ],
)
def test_the_ir_says_which_loads_are_read_only(definition, is_read_only):
    ir = f"define {definition} {{\n  %p = getelementptr i32, i32 addrspace(1)* %a, i64 1\n  ret void\n}}\n"
    run = select("t9: i32,ch = load<(load 4 from %ir.p, addrspace 1)> t0, t1, undef:i64", ir=ir)
    assert ("ld.global.nc" in run.assembly(), run.warnings) == (is_read_only, [])


@pytest.mark.parametrize(
    ("inner", "outer", "expected"),
    [
        ("i32 = srl t2, Constant:i32<5>", "i32 = and t8, Constant:i32<127>", "bfe.u32 %r3, %r2, 5, 7;"),
        ("i32 = sra t2, Constant:i32<30>", "i32 = and t8, Constant:i32<7>", "and.b32 %r4, %r3, 7;"),
        ("i32 = and t2, Constant:i32<4080>", "i32 = srl t8, Constant:i32<6>", "bfe.u32 %r3, %r2, 6, 6;"),
        ("i32 = and t2, Constant:i32<4080>", "i32 = srl t8, Constant:i32<2>", "shr.u32 %r4, %r3, 2;"),
        ("i32 = shl t2, Constant:i32<3>", "i32 = sra t8, Constant:i32<8>", "bfe.s32 %r3, %r2, 5, 24;"),
        ("i64 = srl t1, Constant:i32<30>", "i64 = and t8, Constant:i64<255>", "and.b64 %rd4, %rd3, 255;"),
        ("i64 = srl t1, Constant:i32<33>", "i64 = and t8, Constant:i64<255>", "bfe.u64 %rd3, %rd1, 33, 8;"),
    ],
)
def test_bit_fields(inner, outer, expected):
    assert last(f"t8: {inner}", f"t9: {outer}") == expected


@pytest.mark.parametrize(
    ("spaces", "settings", "expected"),
    [
        ("1 -> 0", {}, "cvta_global_yes_64"),
        ("0 -> 3", {"triple": "nvptx"}, "cvta_to_shared_yes"),
        ("5 -> 0", {"options": {"nvptx-short-ptr": ""}}, "cvta_local_yes_6432"),
        ("0 -> 4", {"options": {"nvptx-short-ptr": "true"}}, "cvta_to_const_yes_3264"),
        ("0 -> 1", {"options": {"nvptx-short-ptr": ""}}, "cvta_to_global_yes_64"),
        ("0 -> 101", {}, "nvvm_ptr_gen_to_param_64"),
    ],
)
def test_address_space_casts(spaces, settings, expected):
    assert select(f"t9: i64 = addrspacecast[{spaces}] t1", **settings).dags[0].root.node.name == expected


@pytest.mark.parametrize(
    ("node", "kind", "words"),
    [
        ("i32,ch = AtomicLoad<(load seq_cst 4 from %ir.p)> t0, t1", REFUSED, "unordered or monotonic"),
        ("ch = AtomicStore<(store release 4 into %ir.p)> t0, t1, t2", REFUSED, "this one is release"),
        ("i64 = addrspacecast[1 -> 3] t1", REFUSED, "from 1 to 3"),
        ("i64 = addrspacecast[7 -> 0] t1", REFUSED, "address space 7"),
        ("i128,ch = load<(load 16 from %ir.p)> t0, t1, undef:i64", REFUSED, "moves i128"),
        ("ch = NVPTXISD::StoreV2<(store 8 into %ir.p, addrspace 4)> t0, t2, t2, t1, undef:i64", REFUSED, "constant"),
        ("ch = NVPTXISD::StoreRetvalV4<(store 8)> t0, Constant:i32<0>, t1, t1, t1, t1", REFUSED, "at most 128 bits"),
        ("ch = NVPTXISD::StoreRetval<(store 4)> t0, t2, t2", REFUSED, "the offset must be a constant"),
        ("ch = NVPTXISD::StoreRetval<(store 4)> t0, t2", REFUSED, "has 2 operands"),
        (
            "f64,f64,ch = NVPTXISD::LoadV2<(invariant load 8 from @g, addrspace 1)> t0, t1, undef:i64, Constant:i64<1>",
            REFUSED,
            "cannot extend to f64",
        ),
        ("i32,ch = load t0, t1, undef:i64", UNDECIDED, "without its memory operand"),
    ],
)
def test_a_refusal_states_its_condition(node, kind, words):
    (failure,) = select(f"t9: {node}").failures
    assert failure.kind == kind
    assert words in failure.reason


OPERATIONS = [
    *("load", "store", "AtomicLoad", "AtomicStore", "and", "srl", "sra", "extract_vector_elt", "addrspacecast[0 -> 1]"),
    *("llvm.nvvm.ldg.global.i", "llvm.nvvm.texsurf.handle.internal", "CopyToReg", "CopyFromReg", "inlineasm"),
    *(f"NVPTXISD::{name}" for name in ("LoadV2", "StoreV4", "LDUV2", "LoadParam", "StoreParamV2", "StoreRetval")),
    *(f"NVPTXISD::{name}" for name in ("SETP_F16X2", "Tex1DFloatS32", "Suld2DI8Trap", "Wrapper", "TexOther")),
]
OPERANDS = [
    *("t0", "t1", "t2", "t3", "t4", "t5", "t1:1", "Constant:i32<0>", "TargetConstant:i32<-2147483639>", "undef:v2f16"),
    *("setlt:ch", "FrameIndex:i64<-1>", "Register:i32 %1", "ConstantFP:f32<1.0>", "TargetExternalSymbol:i64'$0 $9'"),
]
ACCESSES = ["", "<(load 4 from %ir.p)>", "<(invariant load 0 from @g, addrspace 1)>", "<(store unknown-size)>"]


@given(
    st.sampled_from(["i32", "ch", "i16,ch", "f16,f16,ch,glue", "v2f16", "i1,i1"]),
    st.sampled_from(OPERATIONS),
    st.sampled_from(ACCESSES),
    st.lists(st.sampled_from(OPERANDS), max_size=7),
)
def test_any_node_is_selected_and_printed_or_gets_a_reason(types, operation, access, operands):
    try:
        run = select(f"t9: {types} = {operation}{access} {', '.join(operands)}", ir="define void @f() {\n}\n")
        assembly, code = run.assembly(), run.mir()
    except IselError as error:
        assert error.location is not None
    else:
        assert all(failure.reason or failure.kind not in (REFUSED, UNDECIDED) for failure in run.failures)
        assert ("was not selected" in assembly) == ("was not selected" in code)
