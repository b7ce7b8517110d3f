"""Only isel/targets/ knows a target's name. Comments and docstrings elsewhere may use one as an example."""

import ast
import re
from pathlib import Path

from isel.targets.registry import TARGETS

PACKAGE = Path(__file__).resolve().parents[2] / "isel"
# LLVM's own lists of types are for all targets, although some are named after one.
TYPE_NAMES = r"x86_?(?:fp80|mmx|amx)|aarch64(?:svcount|mfp8)|amdgpuBuffer\w+|riscv_nxv|ppc_fp128|aarch64\.svcount"
NOT_YET_MOVED = {"select/triples.py"}


def words_in_code(path):
    tree = ast.parse(path.read_text("utf-8"))
    docstrings = {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstrings:
            yield node.value
        yield from (word for field in ("id", "name", "attr", "arg") if isinstance(word := getattr(node, field, 0), str))


def names_in(path):
    spellings = "|".join(filter(None, (word for target in TARGETS for word in (target.name, target.intrinsics))))
    text = re.sub(TYPE_NAMES, "", "\n".join(words_in_code(path)))
    # ARM is left to its capitals, since a `match` has arms too.
    return sorted(set(re.findall(rf"(?i)(?<![a-z'])(?:{spellings}|sm_\d+|ptx_kernel)(?![a-z])", text)) - {"arm"})


def test_no_other_package_names_a_target():
    found = {path.relative_to(PACKAGE).as_posix(): names_in(path) for path in PACKAGE.rglob("*.py")}
    assert "NVPTX" in found["targets/nvptx/target.py"]
    outside = {file: names for file, names in found.items() if names and not file.startswith("targets/")}
    assert {file: names for file, names in outside.items() if file not in NOT_YET_MOVED} == {}
