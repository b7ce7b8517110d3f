import pytest

import isel


@pytest.mark.parametrize("table", ["nvptx10", "nvptx22", "toy"])
def test_a_copy_of_a_chain_is_shown_as_machine_ir(table):
    dump = """Optimized legalized selection DAG: %bb.0 'f:'
SelectionDAG has 4 nodes:
  t0: ch = EntryToken
    t1: i32 = freeze t0
  t2: ch = CopyToReg t0, Register:i32 %0, t1
"""
    assert "COPY" in isel.select_instructions(dump, isel.Config(table=table)).text
