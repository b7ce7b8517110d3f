"""With worker processes, `select --emit dag` prints what it prints without them."""

import pytest

from isel.dag.dump.reader import read_dags
from isel.formats.load import load_table
from isel.select.settings import Settings
from isel.session.output import dump_text
from isel.session.session import make_selector
from isel.session.workers import share_out
from isel.support.diagnostics import Reporter

BLOCKS = 600  # several batches


def block(number, operation="add", extra=""):
    lines = "".join(f"  t{n}: i32 = add t{n - 1}, Constant:i32<{n + number}>\n" for n in range(2, 14))
    return (
        f"Optimized legalized selection DAG: %bb.{number % 3} 'f{number // 3}:b'\n  t0: ch = EntryToken\n"
        f"  t1: i32,ch = CopyFromReg t0, Register:i32 %0\n{lines}  t14: i32 = {operation} t13, t1\n{extra}\n\n"
    )


@pytest.mark.parametrize(
    ("odd_block", "flags", "status"),
    [
        (block(300).replace("Optimized legalized", "Type-legalized"), [], 0),
        (block(300, "sdiv"), [], 1),
        (block(300, "sdiv"), ["--keep-going"], 1),
        (block(300, extra="  t15: i32 = add t14, t99"), [], 2),
        (block(300, extra="  t15 i32 = add t14, t1"), [], 2),
    ],
    ids=["a warning", "a failure", "a failure passed over", "an undefined operand", "a malformed line"],
)
def test_output_messages_and_status_are_the_same(run_isel, tmp_path, odd_block, flags, status):
    path = tmp_path / "many.dag"
    path.write_text("".join(odd_block if number == 300 else block(number) for number in range(BLOCKS)))
    alone, shared = (run_isel("select", path, "--table=toy", "--emit=dag", f"--jobs={jobs}", *flags) for jobs in (1, 3))
    assert (shared.returncode, shared.stderr, shared.stdout) == (status, alone.stderr, alone.stdout)
    assert alone.stdout.count("Selected selection DAG") == {0: BLOCKS, 1: BLOCKS - 1, 2: 300}[status]


def test_a_worker_selects_the_functions_of_a_whole_log(tmp_path, root):
    path = tmp_path / "whole.log"
    path.write_text((root / "tests/machine/data/whole.log").read_text() * 120)
    selector = make_selector(load_table("nvptx22"), Settings(), None, Reporter())
    texts, own = [], 0
    for piece in share_out(str(path), read_dags(path), selector, dump_text, 2):
        own += not isinstance(piece, str)
        texts.append(piece if isinstance(piece, str) else dump_text(selector.select(piece)))
    alone = [dump_text(selector.select(dag)) for dag in read_dags(path)]
    assert "".join(texts) == "".join(alone)
    assert own < len(alone)
