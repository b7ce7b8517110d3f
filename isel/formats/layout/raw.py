"""Make a table of the bare bytes that an LLVM binary holds, where every symbol is LLVM's own number.

The C++ is machine code there, so each piece becomes a call of an unknown function, named after its number.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

from isel.cxx.values import CONDITION_CODES
from isel.formats.encoded import EncodedTable
from isel.formats.layout.decode import LayoutSteps
from isel.formats.layout.numbers import opcode_order
from isel.formats.layout.type_numbers import type_numbers
from isel.formats.layout.versions import closing
from isel.formats.operands import read_variable
from isel.support.tuples import NamedTuple
from isel.table.description import ComplexPattern, NodePredicate, Transform
from isel.table.model import LLVM_LAYOUT, Header, PatternComment, Table
from isel.table.modes import unnamed_by_mode
from isel.table.steps import CODE_SECTIONS, FINISHING, Op

_ANY_BYTE, _ANY_WORD = 1 << 8, 1 << 16
_OPCODE_WIDTH = 2
_AMPLE_RESULTS = 500  # of each complex pattern, until the true counts are known


class Names(NamedTuple):
    """Symbols by LLVM's number. A number that is left out gets a name such as `opcode#57`."""

    opcodes: Mapping[int, str] = {}  # "ISD::ADD", "NVPTXISD::BFI"
    instructions: Mapping[int, str] = {}  # "NVPTX::ADD32rr"
    registers: Mapping[int, str] = {}  # "X86::EAX"
    types: Mapping[int, str] = {}  # by default, those of the newest release that is not after this LLVM


class _Path(NamedTuple):
    """What the survey needs to know of the way to an item."""

    complex_patterns: tuple[int, ...] = ()
    results: int = 0  # how many those must give between them, for the slots that have been used since the last
    condition: int = -1


def raw_table(name: str, target: str, llvm: int, code: bytes, operand_lists: bytes, names: Names) -> Table:
    """Decodes every item, and raises `IselError` unless the bytes start with a whole table of that version."""
    types = names.types or {number: type for type, number in type_numbers(llvm).items()}
    sections: dict[str, Any] = {
        "header": [Header(target, llvm, imported=True, origin=name)],
        LLVM_LAYOUT: code[: _length(code, llvm)],
        "operand_lists": operand_lists,
        "form_pool": opcode_order(llvm),
        "cond_code_pool": CONDITION_CODES,
        "mode_pool": list(map(unnamed_by_mode, range(_ANY_BYTE))),
        "type_pool": _pool("type", types, 2 * _ANY_BYTE),
        "opcode_pool": _pool("opcode", names.opcodes, 8 * _ANY_BYTE),
        "instruction_pool": _pool("instruction", names.instructions, 0 if names.instructions else _ANY_WORD),
        "name_pool": _pool("register", {**names.registers, 0: ""}, 0 if names.registers else _ANY_WORD),
    }
    return EncodedTable(name, sections | _survey(name, sections))


def _length(code: bytes, llvm: int) -> int:
    """Not every binary gives the size of an array, but a real table is one switch, which gives its own."""
    if code[:1] != bytes([opcode_order(llvm).index("SwitchOpcode")]):
        return len(code)
    try:
        size, end = read_variable(code, 1)
        while size:
            size, end = read_variable(code, end + _OPCODE_WIDTH + size)
    except IndexError:
        return len(code)  # the decoder says what is wrong
    return end + len(closing(llvm))


def _pool(kind: str, names: Mapping[int, str], least: int) -> list[str]:
    return [names.get(number, f"{kind}#{number}") for number in range(max(least, max(names, default=0) + 1))]


def _survey(name: str, sections: dict[str, Any]) -> dict[str, Any]:
    """The sections that the bytes imply. To be read at all, they first get more of everything than they can use."""
    ample = {section: range(_ANY_WORD) for section in CODE_SECTIONS.values()} | {
        "complex_patterns": [ComplexPattern("", "", _AMPLE_RESULTS)] * _ANY_BYTE,
        "finish_patterns": [0],
        "pattern_comments": [PatternComment()],
    }
    counts = dict.fromkeys(CODE_SECTIONS, 0)
    finishes: dict[int, PatternComment] = {}
    needs: dict[tuple[int, ...], int] = {}
    path, starts = _Path(), dict[int, _Path]()
    for step, _ in LayoutSteps(EncodedTable(name, sections | ample)).sweep():
        op, path = step.op, starts.pop(step.offset, path)
        starts.update(dict.fromkeys(step.targets, path))
        if op in CODE_SECTIONS:
            counts[op] = max(counts[op], step.value + 1)
        if path.complex_patterns and step.slots and op is not Op.RECORD:
            others = step.recorded - _AMPLE_RESULTS * len(path.complex_patterns)
            path = path._replace(results=max(path.results, max(step.slots) + 1 - others))
        if op is Op.CHECK_COMPLEX_PAT:
            path = path._replace(complex_patterns=(*path.complex_patterns, step.value))
        elif op is Op.CHECK_PATTERN_PREDICATE:
            path = path._replace(condition=step.value)
        elif op in FINISHING:
            finishes[step.offset] = PatternComment(condition=path.condition, instruction=step.symbol)
            needs[path.complex_patterns] = max(needs.get(path.complex_patterns, 0), path.results)
    return {
        "finish_offsets": list(finishes),
        "finish_patterns": list(range(len(finishes))),
        "pattern_comments": list(finishes.values()),
        **_code_sections(counts, _result_counts(needs)),
    }


def _result_counts(needs: Mapping[tuple[int, ...], int]) -> dict[int, int]:
    """The bytes do not say how many slots a complex pattern fills, but later items use slots that are past them.

    A pattern that is alone on some path gets the most that any such path needs, which leaves others alone in turn.
    Those that only occur together share evenly, since only their sum shows.
    """
    counts: dict[int, int] = {}
    while open_paths := [numbers for numbers in needs if set(numbers) - counts.keys()]:
        alone = [numbers for numbers in open_paths if len(set(numbers) - counts.keys()) == 1]
        found: dict[int, int] = {}
        for numbers in alone or open_paths[:1]:
            unknown = [number for number in numbers if number not in counts]
            rest = needs[numbers] - sum(counts.get(number, 0) for number in numbers)
            found[unknown[0]] = max(found.get(unknown[0], 0), ceil(rest / len(unknown)))
        counts |= found
    return counts


def _code_sections(counts: Mapping[Op, int], results: Mapping[int, int]) -> dict[str, Sequence[object]]:
    def named(op: Op, stem: str) -> list[str]:
        return [f"{stem}{number}" for number in range(counts[op])]

    return {
        "conditions": [f"{name}()" for name in named(Op.CHECK_PATTERN_PREDICATE, "patternPredicate")],
        "node_predicates": [NodePredicate(it, f"return {it}(N);") for it in named(Op.CHECK_PREDICATE, "nodePredicate")],
        "operand_predicates": [
            NodePredicate(name, f"return {name}(N);", takes_operands=True)
            for name in named(Op.CHECK_PREDICATE_WITH_OPERANDS, "operandPredicate")
        ],
        "complex_patterns": [
            ComplexPattern(name, name, results.get(number, 0))
            for number, name in enumerate(named(Op.CHECK_COMPLEX_PAT, "complexPattern"))
        ],
        "transforms": [Transform(it, "SDNode", f"return {it}(N);") for it in named(Op.EMIT_NODE_XFORM, "transform")],
    }
