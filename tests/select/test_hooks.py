import pytest

from isel.formats.load import load_table
from isel.select import events
from isel.select.hooks import Hooks, Refused, Undecided, Unsupported, load_hooks
from isel.select.selector import Selector
from isel.support.diagnostics import IselError
from tests.support.manual import blocks
from tests.support.selection import assert_consistent, dag_of, selected, table_of, with_arguments

PATTERNS = """
def address : ComplexPattern<i32, 2, "SelectAddress">;
def memory : Operand<i32> { let MIOperandInfo = (ops G32, i32imm); }
def lucky : PatLeaf<(imm), [{ return isLucky(N->getSExtValue()); }]>;
def halve : SDNodeXForm<imm, [{ return halved(N); }]>;
def ADD : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (add G32:$a, G32:$b))]>;
def LOAD : I<(outs G32:$d), (ins memory:$a), [(set G32:$d, (load address:$a))]>;
def LUCK : I<(outs G32:$d), (ins i32imm:$a)>;
def : Pat<(i32 lucky:$a), (LUCK (halve imm:$a))>;
"""
ADD = "t4: i32 = add t1, t2"
LOAD = "t4: i32,ch = load<(load 4)> t0, t1, undef:i32"


@pytest.fixture
def table():
    return table_of(PATTERNS)


def texts(table, hooks, text):
    return list(selected(table, with_arguments(text), hooks=hooks).values())


def failures_of(table, hooks, text):
    dag, failures = Selector(table, hooks=hooks).select(dag_of(with_arguments(text)))
    assert_consistent(dag)
    return [(failure.kind, failure.reason, failure.hook) for failure in failures]


def test_a_hook_selects_or_passes(table):
    hooks = Hooks()

    @hooks.select("ISD::ADD")
    def double(context, node):
        return (
            context.machine_node("T::DOUBLE", node.types, node.operands[:1]) if len(set(node.operands)) == 1 else None
        )

    assert texts(table, hooks, ADD) == ["i32 = ADD t1, t2"]
    dag, _ = Selector(table, hooks=hooks).select(dag_of(with_arguments("t4: i32 = add t1, t1")))
    assert (dag.root.opcode, dag.root.origin.hook, dag.root.origin.covered) == ("T::DOUBLE", "double", (("t4", "add"),))


@pytest.mark.parametrize(
    ("exception", "kind"), [(Refused, events.REFUSED), (Unsupported, events.UNSUPPORTED), (Undecided, events.UNDECIDED)]
)
def test_a_hook_declines_and_what_it_made_is_dropped(table, exception, kind):
    hooks = Hooks()

    @hooks.select("ISD::A*")
    def decline(context, node):
        context.machine_node("T::HALF_DONE", node.types, node.operands)
        raise exception("not today")

    assert failures_of(table, hooks, ADD) == [(kind, "not today", "decline")]


def test_later_and_more_exact_hooks_come_first():
    base, user = Hooks(), Hooks()
    for hooks, name in ((base, "llvm.t.f"), (base, "ISD::INTRINSIC_VOID"), (user, "llvm.*"), (user, "llvm.t.f")):
        hooks.select(name)((hooks is user, name))
    assert Hooks(base, user).selectors_for("ISD::INTRINSIC_VOID", "llvm.t.f") == [
        (True, "llvm.t.f"),
        (False, "llvm.t.f"),
        (True, "llvm.*"),
        (False, "ISD::INTRINSIC_VOID"),
    ]


def test_a_complex_pattern(table):
    hooks = Hooks()
    assert failures_of(table, hooks, LOAD) == [
        (events.UNDECIDED, "the complex pattern SelectAddress() has no hook", "")
    ]
    hooks.complex_pattern("SelectAddress")(lambda context, value: [value])
    assert "a list of 2 values" in failures_of(table, hooks, LOAD)[0][1]
    hooks.complex_pattern("SelectAddress")(lambda context, value: [value, context.constant(context.parent.memory.bits)])
    assert texts(table, hooks, LOAD) == ["i32,ch = LOAD<Mem:(load 4)> t1, TargetConstant:i32<32>, t0"]


def test_functions_predicates_and_transforms(table):
    hooks = Hooks()
    hooks.function("isLucky")(lambda context, number: number == 14)
    hooks.transform("halve")(lambda context, node: context.constant(node.value // 2))
    assert texts(table, hooks, "t4: i32 = Constant<14>") == ["i32 = LUCK TargetConstant:i32<7>"]
    assert failures_of(table, hooks, "t4: i32 = Constant<2>")[0][0] == events.NO_MATCH
    hooks.predicate("lucky")(lambda context, node: True)
    assert texts(table, hooks, "t4: i32 = Constant<2>") == ["i32 = LUCK TargetConstant:i32<1>"]


def test_a_hook_has_the_table_select_a_node_of_its_own(table):
    hooks = Hooks()
    hooks.select("ISD::SHL")(
        lambda context, node: context.select(context.node("ISD::ADD", ["i32"], node.operands[:1] * 2))
    )
    dag, _ = Selector(table, hooks=hooks).select(dag_of(with_arguments("t4: i32 = shl t1, Constant:i32<1>")))
    assert (dag.root.name, [operand.label for operand in dag.root.operands]) == ("ADD", ["t1", "t1"])
    assert_consistent(dag)


def test_what_is_made_before_the_block_is_selected_too(table):
    hooks = Hooks()

    @hooks.before_block
    def or_to_add(context):
        for node in context.dag.live_nodes():
            if node.opcode == "ISD::OR":
                context.replace(node, context.node("ISD::ADD", node.types, node.operands))

    text = ADD + "\nt5: i32 = or t4, t3\nt6: i32 = add t5, t5"
    assert texts(table, hooks, text) == ["i32 = ADD t1, t2", "i32 = ADD t4, t3", "i32 = ADD t7, t7"]


def test_a_memory_operand_of_inline_assembly(table):
    hooks, flags = Hooks(), 3 << 16 | 6
    start = "ch,glue = inlineasm t0, TargetExternalSymbol:i32'x $0', MDNode:ch<null>, TargetConstant:i32<1>"
    text = f"t4: {start}, TargetConstant:i32<{flags | 1 << 3}>, t1"
    assert failures_of(table, hooks, text)[0][0] == events.UNDECIDED
    hooks.function("SelectInlineAsmMemoryOperand")(lambda context, value, kind: [value, context.constant(kind)])
    assert texts(table, hooks, text) == [f"{start}, TargetConstant:i32<{flags | 2 << 3}>, t1, TargetConstant:i32<3>"]


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("hooks = (", 2, "cannot load the hooks: SyntaxError"),
        ("hooks = 1", 0, "a hooks module must define `hooks = Hooks()`"),
        (
            "hooks = Hooks()\n@hooks.select('ISD::ADD')\ndef f(c, n):\n  return 1 / 0",
            5,
            "the hook f failed on t4: Zero",
        ),
        (
            "hooks = Hooks()\n@hooks.select('ISD::ADD')\ndef f(c, n):\n  return 'ADD'",
            0,
            "the hook f failed on t4: TypeError",
        ),
        ("hooks = Hooks()\n@hooks.select\ndef f(c, n):\n  pass", 3, "cannot load the hooks: TypeError"),
        (
            "hooks = Hooks()\n@hooks.function('isLucky')\ndef f(c):\n  pass",
            0,
            "the hook f failed on Constant:i32<1>: TypeError",
        ),
        ("hooks = Hooks()\n@hooks.before_block\ndef f(c):\n  raise Refused('no')", 5, "the hook f failed on the DAG"),
    ],
)
def test_a_fault_in_a_users_module_is_an_error_with_its_line(table, tmp_path, body, line, message):
    path = tmp_path / "mine.py"
    path.write_text(f"from isel.select.hooks import Hooks, Refused\n{body}\n")
    with pytest.raises(IselError) as caught:
        texts(table, load_hooks(str(path)), "t5: i32 = Constant<1>\nt4: i32 = add t1, t5")
    assert (caught.value.location[:2], caught.value.message[: len(message)]) == ((str(path), line), message)


def test_the_example_in_the_manual(root, tmp_path):
    path = tmp_path / "my_hooks.py"
    [module] = [text for _, title, text in blocks(root / "docs/hooks.md") if title == path.name]
    path.write_text(module)
    toy, hooks = load_table("toy"), load_hooks(str(path))
    assert texts(toy, hooks, "t4: i32 = mul t1, Constant:i32<2>") == ["i32 = ADDrr t1, t1"]
    assert failures_of(toy, hooks, "t4: i32 = sdiv t1, t2") == [
        (events.REFUSED, "this machine has no divider", "divide")
    ]
