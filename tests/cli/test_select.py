import gzip
import lzma
import os
import re
import subprocess
import sys

import pytest

from tests.support.toy import EXAMPLES, ROOT, isel

MADD = (EXAMPLES / "madd.dag").read_text()
ASSEMBLY = "\tmul %2, %0, %1\n\tadd %3, %2, %0\n\tstore %3, 8(%1)\n\tret\n"


def block(name, text=MADD):
    return f"Optimized legalized selection DAG: %bb.0 '{name}:entry'\n{text}\n\n"


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: lzma.compress(text.encode("utf-16")),
    ],
)
def test_reads_a_file_however_it_was_saved(tmp_path, save):
    (tmp_path / "saved").write_bytes(save(MADD))
    assert isel("select", tmp_path / "saved", "--table", "toy")[:2] == (0, ASSEMBLY)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\x7fELF\0\0", "this is a binary file, not text"),
        (gzip.compress(MADD.encode())[:30], "cannot read the file: "),
        (None, "cannot read the file: No such file or directory"),
    ],
)
def test_an_unreadable_file_is_one_error(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad").write_bytes(content)
    done = isel("select", tmp_path / "bad", "--table", "toy")
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert done.err.startswith(f"{tmp_path / 'bad'}: error: {cause}")


def test_what_fails_is_left_out_unless_told_to_keep_going(tmp_path):
    (tmp_path / "log").write_text(block("first") + block("second", MADD.replace("mul", "sdiv")) + block("third"))
    stopped, continued = (
        isel("select", tmp_path / "log", "--table", "toy", "--emit", "dag", *flags) for flags in ([], ["--keep-going"])
    )
    assert (stopped.status, continued.status) == (1, 1)
    assert "sdiv in function 'second' (%bb.0, 'entry') is not in the table" in stopped.err
    assert [line.split(" selection")[0] for line in continued.out.splitlines() if "selection DAG" in line] == [
        "Selected",
        "Partly selected",
        "Selected",
    ]
    assert stopped.out == re.sub(r"(?s)Partly.*?\n\n\n", "", continued.out)


def test_a_feature_may_start_with_a_minus():
    flags = ["select", EXAMPLES / "madd.dag", "--table", "toy", "--cpu", "toy2"]
    assert "madd" in isel(*flags).out
    assert isel(*flags, "--features", "-fuse").out == isel(*flags, "--set", "hasFuse=0").out == ASSEMBLY


def test_reads_standard_input(run_isel):
    assert run_isel("select", "-", "--table", "toy", stdin=MADD).stdout == ASSEMBLY


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_and_the_covered_nodes():
    reader, terminal = os.openpty()
    command = [sys.executable, "-m", "isel", "select", EXAMPLES / "madd.dag", "--table", "toy", "--cpu", "toy2"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run(command, stdout=terminal, env=environment, check=True)
    shown = os.read(reader, 10_000).decode()
    assert "\x1b[" in shown
    assert "<- t4 add, t3 mul" in shown


def test_selecting_imports_neither_lark_nor_the_compiler_nor_rich():
    script = "import sys; from isel.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "select", EXAMPLES / "saxpy.dag"]
    modules = (
        subprocess.run(command, capture_output=True, text=True, check=True, cwd=ROOT).stdout.splitlines()[-1].split()
    )
    assert "isel.select.selector" in modules
    assert not [name for name in modules if name.startswith(("lark", "rich", "isel.tablegen", "isel.compiler.driver"))]


def test_a_misspelt_option_gets_a_warning_and_an_unrelated_one_none():
    flags = ["select", EXAMPLES / "saxpy.dag", "--table", "nvptx22", "--option"]
    assert "did you mean 'fp-contract'?" in isel(*flags, "fp-contact=fast").err
    assert isel(*flags, "verify-machineinstrs").err == ""


@pytest.mark.parametrize(("table", "is_warned"), [("nvptx10", True), ("nvptx22", False)])
def test_warns_of_a_dump_from_another_llvm_than_the_table(table, is_warned):
    done = isel("select", EXAMPLES / "saxpy.dag", "--table", table)
    assert ("is not written as LLVM 10 prints dumps" in done.err) == is_warned
