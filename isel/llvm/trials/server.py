"""Runs an engine's worker many times for the price of one start. Loading LLVM takes 0.4 s, and a forked run 15 ms.

Each line of standard input is `[arguments, module]` as JSON, and is answered by a line `[status, output, errors]`.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
from collections.abc import Callable
from typing import IO

from isel.llvm.engines import TRITON

_MOST_SECONDS = 300  # of processor time: LLVM can loop for ever on a subtarget that makes no sense


def _run(worker: Callable[[], None], arguments: list[str], streams: list[IO[bytes]]) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    signal.setitimer(signal.ITIMER_VIRTUAL, min(_MOST_SECONDS, 2 + os.fstat(streams[0].fileno()).st_size / 1000))
    for descriptor, stream in enumerate(streams):
        os.dup2(stream.fileno(), descriptor)
    with open(0, encoding="utf-8", closefd=False) as sys.stdin:
        sys.argv[1:] = arguments
        worker()


def _loaded(engine: str) -> Callable[[], None]:
    if engine == TRITON:
        from isel.llvm import triton_worker

        triton_worker.binding()
        return triton_worker.main
    from llvmlite import binding as llvm

    from isel.llvm import worker

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    return worker.main


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    worker, forking = _loaded(sys.argv[1]), multiprocessing.get_context("fork")
    for line in sys.stdin.buffer:
        arguments, text = json.loads(line)
        with tempfile.TemporaryFile() as module, tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            module.write(text.encode())
            module.seek(0)
            process = forking.Process(target=_run, args=(worker, arguments, [module, output, errors]))
            process.start()
            process.join()
            output.seek(0)
            errors.seek(0)
            texts = (stream.read().decode(errors="replace") for stream in (output, errors))
            print(json.dumps([process.exitcode, *texts]), flush=True)


if __name__ == "__main__":
    main()
