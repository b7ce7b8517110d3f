"""A checkout's own C++, on a made-up back end."""

import shutil
from pathlib import Path

import pytest

from isel.compiler.target.generated import generated_parts
from isel.compiler.target.target import Target
from isel.compiler.versions import choose_dialect
from isel.dag.dump.printer import format_node
from isel.formats.load import load_table
from isel.ir.module import IrModule
from isel.select import events
from isel.select.cxx.checkout.sources import names_behind
from isel.select.hooks import Hooks
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from isel.support.watching import watching
from isel.tablegen.load import load_records
from tests.support.selection import assert_consistent, dag_of, with_arguments

TREE = Path(__file__).parent / "data" / "llvm"
SOURCE = "lib/Target/Pebble/PebbleISelDAGToDAG.cpp"
MULTIPLY_ADD = "t4: i32 = mul t1, t2\nt5: i32 = add t4, t3"


def table_of(tree):
    records = load_records(str(tree / "lib/Target/Pebble/Pebble.td"))  # with the prelude, a table has no such parts
    parts = generated_parts(Target(records, choose_dialect(records, None)))
    return load_table(llvm_src=tree, target="Pebble").replaced({"generated": parts})


@pytest.fixture(scope="module")
def table():
    return table_of(TREE)


def select(table, text, hooks=None, listener=None, reporter=None, **settings):
    selector = make_selector(table, Settings(**{"triple": "pebble", **settings}), hooks, reporter or Reporter())
    dag, failures = selector.select(dag_of(with_arguments(text)), listener)
    assert_consistent(dag)
    return dag, failures


def instructions(table, text, **settings):
    dag, failures = select(table, text, **settings)
    assert not failures
    return [
        " ".join([node.name, *(str(it.node.value) for it in node.operands if it.node.name == "TargetConstant")])
        for node in dag.live_nodes()
        if node.is_machine
    ]


def place_of(comment):
    lines = (TREE / SOURCE).read_text().splitlines()
    return f"{Path(SOURCE).name}:{next(number for number, line in enumerate(lines, 1) if line.endswith(comment))}"


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({}, ["MADD"]),  # the constructor chooses the CPU
        ({"cpu": "small"}, ["MUL", "ADD"]),
        ({"cpu": "small", "features": "+fuse"}, ["MADD"]),
        ({"triple": "pebble-none-linux"}, ["MUL", "ADD"]),  # the accessor asks for more than the feature
        ({"triple": "pebble-none-linux", "answers": {"canFuse": "1"}}, ["MADD"]),
    ],
)
def test_the_subtarget_is_the_back_ends_own(table, settings, wanted):
    assert instructions(table, MULTIPLY_ADD, **settings) == wanted


def function_with(attributes):
    return IrModule(f"define void @f() {attributes} {{\n  ret void\n}}\n")


@pytest.mark.parametrize("has_cxx", [True, False])
def test_a_function_has_its_own_cpu_and_features(table, has_cxx):
    table = table if has_cxx else load_table("toy")
    small, large = ("small", "large") if has_cxx else ("toy1", "toy2")
    assert len(instructions(table, MULTIPLY_ADD, cpu=small, ir=function_with('"target-features"="+fuse"'))) == 1
    assert len(instructions(table, MULTIPLY_ADD, cpu=large, ir=function_with(f'"target-cpu"="{small}"'))) == 2


def test_features_that_only_llc_would_add_to_a_functions_are_in_doubt(table):
    _, failures = select(table, MULTIPLY_ADD, cpu="small", features="+fuse", ir=function_with('"target-features"=""'))
    assert "only llc adds" in failures[0].unknowns[0].reason


def test_another_functions_feature_is_in_doubt_where_a_pass_sets_features(table, tmp_path):
    module = IrModule('define void @f() {\n  ret void\n}\ndeclare void @g() "target-features"="+fuse"\n')
    dag = "Optimized legalized selection DAG: %bb.0 'f:'\nSelectionDAG has 9 nodes:\n" + with_arguments(MULTIPLY_ADD)
    tree = Path(shutil.copytree(TREE, tmp_path / "llvm"))
    (tree / SOURCE).with_name("Share.cpp").write_text('void share(Function &F) { F.addFnAttr("target-features", ""); }')

    def failures(table):
        return make_selector(table, Settings("pebble", "small", ir=module), None, Reporter()).select(dag_of(dag))[1]

    assert not failures(table)
    sharing = table_of(tree)
    assert instructions(sharing, MULTIPLY_ADD, cpu="small", ir=function_with("")) == ["MUL", "ADD"]
    assert "Share.cpp may give it" in failures(sharing)[0].unknowns[0].reason


def test_predicates_and_complex_patterns_call_into_the_checkout(table):
    assert instructions(table, "t4: i32 = add t1, Constant:i32<-128>") == ["ADDI -128"]
    load = "t4: i32 = add t1, Constant:i32<24>\nt5: i32,ch = load<(load (s32))> t0, t4, undef:i32"
    assert instructions(table, load) == ["LOAD 6"]


def test_a_trace_has_the_line_that_refused(table):
    seen = []
    load = "t4: i32 = add t1, Constant:i32<6>\nt5: i32,ch = load<(load (s32))> t0, t4, undef:i32"
    _, failures = select(table, load, listener=seen.append)
    assert [failure.is_sure for failure in failures] == [True]
    found = [event.mismatch.found for event in seen if isinstance(event, events.Failed) and event.mismatch]
    assert any(f"selectAddress returned false at {place_of('// misaligned')}" in text for text in found)


def test_select_takes_a_node_by_hand(table):
    assert instructions(table, "t4: i32 = add t1, Constant:i32<259>") == ["HIGH 2", "ADDI 3", "ADD"]
    dag, _ = select(table, "t4: i32 = add t1, Constant:i32<256>")
    assert dag.root.node.operands[1].node.origin.hook == f"Select at {place_of('// a constant')}"


def test_the_dag_is_rewritten_before_and_after(table):
    shifts = "t4: i32 = shl t1, Constant:i32<1>\nt5: i32 = shl t4, Constant:i32<1>"
    assert instructions(table, shifts) == ["QUADRUPLE"]
    assert instructions(table, shifts, options={"pebble-join-doubles": "false"}) == ["DOUBLE", "DOUBLE"]


def test_a_target_that_never_turns_strict_floats_on_gets_plain_ones(table):
    add = "t4: f32,ch = CopyFromReg t0, Register:f32 %9\nt5: f32,ch = strict_fadd t0, t4, t4"
    assert select(table, add)[0].root.node.types == ("f32",)
    assert select(table.without_checkout, add)[0].root.node.types == ("f32", "Other")


def test_an_unknown_that_makes_no_difference(table):
    assert instructions(table, "t4: i32 = xor t1, t2") == ["XOR"]


def test_an_unknown_leaves_no_half_made_change(table):
    dag, (failure,) = select(table, "t4: i32 = sub t1, t2\nt5: i32 = mul t4, t3")
    assert failure.kind == events.UNDECIDED
    assert f"isProfiling() is not modelled ({place_of('// after a change')})" in failure.reason
    assert [format_node(node) for node in dag.live_nodes()[-4:] if node.name in ("sub", "MUL", "DOUBLE")] == [
        "t4: i32 = sub t1, t2",
        "t5: i32 = MUL t4, t3",
    ]
    assert instructions(table, "t4: i32 = sub t1, t2", answers={"isProfiling": "0"}) == ["DOUBLE"]


def test_only_what_stops_llvm_is_sure(table):
    _, (refused,) = select(table, "t4: i32 = sdiv t1, t2")
    assert (refused.is_sure, refused.reason.partition(" (")[0]) == (True, "Pebble cannot divide")
    assert select(table, "t4: i32 = udiv t1, t2")[1][0].is_sure
    assert not select(table.without_checkout, "t4: i32 = udiv t1, t2")[1][0].is_sure


def test_hooks_come_before_the_checkout(table):
    hooks = Hooks()
    hooks.select("ISD::SDIV")(lambda context, node: context.morph(node, "Pebble::MUL", node.types, node.operands))
    assert instructions(table, "t4: i32 = sdiv t1, t2", hooks=hooks) == ["MUL"]


def test_no_triple_is_guessed(table):
    reporter = Reporter()
    _, failures = select(table, MULTIPLY_ADD, triple="", reporter=reporter)
    assert failures and any("give --triple" in message for message in reporter.messages)


def test_an_edit_to_the_checkout_is_seen(tmp_path):
    tree = Path(shutil.copytree(TREE, tmp_path / "llvm"))
    constant = "t4: i32 = add t1, Constant:i32<512>"
    assert instructions(table_of(tree), constant) == ["HIGH 4", "ADD"]
    (tree / SOURCE).write_text("// edited\r\n" + (tree / SOURCE).read_text().replace(">> 7", ">> 8"))
    assert instructions(table_of(tree), constant) == ["HIGH 2", "ADD"]


def test_the_back_ends_files_are_watched_for_every_answer():
    for _ in range(2):
        with watching() as watched:
            assert instructions(table_of(TREE), MULTIPLY_ADD) == ["MADD"]
        assert str(TREE / SOURCE) in watched


def test_the_features_behind_an_accessor_are_found(table):
    assert {"canFuse", "HasFuse"} <= set(names_behind(table.checkout, ["canFuse"]))


def test_the_system_of_a_short_triple_is_in_doubt(table):
    context = make_selector(table, Settings("pebble-linux"), None, Reporter()).context
    assert (
        "give its architecture, vendor and system"
        in context.cxx.pattern_predicate("TM.TargetTriple.isOSLinux()").reason
    )


def test_a_deleted_node_is_not_changed(table):
    selector, dag = make_selector(table, Settings("pebble"), None, Reporter()), dag_of(with_arguments(MULTIPLY_ADD))
    selector.prepare(dag)
    code = "ReplaceNode(N, N->getOperand(0).getNode()); CurDAG->SelectNodeTo(N, Pebble::HIGH, MVT::i32); return true;"
    assert "already deleted" in selector.context.cxx.node_predicate(code, dag.find("t4")).reason
    assert_consistent(dag)
    assert not dag.find("t4").is_dead


@pytest.mark.parametrize(("printed", "is_known"), [("1.500000e+00", True), ("4.503600e+15", False)])
def test_the_bits_of_a_rounded_float_are_unknown(table, printed, is_known):
    selector = make_selector(table, Settings("pebble"), None, Reporter())
    selector.prepare(dag := dag_of(with_arguments(f"t4: f64 = fneg ConstantFP:f64<{printed}>")))
    answer = selector.context.cxx.node_predicate("N->getValueAPF().bitcastToAPInt() != 0", dag.root.node.operands[0])
    assert answer is True if is_known else "seven digits" in answer.reason
