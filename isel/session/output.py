"""Selected blocks as text, in each of the formats of `--emit`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from isel.dag.dump.printer import format_dag
from isel.select.selector import Selection
from isel.session.session import Session
from isel.support.diagnostics import IselError, printable
from isel.targets import registry

if TYPE_CHECKING:
    from isel.machine.instruction_set import InstructionSet
    from isel.machine.model import Line, MachineFunction

FORMATS = ("ptx", "asm", "mir", "dag", "json")


def text(session: Session, selections: Iterable[Selection], emit: str) -> Iterator[str]:
    """The output in pieces, each made when it is asked for."""
    if emit not in FORMATS:
        raise IselError(f"unknown format '{emit}': expected one of {', '.join(FORMATS)}")
    if emit == "dag":
        return map(dump_text, selections)
    if emit == "json":
        pieces = _json(session, selections)
    else:
        lines = _mir_lines(session, selections) if emit == "mir" else assembly_lines(session, selections)
        pieces = (f"{line.text}\n" for line in lines)
    return map(printable, pieces)


def dump_text(selection: Selection) -> str:
    return printable(format_dag(selection.dag, "Partly selected" if selection.failures else "Selected"))


def assembly_lines(session: Session, selections: Iterable[Selection]) -> Iterator[Line]:
    printer = registry.printer_for(session.table, session.settings, session.reporter)
    return printer.lines(_functions(session, selections, printer.instructions))


def _mir_lines(session: Session, selections: Iterable[Selection]) -> Iterator[Line]:
    from isel.machine.mir import mir_lines

    return mir_lines(_functions(session, selections, registry.instructions_for(session.table)))


def _json(session: Session, selections: Iterable[Selection]) -> Iterator[str]:
    import json

    from isel.machine.document import machine_document

    printer = registry.printer_for(session.table, session.settings, session.reporter)
    document = machine_document(_functions(session, selections, printer.instructions), session.table, printer)
    yield json.dumps(document, indent=1) + "\n"


def _functions(
    session: Session, selections: Iterable[Selection], instructions: InstructionSet
) -> Iterator[MachineFunction]:
    from isel.machine.lower import lower

    return lower((selection.dag for selection in selections), instructions, session.settings, session.reporter)
