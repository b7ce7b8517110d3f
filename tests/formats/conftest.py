import pytest

from isel.formats.inc.write import write_inc
from isel.formats.load import load_table


@pytest.fixture(scope="session")
def toy_inc():
    return write_inc(load_table("toy"))


@pytest.fixture(scope="session")
def probe(root):
    return root / "tests" / "formats" / "data" / "probe.td"
