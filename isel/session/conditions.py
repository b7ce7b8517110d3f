"""Names the pattern predicates of a library's table by the features that turn them.

They are machine code, so LLVM itself is asked: in place of its table it runs one that only tries each predicate, and
its log then shows all their values. That is done for the subtarget at hand, with each feature toggled, and on each CPU.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence

from isel.formats.layout.numbers import opcode_order
from isel.llvm import binary
from isel.llvm.binary.index import recall, remember
from isel.llvm.binary.library import Library, llvmlite_library
from isel.select.settings import Settings
from isel.select.subtarget import split_features
from isel.support.diagnostics import IselError
from isel.support.monitor import SILENT, Monitor
from isel.table.model import Table
from isel.targets.registry import target_named

_MOST_NAMED = 4
_ALTERNATIVE = 7  # bytes: its size, the predicate, and a check that always fails
_AFTER_THE_PREDICATE = 5  # the offset of that check in the first alternative


def with_named_conditions(table: Table, settings: Settings, monitor: Monitor = SILENT) -> Table:
    """Any other table than one of llvmlite's stays as it is, and so does a predicate that no trial turns."""
    try:
        library = llvmlite_library() if table.header.release and hasattr(os, "fork") else None
    except IselError:
        return table
    if library is None or library.release != table.header.release or not table.conditions:
        return table
    settings = settings._replace(triple=settings.triple or target_named(table.target).triple)
    question = "conditions", table.target, settings.triple, settings.cpu, settings.features
    remarks: list[str] = recall(library.path, question) or []
    if len(remarks) != len(table.conditions):
        monitor.phase("try each feature on LLVM")
        remember(library.path, question, remarks := _remarks(library, table, settings))
    named = (
        f"{text} /* {remark} */" if remark else text for text, remark in zip(table.conditions, remarks, strict=True)
    )
    return table.replaced({"conditions": list(named)})


def _remarks(library: Library, table: Table, settings: Settings) -> list[str]:
    implies = {feature.name: feature.implies for feature in library.features(table.target)}
    closures = {name: _closure([name], implies) for name in implies}
    cpus = {cpu.name: _closure(cpu.features, implies) for cpu in library.processors(table.target)}
    enabled = set(cpus.get(settings.cpu, ()))
    for name, is_on in split_features(settings.features):
        enabled = enabled | closures.get(name, set()) if is_on else {it for it in enabled if name not in closures[it]}
    flags = [f"{'-' if name in enabled else '+'}{name}" for name in implies]
    subtargets = [(settings.cpu, f"{settings.features},{flag}".strip(",")) for flag in ("", *flags)]
    subtargets += [(cpu, settings.features) for cpu in cpus]
    base, *others = _true_predicates(library, table, settings.triple, subtargets)
    by_flag, by_cpu = dict(zip(flags, others, strict=False)), dict(zip(cpus, others[len(flags) :], strict=True))

    def remark(number: int) -> str:
        if base is None:
            return ""
        turning = [flag for flag, true in by_flag.items() if true is not None and (number in true) != (number in base)]
        if named := _least(turning, closures):
            more = " or ..." * (len(named) > _MOST_NAMED)
            return f"{' or '.join(named[:_MOST_NAMED])}{more} turns it {'off' if number in base else 'on'}"
        having = [cpu for cpu, true in by_cpu.items() if true and number in true - base]
        return f"true on {min(having, key=lambda cpu: len(cpus[cpu]))}" if having else ""

    return list(map(remark, range(len(table.conditions))))


def _closure(names: Iterable[str], implies: Mapping[str, Sequence[str]]) -> set[str]:
    pending = list(names)
    for name in pending:
        pending += (implied for implied in implies[name] if implied not in pending)
    return set(pending)


def _least(flags: Collection[str], closures: Mapping[str, set[str]]) -> list[str]:
    """Without those that only bring another of them about: `+avx2` brings `+avx`, and `-avx` brings `-avx2`."""

    def brings(flag: str, other: str) -> bool:
        user, used = (flag, other) if flag[0] == "+" else (other, flag)
        return flag != other and flag[0] == other[0] and used[1:] in closures[user[1:]]

    return [flag for flag in flags if not any(brings(flag, other) for other in flags)]


def _true_predicates(
    library: Library, table: Table, triple: str, subtargets: Sequence[tuple[str, str]]
) -> list[set[int] | None]:
    """For each subtarget; None where LLVM refuses it."""
    program = _probing_table(len(table.conditions), table.llvm)
    job = library.matcher_offset(table.target), table.code[: len(program)].hex(), program.hex(), triple, subtargets
    command = [sys.executable, "-P", os.path.join(binary.__path__[0], "probe.py")]
    log = subprocess.run(command, input=json.dumps(job).encode(), capture_output=True, check=False).stderr
    found: list[set[int] | None] = [None] * len(subtargets)
    parts = re.split(rb"\nsubtarget (\d+)\n", log)
    for number, part in zip(parts[1::2], parts[2::2], strict=True):
        if b"Match complete" in part:
            places = (int(offset) - _AFTER_THE_PREDICATE for offset in re.findall(rb"failed at index (\d+)", part))
            found[int(number)] = {place // _ALTERNATIVE for place in places if place % _ALTERNATIVE == 0}
    return found


def _probing_table(count: int, llvm: int) -> bytes:
    """A scope with an alternative for each predicate, and a last one that drops the node, which is the return."""
    opcode = opcode_order(llvm).index
    program = [opcode("Scope")]
    for number in range(count):
        program += _ALTERNATIVE - 1, opcode("CheckPatternPredicateTwoByte"), *number.to_bytes(2, "little")
        program += opcode("CheckOpcode"), 0xFF, 0x7F
    last = opcode("RecordNode"), opcode("EmitMergeInputChains1_0"), opcode("CompleteMatch"), 0
    return bytes([*program, len(last), *last, 0])
