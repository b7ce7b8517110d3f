"""Each operation has a meaning wherever its role says that it needs one, and any other is an error."""

import pytest

from isel.formats.compact.format import KINDS
from isel.select.matcher import mismatch
from isel.select.matcher.builder import build
from isel.select.matcher.checks import Checks
from isel.select.matcher.match import Match
from isel.select.selector import Selector
from isel.table.steps import BUILDING, CHECKS, CODE_SECTIONS, FINISHING, Op, Role, Step, UnhandledStepError
from tests.support import tables
from tests.support.selection import dag_of, with_arguments


@pytest.fixture
def context():
    table = tables.random_table(0, 22).replaced(
        {
            "conditions": ["true"],
            "node_predicates": tables.PREDICATES,
            "operand_predicates": [tables.WITH_OPERANDS],
            "complex_patterns": tables.COMPLEX,
        }
    )
    context = Selector(table).context
    context.start_block(dag_of(with_arguments("t4: i32 = add t1, t2")))
    context.root = context.dag.root.node
    return context


def step_of(op):
    return Step(op, symbol="T::I", types=("i32",), slots=(0,), recorded=1)


def is_handled(function, *arguments):
    try:
        function(*arguments)
    except UnhandledStepError:
        return False
    return True


def test_exactly_the_checks_are_evaluated_and_described(context):
    checks, stack = Checks(context), (context.root, context.root.operands[0])
    plain = [op for op in Op if op.role is not Role.SWITCH]
    for function in checks.evaluate, lambda *arguments: mismatch.describe(checks, *arguments):
        assert {op for op in plain if is_handled(function, step_of(op), stack, stack[1:])} == CHECKS


def test_exactly_the_records_take_from_a_node(context):
    taking = {op for op in Op if is_handled(Match().take_from, context.root, step_of(op))}
    assert taking == {op for op in Op if op.role is Role.RECORD} - {Op.RECORD}


@pytest.mark.parametrize("op", [op for op in Op if op is not Op.EMIT_NODE_XFORM], ids=repr)
def test_exactly_the_building_steps_build(context, op):
    match = Match()
    match.slots = [context.root.operands[0]] * 2
    match.plan = (step_of(op),) if op in FINISHING else (step_of(op), step_of(Op.MORPH_NODE_TO))
    assert is_handled(build, context, context.root, match) == (op in BUILDING | FINISHING)


def test_the_compact_encoding_has_every_operation_that_does_something():
    assert {op for op, _ in KINDS} == {op for op in Op if op.role is not Role.NOTHING}


def test_code_is_numbered_in_sections_that_exist(context):
    assert all(hasattr(context.table, section) for section in CODE_SECTIONS.values())
