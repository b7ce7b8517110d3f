"""Errors that are not worded "Cannot select". None of these needs LLVM."""

import pytest

from isel.targets.nvptx.advice.libcalls import libdevice_function
from tests.support.explaining import document, explained

PTXAS = "ptxas k.ptx, line 31; error   : "


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("error: no libcall available for fpow", "__nv_powf (or __nv_pow, for double)"),
        ('LLVM ERROR: Undefined external symbol "log10f"', "__nv_log10f in"),
        ('LLVM ERROR: Undefined external symbol "__powidf2"', "__nv_powi in"),
        ('LLVM ERROR: Undefined external symbol "__fixdfti"', "through 64 bits"),
        ('LLVM ERROR: Undefined external symbol "__multf3"', "Use double"),
        ("LLVM ERROR: unsupported library call operation", "through 64 bits"),
        ("ptxas fatal   : Unresolved extern function 'tanhf'", "__nv_tanhf"),
        ("ptxas fatal   : Unresolved extern function '__nv_erf'", "Link libdevice"),
        ("ptxas fatal   : Value 'sm_120' is not defined for option 'gpu-name'", "CUDA 12.8 or newer"),
    ],
)
def test_what_to_do_where_no_flag_helps(error, words):
    answer = explained(f"clang --cuda-gpu-arch=sm_80 k.cu\n{error}\n")
    assert (answer["verdict"], answer["fix"], answer["line"]) == ("no-pattern", {}, 2)
    assert words in answer["fix_summary"].replace("Go through", "through")


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("llvm.exp2.f64", "__nv_exp2"),
        ("frem float", "__nv_fmodf"),
        ("erf", "__nv_erf"),
        ("modf", "__nv_modf"),
        ("f", ""),
    ],
)
def test_libdevice_functions(name, function):
    assert libdevice_function(name) == function


@pytest.mark.parametrize(
    ("cpu", "error", "fix"),
    [
        ("sm_61", "LLVM ERROR: Support for stacksave requires PTX ISA version >= 7.3 and target >= sm_52.", "+ptx73"),
        (
            "sm_35",
            "Support for dynamic alloca introduced in PTX ISA version 7.3 and requires target sm_52.",
            "sm_52 +ptx73",
        ),
        ("sm_50", "LLVM ERROR: .alias requires PTX version >= 6.3 and sm_30", "+ptx63"),
        ("sm_75", PTXAS + "Feature 'cp.async' requires .target sm_80 or higher", "sm_80"),
        ("sm_80", PTXAS + "Feature '.L2::128B' requires PTX ISA .version 7.4 or later", "+ptx74"),
        ("", PTXAS + "Instruction 'wgmma.fence' not supported on .target 'sm_90'", "sm_90a"),
        ("", "ptxas k.ptx, line 5; fatal   : PTX .version 6.0 does not support .target sm_80", "+ptx70"),
        ("sm_80", PTXAS + "Unsupported .version 8.5; current version is '8.2'", "+ptx82"),
        ("sm_100", PTXAS + "Unsupported .version 8.6; current version is '8.2'", ""),
        ("sm_70", "error: '__nvvm_redux_sync_add' needs target feature (sm_80|sm_86|sm_90),(ptx70|ptx71)", "sm_80"),
    ],
)
def test_the_gpu_and_ptx_version_that_a_message_asks_for(cpu, error, fix):
    answer = explained(error + "\n", *["--cpu", cpu] * bool(cpu))
    assert (answer["verdict"], " ".join(answer["fix"].values())) == ("gated", fix)


def test_the_gpu_that_a_message_asks_for_is_not_the_users():
    answer = explained(PTXAS + "Feature 'redux' requires .target sm_80 or higher\n")
    assert (answer["fix"], "not named" in answer["remarks"][0]) == ({"cpu": "sm_80"}, True)


@pytest.mark.parametrize(
    ("error", "features"),
    [
        ("error: llvm.x86.sha1msg1 requires target feature 'sha'", "+sha"),
        ("always_inline function '_mm_ror' requires target feature 'avx512f,avx512vl', but", "+avx512f,+avx512vl"),
        ("error: '__builtin_ia32_vfmaddps' needs target feature fma|fma4", "+fma"),
    ],
)
def test_a_feature_that_the_message_names(error, features):
    answer = explained(error + "\n", "--triple", "x86_64")
    assert (answer["fix"], "if your CPU has" in answer["fix_summary"]) == ({"features": features}, True)


def test_an_illegal_type_asks_for_the_ir():
    answer = explained("llc -mtriple=wasm32 a.ll\nLLVM ERROR: Do not know how to split this operator's operand!\n")
    assert (answer["verdict"], answer["fix"]) == ("undecided", {})
    assert ("+simd128" in answer["reason"], "the IR" in answer["fix_summary"]) == (True, True)


def test_repeats_are_counted_far_into_a_log():
    error = "nvptx64\nerror: no libcall available for fsin\n"
    (answer,) = document("compiling one more file\n" * 20_000 + error * 3)["failures"]
    assert (answer["line"], answer["occurrences"]) == (20_002, 3)
