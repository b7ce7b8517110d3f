"""As much of the preprocessor as a back end's code needs. Lines keep their numbers.

The code is read as in a build without assertions, in which nothing but NDEBUG is defined from outside.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from isel.support.tuples import NamedTuple

MAX_EXPANSION = 1 << 18  # tokens for one use, and characters for one declaration

# Each alternative starts with a literal and only then looks behind, which makes searching several times as quick.
QUOTED = r'"(?:[^"\\\n]++|\\.)*+"|\'(?<![0-9A-Fa-f]\')(?:[^\'\\\n]|\\.)+\''
_COMMENT_OR_QUOTED = rf"(?s)/(?:/[^\n]*+(?:\s++//[^\n]*+)*+|\*.*?\*/)|{QUOTED}"
_DIRECTIVE = r"#[ \t]*(\w*)((?:[^\n\\]+|\\\n?)*)"
# LLVM's macros for attributes, debugging and registration, which do nothing to selection and are not C++ as written.
_IDLE = (
    "LLVM_[A-Z_]+",
    "assert",
    "static_assert",
    "DEBUG_WITH_TYPE",
    "STATISTIC",
    r"INITIALIZE_PASS\w*",
    "DEBUG_COUNTER",
)
_IDLE_OR_QUOTED = "|".join([QUOTED, *(rf"{it[0]}(?<!\w.){it[1:]}\b" for it in _IDLE)])
_HINTS = ("LLVM_LIKELY", "LLVM_UNLIKELY")  # what follows them counts
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_TOKEN = rf"{QUOTED}|\w+|##|\s+|."


class Macro(NamedTuple):
    parameters: Sequence[str] | None
    body: Sequence[str]  # tokens


class Cleaned(NamedTuple):
    text: str  # as long as the original, with blanks for all that the compiler proper does not see
    includes: list[tuple[str, int]]  # the file and the offset
    defines: list[
        tuple[str, int, int]
    ]  # the name, and where the rest of the directive starts and ends; 0 ends an #undef


class MacroError(Exception):
    pass


def clean(text: str, known: Iterable[str] = ()) -> Cleaned:
    """`known` are macros that are defined already."""
    result = without_directives(text, known)
    return result._replace(text=_without_idle_macros(result.text))


def without_directives(text: str, known: Iterable[str] = ()) -> Cleaned:
    text = without_comments(text)
    result = Cleaned("", [], [])
    pieces, position = list[str](), 0
    defined = {"NDEBUG", *known}
    branches: list[bool | None] = []  # for each open #if: taken, not yet, or None once it is over
    for found in re.finditer(_DIRECTIVE, text):
        if text[text.rfind("\n", 0, found.start()) + 1 : found.start()].strip():
            continue
        is_active = all(branches)
        before = text[position : found.start()]
        pieces += before if is_active else _blank(before), _blank(found[0])
        position = found.end()
        directive, rest = found[1], found[2].strip()
        if directive.startswith("if"):
            branches.append(rest in defined if directive == "ifdef" else _holds(directive, rest, defined))
        elif directive in ("else", "elif") and branches:
            branches[-1] = _holds(directive, rest, defined) if branches[-1] is False else None
        elif directive == "endif":
            del branches[-1:]
        elif is_active and directive == "include":
            result.includes.append((rest.strip('"<>'), found.start()))
        elif is_active and directive in ("define", "undef") and (name := re.match(r"\w+", rest)):
            (defined.add if directive == "define" else defined.discard)(name[0])
            result.defines.append((name[0], found.start(2), found.end(2) if directive == "define" else 0))
    pieces.append(text[position:])
    return result._replace(text="".join(pieces))


def without_comments(text: str) -> str:
    return re.sub(_COMMENT_OR_QUOTED, lambda found: _blank(found[0]) if found[0][0] == "/" else found[0], text)


def _blank(text: str) -> str:
    return text.encode("latin-1", "replace").translate(_BLANKS).decode()


def _holds(directive: str, condition: str, defined: set[str]) -> bool:
    if directive != "if" and directive != "elif":
        return directive == "else" or condition not in defined

    def term_holds(term: str) -> bool:
        words = re.findall(r"\w+", term)
        value = words == ["1"] or (len(words) == 2 and words[0] == "defined" and words[1] in defined)
        return value != term.lstrip(" (").startswith("!")

    return any(all(map(term_holds, side.split("&&"))) for side in condition.split("||"))


def _without_idle_macros(text: str) -> str:
    pieces, position = list[str](), 0
    for found in re.finditer(_IDLE_OR_QUOTED, text):
        if found.start() >= position and found[0][0] not in "\"'":
            opening = found[0] not in _HINTS and re.compile(r"\s*\(").match(text, found.end())
            end = after_closing(text, opening.end()) if opening else found.end()
            pieces += text[position : found.start()], _blank(text[found.start() : end])
            position = end
    return "".join([*pieces, text[position:]])


def after_closing(text: str, start: int, brackets: str = "()") -> int:
    depth, up_to_bracket = 1, _up_to_bracket(*brackets).match
    while depth and (found := up_to_bracket(text, start)):
        depth += 1 if found[1] else -1
        start = found.end()
    return len(text) if depth else start


@cache
def _up_to_bracket(opening: str, closing: str) -> re.Pattern[str]:
    """It passes over pairs with no others in them."""
    plain = rf"""[^{opening}{closing}"']++|{QUOTED}|["']"""
    return re.compile(rf"(?:{plain}|\{opening}(?:{plain})*+\{closing})*+(?:(\{opening})|\{closing})")


def parse_macro(definition: str) -> Macro:
    """From what follows `#define`."""
    found = re.match(r"(?s)\s*\w+(?:\(([^)]*)\))?(.*)", clean(definition.replace("\\\n", " ")).text)
    if found is None:
        return Macro(None, ())
    parameters = None if found[1] is None else re.findall(r"\w+|\.\.\.", found[1])
    return Macro(parameters, re.findall(_TOKEN, re.sub(r"\s*##\s*", "##", found[2].strip())))


def expand(text: str, macro_at: Callable[[str, int], Macro | None]) -> str:
    """`macro_at(name, offset)` is the macro that a name stands for at an offset of `text`, if any."""
    pieces, position, size = list[str](), 0, 0
    for found in re.finditer(rf"{QUOTED}|\b[A-Za-z_]\w*(\s*\()?", text):
        start, name = found.start(), found[0].rstrip("( \t\n")
        if start >= position and (macro := macro_at(name, start)) and (macro.parameters is None or found[1]):
            end = start + len(name) if macro.parameters is None else after_closing(text, found.end())
            use = text[start:end]
            expansion = "".join(_Expander(macro_at, start).expanded(re.findall(_TOKEN, use), frozenset()))
            pieces += text[position:start], expansion.replace("\n", " "), "\n" * use.count("\n")
            position, size = end, size + len(expansion)
            if size > MAX_EXPANSION:
                raise MacroError(name)
    return "".join([*pieces, text[position:]])


class _Expander:
    def __init__(self, macro_at: Callable[[str, int], Macro | None], offset: int) -> None:
        self._macro_at = macro_at
        self._offset = offset
        self._room = MAX_EXPANSION

    def expanded(self, tokens: Sequence[str], open_macros: frozenset[str]) -> list[str]:
        result: list[str] = []
        index = 0
        while index < len(tokens):
            name = tokens[index]
            index += 1
            macro = self._macro_at(name, self._offset) if name.isidentifier() and name not in open_macros else None
            arguments: list[list[str]] | None = []
            if macro is not None and macro.parameters is not None:
                arguments, index = _arguments(tokens, index)
            if macro is None or arguments is None:
                result.append(name)
                continue
            body = self._substituted(macro, arguments, open_macros)
            self._room -= len(body) + 1
            if self._room < 0:
                raise MacroError(name)
            result += " ", *self.expanded(body, open_macros | {name}), " "
        return result

    def _substituted(self, macro: Macro, arguments: list[list[str]], open_macros: frozenset[str]) -> list[str]:
        names = macro.parameters or ()
        given = {name: "".join(argument).strip() for name, argument in zip(names, arguments, strict=False)}
        if "..." in names:
            given["__VA_ARGS__"] = ",".join(map("".join, arguments[len(names) - 1 :]))
        pieces: list[str] = []
        body = ["", *macro.body, ""]
        for before, token, after in zip(body, body[1:], body[2:], strict=False):
            if token not in given:
                pieces.append("" if token in ("#", "##") else token)
            elif before == "#":
                pieces.append('"' + re.sub(r'["\\]', r"\\\g<0>", given[token]) + '"')
            elif "##" in (before, after):
                pieces.append(given[token])
            else:
                pieces += self.expanded(re.findall(_TOKEN, given[token]), open_macros)
        return re.findall(_TOKEN, "".join(pieces))


def _arguments(tokens: Sequence[str], start: int) -> tuple[list[list[str]] | None, int]:
    """The arguments of a use of a macro, and where they end. None if no list follows the name."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(start, len(tokens)):
        token = tokens[index]
        if not depth and token != "(":
            if not token.isspace():
                break
            continue
        depth += (token == "(") - (token == ")")
        if not depth:
            return arguments, index + 1
        if depth == 1 and token == ",":
            arguments.append([])
        elif depth > 1 or token != "(":
            arguments[-1].append(token)
    return None, start


def included(text: str, outer: Mapping[str, Macro]) -> str:
    """A `.def` file, which is a list of uses of the macros that its includer defines, expanded and on one line."""
    cleaned, _, defines = clean(text, outer)
    own: dict[str, list[tuple[int, Macro | None]]] = {}
    for name, start, end in defines:
        own.setdefault(name, []).append((start, parse_macro(text[start:end]) if end else None))

    def macro_at(name: str, offset: int) -> Macro | None:
        return next((macro for start, macro in own.get(name, ())[::-1] if start < offset), outer.get(name))

    return " ".join(expand(cleaned, macro_at).split())
