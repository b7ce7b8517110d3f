"""What evaluating any value may need to know."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from isel.tablegen.eval.limits import Budget
from isel.tablegen.records import Record
from isel.tablegen.values import Value
from isel.tablegen.versions import Dialect


class Context:
    """Its dictionaries of `make_names` are all that one top-level statement can tell to another."""

    def __init__(self, dialect: Dialect, make_names: Callable[[], dict[Any, Any]] = dict) -> None:
        self.dialect = dialect
        self.defs: dict[str, Record] = make_names()  # so far
        self.instances: dict[object, Record] = make_names()  # the defs made by `Name<arguments>`, by both of those
        self.classes = make_names()
        self.multiclasses = make_names()
        self.type_aliases = make_names()
        self.globals: dict[str, Value] = make_names()
        self.budget = Budget()
        self.anonymous_count = 0
        self.needs_of_name: dict[str, int] = {}  # the `Term.needs` of all the variables that have each name
        self.loop_results: dict[object, dict[Value, Value]] = {}  # of each `!foreach` and its like, by item

    def next_anonymous_name(self) -> str:
        self.anonymous_count += 1
        return f"anonymous_{self.anonymous_count - 1}"

    def examined(self, text: str) -> str:
        """An operator looks at the characters of a string, which may be the name of an anonymous def."""
        return text

    def completes(self, template: object) -> None:
        """A class that was declared ahead is about to be defined."""

    def release(self) -> None:
        """At the end, free the templates at once. The garbage collector would take a tenth of the load's time."""
        for names in (self.defs, self.instances, self.classes, self.multiclasses, self.globals, self.loop_results):
            names.clear()
