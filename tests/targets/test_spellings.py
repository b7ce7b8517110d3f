"""The subtarget, spelled as for llc and as people type it."""

import pytest

from isel.targets.spellings import cpu_name, feature_list, with_architecture
from tests.support.toy import EXAMPLES, isel

DUMP = EXAMPLES / "saxpy.dag"
HALF = "t1: bf16 = fadd Register:bf16 %0, Register:bf16 %1\n"


@pytest.mark.parametrize(
    "flags",
    [
        "-mcpu=sm_90 -mattr=+ptx78 -mtriple=nvptx64-nvidia-cuda",
        "--mcpu sm_90 --mattr ptx78 -march nvptx64",
        "-mcpu SM_90 -mattr -ptx70 -mattr=ptx78 --march=nvptx64",
        "--cpu compute_90 --features ptx78",
    ],
)
def test_the_same_subtarget(tmp_path, flags):
    (tmp_path / "f.dag").write_text(HALF)
    done = isel("select", tmp_path / "f.dag", "--table", "nvptx22", *flags.split())
    assert (done.status, done.out.split()[0], done.err) == (0, "add.rn.bf16", "")


@pytest.mark.parametrize(
    ("word", "name"), [("sm80", "sm_80"), ("SM_90A", "sm_90a"), ("8.6", "sm_86"), ("volta", "volta")]
)
def test_names_of_gpus(word, name):
    assert cpu_name(word, None) == name


def test_features_get_their_sign():
    assert feature_list("ptx63, -a +b,,c") == "+ptx63,-a,+b,+c"


def test_march_replaces_the_architecture():
    assert with_architecture("", "x86-64") == "x86_64-unknown-linux-gnu"
    assert with_architecture("riscv64-unknown-elf", "riscv32") == "riscv32-unknown-elf"
    assert "no architecture 'sm_80'" in isel("select", DUMP, "-march=sm_80").err


@pytest.mark.parametrize("flag", ["-mtriple=x86_64-linux", "-march=riscv64", "--triple=ptx"])
def test_a_triple_that_contradicts_the_table(flag):
    done = isel("select", DUMP, "--table", "nvptx22", flag)
    assert (done.status, "nvptx22 is a table of NVPTX" in done.err) == (2, True)
