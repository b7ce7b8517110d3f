"""Tells the user, on standard error, what did not select."""

from __future__ import annotations

import sys

from isel.select.events import NO_MATCH, REFUSED
from isel.select.selector import Selection, failure_message
from isel.session.session import Session
from isel.support.diagnostics import Location, format_message

_SHOWN_PER_BLOCK = 10


def report_selection(session: Session, selection: Selection) -> None:
    dag, failures = selection
    for failure in failures[:_SHOWN_PER_BLOCK]:
        print(format_message("error", failure_message(failure, dag), dag.location), file=sys.stderr)
    if len(failures) > _SHOWN_PER_BLOCK:
        more = f"{len(failures) - _SHOWN_PER_BLOCK} more nodes of this block are not selected"
        print(format_message("note", more), file=sys.stderr)
    if any(failure.kind in (NO_MATCH, REFUSED) for failure in failures):
        session.reporter.note("`isel explain`, with the same input and flags, gives the cause and the fix")


def report_stops(session: Session, has_failed: bool) -> bool:
    """Report where LLVM aborted, unless it is a failure to select that isel has met too. True if it aborted at all."""
    for stop in session.stops:
        if not (stop.cannot_select and has_failed):
            print(format_message("error", str(stop), Location(session.name)), file=sys.stderr)
    return bool(session.stops)
