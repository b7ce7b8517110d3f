import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.toy import isel


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("isel sel", ["select"]),
        ("isel select k.ll --em", ["--emit"]),
        ("isel select k.ll --emit m", ["mir"]),
        ("isel trace --cpu sm_9", ["sm_90", "sm_90a"]),
        ("isel trace -mcpu=sm_9", ["sm_90", "sm_90a"]),
        ("isel trace --table nv", ["nvptx10", "nvptx22"]),
        ("isel completion z", ["zsh"]),
        ("isel select --check ", []),
        ("isel select --ir ", []),
        ("isel nonsense --", []),
    ],
)
def test_what_may_follow(line, expected):
    assert isel("completion", "bash", f"--line={line}").out.split() == expected


def test_fish_gets_the_whole_word():
    assert isel("completion", "fish", "--line=isel select --emit=m").out == "--emit=mir\n"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_script_works_in_bash():
    typed = 'COMP_LINE="isel select --cpu sm_89 k.ll" COMP_POINT=23'
    script = f'eval "$(isel completion bash)"; {typed} _isel; echo "${{COMPREPLY[@]}}"'
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True, env=os.environ | {"PATH": path}, check=True
    )
    assert done.stdout == "sm_89\n"
