"""`isel select`: choose instructions for each block of the input."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from isel.api.observer import Observer
from isel.dag.nodes import Dag
from isel.select.selector import Selection
from isel.session import output, workers
from isel.session.input import Input
from isel.session.request import Request
from isel.session.session import Session

if TYPE_CHECKING:
    from isel.machine.model import Line

_Piece = TypeVar("_Piece")


def select(
    source: Input, request: Request, observer: Observer, check: Callable[[str], object] | None = None
) -> Selecting:
    """With `check`, each block is held against what LLVM selects, and `check` gets the lines of the report."""
    request = request._replace(keep_going=request.keep_going or check is not None)
    return Selecting(source, request, observer, check)


class Selecting:
    """The result in one of its forms. Blocks are selected as it is read, so it can be read once."""

    def __init__(
        self, source: Input, request: Request, observer: Observer, check: Callable[[str], object] | None
    ) -> None:
        # A function that fails costs only itself, so LLVM always goes on to the others.
        going_on = request._replace(keep_going=True)
        self._session = Session(source, going_on, observer.reporter, check is not None, observer.monitor)
        self.table = self._session.table
        self._path = source.path
        self._request = request
        self._observer = observer
        self._checker = None
        if check is not None:
            from isel.tools.check.check import Checker

            self._checker = Checker(self._session, check)

    def text(self, emit: str, jobs: int | None = 1) -> Iterator[str]:
        """`jobs` is how many processes may share a large file, for the format `dag`. None goes by its size."""
        if emit == "dag" and self._checker is None:
            return self._to_the_end(lambda: self._dumps(jobs))
        return self._to_the_end(lambda: output.text(self._session, self._request, self._selections(), emit))

    def assembly(self) -> Iterator[Line]:
        """The lines of the format `asm`, each with the instruction that it prints."""
        return self._to_the_end(lambda: output.assembly_lines(self._session, self._request, self._selections()))

    def run(self) -> None:
        """Only for what the observer and `check` are told."""
        for _ in self._to_the_end(self._selections):
            pass

    def _selections(self) -> Iterator[Selection]:
        selections = map(self._session.selector().select, self._counted(self._session.dags))
        return map(self._checker.check if self._checker else self._observed, selections)

    def _observed(self, selection: Selection) -> Selection:
        self._observer.selected(selection)
        return selection

    def _to_the_end(self, pieces: Callable[[], Iterable[_Piece]]) -> Iterator[_Piece]:
        yield from pieces()
        if self._checker is None:
            self._observer.finished(self._session.name, self._session.stops)
        elif not self._checker.finish():
            self._observer.has_failed = True

    def _counted(self, blocks: Iterable[_Piece]) -> Iterator[_Piece]:
        count = 0
        for block in blocks:
            self._observer.monitor.update(count)
            count += block.count(" nodes:\n") if isinstance(block, str) else 1
            yield block

    def _dumps(self, jobs: int | None) -> Iterator[str]:
        """Blocks are printed one by one here, so they need no origins, are freed at once, and can be shared out."""
        session, request = self._session, self._request
        selector = session.selector(keep_origins=False)
        blocks: Iterable[Dag | str] = session.dags
        # A user's hooks, and the check of intrinsic numbers in a table without names, carry state from block to block.
        has_state = request.hooks is not None or (session.table.imported and not session.table.intrinsic_numbers)
        if self._path and not (has_state or session.compilation or request.function):
            processes = jobs or workers.process_count(self._path)
            blocks = workers.share_out(self._path, session.dags, selector, output.dump_text, processes)
        for block in self._counted(blocks):
            if isinstance(block, str):
                yield block
            else:
                selection = self._observed(selector.select(block))
                if request.keep_going or not selection.failures:
                    yield output.dump_text(selection)
                block.discard()
