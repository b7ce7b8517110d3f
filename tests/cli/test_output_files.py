"""No command harms a file, and any folder's name will do."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from isel import IselError, load_table, save_table
from tests.support.toy import EXAMPLES, TOY, isel

DUMP = (EXAMPLES / "madd.dag").read_bytes()
STRANGE = 'def STRANGE : Inst<(outs GPR:$d), (ins GPR:$a, GPR:$b), "strange", []>;'
COMMANDS = {
    "gen -o": ["gen", "main.td", "-o"],
    "gen -d": ["gen", "main.td", "-o", "new.inc", "-d"],
    "records": ["records", "main.td", "-o"],
    "lint": ["lint", "main.td", "--write-baseline"],
    "trace": ["trace", "in.txt", "--table", "main.td", "--cpu", "toy2", "--html"],
    "coverage": ["coverage", "in.txt", "--table", "main.td", "--cpu", "toy2", "--lcov"],
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Nothing in the name or the content of `part` says that it is a source."""
    monkeypatch.chdir(tmp_path)
    Path("main.td").write_text(TOY + 'include "part"\n')
    Path("part").write_text("// nothing yet\n")
    Path("in.txt").write_bytes(DUMP)


def snapshot():
    return {path: path.read_bytes() for path in Path().iterdir()}


def refusal(*arguments):
    before = snapshot()
    done = isel(*arguments)
    assert (done.status, snapshot()) == (2, before)
    return done.err


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_an_output_never_replaces_an_input_under_any_name(command):
    os.symlink("main.td", "soft")
    os.link("part", "hard")
    for name in "part", "soft", "hard", os.path.abspath("part"):
        assert f"{name}: error: this is an input, and the output would replace it" in refusal(*command, name)


@pytest.mark.parametrize("command", COMMANDS.values(), ids=COMMANDS)
def test_a_command_can_be_run_again(command):
    name = "out.d" if "-d" in command else "out.h"
    Path(name).touch()
    assert [isel(*command, name).status for _ in range(2)] == [0, 0]
    assert Path(name).stat().st_size


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.dag", DUMP, "a dump of a DAG"),
        ("packed", gzip.compress(DUMP), "a dump of a DAG"),
        ("wide", DUMP.decode().encode("utf-16"), "a dump of a DAG"),
        ("report.txt", b"LLVM ERROR: Cannot select: intrinsic %llvm.x\n", "a dump of a DAG"),
        ("module", b"define void @f() {\n  ret void\n}\n", "LLVM IR"),
        ("bitcode", b"BC\xc0\xde\0\0", "LLVM IR"),
        ("patterns", TOY.encode(), "a file of patterns"),
        ("notes.td", b"// to do\n", "a file of patterns"),
        ("hooks.py", b"hooks = None\n", "a source file"),
        ("tool", b"\x7fELF\0", "a program"),
        ("old.inc", b"static const unsigned char MatcherTable[] = {\n", "a table"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_forgotten_output_name_costs_no_file(name, content, kind):
    Path(name).write_bytes(content)
    error = refusal("coverage", "--table", "toy", "--cpu", "toy2", "--lcov", name, "in.txt")
    assert f"{name}: error: this is {kind}," in error


def test_a_refused_table_leaves_no_depfile():
    assert "this is a dump" in refusal("gen", "toy", "-d", "out.d", "-o", "in.txt")
    assert "both name" in refusal("gen", "toy", "-d", "out", "-o", "./out")


def test_standard_input_counts_as_read():
    assert isel("gen", "toy", "-o", "toy.inc").status == 0
    with open("toy.inc") as source:
        command = [sys.executable, "-m", "isel", "gen", "-", "-o", "toy.inc"]
        assert "this is an input" in subprocess.run(command, stdin=source, capture_output=True, text=True).stderr


def test_the_api_keeps_the_same_rules():
    table, before = load_table("main.td"), snapshot()
    for name, message in ("part", "this is an input"), ("in.txt", "this is a dump"):
        with pytest.raises(IselError, match=message):
            save_table(table, name)
    assert snapshot() == before
    save_table(table, "saved.isel")
    with pytest.raises(IselError, match="this is an input"):
        save_table(load_table("saved.isel"), "saved.isel")
    save_table(load_table("toy"), "saved.isel")


def test_a_baseline_can_be_brought_up_to_date():
    assert isel("lint", "toy", "--write-baseline", "known.json").status == 0
    assert isel("lint", "toy", "--baseline", "known.json", "--write-baseline", "known.json").status == 0


BUILD_FILES = {
    "make": ("Makefile", "out.inc:\n\ttouch out.inc ran\n-include out.d\n"),
    "ninja": ("build.ninja", "rule r\n  command = touch out.inc ran\n  depfile = out.d\nbuild out.inc: r\n"),
}


@pytest.mark.parametrize("tool", BUILD_FILES)
def test_the_build_tools_read_the_depfile(tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    folder = Path(os.fsdecode(b"a b#c$d:e\\ f\\g%\xc3\xa9\xff"))
    folder.mkdir()
    part = Path("part").rename(folder / "part")
    done = isel("gen", "main.td", "-I", folder, "-o", "out.inc", "-d", "out.d")
    assert (done.status, done.err) == (0, "")
    Path(BUILD_FILES[tool][0]).write_text(BUILD_FILES[tool][1])

    def rebuilds():
        Path("ran").unlink(missing_ok=True)
        subprocess.run([tool], check=True, capture_output=True)
        return Path("ran").exists()

    rebuilds()
    assert not rebuilds()
    os.utime(part, (part.stat().st_mtime + 1000,) * 2)
    assert rebuilds()


def test_a_name_that_a_build_tool_cannot_read_is_reported():
    for folder in "a=b", "a\nb":
        os.mkdir(folder)
        shutil.copy("main.td", folder)
    assert "warning: make may not read the '='" in isel("gen", "a=b/main.td", "-o", "out.inc", "-d", "out.d").err
    done = isel("gen", "a\nb/main.td", "-o", "other.inc", "-d", "other.d")
    assert (done.status, "line break" in done.err, Path("other.inc").exists()) == (2, True, False)


@pytest.mark.parametrize(
    "command",
    [
        "gen {td} -o {out}.isel -d {out}.d",
        "records {td} --json",
        "lint {td} --write-baseline {out}",
        "lint {td}",
        "show {td}",
        "diff toy {td} {dump}",
        "select {dump} --table {td} --emit json",
        "trace {dump} --table {td}",
        "trace {dump} --table {td} --html {out}",
        "explain {dump} --table {td} --want MADD",
        "coverage {dump} --table {td} --lcov {out}",
    ],
)
def test_names_that_are_not_utf8_give_no_traceback(command):
    folder = Path(os.fsdecode(b"caf\xe9"))
    folder.mkdir()
    names = {kind: folder / f"{folder}.{kind}" for kind in ("td", "dump", "out")}
    names["td"].write_text(TOY + STRANGE + "def : Pat<(add GPR:$a, GPR:$b), (STRANGE $b, $a)>;")
    names["dump"].write_bytes(DUMP)
    words = [sys.executable, "-m", "isel", *command.format(**names).split()]
    done = subprocess.run(words, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "utf-8:strict"})
    assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr.decode()
