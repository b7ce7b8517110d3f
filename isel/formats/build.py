"""Compile a TableGen file to a table: records, then a matcher tree, then LLVM's layout."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from isel.compiler.driver import compile_records
from isel.formats.layout.encode import encode
from isel.formats.layout.versions import NUMERIC_TYPES
from isel.support.diagnostics import IselError, IselErrors, Reporter
from isel.support.includes import Include
from isel.support.monitor import Monitor
from isel.support.releases import NEWEST_TABLE
from isel.table.model import Table
from isel.tablegen.eval.recovery import FaultyRecords, join_errors
from isel.tablegen.load import load_records

_CHECKED_VERSIONS = (10, 14, 16, 18, 21, 22)


class Built(NamedTuple):
    table: Table
    digests: dict[str, str]  # of each file that was read, the main one first
    includes: list[Include]


def build_table(
    path: str,
    include_dirs: Sequence[str],
    defines: Sequence[str],
    llvm: int | None,
    reporter: Reporter,
    monitor: Monitor,
) -> Built:
    monitor.phase("read records")
    layout = llvm and min(llvm, NEWEST_TABLE)
    try:
        records = load_records(path, include_dirs, defines, llvm=llvm, reporter=reporter, progress=monitor.update)
    except FaultyRecords as faulty:
        raise _with_faulty_patterns(faulty, llvm and faulty.records.llvm, monitor) from None
    digests, includes = {file.path: file.digest for file in records.files}, records.includes
    matcher, description, llvm = compile_records(records, llvm and records.llvm, monitor)
    if "IselPrelude" in records.defs or records.llvm < NUMERIC_TYPES:
        description = description._replace(type_numbers=())  # only LLVM's own headers number types as its C++ does
    del records
    if llvm not in _CHECKED_VERSIONS:
        checked = ", ".join(map(str, _CHECKED_VERSIONS))
        reporter.warn(f"the table may differ from that of llvm-tblgen {llvm}: isel is checked against {checked}")
    monitor.phase("encode")
    return Built(encode(matcher, description, layout or llvm, path), digests, includes)


def _with_faulty_patterns(faulty: FaultyRecords, llvm: int | None, monitor: Monitor) -> IselError:
    try:
        compile_records(faulty.records, llvm, monitor)
    except IselError as error:
        return IselErrors(sorted(join_errors(faulty.errors, error), key=lambda it: (it.location or ())[:3]))
    return IselErrors(faulty.errors)
