import pytest

from isel.support.diagnostics import IselError
from isel.tablegen.load import load_records


@pytest.fixture
def load(tmp_path):
    def load_text(text, **options):
        path = tmp_path / "main.td"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_records(path, **options)

    return load_text


@pytest.fixture
def refusal(load):
    def error_of(text, **options):
        with pytest.raises(IselError) as caught:
            load(text, **options)
        return caught.value

    return error_of
