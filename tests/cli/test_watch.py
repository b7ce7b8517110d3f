"""`--watch` answers again after each change, as a new run would."""

import random
import re
import signal
import subprocess
import sys
from functools import partial

import pytest

from isel.cli import watch
from isel.formats.excerpt import supply
from isel.support.watching import stamp_of
from tests.support.toy import EXAMPLES, TOY, isel, toy_with

MADD = EXAMPLES / "madd.dag"
WAITING = r"note: status (\d); waiting for a change, or Ctrl-C\n(?:\nnote: .* has changed.*\n)?"
EDITS = [
    ("toy.td", '"add", add', '"plus", add'),
    ("toy.td", "isInt<12>", "isInt<3>"),
    ("toy.td", "let AsmString = text;", 'let AsmString = "x." # text;'),
    ("toy.td", "def rr :", "let AddedComplexity = 50 in def rr :"),
    ("toy.td", "// A toy", "\n\n// A toy"),
    ("toy.td", "def LI :", "def LI : :"),
    ("toy.td", 'include "more.td"', ""),
    ("more.td", "//", "let AddedComplexity = 9 in def : Pat<(mul GPR:$a, GPR:$b), (SUBrr $b, $a)>; //"),
    ("more.td", "//", "def : Pat<(add GPR:$a, 8), (SUBri $a, -8)>; //"),
    ("more.td", "//", "def : Pat<(add GPR:$a, 1), (TYPO $a)>; //"),
    ("more.td", "//", "def : Pat<(add GPR:$a, 2), (SUBri $a)>; //"),
    ("input.dag", "mul", "sub"),
]


@pytest.mark.parametrize("command", ["select --emit json", "trace", "trace -v", "test", "lint", "prove"])
def test_after_random_edits_each_answer_is_that_of_a_new_run(tmp_path, monkeypatch, request, command):
    if command == "prove":
        request.getfixturevalue("solver")
    monkeypatch.setattr(supply, "FEWEST_PATTERNS", 0)
    generator = random.Random(command)
    originals = {"toy.td": f'{TOY}include "more.td"\n', "more.td": "//\n", "input.dag": MADD.read_text()}
    inputs = [] if command in ("lint", "prove") else [tmp_path / "input.dag"]
    question = [*command.split(), *inputs, "--table", tmp_path / "toy.td"]
    expected = []

    def edit_and_wait(watched):
        if len(expected) == 7:
            raise KeyboardInterrupt
        texts = dict(originals)
        for name, old, new in generator.sample(EDITS, 2):
            texts[name] = texts[name].replace(old, new)
        for name, text in texts.items():
            (tmp_path / name).write_text(text)
        expected.append(isel(*question))
        assert not watched or any(stamp_of(path) != stamp for path, stamp in watched.items())
        return ["a file"]

    edit_and_wait({})
    monkeypatch.setattr(watch, "wait_for_change", edit_and_wait)
    done = isel(*question, "--watch")
    assert done.out == "".join(it.out for it in expected)
    assert re.split(WAITING, done.err) == [*(part for it in expected for part in (it.err, str(it.status))), ""]
    assert (done.status, len(set(expected)) > 2) == (130, True)


def test_it_waits_after_an_error_sees_a_missing_include_come_and_stops_on_ctrl_c(tmp_path):
    command = [sys.executable, "-m", "isel", "select", MADD, "--watch", "--table", toy_with(tmp_path, 'include "a.td"')]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a shell's background job ignores it
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, preexec_fn=heed_ctrl_c, **streams) as process:

        def answer():
            lines = [process.stdout.readline()]
            while lines[-1] and "waiting for a change" not in lines[-1]:
                lines.append(process.stdout.readline())
            return "".join(lines)

        try:
            assert "cannot find the included file 'a.td'" in answer()
            (tmp_path / "a.td").write_text(
                "let AddedComplexity = 9 in def : Pat<(mul GPR:$a, GPR:$b), (SUBrr $a, $b)>;"
            )
            assert re.search(r"(?s)a\.td has changed.*\tsub .*status 0", answer())
        finally:
            process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 130)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("select -", "a pipe cannot be read again"),
        ("lint toy --write-baseline b.json", "does not go with --write-baseline"),
        ("select x.dag --set a", "--set takes NAME=VALUE"),
    ],
)
def test_what_no_edit_can_mend_ends_it(arguments, cause):
    done = isel(*arguments.split(), "--watch")
    assert (done.status, cause in done.err) == (2, True)
