import pytest

from tests.support.small_target import compile_text


@pytest.fixture
def describe(tmp_path):
    return lambda text, llvm=None: compile_text(tmp_path, text, llvm).description
