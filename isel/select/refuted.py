"""The patterns of the bundled tables that miscompile. They stay, because LLVM has them, but each use gets a warning.

`python -m isel.tools.prove.bundled` writes the list, so that selecting needs no solver.
"""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from isel.select.context import Context
from isel.support.source import bundled_path
from isel.table.bundled import BUNDLED
from isel.table.steps import Step

PATH = bundled_path("tables", "refuted.json")


@cache
def _refuted() -> dict[str, dict[str, Any]]:
    """By table, last instruction and pattern: the `example`, and the queries that it `needs` to be true."""
    with open(PATH, encoding="utf-8") as file:
        return dict(json.load(file))


class Refuted:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.instructions = _refuted().get(context.table.name, {}) if context.table.name in BUNDLED else {}
        self._faults: dict[int, tuple[str, list[str]] | None] = {}

    def warn_if_wrong(self, finish: Step) -> None:
        """Of a pattern that has won, and that ends with one of `instructions`."""
        if finish.pattern not in self._faults:
            self._faults[finish.pattern] = self._fault_of(finish)
        if fault := self._faults[finish.pattern]:
            message, needs = fault
            if not any(self._context.cxx.pattern_predicate(f"{query}()") is False for query in needs):
                self._context.reporter.warn(message)

    def _fault_of(self, finish: Step) -> tuple[str, list[str]] | None:
        from isel.table.pattern_text import describe

        table = self._context.table
        text = describe(table, finish.pattern)
        if fault := self.instructions[finish.symbol].get(str(text)):
            verdict = f"LLVM's pattern {text} ({text.place}) is wrong, and {table.name} follows it"
            return f"{verdict}: {fault['example']}", fault["needs"]
        return None
