"""Compile a TableGen file to a table: records, then a matcher tree, then LLVM's layout."""

from __future__ import annotations

from isel.compiler.driver import Compiled, compile_records
from isel.formats.layout.encode import encode
from isel.formats.layout.versions import NUMERIC_TYPES
from isel.formats.source import Source
from isel.support.diagnostics import IselError, IselErrors, Reporter
from isel.support.monitor import Monitor
from isel.support.releases import NEWEST_TABLE
from isel.table.model import Table
from isel.tablegen.eval.recovery import FaultyRecords, join_errors
from isel.tablegen.load import Evaluator, load_records
from isel.tablegen.records import RecordSet

_CHECKED_VERSIONS = (10, 14, 16, 18, 21, 22)


def read_records(source: Source, reporter: Reporter, monitor: Monitor, evaluator: Evaluator | None = None) -> RecordSet:
    monitor.phase("read records")
    return load_records(
        source.path,
        source.include_dirs,
        source.defines,
        llvm=source.llvm,
        reporter=reporter,
        progress=monitor.update,
        evaluator=evaluator,
    )


def with_faulty_patterns(faulty: FaultyRecords, source: Source, monitor: Monitor) -> IselError:
    """The errors in the records, and those in the patterns among them."""
    try:
        compile_records(faulty.records, source.llvm and faulty.records.llvm, monitor)
    except IselError as error:
        return IselErrors(sorted(join_errors(faulty.errors, error), key=lambda it: (it.location or ())[:3]))
    return IselErrors(faulty.errors)


def compiled(records: RecordSet, source: Source, monitor: Monitor) -> Compiled:
    return as_numbered(compile_records(records, source.llvm and records.llvm, monitor), records)


def as_numbered(compiled: Compiled, records: RecordSet) -> Compiled:
    """Only LLVM's own headers number types as its C++ does."""
    if "IselPrelude" in records.defs or records.llvm < NUMERIC_TYPES:
        return compiled._replace(description=compiled.description._replace(type_numbers=()))
    return compiled


def encoded(compiled: Compiled, source: Source) -> Table:
    layout = min(source.llvm, NEWEST_TABLE) if source.llvm else compiled.llvm
    return encode(compiled.matcher, compiled.description, layout, source.name)


def warn_if_unchecked(llvm: int, reporter: Reporter) -> None:
    if llvm not in _CHECKED_VERSIONS:
        checked = ", ".join(map(str, _CHECKED_VERSIONS))
        reporter.warn(f"the table may differ from that of llvm-tblgen {llvm}: isel is checked against {checked}")
