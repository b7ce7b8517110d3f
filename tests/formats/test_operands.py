import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.formats.layout.type_numbers import type_numbers
from isel.formats.operands import EXTENDED, ROTATED, WRAPPED, read_variable, signed_variable, to_signed


@pytest.mark.parametrize(
    ("value", "sign", "stored"),
    [
        (4125, WRAPPED, [29 | 128, 32]),
        (-1, WRAPPED, [255] * 9 + [1]),
        (-200, ROTATED, [17 | 128, 3]),
        (-(2**63), ROTATED, [1]),
        (-3, EXTENDED, [125]),
        (100, EXTENDED, [100 | 128, 0]),
        (-64, EXTENDED, [64]),
        (-(2**63), EXTENDED, [128] * 9 + [127]),
    ],
)
def test_integers_are_stored_as_llvm_stores_them(value, sign, stored):
    assert list(signed_variable(value, sign)) == stored


@given(st.integers(-(2**63), 2**63 - 1), st.sampled_from([WRAPPED, ROTATED, EXTENDED]))
def test_every_integer_comes_back(value, sign):
    stored, length = read_variable(signed_variable(value, sign), 0)
    assert to_signed(stored, length, sign) == value


@pytest.mark.parametrize("llvm", [21, 22])
def test_type_numbers_are_those_of_llvms_header(oracle, llvm):
    header = next(oracle(f"tools{llvm}").glob("include/llvm/*/GenVT.inc")).read_text()
    rows = re.findall(r"(?m)^ *GET_VT_ATTR\((\w+), (\d+)", header)
    expected = {name: int(number) if llvm < 22 else index for index, (name, number) in enumerate(rows, 1)}
    assert type_numbers(llvm) == expected


def test_type_numbers_drift():
    assert [type_numbers(llvm)["nxv2f64"] for llvm in (20, 21, 22)] == [188, 193, 209]
    assert [type_numbers(llvm)["iPTR"] for llvm in (20, 21, 22)] == [510, 510, 267]
