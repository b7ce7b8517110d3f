"""The body of an IR function: its blocks, where its pointers come from, and its float constants."""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from isel.ir.syntax import NAME, Cursor, IrType, double_bits, unquote
from isel.support.diagnostics import IselError
from isel.support.source import SourceFile
from isel.support.tuples import NamedTuple

_TEXT = r'"[^"]*"|;[^\n]*'
_SAME_OBJECT = frozenset({"bitcast", "addrspacecast", "getelementptr"})
_MODIFIERS = frozenset(["inbounds", "nuw", "nusw", "atomic", "volatile", "inalloca"])


class IrLoad(NamedTuple):
    pointer: str  # `%name` or `@name`, or empty for another constant
    address_space: int
    block: str


class IrAlloca(NamedTuple):
    name: str
    type: IrType
    length: int | None  # None when it is computed at run time
    alignment: int  # 0 when the IR states none


class Origin(NamedTuple):
    """How a value is made: its opcode, and the values that it merely offsets, casts or chooses between."""

    opcode: str
    sources: tuple[str, ...] = ()


class IrBody:
    """Values are named with their sigil and without quotes: `%p`, `%3`, `@table`."""

    def __init__(self, source: SourceFile, offset: int | None) -> None:
        self._source = source
        self._start = self._end = offset or 0
        self._origins: dict[str, Origin] = {}
        if offset is not None:
            self._end = self._closing_brace(offset)

    def _closing_brace(self, offset: int) -> int:
        depth = 0
        for found in re.compile(_TEXT + "|[{}]").finditer(self._source.text, offset):
            depth += (found[0] == "{") - (found[0] == "}")
            if not depth:
                return found.start()
        raise IselError("the function's body has no end: the IR is cut short", self._source.location(offset))

    @property
    def text(self) -> str:
        return self._source.text[self._start : self._end]

    @cached_property
    def _code(self) -> str:
        """The body without comments and the text of strings."""
        return re.sub(_TEXT, lambda found: '"s"' if found[0][0] == '"' else "", self.text)

    @cached_property
    def block_count(self) -> int:
        terminator = r"(?<![-\w$.%@!])(?:ret|br|switch|indirectbr|invoke|callbr|resume|unreachable)(?![-\w$.:])"
        return len(re.findall(terminator, self._code))

    @cached_property
    def floats(self) -> frozenset[int]:
        """Every float or double literal, as the bits of a double."""
        literal = r"(?<![-\w$.%@!])(?:0x[0-9A-Fa-f]{1,16}|[-+]?[0-9]+\.[0-9]*(?:[eE][-+]?[0-9]+)?)(?![\w.:])"
        return frozenset(map(double_bits, set(re.findall(literal, self._code))))

    @cached_property
    def globals(self) -> set[str]:
        names = re.compile(f"@{NAME}").findall(self._source.text, self._start, self._end)
        return {"@" + unquote(name[1:]) for name in set(names)}

    @cached_property
    def has_integer_pointers(self) -> bool:
        return "ptrtoint" in self._code or "inttoptr" in self._code

    @cached_property
    def copies_memory(self) -> bool:
        """Whether it has reads that become loads only in the back end."""
        return any(word in self._code for word in ("@llvm.mem", "@llvm.masked", "byval"))

    @cached_property
    def _definitions(self) -> dict[str, int]:
        pattern = re.compile(rf"{_TEXT}|%({NAME})\s*=")
        found = pattern.finditer(self._source.text, self._start, self._end)
        return {"%" + unquote(match[1]): match.end() for match in found if match[1]}

    def defines(self, value: str) -> bool:
        return value in self._definitions

    def occurrences(self, opcodes: Sequence[str]) -> Iterator[tuple[str, str, Cursor]]:
        """Each instruction or constant expression with one of the opcodes: its result if any, and what follows."""
        opcode = rf"(?<![-\w$.%@!])({'|'.join(opcodes)})(?![-\w$.:])"
        pattern = re.compile(rf"{_TEXT}|(?:%({NAME})\s*=\s*(?:\w*tail\s+)?)?{opcode}")
        for found in pattern.finditer(self._source.text, self._start, self._end):
            if found[2]:
                yield "%" + unquote(found[1]) if found[1] else "", found[2], self._after_opcode(found.start(2))

    def _after_opcode(self, offset: int) -> Cursor:
        cursor = Cursor(self._source, offset)
        cursor.take()
        while cursor.token in _MODIFIERS:
            cursor.take()
        return cursor

    @cached_property
    def loads(self) -> list[IrLoad]:
        loads = []
        labels = list(re.compile(rf"\n[ \t]*({NAME}):").finditer(self._source.text, self._start, self._end))
        for _, _, cursor in self.occurrences(["load"]):
            before = bisect(labels, cursor.start, key=re.Match.start)
            block = unquote(labels[before - 1][1]) if before else ""
            cursor.type()
            cursor.expect(",")
            address_space = cursor.type().address_space
            loads.append(IrLoad(read_operand(cursor), address_space, block))
        return loads

    @cached_property
    def allocas(self) -> list[IrAlloca]:
        allocas = []
        for name, _, cursor in self.occurrences(["alloca"]):
            of, alignment = cursor.type(), 0
            length: int | None = 1
            while cursor.accept(","):
                if cursor.accept("align"):
                    alignment = cursor.count()
                elif cursor.at_type():
                    cursor.type()
                    word = cursor.take()
                    length = int(word) if re.fullmatch("[0-9]{1,20}", word) else None
            allocas.append(IrAlloca(name, of, length, alignment))
        return allocas

    def origin(self, value: str) -> Origin:
        """A value that the body does not define, such as an argument or a global, has the empty opcode."""
        if value not in self._origins:
            offset = self._definitions.get(value)
            self._origins[value] = Origin("") if offset is None else self._read_origin(offset)
        return self._origins[value]

    def _read_origin(self, offset: int) -> Origin:
        opcode = Cursor(self._source, offset).token
        cursor = self._after_opcode(offset)
        sources = []
        if opcode in _SAME_OBJECT:
            cursor.type()
            if opcode == "getelementptr":
                cursor.expect(",")
                cursor.type()
            sources.append(read_operand(cursor))
        elif opcode == "select" and cursor.at_type():
            for _ in range(3):
                cursor.type()
                sources.append(read_operand(cursor))
                cursor.accept(",")
            del sources[0]
        elif opcode == "phi" and cursor.at_type():
            cursor.type()
            while cursor.accept("["):
                sources.append(read_operand(cursor))
                cursor.expect(",")
                cursor.take()
                cursor.expect("]")
                cursor.accept(",")
        return Origin(opcode, tuple(sources))

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {}
        for value in self._definitions:
            for source in self.origin(value).sources:
                users.setdefault(source, []).append(value)
        return users

    def derived_from(self, is_wanted: Callable[[str], bool]) -> set[str]:
        """The wanted values, and all that offsets, casts, selects and phis make of them."""
        todo = list(filter(is_wanted, self._users.keys() | self._definitions.keys()))
        found = set(todo)
        while todo:
            reached = set(self._users.get(todo.pop(), ())) - found
            found |= reached
            todo += reached
        return found

    def steps_back(self, value: str, limit: int) -> tuple[str, int]:
        """What is left of a pointer without its offsets and casts, and how many those are."""
        steps = 0
        while steps < limit and self.origin(value).opcode in _SAME_OBJECT:
            value, steps = self.origin(value).sources[0], steps + 1
        return value, steps


def read_operand(cursor: Cursor) -> str:
    """Read an operand. A constant expression stands for the global that it offsets or casts."""
    if cursor.token in ("<", "[", "{"):
        cursor.skip_group()
        return ""
    word = cursor.take()
    if word[:1] in ("%", "@"):
        return word[0] + unquote(word[1:])
    while cursor.token in _MODIFIERS:
        cursor.take()
    return global_behind(f"{word} ({cursor.skip_group()})") if cursor.token == "(" else ""


def global_behind(expression: str) -> str:
    """The global that a constant pointer is based on, as `@name`, or nothing."""
    found = re.search(rf"@({NAME})|\binttoptr\b", expression)
    return "@" + unquote(found[1]) if found and found[1] else ""
