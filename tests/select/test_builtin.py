"""What LLVM's generic code does, it does whatever the target."""

import pytest

import isel

ARGUMENTS = """t0: ch = EntryToken
t2: {0},ch = CopyFromReg t0, Register:{0} %0
t4: {0},ch = CopyFromReg t0, Register:{0} %1
"""


def selected(lines, table, type="f32", emit="dag"):
    result = isel.select_instructions(ARGUMENTS.format(type) + lines, isel.Config(table=table), emit=emit)
    assert not result.failures
    return result.text


@pytest.mark.parametrize("table", ["nvptx10", "nvptx22"])
@pytest.mark.parametrize(
    ("strict", "plain"),
    [
        ("f32,ch = strict_fadd t0, t2, t4", "f32 = fadd t2, t4"),
        ("f32,ch = strict_fsqrt t0, t2", "f32 = fsqrt t2"),
        ("i32,ch = strict_fp_to_sint t0, t2", "i32 = fp_to_sint t2"),
        ("i1,ch = strict_fsetcc t0, t2, t4, setolt:ch", "i1 = setcc t2, t4, setolt:ch"),
        ("i1,ch = strict_fsetccs t0, t2, t4, setoge:ch", "i1 = setcc t2, t4, setoge:ch"),
    ],
)
def test_a_strict_operation_leaves_the_chain_and_is_selected_as_the_plain_one(table, strict, plain):
    use = "t7: ch = CopyToReg {}, Register:" + plain.partition(" ")[0] + " %2, t5\n"
    assert selected(f"t5: {strict}\n{use.format('t5:1')}", table) == selected(f"t5: {plain}\n{use.format('t0')}", table)
    assert selected(f"t5: {strict}\n", table, emit="mir") == selected(f"t5: {plain}\n", table, emit="mir")


def test_no_pattern_folds_two_strict_operations():
    plain = "t5: f32 = fsqrt afn t2\nt6: f32 = fdiv afn ConstantFP:f32<1.0>, t5\n"
    strict = "t5: f32,ch = strict_fsqrt afn t0, t2\nt6: f32,ch = strict_fdiv afn t5:1, ConstantFP:f32<1.0>, t5\n"
    assert "rsqrt" in selected(plain, "nvptx22", emit="ptx")
    assert "rsqrt" not in selected(strict, "nvptx22", emit="ptx")


@pytest.mark.parametrize("table", ["toy", "nvptx22"])
@pytest.mark.parametrize(
    ("node", "instruction"),
    [
        ("ch = reloc_none t0, TargetExternalSymbol:i64'keep'", "ch = RELOC_NONE TargetExternalSymbol:i64'keep', t0"),
        ("ch = fake_use t0, t2", "ch = FAKE_USE t2, t0"),
        ("ch = MemBarrier t0", "ch = MEMBARRIER t0"),
        ("i32 = freeze t2", "i32 = COPY t2"),
        ("i32 = arith_fence t2", "i32 = ARITH_FENCE t2"),
    ],
)
def test_nodes_that_need_no_pattern(table, node, instruction):
    assert f"t5: {instruction}\n" in selected(f"t5: {node}\n", table, "i32")
