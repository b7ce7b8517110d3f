"""`isel diff`: what changed between two tables, and which nodes that affects."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable
from typing import Any

from isel.api.observer import Observer
from isel.api.request import TableSpec
from isel.session.input import Input
from isel.session.request import Request
from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple
from isel.table.bundled import BUNDLED
from isel.table.model import Table
from isel.tools.diff import revisions
from isel.tools.diff.patterns import TableDiff, diff_tables
from isel.tools.diff.reselect import Reselection, reselect


class DiffReport(NamedTuple):
    tables: TableDiff
    nodes: list[Reselection]  # those of the inputs that select differently

    @property
    def differs(self) -> bool:
        return bool(self.tables.changes or self.tables.changed_fragments or self.tables.renamed or self.nodes)

    def document(self) -> dict[str, Any]:
        tables = self.tables
        changes = [
            {
                "kind": kind,
                "before": before and before.as_json(),
                "after": after and after.as_json(),
                "detail": detail,
                "forms": forms,
            }
            for kind, before, after, detail, forms in tables.changes
        ]
        return {
            "changes": changes,
            "renamed": [{"before": before, "after": after} for before, after in tables.renamed.items()],
            "intrinsics": {"added": tables.added_intrinsics, "removed": tables.removed_intrinsics},
            "fragments": {"changed": tables.changed_fragments},
            "bytes": {"before": tables.bytes_before, "after": tables.bytes_after},
            "nodes": [node._asdict() for node in self.nodes],
        }


def open_side(spec: TableSpec, load: Callable[[TableSpec], Table]) -> Table:
    """`spec.name` is a table, a checkout, a revision of the checkout `spec.llvm_src`, or `REVISION:FILE.td`."""
    name = spec.name or ""
    if os.path.isdir(name):
        if spec.target is None:
            raise IselError(
                "this is a folder: to compare checkouts of LLVM, name one target with --target", Location(name)
            )
        return load(spec._replace(name=None, llvm_src=name))
    revision, _, path = name.partition(":")
    if os.path.exists(name) or name in BUNDLED or not (spec.llvm_src or (revision and path.endswith(".td"))):
        return load(spec._replace(llvm_src=None, target=None))
    with tempfile.TemporaryDirectory() as folder:
        if spec.llvm_src:
            spec = spec._replace(name=None, llvm_src=revisions.extract(name, spec.llvm_src, folder))
        else:
            here = revisions.extract(revision, os.curdir, folder)
            if not os.path.isfile(copy := os.path.join(here, path)):
                raise IselError(f"revision {revision} has no {path}")
            # A folder of includes that is in the repository is taken from the revision too.
            copies = {each: os.path.join(here, os.path.relpath(each)) for each in spec.include_dirs}
            inside = [
                each for each, its in copies.items() if os.path.normpath(its).startswith(folder) and os.path.isdir(its)
            ]
            spec = spec._replace(name=copy, include_dirs=[copies[each] if each in inside else each for each in copies])
        return revisions.with_places_in(revision, load(spec), folder)


def diff(before: Table, after: Table, sources: Iterable[Input], request: Request, observer: Observer) -> DiffReport:
    request = request._replace(table=before, keep_going=True)
    tables = diff_tables(before, after)
    nodes = [node for source in sources for node in reselect(source, request, after, observer.reporter)]
    return DiffReport(tables, nodes)
