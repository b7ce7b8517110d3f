"""A second question about a module starts no LLVM."""

import pytest

from isel.llvm import compilation
from isel.llvm.run import Llvm
from tests.support.toy import isel

ADD = "define i32 @f{0}(i32 %a) {{\n  %b = add i32 %a, {0}\n  ret i32 %b\n}}\n"
FAILING = "define void @fails() {\n  call void @llvm.nvvm.fence.sc.cluster()\n  ret void\n}\n"


@pytest.fixture
def started(llvm, tmp_path, monkeypatch):
    """The arguments of each process of LLVM."""
    calls, spawn = [], Llvm._spawn
    monkeypatch.setenv("ISEL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(Llvm, "_spawn", lambda self, words, *rest: calls.append(words) or spawn(self, words, *rest))
    monkeypatch.setattr(compilation, "_BATCH", 2)
    return calls


def test_one_function_is_answered_from_the_log_of_the_whole_module(tmp_path, started, monkeypatch):
    path = tmp_path / "many.ll"
    path.write_text("".join(map(ADD.format, range(1, 6))))
    whole = isel("select", path)
    assert (whole.status, sum("--debug-only=isel-dump" in words for words in started)) == (0, 3)
    started.clear()
    one = isel("select", path, "--function", "f4")
    assert (isel("select", path), started) == (whole, [])
    monkeypatch.setenv("ISEL_CACHE_DIR", str(tmp_path / "empty"))
    assert isel("select", path, "--function", "f4") == one
    assert "f4" in one.out and "f3" not in one.out


def test_another_text_or_subtarget_is_compiled_anew(tmp_path, started):
    path, outputs = tmp_path / "one.ll", set()
    for number, cpu in ((7, "sm_70"), (8, "sm_70"), (8, "sm_80")):
        path.write_text(ADD.format(1).replace(", 1", f", {number}"))
        started.clear()
        outputs.add(isel("select", path, "--cpu", cpu).out)
        assert started
    assert len(outputs) == 3


def test_a_failure_to_select_is_remembered_too(tmp_path, started):
    path = tmp_path / "fails.ll"
    path.write_text(FAILING + ADD.format(1))
    first = isel("select", path, "--cpu", "sm_70")
    started.clear()
    assert (isel("select", path, "--cpu", "sm_70"), started) == (first, [])
    assert first.status == 1
    assert isel("select", path, "--cpu", "sm_70", "--function", "f1").status == 0
