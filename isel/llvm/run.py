"""Real LLVM as a source of DAGs: it builds and legalises them from IR in a child process, and we read its log."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from glob import escape, glob
from importlib.util import find_spec
from typing import IO, TYPE_CHECKING, Final

from isel.llvm import attributes, last_words, newer
from isel.llvm import text as llvm_text
from isel.support import store
from isel.support.diagnostics import IselError, Location, Note, Reporter
from isel.support.source import BITCODE_MAGIC, SourceFile, decode
from isel.support.tuples import NamedTuple
from isel.support.watching import stamp_of

if TYPE_CHECKING:
    from isel.llvm.binary.library import Library

_INSTALL = 'run `pip install ".[llvm]"` in a checkout of isel, or `pip install "llvmlite>=0.50,<0.51"`'
_OWN_BUILD = "or give an llc that was built with assertions, with --llc PATH"
STEPS: Final = "isel"  # the whole log
DUMPS: Final = "isel-dump"  # without the matcher's steps, which can be twenty times as long as the rest
_WORKERS_OPTIONS = ("fp-contract", "target-abi", "relocation-model", "code-model")  # it does for them what llc does


class Codegen(NamedTuple):
    """What LLVM is asked to compile for."""

    triple: str
    cpu: str = ""
    features: str = ""
    opt: int = 2
    options: Mapping[str, str] = {}


class Stop(NamedTuple):
    """LLVM gave up."""

    function: str  # empty if no one function is to blame
    message: str

    @property
    def cannot_select(self) -> bool:
        return "Cannot select" in self.message

    @property
    def cause(self) -> str:
        return self.message.partition("\n")[0].removeprefix("LLVM ERROR: ")[:400]

    def __str__(self) -> str:
        return (
            f"LLVM stops in function '{self.function}': {self.cause}" if self.function else f"LLVM stops: {self.cause}"
        )


class Llvm:
    """A code generator with assertions: llvmlite's, or the user's `llc`."""

    is_triton = False
    _has_read_newer_ir = False

    def __init__(self, llc: str = "") -> None:
        if not llc and find_spec("llvmlite") is None:
            raise IselError(
                "IR as input needs LLVM, which the `llvm` extra brings", None, map(Note, (_INSTALL, _OWN_BUILD))
            )
        self._llc = llc
        self.is_llvmlite = not llc
        # -P keeps the current folder off the module path.
        self._command = [llc] if llc else [sys.executable, "-P", os.path.join(os.path.dirname(__file__), "worker.py")]

    @cached_property
    def version(self) -> int:
        done = self._remembered_call(["--version"], b"")
        found = re.search(rb"LLVM version (\d+)", done.stdout)
        if not found:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it names no LLVM version"
            raise IselError(
                f"cannot use {self._llc or 'llvmlite'}: {cause}", None, [] if self._llc else [Note(_INSTALL)]
            )
        return int(found[1])

    @cached_property
    def identity(self) -> object:
        """Changes when its answers may. An llc has none: its libraries, or what a script runs, can change unseen."""
        spec = find_spec("llvmlite") if self.is_llvmlite else None
        if spec is None or spec.origin is None:
            return None
        binding = os.path.join(os.path.dirname(spec.origin), "binding")
        files = glob(os.path.join(escape(binding), "*llvmlite*"))
        return files and [(path, stamp_of(path)) for path in (*sorted(files), self._command[-1])]

    @cached_property
    def library(self) -> Library:
        """The file that holds its tables."""
        from isel.llvm.binary.library import Library, llvmlite_library

        return Library(shutil.which(self._llc) or self._llc) if self._llc else llvmlite_library()

    @cached_property
    def name(self) -> str:
        return f"LLVM {self.library.release}"

    def unknown_among(self, options: Iterable[str]) -> list[str]:
        """llvmlite passes over an option that it lacks in silence, where llc stops."""
        doubtful = [name for name in options if name not in attributes.OPTIONS and name not in _WORKERS_OPTIONS]
        if not doubtful or not self.is_llvmlite:
            return []
        help_text = self.call(["--help-list-hidden"], b"").stdout.decode(errors="replace")
        listed = re.findall(r"(?m)^ +--?([\w.-]+)", help_text)
        return [name for name in doubtful if name not in listed]

    def module_text(self, data: bytes, name: str, reporter: Reporter) -> str:
        """The text of an `.ll` or `.bc` file, as this LLVM can read it."""
        if data.startswith(BITCODE_MAGIC):
            done = (self if self.is_llvmlite else Llvm())._remembered_call(["--disassemble"], data)
            if done.returncode:
                raise last_words.fault_in_bitcode(done.stderr.decode(errors="replace"), name)
            return llvm_text.with_one_line_names(decode(done.stdout, name))
        text = llvm_text.without_surroundings(decode(data, name))
        text = llvm_text.with_one_line_names(text)
        if self.version < newer.FIRST_NEWER:
            text, changes = newer.for_older_llvm(text)
            self._has_read_newer_ir = bool(changes) or newer.names_newer_producer(text)
            if changes:
                reporter.note(
                    f"{name} is IR of a newer LLVM; its {' and '.join(changes)} are respelled for LLVM {self.version}"
                )
        return llvm_text.with_typed_attributes(text) if self.version >= 12 else text

    def arguments(self, codegen: Codegen, log: str, output: str = os.devnull) -> list[str]:
        """`log` is `STEPS`, `DUMPS` or nothing."""
        arguments = [f"--mtriple={codegen.triple}", f"--mcpu={codegen.cpu}", f"--mattr={codegen.features}"]
        options = (option for option in codegen.options.items() if option[0] not in attributes.OPTIONS)
        arguments += [f"--{name}={value}" if value else f"--{name}" for name, value in options]
        return [*arguments, f"-O{codegen.opt}", "-o", output, *([f"--debug-only={log}"] if log else [])]

    def start(self, text: str, arguments: list[str], errors: IO[bytes]) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile() as module:
            module.write(text.encode())
            module.seek(0)
            return self._spawn(arguments, module.fileno(), subprocess.DEVNULL, errors.fileno())

    def refusal(self, message: str, source: SourceFile) -> IselError | None:
        """The error to report, if LLVM's last words blame the input or the flags rather than some function."""
        if "debug-only" in message:
            what = self._llc or "this llvmlite wheel"
            notes = [_INSTALL] if self._llc else [_INSTALL, _OWN_BUILD]
            return IselError(f"{what} was built without assertions, so it cannot print DAGs", None, map(Note, notes))
        return last_words.fault_in_input(message, source, self.version, self._has_read_newer_ir)

    def in_plain_words(self, message: str) -> str:
        return last_words.in_plain_words(message, self.version)

    def _remembered_call(self, arguments: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        key = self.identity and (self.identity, arguments, store.digest(data))
        if key and (output := store.load("llvm", key)) is not None:
            return subprocess.CompletedProcess(arguments, 0, output, b"")
        done = self.call(arguments, data)
        if key and not done.returncode:
            store.save("llvm", key, done.stdout)
        return done

    def call(self, arguments: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        with self._spawn(arguments, subprocess.PIPE, subprocess.PIPE, subprocess.PIPE) as process:
            output, errors = process.communicate(data)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def _spawn(self, arguments: list[str], stdin: int, stdout: int, stderr: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen([*self._command, *arguments], stdin=stdin, stdout=stdout, stderr=stderr)
        except OSError as fault:
            raise IselError(f"cannot run it: {fault.strerror}", Location(self._command[0])) from None
