"""A module going through LLVM, in batches of functions, and on past those that LLVM gives up on."""

from __future__ import annotations

import io
import os
import re
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property, partial

from isel.dag.dump.raw import sealed
from isel.llvm import attributes, last_words, slices
from isel.llvm import text as llvm_text
from isel.llvm.jobs import Job, succeeded_earlier
from isel.llvm.progress import Run
from isel.llvm.run import DUMPS, STEPS, Codegen, Llvm, Stop
from isel.llvm.slices import Slice, Slicer
from isel.support import store
from isel.support.diagnostics import IselError, Location, did_you_mean
from isel.support.source import SourceFile, text_chunks
from isel.support.watching import stamp_of

# LLVM walks the whole module for each global or memory operand that it prints, so a big one is compiled in slices.
_BATCH = 64
_MOST_AHEAD = 4  # batches that LLVM works on while one is read
_FIRST_WITH_DUMPS_ALONE = 22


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

    def log(self, keep_going: bool = False, only: str = "", with_steps: bool = True) -> Iterator[str]:
        """The `-debug-only=isel` log, in chunks of whole lines, of every function or `only` one.

        Without `with_steps`, the steps of the matcher may be left out.
        """
        wanted, kind = self.wanted(only), STEPS if with_steps or not self._can_log_dumps_alone else DUMPS
        for names in self._batches(self.functions) if only else ():
            if only in names and (log := succeeded_earlier(self._key(names, kind))):
                yield from self._read(0, log, Run(self._prepared(names, kind)[1], {only}))
                return
        started: dict[tuple[str, ...], tuple[Job, Run]] = {}
        try:
            yield from self._log_batches(self._batches(wanted)[::-1], kind, keep_going, started)
        finally:
            for job, _ in started.values():
                job.close()

    @property
    def _can_log_dumps_alone(self) -> bool:
        """Only the whole log says that LLVM lowers the level of optimisation for a function."""
        llvm = self.llvm
        return not llvm.is_triton and llvm.version >= _FIRST_WITH_DUMPS_ALONE and "optnone" not in self.source.text

    def _batches(self, names: list[str]) -> list[list[str]]:
        size = len(names) + 1 if self.llvm.is_triton else _BATCH
        return [names[start : start + size] for start in range(0, len(names) or 1, size)]

    def _log_batches(
        self, pending: list[list[str]], kind: str, keep_going: bool, started: dict[tuple[str, ...], tuple[Job, Run]]
    ) -> Iterator[str]:
        """The last of `pending` comes first. To keep going after an abort, LLVM is started again on the functions that
        it has not reached. When it dies before it reaches any, halving the list finds the ones to blame.
        """
        at_once = min(os.cpu_count() or 1, _MOST_AHEAD)
        while pending:
            for names in pending[: -at_once - 1 : -1]:
                if tuple(names) not in started:
                    started[tuple(names)] = self._start(names, kind)
            names = pending.pop()
            job, run = started.pop(tuple(names))
            with closing(job):
                yield from self._read(*job.outcome(), run)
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
        job, run = self._start(names, "")
        with closing(job):
            for _ in self._read(*job.outcome(), run):
                pass
        found = re.search(r"(?m)^In function: ?(.*)", run.last_words)
        return Stop(run.name_in_ir(found[1]) if found else "", run.last_words) if run.last_words else None

    def text_of(self, names: list[str]) -> str:
        """The module as LLVM is given it, with only these functions."""
        return self._prepared(names)[0]

    def _is_whole(self, names: list[str], kind: str) -> bool:
        """Triton inlines the module's functions into each other, so it gets them all for as long as it can."""
        return len(names) == len(self.functions) or bool(kind and self.llvm.is_triton and not self.stops)

    def _prepared(self, names: list[str], kind: str = "") -> Slice:
        if self._is_whole(names, kind):
            return Slice(self._slicer.text, self.functions)
        return self._slicer.slice(names, self.llvm.version)

    @cached_property
    def _digest(self) -> str:
        return store.digest(self._slicer.text.encode())

    def _key(self, names: list[str], kind: str) -> object:
        """All that settles what LLVM prints. The text of a slice depends on isel's code too."""
        part = None if self._is_whole(names, kind) else (names, stamp_of(slices.__file__))
        return self.llvm.identity and (self.llvm.identity, self.llvm.arguments(self.codegen, kind), self._digest, part)

    def _start(self, names: list[str], kind: str) -> tuple[Job, Run]:
        text, compiled = self._prepared(names, kind)
        start = partial(self.llvm.start, text, self.llvm.arguments(self.codegen, kind))
        return Job(start, self._key(names, kind)), Run(compiled, set(names))

    def _read(self, status: int, log: io.BufferedReader, run: Run) -> Iterator[str]:
        yield from filter(None, map(run.digest, sealed(text_chunks(log, "LLVM's log"), keep_line_numbers=False)))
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
