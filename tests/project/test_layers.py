"""The import order of docs/architecture.md, and the other rules on what may use what."""

import ast
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[2] / "isel"
LAYERS = [
    *("support", "tablegen", "cxx", "ir", "dag", "llvm", "table", "compiler", "formats", "select", "machine"),
    *("targets", "session", "tools", "render", "api", "__init__", "cli", "__main__"),
]
MODULES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_text("utf-8")) for path in PACKAGE.rglob("*.py")}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer(name):
    return name.partition("/")[0].removesuffix(".py")


def test_each_layer_imports_only_from_those_above_it():
    uses = [
        (name, used.split(".")[1])
        for name, tree in MODULES.items()
        for used in imports(tree)
        if used.startswith("isel.")
    ]
    assert len(uses) > 100
    assert [
        (name, used) for name, used in uses if used in LAYERS and LAYERS.index(used) > LAYERS.index(layer(name))
    ] == []


@pytest.mark.parametrize(
    ("library", "owner"),
    [
        ("rich", "render/"),
        ("lark", "tablegen/"),
        ("llvmlite", "llvm/worker.py"),
        ("isel.targets.nvptx", "targets/"),
    ],
)
def test_a_library_has_one_owner(library, owner):
    users = [
        name for name, tree in MODULES.items() if any(f"{used}.".startswith(f"{library}.") for used in imports(tree))
    ]
    assert users
    assert [name for name in users if not name.startswith(owner)] == []


def test_nothing_unpickles():
    assert [
        name for name, tree in MODULES.items() if {"pickle", "marshal"} & {used.split(".")[0] for used in imports(tree)}
    ] == []
