"""`Sample`: a function with one operation, to find out on real LLVM what that operation needs."""

from __future__ import annotations

import re
from collections.abc import Sequence

from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape

_FLOATS = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f128": "fp128", "f80": "x86_fp80"}
_FLOATS["ppcf128"] = "ppc_fp128"


class Sample(NamedTuple):
    module: str
    operation: str  # "llvm.ctpop", "fptrunc"
    types: str = ""  # those that were chosen for an overloaded intrinsic, as a dump spells them


def function(
    parameters: Sequence[str], instruction: str, result: str, convention: str = "", attributes: str = ""
) -> str:
    """The instruction names the parameters `%a0`, `%a1` and so on. Its result is stored, as a kernel returns none."""
    listed = ", ".join(["ptr %out", *(f"{type} %a{index}" for index, type in enumerate(parameters))])
    body = instruction if result == "void" else f"%r = {instruction}\n  store {result} %r, ptr %out"
    return f"define {convention} void @sample({listed}) {attributes} {{\n  {body}\n  ret void\n}}\n"


def returning(parameters: Sequence[str], instruction: str, result: str) -> str:
    """The same for an operation that LLVM might merge with a store."""
    listed = ", ".join(f"{type} %a{index}" for index, type in enumerate(parameters))
    body = f"{instruction}\n  ret void" if result == "void" else f"%r = {instruction}\n  ret {result} %r"
    return f"define {result} @sample({listed}) {{\n  {body}\n}}\n"


def ir_type(name: str) -> str:
    """`v4f32` is `<4 x float>`, and `p3` a pointer. Empty for a type that IR does not have."""
    if pointer := re.fullmatch(r"p(\d+)", name):
        return "ptr" if pointer[1] == "0" else f"ptr addrspace({pointer[1]})"
    type = shape(name)
    element = type.element if type.is_integer else _FLOATS.get(type.element, "")
    return f"<{'vscale x ' * type.is_scalable}{type.lanes} x {element}>" if element and type.lanes else element
