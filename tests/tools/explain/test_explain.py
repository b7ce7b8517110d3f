import json

import pytest

from tests.support.explaining import explained, run_explain
from tests.support.toy import isel, toy_with

REGISTERS = """
  t1: i32,ch = CopyFromReg t0, Register:i32 %0
  t2: i64,ch = CopyFromReg t0, Register:i64 %1
  t3: f32,ch = CopyFromReg t0, Register:f32 %2
In function: f
"""
EXTRA_PATTERNS = """
def FeatureDivide : SubtargetFeature<"divide", "HasDivide", "true", "">;
def FeatureEverything : SubtargetFeature<"all", "HasAll", "true", "", [FeatureDivide]>;
class Binary<SDPatternOperator op> : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "", [(set GPR:$d, (op GPR:$a, GPR:$b))]>;
def DIV : Binary<sdiv>, Requires<[Predicate<"Subtarget->hasAll() || Subtarget->hasDivide()">]>;
def REM : Binary<srem>, Requires<[Predicate<"Subtarget->prefersRemainder()">]>;
def NEVER : Binary<urem>, Requires<[Predicate<"1 > 2">]>;
def SHL : Inst<(outs GPR:$d), (ins GPR:$a, simm12:$b), "", [(set GPR:$d, (shl GPR:$a, simm12:$b))]>;
"""


def node(line):
    return f"LLVM ERROR: Cannot select: t9: {line}{REGISTERS}"


def intrinsic(name):
    return f"LLVM ERROR: Cannot select: intrinsic %llvm.nvvm.{name}\n"


@pytest.fixture(autouse=True)
def _without_the_extra(monkeypatch):
    """These answers come from tables. Those of real LLVM are in test_real_llvm.py."""
    monkeypatch.setattr("isel.tools.explain.real_llvm.back_end.has_extra", lambda: False)


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    return toy_with(tmp_path_factory.mktemp("toy"), EXTRA_PATTERNS)


def test_gated_by_a_feature(toy):
    answer = explained(node("i32 = sdiv t1, t1"), "--table", toy, "--features", "+fuse")
    assert (answer["verdict"], answer["fix"]) == ("gated", {"features": "+fuse,+divide"})
    assert answer["fix_flags"] == {"llc": "-mattr=+fuse,+divide", "clang": "-Xclang -target-feature -Xclang +divide"}
    assert answer["nearest"][0]["checks"][-1]["found"] == "hasAll is false, hasDivide is false"


def test_gated_for_good(toy):
    answer = explained(node("i32 = urem t1, t1"), "--table", toy)
    assert (answer["verdict"], answer["fix"]) == ("gated", {})


def test_undecided_until_the_query_is_answered(toy):
    paste = node("i32 = srem t1, t1")
    assert "--set prefersRemainder=VALUE" in explained(paste, "--table", toy)["reason"]
    verdicts = [explained(paste, "--table", toy, "--set", f"prefersRemainder={value}")["verdict"] for value in (0, 1)]
    assert verdicts == ["gated", "selects"]


def test_no_pattern_names_the_forms_that_fit(toy):
    assert "for i32" in explained(node("i64 = add t2, t2"), "--table", toy)["reason"]
    assert "operand 1 as Constant" in explained(node("i32 = shl t1, t1"), "--table", toy)["reason"]


def test_a_form_that_needs_other_types_too_is_not_named():
    paste = "Cannot select: t5: i1 = setcc t3, t3, setge:ch\n t3: i1 = truncate t1\n"
    reason = explained(paste, "--table", "nvptx10")["reason"]
    assert ("for i1 from f16, f32, f64, i16, i32 or i64" in reason, "Constant" in reason) == (True, False)


@pytest.mark.parametrize("line", ["i32 = xor t1, t1", "i32,ch = ToyISD::SWAP t0, t1, t1"])
def test_the_skeleton_selects_the_node(line, tmp_path):
    answer = explained(node(line), "--table", toy_with(tmp_path, ""))
    assert answer["verdict"] == "no-pattern"
    completed = toy_with(tmp_path, answer["skeleton"].replace("INSTRUCTION", "ADDrr"))
    assert explained(node(line), "--table", completed)["verdict"] == "selects"


def test_an_inc_has_no_features_so_the_flag_is_spelled_after_the_query(toy, tmp_path):
    assert isel("gen", toy, "-o", tmp_path / "toy.inc").status == 0
    answer = explained(node("i32 = sdiv t1, t1"), "--table", tmp_path / "toy.inc", "--llvm", 10)
    assert answer["verdict"] == "gated"
    assert answer["fix"]["features"] in ("+all", "+divide")


@pytest.mark.parametrize(
    ("table", "name", "cpu", "features", "fix"),
    [
        ("nvptx10", "barrier.sync", "sm_30", "+ptx42", {"features": "+ptx60"}),
        ("nvptx10", "match.any.sync.i32", "sm_35", "", {"cpu": "sm_70"}),
        ("nvptx10", "match.any.sync.i32", "sm_35", "+ptx42", {"cpu": "sm_70", "features": "+ptx60"}),
        ("nvptx10", "shfl.up.i32", "sm_75", "+ptx64", {"features": "+ptx63"}),
        ("nvptx22", "activemask", "sm_52", "", {"features": "+ptx62"}),
        ("nvptx22", "nanosleep", "sm_52", "", {"cpu": "sm_70", "features": "+ptx63"}),
        ("nvptx22", "ex2.approx", "sm_75", "", {"features": "+ptx70"}),
        ("nvptx22", "tcgen05.fence.after.thread.sync", "sm_100", "", {"cpu": "sm_100a"}),
    ],
)
def test_the_smallest_change_of_gpu_and_ptx(table, name, cpu, features, fix):
    answer = explained(intrinsic(name), "--table", table, f"--cpu={cpu}", f"--features={features}")
    assert (answer["operation"], answer["verdict"], answer["fix"]) == (f"llvm.nvvm.{name}", "gated", fix)


def test_an_instruction_of_suffixed_targets_is_not_called_later():
    answer = explained(intrinsic("tcgen05.fence.after.thread.sync"), "--cpu", "sm_120a")
    available = answer["available"]
    assert (answer["fix"], "does not run on sm_120a" in answer["fix_summary"]) == ({"cpu": "sm_100a"}, True)
    assert ["sm_100a" in available, "sm_103a" in available, "sm_120a" in available] == [True, True, False]
    assert "not even a later one" in available


def test_an_llvm_that_does_not_know_the_gpu_gets_no_ptx_flag():
    warning = "'sm_120' is not a recognized processor for this target (ignoring processor)\n"
    answer = explained(warning + intrinsic("shfl.sync.bfly.i32"))
    assert (answer["verdict"], answer["fix"]) == ("gated", {"llvm": 20})
    assert "too old for sm_120" in answer["reason"]


def test_an_unnamed_gpu_is_taken_to_be_one_on_which_it_fails():
    answer = explained(intrinsic("shfl.down.i32"))
    assert answer["verdict"] == "gated"
    assert any("sm_70" in line and "where it fails" in line for line in answer["assumed"])


def test_flags_override_the_paste():
    paste = "llc -mcpu=sm_35 k.ll\n" + intrinsic("match.any.sync.i32")
    assert [explained(paste, *flags)["verdict"] for flags in ((), ("--cpu", "sm_80"))] == ["gated", "selects"]


def test_address_spaces_that_would_fit():
    answer = explained(node("i32,ch = AtomicLoadAdd<(load store monotonic 4 on %ir.p, addrspace 10)> t0, t2, t1"))
    assert (answer["verdict"], answer["table"]) == ("no-pattern", "nvptx10")
    assert "address space 0, 1 or 3" in answer["reason"]


@pytest.mark.parametrize("operands", ["t2, t1", "t1, t2"])
@pytest.mark.parametrize("table", ["nvptx10", "nvptx22"])
def test_an_atomic_store_is_read_in_either_order(operands, table):
    paste = node(f"ch = AtomicStore<(store monotonic (s32) into %ir.p)> t0, {operands}")
    answer = explained(paste, "--table", table, "--cpu", "sm_70")
    is_swapped = (operands == "t2, t1") == (table == "nvptx22")
    assert (answer["verdict"], any("swapped" in line for line in answer["assumed"])) == ("selects", is_swapped)


def test_an_order_that_cannot_be_told_is_listed_as_assumed():
    answer = explained(node("ch = AtomicStore<(store release (s64) into %ir.p)> t0, t2, t2"))
    assert any("order changed" in line for line in answer["assumed"])


@pytest.mark.parametrize(
    ("paste", "missing"),
    [
        ("Cannot select: t5: v4i32 = X86ISD::PSHUFD t1, t2\n", "--target X86"),
        ("Cannot select: t5: v4i32 = X86ISD::PSHUFD t1, t2\n", 'pip install ".[llvm]"'),
        ("Cannot select: t5: v8f64 = fadd t1, t2\n", "names no target"),
        ("Cannot select: t5: i32,ch = AtomicLoadAdd<(load store monotonic (s32) on %ir.p, addr", "line is cut"),
        ("Cannot select: t5: i32 = fp_to_sint t4\n", "t4 is not shown"),
        ("Cannot select: t5: ch = RBRCOND t0, t2\n", "names no target"),
        ("Cannot select: t5: i32 = add t1, t2\n t2: i32 = MUL_U24 t3, t4\n", "names no target"),
        ("Cannot select: t5: i64 = srl t1, Constant:i8<1>\n", "names no target"),
        ("hipcc --offload-arch=gfx90a\nCannot select: t5: f32 = fadd t1, t2\n", "--target AMDGPU"),
        (intrinsic("no.such.thing"), "does not know"),
        (intrinsic("mbarrier.arri..."), "only the start"),
        ("LLVM ERROR: cannot select: %2:gpr(p0) = G_GLOBAL_VALUE @g\n", "GlobalISel"),
    ],
)
def test_undecided_says_what_is_missing(paste, missing):
    answer = explained(paste)
    assert (answer["verdict"], answer["fix"]) == ("undecided", {})
    assert missing in answer["reason"]


def test_a_float_atomic_that_llvm_has_no_name_for():
    answer = explained(node("f32,ch = <<Unknown DAG Node>><(load store monotonic 4 on %ir.p)> t0, t2, t3"))
    assert (answer["operation"], answer["verdict"], answer["fix"]) == (
        "<<Unknown DAG Node>>",
        "no-pattern",
        {"llvm": 15},
    )


def test_a_library_call_is_not_cured_by_a_newer_table():
    answer = explained("nvptx64\nCannot select: t5: i64 = ExternalSymbol'__powidf2'\n")
    assert (answer["verdict"], answer["fix"], answer["skeleton"]) == ("no-pattern", {}, "")
    assert "turned __powidf2 into a library call" in answer["reason"]


def test_a_call_with_no_callee_names_the_operation_above_it():
    call = "ch = NVPTXISD::CALL t0, " + "Constant:i32<0>, " * 4 + "undef:i64, Constant:i32<0>"
    answer = explained("error: no libcall available for flog10\n" + node(call))
    assert (answer["verdict"], answer["fix"], answer["skeleton"]) == ("no-pattern", {}, "")
    assert "turned flog10 into a library call" in answer["reason"]


def test_a_type_that_only_the_newer_table_has():
    paste = "llc-14 k.ll -march=nvptx64\nCannot select: t5: bf16 = fneg t4\n  t4: bf16 = bitcast t3\n"
    assert explained(paste)["table"] == "nvptx22"
    assert "No register of this table holds bf16" in explained(paste, "--table", "nvptx10")["reason"]


def test_a_hosts_triple_does_not_contradict_the_table_given(toy):
    answer = explained("Target: x86_64-unknown-linux-gnu\n" + node("i32 = sdiv t1, t1"), "--table", toy)
    assert (answer["verdict"], answer["warnings"]) == ("gated", [])


def test_an_intrinsic_of_another_target():
    answer = explained(intrinsic("barrier0") + "1. Running pass 'X86 DAG->DAG Instruction Selection' on function '@f'")
    assert answer["verdict"] == "no-pattern"
    assert "compiling for X86" in answer["reason"]


def test_a_report_that_shows_its_ir_first():
    report = "define void @f() {\n  ret void\n}\n" * 3000 + "\x1b[1;31m" + intrinsic("nanosleep")
    assert explained(report)["operation"] == "llvm.nvvm.nanosleep"


def test_a_dump_without_the_error_is_selected_to_find_it():
    dump = "t0: ch = EntryToken\nt1: i32,ch = CopyFromReg t0, Register:i32 %0\nt2: i32 = xor t1, t1\n"
    answer = explained(dump, "--table", "toy")
    assert (answer["operation"], answer["verdict"]) == ("xor", "no-pattern")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ninja: build stopped\n", "isel looks for"),
        ("", "isel looks for"),
        ("LLVM ERROR: Cannot select\n", "paste the whole error"),
        ("rustc-LLVM ERROR: out of registers\n", "another error: out of registers"),
        ("  Match failed at index 12\n  Continuing at 40\n", "only the table it came from"),
    ],
)
def test_nothing_to_explain(text, message):
    status, output, errors = run_explain(text, "--json")
    assert (status, json.loads(output)["failures"]) == (2, [])
    assert message in errors


def test_the_text_has_the_verdict_first_and_fits_80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    paste = node("i16,ch = AtomicSwap<(load store monotonic 2 on %ir.[bold]\x1b]0;x\x07, addrspace 1)> t0, t2, t1")
    status, output, _ = run_explain(paste + intrinsic("match.any.sync.i32"))
    lines = output.splitlines()
    assert (status, lines[0], "\x1b" in output, "[bold]" in output) == (0, "Cannot select AtomicSwap", False, True)
    assert output.index("Verdict") < output.index("Fix") < output.index("Nearest") < output.index("Assumed")
    assert max(map(len, lines)) <= 80


def test_standard_input(run_isel):
    done = run_isel("explain", "-", "--cpu", "sm_60", stdin=intrinsic("shfl.sync.bfly.i32").replace("\n", "\r\n"))
    assert (done.returncode, "-mattr=+ptx60" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("number", "operation", "verdict", "fix", "words"),
    [
        ("01", "AtomicCmpSwap", "no-pattern", {"llvm": 15}, "LLVM 15 or newer"),
        ("02", "fsin", "gated", {"options": ["enable-unsafe-fp-math"]}, "libdevice"),
        ("04", "AtomicLoad", "hand-written", {"llvm": 20}, "selects it for sm_70"),
        ("06", "bitcast", "selects", {"llvm": 22}, "Your LLVM is older"),
        ("08", "stacksave", "hand-written", {"cpu": "sm_52", "features": "+ptx73", "llvm": 20}, "LLVM 18"),
        ("09", "AtomicFence", "selects", {"llvm": 20}, "sm_70"),
        ("10", "or", "selects", {"llvm": 22}, "your LLVM or its flags differ"),
        ("11", "llvm.nvvm.shfl.sync.bfly.i32", "gated", {"features": "+ptx60"}, "The GPU can stay"),
        ("15", "llvm.x86.aesni.aesenc", "undecided", {}, "X86 table of LLVM 14"),
    ],
)
def test_real_pastes(shared, number, operation, verdict, fix, words):
    answer = explained((shared / "pastes" / f"{number}.txt").read_text())
    assert (answer["operation"], answer["verdict"], answer["fix"]) == (operation, verdict, fix)
    assert words in json.dumps(answer)


@pytest.mark.parametrize("number", ["16", "17"])
def test_real_matcher_logs_need_their_table(shared, number):
    text = (shared / "pastes" / f"{number}.txt").read_text()
    assert "only the table it came from" in run_explain(text)[2]
    assert "is not from the table nvptx10" in run_explain(text, "--table", "nvptx10")[2]


@pytest.mark.parametrize("ending", ["", " ", "\n"])
def test_a_paste_that_ends_at_the_name_is_cut(ending):
    assert explained(f"LLVM ERROR: Cannot select: t9: i32 = add{ending}")["verdict"] == "undecided"
    failure = explained(f"LLVM ERROR: Cannot select: t9: i32 = ad{ending}")
    assert any("If that name is cut" in warning for warning in failure["warnings"])
    assert failure["skeleton"] == ""


def test_an_llvm_that_rejects_the_gpu_is_not_assumed_to_be_the_newest():
    failure = explained("'sm_90' is not a recognized processor\n" + intrinsic("shfl.sync.bfly.i32"))
    assert failure["fix"] == {"llvm": 16}
    assert not any("no version is named" in line for line in failure["assumed"])


def test_a_feature_with_bit_in_its_name_is_a_fix(tmp_path):
    addition = """
def FeatureBits : SubtargetFeature<"bitmanip", "HasBitmanip", "true", "">;
def HasBits : Predicate<"Subtarget->hasBitmanip()">;
def POP : Inst<(outs GPR:$d), (ins GPR:$a), "", [(set GPR:$d, (ctpop GPR:$a))]>, Requires<[HasBits]>;
"""
    assert explained(node("i32 = ctpop t1"), "--table", toy_with(tmp_path, addition))["fix"] == {
        "features": "+bitmanip"
    }


def test_an_unknown_feature_gets_a_warning():
    failure = explained(intrinsic("shfl.sync.bfly.i32"), "--cpu", "sm_60", "--features", "+ptx6")
    assert failure["warnings"] == ["LLVM 22 does not know ptx6, and ignores it."]


def test_a_gpu_newer_than_every_table_is_undecided():
    failure = explained(intrinsic("shfl.sync.bfly.i32"), "--cpu", "sm_990")
    assert (failure["verdict"], failure["fix"]) == ("undecided", {})
    assert "sm_990 is misspelt or newer" in failure["reason"]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("llc -mtriple=x86_64-linux-gnu a.ll", "no-pattern"),
        ("/usr/bin/llc-18 a.ll -march=aarch64", "no-pattern"),
        ("/usr/bin/clang -cc1 -triple x86_64-linux-gnu -aux-triple nvptx64-nvidia-cuda", "no-pattern"),
        ("/usr/bin/clang -cc1 -aux-triple x86_64-linux-gnu -triple nvptx64-nvidia-cuda", "selects"),
        ("clang --target=x86_64-linux-gnu a.cu", "selects"),
    ],
)
def test_the_crashed_command_says_which_target_was_compiled_for(command, verdict):
    text = f"{intrinsic('read.ptx.sreg.tid.x')}Stack dump:\n0.\tProgram arguments: {command}\n"
    assert explained(text)["verdict"] == verdict


def test_an_intrinsic_that_selects_may_have_met_another_target():
    assert "compiling for another target" in explained(intrinsic("read.ptx.sreg.tid.x"))["remarks"][0]
    assert not explained(intrinsic("read.ptx.sreg.tid.x"), "--cpu", "sm_70")["remarks"]


def test_of_several_gpus_the_one_that_fails_is_explained():
    text = intrinsic("match.any.sync.i32") + "clang --offload-arch=sm_80 --offload-arch=sm_52 a.cu\n"
    failure = explained(text)
    assert (failure["verdict"], failure["fix"]) == ("gated", {"cpu": "sm_70"})
    assert "sm_52, which is named too, as it selects for sm_80" in failure["assumed"]
    assert explained(text, "--cpu", "sm_80")["verdict"] == "selects"


def test_an_intrinsic_whose_pattern_needs_a_constant_does_not_select():
    answer = explained(intrinsic("bar.sync"), "--cpu", "sm_60")
    assert (answer["verdict"], "a constant as argument 1" in answer["reason"]) == ("no-pattern", True)


def test_an_operand_that_can_ask_for_a_newer_gpu():
    paste = intrinsic("cp.async.bulk.tensor.g2s.tile.1d")
    on_hopper, on_ampere = (explained(paste, "--cpu", cpu, "--features", "+ptx86") for cpu in ("sm_90", "sm_80"))
    assert (on_hopper["verdict"], on_hopper["fix"]) == ("gated", {"cpu": "sm_100a"})
    assert (on_ampere["fix"], "argument 9 need sm_100a" in on_ampere["remarks"][0]) == ({"cpu": "sm_90"}, True)


def test_a_feature_is_offered_on_a_condition_unless_all_flags_are_known(toy):
    paste, table = node("i32 = sdiv t1, t1"), ("--table", toy)
    assert "if your CPU has it" in explained(paste, *table)["fix_summary"]
    assert " if " not in explained(paste, *table, "--cpu=", "--features=")["fix_summary"]
