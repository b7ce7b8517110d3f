"""Evaluation goes on after an error that nothing else can depend on, so that one run reports every faulty pattern.

Those are an unknown name in a dag, which gets a placeholder, and any error in a `def` or `defm` that has no name.
"""

from __future__ import annotations

from collections.abc import Sequence

from isel.support.diagnostics import IselError, IselErrors
from isel.tablegen.errors import LimitError, TableGenError
from isel.tablegen.records import RecordSet

MAX_ERRORS = 20  # a missing include would give thousands
PLACEHOLDER = "<unknown name>"  # the name of that def


class Recovery:
    def __init__(self) -> None:
        self.errors: list[TableGenError] = []

    def go_on_after(self, error: TableGenError) -> None:
        """Keep the error for the end, unless it is time to stop."""
        if isinstance(error, LimitError) or len(self.errors) + 1 == MAX_ERRORS:
            raise error
        self.keep(error)

    def keep(self, error: TableGenError) -> None:
        """Keep the error, unless it only follows from a placeholder."""
        if not self.errors or PLACEHOLDER not in error.message:
            self.errors.append(error)


class FaultyRecords(IselErrors):
    """A file has errors, but was read to its end. Its records can be searched for more."""

    def __init__(self, errors: Sequence[IselError], records: RecordSet) -> None:
        super().__init__(errors)
        self.records = records


def join_errors(earlier: Sequence[IselError], later: IselError) -> list[IselError]:
    """Without those that only follow from a placeholder."""
    errors = later.errors if isinstance(later, IselErrors) else (later,)
    return [*earlier, *(error for error in errors if not earlier or PLACEHOLDER not in error.message)]
