"""A TableGen-style instruction-selection table engine.

The names in `__all__` are the public API, which docs/api.md describes. Each is imported when it is first used, so that
the command starts quickly.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from isel.api.public import (
        DEFAULT,
        Config,
        Result,
        coverage,
        diff,
        explain,
        lint,
        load_table,
        needs,
        prove,
        save_table,
        select_instructions,
        show,
        trace,
    )
    from isel.meanings.registry import Meanings
    from isel.select.hooks import Hooks, Refused, Undecided, Unsupported
    from isel.support.diagnostics import IselError
    from isel.table.model import Table

__version__ = "0.1.0"
__all__ = [
    "DEFAULT",
    "Config",
    "Hooks",
    "IselError",
    "Meanings",
    "Refused",
    "Result",
    "Table",
    "Undecided",
    "Unsupported",
    "coverage",
    "diff",
    "explain",
    "lint",
    "load_table",
    "needs",
    "prove",
    "save_table",
    "select_instructions",
    "show",
    "trace",
]

_HOMES = {"IselError": "support.diagnostics", "Table": "table.model", "Meanings": "meanings.registry"} | dict.fromkeys(
    ("Hooks", "Refused", "Undecided", "Unsupported"), "select.hooks"
)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'isel' has no attribute '{name}'")
        return getattr(import_module(f"isel.{_HOMES.get(name, 'api.public')}"), name)
