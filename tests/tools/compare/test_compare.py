import pytest

from tests.support.small_kernels import kernel
from tests.support.toy import EXAMPLES, isel, toy_with

MADD = EXAMPLES / "madd.dag"


def moves(done):
    return {
        (sign, each["mnemonic"], each["count"]): each["reason"]
        for change in done.json["changes"]
        for sign, side in (("-", "went"), ("+", "came"))
        for each in change[side]
    }


def kinds(done):
    return {move: reason["kind"] for move, reason in moves(done).items()}


def test_a_predicate_makes_the_difference():
    done = isel("compare", MADD, "--table", "toy", "--against", "--features +fuse", "--json")
    assert done.status == 1
    assert kinds(done) == {("-", "mul", 1): "folded", ("-", "add", 1): "selection", ("+", "madd", 1): "predicate"}
    reason = moves(done)["+", "madd", 1]
    assert (reason["pattern"]["instruction"], reason["text"]) == (
        "MADD",
        "Its pattern requires hasFuse(); before, hasFuse is false.",
    )


def test_the_flags_of_the_first_side_hold_for_the_second_too():
    done = isel("compare", MADD, "--table", "toy", "--features", "+fuse", "--against", "-O1")
    assert (done.status, done.out) == (0, "-O2 to -O1: no instruction came or went\n")


def test_two_tables(tmp_path):
    other = toy_with(tmp_path, replace=[(", Requires<[HasFuse]>", "")])
    assert ("+", "madd", 1) in moves(isel("compare", MADD, "--table", "toy", f"--against=--table {other}", "--json"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [([], "give a second input"), (["--against='"], "cannot read --against: no closing quotation")],
)
def test_bad_usage(flags, message):
    done = isel("compare", MADD, "--table", "toy", *flags)
    assert (done.status, message in done.err) == (2, True)


STEPS = [
    "%x = load bfloat, ptr %p",
    "%wide = fpext bfloat %x to float",
    "%q = fdiv float %wide, %a",
    "store float %q, ptr %p",
]


def written(folder, name, steps):
    pytest.importorskip("llvmlite")
    (folder / name).write_text(kernel("ptr %p, float %a", "; ".join(steps), lines=True))
    return folder / name


def test_two_gpus_by_source_line(tmp_path):
    against = "--against=--cpu sm_90 --option nvptx-prec-divf32=1"
    done = isel("compare", written(tmp_path, "k.ll", STEPS), "--cpu", "sm_80", against)
    assert done.out.splitlines()[:7] == [
        "k: 8 to 8 instructions",
        "  k.cu:2",
        "    - 1 shl.b32 (#1)",
        "    + 1 cvt.f32.bf16 (#2)",
        "  k.cu:3",
        "    - 1 div.rn.f32 (#3)",
        "    + 1 div.full.f32 (#4)",
    ]


def test_lines_that_an_edit_only_moved_are_no_change(tmp_path):
    edited = [*STEPS[:2], "%n = fneg float %a", STEPS[2].replace("%a", "%n"), STEPS[3]]
    done = isel(
        "compare", written(tmp_path, "a.ll", STEPS), written(tmp_path, "b.ll", edited), "--cpu", "sm_90", "--json"
    )
    assert [(each["lines_before"], each["lines_after"]) for each in done.json["changes"]] == [([], ["k.cu:3"])]
    assert kinds(done) == {("+", "neg.f32", 1): "before-selection"}
