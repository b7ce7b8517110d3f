"""How a command tells its caller, while it runs, what is not part of its result."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from isel.support.diagnostics import Location, Reporter
from isel.support.monitor import SILENT, Monitor
from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from isel.llvm.run import Stop
    from isel.select.selector import Selection


class Unselected(NamedTuple):
    """A block that did not select, or a place where LLVM aborted."""

    messages: Sequence[str]  # one for each node
    location: Location | None
    can_be_explained: bool = False  # a true "Cannot select", and not only something that isel could not decide


class Observer:
    """Notes and warnings go to `reporter`, progress to `monitor`, and each failure to `on_failure`."""

    def __init__(
        self, reporter: Reporter, on_failure: Callable[[Unselected], object], monitor: Monitor = SILENT
    ) -> None:
        self.reporter = reporter
        self.monitor = monitor
        self.has_failed = False
        self._on_failure = on_failure
        self._has_failed_block = False  # in the input that is being read

    def selected(self, selection: Selection) -> bool:
        """Whether the whole block was. Its failures are passed on."""
        if not selection.failures:
            return True
        from isel.select.selector import failure_message

        dag, failures = selection.dag, selection.failures
        is_sure = any(failure.is_sure for failure in failures)
        self.has_failed = True
        self._has_failed_block |= is_sure
        self._on_failure(Unselected([failure_message(failure, dag) for failure in failures], dag.location, is_sure))
        return False

    def each_of(self, selections: Iterable[Selection]) -> Iterator[Selection]:
        for selection in selections:
            self.selected(selection)
            yield selection

    def finished(self, name: str, stops: Sequence[Stop]) -> None:
        """An input has ended. Pass on where LLVM aborted, unless it is a failure to select that isel has met too."""
        for stop in stops:
            self.has_failed = True
            if not (stop.cannot_select and self._has_failed_block):
                self._on_failure(Unselected([str(stop)], Location(name)))
        self._has_failed_block = False
