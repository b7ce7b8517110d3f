"""What LLVM says as it gives up, put in the user's terms: their file, their line, and whose fault it is."""

from __future__ import annotations

import re
import signal

from isel.llvm import attributes, newer
from isel.support.diagnostics import IselError, Location, Note
from isel.support.source import SourceFile

_FROM_OUTSIDE = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP", "SIGQUIT", "SIGXCPU", "SIGXFSZ")
_OUT_OF_MEMORY = r"LLVM ERROR: out of memory|terminate called .*bad_alloc|(?s:Traceback.*\nMemoryError)"
_OTHER_SIGNATURE = r"Intrinsic (?:has incorrect|was not defined|called with inc).*\n.*@(llvm\.[\w.]+)"


def fault_in_input(message: str, source: SourceFile, llvm: int, is_newer: bool) -> IselError | None:
    """The error, if the parser or the verifier has spoken. `is_newer` is whether a later LLVM wrote the IR."""
    if found := re.search(r"<(?:string|stdin)>:(\d+):(\d+): error: (.*)", message):
        line = "".join(source.text.split("\n")[int(found[1]) - 1 : int(found[1])])
        place = Location(source.name, int(found[1]), int(found[2]) if int(found[2]) <= len(line) + 1 else 0, line)
        return IselError(_why_unread(found[3], place, llvm, is_newer), place)
    if found := re.search(_OTHER_SIGNATURE, message):
        offset = source.text.find(f"@{found[1]}(")
        place = source.location(offset) if offset >= 0 else Location(source.name)
        return IselError(f"LLVM {llvm} knows {found[1]} with other arguments or another result", place)
    if re.match(r"\S*llc\S*: ", message) and "Assertion `" not in message:
        return IselError(f"LLVM refuses the input: {_cause(message)}", _place_of(message, source))
    return None


def fault_in_bitcode(message: str, name: str) -> IselError:
    found = re.search(r"Producer: 'LLVM ?(\d+).*Reader: 'LLVM ?(\d+)", message)
    if found and int(found[1]) > int(found[2]):
        cause = f"this is bitcode of LLVM {found[1]}, which LLVM {found[2]} cannot read; give the IR as text"
        return IselError(cause, Location(name))
    return IselError(f"invalid bitcode: {_cause(message)}", Location(name))


def fault_of_system(status: int, message: str, function: str, name: str) -> IselError | None:
    """The error, if neither the IR nor LLVM is to blame, so that another function would fare no better."""
    ending = signal_of(status)
    if ending in _FROM_OUTSIDE or re.match(_OUT_OF_MEMORY, message):
        how = f"was killed by {ending}" if ending in _FROM_OUTSIDE else "ran out of memory"
        place = f" while it compiled function '{function}'" if function else ""
        hint = Note("a system that is short of memory does that; --function compiles one function at a time")
        return IselError(f"LLVM {how}{place}", Location(name), [hint] if ending == "SIGKILL" else [])
    return IselError(f"cannot run LLVM: {message.splitlines()[-1]}") if message.startswith("Traceback") else None


def in_plain_words(message: str, llvm: int) -> str:
    found = attributes.UNKNOWN_INTRINSIC.search(message)
    return f"LLVM {llvm} does not know this intrinsic: {found[1] or found[2]}" if found else message


def signal_of(status: int) -> str:
    """A shell script around llc reports signal N as the status 128 + N."""
    number = -status if status < 0 else status - 128
    return next((known.name for known in signal.Signals if known == number), "")


def _why_unread(complaint: str, place: Location, llvm: int, is_newer: bool) -> str:
    if novelty := newer.without_older_form(place.text, place.column):
        return f"{novelty} is from LLVM {newer.FIRST_NEWER} or later, and LLVM {llvm} has nothing like it"
    if (plain := in_plain_words(complaint, llvm)) != complaint:
        return plain
    if is_newer:
        return f"this IR is from a newer LLVM, and LLVM {llvm} cannot read it here: {complaint}"
    return f"invalid IR: {complaint}"


def _cause(message: str) -> str:
    return " ".join(re.sub(r"^\S*llc\S*: (?:error: )?", "", message).split())[:400]


def _place_of(message: str, source: SourceFile) -> Location:
    """The verifier names no line, but it quotes the instruction."""
    for quoted in reversed(message.splitlines()[1:]):
        if quoted.startswith("  ") and source.text.count(quoted.strip()) == 1:
            return source.location(source.text.index(quoted.strip()))
    return Location(source.name)
