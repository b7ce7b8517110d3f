"""Fixtures for the whole suite. Those that need reference material or LLVM skip, with the reason, without it."""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def _unavailable(reason):
    # CI provides everything, so a skip there would hide a check.
    (pytest.fail if os.environ.get("ISEL_REQUIRE_ALL") else pytest.skip)(reason)


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISEL_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def unavailable():
    """`unavailable(reason)` skips a test that needs something which is not installed."""
    return _unavailable


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "tools" / "score.py").exists():
        _unavailable("needs the reference material in ../shared")
    return folder


@pytest.fixture(scope="session")
def reference_table(shared):
    """LLVM 10's own NVPTXGenDAGISel.inc."""
    return next((shared / "seeds").glob("003_*"))


@pytest.fixture(scope="session")
def corpus(shared):
    """`corpus("llvm10-ops")` is the folder of that set's files."""

    def unpack(name):
        command = [sys.executable, shared / "tools" / "score.py", "unpack", name]
        return Path(subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip())

    return unpack


@pytest.fixture(scope="session")
def oracle():
    """`oracle("tools10")` is the folder of that LLVM installation."""

    def find(name):
        folder = Path(os.environ.get("ORACLES", "/nonexistent"), name)
        if not folder.exists():
            _unavailable(f"needs real LLVM: set ORACLES to a folder that holds {name}")
        return folder

    return find


@pytest.fixture(scope="session")
def library():
    """The LLVM library of the `llvm` extra."""
    from isel.llvm.binary.library import llvmlite_library

    if not (find_spec("llvmlite") and find_spec("lief")):
        _unavailable("needs the llvm extra")
    return llvmlite_library()


@pytest.fixture
def triton(oracle, tmp_path, monkeypatch):
    """Triton is installed beside isel, for the processes that the test starts."""
    if not find_spec("triton"):
        python = f"python{sys.version_info.major}.{sys.version_info.minor}"
        (tmp_path / "triton").symlink_to(oracle("triton") / "lib" / python / "site-packages" / "triton")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))


@pytest.fixture(scope="session")
def solver():
    if not find_spec("z3"):
        _unavailable("needs the prove extra")


@pytest.fixture(scope="session")
def run_isel():
    """Run the command as a user would. Whatever the input, it must not print a traceback."""

    def run(*arguments, stdin=None, cwd=None):
        command = [sys.executable, "-m", "isel", *map(str, arguments)]
        done = subprocess.run(command, input=stdin or "", capture_output=True, text=True, cwd=cwd, check=False)
        assert "Traceback (most recent" not in done.stderr, done.stderr
        return done

    return run
