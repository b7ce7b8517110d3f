"""The table for an input when the user names none: a bundled one, or one out of LLVM's own library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from isel.dag.nodes import UNKNOWN, Dag, Node
from isel.formats.load import load_table
from isel.llvm.engines import TRITON, open_llvm
from isel.session.request import Request
from isel.support.diagnostics import IselError, Note, Reporter
from isel.table.model import Table
from isel.targets import registry
from isel.targets.target import Target

if TYPE_CHECKING:
    from isel.llvm.run import Llvm

_OWN_TABLE = Note("give that target's patterns with --table (a .td, .inc or .isel), or with --llvm-src and --target")


def target_in(dag: Dag) -> Target | None:
    """The back end whose own nodes the DAG has."""
    prefix = next((node.name.partition("ISD::")[0] for node in dag.nodes if "ISD::" in node.name[1:]), "")
    return registry.target_named(prefix) if prefix else None


def default_table(dags: Sequence[Dag], llvm: Llvm | None, triple: str, request: Request, reporter: Reporter) -> Table:
    """`dags` are the input's first, and `llvm` is what built them, if isel ran it."""
    target = registry.target_of_triple(triple) if triple else next(filter(None, map(target_in, dags)), registry.DEFAULT)
    if target is None:
        raise IselError(f"isel knows no back end for {triple}", None, [_OWN_TABLE])
    uses_triton = llvm.is_triton if llvm else request.engine == TRITON
    if target.tables and not uses_triton:
        first = dags[0] if dags else Dag([], Node("", UNKNOWN, UNKNOWN, (UNKNOWN,)), None)
        return load_table(registry.bundled_table_for(first, reporter if dags else Reporter()), reporter=reporter)
    from isel.session.library import library_table

    try:
        if llvm is None:
            llvm = open_llvm(request.llc, request.engine)
            if dags and not uses_triton and llvm.library.version not in dags[0].llvm_versions:
                raise IselError(f"this is a DAG of {target.name}, and not from {llvm.name}, whose tables isel has")
        table = library_table(llvm, target, triple)
    except IselError as fault:
        raise IselError(fault.message, fault.location, [*fault.notes, _OWN_TABLE]) from None
    _note_what_is_missing(table, reporter)
    if dags and not (request.replay and dags[0].dump):
        reporter.warn("without LLVM's log to replay, every node that meets a predicate of this table is undecided")
    return table


def table_of_target(name: str, engine: str, reporter: Reporter) -> Table:
    """`--target` without a checkout."""
    from isel.session.library import library_table

    table = library_table(open_llvm("", engine), registry.target_named(name), name.lower())
    _note_what_is_missing(table, reporter)
    return table


def _note_what_is_missing(table: Table, reporter: Reporter) -> None:
    reporter.note(
        f"using the table {table.name}, from its library; a checkout (--llvm-src and --target) would add the names "
        "and code of predicates, source lines and assembly"
    )
