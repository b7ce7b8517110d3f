"""Real LLVM as a source of DAGs: it builds and legalises them from IR in a child process, and we read its log."""

from __future__ import annotations

import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, cast

from isel.dag.dump.raw import sealed
from isel.llvm import attributes, last_words, newer
from isel.llvm import text as llvm_text
from isel.llvm.progress import Run
from isel.llvm.slices import Slicer
from isel.support.diagnostics import IselError, Location, Note, Reporter, did_you_mean
from isel.support.source import BITCODE_MAGIC, SourceFile, decode, text_chunks

if TYPE_CHECKING:
    from isel.llvm.binary.library import Library

_INSTALL = 'run `pip install ".[llvm]"` in a checkout of isel, or `pip install "llvmlite>=0.50,<0.51"`'
_OWN_BUILD = "or give an llc that was built with assertions, with --llc PATH"
# LLVM walks the whole module for each global or memory operand that it prints, so a big one is compiled in slices.
_BATCH = 64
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
        done = self.call(["--version"], b"")
        found = re.search(rb"LLVM version (\d+)", done.stdout)
        if not found:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it names no LLVM version"
            raise IselError(
                f"cannot use {self._llc or 'llvmlite'}: {cause}", None, [] if self._llc else [Note(_INSTALL)]
            )
        return int(found[1])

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
            done = (self if self.is_llvmlite else Llvm()).call(["--disassemble"], data)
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

    def arguments(self, codegen: Codegen, log: bool, output: str = os.devnull) -> list[str]:
        arguments = [f"--mtriple={codegen.triple}", f"--mcpu={codegen.cpu}", f"--mattr={codegen.features}"]
        options = (option for option in codegen.options.items() if option[0] not in attributes.OPTIONS)
        arguments += [f"--{name}={value}" if value else f"--{name}" for name, value in options]
        return [*arguments, f"-O{codegen.opt}", "-o", output, *(["--debug-only=isel"] if log else [])]

    def start(self, text: str, codegen: Codegen, log: bool) -> subprocess.Popen[bytes]:
        with tempfile.TemporaryFile() as module:
            module.write(text.encode())
            module.seek(0)
            return self._spawn(self.arguments(codegen, log), module.fileno(), subprocess.DEVNULL)

    def refusal(self, message: str, source: SourceFile) -> IselError | None:
        """The error to report, if LLVM's last words blame the input or the flags rather than some function."""
        if "debug-only" in message:
            what = self._llc or "this llvmlite wheel"
            notes = [_INSTALL] if self._llc else [_INSTALL, _OWN_BUILD]
            return IselError(f"{what} was built without assertions, so it cannot print DAGs", None, map(Note, notes))
        return last_words.fault_in_input(message, source, self.version, self._has_read_newer_ir)

    def in_plain_words(self, message: str) -> str:
        return last_words.in_plain_words(message, self.version)

    def call(self, arguments: list[str], data: bytes) -> subprocess.CompletedProcess[bytes]:
        with self._spawn(arguments, subprocess.PIPE, subprocess.PIPE) as process:
            output, errors = process.communicate(data)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def _spawn(self, arguments: list[str], stdin: int, stdout: int) -> subprocess.Popen[bytes]:
        try:
            return subprocess.Popen([*self._command, *arguments], stdin=stdin, stdout=stdout, stderr=subprocess.PIPE)
        except OSError as fault:
            raise IselError(f"cannot run it: {fault.strerror}", Location(self._command[0])) from None


class Compilation:
    """One module going through LLVM. `stops` fills as `log()` is read."""

    def __init__(self, llvm: Llvm, source: SourceFile, codegen: Codegen) -> None:
        self.llvm = llvm
        self.source = source
        self.codegen = codegen
        self.stops: list[Stop] = []
        # Triton's binding sets the target only after parsing, which takes default alignments from the text's layout.
        text = source.text if llvm.is_triton else llvm_text.for_any_target(source.text)
        text = attributes.with_unknown_intrinsics_refused(text)
        text = attributes.with_defaults(text, attributes.of_options(codegen.options))
        self._slicer = Slicer(attributes.with_features(text, codegen.features))
        self.functions = self._slicer.functions

    def log(self, keep_going: bool = False, only: str = "") -> Iterator[str]:
        """The `-debug-only=isel` log, in chunks of whole lines, of every function or `only` one.

        To keep going after an abort, LLVM is started again on the functions that it has not reached. When it dies
        before it reaches any, halving the list finds the ones to blame.
        """
        wanted = self.wanted(only)
        batch = len(wanted) + 1 if self.llvm.is_triton else _BATCH
        pending = [wanted[start : start + batch] for start in range(0, len(wanted) or 1, batch)][::-1]
        while pending:
            names = pending.pop()
            text, run = self._prepared(names, log=True)
            yield from self._execute(text, run, log=True)
            if not run.last_words:
                continue
            rest = [name for name in names if name not in run.started]
            is_untouched = len(rest) == len(names)
            if run.selecting:
                stop = Stop(run.selecting, run.last_words)
                self.stops += [stop] * all(stop.function != known.function for known in self.stops)
                keep_going = keep_going and not is_untouched  # it cannot be cut out, so LLVM would stop there again
            elif not keep_going or not rest or (is_untouched and self.stop_among([])):
                self.stops.append(Stop("", run.last_words))
                keep_going = keep_going and not is_untouched
            elif is_untouched and len(names) == 1:
                self.stops.append(Stop(names[0], run.last_words))
                continue
            if not keep_going:
                return
            half = len(rest) // 2 if is_untouched else 0
            pending += filter(None, (rest[half:], rest[:half]))

    def wanted(self, only: str) -> list[str]:
        """Every function, or `only` the one."""
        if only and only not in self.functions:
            raise IselError(
                f"there is no function '{only}'{did_you_mean(only, self.functions)}", Location(self.source.name)
            )
        return [only] if only else self.functions

    def stop_among(self, names: list[str]) -> Stop | None:
        """Compile these functions without a log, only to see whether LLVM gets through."""
        text, run = self._prepared(names)
        for _ in self._execute(text, run, log=False):
            pass
        found = re.search(r"(?m)^In function: ?(.*)", run.last_words)
        return Stop(run.name_in_ir(found[1]) if found else "", run.last_words) if run.last_words else None

    def text_of(self, names: list[str]) -> str:
        """The module as LLVM is given it, with only these functions."""
        return self._prepared(names)[0]

    def _prepared(self, names: list[str], log: bool = False) -> tuple[str, Run]:
        # Triton inlines the module's functions into each other, so it gets them all for as long as it can.
        if len(names) == len(self.functions) or (log and self.llvm.is_triton and not self.stops):
            return self._slicer.text, Run(self.functions, set(names))
        text, compiled = self._slicer.slice(names, self.llvm.version)
        return text, Run(compiled, set(names))

    def _execute(self, text: str, run: Run, log: bool) -> Iterator[str]:
        with self.llvm.start(text, self.codegen, log) as process:
            try:
                chunks = text_chunks(cast(io.BufferedReader, process.stderr), "LLVM's log")
                yield from filter(None, map(run.digest, sealed(chunks, keep_line_numbers=False)))
                status = process.wait()
            finally:
                process.kill()
        # llvmlite goes on without an option that it refuses.
        if found := re.match(r"\S*llc\S*: (?:error: )?(for the -.*)", run.last_words):
            raise IselError(f"LLVM refuses a value {found[1]}")
        message = re.split(r"(?:^|\n)(?:PLEASE submit|Stack dump:)", run.last_words)[0].strip()
        if not status or message:
            yield run.unfinished + "\n"
        run.last_words = self._cause_of_death(status, message, run) if status else ""

    def _cause_of_death(self, status: int, message: str, run: Run) -> str:
        """An error instead, where no function is to blame and LLVM would end alike on the others."""
        if fault := last_words.fault_of_system(status, message, run.selecting, self.source.name):
            raise fault
        if message and not run.started and (refusal := self.llvm.refusal(message, self.source)):
            raise refusal
        ending = last_words.signal_of(status) or f"status {status}"
        return self.llvm.in_plain_words(message) or f"LLVM crashed with {ending}"
