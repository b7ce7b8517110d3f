import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isel.formats.compact.encode import compact
from isel.formats.inc.write import write_inc
from isel.formats.isel_file import read_isel, write_isel
from isel.formats.load import load_table
from isel.support.diagnostics import IselError
from isel.table.steps import FINISHING, walk
from isel.tools.coverage.count import Coverage
from tests.fuzz.tables import packed, try_seed, unpacked
from tests.support.tables import disagreements, random_table


@pytest.fixture(scope="module")
def stored():
    return write_isel(compact(random_table(1, 14)))


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([10, 22]), st.booleans())
def test_a_table_comes_back_whole(seed, llvm, is_compact):
    table = compact(random_table(seed, llvm)) if is_compact else random_table(seed, llvm)
    data = write_isel(table)
    again = read_isel(data, "t.isel")
    assert again.encoding == table.encoding
    assert {name: list(content) for name, content in again.sections.items()} == {
        name: list(content) for name, content in table.sections.items() if content
    }
    assert write_isel(again) == data
    assert write_inc(again) == write_inc(table)


def test_a_file_of_format_1_opens(root):
    """Never rebuild this file: it stands for those that users have stored."""
    table = load_table(root / "tests" / "formats" / "data" / "format1.isel")
    assert (table.target, table.llvm, table.encoding, table.size, table.llvm_layout.size) == (
        "Probe",
        10,
        "compact",
        417,
        366,
    )
    finishes = {step.pattern: step.symbol for step in walk(table.steps) if step.op in FINISHING}
    assert len(finishes) == len(table.patterns) == 16
    assert list(disagreements(table.llvm_layout, table)) == []
    number, pattern = next((n, pattern) for n, pattern in enumerate(table.patterns) if pattern.condition)
    assert (finishes[number], pattern.condition) == ("Probe::IMMEDIATE", "(Subtarget->hasAdd())")
    assert (Path(pattern.place.file).name, pattern.place.line) == ("probe.td", 38)
    assert pattern.source.children[1].predicates[0].fragment == "small"
    assert table.instruction("Probe::LOAD").inputs[0].parts == (("GPR", ""), ("i32imm", ""))
    assert [(each.function, each.operand_count) for each in table.complex_patterns] == [("SelectAddress", 2)]
    assert "OPC_CheckChild1Integer, 56|128,126|128,127|128" in write_inc(table)


def test_nothing_in_a_file_of_format_1_is_lost(root):
    """Sections, classes and fields are stored by name, so to rename one is to drop it from stored files."""
    data = (root / "tests" / "formats" / "data" / "format1.isel").read_bytes()
    then, now = unpacked(data)[0], unpacked(write_isel(read_isel(data, "format1.isel")))[0]
    assert {name: numbers[0] for name, numbers in now["sections"].items()} == {
        name: numbers[0] for name, numbers in then["sections"].items()
    }
    assert all(set(fields) <= set(now["records"][name]) for name, fields in then["records"].items())


def test_what_a_later_release_adds_or_leaves_out_is_no_obstacle(stored):
    directory, parts = unpacked(stored)
    directory["sections"]["novelty"], parts["novelty"] = [1], [b"\xff"]
    directory["records"]["Header"] = ["flavour", "target"]
    parts["header"] = [b'[[0],[["new","Later"]]]']
    table = read_isel(packed(directory, parts), "t.isel")
    assert (table.target, table.imported) == ("Later", False)


def test_a_section_is_decoded_only_when_it_is_used(stored):
    directory, parts = unpacked(stored)
    parts["patterns"] = [b"not JSON"]
    table = read_isel(packed(directory, parts), "t.isel")
    assert any(step.op in FINISHING for step in walk(table.steps))
    with pytest.raises(IselError, match=r"t\.isel: error: this \.isel file is damaged: its section 'patterns'"):
        table.patterns[0]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:3], "cut short"),
        (lambda data: data[:-1], "checksum is wrong"),
        (lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:], "checksum is wrong"),
        (lambda data: data.replace(b"\r\n", b"\n"), "copied as text"),
        (lambda data: data[:8] + b"\2" + data[9:], "has format 2, and this isel reads up to format 1: upgrade"),
    ],
)
def test_a_damaged_or_newer_file_is_refused(stored, tmp_path, damage, message):
    (tmp_path / "t.isel").write_bytes(damage(stored))
    with pytest.raises(IselError, match=message):
        load_table(tmp_path / "t.isel")


@pytest.mark.parametrize(
    "trees",
    [
        [["operator", "\ud800"]],
        [["operator", "itself", [], [0]]],
        [["integer", "1"], *(["operator", "twice", [], [row, row]] for row in range(60))],
        [["operator", 7]],
    ],
)
def test_a_tree_that_could_not_be_printed_is_refused(stored, trees):
    directory, parts = unpacked(stored)
    parts["patterns"] = [json.dumps([[len(trees)], [*trees, [len(trees) - 1, 0, 3]]]).encode()]
    with pytest.raises(IselError, match="section 'patterns' cannot be decoded"):
        read_isel(packed(directory, parts), "t.isel").patterns[0]


def test_fuzzed_files_are_refused_or_safe():
    outcomes = [try_seed(seed, command_count=2) for seed in range(160)]
    assert 25 < sum(outcomes) < 135


def test_a_finishing_item_of_a_pattern_that_is_not_there_is_refused(stored):
    directory, parts = unpacked(stored)
    parts["finish_patterns"] = [json.dumps([10**6] * directory["sections"]["finish_patterns"][0]).encode()]
    with pytest.raises(IselError, match="finishes a pattern that it does not have"):
        Coverage(read_isel(packed(directory, parts), "x.isel"))
