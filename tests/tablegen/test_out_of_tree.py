"""Targets that are not in LLVM's tree: with no headers, with old ones, or with their own layout of files."""

import pytest

import isel
from isel.formats.checkout import find_target
from isel.support.diagnostics import IselError, Reporter

TARGET = """include "llvm/Target/Target.td"
def Info : InstrInfo;
def Little : Target { let InstructionSet = Info; }
def FeatureNeg : SubtargetFeature<"neg", "HasNeg", "true", "">;
def R0 : Register<"r0">;
def GPR : RegisterClass<"Little", [i32], 32, (add R0)>;
def ABS : Instruction {
  let Namespace = "Little";
  let OutOperandList = (outs GPR:$d);
  let InOperandList = (ins GPR:$a);
  let Pattern = [(set GPR:$d, (abs GPR:$a))];
}
"""
NEWER = 'def HasNeg : Predicate<"Subtarget->hasNeg()">, AssemblerPredicate<(any_of FeatureNeg)>;\n'


def test_a_target_in_newer_words_gets_the_newer_prelude_and_a_warning(load):
    reporter = Reporter()
    records = load(TARGET + NEWER + "defm : RemapAllTargetPseudoPointerOperands<GPR>;", reporter=reporter)
    assert (records.defs["IselPrelude"]["LLVM"], "HasNeg" in records.defs) == (22, True)
    assert ["read as for LLVM 22" in message and "-I" in message for message in reporter.messages] == [True]


def test_the_second_try_sees_what_came_from_a_pipe(run_isel):
    assert "def HasNeg" in run_isel("records", "-", stdin=TARGET + NEWER).stdout


def test_newer_fields_that_do_not_affect_selection_are_in_the_old_prelude(load):
    reporter = Reporter()
    text = 'let isConstant = true in def Z : Register<"z">; def : ProcessorModel<"p", NoSchedModel, [], [FeatureNeg]>;'
    assert (load(TARGET + text, reporter=reporter).defs["IselPrelude"]["LLVM"], reporter.messages) == (10, [])


@pytest.mark.parametrize(
    "lacking",
    [
        "def : GINodeEquiv<ABS, abs>;",
        "def : Pat<(int_little_abs GPR:$a), (ABS $a)>;",
        'let isFromTheFuture = 1 in def Z : Register<"z">;',
        'def Z : Register<"z", [], 1>;',
        "defm X : FutureMulticlass;",
    ],
)
def test_what_the_prelude_lacks_is_blamed_on_it(refusal, lacking):
    error = refusal(TARGET + lacking, llvm=14)
    assert error.location.line == TARGET.count("\n") + 1
    assert "prelude stood in" in error.notes[-1].message
    assert "-I" in error.notes[-1].message


def test_the_error_is_that_of_the_vocabulary_that_gets_further(refusal):
    older = 'def HasNeg : Predicate<"">, AssemblerPredicate<"FeatureNeg">;\n'
    for text, vocabulary in ((NEWER, 22), (older, 10)):
        error = refusal(TARGET + text + "def Z : Regster;")
        assert "'Regster'" in error.message
        assert f"names of LLVM {vocabulary}" in error.notes[-1].message


def test_other_errors_do_not_mention_the_prelude(refusal):
    assert "prelude" not in str(refusal(TARGET + "def R0;"))
    assert "prelude" not in str(refusal("def Z : Register;"))


def test_headers_that_are_too_old_are_named(tmp_path):
    header = tmp_path / "include" / "llvm" / "Target" / "Target.td"
    header.parent.mkdir(parents=True)
    header.write_text("class Target;")
    (tmp_path / "old.td").write_text('include "llvm/Target/Target.td"\ndef Old : Target;')
    with pytest.raises(IselError, match="older than LLVM 10") as caught:
        isel.load_table(tmp_path / "old.td", include_dirs=[tmp_path / "include"])
    assert caught.value.location.file == str(header)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "llvm" / "lib" / "Target" / "Little"
    (folder / "td").mkdir(parents=True)
    for name in ("Little.td", "Combines.td", "Main.td", "td/Deep.td"):
        (folder / name).write_text(TARGET)
    return folder


def isel_rule(name):
    return f"set(LLVM_TARGET_DEFINITIONS {name})\ntablegen(LLVM Table.inc\n  -gen-dag-isel)\n"


@pytest.mark.parametrize(
    ("script", "main"),
    [
        (isel_rule("Main.td"), "Main.td"),
        (isel_rule('"${CMAKE_CURRENT_SOURCE_DIR}/td/Deep.td"'), "td/Deep.td"),
        (
            "set(LLVM_TARGET_DEFINITIONS Combines.td)\ntablegen(LLVM C.inc -gen-combiner)\n" + isel_rule("Main.td"),
            "Main.td",
        ),
        (
            isel_rule("Main.td").replace("\ntablegen", "\n# set(LLVM_TARGET_DEFINITIONS Combines.td)\ntablegen"),
            "Main.td",
        ),
        (isel_rule("Main.td") + isel_rule("Little.td"), "Little.td"),
        (isel_rule("${Unknown}.td"), "Little.td"),
    ],
)
def test_the_main_file_is_the_one_that_cmake_compiles(tmp_path, folder, script, main):
    (folder / "CMakeLists.txt").write_text(script)
    found = find_target(str(tmp_path), "Little")
    assert (found.path, found.include_dirs[0]) == (str(folder / main), str(folder))


@pytest.mark.parametrize(("version", "layout"), [(23, 23), (24, 24), (40, 24)])
def test_a_newer_checkout_is_tried_with_a_warning(tmp_path, folder, run_isel, version, layout):
    (tmp_path / "llvm" / "CMakeLists.txt").write_text(f"set(LLVM_VERSION_MAJOR {version})")
    done = run_isel("gen", "--llvm-src", tmp_path, "--target", "Little")
    assert (done.returncode, f"LLVM {version} is newer than isel" in done.stderr) == (0, version > 23)
    assert f"layout of LLVM {layout}" in done.stdout
    assert "Little::ABS" in done.stdout
