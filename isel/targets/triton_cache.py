"""A kernel's folder in Triton's cache: its IR, and the subtarget and options that Triton compiled it with."""

from __future__ import annotations

import json
import os
import re
from contextlib import suppress
from glob import escape, glob

from isel.support.diagnostics import IselError, Location, Note
from isel.support.source import read_bytes
from isel.support.tuples import NamedTuple

IR_SUFFIX = ".llir"


class Compiled(NamedTuple):
    cpu: str = ""
    features: str = ""
    fuses_floats: bool | None = None


def kernel_in(folder: str) -> str:
    """The path of its IR."""
    files = sorted(glob(os.path.join(escape(folder), f"*{IR_SUFFIX}")))
    if len(files) == 1:
        return files[0]
    inner = files or sorted(glob(os.path.join(escape(folder), "*", f"*{IR_SUFFIX}")), key=os.path.getmtime)
    if not inner:
        raise IselError(f"this is a folder, and has no kernel of Triton's cache (a {IR_SUFFIX} file)", Location(folder))
    hint = Note(f"give one of them, such as {inner[-1]}")
    raise IselError(f"this folder holds {len(inner)} of Triton's kernels", Location(folder), [hint])


def compiled_as(path: str) -> Compiled:
    """What the files beside a kernel's IR say. Whatever is missing or damaged there says nothing."""
    stem, compiled = path.removesuffix(IR_SUFFIX), Compiled()
    if stem == path:
        return compiled
    with suppress(IselError, ValueError, LookupError, TypeError):
        metadata = json.loads(read_bytes(f"{stem}.json"))
        architecture = metadata["target"]["arch"]
        cpu = architecture if isinstance(architecture, str) else f"sm_{architecture}{'a' * (architecture >= 90)}"
        compiled = Compiled(cpu, fuses_floats=bool(metadata["enable_fp_fusion"]))
    with suppress(IselError):
        if version := re.search(rb"(?m)^\.version (\d+)\.(\d)", read_bytes(f"{stem}.ptx")):
            compiled = compiled._replace(features=f"+ptx{int(version[1])}{int(version[2])}")
    return compiled
