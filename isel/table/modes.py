"""Types that depend on the hardware mode, which tables hold from LLVM 23 on.

RISC-V's `XLenVT` is the type `{(*:i32),(m1:i64)}`, as LLVM's comments spell it: `i64` in mode 1, and otherwise `i32`.
Like `iPTR`, it is a string as any other type is, until a selector resolves it for a function.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Final

DEFAULT_MODE: Final = 0
MODE_QUERY: Final = "getHwMode"  # what `--set` calls the number of the mode, for a table that does not describe them


def is_by_mode(type: str) -> bool:
    return type.startswith("{")


def by_mode(types: Mapping[int, str]) -> str:
    """The type that is each of these in its mode. Without a default, other modes have no type, and nothing fits it."""
    if types.keys() == {DEFAULT_MODE}:
        return types[DEFAULT_MODE]
    return "{" + ",".join(f"({mode_name(mode)}:{types[mode]})" for mode in sorted(types)) + "}"


def mode_name(mode: int) -> str:
    return "*" if mode == DEFAULT_MODE else f"m{mode}"


def unnamed_by_mode(number: int) -> str:
    """Stands for one whose types are not known, because they are in machine code."""
    return f"{{#{number}}}"


def types_by_mode(type: str) -> dict[int, str]:
    """The reverse of `by_mode`. Empty for an unnamed one."""
    if not is_by_mode(type):
        return {DEFAULT_MODE: type}
    return {int(mode or DEFAULT_MODE): name for mode, name in re.findall(r"\((?:\*|m(\d{1,4})):(\w+)\)", type)}


def type_set_text(type: str) -> str:
    """As a pattern's comment has it: `{ *:[i32] m1:[i64] }`."""
    if not is_by_mode(type):
        return f"{{ *:[{type}] }}"
    types = {DEFAULT_MODE: ""} | types_by_mode(type)
    return "{ " + " ".join(f"{mode_name(mode)}:[{name}]" for mode, name in types.items()) + " }"


def from_type_set_text(text: str) -> str:
    """The reverse."""
    sets = re.findall(r"(?:\*|m(\d{1,4})):\[([^\]]+)\]", text)
    return by_mode({int(mode or DEFAULT_MODE): name for mode, name in sets}) if sets else ""
