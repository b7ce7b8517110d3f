import pytest

from tests.support.explaining import document, run_explain
from tests.support.small_kernels import kernel
from tests.support.toy import EXAMPLES, isel

pytest.importorskip("llvmlite")
GLOBAL = "ptr addrspace(1)"


def findings(ir, want, *flags):
    return document(ir, "--want", want, "--cpu", "sm_80", *flags)["findings"]


def copies(count, alignment):
    steps = (
        f"%p{n} = getelementptr float, {GLOBAL} %x, i32 {n}; %v{n} = load float, {GLOBAL} %p{n}, align {alignment}; "
        f"%q{n} = getelementptr float, {GLOBAL} %y, i32 {5 * n}; store float %v{n}, {GLOBAL} %q{n}, align 4"
        for n in range(count)
    )
    return kernel(f"{GLOBAL} %x, {GLOBAL} %y", "; ".join(steps))


def test_obstacles_that_must_all_go_are_given_together():
    (finding,) = findings(copies(8, 4), "ld.global.v8.f32")
    assert [cause.split(";")[0].split(",")[0] for cause in finding["causes"]] == [
        "It needs sm_100 and PTX 8.8",
        "The first access has alignment 4",
        "The st.global.b32 comes between them",
    ]
    (fix,) = finding["fixes"]
    assert (fix["llc"], list(fix["gain"].values())) == ("-mcpu=sm_100 -mattr=+ptx88", [1])


def test_a_suspect_that_llvm_does_not_mind_is_no_cause():
    ir = copies(2, 4).replace("%x,", "noalias %x,", 1)
    (finding,) = findings(ir, "ld.v2")
    assert finding["causes"] == ["The first access has alignment 4, and a vector of 8 bytes needs 8."]


def test_a_fix_that_does_not_work_is_not_offered():
    """Without `inbounds`, LLVM casts each address to global memory apart, and no longer sees that they are adjacent."""
    code = "%a = load float, ptr %x, align 4; %p = getelementptr float, ptr %x, i64 1; %b = load float, ptr %p, align 4"
    (finding,) = findings(kernel("ptr %x", f"{code}; %s = fadd float %a, %b; store float %s, ptr %x"), "ld.v2")
    assert (finding["fixes"], finding["resisted"]) == ([], True)


MULTIPLY_ADD = kernel("float %a, ptr %p", "%m = fmul float %a, %a; %s = fadd float %m, %a; store float %s, ptr %p")


def test_each_fix_that_works_is_offered():
    (finding,) = findings(MULTIPLY_ADD, "fma.rn.f32")
    assert [(fix["llc"], fix["clang"], fix["gain"]) for fix in finding["fixes"]] == [
        ("", "-ffp-contract=fast", {"fma.rn.f32": 1}),
        ("-fp-contract=fast", "", {"fma.rn.f32": 1}),
    ]
    assert findings(MULTIPLY_ADD, "fma.rn.f64") == []


def test_from_a_dump_the_cause_is_given_and_the_fix_is_not_tried(tmp_path):
    (tmp_path / "k.ll").write_text(MULTIPLY_ADD)
    dump = isel("dag", tmp_path / "k.ll", "--cpu", "sm_80").out
    (finding,) = findings(dump, "fma")
    assert "contract" in finding["causes"][0]
    assert not any(fix["tried"] for fix in finding["fixes"])
    assert "Hint    Put `contract` on both. (Not tried.)" in run_explain(dump, "--want", "fma").out


def test_a_product_in_another_block():
    code = "%m = fmul fast float %a, %a; store float %m, ptr %p; br i1 %c, label %1, label %2; "
    code += "%b = load volatile float, ptr %p; %s = fadd fast float %m, %b; store float %s, ptr %p; br label %2"
    (finding,) = findings(kernel("float %a, ptr %p, i1 %c", code), "fma")
    assert "another block" in finding["causes"][0]
    assert finding["fixes"][0]["gain"] == {"fma.rn.f32": 1}


UPDATE = kernel(
    f"{GLOBAL} %in, {GLOBAL} %out",
    f"%a = load float, {GLOBAL} %in; %b = load float, {GLOBAL} %out; %s = fadd float %a, %b; "
    f"store float %s, {GLOBAL} %out",
    lines=True,
)


def test_at_chooses_a_line():
    (finding,) = findings(UPDATE, "ld.global.nc", "--at", "k.cu:2")
    assert (finding["causes"], finding["fixes"]) == (
        ["The function also writes through argument 2 (out) at k.cu:4."],
        [],
    )
    status, _, errors = run_explain(UPDATE, "--want", "ld.global.nc", "--at", "k.cu:9")
    assert (status, "no instruction comes from k.cu:9" in errors) == (2, True)


def test_it_says_where_the_instruction_is_already():
    found = document(UPDATE, "--want", "ld.global.f32")
    assert (found["findings"], found["present"]) == ([], [{"function": "k", "count": 2, "lines": ["k.cu:1", "k.cu:2"]}])
    assert "isel found no sum of a mul.wide" in run_explain(UPDATE, "--want", "mad.wide").out


def test_tritons_loads_are_its_own_choice():
    loads = (
        f'%v{n} = call i32 asm sideeffect "ld.global.b32 {{ $0 }}, [ $1 + 0 ];", "=r,l"({GLOBAL} %p{n})'
        for n in range(2)
    )
    ir = "@global_smem = external addrspace(3) global [0 x i8]\n" + kernel(
        f"{GLOBAL} %p0, {GLOBAL} %p1", "; ".join(loads)
    )
    (finding,) = findings(ir, "ld.global.v2")
    assert "Triton chose the width" in finding["causes"][0]
    assert [(fix["tried"], "tl.multiple_of" in fix["summary"]) for fix in finding["fixes"]] == [(False, True)]


@pytest.mark.parametrize(
    ("ir", "want", "causes"),
    [
        (MULTIPLY_ADD, "fma.rn.ftz.f32", ["`contract`", "denormal"]),
        (copies(2, 4), "ld.global.nc.v2.f32", ["alignment 4", "`__restrict__`"]),
    ],
)
def test_a_mnemonic_may_ask_two_questions(ir, want, causes):
    (finding,) = findings(ir, want)
    assert all(cause in " ".join(finding["causes"] + [finding["fixes"][0]["summary"]]) for cause in causes)
    assert list(finding["fixes"][0]["gain"]) == [want.replace("v2.f32", "v2.b32")]


def test_a_dump_does_not_show_what_is_restrict():
    found = isel("explain", EXAMPLES / "saxpy.dag", "--cpu", "sm_80", "--want", "ld.global.nc", "--json").json
    assert "is in the IR, which isel lacks" in found["findings"][0]["causes"][0]


def test_the_copy_of_a_struct_for_a_call():
    ir = "declare void @g(ptr byval([4 x i32]))\n" + kernel("ptr %p", "call void @g(ptr byval([4 x i32]) align 4 %p)")
    (finding,) = findings(ir, "ld.v4")
    assert "takes by value" in finding["causes"][0]
