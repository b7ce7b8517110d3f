"""List the items of a table, one a line, in the same words for both encodings."""

from __future__ import annotations

from collections.abc import Iterator

from isel.formats.compact.decode import Link, read_item
from isel.formats.layout.decode import LayoutSteps
from isel.formats.layout.versions import FLAG_NAMES
from isel.table.model import COMPACT, Table
from isel.table.steps import CODE_SECTIONS, CURRENT, FINISHING, MOVES, Op, Step, walk

_NAMES_SHOWN = 3


def disassemble(table: Table) -> Iterator[str]:
    return _compact_lines(table) if table.encoding == COMPACT else _layout_lines(table)


def _layout_lines(table: Table) -> Iterator[str]:
    headings: dict[int, str] = {}
    for step, nesting in LayoutSteps(table).sweep():
        if step.offset in headings:
            yield f"{'':7}{'  ' * nesting}{headings.pop(step.offset)}"
        finish = f"  ; pattern {step.pattern}" if step.op in FINISHING else ""
        yield f"{step.offset:7}  {'  ' * nesting}{describe(table, step)}{finish}"
        labels = {target: label for label, target in step.cases.items()}
        for target, end in zip(step.targets, step.ends, strict=True):
            kind = "try" if step.op == Op.SCOPE else f"case {labels.get(target, '(repeated)')}"
            headings[target] = f" {kind}, up to {end}:"


def _compact_lines(table: Table) -> Iterator[str]:
    finishes: dict[int, dict[int, str]] = {}
    for reached in walk(table.steps):
        if reached.op in FINISHING:
            finishes.setdefault(reached.offset, {})[reached.pattern] = reached.symbol
    offset = 0
    while offset < len(table.code):
        step, links, end = read_item(table, offset)
        if step is None:
            yield f"{offset:7}  jump {links[0].offset}"
        else:
            yield f"{offset:7}  {describe(table, step)}{_finished(finishes.get(offset, {}))}"
            yield from (f"{'':11}{_link(step, link)}" for link in links)
        offset = end


def _link(step: Step, link: Link) -> str:
    kind = "try" if step.op == Op.SCOPE else f"case {link.label}"
    return f"{kind} -> {link.offset}" + (f", counter +{link.advance}" if link.advance else "")


def _finished(patterns: dict[int, str]) -> str:
    shown = [f"{pattern} {instruction}".strip() for pattern, instruction in patterns.items()][:_NAMES_SHOWN]
    more = f" and {len(patterns) - len(shown)} more" if len(patterns) > len(shown) else ""
    return f"  ; pattern {', '.join(shown)}{more}" if patterns else ""


def describe(table: Table, step: Step) -> str:
    """Such as `check-type child 1 i32`. A slot is written `#2`."""
    words = [step.op.spelling]
    if step.op == Op.RECORD:
        return " ".join([*words, ", ".join("node" if child == CURRENT else f"child {child}" for child in step.slots)])
    if step.child != CURRENT:
        words.append(str(step.child) if step.op in MOVES else f"child {step.child}")
    words += [step.symbol, _value(table, step), *step.types, *(f"#{slot}" for slot in step.slots)]
    words += [name.removeprefix("OPFL_").lower() for name, bit in FLAG_NAMES.items() if step.flags & bit]
    if step.variadic is not None:
        words.append(f"variadic from {step.variadic}")
    return " ".join(filter(None, words))


def _value(table: Table, step: Step) -> str:
    def named(name: str) -> str:
        return f"{step.value} ({' '.join(name.split())})" if name else str(step.value)

    if step.op in CODE_SECTIONS:
        entries = getattr(table, CODE_SECTIONS[step.op])[step.value : step.value + 1]
        return named("".join(entry if isinstance(entry, str) else entry.name for entry in entries))
    match step.op:
        case Op.CHECK_AND_IMM | Op.CHECK_OR_IMM:
            return hex(step.value)
        case Op.CHECK_INTEGER | Op.CHECK_TYPE_RES | Op.COVERAGE | Op.EMIT_INTEGER if not step.symbol:
            return str(step.value)
    return ""
