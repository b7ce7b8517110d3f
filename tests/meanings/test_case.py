import threading

import pytest

z3 = pytest.importorskip("z3", reason="needs z3-solver, from the `prove` extra")


def test_no_thread_outlives_a_check():
    """One that did could free the solver during the next check, which crashes Z3."""
    from isel.meanings.case import Budget

    before, budget = threading.active_count(), Budget(60)
    for number in range(50):
        assert budget.check(z3.Solver(), 10, z3.BitVec("x", 8) == number) == z3.sat
        assert threading.active_count() == before
