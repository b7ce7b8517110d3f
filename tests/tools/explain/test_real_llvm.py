"""Answers for targets without a bundled table, from trials on the `llvm` extra."""

import pytest

from tests.support.explaining import document, explained

pytest.importorskip("llvmlite", reason="needs the `llvm` extra")


def intrinsic(name):
    return f"LLVM ERROR: Cannot select: intrinsic %llvm.{name}\n"


def tree(line, *types):
    operands = (f"  t{n}: {type},ch = CopyFromReg t0, Register:{type} %{n}\n" for n, type in enumerate(types, 1))
    return f"LLVM ERROR: Cannot select: t9: {line}\n{''.join(operands)}In function: f\n"


@pytest.mark.parametrize(
    ("paste", "fix"),
    [
        (intrinsic("x86.sha1msg1"), {"features": "+sha"}),
        (intrinsic("aarch64.neon.udot"), {"features": "+dotprod"}),
        (intrinsic("amdgcn.permlanex16"), {"cpu": "gfx1010"}),
        ("llc -mcpu=haswell -mattr=+adx a.ll\n" + intrinsic("x86.sha1msg1"), {"features": "+adx,+sha"}),
        (tree("i64 = RISCVISD::BREV8 t1", "i64"), {"features": "+zbkb"}),
        (tree("v2f64 = X86ISD::FHADD t1, t2", "v2f64", "v2f64"), {"features": "+sse3"}),
    ],
)
def test_the_smallest_change_for_a_paste(paste, fix):
    answer = explained(paste)
    assert (answer["fix"], answer["fix_tried"], answer["llvm"], answer["table"]) == (fix, True, 22, None)


def test_overloads_that_need_different_features_get_no_one_fix():
    answer = explained(intrinsic("aarch64.neon.vcadd.rot270"))
    assert (answer["verdict"], answer["fix"]) == ("gated", {})
    assert "+complxnum for v4f32" in answer["fix_summary"]
    assert "fullfp16" in answer["fix_summary"]


def test_a_feature_that_makes_the_node_is_not_offered_as_its_cure():
    answer = explained("LLVM version 17.0.1, on znver4\n" + tree("v16bf16 = X86ISD::VFPROUND t1", "v16f32"))
    assert (answer["fix"], "with -avx512bf16" in answer["remarks"][0]) == ({"llvm": 22}, True)
    assert "znver4, from `znver4`" in answer["assumed"]


def test_the_hosts_cpu_is_not_taken_for_the_gpu():
    answer = explained("cc1 -target-cpu x86-64\nhipcc --offload-arch=gfx1030\n" + intrinsic("amdgcn.mfma.f32.4x4x1f32"))
    assert ("not run on gfx1030" in answer["fix_summary"], answer["warnings"]) == (True, [])


def test_features_alone_tell_the_target():
    paste = "llc-18 -mattr=+v,+zvfhmin a.ll\n" + tree("f16 = extract_vector_elt t1, Constant:i64<0>", "nxv2f16")
    answer = explained(paste)
    assert (answer["fix"], answer["assumed"][0].startswith("the target RISCV")) == ({"llvm": 22}, True)
    assert "needs +zvfh" in answer["remarks"][0]


def module(triple, *bodies):
    functions = (f"define void @f{n}(ptr %p, i32 %a) {body}\n  ret void\n}}\n" for n, body in enumerate(bodies))
    return f'target triple = "{triple}"\n' + "".join(functions)


def test_ir_keeps_its_triple_and_gets_one_fix_for_every_function():
    crc = "{\n%r = call i32 @llvm.aarch64.crc32w(i32 %a, i32 %a)\nstore i32 %r, ptr %p"
    tag = "{\ncall void @llvm.aarch64.stg(ptr %p, ptr %p)"
    failures = document(module("aarch64", crc, tag), name="a.ll")["failures"]
    assert [(each["functions"], each["line"]) for each in failures] == [(["f0"], 3), (["f1"], 8)]
    assert [set(each["fix"]["features"].split(",")) for each in failures] == [{"+crc", "+mte"}] * 2


def test_turning_a_feature_off_is_a_fix():
    body = (
        "{\n%v = load <4 x float>, ptr %p\n%r = call i32 @llvm.x86.sse.movmsk.ps(<4 x float> %v)\nstore i32 %r, ptr %p"
    )
    answer = explained(module("x86_64", body), "--features", "+soft-float", name="a.ll")
    assert answer["fix"] == {"features": "-soft-float"}


def test_the_features_of_one_function_do_not_hide_what_another_lacks():
    call = "{\n%r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 %a)\nstore i32 %r, ptr %p"
    text = module("x86_64", f'"target-cpu"="x86-64" "target-features"="+bmi2" {call}', f'"target-cpu"="x86-64" {call}')
    answer = explained(text, name="a.ll")
    assert (answer["functions"], answer["fix"]) == (["f1"], {"features": "+bmi2"})


def test_the_instruction_behind_a_library_call_is_named():
    body = "{\n%v = load double, ptr %p\n%r = fptoui double %v to i128\nstore i128 %r, ptr %p"
    answer = explained(module("nvptx64-nvidia-cuda", body), name="a.ll")
    assert ("`fptoui double to i128` at line 4" in answer["reason"], "64 bits" in answer["fix_summary"]) == (True, True)


@pytest.mark.parametrize(
    ("name", "fix", "words"),
    [
        ("faults/reports/23.txt", {}, "__nv_expf"),
        ("faults/reports/24.txt", {}, "sitofp i128"),
        ("faults/reports/26.txt", {"features": "+ptx60"}, "The GPU can stay"),
        ("faults/reports/28.txt", {"features": "+aes"}, "pmull64"),
        ("faults/reports/31.txt", {"cpu": "v3"}, "BPF"),
        ("faults/reports/31.ll", {"cpu": "v3"}, "cmpxchg"),
        ("pastes/15.txt", {"features": "+aes"}, "LLVM 22's"),
    ],
)
def test_public_reports(shared, name, fix, words):
    answer = explained((shared / name).read_text(), name=name.rpartition("/")[2])
    assert (answer["fix"], words in str(answer)) == (fix, True)
