"""Write a table as the .inc file that LLVM's build includes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from isel.formats.compact.format import KINDS
from isel.formats.inc import frame as inc_frame
from isel.formats.layout import versions
from isel.formats.layout.decode import LayoutSteps
from isel.formats.layout.versions import FLAG_NAMES, Form
from isel.formats.operands import EXTENDED, FIRST, LISTED, VARIABLE, WORD, Field, read_variable, to_signed
from isel.support.diagnostics import IselError, Location
from isel.support.monitor import SILENT, Monitor
from isel.table.model import Table
from isel.table.modes import is_by_mode
from isel.table.steps import BRANCHES, FINISHING, Op, Step

_NODES = (Op.EMIT_NODE, Op.MORPH_NODE_TO)
_OPERANDS_ON_A_LINE = 20
_MARGIN = len("/*     0*/")
_SLOTS = Step._fields.index("slots")
_TYPES = Step._fields.index("types")
# What a short form adds to the name of the item that it stands for.
_VARIANT = (
    r"(?<=Child)\d(?!CondCode)"
    r"|(?:I?\d+(?:_\d)?(?:None|Chain|GlueInput|GlueOutput)?|TwoByte|WithOperands|Res|(?:Res)?ByHwMode\d?)$"
)


def write_inc(table: Table, comments: bool = True, monitor: Monitor = SILENT) -> str:
    """Without comments there are no offsets, patterns or histogram, as with `llvm-tblgen -omit-comments`."""
    table = table.llvm_layout
    if "Coverage" in table.form_pool:
        raise IselError(
            "isel reads a table that was instrumented for coverage, but cannot write one", Location(table.name)
        )
    printer = _Printer(table, comments)
    lines = [
        inc_frame.opening(table),
        *printer.lines(monitor),
        *["    0"] * len(versions.closing(table.llvm)),
        f"  }}; // Total Array size is {len(table.code)} bytes",
    ]
    if comments:
        lines += ["", "  // Opcode Histogram:", *_histogram(table, printer.uses)]
    if table.llvm >= versions.OPERAND_LISTS:
        lines += _operand_lists(table, comments)
    lines.append(inc_frame.closing(table))
    return "\n".join(lines)


def _histogram(table: Table, uses: Counter[int]) -> Iterator[str]:
    order = [*(op for op, _ in KINDS), Op.COVERAGE]  # a list that never changes its order
    kinds = sorted(versions.forms(table.llvm).values(), key=lambda form: order.index(form.implied.op))
    counts = dict.fromkeys((re.sub(_VARIANT, "", form.name) for form in kinds), 0)
    for number, count in uses.items():
        counts[re.sub(_VARIANT, "", versions.forms(table.llvm)[table.form_pool[number]].name)] += count
    return (f"  // #{name:<40} = {count}" for name, count in counts.items())


def _operand_lists(table: Table, comments: bool) -> Iterator[str]:
    lists = table.operand_lists or b"\0"  # C++ has no empty arrays
    yield "\n  static const uint8_t OperandLists[] = {"
    for start in range(0, len(lists), _OPERANDS_ON_A_LINE):
        numbers = ", ".join(map(str, lists[start : start + _OPERANDS_ON_A_LINE]))
        yield f"  /* {start} */ {numbers}," if comments else f"  {numbers},"
    yield "  };"


def _one_line(text: str) -> str:
    """Text that is safe in a `//` comment."""
    return " ".join(text.splitlines()).rstrip("\\ ")


class _Printer:
    def __init__(self, table: Table, comments: bool) -> None:
        self._table = table
        self._code = table.code
        self._comments = comments
        self._indent = " " if table.llvm >= versions.NARROW_INDENT else "  "
        self._forms = versions.forms(table.llvm)
        self._printed: dict[bytes, tuple[str, str, int]] = {}
        self._between: dict[int, tuple[str, int]] = {}  # the lines between bodies, each with the offset after it
        self.uses: Counter[int] = Counter()

    def lines(self, monitor: Monitor) -> Iterator[str]:
        if self._code == versions.closing(self._table.llvm):
            return
        notes = self._table.notes if self._comments else {}
        for step, nesting in LayoutSteps(self._table).sweep(monitor):
            offset = step.offset
            self.uses[self._code[offset]] += 1
            indent = self._indent * (nesting + 1)
            if step.op in BRANCHES:
                yield self._branch(step, indent)
                continue
            text, continuation, length = self._item(step)
            text = f"/*{offset:6}*/{indent}{text}" if self._comments else indent + text
            if continuation:
                text += f"\n{indent}{' ' * (_MARGIN + 4)}{continuation}"
            if step.op in FINISHING:
                yield text
                yield from self._after_finish(step, indent, offset + length)
            elif step.op == Op.CHECK_PATTERN_PREDICATE and self._comments:
                yield f"{text} // {_one_line(self._table.conditions[step.value])}"
            else:
                yield f"{text} // {_one_line(notes[offset])}" if offset in notes else text

    def _after_finish(self, step: Step, indent: str, end: int) -> Iterator[str]:
        if self._comments:
            source, result, complexity = self._pattern(step.pattern)
            if source:
                yield f"{indent}{' ' * _MARGIN}// Src: {_one_line(source)} - Complexity = {complexity}"
                yield f"{indent}{' ' * _MARGIN}// Dst: {_one_line(result)}"
        while end in self._between:
            line, end = self._between.pop(end)
            yield line

    def _pattern(self, index: int) -> tuple[str, str, int]:
        if self._table.imported:
            return self._table.pattern_comments[index][:3]
        pattern = self._table.patterns[index]
        return str(pattern.source), str(pattern.result), pattern.complexity

    def _branch(self, step: Step, indent: str) -> str:
        """The line that opens a scope or switch. Its other lines are kept until their offsets come."""
        kind = self._form(step).key
        count = f"{len(step.targets)} {'children' if step.op == Op.SCOPE else 'cases'} "
        lead = f"OPC_{kind} {self._aside(count)},"
        lines = []
        for start, end in zip((step.offset + 1, *step.ends), step.ends, strict=False):
            size, after = self._variable(start)
            text = f"{lead} {size},"
            if step.op != Op.SCOPE:
                text += f" {self._element(versions.label_field(step.op, self._table.llvm), after)[0]},"
            lines.append(text + self._remark(f"->{end}"))
            lead = self._aside(kind)
        lines.append(f"{'' if lines else lead}0,{self._remark(f'End{kind}')}")
        following = (*step.targets[1:], step.ends[-1] + 1) if step.ends else ()
        for start, text, after in zip(step.ends, lines[1:], following, strict=True):
            self._between[start] = self._line(start, indent, text), after
        return self._line(step.offset, indent, lines[0])

    def _line(self, offset: int, indent: str, text: str) -> str:
        return f"/*{offset:6}*/{indent}{text}" if self._comments else indent + text.lstrip()

    def _aside(self, text: object) -> str:
        return f"/*{text}*/" if self._comments else ""

    def _remark(self, text: str) -> str:
        return f" // {text}" if self._comments else ""

    def _form(self, step: Step) -> Form:
        return self._forms[self._table.form_pool[self._code[step.offset]]]

    def _item(self, step: Step) -> tuple[str, str, int]:
        """An item's line, its second line if it makes a node, and its length."""
        if step.op in FINISHING or self._table.overflowed:
            return self._spell(step)
        piece = self._code[step.offset : step.next]
        if piece not in self._printed:
            self._printed[piece] = self._spell(step)
        return self._printed[piece]

    def _spell(self, step: Step) -> tuple[str, str, int]:
        form = self._form(step)
        first: list[str] = [form.name + ","]
        second: list[str] = []
        offset = step.offset + 1
        for operand in form.fields:
            line = second if step.op in _NODES and operand.attribute in (_TYPES, _SLOTS) else first
            count = 1
            if operand.counted:
                count = self._code[offset]
                offset += 1
                label = "#VTs" if operand.attribute == _TYPES else "#Ops"
                line.append(f"{count}{self._aside(label) if line is second else ''},")
            if operand.width == FIRST:
                first[0] = f"{form.name}{self._aside(_by_mode_text(step.types[0]))},"
                continue
            for _ in range(min(count, 1) if operand.width == LISTED else count):
                text, offset = self._element(operand, offset)
                line.append(text + ",")
        return " ".join(first), " ".join(second), offset - step.offset

    def _element(self, operand: Field, offset: int) -> tuple[str, int]:
        table, code = self._table, self._code
        if operand.width == LISTED:
            text, end = self._variable(offset)
            return self._aside("OperandList") + text, end
        if operand.pool == "mode_pool":
            return f"{self._aside(_by_mode_text(table.mode_pool[code[offset]]))}{code[offset]}", offset + 1
        if operand.width == VARIABLE:
            text, end = self._variable(offset, operand.sign)
            if not operand.pool:
                return text, end
            name = f"MVT::{table.type_pool[read_variable(code, offset)[0]]}"
            is_symbolic = table.llvm >= versions.EXTENDED_INTEGERS and end == offset + 1
            return name if is_symbolic else self._aside(name) + text, end
        if operand.width == WORD:
            number = code[offset] | code[offset + 1] << 8
            return f"TARGET_VAL({table.pools[operand.pool][number] if operand.pool else number})", offset + 2
        number = table.overflowed.get(offset, 255) if code[offset] == 255 else code[offset]
        if operand.pool:
            symbol = table.pools[operand.pool][number]
            return f"MVT::{symbol}" if operand.attribute == _TYPES else symbol or "0", offset + 1
        return _flags(number) if operand == versions.FLAGS else str(number), offset + 1

    def _variable(self, offset: int, sign: str = "") -> tuple[str, int]:
        value, end = read_variable(self._code, offset)
        meant = to_signed(value, end - offset, sign) if sign == EXTENDED else value
        if end == offset + 1 and meant == value:
            return str(value), end
        groups = "".join(f"{byte & 127}|128," for byte in self._code[offset : end - 1])
        return f"{groups}{self._code[end - 1]}{self._aside(meant)}", end


def _by_mode_text(type: str) -> str:
    return type if is_by_mode(type) else f"{{(*:{type})}}"


def _flags(flags: int) -> str:
    names = [name for name, bit in FLAG_NAMES.items() if flags & bit]
    return "|".join(["0", *names, *([f"OPFL_Variadic{(flags >> 4) - 1}"] if flags >> 4 else [])])
