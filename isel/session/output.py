"""Selected blocks as text, in each of the formats of `--emit`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from isel.dag.dump.printer import format_dag
from isel.dag.nodes import Dag
from isel.formats.load import load_table
from isel.select.selector import Selection
from isel.session.request import Request
from isel.session.session import Session, make_selector
from isel.support.diagnostics import IselError, Reporter, printable
from isel.targets import registry

if TYPE_CHECKING:
    from isel.machine.assembly import AssemblyPrinter
    from isel.machine.code import Code
    from isel.machine.instruction_set import InstructionSet
    from isel.machine.model import Line, MachineFunction

FORMATS = ("ptx", "asm", "mir", "dag", "json")


def text(session: Session, request: Request, selections: Iterable[Selection], emit: str) -> Iterator[str]:
    """The output in pieces, each made when it is asked for."""
    if emit not in FORMATS:
        raise IselError(f"unknown format '{emit}': expected one of {', '.join(FORMATS)}")
    if emit == "dag":
        return map(dump_text, selections)
    if emit == "json":
        pieces = _json(session, request, selections)
    else:
        lines = (_mir_lines if emit == "mir" else assembly_lines)(session, request, selections)
        pieces = (f"{line.text}\n" for line in lines)
    return map(printable, pieces)


def dump_text(selection: Selection) -> str:
    return printable(format_dag(selection.dag, "Partly selected" if selection.failures else "Selected"))


def assembly_lines(session: Session, request: Request, selections: Iterable[Selection]) -> Iterator[Line]:
    printer, selections = printer_and_selections(session, selections)
    return printer.lines(_functions(session, request, selections, printer.instructions), bool(request.function))


def codes(session: Session, request: Request, selections: Iterable[Selection]) -> Iterator[Code]:
    """Each function as statements of assembly, for tools."""
    from isel.machine.code import Code

    printer, selections = printer_and_selections(session, selections)
    mnemonics_in = registry.target_of(session.table).mnemonics_in
    functions = _functions(session, request, selections, printer.instructions, warns=False)
    return (Code(function, printer, mnemonics_in) for function in functions)


def printer_and_selections(
    session: Session, selections: Iterable[Selection]
) -> tuple[AssemblyPrinter, Iterable[Selection]]:
    """A library's table has no assembly strings. Where one is bundled for the target, it lends some."""
    table, target = session.table, registry.target_of(session.table)
    if table.header.release and target.tables:
        from isel.session.borrow import Speller

        table = load_table(target.tables[max(target.tables)])
        speller = Speller(make_selector(table, session.settings, None, Reporter()), session.reporter)
        selections = map(speller.respelled, selections)
    return registry.printer_for(table, session.settings, session.reporter), selections


def _mir_lines(session: Session, request: Request, selections: Iterable[Selection]) -> Iterator[Line]:
    from isel.machine.mir import mir_lines

    return mir_lines(_functions(session, request, selections, registry.instructions_for(session.table)))


def _json(session: Session, request: Request, selections: Iterable[Selection]) -> Iterator[str]:
    import json

    from isel.machine.document import machine_document

    printer, selections = printer_and_selections(session, selections)
    functions = _functions(session, request, selections, printer.instructions)
    yield json.dumps(machine_document(functions, session.table, printer), indent=1) + "\n"


def _functions(
    session: Session,
    request: Request,
    selections: Iterable[Selection],
    instructions: InstructionSet,
    warns: bool = True,
) -> Iterator[MachineFunction]:
    """One that failed is left out, unless the request is to keep going."""
    from isel.machine.lower import by_function, lower_function

    failed: set[Dag] = set()

    def dag_of(selection: Selection) -> Dag:
        failed.update([selection.dag] if selection.failures else [])
        return selection.dag

    for dags in by_function(map(dag_of, selections)):
        has_failed = not failed.isdisjoint(dags)
        failed.difference_update(dags)
        if has_failed and not request.keep_going:
            continue
        function = lower_function(dags, instructions, session.settings, session.reporter)
        if function.missing and session.compilation and dags[0].machine_code is None:
            function, has_failed = function._replace(missing="LLVM stopped in this function"), True
        elif function.missing and warns:
            session.reporter.warn(f"the output is only a listing: {function.missing}", once="listing")
        yield function._replace(has_failed=has_failed or function.has_failed)
