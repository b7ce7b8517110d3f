"""`isel coverage`: which patterns won on some inputs, and how to reach the others."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from isel.api.observer import Observer
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError
from isel.support.tuples import NamedTuple
from isel.table.pattern_text import describe
from isel.tools.coverage.count import Coverage
from isel.tools.witness.search import Witnesses
from isel.tools.witness.trials import Witness


class CoverageReport(NamedTuple):
    counts: Coverage
    witnesses: Iterable[tuple[int, Witness | None]]  # by uncovered pattern; each is searched for as it is read

    def document(self) -> dict[str, Any]:
        counts, witnesses = self.counts, dict(self.witnesses)

        def entry(pattern: int) -> dict[str, object]:
            fields = {**describe(counts.table, pattern).as_json(), "wins": counts.wins[pattern]}
            if pattern in witnesses:
                found = witnesses[pattern]
                fields["witness"] = found and found.as_json()
            return fields

        return {
            "total": counts.total._asdict(),
            "selected_by_hand": counts.by_hand,
            "replayed": counts.replayed,
            "not_selected": counts.not_selected,
            "files": [share._asdict() for share in counts.by_file()],
            "families": [share._asdict() for share in counts.by_family()],
            "patterns": list(map(entry, counts.wins)),
        }


def coverage(sources: Iterable[Input], request: Request, observer: Observer, witness: bool = False) -> CoverageReport:
    request, counts = request._replace(keep_going=True), None
    for done, source in enumerate(sources):
        session = Session(source, request, observer.reporter)
        request = request._replace(table=session.table)  # the first input chooses for all
        counts = counts or Coverage(session.table)
        selector = session.selector()
        for dag in session.dags:
            observer.monitor.update(done)
            observer.selected(selector.select(dag, counts))
        observer.finished(session.name, session.stops)
    if counts is None:
        raise IselError("coverage needs at least one input")
    if not witness:
        return CoverageReport(counts, ())
    search = Witnesses(counts.table, request.settings._replace(ir=None), request.hooks)
    return CoverageReport(counts, counts.witnesses(search))
