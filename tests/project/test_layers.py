"""The import order of docs/architecture.md, and the other rules on what may use what."""

import ast
from collections import Counter
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LAYERS = [
    *("support", "tablegen", "cxx", "ir", "dag", "llvm", "table", "compiler", "formats", "select", "machine"),
    *("meanings", "targets", "session", "tools", "render", "api", "__init__", "cli", "__main__"),
]
FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "isel").rglob("*.py")
}


def imports(path):
    """Every module that a file imports: at the top, inside a function, or only for the type checker."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in FILES else node.module for name in names)


IMPORTS = {module: set(imports(path)) for module, path in FILES.items()}
OWN_IMPORTS = {module: used & FILES.keys() for module, used in IMPORTS.items()}


def within(module, package):
    return f"{module}.".startswith(f"{package}.")


def users(library):
    return [module for module, used in IMPORTS.items() if any(within(name, library) for name in used)]


def layer(module):
    return LAYERS.index([*module.split("."), "__init__"][1])


def test_each_layer_imports_only_from_those_above_it():
    uses = [(module, used) for module in FILES for used in OWN_IMPORTS[module]]
    assert len(uses) > 100
    assert [(module, used) for module, used in uses if layer(used) > layer(module)] == []


def test_no_files_import_each_other_in_a_circle():
    try:
        order = list(TopologicalSorter(OWN_IMPORTS).static_order())
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))
    assert len(order) == len(FILES)


def test_a_folder_holds_at_most_twenty_modules():
    sizes = Counter(path.parent for path in FILES.values() if path.name != "__init__.py")
    assert {folder: size for folder, size in sizes.items() if size > 20} == {}


@pytest.mark.parametrize(
    ("library", "owner"),
    [
        ("rich", "isel.render"),
        ("lark", "isel.tablegen"),
        ("llvmlite", "isel.llvm"),
        ("isel.targets.nvptx", "isel.targets"),
    ],
)
def test_a_library_has_one_owner(library, owner):
    assert users(library)
    assert [module for module in users(library) if not within(module, owner)] == []


def test_nothing_unpickles():
    assert users("pickle") + users("marshal") == []
