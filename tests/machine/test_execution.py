"""Our PTX computes what the IR means. The interpreter that says so is first tried on LLVM's own PTX."""

import pytest

from isel.machine import coalesce
from tests.parity.execution import faults, isel_ptx, llvm_ptx, module_of
from tests.support.nvptx_programs import record
from tests.support.ptx_machine import Machine, PtxError
from tests.support.random_control import Program

PROGRAMS = [Program(seed) for seed in range(20)]


@pytest.fixture(scope="module")
def llvm():
    pytest.importorskip("llvmlite")


@pytest.mark.parametrize("level", [0, 2])
def test_the_interpreter_runs_llvms_ptx(llvm, level):
    assert faults(PROGRAMS, llvm_ptx(PROGRAMS, level)) == {}


@pytest.mark.parametrize("level", [0, 2])
def test_our_ptx_gives_the_values_of_the_ir(llvm, level):
    ptx = isel_ptx(PROGRAMS, level)
    assert all(feature in ptx for feature in ("brx.idx", ".callprototype", "__local_depot1"))
    assert faults(PROGRAMS, ptx) == {}


def test_so_does_that_from_a_log_of_llvm_10(oracle, tmp_path):
    case = record(module_of(PROGRAMS[:8]), tmp_path / "loops", oracle("llvm10") / "bin" / "python")
    assert faults(PROGRAMS[:8], case.text(".s")) == {}
    assert faults(PROGRAMS[:8], case.run().assembly()) == {}


def test_the_programs_expose_a_copy_that_is_wrongly_removed(llvm, monkeypatch):
    monkeypatch.setattr(coalesce._Conflicts, "between", lambda *_: False)
    assert faults(PROGRAMS[12:], isel_ptx(PROGRAMS[12:], 0))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("add.s32 %r1, %r0, 1;", "%r0 is read, and nothing wrote it"),
        ("ld.local.b32 %r0, [slot];", "nothing wrote it"),
        ("st.local.b32 [slot+4], 1;", "outside every array"),
        ("st.b32 [slot], 1;", "outside every array"),
        ("mov.b32 %r0, 1;", "past the end"),
        ("sin.approx.f32 %r0, %r0;", "unknown instruction"),
    ],
)
def test_the_interpreter_is_strict(code, cause):
    with pytest.raises(PtxError, match=cause):
        Machine(f".func f()\n{{\n.reg .b32 %r<2>;\n.local .align 4 .b8 slot[4];\n{code}\n}}").run("f")
