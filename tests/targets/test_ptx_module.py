"""The module around the instructions. The declarations expected are those that LLVM prints for the same IR."""

import pytest

from isel.support.diagnostics import IselError
from tests.support.nvptx_runs import Run

RETURN = "t1: ch = NVPTXISD::RET_FLAG t0"


def module(ir, nodes=RETURN, table="nvptx10", **settings):
    dump = f"Optimized legalized selection DAG: %bb.0 'f:'\nt0: ch = EntryToken\n{nodes}\n\n"
    return Run(dump, table, ir, **settings).statements()


def test_the_smallest_module():
    assert module("define void @f() { ret void }", cpu="sm_70", triple="nvptx-nvidia-cuda") == [
        ".version 6.0",
        ".target sm_70",
        ".address_size 32",
        ".visible .func f()",
        "{",
        "ret;",
        "}",
    ]


@pytest.mark.parametrize(
    ("head", "old", "new"),
    [
        ("void @f(i1 %a)", ".param .b32 f_param_0", ".param .b32 f_param_0"),
        ("void @f(half %a)", ".param .b32 f_param_0", ".param .align 2 .b8 f_param_0[2]"),
        ("void @f(<4 x i1> %a)", ".param .align 4 .b8 f_param_0[4]", ".param .align 1 .b8 f_param_0[1]"),
        ("void @f(i128 %a)", ".param .align 16 .b8 f_param_0[16]", ".param .align 16 .b8 f_param_0[16]"),
        ("void @f(i16* byval(i16) %a)", ".param .align 4 .b8 f_param_0[2]", ".param .align 2 .b8 f_param_0[2]"),
        ("void @f(i8 addrspace(3)* %a)", ".param .b64 f_param_0", ".param .b32 f_param_0"),
        ("internal void @f({ i8 } %a)", ".param .align 1 .b8 f_param_0[1]", ".param .align 16 .b8 f_param_0[1]"),
        ("ptx_kernel void @f(i1 %a)", ".param .u8 f_param_0", ".param .u8 f_param_0"),
        ("ptx_kernel void @f(i8* align 4 %a)", ".param .u64 f_param_0", ".param .u64 .ptr .align 4 f_param_0"),
    ],
)
def test_parameters(head, old, new):
    ir, options = f"define {head} {{ ret void }}", {"nvptx-short-ptr": ""}
    assert old in module(ir, options=options)
    assert new in module(ir, RETURN.replace("FLAG", "GLUE"), "nvptx22", options=options)


def uses_g(variables):
    nodes = """\
t1: i64 = NVPTXISD::Wrapper TargetGlobalAddress:i64<i8 addrspace(1)* @g> 0
t2: ch = NVPTXISD::StoreRetval<(store 8)> t0, Constant:i32<0>, t1
t3: ch = NVPTXISD::RET_FLAG t2"""
    return module(f"{variables}\ndefine i64 @f() {{ ret i64 0 }}", nodes)[3:-7]


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ("@g = weak global i16 -2\n@unused = external global i8", [".weak .global .align 2 .u16 g = -2;"]),
        ("@g = internal global half 0xH3C00", [".global .align 2 .b16 g = 0x3C00;"]),
        ("@g = external addrspace(3) global [0 x float]", [".extern .shared .align 4 .b8 g[];"]),
        ("@g = global [2 x { i8 }] zeroinitializer", [".visible .global .align 8 .b8 g[2];"]),
        (
            "@g = global i8* @h\n@h = addrspace(4) constant i8 1",
            [".visible .const .align 1 .u8 h = 1;", ".visible .global .align 8 .u64 g = generic(h);"],
        ),
        ("@g = global void ()* @h\ndeclare void @h()", [".extern .func h();", ".visible .global .align 8 .u64 g = h;"]),
    ],
)
def test_variables(variables, expected):
    assert uses_g(variables) == expected


def test_a_huge_initializer_is_refused():
    with pytest.raises(IselError, match="over the limit"):
        uses_g("@g = global { i8, [999999999999 x i8] } { i8 1, [999999999999 x i8] zeroinitializer }")


@pytest.mark.parametrize(("place", "size"), [("%ir.small", 4), ("%ir.0", 400)])
def test_a_slot_is_its_alloca_or_holds_the_largest(place, size):
    ir = "define void @f() {\n  %small = alloca i32\n  %large = alloca [100 x i32]\n  ret void\n}"
    store = f"t1: ch = store<(store 4 into {place})> t0, Constant:i32<1>, FrameIndex:i64<0>, undef:i64"
    lines = module(ir, f"{store}\nt2: ch = NVPTXISD::RET_FLAG t1")
    assert f".local .align 8 .b8 __local_depot0[{size}];" in lines
    assert lines.index("cvta.local.u64 %SP0, __local_depot0;") < lines.index("st.u32 [%SP0+0], %r0;")


@pytest.mark.parametrize(
    "nodes",
    [
        "t1: ch = CopyToReg t0, Register:i32 %0, Constant:i32<1>",
        "t1: ch = br t0, BasicBlock:ch<next 0x10>",
    ],
)
def test_part_of_a_function_is_called_a_listing(nodes):
    assert "This is a listing" in module("define void @f() { ret void }", nodes)[0]


def test_unnamed_functions_are_found_by_their_order():
    ir = "define internal void @0() { ret void }\ndeclare void @1()\ndefine void @2(i8 %a) { ret void }"
    dump = f"Optimized legalized selection DAG: %bb.0 ':'\nt0: ch = EntryToken\n{RETURN}\n\n"
    headers = [line for line in Run(dump * 2, ir=ir).statements() if ".func" in line]
    assert headers == [".func __unnamed_1()", ".visible .func __unnamed_3("]
    assert "// This block is not in the IR, so it has no signature." in Run(dump, ir=ir).statements()


def module22(ir, **settings):
    nodes = "t1: ch = CopyToReg t0, Register:i64 %0, GlobalAddress:i64<ptr @g> 0\nt2: ch = NVPTXISD::RET_GLUE t1"
    return module(ir, nodes, "nvptx22", **{"cpu": "sm_90", "features": "+ptx90"} | settings)


VTABLE = "\n@h = external global [3 x i64]"


@pytest.mark.parametrize(
    ("variable", "ending"),
    [
        ("common global i32 0", ".common .global .align 4 .u32 g;"),
        ("global {i8, i256} zeroinitializer", ".align 32 .b8 g[64];"),
        ("global fp128 0xL00000000000000013FFF000000000000", f"g[16] = {{1, {'0, ' * 13}255, 63}};"),
        ("global ptr getelementptr inbounds inrange(-8, 8) ([3 x i64], ptr @h, i32 0, i32 2)" + VTABLE, "(h)+16;"),
        ("global ptr getelementptr ([3 x i64], ptr @h, i32 0, inrange i32 2)" + VTABLE, "= generic(h)+16;"),
        ("global <{i8, ptr}> <{i8 1, ptr @f}>", "0xFF000000000000(f), 0xFF00000000000000(f)};"),
        ("global <{ptr, i8}> <{ptr @f, i8 1}>", "0xFF00000000000000(f), 1};"),
    ],
)
def test_variables_of_llvm_22(variable, ending):
    assert any(line.endswith(ending) for line in module22(f"@g = {variable}\ndefine void @f() {{ ret void }}"))


def test_an_address_in_a_packed_struct_needs_ptx_7_1():
    with pytest.raises(IselError, match=r"@g .* needs PTX 7\.1"):
        module22("@g = global <{i8, ptr}> <{i8 1, ptr @f}>\ndeclare void @f()", cpu="sm_70", features="")


CLUSTER = '"nvvm.reqntid"="32" "nvvm.cluster_dim"="2,1,1"'


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("void @f() noreturn", ".func f() .noreturn"),
        ("i8 @f() noreturn", "func_retval0) f()"),
        ("ptr addrspace(3) @f()", "(.param .b64 func_retval0) f()"),
        (f"ptx_kernel void @f() noreturn {CLUSTER}", "f() .reqntid 32 .explicitcluster .reqnctapercluster 2, 1, 1"),
        (
            f'ptx_kernel void @f() {CLUSTER} "nvvm.blocksareclusters"',
            ".reqntid 32 .reqnctapercluster 2, 1, 1 .blocksareclusters",
        ),
    ],
)
def test_signatures_of_llvm_22(head, expected):
    lines = module22(f"define {head} {{ unreachable }}", options={"nvptx-short-ptr": ""})
    assert " ".join(lines[: lines.index("{")]).endswith(expected)
