"""The files of a checkout that selection may need, and the classes among them that a back end is entered by."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import lru_cache

from isel.cxx.text import entries
from isel.cxx.text.entries import Entry
from isel.cxx.text.index import Index
from isel.cxx.text.preprocess import without_comments
from isel.support.watching import Stamp, depends_on, stamp_of

_IDLE_FOLDERS = ("AsmParser", "Disassembler", "GISel", "MCA")
# Generic code that a back end calls, and that isel does not model in full.
_GENERIC = (
    "include/llvm/ADT/Triple.h",
    "include/llvm/TargetParser/Triple.h",
    "lib/CodeGen/SelectionDAG/SelectionDAG.cpp",
    "lib/CodeGen/SelectionDAG/TargetLowering.cpp",
    "lib/CodeGen/SelectionDAG/SelectionDAGISel.cpp",
    "lib/IR/ConstantRange.cpp",
    "lib/Support/KnownBits.cpp",
)
# Headers whose classes isel models or that no selection needs.
_SKIPPED = (
    r"llvm/(?:ADT/(?!Triple|FloatingPointMode)|Analysis|Transforms|Passes|Object|DebugInfo|CodeGen/GlobalISel|-c/)"
)
_CHANGED = r"\b(\w+)\s*(?:[-+*|&]?=[^=]|\+\+|--|[.[])"  # assigned to, indexed or called upon


@lru_cache(maxsize=4)
def _index(root: str, folder: str, stamps: tuple[tuple[str, Stamp], ...]) -> Index:
    others = [os.path.join(root, path) for path in _GENERIC]
    return Index([path for path, _ in stamps], others, [folder, os.path.join(root, "include")], _SKIPPED, _companions)


def _companions(header: str) -> list[str]:
    """Some back ends ask a library of LLVM's about the names of architectures and CPUs."""
    is_wanted = header.endswith(("TargetParser.h", "TargetParserCommon.h"))
    return [re.sub(r"include.llvm(.\w+.\w+)\.h$", r"lib\1.cpp", header)] if is_wanted else []


def index_of(root: str, folder: str) -> Index:
    """`root` is the `llvm` folder, and `folder` the target's."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders).difference(_IDLE_FOLDERS))
        files += [os.path.join(parent, name) for name in sorted(names) if name.endswith((".cpp", ".h"))]
    for path in files:
        depends_on(path)  # an index that is kept reads none of them again
    return _index(root, folder, tuple((path, stamp_of(path)) for path in files))


def selector_classes(index: Index, target: str) -> list[Entry]:
    """The class that includes the target's matcher, after those that derive from it: one of them runs."""

    def tables_in(entry: Entry) -> list[str]:
        return re.findall(r'#\s*include\s*"(\w+)GenDAGISel\.inc"', index.text(entry))

    def with_derived(entry: Entry) -> list[Entry]:
        derived = [it for it in index.derived(entry.name) if not tables_in(it)]
        return [*(it for inner in derived for it in with_derived(inner)), entry]

    direct = index.derived("SelectionDAGISel")
    every = [*direct, *(it for entry in direct for it in index.derived(entry.name))]
    owners = [entry for entry in every if tables_in(entry)]
    named = [entry for entry in owners if target.lower() in map(str.lower, tables_in(entry))]
    return [it for entry in (named or owners)[:1] for it in with_derived(entry)]


def machine_class(index: Index, architecture: str) -> tuple[str, str] | None:
    """The TargetMachine that is registered for one of Triple's architectures, and the file that registers it."""
    machines: dict[str, tuple[str, str]] = {}
    getters: list[str] = []
    for name in index.own_names(r"LLVMInitialize\w+Target(Info)?"):
        for entry in index.entries(name):
            text = index.text(entry) if entry.kind == entries.FUNCTION else ""
            for kind, getter in re.findall(r"RegisterTargetMachine<\s*(\w+)\s*>\s*\w+\(\s*(\w+)", text):
                machines[getter] = kind, entry.file
            getters += re.findall(rf"RegisterTarget<\s*Triple::{architecture}\b[^>]*>\s*\w+\(\s*(\w+)", text)
    if len(set(machines.values())) == 1:
        return next(iter(machines.values()))
    return next((machines[getter] for getter in getters if getter in machines), None)


@lru_cache(maxsize=16)
def assigned_names(index: Index, classes: tuple[str, ...], methods_run: frozenset[str]) -> frozenset[str]:
    """The names that the methods of the target's classes may assign to, other than in a constructor's initializers."""
    names: set[str] = set()
    for entry in (method for name in classes for method in index.methods(name) if method.name not in methods_run):
        head, _, body = index.text(entry).partition("{")
        if not re.search(r"\)\s*const\b", head):
            names.update(re.findall(_CHANGED if "&" not in head.partition("(")[0] else r"\w+", body))
    return frozenset(names)


def names_behind(checkout: tuple[str, ...], accessors: Sequence[str]) -> list[str]:
    """The accessors of a subtarget, then the members and other accessors that they are written in terms of."""
    index, names = index_of(*checkout), list(dict.fromkeys(accessors))
    for name in names:
        for entry in index.entries(name):
            if entry.kind == entries.FUNCTION and entry.scope.endswith("Subtarget"):
                words = re.findall(r"\w+", without_comments(index.text(entry)).partition("{")[2])
                names += [word for word in dict.fromkeys(words) if word not in names]
    return names
