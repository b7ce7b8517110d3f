"""Runs every command that the docs show.

In a `console` block a line after `$ ` is a command, and the lines below it are its output, where `...` stands for any
lines. A `sh` block holds commands that install things or need the reader's own files; its isel commands must parse.
A block whose info string ends in `title="NAME"` is saved under that name, and a `python` block is run.
"""

import argparse
import ast
import importlib
import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from isel.cli.main import COMMANDS
from tests.support.manual import PAGES, blocks
from tests.support.toy import ROOT


def parser_of(command):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    importlib.import_module(f"isel.cli.{command}").configure(parser)
    return parser


def shell(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "COLUMNS": "80", "PYTHONUTF8": "1"}
    done = subprocess.run(
        ["bash", "-c", command], capture_output=True, text=True, cwd=folder, env=environment, check=False
    )
    assert "Traceback (most recent" not in done.stderr, done.stderr
    return done


def check_session(text, folder):
    for command, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text):
        done = shell(command, folder)
        is_error = "error: " in shown
        assert done.returncode in ((1, 2) if is_error else (0, 1)), (command, done.stderr)
        assert is_error or "error: " not in done.stderr, (command, done.stderr)
        lines = [
            r"(?:.*\n)*?" if line == "..." else re.escape(" ".join(line.split())) + r"\n"
            for line in shown.splitlines()
            if line
        ]
        output = (done.stderr if is_error else "") + done.stdout
        printed = "".join(" ".join(line.split()) + "\n" for line in output.splitlines() if line.strip())
        assert not lines or re.fullmatch("".join(lines), printed), f"$ {command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_links(page, tmp_path, unavailable):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    shutil.copytree(ROOT / "tables" / "toy", tmp_path / "tables" / "toy")
    for language, title, text in blocks(page):
        if title:
            with open(tmp_path / title.removesuffix(" (continued)"), "a", encoding="utf-8") as file:
                file.write(text)
        elif language == "console":
            if re.search(r"(?m)^\$ isel \w+ \S+\.ll\b|Tried\s+on\s+LLVM", text) and find_spec("llvmlite") is None:
                unavailable("needs llvmlite, from the `llvm` extra")
            if "$ isel prove" in text and find_spec("z3") is None:
                unavailable("needs Z3, from the `prove` extra")
            check_session(text, tmp_path)
        elif language == "python":
            done = shell(f"python -c {shlex.quote(text)}", tmp_path)
            assert done.returncode == 0, done.stderr
        elif language == "sh":
            for command, rest in re.findall(r"(?m)(?:^|&& )isel (\w+) ([^|>&#\n]*)", text.replace("\\\n", " ")):
                parser_of(command).parse_intermixed_args(shlex.split(rest))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_names_every_flag(command):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    actions = [action for action in parser_of(command)._actions if action.help != argparse.SUPPRESS]
    spellings = [action.option_strings for action in actions if action.option_strings]
    assert [flags for flags in spellings if not any(re.search(rf"(?<![\w-]){flag}\b", manual) for flag in flags)] == []


def test_the_picture_in_the_readme_is_a_real_trace(unavailable):
    if find_spec("llvmlite") is None:
        unavailable("needs llvmlite, from the `llvm` extra")
    from tests.support.picture import PICTURE, picture

    assert PICTURE.read_text("utf-8") == picture(), "run `python -m tests.support.picture`"


def definitions(body, prefix=""):
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from definitions(node.body, f"{prefix}{node.name}.")
        for named in [node, getattr(node, "target", None), *getattr(node, "targets", ())]:
            yield prefix + getattr(named, "name", getattr(named, "id", ""))


def test_the_code_that_the_manual_points_to_is_there():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    places = re.findall(r"`((?:isel|tests)/[\w/.]*)(?::([\w.]+))?`", manual)
    assert len(places) > 30
    assert [path for path, _ in places if not (ROOT / path).exists()] == []
    for path, name in places:
        assert not name or name in definitions(ast.parse((ROOT / path).read_text("utf-8")).body), (path, name)
    commands = re.findall(r"`(?:python -m tests\.)?((?:parity|bench|fuzz)\.\w+)", manual)
    assert [name for name in commands if not (ROOT / "tests" / f"{name.replace('.', '/')}.py").exists()] == []
