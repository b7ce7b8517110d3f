"""`Trials`: compiles a module again and again, under different flags."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from typing import Self

from isel.llvm.engines import LLVMLITE, TRITON
from isel.llvm.run import STEPS, Codegen, Llvm
from isel.support.diagnostics import IselError
from isel.support.tuples import NamedTuple

_LAST_WORDS = r"(?m)^(?:LLVM ERROR: |\S*llc\S*: |error: |UNREACHABLE |.{0,400}: Assertion `)"
_AFTER_THE_MESSAGE = r"(?:^|\n)(?:PLEASE submit|Stack dump:)"
# llvmlite can parse only the host's assembly. This comes after selection, so the function did compile.
_NO_ASSEMBLER = "Inline asm not supported by this streamer"


class Outcome(NamedTuple):
    error: str  # LLVM's last words; empty if it compiled the module
    log: str  # what it printed before them
    assembly: str

    @property
    def is_invalid(self) -> bool:
        """The parser or the verifier refused the IR, so no flag can help."""
        return re.match(r"\S*llc\S*: (?!.*Assertion `)", self.error) is not None


class Trials:
    """Use it as a context manager. Outcomes are remembered, so asking again is free."""

    def __init__(self, llvm: Llvm) -> None:
        self.llvm = llvm
        self._server: subprocess.Popen[bytes] | None = None
        self._outcomes: dict[tuple[int, ...], Outcome] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._server is not None:
            with suppress(BrokenPipeError), self._server:
                self._server.kill()
            self._server = None

    @property
    def count(self) -> int:
        """How often LLVM has run."""
        return len(self._outcomes)

    def compile(self, module: str, codegen: Codegen, log: bool = False) -> Outcome:
        """With `log`, LLVM prints that of `-debug-only=isel`."""
        arguments = self.llvm.arguments(codegen, STEPS if log else "", output="-")
        key = hash(module), *map(hash, arguments)
        if key not in self._outcomes:
            self._outcomes[key] = _outcome(*self._run(arguments, module))
        return self._outcomes[key]

    def reprinted(self, module: str) -> str:
        """As llvmlite prints it, with the attributes that it gives each intrinsic. Empty if it cannot be parsed."""
        return self._run(["--reprint"], module)[1]

    def _run(self, arguments: list[str], module: str) -> tuple[int, str, str]:
        engine = TRITON if self.llvm.is_triton else LLVMLITE if self.llvm.is_llvmlite else ""
        if not (engine and hasattr(os, "fork")):
            done = self.llvm.call(arguments, module.encode())
            return done.returncode, done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        command = [sys.executable, "-P", "-m", "isel.llvm.trials.server", engine]
        pipe = subprocess.PIPE
        server = self._server = self._server or subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
        assert server.stdin and server.stdout and server.stderr
        with suppress(BrokenPipeError):
            server.stdin.write(json.dumps([arguments, module]).encode() + b"\n")
            server.stdin.flush()
        if not (answer := server.stdout.readline()):
            cause = server.stderr.read().decode(errors="replace").strip().rpartition("\n")[2] or "it was killed"
            raise IselError(f"cannot use {engine}: {cause}")
        status, output, errors = json.loads(answer)
        return status, output, errors


def first_line(error: str) -> str:
    """The message without its prefixes, and without the ids and operands of a failing node."""
    line = re.sub(r"^(?:LLVM ERROR|error): (?:.*? in function .*\): )?", "", error.partition("\n")[0])
    return " ".join(re.sub(r"(Cannot select: )\w+: (\S+ = [\w:.]+).*", r"\1\2", line).split())[:600]


def _outcome(status: int, output: str, errors: str) -> Outcome:
    if not status or _NO_ASSEMBLER in errors:
        return Outcome("", errors, output)
    if status == -getattr(signal, "SIGVTALRM", 0):
        return Outcome("LLVM did not finish in the time that a trial is given", errors, "")
    start = found.start() if (found := re.search(_LAST_WORDS, errors)) else len(errors)
    message = re.split(_AFTER_THE_MESSAGE, errors[start:])[0].strip()
    return Outcome(message or f"LLVM crashed (status {status})", errors[:start], "")
