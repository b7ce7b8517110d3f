import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.dag.dump.reader import parse_tree
from isel.select import events
from isel.select.selector import Selector, failure_message
from isel.select.settings import Settings
from isel.select.speed.shortcuts import Shortcuts
from isel.support.diagnostics import Reporter
from tests.support.selection import assert_consistent, dag_of, selected, table_of, with_arguments

PATTERNS = """
class Binary<dag source> : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, source)]>;
class Unary<dag source> : I<(outs G32:$d), (ins G32:$a), [(set G32:$d, source)]>;
def Mystery : Predicate<"Subtarget->isMysterious()">;
def negate : SDNodeXForm<imm, [{ return CurDAG->getTargetConstant(-N->getSExtValue(), SDLoc(N), MVT::i32); }]>;
def scramble : SDNodeXForm<imm, [{ return scrambled(N); }]>;

def ADD : Binary<(add G32:$a, G32:$b)>;
def ADDI : I<(outs G32:$d), (ins G32:$a, i32imm:$b), [(set G32:$d, (add G32:$a, imm:$b))]>;
def LI : I<(outs G32:$d), (ins i32imm:$a), [(set G32:$d, imm:$a)]>;
def : Pat<(sub G32:$a, imm:$b), (ADDI G32:$a, (negate imm:$b))>;
def : Pat<(rotl G32:$a, (i32 imm:$b)), (ADDI G32:$a, (scramble imm:$b))>;
def : Pat<(shl G32:$a, (i32 2)), (ADD (ADD G32:$a, G32:$a), (ADD G32:$a, G32:$a))>;
def : Pat<(i32 (bitreverse (bitreverse G32:$a))), (i32 G32:$a)>;
def AND : Binary<(and G32:$a, G32:$b)>;
def BYTE : Unary<(and G32:$a, 255)>;
def SEXT8 : Unary<(sext_inreg G32:$a, i8)>;
def ZERO : I<(outs V128:$d), (ins), [(set V128:$d, (v4i32 immAllZerosV))]>;
def NOT : I<(outs V128:$d), (ins V128:$a), [(set V128:$d, (xor (v4i32 V128:$a), immAllOnesV))]>;

def LOAD : Unary<(load G32:$a)>;
def STORE : I<(outs), (ins G32:$v, G32:$p), [(store G32:$v, G32:$p)]>;
def MULM : Binary<(mul G32:$a, (load G32:$b))>;
def MUL : Binary<(mul G32:$a, G32:$b)>;
def INC : I<(outs), (ins G32:$p), [(store (add (i32 (load G32:$p)), 1), G32:$p)]>;
let Uses = [R1] in def SHIFT : Unary<(srl G32:$a, R1)>;
def call : SDNode<"TISD::CALL", SDTypeProfile<0, 1, [SDTCisVT<0, i32>]>,
                  [SDNPHasChain, SDNPOptInGlue, SDNPOutGlue, SDNPVariadic]>;
def CALL : I<(outs), (ins G32:$f, variable_ops), [(call G32:$f)]>;

let Predicates = [Mystery], AddedComplexity = 1 in {
  def FASTOR : Binary<(or G32:$a, G32:$b)>;
  def : Pat<(smin G32:$a, G32:$b), (AND G32:$a, G32:$b)>;
}
def OR : Binary<(or G32:$a, G32:$b)>;
def : Pat<(smin G32:$a, G32:$b), (AND G32:$a, G32:$b)>;

let TargetPrefix = "t" in {
  def int_t_round_down : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;
  def int_t_round_up : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;
}
def ROUND_DOWN : Unary<(int_t_round_down G32:$a)>;
def ROUND_UP : Unary<(int_t_round_up G32:$a)>;
"""


@pytest.fixture(params=[("llvm", 10), ("compact", 22)], ids=str)
def table(request):
    return table_of(PATTERNS, *request.param)


@pytest.fixture(params=[0, 1000], ids=["shortcuts", "interpreter"], autouse=True)
def _both_ways(request, monkeypatch):
    monkeypatch.setattr(Shortcuts, "matches_before_use", request.param)


def texts(table, text, **options):
    return list(selected(table, with_arguments(text), **options).values())


def failures_of(table, text, **options):
    return Selector(table, **options).select(dag_of(with_arguments(text))).failures


LOAD = "t4: i32,ch = load<(load 4 from %ir.p)> t0, t1, undef:i32\n"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("t4: i32 = add nuw t1, Constant:i32<3>", ["i32 = ADDI nuw t1, TargetConstant:i32<3>"]),
        ("t4: i32 = sub t1, Constant:i32<3>", ["i32 = ADDI t1, TargetConstant:i32<-3>"]),
        ("t4: i32 = shl t1, Constant:i32<2>", ["i32 = ADD t1, t1", "i32 = ADD t5, t5"]),
        ("t4: i32 = bitreverse t1\nt5: i32 = bitreverse t4\nt6: i32 = add t5, t2", ["i32 = ADD t1, t2"]),
        ("t4: i32 = and t1, Constant:i32<255>", ["i32 = BYTE t1"]),
        ("t4: i32 = and t1, Constant:i32<511>", ["i32 = LI TargetConstant:i32<511>", "i32 = AND t1, t5"]),
        ("t4: i32 = sign_extend_inreg t1, ValueType:ch:i8", ["i32 = SEXT8 t1"]),
        ("t4: i32 = srl t1, t2", ["ch,glue = CopyToReg t0, Register:i32 $r1, t2", "i32 = SHIFT t1, t5:1"]),
        ("t4: i32 = smin t1, t2", ["i32 = AND t1, t2"]),
        ("t4: i32 = llvm.t.round.up TargetConstant:i64<99999>, t1", ["i32 = ROUND_UP t1"]),
        ("t4: i32 = AssertZext t1, ValueType:ch:i8\nt5: i32 = add t4, undef:i32", ["i32 = ADD t1, IMPLICIT_DEF:i32"]),
        ("t4: i32 = freeze t1", ["i32 = COPY t1"]),
        ("t4: i32 = ADDI t1, TargetConstant:i32<1>", ["i32 = ADDI t1, TargetConstant:i32<1>"]),
        (
            "t4: ch,glue = CopyToReg t0, Register:i32 $r0, t2\nt5: ch,glue = TISD::CALL t4, t1, Register:i32 $r0, t4:1",
            ["ch,glue = CopyToReg t0, Register:i32 $r0, t2", "ch,glue = CALL t1, Register:i32 $r0, t4, t4:1"],
        ),
    ],
)
def test_what_is_built(table, text, wanted):
    assert texts(table, text) == wanted


def test_a_mask_may_lack_bits_that_are_known_to_be_zero(table):
    assert texts(table, "t4: i32 = shl t1, Constant:i32<2>\nt5: i32 = and t4, Constant:i32<252>")[-1] == "i32 = BYTE t4"


@pytest.mark.parametrize(
    ("lanes", "selects"),
    [("<-1>, undef:i64", True), ("<-1>, Constant:i64<-1>", True), ("<-1>, Constant:i64<4294967295>", False)],
)
def test_all_ones_is_seen_through_a_bitcast(table, lanes, selects):
    text = (
        f"t4: v2i64 = BUILD_VECTOR Constant:i64{lanes}\nt5: v4i32 = bitcast t4\n"
        "t6: v4i32 = BUILD_VECTOR Constant:i32<0>, undef:i32, Constant:i32<0>, Constant:i32<0>\nt7: v4i32 = xor t6, t5"
    )
    if selects:
        assert texts(table, text) == ["v4i32 = NOT ZERO:v4i32"]
    else:
        assert failures_of(table, text)[0].node.id == "t7"


def test_a_folded_load_hands_over_its_chain(table):
    text = LOAD + "t5: i32 = mul t2, t4\nt6: ch = store<(store 4 into %ir.q)> t4:1, t5, t3, undef:i32"
    assert texts(table, text) == [
        "i32,ch = MULM<Mem:(load 4 from %ir.p)> t2, t1, t0",
        "ch = STORE<Mem:(store 4 into %ir.q)> t5, t3, t5:1",
    ]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("t5: i32 = mul t2, t4\nt6: i32 = add t5, t4", {}),
        ("t5: i32 = mul t2, t4", {"settings": Settings(opt=0)}),
        ("t5: i32,ch = CopyFromReg t4:1, Register:i32 %9\nt6: i32 = mul t5, t4", {}),
    ],
    ids=["two uses", "-O0", "it would make a cycle"],
)
def test_a_load_that_must_not_be_folded(table, text, options):
    assert [text.split()[2].partition("<")[0] for text in texts(table, LOAD + text, **options)[:2]] == ["LOAD", "MUL"]


def test_the_chains_of_a_load_and_a_store_merge(table):
    text = LOAD + (
        "t5: i32 = add t4, Constant:i32<1>\nt6: ch = TokenFactor t4:1, t2:1, t3:1\n"
        "t7: ch = store<(store 4 into %ir.p)> t6, t5, t1, undef:i32"
    )
    dag, _ = Selector(table).select(dag_of(with_arguments(text)))
    assert texts(table, text) == [
        "ch = TokenFactor t2:1, t3:1",
        "ch = INC<Mem:(store 4 into %ir.p) (load 4 from %ir.p)> t1, t8",
    ]
    assert dag.root.origin.covered == (("t7", "store"), ("t5", "add"), ("t4", "load"))
    assert table.patterns[dag.root.origin.pattern].name == "INC"
    assert_consistent(dag)


def test_chains_do_not_merge_across_another_store(table):
    text = LOAD + (
        "t5: i32 = add t4, Constant:i32<1>\nt6: ch = store<(store 4)> t4:1, t2, t3, undef:i32\n"
        "t7: ch = store<(store 4 into %ir.p)> t6, t5, t1, undef:i32"
    )
    assert texts(table, text)[-1] == "ch = STORE<Mem:(store 4 into %ir.p)> t5, t1, t6"


def test_an_unknown_predicate_that_matters_is_undecided(table):
    (failure,) = failures_of(table, "t4: i32 = add t1, t2\nt5: i32 = or t4, Constant:i32<1>")
    assert (failure.kind, failure.unknowns[0].query) == (events.UNDECIDED, "isMysterious")
    assert [step.symbol for step in failure.candidates] == ["T::FASTOR", "T::OR"]
    assert [operand.node.name for operand in failure.node.operands] == ["ADD", "Constant"]  # the others go on
    assert texts(table, "t4: i32 = or t1, t2", settings=Settings(answers={"isMysterious": "1"})) == [
        "i32 = FASTOR t1, t2"
    ]


def test_an_unknown_transform_is_undecided(table):
    (failure,) = failures_of(table, "t4: i32 = rotl t1, Constant:i32<1>")
    assert (failure.kind, failure.node.name, failure.candidates[0].symbol) == (events.UNDECIDED, "rotl", "T::ADDI")


def test_below_an_undecided_node_a_missing_pattern_proves_nothing(table):
    kinds = [failure.kind for failure in failures_of(table, "t4: i32 = ctpop t1\nt5: i32 = or t4, t2")]
    assert kinds == [events.UNDECIDED] * 2


def test_below_an_undecided_node_a_fold_is_in_doubt(table):
    failures = failures_of(table, LOAD + "t5: i32 = mul t2, t4\nt6: i32 = or t5, t2")
    assert [(failure.kind, failure.node.id) for failure in failures] == [("undecided", "t6"), ("undecided", "t4")]


def test_the_message_names_node_function_and_block(table):
    dag = dag_of("Optimized legalized selection DAG: %bb.2 'f:loop'\n" + with_arguments("t4: i32 = ctpop t1"))
    assert failure_message(Selector(table).select(dag).failures[0], dag) == (
        "ctpop in function 'f' (%bb.2, 'loop') is not in the table: no pattern matches it; hand-written code may "
        "select it, which --llvm-src or LLVM's whole log would show\n  t4: i32 = ctpop t1"
    )


def test_a_misspelled_operation_is_not_taken_for_an_instruction(table):
    assert [failure.kind for failure in failures_of(table, "t4: i32 = ADDD t1, t2")] == [events.NO_MATCH]


@pytest.mark.parametrize(("marker", "instruction"), [("", "SWAP_WORD"), ("Mem:", "SWAP")])
def test_a_memory_node_is_told_from_an_instruction_of_its_name(marker, instruction):
    table = table_of("""
        def swap : SDNode<"TISD::SWAP", SDTIntUnaryOp, [SDNPHasChain, SDNPMayLoad, SDNPMayStore, SDNPMemOperand]>;
        def SWAP : I<(outs G32:$d), (ins G32:$a)>;
        def SWAP_WORD : I<(outs G32:$d), (ins G32:$a), [(set G32:$d, (swap G32:$a))]>;
    """)
    text = with_arguments(f"t4: i32,ch = SWAP<{marker}(load store (s32) on %ir.p)> t0, t1")
    assert selected(table, text)["t4"].startswith(f"i32,ch = {instruction}<")


def test_a_node_without_a_name_is_undecided(table):
    assert [failure.kind for failure in failures_of(table, "t4: i32 = <<Unknown DAG Node>> t1")] == [events.UNDECIDED]


def test_notes(table):
    reporter = Reporter()
    texts(table, "t4: i32 = add t1, t2\nt5: i32 = add t1, t3", reporter=reporter)
    assert "may take a node first" in reporter.messages[0]
    assert reporter.messages[1].startswith("note: t4 is left out")


def test_a_failed_check_says_what_it_wanted_and_found():
    seen = []
    text = with_arguments("t4: i32 = sign_extend_inreg t1, ValueType:ch:i16\nt5: i32 = shl t4, Constant:i32<2>")
    Selector(table_of(PATTERNS, "llvm", 10)).select(dag_of(text), seen.append)
    (mismatch,) = [event.mismatch for event in seen if isinstance(event, events.Failed)]
    assert mismatch[1:] == ("ValueType:ch:i8", "ValueType:ch:i16")
    (matched,) = [event for event in seen if isinstance(event, events.Matched)]
    assert matched.bindings[0].label == "t4"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("t9: i32 = sign_extend_inreg t1, ValueType:ch:i8", None),
        ("t9: i32 = mul t1, t2", events.UNDECIDED),
        ("t9: i32 = ctpop t1", events.NO_MATCH),
    ],
)
def test_a_pasted_tree_is_decided_only_by_what_it_shows(table, text, kind):
    failures = Selector(table).select(parse_tree(text)).failures
    assert [failure.kind for failure in failures] == [kind] * bool(kind)


def test_intrinsic_numbers_of_a_table_without_names(table):
    number = table.intrinsic_numbers["llvm.t.round.up"]
    nameless = table.replaced({"intrinsic_name_index": [], "intrinsic_number_index": []})
    call = "t4: i32 = llvm.t.{} TargetConstant:i64<{}>, t1".format
    assert texts(nameless, call("round.up", number)) == ["i32 = ROUND_UP t1"]
    (failure,) = failures_of(nameless, call("round.down", number))
    assert f"is {number} in the dump and {number - 1} in the table, where {number} is ROUND_UP" in failure.reason
    assert failures_of(nameless, call("other", 99999))[0].kind == events.UNDECIDED
    assert failures_of(table, call("other", number))[0].reason == "the table knows no intrinsic llvm.t.other"


def test_a_convergence_token_is_selected_under_the_glue_that_lowering_made(table):
    text = "t4: glue = CONVERGENCECTRL_GLUE convergencectrl_anchor:Untyped"
    assert texts(table, text) == ["glue = CONVERGENCECTRL_GLUE CONVERGENCECTRL_ANCHOR:Untyped"]


def test_a_stack_map_records_its_constants(table):
    text = "t4: ch,glue = callseq TargetConstant:i64<0>\n"
    text += "t5: ch,glue = stackmap t4, t4:1, {0}<7>, {0}<0>, Constant:i32<3>, t1"
    dag = dag_of(with_arguments(text.format("TargetConstant:i64")))
    Selector(table).select_node(dag, dag.root.node)
    labels = [operand.label.removeprefix("TargetConstant:") for operand in dag.root.operands]
    assert (dag.root.name, labels) == ("STACKMAP", ["i64<7>", "i64<0>", "i64<2>", "i32<3>", "t1", "t4", "t4:1"])


@given(st.integers(0, 2**32))
def test_folding_loads_never_makes_a_cycle(seed):
    rng = random.Random(seed)
    chains, values, lines = ["t0"], ["t1", "t2"], []
    for number in range(4, 24):
        chain, left, right = rng.choice(chains[-3:]), *rng.choices(values[-3:], k=2)
        types, text = rng.choice(
            [
                ("i32,ch", f"load<(load 4)> {chain}, {rng.choice(('t1', left))}, undef:i32"),
                ("i32", f"mul {left}, {right}"),
                ("i32", f"add {left}, Constant:i32<1>"),
                ("ch", f"store<(store 4)> {chain}, {left}, t1, undef:i32"),
                ("ch", f"TokenFactor {chain}, {rng.choice(chains)}"),
            ]
        )
        lines.append(f"t{number}: {types} = {text}")
        values += [f"t{number}"] * types.startswith("i32")
        chains += [f"t{number}:1" if "," in types else f"t{number}"] * types.endswith("ch")
    lines.append(f"t24: ch = store<(store 4)> {chains[-1]}, {values[-1]}, t3, undef:i32")
    dag, failures = Selector(table_of(PATTERNS, "llvm", 10)).select(dag_of(with_arguments("\n".join(lines))))
    assert not failures
    assert_consistent(dag)
    places = {node: place for place, node in enumerate(dag.live_nodes())}
    assert all(places[operand.node] < place for node, place in places.items() for operand in node.operands)
