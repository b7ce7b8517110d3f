"""IR that LLVM 23 or later wrote, respelled for an older LLVM. Every line keeps its number."""

from __future__ import annotations

import re

from isel.ir.literals import LITERAL, TYPES, older_spelling
from isel.support.tuples import NamedTuple

FIRST_NEWER = 23

_WORD_START = r"(?<![-+\w.$%@!#])"
_WORD_END = r"(?![-\w.$:])"
_SKIPPED = r'"[^"]*"|;.*'
# Attributes that only advise the optimiser, and a field of debug information: none of them bears on selection.
_DROPPED = r"flatten|nooutline|noipa|(?:dead_on_return|prefalign)\(\d+\)"
_TOKEN = re.compile(
    rf"{_SKIPPED}|(?P<field>, dialect: DW_LLVM_LANG_DIALECT_\w+)|{_WORD_START}(?:(?P<type>{TYPES})|(?P<float>{LITERAL})"
    rf"|(?P<hint>{_DROPPED})|denormal_fpenv\((?P<denormal>[^()]*)\)|target_mem: (?P<access>\w+)){_WORD_END}"
)
# Finding the few lines that may hold one is several times quicker than reading every token.
_CLUE = re.compile(
    r"[ ,(\[\t](?:f0x|[-+][inqs]|[-+]?\d+\.|[-+]?0x\w+[.pP]|flatten|nooutline|noipa|dead_on_return\(|prefalign|dialect:"
    r"|denormal_fpenv|target_mem:)"
)
_DENORMAL_MODES = {"preservesign": "preserve-sign", "positivezero": "positive-zero"}
_WITHOUT_OLDER_FORM = {
    r"b\d+": "the byte type `{}`",
    r"elementwise|fmaximumnum|fminimumnum": "`{}` in an atomic operation",
}
_FARTHEST_TYPE = 4000  # before its literal, in an instruction that is laid out on several lines


class Respelled(NamedTuple):
    text: str
    changes: list[str]  # the kinds of thing that were respelled, for a note


def for_older_llvm(text: str) -> Respelled:
    parts: list[str] = []
    changes: dict[str, None] = {}
    done = position = 0
    while clue := _CLUE.search(text, position):
        start, end = text.rfind("\n", 0, clue.start()) + 1, text.find("\n", clue.start())
        position, type = len(text) if end < 0 else end, ""
        for token in _TOKEN.finditer(text, start, position):
            type = token["type"] or type
            spelling, kind = _older_form(token, type)
            if spelling != token[0]:
                parts += text[done : token.start()], spelling
                done, changes[kind] = token.end(), None
    return Respelled("".join(parts) + text[done:], list(changes))


def _older_form(token: re.Match[str], type: str) -> tuple[str, str]:
    """A literal has the float type that was named last: `fmul float %a, 0.1`, `splat (half 0.1)`."""
    match token.lastgroup:
        case "float" if type := type or _type_before(token):
            return older_spelling(token[0], type), "float literals"
        case "denormal":
            # The newer name stays too, as a string: it tells these from old strings, which a newer LLVM ignores.
            return " ".join(['"denormal_fpenv"', *map(_denormal_attribute, token["denormal"].split(","))]), "attributes"
        case "access":
            return f"target_mem0: {token['access']}, target_mem1: {token['access']}", "attributes"
        case "hint":
            return "", "attributes"
        case "field":
            return "", "debug information"
    return token[0], ""


def _type_before(token: re.Match[str]) -> str:
    before = token.string[max(0, token.start() - _FARTHEST_TYPE) : token.start()]
    instruction = re.sub(_SKIPPED, "", before).rpartition("=")[2]
    return next(reversed(re.findall(rf"{_WORD_START}({TYPES}){_WORD_END}", instruction)), "")


def _denormal_attribute(entry: str) -> str:
    """`float: preservesign|ieee` gives the modes of outputs and of inputs; one mode stands for both."""
    type, _, modes = entry.rpartition(":")
    names = [_DENORMAL_MODES.get(mode.strip(), mode.strip()) for mode in modes.split("|")]
    return f'"denormal-fp-math{"-f32" if type else ""}"="{names[0]},{names[-1]}"'


def names_newer_producer(text: str) -> bool:
    """Front ends sign their modules, as in `!{!"clang version 23.1.0"}`."""
    return any(
        int(number) >= FIRST_NEWER for number in re.findall(r'!"[\w ]*(?:clang|flang|LLVM) version (\d{2})\.', text)
    )


def without_older_form(line: str, column: int) -> str:
    """What a parser stopped at, if that is something which only a newer LLVM has."""
    for pattern, description in _WITHOUT_OLDER_FORM.items():
        if found := re.match(rf"[ <\[]*(?:\d+ x )?({pattern}){_WORD_END}", line[max(column - 1, 0) :]):
            return description.format(found[1])
    return ""
