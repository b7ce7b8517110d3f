"""Find a target's files in a checkout of LLVM."""

from __future__ import annotations

import os
import re

from isel.support.diagnostics import IselError, Location, did_you_mean
from isel.support.source import read_text
from isel.support.tuples import NamedTuple

_ROOT_INCLUDE = re.compile(r'(?m)^include\s+"llvm/Target/Target\.td"')
_CMAKE_CALL = re.compile(r"\b(\w++)\s*+\(([^()]*+)\)")
_MAJOR_VERSION = re.compile(r"set\(LLVM_VERSION_MAJOR (\d{1,3})\)")


class CheckedOutTarget(NamedTuple):
    path: str
    include_dirs: tuple[str, ...]
    llvm: int | None


def find_target(checkout: str, target: str) -> CheckedOutTarget:
    """`checkout` is llvm-project or its `llvm` folder. `target` names a folder of lib/Target, or a main .td in one."""
    roots = [root for root in (checkout, os.path.join(checkout, "llvm")) if os.path.isdir(_targets(root))]
    if not roots:
        raise IselError("this is no checkout of LLVM: it has no lib/Target or llvm/lib/Target", Location(checkout))
    root = roots[0]
    folders = {name: os.path.join(_targets(root), name) for name in _listing(_targets(root))}
    folders = {name: folder for name, folder in folders.items() if os.path.isdir(folder)}
    own = [folder for name, folder in folders.items() if name.lower() == target.lower()]
    files = [os.path.join(folder, name) for folder in own or folders.values() for name in _listing(folder)]
    named = [path for path in files if os.path.basename(path).lower() == f"{target}.td".lower()]
    built = _main_files(own[0]) if own else []
    found = [path for path in built if path in named] or built or named
    if own and not found:
        found = [path for path in files if path.endswith(".td") and _ROOT_INCLUDE.search(read_text(path))]
    if not found:
        hint = did_you_mean(target, folders) or f"; it has {', '.join(folders)}"
        raise IselError(f"no target '{target}' in this checkout{hint}", Location(checkout))
    include_dirs = (own[0] if own else os.path.dirname(found[0]), os.path.join(root, "include"), _targets(root))
    return CheckedOutTarget(found[0], include_dirs, _version(root))


def _main_files(folder: str) -> list[str]:
    """The files from which the folder's CMakeLists.txt has a matcher table made."""
    script = os.path.join(folder, "CMakeLists.txt")
    if not os.path.isfile(script):
        return []
    current, paths = "", []
    for command, arguments in _CMAKE_CALL.findall(re.sub(r"#.*", "", read_text(script))):
        words = arguments.replace('"', " ").split()
        if command.lower() == "set" and len(words) == 2 and words[0] == "LLVM_TARGET_DEFINITIONS":
            current = re.sub(r"\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}/", "", words[1])
        elif "-gen-dag-isel" in words or "--gen-dag-isel" in words:
            paths.append(os.path.join(folder, current))
    return [path for path in paths if os.path.isfile(path)]


def _targets(root: str) -> str:
    return os.path.join(root, "lib", "Target")


def _listing(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except OSError as fault:
        raise IselError(f"cannot read the folder: {fault.strerror}", Location(folder)) from None


def _version(root: str) -> int | None:
    for name in ("CMakeLists.txt", "../cmake/Modules/LLVMVersion.cmake"):
        path = os.path.join(root, name)
        if os.path.isfile(path) and (found := _MAJOR_VERSION.search(read_text(path))):
            return int(found[1])
    return None
