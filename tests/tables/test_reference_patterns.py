"""The bundled nvptx10 against LLVM 10's own table, on a DAG made from each of that table's patterns."""

import re
from collections import defaultdict
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.dag.dump.reader import parse_dags
from isel.formats.load import load_table
from isel.select.settings import Settings
from isel.session.session import make_selector
from isel.support.diagnostics import Reporter
from isel.support.valuetypes import sign_extend
from isel.table.rules import intrinsic_operand, rules
from isel.table.steps import Op
from isel.tools.check.dag_diff import Comparer
from isel.tools.witness.search import Witnesses

TRIPLES = ["nvptx64-nvidia-cuda", "nvptx-nvidia-cuda"]
GPUS = [("sm_20", "+ptx32"), ("sm_30", "+ptx50"), ("sm_30", "+ptx60"), ("sm_35", "+ptx42"), ("sm_53", "+ptx42")]
GPUS += [("sm_60", "+ptx64"), *product(["sm_70", "sm_72", "sm_75"], ["+ptx60", "+ptx61", "+ptx63", "+ptx64"])]
OPTIONS = [
    {"nvptx-f32ftz": ftz, **others}
    for ftz in ("0", "1")
    for others in (
        {"nvptx-fma-level": "0", "nvptx-prec-divf32": "2"},
        {"nvptx-fma-level": "1", "nvptx-prec-divf32": "1", "nvptx-prec-sqrtf32": "0"},
        {"nvptx-prec-divf32": "0", "nvptx-short-ptr": "1", "enable-unsafe-fp-math": "1"},
    )
]
GRID = [
    *(Settings(cpu=cpu, features=ptx, options=options) for cpu, ptx in GPUS for options in OPTIONS),
    Settings(opt=0),
    Settings(answers={"getPTXVersion": "30"}),  # no feature names a version this old
]


class Runner:
    """One table, on any point of the grid."""

    def __init__(self, table):
        self.table = table
        self._selectors = {}

    def _selector(self, point, triple):
        if (point, triple) not in self._selectors:
            settings = GRID[point]._replace(triple=triple)
            self._selectors[point, triple] = make_selector(self.table, settings, None, Reporter())
        return self._selectors[point, triple]

    def select(self, text, point, triple):
        """The DAG, with its last node selected."""
        dag = next(parse_dags(text, "<pattern>"))
        self._selector(point, triple).select_node(dag, dag.root.node)
        return dag

    def truth(self, point):
        self.select("t0: ch = EntryToken\n", point, TRIPLES[0])
        return [self._selector(point, TRIPLES[0]).context.cxx.pattern_predicate(it) for it in self.table.conditions]


def family(table, rule):
    """Rules of one family may compete for a node."""
    path = (intrinsic_operand(rule.opcode),)
    numbers = [check.wanted for check in rule.checks if check.op is Op.CHECK_INTEGER and check.path == path]
    return table.intrinsic_names[numbers[0]] if numbers else rule.opcode


def distinct_points(runners):
    """For each family, one point of the grid for each way that its conditions, in either table, can come out."""
    columns = defaultdict(set)
    for runner in runners:
        truths = list(zip(*map(runner.truth, range(len(GRID))), strict=True))
        for rule in rules(runner.table):
            columns[family(runner.table, rule)].update(truths[condition] for condition in rule.conditions)
    return {
        name: sorted({tuple(column[point] for column in found): point for point in range(len(GRID))}.values())
        for name, found in columns.items()
    }


def with_constants(text):
    """Constants in place of registers, so that the forms for either operand compete."""
    if "wmma" in text:
        return text  # thousands of patterns, and no forms for constants
    text = re.sub(r"(i\d\d),ch = CopyFromReg .* %(\d+)", r"\1 = Constant<\2>", text)
    return re.sub(r"(f\d+),ch = CopyFromReg .* %(\d+)", r"\1 = ConstantFP<\2.000000e+00>", text)


@pytest.fixture(scope="module")
def runners(shared, reference_table):
    names = shared / "facts" / "seed-intrinsics.tsv"
    reference = load_table(reference_table, intrinsics=names, encoding="compact")
    return Runner(reference), Runner(load_table("nvptx10"))


def test_the_grid_makes_each_condition_true_and_false(runners):
    for runner in runners:
        truths = zip(*map(runner.truth, range(len(GRID))), strict=True)
        for condition, answers in zip(runner.table.conditions, truths, strict=True):
            assert set(answers) == ({True} if condition == "(true)" else {True, False}), condition


def test_both_tables_select_the_same_for_every_pattern(runners):
    reference = runners[0]
    points = distinct_points(runners)
    witnesses = [(triple, Witnesses(reference.table, Settings(triple=triple))) for triple in TRIPLES]
    comparer, winners, all_rules = Comparer(), set(), list(rules(reference.table))
    for rule in all_rules:
        found = next(((triple, dag.dag) for triple, maker in witnesses for dag in maker.fitting([rule])), None)
        assert found, f"no DAG for {reference.table.patterns[rule.pattern].source}"
        triple, plain = found
        for text, point in product({plain, with_constants(plain)}, points[family(reference.table, rule)]):
            wanted, got = (runner.select(text, point, triple) for runner in runners)
            assert not comparer.differences(wanted, got), f"{text}{GRID[point]}"
            if origin := wanted.root.node.origin:
                winners.add(origin.pattern)

    # The others lose to an equal or better pattern whatever the subtarget: generic atomics that assume
    # global memory (100), unsigned scoped atomics (40), xor of i1 with a constant, and one setne.
    assert len(all_rules) - len(winners) == 142


INPUTS = """\
t0: ch = EntryToken
t1: i16,ch = CopyFromReg t0, Register:i16 %1
t2: i32,ch = CopyFromReg t0, Register:i32 %2
t3: i64,ch = CopyFromReg t0, Register:i64 %3
"""
WITH_A_TESTED_CONSTANT = [
    *(
        f"t4: {wide} = {extend} {value}\nt5: {wide} = {operation} t4, Constant:{constant}"
        for extend in ("sign_extend", "zero_extend")
        for wide, narrow, value in (("i32", "i16", "t1"), ("i64", "i32", "t2"))
        for operation, constant in (("mul", wide), ("shl", narrow))
    ),
    "t5: i32 = rotl t2, Constant:i32",
    "t5: i64 = rotr t3, Constant:i32",
    "t5: i64 = llvm.nvvm.rotate.b64 TargetConstant:i64<{rotate}>, t3, Constant:i32",
]
EDGES = [sign * (1 << bits) + step for sign in (1, -1) for bits in (0, 4, 5, 6, 15, 16, 31, 32) for step in (-1, 0)]


@pytest.mark.parametrize("nodes", WITH_A_TESTED_CONSTANT)
@given(number=st.sampled_from(EDGES))
def test_our_own_predicates_and_transforms_agree_at_their_edges(runners, nodes, number):
    nodes = nodes.format(rotate=runners[0].table.intrinsic_numbers["llvm.nvvm.rotate.b64"])
    text = f"{INPUTS}{nodes}<{sign_extend(number, int(nodes[-2:]))}>\n"
    wanted, got = (runner.select(text, 0, TRIPLES[0]) for runner in runners)
    assert wanted.root.node.is_machine or nodes.endswith("i16")  # any other 16-bit shift amount has no pattern
    assert Comparer().differences(wanted, got) == []
