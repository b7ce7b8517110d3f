"""Shares the blocks of a large log among processes, for `--emit dag`.

Every process scans the whole file, which is cheap, cuts it into the same batches of whole functions, and selects its
share. A worker hands back text only for a batch in which nothing happened: no error, no failure and no new note. The
parent selects any other batch itself, so output, messages and exit status are those of a run without workers.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, NoReturn

from isel.dag.dump.linker import link
from isel.dag.dump.reader import dumps_in
from isel.dag.dump.text import DumpText
from isel.dag.nodes import Dag, names_in
from isel.select.selector import Selection, Selector
from isel.support.diagnostics import IselError
from isel.support.source import read_chunks

BYTES_PER_PROCESS = 1 << 20  # with less to do, a process costs more than it saves
_MAX_PROCESSES = 8
_BATCH_SIZE = 1 << 17
_MAX_BATCH_SIZE = 1 << 23
_PIPE_SIZE = 1 << 20
_LENGTH_BYTES = 8


def process_count(path: str, wanted: int | None = None) -> int:
    """How many processes suit the file. Each opens it again, so it cannot be a pipe."""
    if not hasattr(os, "fork") or path == "-" or not os.path.isfile(path):
        return 1
    cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return wanted or max(1, min(cpus, _MAX_PROCESSES, os.path.getsize(path) // BYTES_PER_PROCESS))


def share_out(
    path: str, dags: Iterator[Dag], selector: Selector, render: Callable[[Selection], str], processes: int
) -> Iterator[Dag | str]:
    """In the file's order, each DAG that the caller is to select with `selector`, or text that a worker rendered.

    `dags` is the caller's own reading of the file. Only its first is taken, unless there is nothing to share.
    """
    first = next(dags)
    if processes == 1 or not first.stage:  # a list without headers is one block, and sharing would scan it again
        yield first
        yield from dags
        return
    workers: list[tuple[int, IO[bytes]]] = []
    pointer_type = ""
    try:
        for index, (batch, is_whole) in enumerate(_batches(path)):
            if index == 1 and is_whole:  # the workers inherit the caches that the first batch has filled
                pointer_type = selector.context.pointer_type
                with suppress(OSError):
                    for share in range(1, processes):
                        workers.append(_start(path, selector, render, share, processes))
            if not is_whole or selector.context.pointer_type != pointer_type:
                _stop(workers)  # they lack something that earlier blocks have shown
            share = index % processes
            text = _receive(workers[share - 1][1]) if 0 < share <= len(workers) else ""
            if index == 0:
                yield first
                del batch[:1]
            yield from [text] if text else map(link, batch)
    finally:
        _stop(workers)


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


def _start(
    path: str, selector: Selector, render: Callable[[Selection], str], share: int, processes: int
) -> tuple[int, IO[bytes]]:
    import fcntl

    reading, writing = os.pipe()
    with suppress(OSError, AttributeError):  # a larger pipe lets the worker run ahead
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, _PIPE_SIZE)
    process = os.fork()
    if not process:
        os.close(reading)
        _work(path, selector, render, share, processes, writing)
    os.close(writing)
    return process, open(reading, "rb")


def _work(
    path: str, selector: Selector, render: Callable[[Selection], str], share: int, processes: int, descriptor: int
) -> NoReturn:
    """Whatever goes wrong here, the parent finds the pipe closed, and meets the same fault itself."""
    context = selector.context
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        with open(descriptor, "wb") as pipe:
            for index, (batch, _) in enumerate(_batches(path)):
                if index % processes == share:
                    before = len(context.reporter.messages), context.pointer_type
                    text = _rendered(batch, selector, render)
                    data = text.encode() if before == (len(context.reporter.messages), context.pointer_type) else b""
                    pipe.write(len(data).to_bytes(_LENGTH_BYTES) + data)
                    pipe.flush()
    finally:
        os._exit(0)


def _rendered(batch: list[DumpText], selector: Selector, render: Callable[[Selection], str]) -> str:
    texts = []
    for dump in batch:
        selection = selector.select(link(dump))
        if selection.failures:
            return ""
        texts.append(render(selection))
        selection.dag.discard()
    return "".join(texts)


def _receive(pipe: IO[bytes]) -> str:
    length = int.from_bytes(pipe.read(_LENGTH_BYTES))
    data = pipe.read(length)
    return data.decode() if len(data) == length else ""


def _stop(workers: list[tuple[int, IO[bytes]]]) -> None:
    while workers:
        import signal

        process, pipe = workers.pop()
        pipe.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
