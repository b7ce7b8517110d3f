from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from isel.dag.dump.printer import format_node
from isel.dag.editor import EditError, Editor
from isel.dag.transaction import Transaction
from tests.support.selection import assert_consistent, dag_of, with_arguments

NODES = """t4: i32 = add t1, Constant:i32<1>
t5: i32 = add t2, Constant:i32<1>
t6: i32 = mul t4, t3
t7: i32 = mul t5, t3
t8: i32 = xor t6, t7"""


def state(dag):
    assert_consistent(dag)
    return [(format_node(node), node.uses, {user.id for user in node.users()}) for node in dag.live_nodes()]


def change(editor, kind, first, second):
    nodes = [node for node in editor.dag.live_nodes() if node.types == ("i32",) or node.name == "CopyFromReg"]
    low, high = (nodes[index] for index in sorted((first % len(nodes), second % len(nodes))))
    if low is high or high.name == "CopyFromReg":
        editor.machine_node("T::NEW", ["i32"], [low])
    elif kind == 0:
        editor.morph(high, "T::OP", ["i32", "Glue"][: 1 + first % 2], [low])
    elif kind == 1:
        editor.replace(high, [low])
    else:
        editor.reshape(high, "ISD::SUB", ["i32"], [low, editor.constant(second)])


CHANGES = st.lists(st.tuples(st.integers(0, 2), st.integers(0, 20), st.integers(0, 20)), max_size=5)


@settings(max_examples=150)
@given(CHANGES)
def test_rolling_back_restores_the_dag_and_equal_changes_look_equal(undone):
    dag = dag_of(with_arguments(NODES))
    editor = Editor(dag)
    transaction = Transaction(editor)
    before, savepoint, seen = state(dag), transaction.savepoint(), []
    assert transaction.changes(savepoint) is None
    for _ in range(2):
        for step in undone:
            with suppress(EditError):
                change(editor, *step)
        seen.append(transaction.changes(savepoint))
        transaction.roll_back(savepoint)
        assert state(dag) == before
    assert seen[0] == seen[1]
    assert (seen[0] is None) == (not undone)
