"""Makes LLVM say which line of the IR each node comes from.

A dump gives a node's debug location and nothing else of its origin. So instructions get locations that point at the IR
itself, as LLVM's `debugify` pass does. Every line keeps its number, and the code that LLVM makes is the same.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from isel.support.tuples import NamedTuple

_STRING_OR_COMMENT = re.compile(r'"[^"\n]*"|;.*')
_LABEL = re.compile(r'\s*(?:[-\w$.]+|"[^"]*"):(?!\w)')
_CONTINUATION = re.compile(r"\s*(?:to|unwind|cleanup|catch|filter)\b")
_LOCATION = re.compile(r"!dbg (!\d+)")
_NAME = r'%(?:[-\w$.]+|"[^"]*")'


class _Statement(NamedTuple):
    first: int  # indexes of lines
    last: int


def has_debug_info(text: str) -> bool:
    return "!dbg !" in text


def lines_defining(text: str, value: str) -> set[int]:
    """The numbers of the lines that define the value, in any function."""
    name = value.removeprefix("%").strip('"')
    found = (re.match(rf"(?:{_LABEL.pattern})?\s*({_NAME})\s*=", line) for line in text.split("\n"))
    return {number for number, each in enumerate(found, 1) if each and each[1][1:].strip('"') == name}


def with_ir_lines(text: str, file: str, only: Container[int] | None = None, function: str = "") -> str:
    """The module with `file:LINE` as the location of each instruction, or of those on some lines or in a function.

    An instruction that has a location keeps it, as the place that the new one is inlined at.
    """
    lines = text.split("\n")
    wanted = _lines_of(function, text) or range(len(lines))
    codes = [""] * wanted.start + [_STRING_OR_COMMENT.sub(_blanked, lines[index]).rstrip() for index in wanted]
    first_free = max(map(int, re.findall(r"(?m)^!(\d{1,9}) *=", text)), default=0) + 1
    metadata: list[str] = []

    def defined(node: str) -> str:
        metadata.append(f"!{first_free + len(metadata)} = {node}")
        return f"!{first_free + len(metadata) - 1}"

    named = defined(f'!DIFile(filename: "{file}", directory: "")')
    unit = defined(f"distinct !DICompileUnit(language: DW_LANG_C, file: {named}, emissionKind: NoDebug)")
    fields = f"file: {named}, type: {defined('!DISubroutineType(types: !{})')}, spFlags: DISPFlagDefinition"
    for head, statements in _functions(codes):
        scope = defined(f'distinct !DISubprogram(name: "ir", {fields}, unit: {unit})')
        own = _LOCATION.search(codes[head])
        if own is None:
            lines[head] = f"{lines[head][: len(codes[head]) - 1]} !dbg {scope} {{"
        for first, last in statements:
            if own is None or only is None or first + 1 in only:
                code, place = lines[last][: len(codes[last])], f"line: {first + 1}, scope: {scope}"
                if old := _LOCATION.search(codes[last]):
                    new = f"!DILocation({place}, inlinedAt: {old[1]})"
                    lines[last] = code[: old.start(1)] + new + code[old.end(1) :]
                else:
                    place += f", inlinedAt: !DILocation(line: 0, scope: {own[1]})" if own else ""
                    lines[last] = f"{code}, !dbg !DILocation({place})"
    if '"Debug Info Version"' not in text:
        version = defined('!{i32 2, !"Debug Info Version", i32 3}')
        metadata.append(f"!llvm.module.flags = !{{{version}}}")
    return "\n".join([*lines, *metadata, f"!llvm.dbg.cu = !{{{unit}}}", ""])


def _lines_of(function: str, text: str) -> range | None:
    """The indexes of the lines from its start to that of the next one."""
    head = function and re.search(rf'define [^@\n]*@"?{re.escape(function)}"?\(', text)
    if not head:
        return None
    end = text.find("\ndefine ", head.end())
    return range(text.count("\n", 0, head.start()), text.count("\n", 0, len(text) if end < 0 else end) + 1)


def _blanked(found: re.Match[str]) -> str:
    return "" if found[0].startswith(";") else f'"{"_" * (len(found[0]) - 2)}"'


def _functions(codes: list[str]) -> Iterator[tuple[int, list[_Statement]]]:
    """The line that opens each function, and its instructions. One that is laid out unusually is left out."""
    head, statements, depth = None, list[_Statement](), 0
    for index, code in enumerate(codes):
        if re.match(r"\s*define\b", code):
            head, statements, depth = index if code.endswith("{") else None, [], 0
        elif head is not None and not depth and code.strip() == "}":
            yield head, statements
            head = None
        elif head is not None and (rest := _LABEL.sub("", code, 1) if _LABEL.match(code) else code).strip():
            if statements and (depth or _CONTINUATION.match(rest) or codes[statements[-1].last].endswith((",", "="))):
                statements[-1] = statements[-1]._replace(last=index)
            elif not rest.lstrip().startswith(("#dbg_", "uselistorder")):
                statements.append(_Statement(index, index))
            depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
            head = head if depth >= 0 else None
