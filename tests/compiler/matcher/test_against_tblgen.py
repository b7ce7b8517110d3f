"""Random targets, compiled by us and by each llvm-tblgen."""

import pytest

from isel.compiler.driver import compile_records
from isel.formats.inc.write import write_inc
from isel.formats.layout.encode import encode
from isel.tablegen.load import load_records
from tests.support.random_targets import random_target
from tests.support.same_tables import first_difference, run_tblgen


@pytest.mark.parametrize("llvm", [10, 14, 21, 22])
def test_random_target_gives_llvms_table(oracle, tmp_path, llvm):
    tools = oracle(f"tools{llvm}")
    path = tmp_path / "random.td"
    path.write_text(random_target(seed=llvm, llvm=llvm, patterns=600))
    theirs = run_tblgen(tools / "bin/llvm-tblgen", path, [tools / "include"])
    assert theirs.returncode == 0, theirs.stderr

    compiled = compile_records(load_records(path, [tools / "include"]))

    assert compiled.llvm == llvm
    assert len(compiled.description.patterns) > 1000
    assert first_difference(write_inc(encode(*compiled)), theirs.stdout) is None
