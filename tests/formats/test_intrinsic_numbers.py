"""Names of intrinsics from another build of LLVM are refused, and those of the table's own build are not."""

from pathlib import Path

import pytest

from isel import IselError, load_table
from isel.formats.intrinsic_numbers import misnumbering
from tests.support.toy import EXAMPLES, isel, toy_with

WORDS = [
    "average",
    "bitswap",
    "checksum",
    "dotproduct",
    "entropy",
    "fold",
    "gather",
    "histogram",
    "interleave",
    "jumble",
]
NAMED = """
let TargetPrefix = "toy" in def int_toy_{0} : Intrinsic<[llvm_i32_ty], [llvm_i32_ty], [IntrNoMem]>;
def {1} : Inst<(outs GPR:$d), (ins GPR:$a), "{0}", [(set GPR:$d, (int_toy_{0} GPR:$a))]>;
"""


@pytest.fixture
def header(tmp_path, monkeypatch):
    """Writes the names for `toy.inc`, with those from a word on shifted."""
    monkeypatch.chdir(tmp_path)
    source = toy_with(tmp_path, "".join(NAMED.format(word, f"{word.upper()}rr") for word in WORDS))
    assert isel("gen", source, "-o", "toy.inc").status == 0
    numbers = load_table(source).intrinsic_numbers

    def write(shift, start="a"):
        rows = [f"{w} = {numbers[f'llvm.toy.{w}'] + shift * (w >= start)}, // llvm.toy.{w}\n" for w in WORDS]
        Path("names.h").write_text("".join(rows))
        return "names.h"

    return write


def test_the_tables_own_names_are_taken(header):
    assert "llvm.toy.gather" in load_table("toy.inc", intrinsics=header(0)).intrinsic_numbers


@pytest.mark.parametrize(("shift", "start"), [(1, "a"), (-1, "a"), (416, "a"), (1, "e")])
def test_shifted_names_are_refused_each_time(header, shift, start):
    for _ in "cold", "cached":
        with pytest.raises(IselError, match=r"names.h: error: .* it gives llvm.toy.\w+ the number \d+, but the table"):
            load_table("toy.inc", intrinsics=header(shift, start))
    assert load_table("toy.inc", intrinsics=header(0)).intrinsic_names


def test_no_command_uses_or_stores_them(header):
    flags = "--intrinsics", header(1)
    assert isel("gen", "toy.inc", "-o", "toy.isel", *flags).status == 2
    assert not Path("toy.isel").exists()
    assert "numbers intrinsics otherwise" in isel("explain", EXAMPLES / "madd.dag", "--table", "toy.inc", *flags).err


def test_the_names_of_another_target_are_refused(header):
    Path("other.txt").write_text("99999 llvm.other.thing\n")
    with pytest.raises(IselError, match="it names none of the table's numbers"):
        load_table("toy.inc", intrinsics="other.txt")


def test_a_bundled_twin_judges_even_one_name():
    table = load_table("nvptx10")
    number = table.intrinsic_numbers["llvm.nvvm.f2i.rn"]
    assert misnumbering(table, table.intrinsic_names) == misnumbering(table, {number: "llvm.nvvm.f2i.rn"}) == ""
    assert f"the number {number + 1}, but" in misnumbering(table, {number + 1: "llvm.nvvm.f2i.rn"})


def test_the_reference_table_refuses_the_header_of_llvm_10(reference_table, oracle):
    with pytest.raises(IselError, match="4302, but the table selects INT_NVVM_ADD_RM_D for 3886"):
        load_table(reference_table, intrinsics=oracle("tools10") / "include/llvm/IR/IntrinsicsNVPTX.h")
