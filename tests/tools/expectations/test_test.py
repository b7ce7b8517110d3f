"""`isel test`, and the files that `coverage --witness --tests` writes for it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isel.tools.expectations.files import Expectations
from tests.support.toy import EXAMPLES, isel, toy_with

MADD = (EXAMPLES / "madd.dag").read_text()


def written(tmp_path, flags, text=MADD, name="a.dag"):
    (tmp_path / name).write_text(f"; isel: {flags}\n{text}")
    return tmp_path / name


def test_update_then_pass_then_fail(tmp_path):
    table, file = toy_with(tmp_path), written(tmp_path, "--table toy.td --features +fuse")
    assert "it expects nothing" in isel("test", file).out
    assert isel("test", file, "--update")[:2] == (0, "1 updated\n")
    assert file.read_text().endswith(f"{MADD}; expect: madd %2, %0, %1, %0\n; expect: store %2, 8(%1)\n; expect: ret\n")
    assert isel("test", file, file)[:2] == (0, "2 passed\n")
    table.write_text(table.read_text().replace("Requires<[HasFuse]>", 'Requires<[Predicate<"false">]>'))
    done = isel("test", file)
    assert done.status == 1
    assert "a.dag:10: failed: " in done.out
    assert "  -madd %2, %0, %1, %0\n" in done.out
    assert "  +mul %2, %0, %1\n" in done.out
    assert isel("test", file, "--table", "toy").status == 0
    assert isel("test", file, "--table", "toy", "--features", "-fuse").status == 1


def test_what_does_not_select_is_never_recorded(tmp_path):
    file = written(tmp_path, "--table toy", MADD.replace("mul", "xor") + "; expect: old\n")
    before = file.read_text()
    done = isel("test", file, "--update")
    assert (done.status, file.read_text()) == (1, before)
    assert "failed: it does not select" in done.out


def test_ir(tmp_path, library):
    file = written(tmp_path, "-mcpu=sm_80", (EXAMPLES / "saxpy.ll").read_text(), "a.ll")
    assert isel("test", file, "--update").status == 0
    assert "; expect: fma.rn.f32 " in file.read_text()
    assert isel("test", file).out == "1 passed\n"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--hooks evil.py", "--hooks runs code"),
        ("--llc ./evil", "--llc runs code"),
        ("--tabel toy", "unrecognized arguments: --tabel"),
        ("--table 'toy", "cannot read these flags"),
    ],
)
def test_bad_flags_are_an_error_at_their_line(tmp_path, flags, message):
    done = isel("test", written(tmp_path, flags))
    assert done.status == 2
    assert f"a.dag:1: error: {message}" in done.err


def test_witnesses_become_tests_that_cover_the_rest(tmp_path):
    table, folder, madd = toy_with(tmp_path), tmp_path / "tests", EXAMPLES / "madd.dag"
    done = isel("coverage", madd, "--table", table, "--witness", "--tests", folder)
    assert "saved 9 tests" in done.err
    files = sorted(folder.iterdir())
    assert isel("test", *files).out == "9 passed\n"
    (fused,) = folder.glob("MADD-*.dag")
    assert "; isel: --table=../toy.td --features=+fuse\n" in fused.read_text()
    fused.write_text("mine")
    assert "9 were there already" in isel("coverage", madd, "--table", table, "--witness", "--tests", folder).err
    assert fused.read_text() == "mine"


LINES = st.lists(
    st.sampled_from(["t0: ch = EntryToken", "", "; remark", "; expect: old", "# expect:  x  y"]), min_size=1
)


@given(LINES, st.lists(st.sampled_from(["add a, b", "ret;"])))
def test_an_update_changes_only_the_expectations(lines, instructions):
    updated = Expectations("a", Expectations("a", "\n".join(lines) + "\n").expecting(instructions))
    assert updated.expected == instructions
    kept = [line for line in updated.text.splitlines() if line and "expect:" not in line]
    assert kept == [line for line in lines if line and "expect:" not in line]
