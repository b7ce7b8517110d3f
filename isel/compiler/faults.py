"""Errors in patterns. A faulty pattern is set aside, so that one run reports them all."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol

from isel.support.diagnostics import IselError, IselErrors, Note
from isel.tablegen.records import Record


class Positioned(Protocol):
    position: int  # in the source text, as `Record.locate` takes it


class PatternFault(Exception):
    """A pattern that makes no sense, before the error has the pattern's name and place."""

    def __init__(self, message: str, node: Positioned | None = None, related: Record | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.position = node.position if node else -1
        self.related = related


class AlreadyReported(Exception):
    """The pattern uses a fragment that has an error of its own."""


class Faults:
    def __init__(self) -> None:
        self._errors: dict[str, IselError] = {}
        self.culprits: set[Record] = set()

    @contextmanager
    def blaming(self, record: Record) -> Iterator[None]:
        """A fault in the block is noted as one of that record, and the work goes on after the block."""
        try:
            yield
        except PatternFault as fault:
            related = fault.related
            notes = [Note(f"'{related.name}' is defined here", related.location)] if related else []
            self.add(pattern_error(record, fault.message, fault.position, notes))
        except IselError as error:
            self.add(error)
        except AlreadyReported:
            pass
        else:
            return
        self.culprits.add(record)

    def add(self, error: IselError) -> None:
        self._errors.setdefault(str(error), error)

    def stop_if_any(self) -> None:
        if self._errors:
            errors = sorted(self._errors.values(), key=lambda error: (error.location or ())[:3])
            raise errors[0] if len(errors) == 1 else IselErrors(errors)


@contextmanager
def refusing_deep_nesting() -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise IselError("the target's definitions are nested too deeply") from None


def pattern_error(record: Record, message: str, position: int = -1, notes: Iterable[Note] = ()) -> IselError:
    """At the faulty parenthesis, unless that is in a class in another file: then at the def, with a note."""
    where, more = record.location, list(notes)
    if position >= 0:
        exact = record.locate(position)
        if exact.file == where.file:
            if exact.line != where.line and not record.anonymous:
                more.append(Note(f"'{record.name}' is defined here", where))
            elif exact.line < where.line:
                more.append(Note("the pattern is defined here", where))
            where = exact
        else:
            more.append(Note("that part of the pattern is written here", exact))
    more += [Note("instantiated here", place) for place in record.instantiations]
    return IselError(f"in {_title(record)}: {message}", where, more)


def _title(record: Record) -> str:
    if record.is_a("Instruction"):
        return f"the pattern of '{record.name}'"
    noun = "fragment" if record.is_a("PatFrags") else "pattern" if record.is_a("Pattern") else "the default of"
    return "a pattern" if record.anonymous and noun == "pattern" else f"{noun} '{record.name}'"


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
