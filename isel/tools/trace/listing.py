"""A function's assembly, with each line tied to the node that it was selected for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from isel.dag.nodes import Dag, Origin
from isel.machine.lower import lower_function
from isel.machine.model import Line
from isel.select.selector import Selection
from isel.session import output
from isel.session.session import Session
from isel.support.diagnostics import IselError, Reporter
from isel.support.tuples import NamedTuple
from isel.tools.trace.answers import Answer


class Listed(NamedTuple):
    text: str
    origin: Origin | None = None  # None for a label or a copy


class TracedBlock(NamedTuple):
    dag: Dag  # as selected
    answers: Sequence[Answer]
    listing: Sequence[Listed] = ()  # of the whole function


def listing_of(session: Session, selections: Sequence[Selection]) -> list[Listed]:
    """Of the blocks of one function. Empty for a DAG that was typed by hand, which may select and be no program."""
    printer, respelled = output.printer_and_selections(session, selections)
    try:
        function = lower_function([it.dag for it in respelled], printer.instructions, session.settings, Reporter())
        function = printer.prepared(function)
        printer.file_lines(function)
        return list(_listed(printer.body_lines(function), printer.comment))
    except IselError:
        return []


def _listed(lines: Iterable[Line], comment: str) -> Iterator[Listed]:
    """Without directives for the debugger, and the comments that fence inline assembly."""
    origin = None
    for text, instruction in lines:
        if instruction is not None or not text.startswith("\t"):
            origin = instruction and instruction.origin
        if not text.startswith(("\t.loc ", "\t.error ", f"\t{comment} begin inline", f"\t{comment} end inline")):
            yield Listed(" " * 2 * text.startswith("\t") + " ".join(text.split()), origin)


def origin_key(origin: Origin | None) -> int:
    """Blocks have equal origins, and an origin is copied when its instruction merges. Its first entry stays itself."""
    return id(origin.covered[0]) if origin and origin.covered else 0


def rows_by_origin(listing: Sequence[Listed]) -> dict[int, list[int]]:
    rows: dict[int, list[int]] = {}
    for row, line in enumerate(listing):
        if key := origin_key(line.origin):
            rows.setdefault(key, []).append(row)
    return rows


def with_assembly(answer: Answer, listing: Sequence[Listed], rows: Mapping[int, list[int]]) -> Answer:
    own = rows.get(origin_key(answer.trace.origin), ())
    return answer._replace(assembly=[listing[row].text.strip() for row in own]) if listing else answer


def in_program_order(answers: Sequence[Answer], rows: Mapping[int, list[int]]) -> list[Answer]:
    """They come users first. A node that has no instruction stays after the one that it followed."""
    operands_first, places, last = answers[::-1], {}, -1
    for answer in operands_first:
        places[answer.trace] = last = rows.get(origin_key(answer.trace.origin), [last])[0]
    return sorted(operands_first, key=lambda answer: places[answer.trace])
