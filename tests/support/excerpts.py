"""Holds an excerpt of a table against the whole one."""

import random
import re
from unittest import mock

from isel.formats.convert import Converter
from isel.formats.excerpt import supply
from isel.formats.excerpt.table import Excerpt
from isel.support.diagnostics import Reporter
from isel.support.monitor import SILENT
from isel.table.model import LLVM_LAYOUT
from isel.table.steps import CODE_SECTIONS, NOWHERE, walk


def excerpt_and_whole(source):
    converter = Converter(source, Reporter(), SILENT, use_cache=False)
    with mock.patch.object(supply, "FEWEST_PATTERNS", 0):
        excerpt = supply.open_in_part(converter)
    assert isinstance(excerpt, Excerpt)
    return excerpt, converter.table(LLVM_LAYOUT)


def meaning(table, step):
    """Without positions, and with what each number stands for. Scopes of predicates are counted as they are met."""
    value = getattr(table, CODE_SECTIONS[step.op])[step.value] if step.op in CODE_SECTIONS else step.value
    pattern = step.pattern != NOWHERE and re.sub(r"scope=\d+|\(\d+, '", "", repr(table.patterns[step.pattern]))
    note = re.sub(r"pred:\d+", "", table.notes.get(step.offset, ""))
    shape = step.op, step.child, step.symbol, step.types, step.slots, step.flags, step.recorded, len(step.targets)
    return *shape, list(step.cases), getattr(value, "code", value), pattern, note


def differences(excerpt, whole):
    generator, roots = random.Random(0), whole.steps[0].cases
    for opcode in generator.sample(sorted({*excerpt.opcode_pool, *roots}), len({*excerpt.opcode_pool, *roots})):
        excerpt.cover(opcode)
        if (opcode in roots) != (opcode in excerpt.steps[0].cases):
            yield f"only one has the root {opcode}"
        elif opcode in roots:
            ours, theirs = (
                [meaning(table, step) for step in walk(table.steps, table.steps[0].cases[opcode])]
                for table in (excerpt, whole)
            )
            if ours != theirs:
                yield f"{opcode}: {next((pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]), '')}"
    if lacking := set(whole.opcode_pool) - set(excerpt.opcode_pool):
        yield f"the excerpt does not know {lacking}"
    for instruction in whole.instructions:
        if excerpt.instruction(instruction.symbol) != instruction:
            yield f"{excerpt.instruction(instruction.symbol)} is not {instruction}"
