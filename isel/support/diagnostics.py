"""Errors and notes for the user. Every fault in an input is an `IselError`; any other exception is a bug."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence

from isel.support.tuples import NamedTuple

_EXCERPT_WIDTH = 160
_PLAIN_ASCII = b"\t\n" + bytes(range(0x20, 0x7F))
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Location(NamedTuple):
    """A place in a file. Lines and columns count from 1, and 0 means unknown."""

    file: str
    line: int = 0
    column: int = 0
    text: str = ""  # the source line, for the excerpt

    def __str__(self) -> str:
        return ":".join([self.file, *(str(number) for number in (self.line, self.column) if number)])


class Note(NamedTuple):
    """A second place that an error involves, or a hint."""

    message: str
    location: Location | None = None


class IselError(Exception):
    """Bad input or bad usage. `str()` gives the whole report: place, cause, source line and notes."""

    def __init__(self, message: str, location: Location | None = None, notes: Iterable[Note] = ()) -> None:
        self.message = message
        self.location = location
        self.notes = tuple(notes)
        super().__init__(message, location, self.notes)

    def __str__(self) -> str:
        parts = [format_message("error", self.message, self.location)]
        parts += [format_message("note", note.message, note.location) for note in self.notes]
        return "\n".join(parts)


class IselErrors(IselError):
    """Several independent faults found in one run. Message and location are the first one's."""

    def __init__(self, errors: Sequence[IselError]) -> None:
        super().__init__(errors[0].message, errors[0].location, errors[0].notes)
        self.errors = tuple(errors)
        self.args = (self.errors,)

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))


class Reporter:
    """Collects notes and warnings, each distinct one once, and passes them to `sink` as they come."""

    def __init__(self, sink: Callable[[str], object] | None = None) -> None:
        self._sink = sink
        self._seen: dict[str, str] = {}

    @property
    def messages(self) -> list[str]:
        return list(self._seen.values())

    def note(self, message: str, *, once: str = "") -> None:
        """Messages that share a `once` key are one message: only the first is kept."""
        self._report("note", message, once)

    def warn(self, message: str, *, once: str = "") -> None:
        self._report("warning", message, once)

    def repeat(self, printed: str, *, once: str = "") -> None:
        """Report what another reporter has passed to its sink."""
        severity, _, message = printed.partition(": ")
        self._report("warning" if severity == "warning" else "note", message, once)

    def _report(self, severity: str, message: str, once: str) -> None:
        key = once or message
        if key not in self._seen:
            self._seen[key] = text = format_message(severity, message)
            if self._sink is not None:
                self._sink(text)


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file cannot drive a terminal."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_ASCII):
        return text  # several times faster than the search
    return _CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def format_message(severity: str, message: str, location: Location | None = None) -> str:
    head = f"{location}: {severity}: {message}" if location else f"{severity}: {message}"
    return printable(head + (_excerpt(location) if location and location.text else ""))


def _excerpt(location: Location) -> str:
    start = max(0, location.column - _EXCERPT_WIDTH * 3 // 4)
    line = location.text[start : start + _EXCERPT_WIDTH].replace("\t", " ").rstrip()
    caret = f"\n  {' ' * (location.column - 1 - start)}^" if location.column else ""
    return f"\n  {line}{caret}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A suffix for an unknown-name message, or nothing when no known name is near."""
    import difflib

    near = difflib.get_close_matches(name[:200], [other for other in known if abs(len(other) - len(name)) <= 4], n=1)
    return f"; did you mean '{near[0]}'?" if near else ""
