import pytest

from isel.dag.dump.printer import format_node
from isel.dag.editor import EditError, Editor
from tests.support.selection import assert_consistent, dag_of, with_arguments


def edited(text):
    dag = dag_of(with_arguments(text))
    return dag, Editor(dag), {node.id: node for node in dag.nodes}


def live(dag):
    assert_consistent(dag)
    return [format_node(node) for node in dag.live_nodes() if node.operands and node.name != "CopyFromReg"]


def test_an_operand_that_is_folded_dies():
    dag, editor, nodes = edited("t4: i32 = mul t1, t2\nt5: i32 = add nsw t4, t3")
    assert editor.morph(nodes["t5"], "T::MADD", ["i32"], [nodes["t1"], nodes["t2"], nodes["t3"]]) is nodes["t5"]
    assert live(dag) == ["t5: i32 = MADD nsw t1, t2, t3"]
    assert (nodes["t4"].is_dead, nodes["t1"].users()) == (True, [nodes["t5"]])


def test_equal_nodes_merge_and_so_do_their_users():
    dag, editor, nodes = edited(
        "t4: i32 = add t1, t1\nt5: i32 = shl t1, Constant:i32<1>\nt6: i32 = sub t4, t2\nt7: i32 = sub t5, t2\n"
        "t8: i32 = xor t6, t7"
    )
    editor.morph(nodes["t7"], "T::SUB", ["i32"], nodes["t7"].operands)
    editor.morph(nodes["t6"], "T::SUB", ["i32"], nodes["t6"].operands)
    first = editor.morph(nodes["t4"], "T::DOUBLE", ["i32"], [nodes["t1"]])
    assert editor.morph(nodes["t5"], "T::DOUBLE", ["i32"], [nodes["t1"]]) is first
    assert live(dag) == ["t4: i32 = DOUBLE t1", "t6: i32 = SUB t4, t2", "t8: i32 = xor t6, t6"]


def test_nodes_that_make_glue_never_merge():
    _, editor, nodes = edited("t4: i32 = add t1, t1")
    made = [editor.machine_node("T::CMP", types, [nodes["t1"]]) for types in (["Glue"], ["Glue"], ["i32"], ["i32"])]
    assert (made[0] is made[1], made[2] is made[3]) == (False, True)


def test_users_follow_a_chain_and_glue_to_their_new_numbers():
    dag, editor, nodes = edited("t4: ch,glue = TISD::A t0\nt5: ch = TISD::B t4, t4:1")
    editor.morph(nodes["t4"], "T::A", ["i32", "Other", "Glue"], [nodes["t0"]])
    assert live(dag) == ["t4: i32,ch,glue = A t0", "t5: ch = TISD::B t4:1, t4:2"]


def test_the_root_follows_its_chain():
    dag, editor, nodes = edited("t4: ch = TISD::A t0")
    editor.morph(nodes["t4"], "T::A", ["i32", "Other"], [nodes["t0"]])
    assert dag.root.label == "t4:1"
    assert_consistent(dag)


def test_glue_in_use_cannot_be_dropped():
    _, editor, nodes = edited("t4: ch,glue = TISD::A t0\nt5: ch = TISD::B t4, t4:1")
    with pytest.raises(EditError, match="result 1 of TISD::A is in use"):
        editor.morph(nodes["t4"], "T::A", ["Other"], [nodes["t0"]])


def test_a_result_in_use_cannot_be_dropped():
    dag, editor, nodes = edited("t4: i32,i32 = udivrem t1, t2\nt5: i32 = add t4, t4:1")
    with pytest.raises(EditError, match="result 1 of udivrem is in use"):
        editor.morph(nodes["t4"], "T::DIV", ["i32"], nodes["t4"].operands)
    assert live(dag)[0] == "t4: i32,i32 = udivrem t1, t2"


def test_leaves_are_shared_with_the_dump():
    _, editor, nodes = edited("t4: i32 = TISD::A TargetConstant:i8<-1>, Constant:i8<-1>, FrameIndex:i32<2>")
    immediate, constant, slot = nodes["t4"].operands
    assert editor.constant(255, "i8") is immediate is editor.to_target(constant)
    assert editor.to_target(slot).label == "TargetFrameIndex:i32<2>"
    assert [editor.register(name, "i32").label for name in ("T::R1", "")] == ["Register:i32 $r1", "Register:i32 $noreg"]


def test_the_operands_of_a_very_wide_node_are_replaced():
    count = 1100
    lines = [f"t{n}: i32 = AssertZext t{n % 3 + 1}, ValueType:ch:i{n}" for n in range(4, count)]
    dag, editor, nodes = edited(
        "\n".join([*lines, f"t{count}: i32 = TISD::ALL " + ", ".join(f"t{n}" for n in range(4, count))])
    )
    for n in range(4, count):
        editor.replace(nodes[f"t{n}"], nodes[f"t{n}"].operands[:1])
    editor.replace_uses(nodes["t3"], nodes["t1"])
    assert [value.label for value in dag.root.operands] == [("t1", "t2", "t1")[n % 3] for n in range(4, count)]
    assert_consistent(dag)


def test_flags_that_are_typed_as_a_chain_become_a_value():
    dag, editor, nodes = edited("t4: ch = TISD::TEST t1, t2\nt5: i32 = TISD::PICK t3, t4")
    editor.morph(nodes["t4"], "T::TEST", ["i32"], nodes["t4"].operands)
    assert live(dag) == ["t4: i32 = TEST t1, t2", "t5: i32 = TISD::PICK t3, t4"]
