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
from isel.table.model import Table
from isel.table.pattern_text import describe

PATH = bundled_path("tables", "refuted.json")


@cache
def _refuted() -> dict[str, dict[str, Any]]:
    """By table, last instruction and pattern: the `example`, and the queries that it `needs` to be true."""
    with open(PATH, encoding="utf-8") as file:
        return dict(json.load(file))


def suspects(table: Table) -> frozenset[str]:
    """The instructions that such a pattern ends with."""
    return frozenset(_refuted().get(table.name, ()) if table.name in BUNDLED else ())


def warn_if_refuted(context: Context, symbol: str, pattern: int) -> None:
    table = context.table
    text = describe(table, pattern)
    fault = _refuted()[table.name][symbol].get(str(text))
    if fault and not any(context.cxx.pattern_predicate(f"{query}()") is False for query in fault["needs"]):
        message = f"LLVM's pattern {text} ({text.place}) is wrong, and {table.name} follows it: {fault['example']}"
        context.reporter.warn(message)
