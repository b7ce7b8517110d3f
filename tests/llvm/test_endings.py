"""An LLVM that dies in the middle of a dump is reported as that."""

import sys

import pytest

from tests.support.toy import isel

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell and signals")

CUT_LOG = """=== f

Optimized legalized selection DAG: %bb.0 'f:'
SelectionDAG has 9 nodes:
  t0: ch,glue = EntryToken
  t2: i32,ch = CopyFromReg t0, Regis"""


def select_with(tmp_path, ending):
    (tmp_path / "log").write_text(CUT_LOG)
    (tmp_path / "f.ll").write_text("define void @f() {\n  ret void\n}\n")
    llc = tmp_path / "llc"
    llc.write_text(
        '#!/bin/sh\nulimit -c 0\n[ "$1" = --version ] && echo LLVM version 22.1.0 && exit\n'
        f"cat {tmp_path}/log >&2\n{ending}\n"
    )
    llc.chmod(0o700)
    return isel("select", tmp_path / "f.ll", "--llc", llc)


@pytest.mark.parametrize(
    ("ending", "status", "cause"),
    [
        ("kill -KILL $$", 2, "LLVM was killed by SIGKILL while it compiled function 'f'"),
        ("kill -TERM $$", 2, "LLVM was killed by SIGTERM"),
        ("exit 137", 2, "LLVM was killed by SIGKILL"),
        ("printf '\\nLLVM ERROR: out of memory\\n' >&2; kill -ABRT $$", 2, "LLVM ran out of memory"),
        ("kill -SEGV $$", 1, "in function 'f': LLVM crashed with SIGSEGV"),
        ("printf '\\nPLEASE submit a bug\\nStack dump:\\n' >&2; kill -SEGV $$", 1, "LLVM crashed with SIGSEGV"),
        ("exit 3", 1, "LLVM crashed with status 3"),
    ],
)
def test_the_dump_is_not_blamed(tmp_path, ending, status, cause):
    done = select_with(tmp_path, ending)
    assert (done.status, cause in done.err) == (status, True), done.err
    assert "node" not in done.err
