"""`isel gen`: compile patterns to a table, or convert a table. It also takes llvm-tblgen's spelling of the command."""

from __future__ import annotations

import argparse
import os
import sys
import time
from contextlib import suppress

from isel.api.gen import gen
from isel.cli import report
from isel.cli.options import TABLE_HELP, add_table_options, table_spec
from isel.formats.depfile import depfile
from isel.render.progress import Progress
from isel.support.diagnostics import IselError
from isel.support.outputs import write_outputs
from isel.table.model import COMPACT, LLVM_LAYOUT

# What LLVM's build may pass, and makes no difference to this table.
_IGNORED_SWITCHES = ("gen-dag-isel", "no-warn-on-unused-template-args", "color")
_IGNORED_VALUES = ("long-string-literals",)


def configure(parser: argparse.ArgumentParser) -> None:
    def switch(name: str, description: str) -> None:
        parser.add_argument(f"--{name}", f"-{name}", action="store_true", help=description)

    parser.add_argument("table", nargs="?", metavar="TABLE", help=TABLE_HELP)
    parser.add_argument("-o", dest="output", default="-", metavar="OUT", help="an .isel, or else an .inc (default: -)")
    add_table_options(parser, with_flag=False)
    parser.add_argument("--encoding", choices=(LLVM_LAYOUT, COMPACT), help="of an .isel (default: compact)")
    parser.add_argument("-d", dest="depfile", metavar="FILE", help="list the files that were read, for make or ninja")
    parser.add_argument("--no-cache", action="store_true", help="neither use the cache nor add to it")
    switch("write-if-changed", "leave the output alone if it would not change")
    switch("omit-comments", "write an .inc without comments")
    switch("time-phases", "print the time of each phase")
    switch("instrument-coverage", argparse.SUPPRESS)
    for name in _IGNORED_SWITCHES:
        switch(name, argparse.SUPPRESS)
    for name in _IGNORED_VALUES:
        parser.add_argument(f"--{name}", f"-{name}", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    encoding = (arguments.encoding or COMPACT) if _check(arguments) else None
    spec, observer, progress = table_spec(arguments.table, arguments), report.make_observer(), _TimedProgress()
    with report.showing(progress, observer):
        content, files = gen(spec, observer, encoding, not arguments.omit_comments, not arguments.no_cache)
    outputs: dict[str, str | bytes] = {}
    if arguments.depfile:
        outputs[arguments.depfile] = depfile(arguments.output, files, observer.reporter)
    if not (arguments.write_if_changed and _holds(arguments.output, content)):
        outputs[arguments.output] = content
    write_outputs(outputs)
    if arguments.time_phases:
        print(progress.report(), file=sys.stderr)
    return 0


def _check(arguments: argparse.Namespace) -> bool:
    """Whether the output is an .isel."""
    output: str = arguments.output
    if arguments.instrument_coverage:
        raise IselError("isel does not write instrumented tables; `isel coverage` finds which patterns win without one")
    if arguments.depfile and output == "-":
        raise IselError("-d needs -o, which names what depends on the files")
    if arguments.depfile and os.path.realpath(arguments.depfile) == os.path.realpath(output):
        raise IselError(f"-o and -d both name {output}")
    if arguments.encoding == COMPACT and not output.lower().endswith(".isel"):
        raise IselError("only an .isel file can hold the compact encoding: use -o OUT.isel")
    if output.lower().endswith(".td"):
        raise IselError(f"{output} is named like a file of patterns: write to an .inc or an .isel file")
    return output.lower().endswith(".isel")


def _holds(path: str, content: bytes) -> bool:
    with suppress(OSError), open(path, "rb") as file:
        return path != "-" and file.read(len(content) + 1) == content
    return False


class _TimedProgress(Progress):
    def __init__(self) -> None:
        super().__init__()
        self._starts: list[tuple[str, float]] = []

    def phase(self, description: str) -> None:
        self._starts.append((description, time.perf_counter()))
        super().phase(description)

    def report(self) -> str:
        ends = [start for _, start in self._starts[1:]] + [time.perf_counter()]
        times = [(name, end - start) for (name, start), end in zip(self._starts, ends, strict=True)]
        times.append(("total", sum(seconds for _, seconds in times)))
        return "\n".join(f"{seconds:8.3f} s  {name}" for name, seconds in times)
