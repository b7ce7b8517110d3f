from importlib.util import find_spec

import pytest


@pytest.fixture(scope="session")
def llvm(unavailable):
    """The LLVM of the `llvm` extra."""
    from isel.llvm.run import Llvm

    if find_spec("llvmlite") is None:
        unavailable("needs the llvm extra")
    return Llvm()
