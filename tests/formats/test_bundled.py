from pathlib import Path

import pytest

from isel.formats.bundle import compile_bundled
from isel.formats.isel_file import write_isel
from isel.formats.load import load_table
from isel.table import bundled
from tests.fuzz.tables import unpacked


@pytest.mark.parametrize("name", bundled.BUNDLED)
def test_a_bundled_table_is_what_its_patterns_compile_to(root, name):
    # The inflated parts are compared, since builds of zlib deflate differently.
    _, fresh = unpacked(write_isel(compile_bundled(name)))
    _, stored = unpacked(Path(bundled.compiled_path(name)).read_bytes())
    stale = [section for section in fresh | stored if fresh.get(section) != stored.get(section)]
    assert not stale, f"run: python -m isel.formats.bundle {name}"
    assert not any(str(root).encode() in part for parts in fresh.values() for part in parts)


def test_the_places_of_a_bundled_table_lead_to_its_source():
    place = load_table("toy").patterns[0].place
    assert place.file == "tables/toy/toy.td"
    assert "def" in Path(bundled.path_of_place(place.file)).read_text().splitlines()[place.line - 1]
