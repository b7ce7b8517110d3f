"""IR text as people have it, made into what LLVM's code generator takes. Every line keeps its number."""

from __future__ import annotations

import re

from isel.ir.syntax import NAME
from isel.support import pasted

_TOP_LEVEL = (
    r"(?:(?:define|declare) [^@\n]*@|attributes #|source_filename *=|module asm|target (?:triple|datalayout)|; ModuleID"
    rf"|[@$!](?:{NAME}) *=|%(?:{NAME}) *= *type\b)"
)
_SURE_SIGN = r"(?:define|declare) [^@\n]*@|target (?:triple|datalayout) *=|source_filename *=|; ModuleID"
_LOG_LINE = r"(?m)^[^;\n]*?(?:selection DAG:|Cannot select|IR Dump |\bt\d+: [\w,]+ = )"
_OWN_STRING = r'(?m)(?:[@%!]|\] c|\basm (?:[a-z]+ )*)"[^"\n]*"|^"[^"\n]*":'  # a name, data or assembly may say anything
_UNTYPED_ATTRIBUTE = re.compile(r"\*(?: (?:align \d+|\w+(?:\(\d+\))?)){0,12}? (?:sret|byval|inalloca)(?=[ ,)])")
_QUOTED_NAME = re.compile(r'[@%]"[^"\n]*"|^[ \t]*"[^"\n]*":', re.M)
_BRACKETS = {")": 1, "]": 1, "}": 1, ">": 1, "(": -1, "[": -1, "{": -1, "<": -1}
_LONGEST_TYPE = 4000


def is_module(head: str, is_named_so: bool) -> bool:
    """Whether a text that starts like this is a module, and not a log or an error that quotes one."""
    may_be = is_named_so or any(pasted.code_blocks(pasted.plain(head), _SURE_SIGN))
    return may_be and not re.search(_LOG_LINE, re.sub(_OWN_STRING, "", head))


def without_surroundings(text: str) -> str:
    """Blank what a web page or a message put around the module, and undo what it did to it."""
    repaired = pasted.plain(text)
    if repaired != text and pasted.plain(code := re.sub(r'"[^"\n]*"|(?<!\w);.*', "", text)) == code:
        repaired = text  # those characters are the module's own, in its strings
    lines_before, text = next(pasted.code_blocks(repaired, _TOP_LEVEL), (0, repaired))
    first = re.search(rf"(?m)^[ \t]*{_TOP_LEVEL}", text)
    if first and not re.search(r"(?m)^[^;\n]{0,400}@[\w.$]+\(", text[: first.start()]):  # a misspelt definition stays
        lines_before, text = lines_before + text.count("\n", 0, first.start()), text[first.start() :]
    return "\n" * lines_before + text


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


def shared_features(text: str) -> str:
    """Those in the `"target-features"` of every function that has the attribute. The others are one function's own."""
    first, *others = [flags.split(",") for flags in re.findall(r'"target-features"="([^"\n]*)"', text)] or [[]]
    shared = set(first).intersection(*others)
    return ",".join(flag for flag in first if flag in shared)


def for_any_target(text: str) -> str:
    """Leave triple and layout to the code generator. Constructor lists hold no code, and GPUs refuse them."""
    return re.sub(r'(?m)^[ \t]*(?:target (?:triple|datalayout) *= *"[^"\n]*"|@llvm\.global_[cd]tors *=.*)', "", text)
