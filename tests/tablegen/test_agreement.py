"""Agreement with llvm-tblgen. `fixtures/NAME.N.txt` is what version N prints for `NAME.td`."""

import random
import subprocess
from pathlib import Path

import pytest

from isel.support.diagnostics import IselError
from isel.tablegen.listing import json_listing, text_listing
from isel.tablegen.load import load_records
from tests.support.random_tablegen import random_program

FIXTURES = Path(__file__).parent / "fixtures"
ANSWERS = sorted(path.name for path in FIXTURES.glob("*.*.*"))


def tblgen(oracle, llvm, *arguments):
    command = [oracle(f"tools{llvm}") / "bin" / "llvm-tblgen", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("answer", ANSWERS)
def test_listing_equals_the_recorded_one(answer):
    name, llvm, form = answer.split(".")
    listing = json_listing if form == "json" else text_listing
    assert "".join(listing(load_records(FIXTURES / f"{name}.td", llvm=int(llvm)))) == (FIXTURES / answer).read_text()


@pytest.mark.parametrize("llvm", [10, 14, 21, 22])
def test_random_programs_give_llvms_records(oracle, tmp_path, llvm):
    path, compared = tmp_path / "random.td", 0
    for seed in range(40):
        path.write_text(random_program(random.Random(seed), llvm))
        done = tblgen(oracle, llvm, path)
        if done.returncode == 0:
            assert "".join(text_listing(load_records(path, llvm=llvm))) == done.stdout, seed
            compared += 1
        elif llvm >= 21 and done.returncode > 0:
            with pytest.raises(IselError):
                load_records(path, llvm=llvm)
    assert compared >= 25


@pytest.mark.parametrize("llvm", [10, 22])
def test_llvms_headers_tell_their_version_and_give_its_records(oracle, tmp_path, llvm):
    path, include = tmp_path / "headers.td", oracle(f"tools{llvm}") / "include"
    path.write_text('include "llvm/Target/Target.td"\n')
    records = load_records(path, [include])
    assert records.llvm == llvm
    expected = tblgen(oracle, llvm, path, f"-I{include}").stdout.splitlines()
    for ours, theirs in zip("".join(text_listing(records)).splitlines(), expected, strict=True):
        assert ours == theirs
