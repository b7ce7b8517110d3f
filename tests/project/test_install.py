"""Installed outside the checkout, isel runs the README's example, and compiles patterns with its own prelude."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.toy import EXAMPLES, ROOT, isel


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory, unavailable):
    """A git repository of the files as they are now, so that no build leaves anything in the checkout."""
    if not os.environ.get("ISEL_REQUIRE_ALL") and not os.environ.get("ISEL_TEST_INSTALL"):
        unavailable("needs git and a package index: set ISEL_TEST_INSTALL=1")
    folder = tmp_path_factory.mktemp("source")
    for name in ("isel", "grammar", "tables"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "."],
    ):
        run("git", *arguments, cwd=folder)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_runs_once_installed(repository, tmp_path, way):
    requirement = f"git+{repository.as_uri()}"
    if way == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, repository)  # by way of the source distribution
        requirement = next(tmp_path.glob("*.whl"))
        names = zipfile.ZipFile(requirement).namelist()
        assert {name.partition("/")[0].partition("-")[0] for name in names} == {"isel"}
        assert "isel/py.typed" in names
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    run(sys.executable, "-m", "pip", "--python", tmp_path / "venv/bin/python", "install", "--no-compile", requirement)
    installed, example = tmp_path / "venv/bin/isel", EXAMPLES / "saxpy.dag"
    assert "fma.rn.f32" in run(installed, "select", example, cwd=tmp_path) == isel("select", example).out
    shutil.copy(ROOT / "tables/toy/toy.td", tmp_path / "mine.td")
    run(installed, "trace", EXAMPLES / "madd.dag", "--table", "mine.td", "--html", "trace.html", cwd=tmp_path)
    assert "def MADD" in (tmp_path / "trace.html").read_text()
