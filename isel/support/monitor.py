"""How a long run tells where it is."""

from __future__ import annotations

from typing import Final, Protocol


class Monitor(Protocol):
    def phase(self, description: str) -> None:
        """A phase starts, and so the one before it ends."""

    def update(self, done: int, total: int | None = None) -> None:
        """Progress within the phase."""


class Silent:
    def phase(self, description: str) -> None:
        pass

    def update(self, done: int, total: int | None = None) -> None:
        pass


SILENT: Final[Monitor] = Silent()
