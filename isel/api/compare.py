"""`isel compare`: the instructions that came and went between two settings, or two versions, of a kernel."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import tee

from isel.api.observer import Observer
from isel.machine.code import Statement
from isel.select.settings import Settings
from isel.session import output
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session
from isel.support.diagnostics import IselError
from isel.tools.compare.changes import Change, Comparison, Moved
from isel.tools.compare.lines import line_changes
from isel.tools.compare.reasons import UNNAMED, Reason, Reasons
from isel.tools.compare.side import Side


def compare(source: Input, request: Request, other: Input | None, against: Request, observer: Observer) -> Comparison:
    """Without `other`, the one input is compiled a second time, as `against` says."""
    is_one_source = other is None
    if other is None:
        source, other = (source._replace(chunks=chunks) for chunks in tee(source.chunks))
    first = Session(source, request._replace(keep_going=True), observer.reporter)
    against = _keeping_the_rest(against, first.settings) if is_one_source else against
    second = Session(other, against._replace(keep_going=True), observer.reporter)
    if is_one_source and first.compilation is None:
        observer.reporter.note("a dump is LLVM's for one setting, so only selection can differ here; IR shows all")
    before, after = map(Side, _names(first, second), (first, second))
    for side, its_request in ((before, request), (after, against)):
        selections = observer.each_of(map(side.session.selector().select, map(side.remember, side.session.dags)))
        side.codes = {code.function.name: code for code in output.codes(side.session, its_request, selections)}
        observer.finished(side.session.name, side.session.stops)
    pairs = _paired(before, after)
    if not any(None not in pair for pair in pairs.values()) and not observer.has_failed:
        raise IselError(f"{first.name} and {second.name} have no function of the same name")
    changes, sizes, reasons = list[Change](), {}, Reasons(before, after)
    for name, (old, new) in pairs.items():
        was, now = (
            side.codes[key].statements if key is not None else None for side, key in ((before, old), (after, new))
        )
        sizes[name] = None if was is None else len(was), None if now is None else len(now)
        for lines_before, lines_after, went, came in line_changes(was, now, is_one_source) if was and now else ():
            moved = _moved(went, old or "", before, reasons), _moved(came, new or "", after, reasons)
            changes.append(Change(name, lines_before, lines_after, *moved))
    if is_one_source and first.compilation and first.settings.cpu != second.settings.cpu:
        observer.reporter.note(
            "both sides use the same IR, so code that the front end picked for one CPU stays as it is. "
            "To compare that too, build the IR for each CPU and give both files"
        )
    return Comparison((before.name, after.name), changes, sizes)


def _keeping_the_rest(against: Request, first: Settings) -> Request:
    """Naming a CPU would also drop the features that the IR gives, and then two things would differ."""
    settings = against.settings
    features = settings.features.split(",") if against.states_features else first.features.split(",")
    kept = ",".join(feature for feature in features if against.states_features or feature != f"+{first.cpu}")
    return against._replace(settings=settings._replace(cpu=settings.cpu or first.cpu, features=kept))


def _names(first: Session, second: Session) -> tuple[str, str]:
    def traits(session: Session) -> list[str]:
        settings = session.settings
        return [os.path.basename(session.name), settings.cpu, f"-O{settings.opt}", session.table.name]

    pairs = zip(traits(first), traits(second), strict=True)
    return next(((one, other) for one, other in pairs if one != other and one and other), UNNAMED)


def _paired(before: Side, after: Side) -> dict[str, tuple[str | None, str | None]]:
    """By name. Two inputs of one function each are a pair whatever they are called."""
    if len(before.codes) == len(after.codes) == 1:
        (old,), (new,) = before.codes, after.codes
        return {new: (old, new)}
    names = dict.fromkeys([*before.codes, *after.codes])
    return {name: (name if name in before.codes else None, name if name in after.codes else None) for name in names}


def _moved(statements: Iterable[Statement], function: str, side: Side, reasons: Reasons) -> tuple[Moved, ...]:
    counts: dict[tuple[str, Reason], int] = {}
    for statement in statements:
        key = statement.mnemonic, reasons.of(statement, function, side)
        counts[key] = counts.get(key, 0) + 1
    return tuple(Moved(mnemonic, count, reason) for (mnemonic, reason), count in counts.items())
