import pytest

from tests.support.explaining import document, explained, run_explain

pytest.importorskip("llvmlite", reason="needs the `llvm` extra")


def kernel(body, parameters=""):
    return f'target triple = "nvptx64-nvidia-cuda"\ndefine void @k(ptr %p{parameters}) {{\n{body}\n  ret void\n}}\n'


def test_the_fix_is_tried_and_settles_the_overload():
    text = kernel("%r = call bfloat @llvm.nvvm.ex2.approx.ftz.bf16(bfloat %x)\nstore bfloat %r, ptr %p", ", bfloat %x")
    answer = explained(text, "--cpu", "sm_75", name="k.ll")
    assert (answer["verdict"], answer["fix"], answer["fix_tried"]) == ("gated", {"cpu": "sm_90"}, True)


def test_a_fast_math_flag_is_tried_in_the_ir():
    text = kernel("%r = call float @llvm.sin.f32(float %x)\nstore float %r, ptr %p", ", float %x")
    answer = explained(text, name="k.ll")
    assert (answer["fix"], answer["fix_tried"]) == ({"flags": "afn"}, True)


def test_an_error_of_llvms_own_code():
    answer = explained(kernel("%r = load atomic i32, ptr %p acquire, align 4"), "--cpu", "sm_62", name="k.ll")
    assert (answer["verdict"], answer["fix"], answer["fix_tried"]) == ("hand-written", {"cpu": "sm_70"}, True)


def test_what_is_said_to_be_rewritten_compiles():
    body = """%a = cmpxchg ptr %p, i8 0, i8 1 monotonic monotonic
      %b = atomicrmw nand ptr %p, i32 1 monotonic
      %c = atomicrmw fsub ptr %p, float 1.0 monotonic
      %d = atomicrmw fmax ptr %p, float 1.0 monotonic
      %e = atomicrmw add ptr addrspace(5) %q, i32 1 monotonic"""
    status, _, errors = run_explain(kernel(body, ", ptr addrspace(5) %q"), "--cpu", "sm_52", name="k.ll")
    assert (status, "LLVM 22 compiles this IR" in errors) == (2, True)


def functions(*bodies):
    definitions = (f"define void @{name}(ptr %p, float %x) {{\n{body}\n  ret void\n}}\n" for name, body in bodies)
    return 'target triple = "nvptx64-nvidia-cuda"\n' + "".join(definitions)


def test_each_function_that_fails_is_explained_with_the_fix_for_all():
    sleep = "call void @llvm.nvvm.nanosleep(i32 1)"
    sine = "%r = call float @llvm.sin.f32(float %x)\nstore float %r, ptr %p"
    text = functions(("good", ""), ("a", sleep), ("b", sine), ("0", ""), ("1", sleep))
    failures = document(text, "--cpu", "sm_70", name="k.ll")["failures"]
    assert [(each["functions"], each["fix"], each["fix_tried"]) for each in failures] == [
        (["a", "1"], {"features": "+ptx63", "flags": "afn"}, True),
        (["b"], {"features": "+ptx63", "flags": "afn"}, True),
    ]


def test_a_failure_of_the_whole_module_blames_no_function():
    answer = explained(functions(("a", ""), ("b", "")), "--cpu", "sm_80", "--features", "+ptx60", name="k.ll")
    assert (answer["functions"], answer["fix"]) == ([], {"features": "+ptx70"})
