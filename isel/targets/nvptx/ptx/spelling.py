"""How PTX writes names, floats, linkage and types."""

from __future__ import annotations

import re

_FLOAT_TYPES = {"half": "b16", "bfloat": "b16", "float": "f32", "double": "f64"}
_FLOAT_SPELLINGS = {"f32": "0f{:08X}", "f64": "0d{:016X}"}


def identifier(name: str, linkage: str = "private") -> str:
    """A name of the IR as PTX writes it. A visible one is not respelled, even if PTX cannot take it."""
    if re.fullmatch("[0-9]{1,18}", name):
        return f"__unnamed_{int(name) + 1}"
    return re.sub(r"[^\w$]", "_$_", name, flags=re.A) if linkage in ("internal", "private") else name


def float_text(type: str, bits: int) -> str:
    return _FLOAT_SPELLINGS.get(type, "0x{:04X}").format(bits)


def linkage_text(linkage: str, is_definition: bool) -> str:
    if not is_definition:
        return ".extern "
    return {"external": ".visible ", "internal": "", "private": ""}.get(linkage, ".weak ")


def scalar_type(kind: str, size: int) -> str:
    """For an IR type of that kind and of `size` bytes."""
    return _FLOAT_TYPES.get(kind) or f"u{8 * size}"
