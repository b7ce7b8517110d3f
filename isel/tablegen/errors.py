"""Errors in a TableGen file, before they have a file and line. A position is the number of a token."""

from __future__ import annotations


class TableGenError(Exception):
    """Code that finds an error often does not know where it is; a caller that does adds that with `at`."""

    def __init__(self, message: str, position: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.position = position
        self.notes: list[tuple[str, int]] = []

    def at(self, position: int) -> TableGenError:
        """Give it a position, unless it has a closer one already."""
        if self.position is None:
            self.position = position
        return self

    def with_note(self, text: str, position: int) -> TableGenError:
        self.notes.append((text, position))
        return self


class VocabularyError(TableGenError):
    """The file counts on a name, a field or an argument that is not there. Other headers may have it."""


class UnknownNameError(VocabularyError):
    """Most often a typo, after which the rest of the file still makes sense."""


class LimitError(TableGenError):
    """The whole file asks for too much, so there is no going on."""
