"""Finds where each function, class, enumerator, variable and macro of one file is."""

from __future__ import annotations

import re

from isel.cxx.text import shapes
from isel.cxx.text.entries import ALIAS, CLASS, ENUM, ENUMERATOR, FUNCTION, MACRO, OPTION, PROTOTYPE, VARIABLE, Outline
from isel.cxx.text.names import plain
from isel.cxx.text.preprocess import after_closing, without_directives
from isel.support.tuples import NamedTuple

_MAX_DEPTH = 64  # of classes and namespaces. What lies deeper is unknown to the evaluator
_STOP = re.compile(r"\s*+;")
_WORD = re.compile(r"\s*+\w")
_MORE_INITIALIZERS = re.compile(r"\s*+[,{]")


def outline(source: str) -> Outline:
    text, includes, defines = without_directives(source)
    usings = re.findall(r"using(?<!\wusing)\s+(?:namespace\s+([\w:]+)|([\w:]+)::\w+)\s*;", text)
    opened = dict.fromkeys((whole or part).removeprefix("::").removeprefix("llvm::") for whole, part in usings)
    names = _Finder(text).names
    for name, start, end in defines:
        names[name] = names.get(name, "") + f"{MACRO}\t\t{start}\t{end}\t0\t\t\n"
    return Outline(names, [name for name, _ in includes], list(opened))


class _Scope(NamedTuple):
    path: str
    is_public: bool
    in_class: bool = False


class _Finder:
    def __init__(self, text: str) -> None:
        self.names: dict[str, str] = {}
        self._text = text
        self._line, self._line_counted_to = 1, 0
        self._scopes = [_Scope("", is_public=True)]
        position = 0
        while position < len(text):
            position = self._declaration(self._next(position))

    def _next(self, position: int) -> re.Match[str]:
        return _matched(shapes.DECLARATION, self._text, position)

    def _add(self, kind: str, name: str, start: int, end: int, is_public: bool = False, bases: str = "") -> None:
        qualifier, _, last = name.rpartition("::")
        self._add_all(kind, qualifier, [last], start, end, f"{'1' * is_public}\t{bases}")

    def _add_all(self, kind: str, qualifier: str, names: list[str], start: int, end: int, more: str = "\t") -> None:
        self._line += self._text.count("\n", self._line_counted_to, start)
        self._line_counted_to = start
        row = f"{kind}\t{_inside(self._scopes[-1].path, qualifier)}\t{start}\t{end}\t{self._line}\t{more}\n"
        for name in names:
            self.names[name] = self.names.get(name, "") + row

    def _declaration(self, found: re.Match[str]) -> int:
        """This and the methods that it calls return where the next declaration may start."""
        head, end = found.group("head", "end")
        scope = self._scopes[-1]
        if end == "}":
            del self._scopes[max(1, len(self._scopes) - 1) :]
        elif end == "{" and len(self._scopes) > _MAX_DEPTH:
            return after_closing(self._text, found.end(), "{}")
        elif end == "{" and (namespace := shapes.NAMESPACE.match(head)):
            is_public = scope.is_public and namespace["name"] != ""
            self._scopes.append(_Scope(_inside(scope.path, namespace["name"] or ""), is_public))
        elif end == "{" and (defined := shapes.TYPE.match(head)):
            return self._type(found, defined)
        elif end == "{" or not scope.in_class or "=" in head or head.startswith("typedef"):
            return self._function_or_variable(found)
        return found.end()

    def _type(self, found: re.Match[str], defined: re.Match[str]) -> int:
        keyword, name = defined["keyword"], plain(defined["name"])
        start, end = found.start("head") + defined.start("keyword"), after_closing(self._text, found.end(), "{}")
        is_class = keyword in ("class", "struct") and name != "" and not defined["arguments"]
        rest, whole_end = self._rest(end)
        for variable in shapes.LISTED_NAME.findall(rest):
            self._variable(variable, defined["specifiers"], found.start("head"), whole_end, "=" in rest)
        if keyword.startswith("enum"):
            if name:
                self._add(ENUM, name, start, end)
            labels = shapes.LISTED_NAME.findall(shapes.BRACKETED.sub("", self._text[found.end() : end - 1]))
            for qualifier in [""] * (keyword == "enum") + [name] * (name != ""):
                self._add_all(ENUMERATOR, qualifier, labels, start, end)
        elif is_class:
            listed = re.sub(r"\b(?:public|protected|private|virtual)\b|\.\.\.", "", defined["bases"] or "")
            self._add(CLASS, name, start, end, bases=" ".join(map(plain, plain(listed).split(","))))
            self._scopes.append(_Scope(_inside(self._scopes[-1].path, name), is_public=False, in_class=True))
            return found.end()
        return whole_end

    def _rest(self, position: int) -> tuple[str, int]:
        """The text up to the end of the declaration without what is in brackets, and that end."""
        pieces = []
        while not (stop := _STOP.match(self._text, position)):
            found = self._next(position)
            pieces.append(shapes.BRACKETED.sub("", found["head"]))
            if found["end"] != "{":
                return "".join(pieces), found.end() - (found["end"] == "}")  # that is its scope's
            position = after_closing(self._text, found.end(), "{}")
            if _WORD.match(self._text, position):  # it was no initializer, but the body of something not understood
                return "".join(pieces), position
        return "".join(pieces), stop.end()

    def _function_or_variable(self, found: re.Match[str]) -> int:
        declarator = _matched(shapes.DECLARATOR, found["head"])
        part = "pointer" if declarator["pointer"] else "name"
        specifiers, parameters = found["head"][: max(0, declarator.start(part))], declarator["parameters"]
        name = "" if specifiers.startswith("friend") else plain(declarator[part] or "")
        if parameters and part == "name" and "typedef" not in specifiers and not shapes.VALUES.match(parameters):
            has_body = found["end"] == "{"
            end = self._end_of_function(found.end()) if has_body else found.end()
            if name and (has_body or "=" in parameters):
                is_public = self._scopes[-1].is_public and "static" not in specifiers.split()
                self._add(FUNCTION if has_body else PROTOTYPE, name, found.start("template"), end, is_public)
            return end
        rest, end = self._rest(found.start("head") + declarator.end())
        if name and specifiers.split() == ["using"] and "=" in rest:
            self._add(ALIAS, name, found.start("head"), end)
        elif name and specifiers.strip() and not shapes.ELSEWHERE.search(specifiers):
            for each in name, *shapes.LISTED_NAME.findall(f"={rest}"):
                self._variable(each, specifiers, found.start("head"), end, "=" in rest or found["end"] == "{")
        return end

    def _end_of_function(self, position: int) -> int:
        """`position` is after its first `{`, which may be that of an initializer: `C() : a{1}, b(2) { }`."""
        while True:
            end = after_closing(self._text, position, "{}")
            if not _MORE_INITIALIZERS.match(self._text, end):
                return end
            position = self._next(end).end()

    def _variable(self, name: str, specifiers: str, start: int, end: int, has_value: bool) -> None:
        words, scope = specifiers.split(), self._scopes[-1]
        if "typedef" in words:
            self._add(ALIAS, name, start, end)
        elif not scope.in_class or ("static" in words and has_value):
            self._add(VARIABLE, name, start, end, scope.is_public and "static" not in words)
            for stored in re.findall(r"cl::location\(([\w:]+)\)", self._text[start:end]):
                self._add(OPTION, stored, start, end, is_public=True)


def _matched(shape: re.Pattern[str], text: str, position: int = 0) -> re.Match[str]:
    found = shape.match(text, position)
    assert found is not None, "every text has this shape"
    return found


def _inside(path: str, name: str) -> str:
    return "::".join([part for part in (path, *name.split("::")) if part and part != "llvm"]) if name else path
