"""Slips on the command line."""

import json
import shutil
import subprocess
import sys

import pytest

from isel.cli.main import COMMANDS, main
from tests.support.toy import EXAMPLES, isel

MADD = EXAMPLES / "madd.dag"


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [(f"{MADD} >&-", 0, "note: "), ("- <&-", 2, "<stdin>: error: the file is empty"), ("missing.dag 2>&-", 2, "")],
)
def test_a_closed_stream_reads_as_empty_and_takes_any_output(line, status, said):
    if not shutil.which("sh"):
        pytest.skip("needs a POSIX shell")
    command = ["sh", "-c", f'"$0" -m isel trace --table toy {line}', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr[: len(said)]) == (status, "", said)


@pytest.mark.parametrize("limit", ["nan", "101", "-1", "most"])
def test_a_threshold_is_a_percentage(limit):
    with pytest.raises(SystemExit, match="2"):
        isel("coverage", MADD, "--table", "toy", f"--fail-under={limit}")
    assert isel("coverage", MADD, "--table", "toy", "--fail-under", "31%").status == 1


def test_a_node_may_be_given_by_its_number():
    assert isel("trace", MADD, "--table", "toy", "--node", "4").out.startswith("t4: i32 = add")


def test_a_terminal_of_no_width_gets_output(monkeypatch):
    monkeypatch.setenv("COLUMNS", "0")
    assert isel("lint", "toy").out == "no findings\n"


@pytest.mark.parametrize("name", ["saxpy.ll", "saxpy.dag"])
def test_what_is_no_assembly_is_not_looked_up(name):
    done = isel("show", "toy", "--asm", EXAMPLES / name)
    assert (done.status, done.out) == (2, "")
    assert "--asm takes assembly" in done.err


def test_a_misspelt_table_gets_a_hint():
    assert isel("show", "nvptx11", "add").err.endswith("did you mean 'nvptx10'?\n")


def test_a_baseline_on_standard_output_is_all_that_is_printed(capfd):
    assert main(["lint", "toy", "--write-baseline", "-"]) == 0
    assert json.loads(capfd.readouterr().out) == {"findings": []}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as caught:
        main([command, "--help"])
    assert (caught.value.code, f"isel {command}" in capsys.readouterr().out) == (0, True)
