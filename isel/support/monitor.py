"""How a long run tells where it is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Final, Protocol, TypeVar

_Job = TypeVar("_Job")
_JOBS_PER_UPDATE = 512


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


def counted(jobs: Sequence[_Job], monitor: Monitor) -> Iterator[_Job]:
    """The jobs one by one, while the monitor hears how many are done."""
    for done, job in enumerate(jobs):
        if done % _JOBS_PER_UPDATE == 0:
            monitor.update(done, len(jobs))
        yield job
