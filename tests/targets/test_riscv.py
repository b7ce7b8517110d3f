import pytest

from isel.targets.riscv.hooks import hooks
from tests.support.selection import selected, table_of, with_arguments

PATTERNS = """
def slot : ComplexPattern<i32, 1, "SelectAddrFI", [frameindex]>;
def base : ComplexPattern<i32, 1, "SelectBaseAddr">;
def LOAD : I<(outs G32:$d), (ins G32:$a), [(set G32:$d, (load base:$a))]>;
def ADD : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (add G32:$a, G32:$b))]>;
def LEA : I<(outs G32:$d), (ins G32:$a, G32:$b), [(set G32:$d, (add slot:$a, G32:$b))]>;
"""


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("i32,ch = load<(load 4)> t0, t1, undef:i32", "i32,ch = LOAD<Mem:(load 4)> t1, t0"),
        (
            "i32,ch = load<(load 4)> t0, FrameIndex:i32<2>, undef:i32",
            "i32,ch = LOAD<Mem:(load 4)> TargetFrameIndex:i32<2>, t0",
        ),
        ("i32 = add t1, t2", "i32 = ADD t1, t2"),
        ("i32 = add FrameIndex:i32<2>, t2", "i32 = LEA TargetFrameIndex:i32<2>, t2"),
    ],
)
def test_addresses(text, wanted):
    assert selected(table_of(PATTERNS), with_arguments(f"t4: {text}"), hooks=hooks) == {"t4": wanted}
