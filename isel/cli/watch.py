"""`--watch`: answer, wait for a file to change, and answer again."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import NoReturn

from isel.formats.excerpt.kept import Kept
from isel.support import collector
from isel.support.diagnostics import IselError, Location, format_message
from isel.support.source import display_name, recording_reads
from isel.support.watching import wait_for_change, watching

_READ_AGAIN = ("input", "name", "table", "ir", "intrinsics", "baseline")


def watch(run: Callable[[argparse.Namespace], int], arguments: argparse.Namespace) -> NoReturn:
    _refuse_what_cannot_repeat(vars(arguments))
    arguments.kept = Kept()
    while True:
        with watching() as watched, recording_reads():
            try:
                status = run(arguments)
            except IselError as error:
                if not watched:  # the fault is in the flags
                    raise
                sys.stdout.flush()
                print(error, file=sys.stderr)
                status = 2
        sys.stdout.flush()
        _note(f"status {status}; waiting for a change, or Ctrl-C")
        collector.collect()  # now, while nobody waits
        first, *others = wait_for_change(watched)
        print(file=sys.stderr)
        _note(f"{first} has changed" + f", and {len(others)} more" * bool(others))


def _refuse_what_cannot_repeat(flags: dict[str, object]) -> None:
    if flags.get("write_baseline"):
        raise IselError("--watch does not go with --write-baseline, which would accept each new finding")
    files = flags.get("files")
    for path in (*map(flags.get, _READ_AGAIN), *(files if isinstance(files, list) else ())):
        is_pipe = isinstance(path, str) and os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
        if path == "-" or is_pipe:
            raise IselError(
                "--watch needs a file, since a pipe cannot be read again", Location(display_name(str(path)))
            )


def _note(message: str) -> None:
    print(format_message("note", message), file=sys.stderr, flush=True)
