from pathlib import Path

import pytest

from isel.support.source import bundled_path
from tests.support.explaining import document, run_explain

TOY = Path(bundled_path("tables", "toy", "toy.td"))
DAG = """\
t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32 = mul t1, t1
t3: i32 = add t2, Constant:i32<7>
t4: i32 = mul t3, t1
t5: i32 = add t4, t1
t6: i32 = sub t5, Constant:i32<5000>
t7: ch = CopyToReg t0, Register:i32 %1, t6
"""


def why_not(node, want, *flags, table="toy"):
    (answer,) = document(DAG, "--table", table, "--node", node, "--want", want, *flags)["answers"]
    return answer


@pytest.mark.parametrize(
    ("node", "want", "cpu", "outcome", "words"),
    [
        ("t5", "MADD", "toy1", "fails", "hasFuse()"),
        ("t6", "SUBri", "toy1", "fails", "isInt<12>"),
        ("t6", "Toy::ADDrr", "toy1", "fails", "found i32 sub"),
        ("t5", "MADD", "toy2", "wins", "wins"),
        ("t4", "MULrr", "toy2", "taken", "part of its user t5"),
        ("t3", "MADD", "toy2", "outranked", "complexity is higher, 7 against 6"),
    ],
)
def test_outcomes(node, want, cpu, outcome, words):
    answer = why_not(node, want, "--cpu", cpu)
    assert answer["outcome"] == outcome
    assert words in answer["reason"]


def test_the_added_complexity_is_the_least_that_wins(tmp_path):
    needed = why_not("t3", "MADD", "--cpu", "toy2")["added_complexity"]
    outcomes = []
    for added in (needed - 1, needed):
        path = tmp_path / f"toy{added}.td"
        path.write_text(TOY.read_text().replace("def MADD", f"let AddedComplexity = {added} in def MADD"))
        outcomes.append(why_not("t3", "MADD", "--cpu", "toy2", table=path)["outcome"])
    assert outcomes == ["outranked", "wins"]


def test_of_several_blocks_the_one_with_that_operation_is_meant():
    blocks = {"f": DAG.replace("t5: i32 = add", "t5: i32 = sub"), "g": DAG}
    log = "".join(f"Optimized legalized selection DAG: %bb.0 '{name}:'\n{dag}\n" for name, dag in blocks.items())
    flags = "--table", "toy", "--node", "t5", "--want", "MADD"
    chosen = [document(log, *flags, *more)["answers"] for more in ((), ("--function", "f"))]
    assert [[answer["block"] for answer in answers] for answers in chosen] == [["%bb.0 'g:'"], ["%bb.0 'f:'"]]


def test_a_pattern_is_named_by_any_line_of_its_definition():
    line = next(number for number, text in enumerate(TOY.read_text().splitlines(), 1) if text.startswith("def MADD"))
    assert [why_not("t5", f"toy.td:{line + step}")["wanted"]["instruction"] for step in (0, 1)] == ["MADD", "MADD"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("--node", "t5", "--want", "MAD"), "did you mean 'MADD'?"),
        (("--node", "t5", "--want", "toy.td:1"), "no pattern of toy is written at toy.td:1"),
        (("--node", "t50", "--want", "MADD"), "there is no node t50"),
    ],
)
def test_bad_usage(flags, message):
    status, _, errors = run_explain(DAG, "--table", "toy", *flags)
    assert status == 2
    assert message in errors


@pytest.mark.parametrize("want", ["MADD", "madd"])
def test_without_a_node_the_nearest_are_found(want):
    answers = document(DAG, "--table", "toy", "--cpu", "toy1", "--want", want)["answers"]
    assert (answers[0]["node"][:3], answers[0]["outcome"]) == ("t5:", "fails")
    assert "hasFuse()" in answers[0]["reason"]


def test_it_says_so_where_there_is_no_place():
    status, output, _ = run_explain(DAG, "--table", "toy", "--want", "LOAD")
    assert (status, output.split(":")[0]) == (0, "There is no place for LOAD here")
