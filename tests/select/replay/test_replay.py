"""Replay on the toy target. isel with hooks stands in for LLVM and writes the log; isel without them replays it."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import isel
from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import parse_dags
from isel.select.hooks import Hooks
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.tools.check.dag_diff import Comparer
from isel.tools.trace.llvm_log import LlvmLog
from tests.support import toy

ADDITION = """
def small : ImmLeaf<i32, [{ return onlyLlvmKnows(Imm); }]>;
def SHLi : Inst<(outs GPR:$d), (ins GPR:$a, i32imm:$b), "shli $d, $a, $b", [(set GPR:$d, (shl GPR:$a, small:$b))]>;
def SHLr : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "shl $d, $a, $b", [(set GPR:$d, (shl GPR:$a, GPR:$b))]>;
def HIGH : Inst<(outs GPR:$d), (ins i32imm:$v), "high $d, $v", []>;
def NOT : Inst<(outs GPR:$d), (ins GPR:$a), "not $d, $a", []>;
"""
BACK_END = Hooks()
BACK_END.predicate("small")(lambda context, node: node.value < 32)


@BACK_END.select("ISD::Constant")
def large_constant(context, node):
    if node.value >= 1 << 16:
        high = context.machine_node("Toy::HIGH", ["i32"], [context.constant(node.value >> 11)])
        return context.machine_node("Toy::ADDri", ["i32"], [high, context.constant(node.value & 2047)])
    return None


@BACK_END.select("ISD::XOR")
def exclusive_or(context, node):
    inverted = context.machine_node("Toy::NOT", ["i32"], node.operands[:1])
    return context.machine_node("Toy::SUBrr", ["i32"], [inverted, node.operands[1]])


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return toy.toy_with(tmp_path_factory.mktemp("toy"), ADDITION)


@pytest.fixture(scope="module")
def table(source):
    return isel.load_table(source)


def dump_of(*lines):
    """The lines are t2, t3 and so on. t1 is an argument, and the last value is stored."""
    nodes = ["ch = EntryToken", "i32,ch = CopyFromReg t0, Register:i32 %0", *(f"i32 = {line}" for line in lines)]
    nodes.append(f"ch = store<(store 4 into %ir.p)> t0, t{len(nodes) - 1}, t1, undef:i32")
    body = "".join(f"  t{number}: {text}\n" for number, text in enumerate(nodes))
    return f"Optimized legalized selection DAG: %bb.0 'f:entry'\n{body}\n"


def log_of(table, dump, shown=None, features=""):
    """`shown` is the dump to print, if the back end is to have changed the DAG after it."""
    (dag,), steps = parse_dags(dump), []
    for leaf in dag.leaves.values():  # LLVM has an id for each
        leaf.id, dag.next_id = f"t{dag.next_id}", dag.next_id + 1
    selection = Selector(table, Settings(features=features), BACK_END).select(dag, LlvmLog(table, steps.append))
    ending = "LLVM ERROR: Cannot select\n" if selection.failures else format_dag(dag)
    return (shown or dump) + "".join(steps[: -1 if selection.failures else None]) + ending


def instructions(log, table, **config):
    result = isel.select_instructions(log, isel.Config(table=table, **config), emit="json")
    assert not result.failures
    listed = json.loads(result.text)["functions"][0]["blocks"][0]["instructions"]
    return [(it["opcode"], it["covers"][0]["operation"], it["replayed"]) for it in listed if it["covers"]]


SHIFTS = dump_of("shl t1, Constant:i32<3>", "shl t2, Constant:i32<40>", "add t3, Constant:i32<70000>")


def test_the_log_settles_checks_and_supplies_what_hand_written_code_made(table):
    assert instructions(log_of(table, SHIFTS), table) == [
        ("SHLi", "shl", "checks"),
        ("LI", "Constant", None),
        ("SHLr", "shl", "checks"),
        ("HIGH", "Constant", "instruction"),
        ("ADDri", "Constant", "instruction"),
        ("ADDrr", "add", None),
        ("STORE", "store", None),
    ]


def test_hand_written_code_on_the_operand_of_hand_written_code(table):
    made = instructions(log_of(table, dump_of("xor t1, Constant:i32<70000>")), table)
    assert sorted(it[:2] for it in made[:-1]) == [
        ("ADDri", "Constant"),
        ("HIGH", "Constant"),
        ("NOT", "xor"),
        ("SUBrr", "xor"),
    ]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (["select"], "shli %1, %0, 3\t# checks from LLVM's log"),
        (["select", "--emit=mir"], "; instruction from LLVM's log"),
        (["select", "--emit=dag"], "===== That DAG is from LLVM's log; isel alone could not settle t2, t3, "),
        (["trace", "--all"], "wanted predicate small, from LLVM's log: false"),
        (["trace"], "from LLVM's log: predicate small"),
        (["trace"], "selected outside the table, by hand-written code from LLVM's log: the instructions"),
        (["coverage"], "from LLVM's log: what selected 3 of all these nodes"),
        (["coverage", "--json"], '"replayed": 3'),
    ],
)
def test_every_output_says_what_came_from_the_log(source, table, tmp_path, command, words):
    (tmp_path / "log").write_text(log_of(table, SHIFTS))
    done = toy.isel(*command, tmp_path / "log", "--table", source)
    assert done.status == 0
    assert " ".join(words.split()) in " ".join(done.out.replace("│", "").split())


@pytest.mark.parametrize("flag", ["--no-replay", "--check"])
def test_without_replay_the_log_is_no_answer(source, table, tmp_path, flag):
    (tmp_path / "log").write_text(log_of(table, SHIFTS))
    done = toy.isel("select", tmp_path / "log", "--table", source, flag)
    assert done.status == 1
    assert "onlyLlvmKnows" in done.out + done.err
    assert "from LLVM's log" not in done.out


def test_a_log_of_another_table_is_not_used(table, tmp_path):
    other = toy.toy_with(tmp_path, ADDITION + "def : Pat<(shl GPR:$a, (i32 1)), (ADDrr GPR:$a, GPR:$a)>;")
    result = isel.select_instructions(log_of(table, SHIFTS), isel.Config(table=other))
    assert any("is not replayed, as it is not from" in note for note in result.notes)
    assert "cannot decide how to select shl" in result.failures[0]


def test_nodes_that_changed_after_the_dump(table):
    """The multiplication is only in the log's later lines, and the addition's other operand is in none."""
    real = dump_of("mul t1, t1", "sub t1, t2", "mul t3, t1", "add t4, t1")
    shown = real.replace("  t4: i32 = mul t3, t1\n", "").replace("add t4, t1", "add t3, t1").replace("mul t1", "add t1")
    made = instructions(log_of(table, real, shown, "+fuse"), table)
    assert [it[0] for it in made] == ["MULrr", "SUBrr", "MADD", "STORE"]
    assert made[2] == ("MADD", "add", "checks")


def test_only_the_log_makes_a_missing_pattern_a_true_failure(table):
    dump = dump_of("sdiv t1, t1")
    assert "is not in the table" in isel.select_instructions(dump, isel.Config(table=table)).failures[0]
    (failure,) = isel.select_instructions(log_of(table, dump), isel.Config(table=table)).failures
    assert failure.startswith("cannot select sdiv in function 'f'")


def test_a_log_of_other_features_does_not_overrule_the_user(table):
    log = log_of(table, dump_of("mul t1, t1", "add t2, t1"), features="+fuse")
    assert instructions(log, table)[0] == ("MADD", "add", "checks")
    assert instructions(log, table, features="-fuse", hooks=BACK_END)[0] == ("MULrr", "mul", None)
    notes = isel.select_instructions(log, isel.Config(table=table, features="-fuse")).notes
    assert any("another value with these flags than in LLVM's log" in note for note in notes)


def test_an_instruction_that_llvm_selects_and_drops_is_only_in_json(table):
    log = log_of(table, dump_of("sub t1, t1", "mul t2, t1"))
    log = re.sub(r"(Selected selection DAG.*MULrr) t2", r"\1 t1", log, flags=re.S)
    config = isel.Config(table=table)
    (block,) = json.loads(isel.select_instructions(log, config, emit="json").text)["functions"][0]["blocks"]
    assert [it["opcode"] for it in block["instructions"] if it.get("dropped")] == ["SUBrr"]
    assert "sub" not in isel.select_instructions(log, config).text


@st.composite
def dumps(draw):
    lines = []
    for number in range(2, draw(st.integers(3, 9))):
        constants = st.sampled_from([1, 40, 5000, 70000, 80000]).map("Constant:i32<{}>".format)
        other = draw(constants | st.integers(1, number - 1).map("t{}".format))
        lines.append(f"{draw(st.sampled_from(['add', 'sub', 'mul', 'shl', 'xor']))} t{number - 1}, {other}")
    return dump_of(*lines)


@settings(max_examples=60)
@given(dumps(), st.sampled_from(["", "+fuse"]))
def test_a_replay_gives_the_same_dag_and_patterns(table, dump, features):
    log, config = log_of(table, dump, features=features), isel.Config(table=table)
    result = isel.select_instructions(log, config, emit="dag")
    (theirs,), (ours,) = parse_dags(log, stage="Selected"), parse_dags(result.text, stage="Selected")
    assert not result.failures
    assert not list(Comparer().differences(theirs, ours))
    alone = isel.coverage([dump], isel.Config(table=table, features=features, hooks=BACK_END))
    assert isel.coverage([log], config)["patterns"] == alone["patterns"]


@settings(max_examples=80)
@given(st.data())
def test_a_damaged_log_never_crashes(table, data):
    lines = log_of(table, SHIFTS).splitlines(keepends=True)
    place, other = (data.draw(st.integers(SHIFTS.count("\n"), len(lines) - 1)) for _ in range(2))
    lines[place : data.draw(st.sampled_from([place, place + 1, len(lines)]))] = data.draw(
        st.sampled_from([[], [lines[other]], [lines[place][:-9] + "\n"]])
    )
    try:
        result = isel.trace("".join(lines), isel.Config(table=table))
    except isel.IselError as fault:
        assert fault.location.line
    else:
        assert "t5: ch = store" in result.text or "LLVM's log" in "".join(result.notes)
