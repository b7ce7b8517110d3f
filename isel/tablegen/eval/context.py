"""What evaluating any value may need to know."""

from __future__ import annotations

from isel.tablegen.eval.limits import Budget
from isel.tablegen.records import Record
from isel.tablegen.versions import Dialect


class Context:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.defs: dict[str, Record] = {}  # so far
        self.budget = Budget()
        self.needs_of_name: dict[str, int] = {}  # the `Term.needs` of all the variables that have each name
