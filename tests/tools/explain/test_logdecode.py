import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.dag.dump.reader import parse_dags
from isel.formats.load import load_table
from isel.select.replay.decode import read_matches
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.support.diagnostics import IselError
from isel.support.source import bundled_path
from isel.tools.explain.logdecode_trace import LogTracer
from isel.tools.trace.collect import Tracer
from isel.tools.trace.llvm_log import LlvmLog
from tests.support.explaining import document, explained, run_explain

DAG = """\
t0: ch = EntryToken
t1: i32,ch = CopyFromReg t0, Register:i32 %0
t2: i32 = mul t1, t1
t3: i32 = add t2, t1
t4: i32 = sub t3, Constant:i32<5000>
t5: ch = store<(store 4 into %ir.p)> t0, t4, t1, undef:i32
"""
TOY = load_table("toy").llvm_layout


def selected(table, dag, listener, **settings):
    Selector(table, Settings(**settings)).select(next(parse_dags(dag)), listener)


def log_of(table=TOY, dag=DAG, **settings):
    pieces = []
    selected(table, dag, LlvmLog(table, pieces.append), **settings)
    return "".join(pieces)


LOG = log_of()


def test_a_decoded_log_is_the_trace():
    def summary(trace):
        return trace.pattern, [(each.outcome, each.offset, each.patterns, each.wanted) for each in trace.attempts]

    selected(TOY, DAG, tracer := Tracer(TOY))
    decoded = [LogTracer(TOY).trace(match) for match in read_matches([LOG], "log", TOY)]
    assert len(decoded) == 5
    assert [summary(trace)[0] for trace in decoded] == [summary(trace)[0] for trace in tracer.nodes]
    offsets = [[attempt[:3] for attempt in summary(trace)[1]] for trace in (*decoded, *tracer.nodes)]
    assert offsets[:5] == offsets[5:]


@given(st.integers(0, len(LOG)), st.integers(0, len(LOG)))
def test_a_log_cut_at_both_ends_decodes(start, end):
    text = LOG[start:end].replace("\n", "\n\n> ")
    whole = {move for match in read_matches([LOG], "log", TOY) for move in match.moves}
    try:
        moves = [move for match in read_matches([text], "log", TOY) for move in match.moves]
    except IselError:
        assert text[-1].isdigit() and text.count("index") < 3  # too little to tell a cut number from another table
    else:
        assert whole.issuperset(moves[:-1])


@pytest.mark.parametrize("word", ["failed at index ", "Continuing at ", "Opcode index to "])
def test_one_wrong_offset_refuses_the_table(word):
    before, _, after = LOG.partition(word)
    number = after.split(maxsplit=1)[0].rstrip(",")
    status, output, errors = run_explain(f"{before}{word}{int(number) + 1}{after[len(number) :]}", "--table", "toy")
    assert (status, output) == (2, "")
    assert f":{before.count(chr(10)) + 1}: error: this log is not from the table toy" in errors


def test_another_instruction_refuses_the_table():
    assert "would end in MULrr" in run_explain(LOG.replace("= MULrr", "= MULX"), "--table", "toy")[2]


def test_one_node_is_shown_as_a_tree():
    status, output, _ = run_explain(LOG, "--table", "toy", "--node", "t3")
    assert (status, "hasFuse()" in output, "win" in output, "t4" in output) == (0, True, True, False)
    assert [match["node"][:2] for match in document(LOG, "--table", "toy")["matches"][:3]] == ["t5", "t4", "t3"]


def test_the_log_settles_what_the_cxx_returned(tmp_path):
    path = tmp_path / "mine.td"
    path.write_text(
        f'include "{bundled_path("tables", "toy", "toy.td")}"\n'
        'def : Pat<(xor GPR:$a, GPR:$b), (ADDrr $a, $b)>, Requires<[Predicate<"isMoonFull()">]>;'
    )
    error = "LLVM ERROR: Cannot select: t3: i32 = xor t1, t1\n  t1: i32,ch = CopyFromReg t0, Register:i32 %0\n"
    dag = "".join(DAG.splitlines(keepends=True)[:2]) + "t3: i32 = xor t1, t1\n"
    log = log_of(load_table(path), dag, answers={"isMoonFull": "0"})
    assert explained(error, "--table", path)["verdict"] == "undecided"
    answer = explained(log + error, "--table", path)
    assert (answer["verdict"], "says LLVM's log" in answer["reason"]) == ("gated", True)


def test_a_large_log_from_standard_input_is_read_twice(run_isel):
    done = run_isel("explain", "-", "--table", "toy", "--node", "t2", stdin="padding\n" * 200_000 + LOG)
    assert (done.returncode, "MULrr" in done.stdout) == (0, True)


def test_llvm_10_logs_decode_against_its_table(corpus, reference_table):
    table = load_table(reference_table)
    for path in sorted(corpus("llvm10-cannot-select").glob("*.log"))[::8]:
        text = path.read_text()
        matches = list(read_matches([text], path.name, table))
        assert len(matches) >= text.count("Match complete")
        assert all(match.finish for match in matches[:-1])
        assert matches[-1].is_lost
