"""Prints what is not a command's result on standard error, and JSON on standard output."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from isel.api.observer import Observer, Unselected
from isel.render.progress import Progress
from isel.support.diagnostics import Reporter, format_message
from isel.support.monitor import SILENT

_SHOWN_PER_BLOCK = 10


def make_observer() -> Observer:
    reporter = Reporter(_print)

    def print_failure(failure: Unselected) -> None:
        sys.stdout.flush()  # so that it follows its block where both streams go to one place
        for message in failure.messages[:_SHOWN_PER_BLOCK]:
            _print(format_message("error", message, failure.location))
        if (more := len(failure.messages) - _SHOWN_PER_BLOCK) > 0:
            _print(format_message("note", f"{more} more nodes of this block are not selected"))
        if failure.can_be_explained:
            reporter.note("`isel explain`, with the same input and flags, gives the cause and the fix")

    return Observer(reporter, print_failure)


@contextmanager
def showing(progress: Progress, observer: Observer) -> Iterator[None]:
    """The bar follows what the observer is told meanwhile, and is gone before anything else is printed."""
    with progress:
        observer.monitor = progress
        yield
    observer.monitor = SILENT


def print_json(document: Mapping[str, object], indent: int = 1) -> None:
    import json

    print(json.dumps(document, indent=indent))


def _print(message: str) -> None:
    print(message, file=sys.stderr)
