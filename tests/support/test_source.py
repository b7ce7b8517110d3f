import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.support import source
from isel.support.diagnostics import IselError, Location, Note, Reporter

LINES = st.lists(st.text(st.characters(exclude_categories=("Cc", "Cs"), exclude_characters="\ufeff")), min_size=1)


@given(LINES, st.sampled_from(["\n", "\r\n", "\r"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_lines_survive_any_way_of_saving(tmp_path_factory, lines, ending, encoding):
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    path.write_bytes("".join(line + ending for line in lines).encode(encoding))
    assert list(source.read_lines(path)) == lines
    assert source.read_text(path) == "".join(f"{line}\n" for line in lines)


def test_refuses_what_is_over_the_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE_LENGTH", 1 << 20)
    monkeypatch.setattr(source, "MAX_FILE_SIZE", 1 << 20)
    (tmp_path / "long").write_text("x" * (2 << 20))
    with pytest.raises(IselError, match="a line is over the limit of 1 MB"):
        list(source.read_lines(tmp_path / "long"))
    with pytest.raises(IselError, match="the file is over the limit of 1 MB"):
        source.read_text(tmp_path / "long")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    source.write_atomically(tmp_path / "out", "old")
    monkeypatch.setattr(os, "replace", fail)
    with pytest.raises(IselError, match="cannot write the file: No space left on device"):
        source.write_atomically(tmp_path / "out", "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_an_error_shows_its_place_its_line_and_its_notes():
    place = source.SourceFile("a.td", "def A;\n\tdef \x1bB;\n").location(12)
    assert str(IselError("bad name", place, [Note("first here", Location("a.td", 1))])) == (
        "a.td:2:6: error: bad name\n   def \\x1bB;\n       ^\na.td:1: note: first here"
    )


def test_a_note_is_given_once():
    reporter = Reporter()
    for number in (1, 1, 2):
        reporter.note(f"node {number}")
        reporter.warn(f"rounded {number}", once="rounded")
    assert reporter.messages == ["note: node 1", "warning: rounded 1", "note: node 2"]
