import pytest

from tests.support.toy import EXAMPLES, isel

MADD = EXAMPLES / "madd.dag"
TID = "t0: ch = EntryToken\nt1: i32 = llvm.nvvm.read.ptx.sreg.tid.x TargetConstant:i64<1>\n"


@pytest.fixture(autouse=True)
def _eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def test_shows_each_pattern_with_its_failed_check_and_then_the_winner():
    assert isel("trace", MADD, "--table", "toy", "--node", "t4", "--all").out == (
        "t4: i32 = add t3, t1\n"
        "├─ fail (add:i32 GPR:$a, imm<simm12>:$b) -> ADDri               toy.td:33 via 36\n"
        "│       operand 1 (t1): wanted Constant, found CopyFromReg\n"
        "├─ fail (add:i32 (mul GPR:$a, GPR:$b), GPR:$c) -> MADD                 toy.td:44\n"
        "│       wanted hasFuse(), found hasFuse = false\n"
        "├─ fail (add:i32 GPR:$c, (mul GPR:$a, GPR:$b)) -> MADD                 toy.td:44\n"
        "│       operand 1 (t1): wanted mul, found CopyFromReg\n"
        "└─ win  (add:i32 GPR:$a, GPR:$b) -> ADDrr                       toy.td:31 via 36\n"
        "        $a = t3, $b = t1\n"
        "        t4: i32 = ADDrr t3, t1\n\n"
    )


def test_folds_skipped_alternatives_until_asked(tmp_path):
    (tmp_path / "tid.dag").write_text(TID)
    folded, opened = (
        isel("trace", tmp_path / "tid.dag", "--table", "nvptx10", *flags).out for flags in (["--all"], ["-v"])
    )
    assert folded.count("skip") == 1
    assert "patterns for other intrinsics" in folded
    assert opened.count("[offset ") == opened.count("skip ") + 1 > 2


def test_a_shared_failure_is_shown_by_a_pattern_of_the_nodes_type(tmp_path):
    (tmp_path / "add.dag").write_text(
        "t0: ch = EntryToken\nt1: i64,ch = CopyFromReg t0, Register:i64 %0\nt2: i64 = add t1, t1"
    )
    out = isel("trace", tmp_path / "add.dag", "--table", "nvptx22", "--node", "t2", "--all").out
    assert "fail (add:i64 i64:$a, imm:$b) -> ADD64ri" in out


def test_fits_eighty_columns():
    for table, path in (("toy", MADD), ("nvptx22", EXAMPLES / "saxpy.dag")):
        assert max(map(len, isel("trace", path, "--table", table, "-v").out.splitlines())) == 80


def test_a_failure_ends_the_tree(tmp_path):
    (tmp_path / "bad.dag").write_text(MADD.read_text().replace("mul", "sdiv"))
    done = isel("trace", tmp_path / "bad.dag", "--table", "toy", "--node", "t3", "--all")
    assert done.status == 1
    assert done.out.splitlines()[1] == "├─ skip 14 patterns for other operations"
    assert done.out.splitlines()[2].startswith("└─ stop ")


def test_markup_and_control_characters_stay_text(tmp_path):
    head = "Optimized legalized selection DAG: %bb.0 '[red]f[/]\x07:entry'\n"
    (tmp_path / "odd.dag").write_text(head + MADD.read_text())
    assert isel("trace", tmp_path / "odd.dag", "--table", "toy").out.startswith("%bb.0 '[red]f[/]\\x07:entry'\n")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--node", "t99"], "there is no node t99"),
        (["--block", "exit"], "there is no block 'exit'"),
        (["--function", "saxpi"], "there is no function 'saxpi'; did you mean 'saxpy'?"),
    ],
)
def test_a_filter_that_finds_nothing_is_an_error(flags, cause):
    path = EXAMPLES / "saxpy.dag"
    assert isel("trace", path, "--table", "nvptx22", *flags) == (2, "", f"{path}: error: {cause}\n")


def test_a_folded_node_shows_the_instruction_that_it_is_part_of():
    out = isel("trace", MADD, "--table", "toy", "--features", "+fuse", "--node", "t3").out
    assert out.startswith("t4: i32 = add t3, t1\n├─ asm  madd ")


def test_says_why_a_node_has_no_trace():
    done = isel("trace", MADD, "--table", "toy", "--node", "t1")
    assert (done.status, done.out) == (0, "")
    assert "there is no trace of --node t1" in done.err
