"""Evaluation goes on after a fault that nothing else can depend on, so that one run reports every faulty pattern.

Those are an unknown name in a dag, which gets a stand-in, and any fault in a `def` or `defm` that has no name.
"""

from __future__ import annotations

from collections.abc import Sequence

from isel.support.diagnostics import IselError, IselErrors
from isel.tablegen.records import RecordSet

MAX_FAULTS = 20  # a missing include would give thousands
STAND_IN = "<unknown name>"  # the name of that def


class FaultyRecords(IselErrors):
    """A file has faults, but was read to its end. Its records can be searched for more."""

    def __init__(self, errors: Sequence[IselError], records: RecordSet) -> None:
        super().__init__(errors)
        self.records = records


def join_errors(earlier: Sequence[IselError], later: IselError) -> list[IselError]:
    """Without those that only follow from a stand-in."""
    errors = later.errors if isinstance(later, IselErrors) else (later,)
    return [*earlier, *(error for error in errors if not earlier or STAND_IN not in error.message)]
