"""An .inc without names for its intrinsics never selects a neighbour's instruction."""

import pytest

from isel.formats.intrinsic_numbers import instructions_by_number
from isel.formats.load import load_table
from isel.select import events
from isel.select.numbering import Numbering
from isel.select.selector import Selector
from isel.select.settings import Settings
from tests.support.selection import dag_of


def call(name, number):
    return dag_of(f"t1: f32 = undef\nt2: i32 = {name} TargetConstant:i64<{number}>, t1")


@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_the_next_rounding_mode_is_not_taken_for_this_one(shift):
    table, name = load_table("nvptx10"), "llvm.nvvm.f2i.rn"
    nameless = table.replaced({"intrinsic_name_index": [], "intrinsic_number_index": []})
    selection = Selector(nameless, Settings()).select(call(name, table.intrinsic_numbers[name] + shift))
    assert [failure.kind for failure in selection.failures] == [events.UNDECIDED] * abs(shift)
    assert selection.dag.root.node.name == (name if shift else "CVT_s32_f32")


def test_a_shift_of_one_is_seen_for_each_intrinsic_of_the_reference(reference_table, shared):
    numbering = Numbering(Selector(load_table(reference_table)).context)
    named = load_table(reference_table, intrinsics=shared / "facts" / "seed-intrinsics.tsv")
    with_patterns = instructions_by_number(named)
    in_table = [(name, number) for name, number in named.intrinsic_numbers.items() if number in with_patterns]
    assert len(in_table) == 954
    for name, number in in_table:
        assert [bool(numbering.evidence_against(name, number + shift)) for shift in (-1, 0, 1)] == [True, False, True]
