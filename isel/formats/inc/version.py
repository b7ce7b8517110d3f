"""Which LLVM wrote an .inc file. The file does not say, so this goes by how it is written."""

from __future__ import annotations

import re
from itertools import islice, pairwise

from isel.formats.inc.scan import Scan
from isel.formats.layout import versions
from isel.formats.layout.decode import LayoutSteps
from isel.formats.layout.type_numbers import type_numbers
from isel.support.releases import NEWEST_TABLE, OLDEST
from isel.table.model import Table
from isel.table.rules import intrinsic_operand
from isel.table.steps import FINISHING, NOWHERE, Op

# Versions whose tables read alike, each under the one that stands for it.
FAMILIES = {12: (10, 11, 12), 14: (13, 14, 15, 16, 17), 19: (18, 19), 20: (20,), 21: (21,), 22: (22,), 23: (23, 24)}
STAMP = "Matcher table in the layout of LLVM "

_SAMPLE = 10_000  # items; a table's integers agree with its comments throughout or hardly at all
_MANY_INTRINSICS = 32  # so many are not all even by chance
_SIGN_OF_LISTS = re.compile(r"OperandList(?:\*/|s\s?\[)")
_LITERAL = re.compile(r"(?<![\w\]])(-?\d{1,20}):\{")
_INDENT = re.compile(r"(?m)^(?:/\* {0,9}\d{1,9}\*/)?( {0,400})OPC_")


def possible_versions(scan: Scan) -> list[int]:
    """The versions that could have written the file, by its opcodes, its macros and its functions."""
    possible = list(range(OLDEST, NEWEST_TABLE + 1))

    def narrow(*fitting: int) -> None:
        # Evidence that contradicts stronger evidence is damage, which the assembler reports with its line.
        possible[:] = [llvm for llvm in possible if llvm in fitting] or possible

    if stamp := re.search(STAMP + r"(\d\d)(?: to (\d\d))?", scan.head):
        narrow(*range(int(stamp[1]), int(stamp[2] or stamp[1]) + 1))
    symbols = {element for element in set(scan.elements) if isinstance(element, str)}
    if _SIGN_OF_LISTS.search(scan.text) or any("ByHwMode" in symbol for symbol in symbols):
        narrow(*range(versions.OPERAND_LISTS, NEWEST_TABLE + 1))
    elif "uint8_t" in scan.head[-40:]:
        narrow(22)
    elif any(symbol.startswith("MVT::") for symbol in symbols):
        narrow(*range(versions.NUMERIC_TYPES))
    elif "COVERAGE_IDX_VAL" in scan.head or scan.type_names:
        narrow(20, 21)
    else:
        narrow(*range(versions.NUMERIC_TYPES))
    opcodes = sorted(symbol[4:] for symbol in symbols if symbol.startswith("OPC_"))
    for opcode in opcodes:
        narrow(*(llvm for llvm in possible if opcode in versions.forms(llvm)))
    if possible[0] < versions.SHORT_FORMS:
        narrow(*_without_short_forms(scan, opcodes))
    if possible[0] < versions.ROTATED_INTEGERS <= possible[-1] and _emits_symbol(scan):
        narrow(*range(versions.ROTATED_INTEGERS))
    if possible == [20, 21]:
        if predicate := re.search(r"CheckNodePredicate\w{0,12}\((SDNode|SDValue)", scan.tail):
            narrow(21 if predicate[1] == "SDValue" else 20)
        named = {name: number for number, name in scan.type_names.items()}
        narrow(*(llvm for llvm in possible if named.items() <= type_numbers(llvm).items()))
    return possible


def _without_short_forms(scan: Scan, opcodes: list[str]) -> range:
    """A table that uses no short form is older than they are, unless it is so small that none applied."""
    is_newer = "#OPC_MoveSibling" in scan.tail
    if "EmitCopyToReg2" in opcodes:  # "slot 2" or "two bytes"
        after = scan.elements.index("OPC_EmitCopyToReg2") + 1
        is_newer = any(isinstance(element, str) for element in scan.elements[after : after + 1])
    return range(versions.SHORT_FORMS, versions.NUMERIC_TYPES) if is_newer else range(versions.SHORT_FORMS)


def _emits_symbol(scan: Scan) -> bool:
    values = islice(scan.elements, 2, None)
    return any(
        element == "OPC_EmitInteger" and isinstance(value, str)
        for element, value in zip(scan.elements, values, strict=False)
    )


def is_indented_like_llvm10(scan: Scan) -> bool:
    indents = [len(found[1]) for found in islice(_INDENT.finditer(scan.text, scan.array_start), 50)]
    steps = [after - before for before, after in pairwise(indents)]
    return bool(indents) and all(step % 2 == 0 for step in steps) and (2 in steps or indents[0] == 2)


def agreement_with_comments(table: Table) -> int:
    """How many of the table's integers, decoded as its version does, occur in the comment of the next pattern."""
    agreeing, pending = 0, []
    for step, _ in islice(LayoutSteps(table).sweep(), _SAMPLE):
        if step.op in (Op.CHECK_INTEGER, Op.EMIT_INTEGER):
            pending.append(step)
        elif step.op in FINISHING and pending:
            comment = table.pattern_comments[step.pattern]
            checked, emitted = set(_LITERAL.findall(comment.source)), set(_LITERAL.findall(comment.result))
            agreeing += sum(str(use.value) in (checked if use.op == Op.CHECK_INTEGER else emitted) for use in pending)
            pending.clear()
    return agreeing


def has_likely_intrinsics(table: Table) -> bool:
    """Read with the wrong coding of integers, their numbers come out negative, or all even."""
    steps, numbers = LayoutSteps(table), set()
    cases = steps[0].cases
    pending = [(at, child) for opcode, at in cases.items() if (child := intrinsic_operand(str(opcode))) is not None]
    while pending:
        position, child = pending.pop()
        step = steps[position]
        if step.op == Op.CHECK_INTEGER and step.child == child:
            numbers.add(step.value)
        elif step.op != Op.MOVE_CHILD:
            pending += [(following, child) for following in (*step.targets, step.next) if following != NOWHERE]
    is_doubled = len(numbers) >= _MANY_INTRINSICS and not any(number % 2 for number in numbers)
    return not is_doubled and all(number > 0 for number in numbers)


def read_alike(first: Table, second: Table) -> bool:
    sweeps = zip(LayoutSteps(first).sweep(), LayoutSteps(second).sweep(), strict=False)
    return all(one == other for one, other in sweeps)


def describe(possible: list[int]) -> str:
    return f"{possible[0]} to {possible[-1]}" if len(possible) > 1 else str(possible[0])
