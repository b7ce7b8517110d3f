"""The numbers of the operations and value types that all targets share. A library does not hold them as data."""

from __future__ import annotations

import json
import os
import subprocess
import sys

from isel.dag.opcodes import symbol_for
from isel.llvm.binary import operations22
from isel.llvm.binary.library import Library
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import from_dump

_ABSTRACT_TYPES = ("cPTR", "token", "Metadata", "pAny", "vAny", "fAny", "iAny", "iPTR", "Any")


class GenericNames(NamedTuple):
    operations: list[str]  # "ISD::ADD", by number. A target's own follow them
    types: dict[int, str]  # empty if they are the release's


def generic_names(library: Library) -> GenericNames:
    """Those of LLVM 22 are known. Any other library is asked."""
    if library.release.startswith("22.1."):
        return GenericNames([f"ISD::{name}" for name in operations22.NAMES.split()], {})
    command = [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "ask.py"), library.path]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or "it crashed"
        raise library.refusal(f"LLVM {library.release} does not tell the names of its operations: {cause}")
    operations, types = json.loads(done.stdout)
    symbols = [_symbol(name, number) for number, name in enumerate(operations)]
    return GenericNames(symbols, dict(enumerate([*map(from_dump, types), *_ABSTRACT_TYPES], 1)))


def _symbol(printed: str, number: int) -> str:
    return f"ISD::#{number}" if printed.startswith("<<") else symbol_for(printed) or f"ISD::{printed}"
