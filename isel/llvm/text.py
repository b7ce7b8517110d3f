"""IR text as people have it, made into what LLVM's code generator takes. Every line keeps its number."""

from __future__ import annotations

import re

from isel.ir.syntax import NAME

_TOP_LEVEL = re.compile(
    r"^[ \t]*(?:(?:define|declare) [^@\n]*@|attributes #|source_filename *=|module asm|target (?:triple|datalayout)"
    rf"|[@%$!](?:{NAME}) *=)",
    re.M,
)
_UNTYPED_ATTRIBUTE = re.compile(r"\*(?: (?:align \d+|\w+(?:\(\d+\))?)){0,12}? (?:sret|byval|inalloca)(?=[ ,)])")
_QUOTED_NAME = re.compile(r'[@%]"[^"\n]*"|^[ \t]*"[^"\n]*":', re.M)
_BRACKETS = {")": 1, "]": 1, "}": 1, ">": 1, "(": -1, "[": -1, "{": -1, "<": -1}
_LONGEST_TYPE = 4000


def without_surroundings(text: str) -> str:
    """Blank what a web page or a message put around the module."""
    first = _TOP_LEVEL.search(text)
    if first is None:
        return text
    head, body = text[: first.start()], text[first.start() :]
    if not re.search(r"(?m)^[^;\n]{0,400}@[\w.$]+\(", head):  # a misspelt definition is an error, not junk
        head = "\n" * head.count("\n")
    return head + body.partition("\n```")[0]


def with_one_line_names(text: str) -> str:
    """LLVM prints names as they are, so a line break in one would break its log. It is given `\\0A` to print."""
    if not re.search(r"\\0[AaDd]", text):
        return text
    return _QUOTED_NAME.sub(lambda name: re.sub(r"\\\\|\\0[AaDd]", _spelled_out, name[0]), text)


def _spelled_out(escape: re.Match[str]) -> str:
    return escape[0] if escape[0] == "\\\\" else f"\\{escape[0]}"


def with_typed_attributes(text: str) -> str:
    """Up to LLVM 11, `%T* byval` meant what is now written `%T* byval(%T)`."""
    return _UNTYPED_ATTRIBUTE.sub(_with_type, text)


def _with_type(found: re.Match[str]) -> str:
    text, end = found.string, found.start()
    depth, quoted = 0, False
    for start in range(end, max(0, end - _LONGEST_TYPE), -1):
        character = text[start - 1]
        quoted ^= character == '"'
        if not quoted:
            depth += _BRACKETS.get(character, 0)
            if depth < 0 or (depth == 0 and character == ","):
                pointee = re.sub(r" addrspace\(\d+\)$", "", " ".join(text[start:end].split()))
                return f"{found[0]}({pointee})"
    return found[0]


def own_triple(text: str) -> str:
    found = re.search(r'(?m)^[ \t]*target triple *= *"([^"\n]*)"', text)
    return found[1] if found else ""


def function_attribute(text: str, name: str) -> str:
    """The first value that any function gives to an attribute such as `target-cpu`."""
    found = re.search(rf'(?m)^[ \t]*(?:attributes|define)\b[^;\n]*?"{name}"="([^"\n]*)"', text)
    return found[1] if found else ""


def for_any_target(text: str) -> str:
    """Leave triple and layout to the code generator. Constructor lists hold no code, and GPUs refuse them."""
    return re.sub(r'(?m)^[ \t]*(?:target (?:triple|datalayout) *= *"[^"\n]*"|@llvm\.global_[cd]tors *=.*)', "", text)
