"""Many patterns of one shape: the work grows in proportion, and what is planted among them is still found."""

import sys

import pytest

from isel.formats.load import load_table
from isel.support.diagnostics import Reporter
from isel.tools.lint import rivals
from isel.tools.lint.findings import lint
from tests.support.crowds import KINDS, crowd
from tests.support.toy import isel, toy_with

LAST = 'def LAST : Inst<(outs GPR:$d), (ins GPR:$a, {}:$b), "last", []>;'


def calls_to_lint(path):
    table, calls = load_table(path), 0

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event == "call"

    sys.setprofile(count)
    try:
        lint(table)
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("kind", KINDS)
def test_three_times_the_patterns_take_about_three_times_the_work(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(rivals, "MAX_RIVALS", 4)
    monkeypatch.setattr(rivals, "LIKELIEST", 2)
    monkeypatch.setattr(rivals, "_TRIALS_PER_RULE", 4)
    few, many = (calls_to_lint(toy_with(tmp_path, crowd(kind, count), f"{count}.td")) for count in (12, 36))
    assert many < 3.7 * few


def findings(tmp_path, text):
    reporter = Reporter()
    found = lint(load_table(toy_with(tmp_path, text)), reporter=reporter)
    return [(it.kind, it.pattern.instruction, it.others[0].instruction) for it in found], reporter.messages


def test_a_tie_with_the_middle_of_a_crowd_is_found(tmp_path):
    planted = LAST.format("i32imm") + "def some : ImmLeaf<i32, [{ return Imm > 56 && Imm <= 57; }]>;"
    planted += "def : Pat<(sdiv GPR:$a, some:$b), (LAST $a, imm:$b)>;"
    found, (note,) = findings(tmp_path, crowd("distinct constants", 110) + planted)
    assert found == [("tie", "LAST", "C57")]
    assert "over 100 rivals" in note


def test_a_pattern_hidden_by_the_middle_of_a_crowd_is_found(tmp_path):
    planted = LAST.format("GPR") + "def : Pat<(sdiv GPR:$a, GPR:$b), (LAST $a, $b)>, Requires<[Has57, HasFuse]>;"
    assert findings(tmp_path, crowd("features", 110) + planted)[0] == [("shadowed", "LAST", "C57")]


def test_patterns_that_literals_tell_apart_are_no_crowd(tmp_path):
    assert findings(tmp_path, crowd("literals", 110)) == ([], [])


def test_many_patterns_behind_one_are_no_crowd(tmp_path):
    first = LAST.format("GPR") + "def : Pat<(sdiv GPR:$a, GPR:$b), (LAST $a, $b)>;"
    found, notes = findings(tmp_path, first + crowd("features", 110))
    assert (len(found), notes) == (110, [])


def test_the_command_says_that_it_compared_a_crowd_only_in_part(tmp_path):
    done = isel("lint", toy_with(tmp_path, crowd("levels", 110)))
    assert "some findings may be missing" in done.err
