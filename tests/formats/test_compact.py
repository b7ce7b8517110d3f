import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.compiler.matcher import tree
from isel.formats.compact.encode import compact
from isel.formats.disassemble import disassemble
from isel.formats.layout.encode import encode
from isel.formats.load import load_table
from isel.formats.stats import table_stats
from isel.support.diagnostics import IselError
from isel.table.description import OPERATOR, Description, PatternInfo, Tree
from isel.table.steps import FINISHING, walk
from tests.bench.encoding import select_all
from tests.support.tables import World, disagreements, random_table, run

PATTERNS = Description("T", (PatternInfo(Tree(OPERATOR, "p"), Tree(OPERATOR, "r"), 3),) * 400)


def finish(number, *slots):
    return tree.EmitNode(f"T::I{number}", ("i32",), slots, pattern=number)


@settings(max_examples=50)
@given(st.integers(0, 10**6), st.sampled_from([10, 14, 21, 22]))
def test_it_selects_what_llvms_layout_selects(seed, llvm):
    table = random_table(seed, llvm)
    compacted = compact(table)
    assert list(disagreements(table, compacted)) == []
    assert compacted.llvm_layout.code == table.code


def test_the_comparison_notices_a_change_of_order():
    first = [tree.CheckPatternPredicate("a"), finish(0)]
    one, other = ([tree.Scope(bodies)] for bodies in ([first, [finish(1)]], [[finish(1)], first]))
    assert list(disagreements(encode(one, PATTERNS, 10), encode(other, PATTERNS, 10), seeds=5))


def intrinsics(count):
    bodies = [[tree.CheckInteger(4000 + n, 0), tree.Record(1), tree.Record(2), finish(n, 0, 1)] for n in range(count)]
    return encode([tree.CheckOpcode("ISD::INTRINSIC_WO_CHAIN"), tree.Scope(bodies)], PATTERNS, 10)


def test_patterns_that_differ_only_in_their_instruction_share_their_items():
    table = compact(intrinsics(2))
    assert list(disassemble(table)) == [
        "      0  check-opcode ISD::INTRINSIC_WO_CHAIN",
        "      3  switch-integer child 0",
        "           case 4000 -> 14",
        "           case 4001 -> 14, counter +1",
        "     14  record child 1, child 2",
        "     18  morph-node i32 #0 #1  ; pattern 0 T::I0, 1 T::I1",
    ]
    assert compact(intrinsics(400)).size - compact(intrinsics(300)).size == 100 * (5 + 2)


def test_llvms_layout_is_listed_in_the_same_words():
    assert list(disassemble(intrinsics(2)))[:7] == [
        "      0  check-opcode ISD::INTRINSIC_WO_CHAIN",
        "      3  scope",
        "          try, up to 18:",
        "      5    check-integer child 0 4000",
        "      8    record child 1",
        "      9    record child 2",
        "     10    morph-node T::I0 i32 #0 #1  ; pattern 0",
    ]


def test_a_move_alone_still_needs_the_operand():
    bodies = [[tree.MoveChild(2), tree.MoveParent(), finish(0)], [finish(1)]]
    table = compact(encode([tree.Scope(bodies)], PATTERNS, 10))
    worlds = [World(seed) for seed in range(40)]
    assert [run(table, world)[0] for world in worlds] == [int(not world.exists((2,))) for world in worlds]
    assert not all(world.exists((2,)) for world in worlds)


def test_a_repeated_case_is_never_reached():
    cases = [("i32", [tree.CheckPatternPredicate("a"), finish(0)]), ("i32", [finish(1)]), ("i64", [finish(2)])]
    table = compact(encode([tree.SwitchType(cases)], PATTERNS, 10))
    assert {step.pattern for step in walk(table.steps) if step.op in FINISHING} == {0, 2}


def test_a_table_without_patterns_selects_nothing():
    assert run(compact(encode([], PATTERNS, 10)), World(0)) is None


def test_shared_bytes_cannot_unfold_without_end():
    both_ways_on = bytes([0, 2, 0, 0, 0])  # a scope whose two alternatives are the next item
    table = compact(intrinsics(1))
    table = table.replaced({"compact": both_ways_on * 60 + bytes([0, 0, 0])})
    with pytest.raises(IselError, match="its links lead too far"):
        run(table, World(0))


@pytest.mark.parametrize("seed", range(5))
def test_the_statistics_account_for_every_byte(seed):
    for table in (random_table(seed, 21), compact(random_table(seed, 21))):
        stats = table_stats(table)
        assert sum(share.bytes for share in stats.kinds) == stats.bytes == table.size
        assert stats.patterns == len(table.patterns)


def test_the_reference_table_halves_and_selects_the_same(reference_table):
    table = load_table(reference_table, encoding="compact")
    assert (table.llvm_layout.size, len(table.patterns)) == (150_635, 5_641)
    assert table.size <= 150_635 // 2
    assert list(disagreements(table.llvm_layout, table, every=25, seeds=1)) == []


@pytest.mark.parametrize("name", ["llvm10-ops", "llvm10-intrinsics"])
def test_it_runs_a_quarter_of_the_items_at_most(corpus, name):
    logs = sorted(corpus(name).glob("*.log"))[::12]
    table = load_table("nvptx10")
    (ours, selected), (theirs, expected) = select_all(table, logs), select_all(table.llvm_layout, logs)
    assert selected == expected
    assert 0 < ours.items <= theirs.items / 4
