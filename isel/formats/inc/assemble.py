"""Turn the elements of an .inc file into the bytes of LLVM's layout, checking its structure on the way."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Any

from isel.formats.inc.scan import Element, Scan
from isel.formats.layout import versions
from isel.formats.layout.type_numbers import type_numbers
from isel.formats.layout.versions import Form
from isel.formats.operands import (
    BYTE,
    FIRST,
    LISTED,
    MAX_VARIABLE_LENGTH,
    VARIABLE,
    WORD,
    Field,
    read_variable,
    write_number,
)
from isel.formats.pools import Pools
from isel.support.diagnostics import IselError, did_you_mean
from isel.support.releases import NEWEST_TABLE, OLDEST
from isel.support.tuples import NamedTuple
from isel.table.model import LLVM_LAYOUT, PatternComment
from isel.table.steps import BRANCHES, FINISHING, Op

_WORD = re.compile(r"(?:TARGET_VAL|COVERAGE_IDX_VAL)\((.+)\)")
_SYMBOL = re.compile(r"(?!OPC_)(?:::)?[A-Za-z_]\w*(?:::\w+)*", re.ASCII)
_TOTAL = re.compile(r"Total Array size is (\d{1,12}) bytes")
_PATTERN = re.compile(r"(?m)^Src: (.*) - Complexity = (-?\d{1,9})\nDst: (.*)")
_NOTED = {
    Op.RECORD,
    Op.CHECK_PREDICATE,
    Op.CHECK_PREDICATE_WITH_OPERANDS,
    Op.CHECK_COMPLEX_PAT,
    Op.EMIT_NODE_XFORM,
    Op.EMIT_NODE,
}


class _Open(NamedTuple):
    """A scope or switch whose body is being read."""

    op: Op
    header: int  # the element and the offset of the size of that body
    offset: int
    end: int  # where that size says that the body ends
    condition: int  # the pattern predicate checked before the scope


class Assembly:
    """The bytes of a scanned array, read as one version of LLVM."""

    def __init__(self, scan: Scan, llvm: int) -> None:
        self._scan = scan
        self._llvm = llvm
        self._forms = {f"OPC_{key}": form for key, form in versions.forms(llvm).items()}
        self._type_names = _numeric_types(scan, llvm)
        self._pools = Pools({name: number for number, name in self._type_names.items()})
        self._numbers: dict[tuple[str, str, Element], int] = {}
        self._code = bytearray()
        self._index = 0  # of the next element
        self._overflow: dict[int, int] = {}
        self._notes: dict[int, str] = {}
        self._finishes: dict[int, PatternComment] = {}
        self._item_offsets: list[int] = []
        self._item_elements: list[int] = []
        self._condition = -1
        try:
            self._array()
        except IndexError:
            cause = "the array ends in the middle of the table" if scan.is_closed else "the file is cut short"
            raise self._error(cause, len(scan.elements)) from None

    def sections(self) -> dict[str, Any]:
        return {
            LLVM_LAYOUT: bytes(self._code),
            "overflow": [number for pair in self._overflow.items() for number in pair],
            "finish_offsets": list(self._finishes),
            "finish_patterns": list(range(len(self._finishes))),
            "pattern_comments": list(self._finishes.values()),
            "note_offsets": list(self._notes),
            "note_texts": list(self._notes.values()),
            **self._pools.sections(),
        }

    def line_at(self, offset: int) -> int:
        return self._scan.line_of(self._item_elements[bisect_right(self._item_offsets, offset) - 1])

    def _error(self, cause: str, element: int | None = None, offset: int | None = None) -> IselError:
        scan = self._scan
        element = self._index - 1 if element is None else element
        if not scan.is_closed and element >= len(scan.elements) - 1:
            cause = "the file is cut short"
        offset = len(self._code) if offset is None else offset
        return IselError(f"damaged table at offset {offset}: {cause}", scan.location(scan.line_of(element)))

    def _array(self) -> None:
        scan = self._scan
        closing = versions.closing(self._llvm)
        if scan.elements != [0] or not closing:
            self._tree()
        if (closing and self._take() != 0) or self._index < len(scan.elements):
            raise self._error(f"the table is complete, and {'a single 0' if closing else 'nothing'} should follow")
        self._code += closing
        if not scan.is_closed:
            raise self._error("the file is cut short")
        total = _TOTAL.search(scan.tail, 0, 200)
        if total and int(total[1]) != len(self._code):
            cause = f"the array ends here, but the file says that it has {total[1]} bytes"
            raise IselError(f"damaged table at offset {len(self._code)}: {cause}", scan.location(scan.tail_line))

    def _tree(self) -> None:
        stack: list[_Open] = []
        while True:
            op = self._item()
            if op in BRANCHES:
                if self._open_body(op, stack):
                    continue
            elif op not in FINISHING:
                continue
            while stack:
                body = stack.pop()
                if body.end != len(self._code):
                    what = "scope" if body.op == Op.SCOPE else "case"
                    cause = f"this {what} runs to offset {body.end} by its size, but its items end at {len(self._code)}"
                    raise self._error(cause, body.header, body.offset)
                self._condition = body.condition
                if self._open_body(body.op, stack):
                    break
            else:
                return

    def _open_body(self, op: Op, stack: list[_Open]) -> bool:
        """Read the head of the next alternative or case, if there is one."""
        header, offset = self._index, len(self._code)
        size = self._variable()
        if size:
            if op != Op.SCOPE:
                self._operand(versions.label_field(op, self._llvm))
            stack.append(_Open(op, header, offset, len(self._code) + size, self._condition))
        return bool(size)

    def _item(self) -> Op:
        code, first, offset = self._code, self._index, len(self._code)
        form = self._form(self._take())
        self._item_offsets.append(offset)
        self._item_elements.append(first)
        code.append(self._pools.number_of("form_pool", form.key))
        value = form.implied.value
        for operand in form.fields:
            count = self._count() if operand.counted else int(operand.width != FIRST)
            for _ in range(min(count, 1) if operand.width == LISTED else count):
                value = self._operand(operand)
        op = form.implied.op
        if op in FINISHING:
            self._finish(offset, first)
        elif op == Op.CHECK_PATTERN_PREDICATE:
            self._condition = value
        elif op in _NOTED and self._index in self._scan.comments:
            self._notes[offset] = self._scan.comments[self._index].partition("\n")[0]
        return op

    def _finish(self, offset: int, first: int) -> None:
        self._scan.monitor.update(first, len(self._scan.elements))
        said = _PATTERN.search(self._scan.comments.get(self._index, ""))
        source, complexity, result = said.groups() if said else ("", "0", "")
        word = _WORD.fullmatch(str(self._scan.elements[first + 1]))
        line = self._scan.line_of(first)
        self._finishes[offset] = PatternComment(
            source, result, int(complexity), self._condition, word[1] if word else "", line
        )

    def _form(self, name: Element) -> Form:
        form = self._forms.get(name) if isinstance(name, str) else None
        if form is None or form.name != name:
            raise self._error(self._why_no_opcode(str(name)))
        if form.implied.op == Op.EMIT_INTEGER and f"{name}{versions.SYMBOLIC}" in self._forms:
            elements, index = self._scan.elements, self._index
            if len(form.fields) > 1 and form.fields[0].width != FIRST:  # skip the type
                while isinstance(element := elements[index], int) and element >= 128:
                    index += 1
                index += 1
            if isinstance(elements[index], str):
                return self._forms[f"{name}{versions.SYMBOLIC}"]
        return form

    def _why_no_opcode(self, name: str) -> str:
        name = name[:80]
        if not name.startswith("OPC_"):
            return f"expected an opcode, found '{name}'"
        if any(name[4:] in versions.forms(llvm) for llvm in range(OLDEST, NEWEST_TABLE + 1)):
            return f"LLVM {self._llvm} has no opcode {name}"
        known = (form.name for form in self._forms.values())
        return f"unknown opcode {name}, which is not in LLVM {OLDEST} to {NEWEST_TABLE}" + did_you_mean(name, known)

    def _take(self) -> Element:
        element = self._scan.elements[self._index]
        self._index += 1
        return element

    def _count(self) -> int:
        count = self._take()
        if not isinstance(count, int) or count > 255:
            raise self._error(f"expected a count, found '{str(count)[:80]}'")
        self._code.append(count)
        return count

    def _variable(self) -> int:
        start = len(self._code)
        for _ in range(MAX_VARIABLE_LENGTH):
            byte = self._take()
            if not isinstance(byte, int) or byte > 255:
                raise self._error(f"expected a byte, found '{str(byte)[:80]}'")
            self._code.append(byte)
            if byte < 128:
                return byte if len(self._code) == start + 1 else read_variable(bytes(self._code[start:]), 0)[0]
        raise self._error("a number is longer than 64 bits")

    def _operand(self, operand: Field) -> int:
        _, width, pool, _, _ = operand
        if width == LISTED:
            return self._variable()
        if pool == "mode_pool":
            return self._count()
        if width == VARIABLE and (not pool or isinstance(self._scan.elements[self._index], int)):
            number = self._variable()
            if pool:
                if number not in self._type_names:
                    raise self._error(f"LLVM {self._llvm} has no type number {number}")
                self._pools.number_of(pool, self._type_names[number])
            return number
        element = self._take()
        key = (width, pool, element)
        if key not in self._numbers:
            self._numbers[key] = self._number(operand, element)
        number = self._numbers[key]
        write_number(number, width, self._code, self._overflow)
        return number

    def _number(self, operand: Field, element: Element) -> int:
        text = str(element)
        pool = operand.pool
        if operand.width == WORD:
            word = _WORD.fullmatch(text)
            if not word:
                raise self._error(f"expected TARGET_VAL(...), found '{text[:80]}'")
            text = word[1]
        if pool == "type_pool" and text.startswith("MVT::") and _SYMBOL.fullmatch(text):
            number = self._pools.number_of(pool, text.removeprefix("MVT::"))
        elif pool not in ("", "type_pool") and _SYMBOL.fullmatch(text):
            number = self._pools.number_of(pool, text)
        elif (not pool and re.fullmatch(r"[0-9]{1,9}", text)) or (pool == "name_pool" and text == "0"):
            number = int(text)
        else:
            wanted = "a type" if pool == "type_pool" else "a symbol" if pool else "a number"
            raise self._error(f"expected {wanted}, found '{text[:80]}'")
        must_fit_byte = operand.width == BYTE and (operand == versions.FLAGS or pool == "type_pool")
        if number > (0xFF if must_fit_byte else 0xFFFF):
            raise self._error(f"'{text[:80]}' does not fit its place")
        return number


def _numeric_types(scan: Scan, llvm: int) -> dict[int, str]:
    """The name of each type that is written as a number. Comments know best: a fork of LLVM may add types."""
    if llvm < versions.NUMERIC_TYPES:
        return {}
    if scan.type_names:
        return {number: name for name, number in {name: number for number, name in scan.type_names.items()}.items()}
    lowest = 128 if llvm >= versions.EXTENDED_INTEGERS else 0
    return {number: name for name, number in type_numbers(llvm).items() if number >= lowest}
