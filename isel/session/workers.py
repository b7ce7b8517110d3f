"""Shares the blocks of a large log among processes, for `--emit dag`.

The parent cuts the file into batches of whole functions. In each round it keeps one, and sends one to each worker. A
worker hands back text only for a batch in which nothing happened: no error, no failure and no new note. The parent
selects any other batch itself, so output, messages and exit status are those of a run without workers.
"""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, suppress
from itertools import chain
from typing import TYPE_CHECKING

from isel.dag.dump.evidence import dag_of
from isel.dag.dump.reader import dumps_in
from isel.dag.dump.text import DumpText
from isel.dag.nodes import Dag, names_in
from isel.select.selector import Selection, Selector
from isel.support.diagnostics import IselError
from isel.support.source import read_chunks
from isel.support.tuples import NamedTuple

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

BYTES_PER_PROCESS = 1 << 20  # with less to do, a process costs more than it saves
_MAX_PROCESSES = 8
_BATCH_SIZE = 1 << 17
_MAX_BATCH_SIZE = 1 << 23


class _Worker(NamedTuple):
    process: BaseProcess
    pipe: Connection


def process_count(path: str) -> int:
    """How many processes suit the file."""
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(cpus, _MAX_PROCESSES, os.path.getsize(path) // BYTES_PER_PROCESS))


def share_out(
    path: str, dags: Iterator[Dag], selector: Selector, render: Callable[[Selection], str], processes: int
) -> Iterator[Dag | str]:
    """In the file's order, each DAG that the caller is to select with `selector`, or text that a worker rendered.

    `dags` is the caller's own reading of the file. Only its first is taken, unless there is nothing to share.
    """
    first = next(dags)
    # Workers inherit the selector, so they must be forked. A list without headers is one block, with nothing to share.
    if processes == 1 or not hasattr(os, "fork") or not first.stage:
        yield first
        yield from dags
        return
    workers: list[_Worker] = []
    inherited = None
    try:
        for index, (own, *others) in enumerate(_rounds(path, processes)):
            if index == 1 and others:  # the workers inherit the caches that the first batch has filled
                inherited = _learned(selector)
                with suppress(OSError):
                    for _ in others:
                        workers.append(_start(selector, render))
            for worker, batch in zip(workers, others, strict=False):
                with suppress(OSError):
                    worker.pipe.send(batch)
            yield from chain([first], map(dag_of, own[1:])) if index == 0 else map(dag_of, own)
            for number, batch in enumerate(others):
                if _learned(selector) != inherited:
                    _stop(workers)
                text = _receive(workers[number]) if number < len(workers) else ""
                yield from [text] if text else map(dag_of, batch)
    finally:
        _stop(workers)


def _learned(selector: Selector) -> object:
    """What earlier blocks have shown, and later ones go by."""
    return selector.context.pointer_type, selector.context.is_input_newer


def _rounds(path: str, size: int) -> Iterator[list[list[DumpText]]]:
    """The first batch stands alone, as does every one from the first that is not whole."""
    batches: list[list[DumpText]] = []
    for index, (batch, is_whole) in enumerate(_batches(path)):
        if batches and not is_whole:
            yield batches
            batches = []
        batches.append(batch)
        if len(batches) == size or index == 0 or not is_whole:
            yield batches
            batches = []
    if batches:
        yield batches


def _batches(path: str) -> Iterator[tuple[list[DumpText], bool]]:
    """Hooks may carry facts from block to block of a function. The flag is false for a batch that had to split one."""
    batch: list[DumpText] = []
    size, is_whole = 0, True
    try:
        for dump in dumps_in(read_chunks(path), path):
            if size >= _BATCH_SIZE:
                is_boundary = names_in(dump.title)[0] != names_in(batch[-1].title)[0]
                if is_boundary or size >= _MAX_BATCH_SIZE or not is_whole:
                    is_whole &= is_boundary
                    yield batch, is_whole
                    batch, size = [], 0
            batch.append(dump)
            size += sum(len(text) for _, text in dump.runs) + 100 * len(dump.visits)
    except IselError:
        yield batch, False  # the blocks before the fault come first
        raise
    yield batch, is_whole


def _start(selector: Selector, render: Callable[[Selection], str]) -> _Worker:
    import multiprocessing

    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe()

    def work() -> None:
        ours.close()
        # After any fault or note here, the parent selects the batch itself, and reports it.
        with suppress(BaseException), redirect_stderr(io.StringIO()):
            while True:
                theirs.send_bytes(_rendered(theirs.recv(), selector, render).encode())

    process = forking.Process(target=work, daemon=True)
    with theirs:
        process.start()
    return _Worker(process, ours)


def _rendered(batch: list[DumpText], selector: Selector, render: Callable[[Selection], str]) -> str:
    """Nothing, if anything happened that the parent must see for itself."""
    messages, texts = selector.context.reporter.messages, []
    before = len(messages), _learned(selector)
    for dump in batch:
        selection = selector.select(dag_of(dump))
        if selection.failures:
            return ""
        texts.append(render(selection))
        selection.dag.discard()
    return "".join(texts) if before == (len(messages), _learned(selector)) else ""


def _receive(worker: _Worker) -> str:
    try:
        return worker.pipe.recv_bytes().decode()
    except (EOFError, OSError):
        return ""


def _stop(workers: list[_Worker]) -> None:
    while workers:
        process, pipe = workers.pop()
        pipe.close()
        process.kill()
        process.join()
