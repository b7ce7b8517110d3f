"""`isel gen`, its cache, and finding a table."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isel.cli.main import main
from isel.formats import cache
from isel.formats.checkout import find_target
from isel.formats.load import load_table
from isel.formats.source import Source
from isel.support.diagnostics import IselError
from isel.support.store import digest
from isel.table import bundled
from tests.support.inc_text import elements

PATTERN = 'def NEG : Inst<(outs GPR:$d), (ins GPR:$a), "", [(set GPR:$d, (%s GPR:$a))]>;\n'


@pytest.fixture
def project(tmp_path, monkeypatch):
    """main.td includes the toy target, and extra.td from the second of two include folders."""
    monkeypatch.chdir(tmp_path)
    for folder in ("first", "second dir"):
        (tmp_path / folder).mkdir()
    Path("main.td").write_text('include "toy/toy.td"\ninclude "extra.td"\n')
    Path("second dir/extra.td").write_text(PATTERN % "ctpop")


@pytest.fixture
def gen(capsys):
    def run(*arguments):
        status = main(["gen", *map(str, arguments)])
        return status, *capsys.readouterr()

    return run


def test_the_cache_follows_the_content_of_every_input(project, gen, monkeypatch):
    def rerun():
        status, text, phases = gen("main.td", "-I", "first", "-I", "second dir", "--time-phases")
        assert status == 0
        return text, "read records" in phases

    first, compiled = rerun()
    assert compiled and "ISD::CTPOP" in first
    assert rerun() == (first, False)

    before = os.stat("second dir/extra.td")
    Path("second dir/extra.td").write_text(PATTERN % "bswap")
    os.utime("second dir/extra.td", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "ISD::BSWAP" in rerun()[0]

    Path("first/extra.td").write_text(PATTERN % "ctlz")
    shadowed = rerun()[0]
    assert "ISD::CTLZ" in shadowed

    for entry in Path(os.environ["ISEL_CACHE_DIR"]).glob("tables/*"):
        entry.write_bytes(entry.read_bytes()[:-1])
    assert rerun() == (shadowed, True)

    monkeypatch.setattr(cache, "code_digest", lambda *packages: "another release")
    assert rerun() == (shadowed, True)


def test_a_cached_run_repeats_its_warnings(project, gen):
    runs = [gen("toy", "--llvm", "12", "-o", "out.inc") for _ in range(2)]
    assert runs[0] == runs[1]
    assert "may differ from that of llvm-tblgen 12" in runs[0][2]


def test_a_cache_that_cannot_be_written_is_no_error(project, gen, monkeypatch):
    monkeypatch.setenv("ISEL_CACHE_DIR", "main.td")
    assert gen("toy", "-o", "out.inc") == (0, "", "")


def test_the_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("ISEL_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("isel.support.store.MAX_SIZE", 2500)
    source = Source("<stdin>", "-", b"", (), (), None)
    for key in "abc":
        cache.store(source, key, cache.Entry(b"x" * 1000, [cache.Dependency(-1, "", digest(b""), "<stdin>")], []))
        for entry in tmp_path.glob("tables/*"):
            os.utime(entry, (0, entry.stat().st_mtime - 10))
    assert [cache.lookup(source, key) is not None for key in "abc"] == [False, True, True]


def test_it_takes_the_command_of_llvms_build(project, capsys):
    command = "-gen-dag-isel -Ifirst -DX main.td --write-if-changed -omit-comments -o out.inc -d out.inc.d"
    command = [*command.split(), "-I", "second dir", "--long-string-literals=0", "-no-warn-on-unused-template-args"]
    assert main(command) == 0
    assert "// Src:" not in Path("out.inc").read_text()
    target, _, files = Path("out.inc.d").read_text().partition(": ")
    assert target == "out.inc" and "second\\ dir/extra.td" in files and "toy.td" in files
    os.utime("out.inc", (1, 1))
    os.remove("out.inc.d")
    assert main(command) == 0
    assert os.stat("out.inc").st_mtime == 1
    assert Path("out.inc.d").read_text() == f"out.inc: {files}"
    assert capsys.readouterr() == ("", "")


def test_every_kind_of_table_converts_to_every_other(project, gen, toy_inc):
    steps = [("toy", "a.inc"), ("a.inc", "b.isel"), ("b.isel", "c.isel", "--encoding=llvm"), ("c.isel", "d.inc")]
    for source, output, *flags in steps:
        assert gen(source, "-o", output, *flags) == (0, "", "")
    assert [load_table(name).encoding for name in ("b.isel", "c.isel", "d.inc")] == ["compact", "llvm", "llvm"]
    assert elements(Path("d.inc").read_text()) == elements(toy_inc)


def test_patterns_that_quote_a_table_are_still_patterns(project):
    quoted = "// CHECK: static const unsigned char MatcherTable[] = {\n// CHECK-NEXT: OPC_MorphNodeTo1\n"
    Path("quoting.td").write_text(quoted + 'include "toy/toy.td"')
    assert load_table("quoting.td").code == load_table("toy").llvm_layout.code


def test_an_inc_can_come_from_standard_input(run_isel, toy_inc):
    done = run_isel("gen", "-", stdin=toy_inc)
    assert (done.returncode, elements(done.stdout)) == (0, elements(toy_inc))


def test_the_reference_table_survives_an_isel(shared, reference_table, tmp_path, gen):
    names = shared / "facts" / "seed-intrinsics.tsv"
    assert gen(reference_table, "--intrinsics", names, "-o", tmp_path / "t.isel")[0] == 0
    assert gen(tmp_path / "t.isel", "-o", tmp_path / "again.inc")[0] == 0
    assert load_table(tmp_path / "t.isel").intrinsic_names[3886] == "llvm.nvvm.add.rm.d"
    assert "Total Array size is 150635 bytes" in (tmp_path / "again.inc").read_text()
    for flags in ([], ["--patterns"]):
        command = [sys.executable, shared / "tools" / "same_table.py", reference_table, tmp_path / "again.inc", *flags]
        subprocess.run(command, check=True, capture_output=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "no table: give a file"),
        (["nvptx1"], "did you mean 'nvptx10'?"),
        (["missing.td"], "missing.td: error: cannot read the file"),
        (["empty"], "empty: error: the file is empty"),
        (["binary"], "binary: error: this is a binary file"),
        (["dump"], "dump: error: this is a dump of a DAG, not a table"),
        (["module"], "module: error: this is LLVM IR, not a table"),
        (["toy", "--llvm", "9"], "and not those of LLVM 9"),
        ([bundled.compiled_path("toy"), "--llvm", "14"], "from LLVM 10, not from LLVM 14"),
        (["toy", "--encoding", "compact", "-o", "out.inc"], "only an .isel file can hold"),
        (["toy", "-o", "main.td"], "named like a file of patterns"),
        (["toy", "-o", "nowhere/out.inc"], "cannot write the file"),
        (["toy", "-d", "out.d"], "-d needs -o"),
        (["toy", "-instrument-coverage"], "does not write instrumented tables"),
        (["--target", "X86"], "--llvm-src and --target go together"),
        (["--llvm-src", "first", "--target", "X86"], "no checkout of LLVM"),
    ],
)
def test_bad_usage_gets_one_message(project, gen, arguments, message):
    Path("empty").touch()
    Path("dump").write_text("SelectionDAG has 1 nodes:\n  t0: ch = EntryToken\n")
    Path("module").write_text("define void @f() {\n  ret void\n}\n")
    Path("binary").write_bytes(bytes(100))
    status, output, errors = gen(*arguments)
    assert (status, output) == (2, "")
    assert message in errors


def test_a_target_is_found_in_a_checkout(tmp_path):
    folder = tmp_path / "llvm" / "lib" / "Target" / "Playground"
    folder.mkdir(parents=True)
    (folder / "Extra.td").write_text("")
    shutil.copy(bundled.source_path("toy"), folder / "PG.td")
    (tmp_path / "llvm" / "CMakeLists.txt").write_text("  set(LLVM_VERSION_MAJOR 14)\n")
    for checkout, name in (tmp_path, "playground"), (tmp_path / "llvm", "PG"):
        assert find_target(str(checkout), name).path == str(folder / "PG.td")
    table = load_table(llvm_src=tmp_path, target="Playground")
    assert (table.target, table.llvm) == ("Toy", 14)
    with pytest.raises(IselError, match="did you mean 'Playground'"):
        find_target(str(tmp_path), "Playgrund")
