"""Factoring on its own: the rewrites that its comments show, and that it never changes the winner."""

from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from isel.compiler.matcher import tree
from isel.compiler.matcher.factor import factor
from isel.compiler.matcher.tree import CheckOpcode, CheckType, Record, Scope, SwitchOpcode, SwitchType
from isel.compiler.versions import Dialect

LLVM = Dialect(21)
ADD, SUB = CheckOpcode("add"), CheckOpcode("sub")
I32, I64 = CheckType("i32"), CheckType("i64")
GUARD = tree.CheckPatternPredicate("guard")
A, B, C = (tree.CompleteMatch((), number) for number in range(3))


def test_an_alternative_overtakes_one_that_contradicts_it():
    expected = SwitchOpcode([("add", [Scope([[A], [C]])]), ("sub", [B])])
    assert factor([[ADD, A], [SUB, B], [ADD, C]], LLVM) == [expected]


def test_an_alternative_stays_behind_one_that_may_match_too():
    assert factor([[ADD, A], [GUARD, B], [ADD, C]], LLVM) == [Scope([[ADD, A], [GUARD, B], [ADD, C]])]


def test_a_check_is_hoisted_to_be_shared():
    assert factor([[I32, A], [Record(), I32, B]], LLVM) == [I32, Scope([[A], [Record(), B]])]


def test_a_type_switch_gathers_checks_that_do_not_come_first():
    expected = SwitchType([("i32", [Scope([[Record(), A], [C]])]), ("i64", [B])])
    assert factor([[Record(), I32, A], [I64, B], [I32, C]], LLVM) == [expected]


def test_a_long_common_prefix_needs_no_recursion():
    prefix = [Record()] * 5000
    assert factor([[*prefix, A], [*prefix, B]], LLVM) == [*prefix, Scope([[A], [B]])]


def winner(steps, node, recorded=()):
    """The pattern that matches a node of (opcode, type, first operand, guard), and what it recorded."""
    opcode, value_type, operand, guard = node
    for step in steps:
        match step:
            case Scope():
                return next(filter(None, (winner(each, node, recorded) for each in step.alternatives)), None)
            case SwitchOpcode() | SwitchType():
                label = opcode if isinstance(step, SwitchOpcode) else value_type
                return next((winner(body, node, recorded) for case, body in step.cases if case == label), None)
            case tree.CompleteMatch():
                return step.pattern, recorded
            case Record():
                recorded += (step.child,)
        holds = {CheckOpcode(opcode), CheckType(value_type), tree.CheckInteger(operand, 0), Record(), Record(0)}
        holds |= {GUARD} if guard else set()
        holds |= {CheckType("iPTR")} if value_type == "i64" else set()
        if step not in holds:
            return None
    return None


STEPS = [ADD, SUB, I32, I64, CheckType("f32"), CheckType("iPTR"), GUARD, Record(), Record(0)]
STEPS += [tree.CheckInteger(0, 0), tree.CheckInteger(1, 0)]
NODES = list(product(["add", "sub"], ["i32", "i64", "f32"], [0, 1], [False, True]))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(STEPS), max_size=4), max_size=8))
def test_every_node_has_the_winner_that_trying_each_sequence_gives(checks):
    sequences = [[*steps, tree.CompleteMatch((), number)] for number, steps in enumerate(checks)]
    expected = [winner([Scope(sequences)], node) for node in NODES]
    matcher = factor(sequences, LLVM)
    assert [winner(matcher, node) for node in NODES] == expected
