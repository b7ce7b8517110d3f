"""Function attributes that isel adds to the IR on its way to LLVM. Every line keeps its number."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping

from isel.ir.syntax import NAME
from isel.support.diagnostics import IselError

UNKNOWN_INTRINSIC = re.compile(r'call to (llvm\.\S+) marked "dontcall-error"|unknown intrinsic \'(llvm\.\S+)\'')

_HEADER = re.compile(rf"^[ \t]*(define|declare)\b[^@\n]*@({NAME})\s*(?=\()", re.M)
_PARENTHESES = re.compile(r'"[^"]*"|;.*|[()]')
_BEFORE_ATTRIBUTES = re.compile(r"(?:\s+(?:(?:local_)?unnamed_addr\b|addrspace\([^()]*\)))*")

_FLAG = {"": "true", "1": "true", "true": "true", "0": "false", "false": "false"}
_DENORMALS = {mode: f"{mode},{mode}" for mode in ("ieee", "preserve-sign", "positive-zero", "dynamic")}
# The options that llc, rather than LLVM's library, acts on: it gives them to each function that lacks the attribute.
OPTIONS: Mapping[str, tuple[str, Mapping[str, str]]] = {
    **{
        f"enable-{kind}-fp-math": (f"{kind}-fp-math", _FLAG)
        for kind in ("unsafe", "no-infs", "no-nans", "no-signed-zeros", "no-trapping", "approx-func")
    },
    "denormal-fp-math": ("denormal-fp-math", _DENORMALS),
    "denormal-fp-math-f32": ("denormal-fp-math-f32", _DENORMALS),
    "disable-tail-calls": ("disable-tail-calls", _FLAG),
    "frame-pointer": ("frame-pointer", {kind: kind for kind in ("all", "non-leaf", "reserved", "none")}),
}


def of_options(options: Mapping[str, str]) -> dict[str, str]:
    """The attributes that these options of llc stand for."""
    attributes = {}
    for option in sorted(options.keys() & OPTIONS.keys()):
        name, values = OPTIONS[option]
        if (value := values.get(options[option].lower())) is None:
            choices = "true or false" if values is _FLAG else f"one of {', '.join(values)}"
            raise IselError(f"--option {option} takes {choices}, not '{options[option]}'")
        attributes[name] = value
    return attributes


def with_defaults(text: str, attributes: Mapping[str, str]) -> str:
    """They go first, because of two values of one attribute LLVM keeps the later."""
    added = "".join(f' "{name}"="{value}"' for name, value in attributes.items())
    return _with_added(text, added, lambda kind, _: kind == "define") if added else text


def with_features(text: str, features: str) -> str:
    """A function's own `"target-features"` would replace those asked for; llc appends them."""
    own = r'("target-features"="[^"\n]+)"'
    return re.sub(own, lambda found: f'{found[1]},{features}"', text) if features else text


def with_unknown_intrinsics_refused(text: str) -> str:
    """LLVM would compile an intrinsic that it does not know as a call of that name.

    Its parser resets the attributes of the intrinsics that it knows, so this mark stays on the others alone.
    """
    return _with_added(text, ' "dontcall-error"', lambda kind, name: kind == "declare" and name.startswith("llvm."))


def _with_added(text: str, added: str, applies: Callable[[str, str], bool]) -> str:
    parts: list[str] = []
    done = 0
    for header in _HEADER.finditer(text):
        if header.start() >= done and applies(header[1], header[2].strip('"')):
            place = _start_of_attributes(text, header.end())
            if place is None:
                break
            parts += text[done:place], added
            done = place
    return "".join(parts) + text[done:]


def _start_of_attributes(text: str, arguments: int) -> int | None:
    """None if the text ends among the arguments."""
    depth = 0
    for token in _PARENTHESES.finditer(text, arguments):
        depth += (token[0] == "(") - (token[0] == ")")
        if not depth and (words := _BEFORE_ATTRIBUTES.match(text, token.end())):
            return words.end()
    return None
