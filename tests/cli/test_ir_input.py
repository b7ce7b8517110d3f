"""IR as input, through llvmlite."""

import re
import stat
import subprocess
import sys
from importlib.util import find_spec

import pytest

from isel.llvm import compilation
from isel.llvm import run as llvm_run
from isel.llvm import text as llvm_text
from isel.llvm.slices import Slicer
from tests.support.toy import EXAMPLES, isel

SAXPY = EXAMPLES / "saxpy.ll"
ADD = "define i32 @{}(i32 %a) {{\n  %b = add i32 %a, 1\n  ret i32 %b\n}}\n"
SINE = "define float @sine(float %a) {\n  %b = call float @llvm.sin.f32(float %a)\n  ret float %b\n}\n"
VARIADIC_INVOKE = """declare i32 @printf(ptr, ...)
define void @thrower() personality ptr null {
  invoke i32 (ptr, ...) @printf(ptr null) to label %done unwind label %pad
pad:
  landingpad { ptr, i32 } cleanup
  br label %done
done:
  ret void
}
"""
JULIA = """define ptx_kernel void @julia_copy(ptr addrspace(10) %array, i64 %i, float %x) {
  %derived = addrspacecast ptr addrspace(10) %array to ptr addrspace(11)
  %data = load ptr addrspace(13), ptr addrspace(11) %derived
  %slot = getelementptr float, ptr addrspace(13) %data, i64 %i
  store float %x, ptr addrspace(13) %slot
  ret void
}
define ptx_kernel void @julia_load(ptr addrspace(10) %array, i64 %i, float %x) {
  %data = load ptr addrspace(13), ptr addrspace(10) %array
  %slot = getelementptr float, ptr addrspace(13) %data, i64 %i
  store float %x, ptr addrspace(13) %slot
  ret void
}
"""


@pytest.fixture
def module(tmp_path, unavailable):
    if find_spec("llvmlite") is None:
        unavailable("needs llvmlite, from the `llvm` extra")

    def write(text, name="module.ll"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


@pytest.mark.usefixtures("module")
def test_the_sample_dump_is_what_llvm_builds_and_selects():
    def without_order(text):
        return sorted(line.strip() for line in text.splitlines() if line)

    assert without_order(isel("dag", SAXPY, "--cpu", "sm_70").out) == without_order(
        (EXAMPLES / "saxpy.dag").read_text()
    )
    assert isel("select", SAXPY, "--cpu", "sm_70", "--check")[:2] == (0, "1 function: 1 selected as LLVM does\n")


def test_prints_any_stage_and_graphviz(module):
    path = module(ADD.format("f"))
    assert isel("dag", path, "--stage", "selected").out.startswith("Selected selection DAG: %bb.0 'f:'\n")
    graph = isel("dag", path, "--emit", "dot").out
    assert re.search(r'n\d+ \[label="t\d+: i32 = add t\d+, Constant:i32<1>"\];', graph)
    assert "[style=dashed]" in graph


def test_the_dag_command_warns_of_an_unknown_gpu_or_feature(module):
    assert isel("dag", module(ADD.format("f")), "--cpu", "sm_999", "--features", "+nope").err.splitlines() == [
        "warning: 'sm_999' is not a recognized processor for this target, and is ignored",
        "warning: '+nope' is not a recognized feature for this target, and is ignored",
    ]


def test_bitcode_and_unnamed_text_read_like_a_file_of_ir(module, tmp_path):
    path = module(ADD.format("f"), "pasted.txt")
    script = "import sys; from llvmlite import binding\n"
    script += "sys.stdout.buffer.write(binding.parse_assembly(sys.stdin.read()).as_bitcode())"
    bitcode = subprocess.run([sys.executable, "-c", script], input=path.read_bytes(), capture_output=True, check=True)
    (tmp_path / "f.bc").write_bytes(bitcode.stdout)
    assert "add.s32" in isel("select", path).out == isel("select", tmp_path / "f.bc").out
    (tmp_path / "f.bc").write_bytes(bitcode.stdout[:40])
    assert isel("select", tmp_path / "f.bc").err.startswith(f"{tmp_path / 'f.bc'}: error: invalid bitcode: ")


def test_invalid_ir_gets_the_message_of_llvm_with_its_line(module):
    path = module("; a comment\n" + ADD.format("f").replace("%a, 1", "%c, 1"))
    assert isel("select", path) == (
        2,
        "",
        f"{path}:3:16: error: invalid IR: use of undefined value '%c'\n    %b = add i32 %c, 1\n{' ' * 17}^\n",
    )
    path = module(ADD.format("f").replace("%a, 1", "%b, 1"))
    assert isel("select", path).err.startswith(f"{path}:2:3: error: LLVM refuses the input: ")


def test_goes_on_past_every_function_on_which_llvm_aborts(module):
    path = module(ADD.format("a") + SINE + ADD.format("b") + VARIADIC_INVOKE + ADD.format("c"))
    done = isel("select", path, "--check")
    assert done.status == 1
    assert "LLVM stops in function 'thrower'" in done.out
    assert done.out.splitlines()[-1] == (
        "5 functions: 3 selected as LLVM does; 1 cannot be selected, as in LLVM; 1 stopped LLVM outside selection"
    )


def test_check_reports_a_difference(module):
    hooks = "from isel import Hooks\nhooks = Hooks()\n@hooks.select('ISD::ADD')\n"
    hooks += "def wrong(context, node):\n    return context.morph(node, 'NVPTX::SUB32rr', node.types, node.operands)\n"
    done = isel("select", module(ADD.format("f")), "--check", "--hooks", module(hooks, "wrong.py"))
    assert done.status == 1
    assert re.search(r"LLVM: t\d+: i32 = ADD32ri .*\n  isel: t\d+: i32 = SUB32rr", done.out)


def test_a_julia_style_kernel_agrees_or_is_explained(module):
    summary = isel("select", module(JULIA), "--check", "--cpu", "sm_70").out.splitlines()[-1]
    assert summary.startswith("2 functions: ")
    assert "differently" not in summary
    assert "undecided" not in summary


def test_takes_the_gpu_from_the_ir(module):
    path = module(ADD.format("f").replace(") {", ') "target-cpu"="sm_80" {'))
    assert ".target sm_80" in isel("select", path).out
    assert ".target sm_52" in isel("select", path, "--cpu", "sm_52").out


def test_slices_give_the_dags_of_the_whole_module(module, monkeypatch):
    path = module(
        "@table = global ptr @taken\n@count = addrspace(1) global i32 0\n"
        + "".join(
            f"define internal void @{name}(<2 x i16> %v, [2 x i16] %w) {{\n  ret void\n}}\n"
            for name in ("taken", "called")
        )
        + "define void @caller([2 x i16] %w) {\n  store i32 1, ptr addrspace(1) @count\n"
        + "".join(f"  call void @{name}(<2 x i16> zeroinitializer, [2 x i16] %w)\n" for name in ("taken", "called"))
        + "  ret void\n}\n"
    )
    whole = isel("dag", path).out
    monkeypatch.setattr(compilation, "_BATCH", 1)
    assert whole.count("selection DAG") == 3
    assert isel("dag", path).out == whole


def test_a_slice_keeps_line_numbers():
    text = "@unused = global i32 0\n" + ADD.format("a") + ADD.format("b").replace("add i32 %a, 1", "call i32 @a(i32 1)")
    lines = Slicer(text).slice(["b"], 22).text.splitlines()
    assert lines[:3] == ["", "define available_externally i32 @a(i32 %a) { unreachable }", ""]
    assert lines[5:] == text.splitlines()[5:]


def test_old_and_pasted_ir_is_tidied():
    old = "declare void @f(i32 %n, { i32, i8* } addrspace(1)* noalias sret %out, %T* byval align 4)"
    assert llvm_text.with_typed_attributes(old) == old.replace("sret", "sret({ i32, i8* })").replace(
        "byval", "byval(%T)"
    )
    assert (
        llvm_text.without_surroundings("It fails:\n```llvm\ndeclare void @f()\n```\nThanks")
        == "\n\ndeclare void @f()\n"
    )


def test_says_what_to_install(monkeypatch):
    monkeypatch.setattr(llvm_run, "find_spec", lambda name: None)
    done = isel("select", SAXPY)
    assert done.status == 2
    assert 'pip install ".[llvm]"' in done.err


def test_refuses_an_llc_without_assertions(oracle):
    llc = oracle("tools22") / "bin" / "llc"
    done = isel("select", SAXPY, "--llc", llc)
    assert (done.status, done.err.splitlines()[0]) == (
        2,
        f"error: {llc} was built without assertions, so it cannot print DAGs",
    )


def test_uses_the_llvm_that_it_is_given(oracle, root, tmp_path):
    llc = tmp_path / "llc"
    llc.write_text(f'#!/bin/sh\nexec {oracle("llvm10")}/bin/python -I {root}/isel/llvm/worker.py "$@"\n')
    llc.chmod(stat.S_IRWXU)
    (tmp_path / "f.ll").write_text(ADD.format("f"))
    done = isel("select", tmp_path / "f.ll", "--llc", llc, "--check")
    assert done == (0, "1 function: 1 selected as LLVM does\n", "note: using the bundled table nvptx10 (LLVM 10)\n")


@pytest.mark.usefixtures("module")
def test_a_spir_kernel_saved_from_a_web_page_agrees(shared):
    done = isel("select", next((shared / "seeds").glob("001_*")), "--check", "--cpu", "sm_70")
    assert done[:2] == (0, "5 functions: 5 selected as LLVM does\n")


@pytest.mark.parametrize("layout", [(), [("\n  ", " "), ("\n}", " }")], [("\n}", " }")], [(" {\n", "\n{ ; }\n")]])
def test_keeps_going_however_a_function_is_laid_out(module, layout):
    sine = SINE
    for old, new in layout:
        sine = sine.replace(old, new)
    done = isel("select", module(sine + ADD.format("f") + sine.replace("@sine", "@again")), "--check")
    assert done.out.endswith("3 functions: 1 selected as LLVM does; 2 cannot be selected, as in LLVM\n")


def test_ends_when_the_failing_function_cannot_be_cut_out(module):
    done = isel("select", module("%T = type {} " + SINE + ADD.format("f")), "--check")
    assert done.status == 1
    assert "cannot select fsin in function 'sine'" in done.out


ODD_NAMES = ["0", "1", '"a b"', '"x.y<z>"', r'"q\22:\0Ar"', r'"caf\C3\A9"', r'"bad\FF"', "a.b", "a-b", '"it\'s"']


@pytest.mark.parametrize("linkage", ["", "internal "])
def test_goes_on_past_unnamed_quoted_and_respelled_functions(module, linkage):
    bodies = [SINE.replace("sine", "{}").replace(" {\n", " {{\n").replace("\n}", "\n}}"), ADD] * 5
    text = "".join(body.format(name) for body, name in zip(bodies[:: 1 if linkage else -1], ODD_NAMES, strict=True))
    done = isel("select", module(text.replace("define ", f"define {linkage}")), "--check")
    assert done.out.endswith("10 functions: 5 selected as LLVM does; 5 cannot be selected, as in LLVM\n")
    assert f"in function '{0 if linkage else 1}'" in done.out
    assert "warning" not in done.err


@pytest.mark.parametrize("name", ["1", "a.b"])
def test_a_function_is_chosen_by_its_name_in_the_ir(module, name):
    path = module("".join(map(ADD.format, ("0", "1", "a-b", "a.b"))).replace("define", "define internal"))
    assert isel("select", path, "--check", "--function", name)[:2] == (0, "1 function: 1 selected as LLVM does\n")
    assert re.findall("DAG: (.*)", isel("dag", path, "--function", name).out) == [f"%bb.0 '{name}:'"]


def test_a_bad_option_value_is_named(module):
    done = isel("select", module(ADD.format("f")), "--option", "nvptx-fma-level=x")
    assert done.status == 2
    assert "--nvptx-fma-level option: 'x'" in done.err


def test_an_error_on_the_first_line_has_its_column(module):
    done = isel("select", module("define void @f() { rot void }\n"))
    assert "module.ll:1:20: error: invalid IR" in done.err


def test_explains_the_function_that_is_asked_for(module):
    path = module(SINE + ADD.format("f"))
    assert isel("explain", path, "--function", "sine").out.startswith("Cannot select fsin")
    assert "compiles function 'f'" in isel("explain", path, "--function", "f").err
    assert "did you mean 'sine'" in isel("explain", path, "--function", "sin").err


def test_another_error_of_llvm_is_not_called_cannot_select(module):
    done = isel("explain", module(ADD.format("f")), "--cpu", "sm_90", "--features", "+ptx60")
    assert done.out.startswith("PTX version 6.0 does not support target 'sm_90'")
    assert "-mattr=+ptx78" in done.out and "cannot select" not in done.out.lower()


def test_warns_when_the_table_is_of_another_llvm(module):
    done = isel("select", module(ADD.format("f")), "--table", "nvptx10")
    assert "warning: LLVM 22 builds the DAGs, and nvptx10 is a table of LLVM 10" in done.err


def test_a_colon_in_a_block_name_does_not_lose_the_function(module):
    text = 'define float @f(float %x) "denormal-fp-math-f32"="preserve-sign" {\n"en:try":\n'
    path = module(text + "  %y = fadd float %x, %x\n  ret float %y\n}\n")
    assert isel("select", path, "--check")[:2] == (0, "1 function: 1 selected as LLVM does\n")


def test_a_ptx_version_too_old_for_the_gpu_is_raised_no_further_than_needed(module):
    done = isel("explain", module(ADD.format("f")), "--cpu", "sm_90", "--features", "+ptx60", "--json")
    assert done.json["failures"][0]["fix"] == {"features": "+ptx78"}
