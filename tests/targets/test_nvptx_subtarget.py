import re
import subprocess

import pytest

from isel.dag.dump.reader import parse_dags
from isel.select.settings import Settings
from isel.support.diagnostics import IselError, Reporter
from isel.targets.nvptx import gpus
from isel.targets.nvptx.subtarget import resolve
from isel.targets.nvptx.versions import warn_if_approximated
from isel.targets.registry import bundled_table_for, bundled_table_for_version, hooks_for
from tests.support.nvptx_runs import Run, cached_table


def resolved(llvm, cpu="", features=""):
    reporter = Reporter()
    return resolve(cached_table("nvptx10"), Settings(cpu=cpu, features=features), reporter, llvm), reporter.messages


@pytest.mark.parametrize(
    ("llvm", "cpu", "features", "sm", "ptx"),
    [
        (10, "", "", 200, 32),
        (10, "sm_70", "+ptx50", 700, 60),
        (10, "sm_70", "+ptx63,+ptx60", 700, 63),
        (10, "sm_70", "-ptx60", 700, 32),
        (14, "sm_86", "", 860, 71),
        (21, "", "", 300, 60),
        (22, "", "", 300, 32),
        (22, "sm_70", "-ptx60", 700, 60),
        (22, "sm_90a", "", 903, 80),
        (22, "sm_100f", "", 1002, 88),
    ],
)
def test_gpu_and_ptx_version(llvm, cpu, features, sm, ptx):
    subtarget, messages = resolved(llvm, cpu, features)
    assert (subtarget.full_sm, subtarget.ptx, messages) == (sm, ptx, [])


def test_what_llvm_would_not_take_gets_a_warning():
    subtarget, messages = resolved(10, "sm_80", "+ptx70")
    assert (subtarget.sm, subtarget.ptx, len(messages)) == (20, 32, 2)
    subtarget, (message,) = resolved(22, "sm_90a", "+ptx78")
    assert subtarget.ptx == 80
    assert "refuses +ptx78" in message


@pytest.mark.parametrize("llvm", [10, 14, 21, 22])
def test_the_lists_are_those_of_llc(llvm, oracle):
    def llc(*flags):
        command = [oracle(f"tools{llvm}") / "bin" / "llc", "-march=nvptx64", *flags]
        return subprocess.run(command, input="", capture_output=True, text=True, check=False)

    listed = llc("-mcpu=help").stderr
    assert set(re.findall(r"\bsm_\d+[af]?\b", listed)) == set(gpus.gpus(llvm))
    assert {int(version) for version in re.findall(r"\bptx(\d+)", listed)} == set(gpus.ptx_versions(llvm))
    for gpu in ["", *gpus.gpus(llvm)]:
        major, minor, target = re.search(r"\.version (\d+)\.(\d)\s+\.target (\w+)", llc(f"-mcpu={gpu}").stdout).groups()
        assert (target, int(major + minor)) == (gpu or gpus.default_gpu(llvm), gpus.default_ptx(target, llvm))


DIVIDE = """\
t0: ch = EntryToken
t1: f32,ch = CopyFromReg t0, Register:f32 %0
t2: f32 = fdiv t1, t1
t3: f32 = fadd t2, t1
"""


@pytest.mark.parametrize(
    ("attributes", "settings", "expected"),
    [
        ("", {}, "div.rn.f32 add.rn.f32"),
        ('"nvptx-f32ftz"="true"', {}, "div.rn.ftz.f32 add.rn.ftz.f32"),
        ('"nvptx-f32ftz"="true"', {"options": {"nvptx-f32ftz": "0"}}, "div.rn.f32 add.rn.f32"),
        ('"unsafe-fp-math"="true"', {}, "div.approx.f32 add.f32"),
        ('"unsafe-fp-math"="true"', {"opt": 0}, "div.approx.f32 add.rn.f32"),
        ('"unsafe-fp-math"="true" optnone', {}, "div.approx.f32 add.rn.f32"),
        ("", {"options": {"nvptx-prec-divf32": "1", "nvptx-fma-level": "1"}}, "div.full.f32 add.f32"),
        ("", {"options": {"fp-contract": "fast"}}, "div.rn.f32 add.f32"),
    ],
)
def test_attributes_and_options(attributes, settings, expected):
    run = Run(DIVIDE, ir=f"define void @f() {attributes} {{\n}}", **settings)
    assert " ".join(re.findall(r"\b(?:div|add)\.\S+", run.assembly())) == expected


def test_bad_options():
    with pytest.raises(IselError, match="nvptx-fma-level takes a number"):
        Run(DIVIDE, options={"nvptx-fma-level": "lots"})
    assert "did you mean 'nvptx-fma-level'" in Run(DIVIDE, options={"nvptx-fma-levle": "1"}).warnings[0]


@pytest.mark.parametrize(
    ("entry", "node", "table", "is_approximate"),
    [
        ("ch", "ch = NVPTXISD::StoreRetval<(store 4)> t0", "nvptx10", False),
        ("ch", "ch = NVPTXISD::RET_FLAG t0", "nvptx10", False),
        ("ch", "ch = NVPTXISD::StoreRetval<(store (s32))> t0", "nvptx10", True),
        ("ch,glue", "ch = NVPTXISD::StoreRetval<(store (s32))> t0", "nvptx10", True),
        ("ch,glue", "ch = NVPTXISD::RET_GLUE t0", "nvptx22", False),
    ],
)
def test_the_dump_chooses_the_table(entry, node, table, is_approximate):
    reporter = Reporter()
    (dag,) = parse_dags(f"t0: {entry} = EntryToken\nt1: {node}\n")
    assert bundled_table_for(dag, reporter) == table
    (note,) = reporter.messages
    assert table in note
    assert ("approximate" in note) == is_approximate


def test_a_named_version_chooses_the_table():
    assert [bundled_table_for_version(llvm, Reporter()) for llvm in (10, 14, 21, 22)] == ["nvptx10"] * 2 + [
        "nvptx22"
    ] * 2


def test_other_targets_have_no_bundled_table_or_hooks():
    (dag,) = parse_dags("t0: ch = EntryToken\nt1: ch = RISCVISD::RET_FLAG t0\n")
    with pytest.raises(IselError, match="RISCVISD::RET_FLAG is not an NVPTX node"):
        bundled_table_for(dag, Reporter())
    assert hooks_for(cached_table("toy")) is None


@pytest.mark.parametrize(
    ("llvm", "span", "words"),
    [(12, "10 to 12", ""), (14, "", ""), (14, "13 to 17", "an LLVM after 14"), (19, "18 to 19", "LLVM 18 to 19")],
)
def test_a_table_that_may_be_of_a_version_not_modelled_gets_a_warning(llvm, span, words):
    reporter = Reporter()
    warn_if_approximated(llvm, span, reporter)
    assert [words in message for message in reporter.messages] == [True] * bool(words)
