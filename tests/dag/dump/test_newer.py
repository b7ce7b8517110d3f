"""Dumps of LLVM 23 and later, with the table of LLVM 22."""

import pytest

import isel
from isel.dag.dump.reader import parse_dags
from tests.support.toy import toy_with

START = """t0: ch,glue = EntryToken
t1: i64,ch = load<(dereferenceable invariant load (s64), addrspace 102)> t0, ExternalSymbol:i64'f_param_0', poison:i64
"""


def selected(text, **settings):
    return isel.select_instructions(text, isel.Config(**{"cpu": "sm_90"} | settings))


def test_a_device_functions_parameter_is_loaded_as_one_with_one_warning():
    result = selected(START)
    assert result.text.split()[0] == "ld.param.b64"
    assert ["newer than 22" in note for note in result.notes if note.startswith("warning")] == [True]


def test_an_unknown_space_is_generic_only_where_llvm_is_known_to_make_it_so():
    load = "t2: i32,ch = load<(load (s32) from %ir.p, addrspace {})> t0, Register:i64 %0, {}:i64\n"
    entry = "t0: ch,glue = EntryToken\n"
    assert selected(entry + load.format(102, "undef")).text.split()[0] == "ld.b32"
    (failure,) = selected(entry + load.format(103, "poison")).failures
    assert "does not know what address space 103 is" in failure


def test_a_renamed_node(tmp_path):
    pattern = 'def CLZ : Inst<(outs GPR:$d), (ins GPR:$a), "clz $d, $a", [(set GPR:$d, (ctlz_zero_undef GPR:$a))]>;'
    table = toy_with(tmp_path, pattern)
    assert "clz" in selected("t1: i32 = ctlz_zero_poison Register:i32 %0\n", table=table, cpu="").text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("i32,ch = AtomicLoadAdd<(load store acquire (s32) on %ir.p)> t1:1, t1, Constant:i32<1>", "it is acquire"),
        ("i64 = pext t1, t1", "the dump is from a newer one"),
        ("i64 = llvm.nvvm.mulhi.ll TargetConstant:i64<1>, t1, t1, TargetConstant:i1<0>", "it has 3 arguments"),
        (
            "ch = NVPTXISD::CALL t1:1, Constant:i32<0>, Constant:i32<1>, Constant:i32<0>, Constant:i32<0>, t1, "
            "Constant:i32<0>",
            "needs its prototype",
        ),
    ],
)
def test_what_llvm_22_lacks_is_unsupported(line, cause):
    (failure,) = selected(f"{START}t2: {line}\n").failures
    assert "does not support" in failure
    assert cause in failure


def test_an_atomic_operation_that_plain_atom_stands_for():
    access = 'load store syncscope("device") monotonic (s32) on %ir.p'
    line = f"t2: i32,ch = AtomicLoadAdd<({access})> t1:1, t1, Constant:i32<1>"
    assert "atom.add.u32" in selected(f"{START}{line}\n").text


@pytest.mark.parametrize("type", ["i64", "i32"])
def test_a_local_stack_address_gets_its_cast(type):
    store = f"t2: ch = store<(store (s64) into %ir.a, addrspace 5)> t1:1, t1, FrameIndex:{type}<0>, poison:{type}\n"
    text = selected(START + store).text
    assert text.index("cvta.to.local.u64") < text.index("st.local.b64")
    assert ("cvt.u32.u64" in text) == (type == "i32")


def test_a_stack_address_that_may_be_either():
    generic = "t2: ch = store<(store (s64) into %stack.0)> t1:1, t1, FrameIndex:i64<0>, poison:i64\n"
    assert "cvta" not in selected(START + generic).text
    (failure,) = selected(START + "t2: ch = CopyToReg t1:1, Register:i64 %0, FrameIndex:i64<0>\n").failures
    assert "generic, as in LLVM 22, or local" in failure


def test_a_triple_whose_pointers_are_not_the_dumps(tmp_path):
    (tmp_path / "f.ll").write_text('target triple = "nvptx"\ndefine void @f(i64 %a) {\n  ret void\n}\n')
    with pytest.raises(isel.IselError, match="has 32-bit pointers, and the dump has ExternalSymbol:i64"):
        selected(START, ir=tmp_path / "f.ll")


@pytest.mark.parametrize(
    ("attribute", "flushes"), [("denormal_fpenv(preservesign)", True), ('"denormal-fp-math"="preserve-sign"', False)]
)
def test_only_the_newer_attribute_flushes_denormals(tmp_path, attribute, flushes):
    (tmp_path / "f.ll").write_text(f"define void @f(i64 %a) {attribute} {{\n  ret void\n}}\n")
    text = selected(f"{START}t2: f32 = sint_to_fp t1\nt3: f32 = fmul t2, t2\n", ir=tmp_path / "f.ll").text
    assert ("mul.rn.ftz" in text) == flushes


@pytest.mark.parametrize(
    ("offset", "flag", "fuses"), [("undef", "", True), ("poison", "", False), ("poison", "nnan", True)]
)
def test_only_flags_rule_out_nans(tmp_path, offset, flag, fuses):
    (tmp_path / "f.ll").write_text('define void @f(i64 %a) "no-nans-fp-math"="true" {\n  ret void\n}\n')
    nodes = f"t2: f16 = sint_to_fp t1\nt3: f16 = fma {flag} t2, t2, t2\n"
    nodes += "t4: f16 = fmaxnum nsz t3, ConstantFP:f16<APFloat(0)>\n"
    text = selected(START.replace("poison", offset) + nodes, table="nvptx22", cpu="sm_80", ir=tmp_path / "f.ll").text
    assert ("fma.rn.relu" in text) == fuses


def test_the_default_gpu_and_the_buffer_of_variadic_arguments(tmp_path):
    (tmp_path / "f.ll").write_text("define void @f(i64 %a, ...) {\n  ret void\n}\n")
    text = selected(START, cpu="", ir=tmp_path / "f.ll", options={"nvptx-short-ptr": ""}).text
    assert ".version 6.3\n.target sm_75\n" in text
    assert ".param .b32 f_param_1" in text


def test_names_that_ptx_would_spell_alike(tmp_path):
    variables = "".join(f"@{name} = private addrspace(1) global i32 0\n" for name in (".a", "_$_a"))
    (tmp_path / "f.ll").write_text(variables + "define void @f(i64 %a) {\n  ret void\n}\n")
    with pytest.raises(isel.IselError, match=r"both @\.a and @_\$_a as _\$_a; rename one"):
        selected(START, ir=tmp_path / "f.ll")


@pytest.mark.parametrize(("system", "warns"), [("nvcl", True), ("cuda", False)])
def test_an_image_of_opencl_gets_a_warning(tmp_path, system, warns):
    annotation = '!nvvm.annotations = !{!0}\n!0 = !{ptr @f, !"rdoimage", i32 0}\n'
    (tmp_path / "f.ll").write_text("define ptx_kernel void @f(i64 %a) {\n  ret void\n}\n" + annotation)
    notes = selected(START, ir=tmp_path / "f.ll", triple=f"nvptx64-nvidia-{system}").notes
    assert any("stay handles" in note for note in notes) == warns


def test_a_ptx_version_that_is_too_new():
    line = "t2: f32 = NVPTXISD::FMAXNUM3 Register:f32 %0, Register:f32 %1, Register:f32 %2\n"
    assert selected(line, table="nvptx22", cpu="sm_100a", features="+ptx94").text.split()[0] == "max.f32"


def test_several_memory_operands_and_node_addresses():
    (dag,) = parse_dags(
        "t0: ch,glue = EntryToken ; 0x5624e46b9a78\n"
        "t1: ch = TISD::COPY<(load (s32) from %ir.a, addrspace 1), (store (s64) into %ir.b, addrspace 3)> t0, "
        "k.py:3:1 ; 0x5624e47daf60\n"
    )
    node = dag.find("t1")
    assert [(each.is_load, each.bits, each.address_space) for each in node.memory_operands] == [
        (True, 32, 1),
        (False, 64, 3),
    ]
    assert node.source == "k.py:3:1"
    assert 22 not in dag.llvm_versions
