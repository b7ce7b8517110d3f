"""Tables that are compiled only as far as a question needs."""

import os
import re
from pathlib import Path

import pytest

from isel.compiler.on_demand import RootCompiler
from isel.formats import build
from isel.formats.excerpt import supply
from isel.formats.load import find_source
from tests.support.excerpts import differences, excerpt_and_whole
from tests.support.random_targets import random_target
from tests.support.toy import EXAMPLES, ROOT, isel, toy_with

MADD = EXAMPLES / "madd.dag"
SUB = "t0: ch = EntryToken\nt1: i32,ch = CopyFromReg t0, Register:i32 %0\nt2: i32 = sub t1, t1\n"


def source_at(path, llvm=None, folders=()):
    return find_source(path, folders, (), llvm, None, None)


@pytest.mark.parametrize("llvm", [10, 21])
def test_each_root_of_a_random_target_is_as_in_the_whole_table(oracle, tmp_path, llvm):
    lines = random_target(llvm, llvm, 200).splitlines(keepends=True)
    rootless = r"(?:Pat<|set \S+ )\((\w+) \(bitconvert \(\1 "
    (tmp_path / "random.td").write_text("".join(line for line in lines if not re.search(rootless, line)))
    source = source_at(tmp_path / "random.td", None, [oracle(f"tools{llvm}") / "include"])
    assert list(differences(*excerpt_and_whole(source))) == []


@pytest.mark.parametrize(("path", "llvm"), [("tables/toy/toy.td", None), ("tests/compiler/two_modes.td", 23)])
def test_each_root_of_a_small_target_is_as_in_the_whole_table(path, llvm):
    assert list(differences(*excerpt_and_whole(source_at(ROOT / path, llvm)))) == []


@pytest.fixture
def work(tmp_path, monkeypatch):
    """The roots that are compiled, and "whole" for the whole table. Every table counts as large."""
    done, compile_root, compile_whole = [], RootCompiler.compile, build.compiled
    monkeypatch.setenv("ISEL_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(supply, "FEWEST_PATTERNS", 0)
    monkeypatch.setattr(RootCompiler, "compile", lambda self, root: done.append(root) or compile_root(self, root))
    monkeypatch.setattr(build, "compiled", lambda *job: done.append("whole") or compile_whole(*job))
    return done


@pytest.mark.parametrize("command", ["select", "select --emit json", "select --emit dag", "trace"])
@pytest.mark.parametrize("text", [MADD.read_text(), SUB, SUB.replace("sub", "rotl")], ids=["madd", "sub", "no pattern"])
def test_the_answer_is_the_same_whatever_the_cache_holds(tmp_path, work, command, text):
    (tmp_path / "input.dag").write_text(text)
    question = *command.split(), tmp_path / "input.dag", "--table", toy_with(tmp_path), "--cpu", "toy2"
    first, compiled = isel(*question), list(work)
    assert "whole" not in compiled
    assert (isel(*question), work) == (first, compiled)
    isel("show", tmp_path / "toy.td")
    assert (isel(*question), work) == (first, [*compiled, "whole"])


def test_a_second_question_that_needs_more_has_the_whole_table_cached(tmp_path, work):
    (tmp_path / "sub.dag").write_text(SUB)
    table = "--table", toy_with(tmp_path)
    assert "sub " in isel("select", tmp_path / "sub.dag", *table).out
    assert work == ["ISD::SUB"]
    second = isel("select", MADD, *table)
    assert (second.status, work[-1]) == (0, "whole")
    work.clear()
    assert (isel("select", MADD, *table), work) == (second, [])


def test_a_pattern_that_matches_any_operation_needs_the_whole_table(tmp_path, work):
    isel("select", MADD, "--table", toy_with(tmp_path, "def : Pat<(i32 (bitconvert GPR:$a)), (ADDrr $a, $a)>;"))
    assert work == ["whole"]


def test_offsets_come_from_the_whole_table(tmp_path, work):
    isel("trace", MADD, "--table", toy_with(tmp_path), "--style", "llvm")
    assert work == ["whole"]


def test_a_faulty_pattern_is_reported_when_its_root_is_needed(tmp_path, work):
    (tmp_path / "sub.dag").write_text(SUB)
    table = "--table", toy_with(tmp_path, "def : Pat<(sub GPR:$a, 1), (LI GPR:$b)>;")
    assert isel("select", MADD, *table).status == 0
    done = isel("select", tmp_path / "sub.dag", *table)
    assert (done.status, "$b" in done.err) == (2, True)


def test_a_damaged_entry_is_a_miss(tmp_path, work):
    question = "select", MADD, "--table", toy_with(tmp_path)
    first = isel(*question)
    for entry in Path(os.environ["ISEL_CACHE_DIR"]).glob("tables/*"):
        entry.write_bytes(entry.read_bytes()[:-9])
    assert isel(*question) == first
