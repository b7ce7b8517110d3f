"""Hand-written selection, machine code and PTX, held against real LLVM."""

import re
from pathlib import Path
from random import Random

import pytest

from isel.formats.load import load_table
from tests.parity import mir, ptxas
from tests.support.nvptx_programs import SUBTARGETS, differences, mixed_module, read_only_module, record
from tests.support.nvptx_runs import Case, cases_in

RECORDED = Case(Path(__file__).parent / "data" / "tour10.json")
needs_ptxas = pytest.mark.skipif(not ptxas.assemblers(), reason="needs the nvidia-cuda-nvcc-cu12 package")


@pytest.fixture(scope="module")
def llvm10(oracle):
    return oracle("llvm10") / "bin" / "python"


def faults(results):
    results = list(results)
    assert any(fault is None for _, fault in results)
    return [(name, fault) for name, fault in results if fault not in (None, "excused")]


def test_recorded_selection():
    run = RECORDED.run()
    assert differences(RECORDED, run) == {}
    assert run.warnings == []


def test_recorded_machine_code():
    assert faults(mir.compare(RECORDED, "nvptx10")) == []


def test_recorded_declarations_are_spelled_as_llvm_does():
    def declarations(text):
        lines = (" ".join(re.sub("//.*", "", line).split()) for line in text.splitlines())
        return {
            line.rstrip(",") for line in lines if re.search(r"^\.param .*_param_|\.(global|const|shared) \.|ntid", line)
        }

    ours = declarations(RECORDED.run().assembly())
    assert len(ours) > 20
    assert ours == declarations(RECORDED.text(".s"))


@needs_ptxas
def test_recorded_functions_assemble():
    assert {fault for _, fault in ptxas.compare(RECORDED, "nvptx10")} == {None}


@pytest.mark.parametrize("subtarget", SUBTARGETS)
def test_random_programs(subtarget, llvm10, tmp_path):
    case = record(mixed_module(Random(subtarget), 60), tmp_path / "mixed", llvm10, **SUBTARGETS[subtarget])
    run = case.run()
    assert run.failures == []
    assert differences(case, run) == {}
    assert faults(mir.compare(case, "nvptx10")) == []


def test_a_read_only_load_is_right_and_seldom_in_doubt(llvm10, tmp_path):
    case = record(read_only_module(Random(1), 100), tmp_path / "kernels", llvm10)
    run = case.run()
    doubted = {re.match(r"warning: in (\w+),", warning)[1] for warning in run.warnings}
    assert differences(case, run) == {}
    assert len(doubted) <= 60
    assert run.dag().count("INT_PTX_LDG") > 50


def test_machine_code_of_real_programs(corpus):
    for case in cases_in([corpus("llvm10-seeds")], "^(spirv.*|thrust-2)$"):
        assert faults(mir.compare(case, "nvptx10")) == []


@needs_ptxas
@pytest.mark.parametrize(("name", "only"), [("llvm10-ops", "^sm70-2[05]$"), ("llvm10-intrinsics", "^sm75-3$")])
def test_modules_assemble(corpus, name, only):
    cases = cases_in([corpus(name)], only)
    assert faults(result for case in cases for result in ptxas.compare(case, "nvptx10")) == []


def test_the_reference_table_gets_the_bundled_spelling(corpus, reference_table):
    reference = load_table(
        str(reference_table), intrinsics=str(reference_table.parent.parent / "facts/seed-intrinsics.tsv")
    )
    for case in cases_in([corpus("llvm10-lit")], "^(shfl-sync-p-1|atomics-with-scope-1|vote-1|idioms-1)$"):
        run = case.run(reference)
        assert "anonymous_" in run.mir()
        assert run.assembly() == case.run().assembly()
