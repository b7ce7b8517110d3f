"""Assembly strings: text, and references to operands such as `$dst` and `${mode:ftz}`."""

from __future__ import annotations

import re

from isel.support.tuples import NamedTuple
from isel.table.description import Instruction

_PIECE = r"\\(.)|\$(\$)|\$(\w+)|\$\{(\w*)(?::([^}]*))?\}"
_ESCAPES = {"n": "\n", "t": "\t"}


class Field(NamedTuple):
    """The machine operands from `start` up to `stop`, counting outputs first, and how to print them."""

    start: int
    stop: int
    method: str
    modifier: str


class Template(NamedTuple):
    pieces: tuple[str | Field, ...]
    operand_count: int  # the least that the fields need


def parse_template(instruction: Instruction, comment: str) -> Template | None:
    """None if the instruction has no assembly string, or if that names an operand that the instruction lacks."""
    if not instruction.assembly.strip():
        return None
    fields = _fields(instruction)
    text = first_variant(instruction.assembly)
    pieces: list[str | Field] = []
    position = 0
    for found in re.finditer(_PIECE, text, re.S):
        escaped, dollar, bare, braced, modifier = found.groups("")
        pieces.append(text[position : found.start()])
        position = found.end()
        if escaped or dollar:
            pieces.append(_ESCAPES.get(escaped, escaped) or dollar)
        elif not bare and not braced and modifier == "comment":
            pieces.append(comment)
        elif field := fields.get(bare or braced):
            pieces.append(field._replace(modifier=modifier))
        else:
            return None
    pieces.append(text[position:])
    ends = [piece.stop for piece in pieces if isinstance(piece, Field)]
    return Template(tuple(filter(None, pieces)), max(ends, default=0))


def tied_operands(instruction: Instruction) -> list[tuple[int, int]]:
    """Each output that must be in the same register as an input, with that input. Outputs are counted first."""
    fields = _fields(instruction) if instruction.constraints else {}
    return [
        (min(fields[left].start, fields[right].start), max(fields[left].start, fields[right].start))
        for left, right in re.findall(r"\$(\w+)\s*=\s*\$(\w+)", instruction.constraints)
        if left in fields and right in fields
    ]


def _fields(instruction: Instruction) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    start = 0
    for operand in (*instruction.outputs, *instruction.inputs):
        stop = start + max(1, len(operand.parts))
        for index, (_, name) in enumerate(operand.parts, start):
            fields.setdefault(name, Field(index, index + 1, "printOperand", ""))
        fields[operand.name] = Field(start, stop, operand.print_method, "")
        start = stop
    fields.pop("", None)
    return fields


def first_variant(text: str) -> str:
    """`mov{l|}` is `movl`. Only the outermost braces choose, so `{{a}}` is `{a}`."""
    kept = []
    depth = 0
    is_skipping = False
    for token in re.findall(r"\\.|\$\$|\$\{[^{}]*\}|[{|}]|[^\\${|}]+|.", text, re.S):
        if token == "{":
            depth += 1
            if depth == 1:
                continue
        elif token == "}" and depth:
            depth -= 1
            if not depth:
                is_skipping = False
                continue
        elif token == "|" and depth == 1:
            is_skipping = True
        if not is_skipping:
            kept.append(token)
    return "".join(kept)
