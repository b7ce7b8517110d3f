"""`isel diff`: what changed between two tables, and which nodes that affects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from isel.api.observer import Observer
from isel.session.input import Input
from isel.session.request import Request
from isel.table.model import Table
from isel.tools.diff.patterns import TableDiff, diff_tables
from isel.tools.diff.reselect import Reselection, reselect


class DiffReport(NamedTuple):
    tables: TableDiff
    nodes: list[Reselection]  # those of the inputs that select differently

    @property
    def differs(self) -> bool:
        return bool(self.tables.changes or self.tables.changed_fragments or self.nodes)

    def document(self) -> dict[str, Any]:
        tables = self.tables
        changes = [
            {"kind": kind, "before": before and before.as_json(), "after": after and after.as_json(), "detail": detail}
            for kind, before, after, detail in tables.changes
        ]
        return {
            "changes": changes,
            "intrinsics": {"added": tables.added_intrinsics, "removed": tables.removed_intrinsics},
            "fragments": {"changed": tables.changed_fragments},
            "bytes": {"before": tables.bytes_before, "after": tables.bytes_after},
            "nodes": [node._asdict() for node in self.nodes],
        }


def diff(before: Table, after: Table, sources: Iterable[Input], request: Request, observer: Observer) -> DiffReport:
    request = request._replace(table=before, keep_going=True)
    tables = diff_tables(before, after)
    nodes = [node for source in sources for node in reselect(source, request, after, observer.reporter)]
    return DiffReport(tables, nodes)
