"""The LLVM inside the Triton that is installed beside isel."""

from __future__ import annotations

import os
import re
import sys
from functools import cached_property

from isel.llvm.binary.library import Library, file_in_package
from isel.llvm.run import Llvm
from isel.support.diagnostics import IselError, Location, Note
from isel.support.source import SourceFile
from isel.support.watching import stamp_of

_OTHER_ENGINE = Note("--engine llvmlite uses the LLVM of the `llvm` extra")


def triton_library() -> str:
    """Its path. Empty if there is no Triton."""
    return file_in_package("triton", "_C/libtriton.so")


class TritonLlvm(Llvm):
    """Raises `IselError` for a Triton whose LLVM isel cannot read or follow."""

    is_triton = True

    def __init__(self) -> None:
        if not (path := triton_library()):
            hint = Note(f"install Triton with the Python that runs isel, {sys.executable}")
            raise IselError("--engine triton needs Triton, and none is installed beside isel", None, [hint])
        self._llc, self.is_llvmlite = "", False
        self._command = [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "triton_worker.py")]
        try:
            self.library = Library(path)
        except IselError as fault:
            raise IselError(fault.message, fault.location, [_OTHER_ENGINE]) from None
        if not self.library.has_assertions:
            cause = "this Triton's LLVM was built without assertions, so it cannot print DAGs"
            raise IselError(cause, Location(path), [_OTHER_ENGINE])
        self.version = self.library.version

    @cached_property
    def identity(self) -> object:
        variables = sorted(item for item in os.environ.items() if re.search("TRITON|LLVM|_ENABLE_DUMP", item[0]))
        return [(path, stamp_of(path)) for path in (triton_library(), self._command[-1])], variables

    @cached_property
    def name(self) -> str:
        return f"Triton's LLVM {self.library.release.partition(' ')[0]}"

    def refusal(self, message: str, source: SourceFile) -> IselError | None:
        if found := re.search(r"failed to parse IR: (.*)lineno: (\d+)", message):
            return super().refusal(f"<stdin>:{found[2]}:0: error: {found[1]}", source)
        if "Broken function found" in message or "Broken module found" in message:
            return IselError(f"LLVM refuses the input: {message}", Location(source.name))
        return super().refusal(message, source)
