"""Cuts a module down to some of its functions, in a way that leaves their DAGs and every line number as they were."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property

from isel.ir.syntax import NAME, unquote
from isel.support.tuples import NamedTuple

_GLOBAL = re.compile(
    rf"^[ \t]*(?:(?P<kind>define|declare) [^@\n]*@(?P<function>{NAME})|@(?P<variable>{NAME}) *=).*", re.M
)
_BRACES = re.compile(r'"[^"]*"|;.*|[{}]')
_BRACKETS = re.compile(_BRACES.pattern + r"|[()]")
_REFERENCE = re.compile(rf"@({NAME})(\(?)")
_LOCAL_LINKAGE = re.compile(r"\s*define (?:private|internal) ")
_ALIAS = re.compile(rf"\s*@{NAME} *=[\w ()]*? (?:alias|ifunc) ")
_OTHER_LINKAGE = r"define (?:(?:external|available_externally|(?:linkonce|weak)(?:_odr)?) )?"


class _Global(NamedTuple):
    start: int
    body: int  # just after the brace that opens a function's body; `end` if there is none to empty
    end: int


class Slice(NamedTuple):
    text: str
    compiled: list[str]  # the functions that get code, in order: those named, and the emptied ones that stay defined


class Slicer:
    def __init__(self, text: str) -> None:
        self.text = text
        self.functions: list[str] = []  # those that get code, in order
        self._globals: dict[str, _Global] = {}
        self._elsewhere: list[str] = []  # the text between globals: types, attributes, metadata
        position = 0
        while found := _GLOBAL.search(text, position):
            self._elsewhere.append(text[position : found.start()])
            name = unquote(found["function"] or found["variable"])
            body = position = found.end()
            if found["kind"] == "define":
                body, position = _body_span(text, found.end("function"))
                if "available_externally" not in found[0].partition("@")[0]:
                    self.functions.append(name)
            self._globals[name] = _Global(found.start(), body, position)
        self._elsewhere.append(text[position:])

    def slice(self, names: Iterable[str], llvm: int) -> Slice:
        """The functions named, with what they refer to. Other functions are emptied or dropped."""
        wanted = set(names)
        needed: set[str] = set()
        pending = [*wanted, *self._always_needed]
        while pending:
            name = pending.pop()
            if name not in needed and name in self._globals:
                needed.add(name)
                start, body, end = self._globals[name]
                pending += _references(self.text[start : end if name in wanted else body])
        parts: list[str] = []
        done = 0
        for name, (start, body, end) in self._globals.items():
            kept = "" if name not in needed else self.text[start:end]
            if kept and body < end and name not in wanted:
                kept = _emptied(self.text[start:body], name in self._stay_defined)
            parts += self.text[done:start], kept, "\n" * (self.text.count("\n", start, end) - kept.count("\n"))
            done = end
        # Whether a local function's address is taken anywhere decides how its arguments are aligned.
        taken = [spelling for name, spelling in self._address_taken.items() if name in needed and llvm >= 15]
        parts += self.text[done:], *(f"\n@isel.use.{n} = global ptr @{name}" for n, name in enumerate(taken))
        compiled = [
            name for name in self.functions if name in wanted or (name in needed and name in self._stay_defined)
        ]
        return Slice("".join(parts), compiled)

    @cached_property
    def _local(self) -> set[str]:
        return {name for name in self.functions if _LOCAL_LINKAGE.match(self.text, self._globals[name].start)}

    @cached_property
    def _stay_defined(self) -> set[str]:
        """Calls to a local function depend on its being local, and an alias must be of a definition."""
        lines = (self.text[start:end] for start, body, end in self._globals.values() if body == end)
        return self._local | {name for line in lines if _ALIAS.match(line) for name in _references(line)}

    @cached_property
    def _always_needed(self) -> list[str]:
        numbered = [name for name in self._globals if name.isdecimal()]  # older parsers allow no gaps
        return numbered + [name for text in self._elsewhere for name in _references(text)]

    @cached_property
    def _address_taken(self) -> dict[str, str]:
        code = (self.text[start:end] for start, _, end in self._globals.values())
        uses = (use for text in code for use in _REFERENCE.findall(_without_comments(text)))
        return {unquote(name): name for name, is_call in uses if not is_call and unquote(name) in self._local}


def _body_span(text: str, name_end: int) -> tuple[int, int]:
    """Just after the braces that open and close a function's body, however it is laid out. A cut one has no end."""
    depth = 0
    for token in _BRACKETS.finditer(text, name_end):
        if token[0] == "{" and not depth:
            for brace in _BRACES.finditer(text, token.start()):
                depth += (brace[0] == "{") - (brace[0] == "}")
                if not depth:
                    return token.end(), brace.end()
            break
        depth += (token[0] == "(") - (token[0] == ")")
    return len(text), len(text)


def _references(text: str) -> list[str]:
    return [unquote(name) for name, _ in _REFERENCE.findall(_without_comments(text))]


def _without_comments(text: str) -> str:
    return re.sub(r"(?m)^[ \t]*;.*", "", text)


def _emptied(header: str, stays_defined: bool) -> str:
    """No code is generated for `available_externally`."""
    if not stays_defined:
        header = re.sub(_OTHER_LINKAGE, "define available_externally ", header, count=1)
        header = re.sub(r" comdat(?:\([^)]*\))?(?= )", "", header)
    return header + " unreachable }"
