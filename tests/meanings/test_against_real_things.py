"""Small runs of `tests.parity.meanings`."""

import shutil

import pytest

pytestmark = pytest.mark.usefixtures("solver")


def test_generic_nodes_compute_what_llvm_folds_them_to(library):
    from tests.parity.meanings import check_nodes

    compared, wrong = check_nodes(count=2)
    assert len(compared) > 60
    assert wrong == []


def test_ptx_computes_what_llvm_folds_its_intrinsics_to(library):
    from tests.parity.meanings import check_ptx

    compared, wrong = check_ptx(count=2)
    assert len(compared) > 40
    assert wrong == []


def test_riscv_computes_what_qemu_does(oracle):
    from tests.parity.meanings import check_riscv

    if not shutil.which("qemu-riscv64"):
        pytest.skip("needs qemu-riscv32 and qemu-riscv64")
    compared, wrong = check_riscv(oracle("tools22") / "bin" / "llvm-mc", count=4)
    assert len(compared) > 80
    assert wrong == []
