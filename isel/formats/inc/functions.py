"""Read the C++ functions that follow the array of an .inc file. The C++ is only cut into cases, and never run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from isel.formats.inc.scan import Scan
from isel.support.diagnostics import IselError
from isel.table.description import ComplexPattern, NodePredicate, Place, Transform
from isel.table.modes import DEFAULT_MODE, by_mode

_DEFINITION = r"\b{}\s?\([^(){{}};]{{0,400}}\)[^(){{}};]{{0,200}}\{{[^{{}}]{{0,200}}\bswitch\s?\(\w+\)\s?\{{"
_TOKEN = re.compile(
    r"""//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.){1,8}'|[{}]|\bcase (\d{1,9}):"""
)
_PREDICATE_NAME = re.compile(r"[ \t]*// Predicate_(\w+)[ \t]*\n")
_COMPLEX = re.compile(r"[\s{]*Result\.resize\(NextRes ?\+ ?(\d{1,3})\);\s*(?:return|bool Succeeded =) (.+)", re.DOTALL)
_COMPLEX_ARGUMENTS = re.compile(r"\((Root, ?)?(Parent, ?)?N(?:, ?Result\[|\);)")
_TYPE_IN_MODE = re.compile(r"(?:\bcase (\d{1,4}):[\s{]*+)?return (?:llvm::)?MVT(?:::(\w+)|\(\));")
_TRANSFORM = re.compile(r"\s*+(?:// ?(\w*+)[^\n]*+)?\s*+(\w++) \*N = [^;\n]*;\n?")


def read_functions(scan: Scan) -> dict[str, Any]:
    """The sections of a table that hold C++."""
    predicates = {"node_predicates": "CheckNodePredicate", "operand_predicates": "CheckNodePredicateWithOperands"}
    sections: dict[str, Any] = {"fragments": []}
    for section, function in predicates.items():
        sections[section] = []
        for body, line in _cases(scan, function):
            named = _predicates(body, section == "operand_predicates", Place(scan.name, line))
            sections[section].append(named[0])
            sections["fragments"] += [predicate for predicate in named if predicate.name]
    sections["conditions"] = [
        body.strip().removeprefix("return").removesuffix(";").strip()
        for body, _ in _cases(scan, "CheckPatternPredicate")
    ]
    sections["complex_patterns"] = [_complex(scan, body, line) for body, line in _cases(scan, "CheckComplexPattern")]
    sections["transforms"] = [_transform(scan, body, line) for body, line in _cases(scan, "RunSDNodeXForm")]
    sections["mode_pool"] = [_type(scan, body, line) for body, line in _cases(scan, "getValueTypeForHwMode")]
    return sections


def _cases(scan: Scan, function: str) -> Iterator[tuple[str, int]]:
    """The text and the line of each case of a function's switch, by their numbers, none of which may be missing."""
    for expected, (number, line, body) in enumerate(sorted(_cases_as_written(scan, function))):
        if number != expected:
            raise IselError(f"expected case {expected} of {function}, found case {number}", scan.location(line))
        yield body, line


def _cases_as_written(scan: Scan, function: str) -> Iterator[tuple[int, int, str]]:
    text = scan.tail
    found = re.search(_DEFINITION.format(function), text)
    if not found:
        return
    start, number, depth = found.end(), None, 0
    line = scan.tail_line + text.count("\n", 0, start)
    for token in _TOKEN.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if depth < 0 or (depth == 0 and token[1]):
            if number is not None:
                yield number, line, text[start : token.start()]
            if depth < 0:
                return
            line += text.count("\n", start, token.end())
            start, number = token.end(), int(token[1])
    raise IselError(f"the file is cut short in {function}", scan.location(line))


def _unbraced(body: str) -> str:
    return body.strip().removeprefix("{").removesuffix("}").removesuffix("\n  ")


def _predicates(body: str, takes_operands: bool, place: Place) -> list[NodePredicate]:
    """One for each name above the code, or one without a name."""
    code = _unbraced(body).lstrip(" ").removeprefix("\n")
    names, start = [], 0
    while found := _PREDICATE_NAME.match(code, start):
        names.append(found[1])
        start = found.end()
    code = code[start:]
    return [NodePredicate(name, code, takes_operands, place) for name in names or [""]]


def _complex(scan: Scan, body: str, line: int) -> ComplexPattern:
    found = _COMPLEX.match(body)
    arguments = _COMPLEX_ARGUMENTS.search(found[2]) if found else None
    if not found or not arguments:
        raise IselError("cannot tell the function and the operand count of this complex pattern", scan.location(line))
    function = found[2][: arguments.start()].strip()
    wants_root, wants_parent = map(bool, arguments.groups())
    # The slot of a chain cannot be told from an operand here, so it counts as one.
    return ComplexPattern(function, function, int(found[1]), False, wants_root, wants_parent, Place(scan.name, line))


def _transform(scan: Scan, body: str, line: int) -> Transform:
    code = _unbraced(body)
    found = _TRANSFORM.match(code)
    if not found:
        raise IselError("this transform does not start by declaring N", scan.location(line))
    return Transform(found[1] or "", found[2], code[found.end() :], Place(scan.name, line))


def _type(scan: Scan, body: str, line: int) -> str:
    """The case returns one type, or switches on the mode. `MVT()` is no type."""
    found = _TYPE_IN_MODE.findall(body)
    types = {int(mode or DEFAULT_MODE): name for mode, name in found if name}
    if not types or len(found) != body.count("return") or len({mode for mode, _ in found}) != len(found):
        raise IselError("cannot tell which type this case gives in each hardware mode", scan.location(line))
    return by_mode(types)
