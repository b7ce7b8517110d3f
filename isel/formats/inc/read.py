"""Read a table that `llvm-tblgen -gen-dag-isel` wrote. What this returns has been checked from end to end."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from isel.formats.encoded import EncodedTable
from isel.formats.inc import version as inc_version
from isel.formats.inc.assemble import Assembly
from isel.formats.inc.functions import read_functions
from isel.formats.inc.scan import Scan
from isel.formats.layout import versions
from isel.formats.layout.decode import LayoutSteps
from isel.formats.safety import TableFault
from isel.support.diagnostics import IselError, Location, Note
from isel.support.monitor import SILENT, Monitor
from isel.support.releases import OLDEST
from isel.support.tuples import NamedTuple
from isel.table.model import Header, Table
from isel.table.steps import Op

_TARGET = re.compile(r"Instruction [Ss]elector for the (\w+) target")
_PREDICATE_SECTIONS = {Op.CHECK_PREDICATE: "node_predicates", Op.CHECK_PREDICATE_WITH_OPERANDS: "operand_predicates"}


class _Reading(NamedTuple):
    possible: list[int]  # the versions that read the file this way
    table: Table


def read_inc(text: str, name: str, llvm: int | None = None, monitor: Monitor = SILENT) -> Table:
    monitor.phase("scan the text")
    scan = Scan(text, name, monitor)
    readings = _best_readings(scan)
    possible = [version for reading in readings for version in reading.possible]
    if llvm is None and possible[0] == OLDEST and inc_version.is_indented_like_llvm10(scan):
        llvm = OLDEST
    if llvm is not None:
        for reading in readings:
            if llvm in reading.possible:
                return reading.table.as_version(llvm)
        cause = f"this table is from LLVM {inc_version.describe(possible)}, not from LLVM {llvm}"
        raise IselError(cause, Location(name))
    table = readings[-1].table
    if not all(inc_version.read_alike(table, other.table) for other in readings[:-1]):
        choices = " or from ".join(f"LLVM {inc_version.describe(reading.possible)}" for reading in readings)
        cause = f"this table could be from {choices}, which read it differently"
        raise IselError(cause, Location(name), [Note("say which with --llvm N")])
    possible = [version for version in possible if version != OLDEST]
    return table.as_version(table.llvm, inc_version.describe(possible) if len(possible) > 1 else "")


def _best_readings(scan: Scan) -> list[_Reading]:
    """The readings of the file that hold together and make the most sense of its integers, the oldest first."""
    possible = inc_version.possible_versions(scan)
    readings: list[_Reading] = []
    errors = []
    for usual, family in inc_version.FAMILIES.items():
        members = [llvm for llvm in family if llvm in possible]
        if not members:
            continue
        llvm = usual if usual in members else members[0]
        try:
            # While both are possible, LLVM 12 and 13 differ in what the integers mean and not in any byte.
            is_known = bool(readings) and versions.ROTATED_INTEGERS in family
            readings.append(_Reading(members, readings[0].table.as_version(llvm) if is_known else _read_as(scan, llvm)))
        except IselError as error:
            errors.append(error)
    if not readings:
        raise errors[-1]
    if len(readings) == 1:
        return readings
    scores = [(inc_version.agreement_with_comments(it), inc_version.has_likely_intrinsics(it)) for _, it in readings]
    return [reading for reading, score in zip(readings, scores, strict=True) if score == max(scores)]


def _read_as(scan: Scan, llvm: int) -> Table:
    scan.monitor.phase(f"assemble as LLVM {llvm}")
    assembly = Assembly(scan, llvm)
    sections = assembly.sections() | read_functions(scan)
    if llvm >= versions.OPERAND_LISTS:
        sections["operand_lists"] = scan.operand_lists()
    sections["header"] = [Header(_target(scan, sections["instruction_pool"]), llvm, imported=True, origin=scan.name)]
    table = EncodedTable(scan.name, sections)
    try:
        return table.replaced(_check_and_name(table, scan.monitor))
    except TableFault as fault:
        raise IselError(fault.message, scan.location(assembly.line_at(fault.offset))) from None


def _target(scan: Scan, instructions: list[str]) -> str:
    if banner := _TARGET.search(scan.head):
        return banner[1]
    namespaces = Counter(symbol.partition("::")[0] for symbol in instructions if "::" in symbol)
    del namespaces["TargetOpcode"]
    return namespaces.most_common(1)[0][0] if namespaces else ""


def _check_and_name(table: Table, monitor: Monitor) -> dict[str, Any]:
    """Decode every item. The functions leave some predicates unnamed, and the comments at their uses name them."""
    monitor.phase("check the items")
    named = {section: list(getattr(table, section)) for section in _PREDICATE_SECTIONS.values()}
    fragments = {predicate.name: predicate for predicate in table.fragments}
    for step, _ in LayoutSteps(table).sweep(monitor):
        if step.op in _PREDICATE_SECTIONS and (note := table.notes.get(step.offset, "")).startswith("Predicate_"):
            predicates = named[_PREDICATE_SECTIONS[step.op]]
            name = note.removeprefix("Predicate_")
            if name not in fragments:
                fragments[name] = predicates[step.value]._replace(name=name)
            if not predicates[step.value].name:
                predicates[step.value] = predicates[step.value]._replace(name=name)
    return {**named, "fragments": list(fragments.values())}
