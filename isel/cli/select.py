"""`isel select`: choose instructions for each block of the input."""

from __future__ import annotations

import argparse
import gc
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from isel.cli import options
from isel.cli.failures import report_selection, report_stops
from isel.cli.main import OBJECTS_BETWEEN_COLLECTIONS
from isel.dag.nodes import Dag
from isel.render.progress import Progress
from isel.select.selector import Selection
from isel.session import output, workers
from isel.session.session import Session, open_input

_Block = TypeVar("_Block")


class _Stopped(Exception):
    """A block did not select. It unwinds the printers, so that they never finish a function that is incomplete."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", help=options.INPUT_HELP)
    parser.add_argument("--emit", choices=output.FORMATS, help="what to print (default: ptx)")
    parser.add_argument("--keep-going", action="store_true", help="go on to the other blocks after a failure")
    parser.add_argument("--function", default="", metavar="F", help="only this function")
    parser.add_argument("--check", action="store_true", help="compare with what LLVM selects; needs IR or a whole log")
    parser.add_argument(
        "--jobs", type=int, choices=range(1, 65), metavar="N", help="processes for --emit dag (default: by file size)"
    )
    options.add_table_options(parser)
    options.add_subtarget_options(parser)


def run(arguments: argparse.Namespace) -> int:
    reporter = options.make_reporter()
    arguments.keep_going |= arguments.check
    request = options.request_from(arguments, reporter)
    session = Session(open_input(arguments.input), request, reporter, with_answers=arguments.check)
    if arguments.check:
        return _check(session, arguments.emit)
    failed: list[bool] = []

    def noted(selection: Selection) -> Selection:
        if selection.failures:
            failed.append(True)
            report_selection(session, selection)
            if not arguments.keep_going:
                raise _Stopped
        return selection

    with suppress(_Stopped):
        if arguments.emit == "dag":
            _print_dumps(session, arguments, noted, has_own_hooks=request.hooks is not None)
        else:
            _print(session, map(noted, _select(session)), arguments.emit)
    return int(report_stops(session, bool(failed)) or bool(failed))


def _select(session: Session) -> Iterator[Selection]:
    return map(session.selector().select, _with_progress(session.dags))


def _with_progress(blocks: Iterable[_Block]) -> Iterator[_Block]:
    with Progress("selecting blocks", enabled=not sys.stdout.isatty()) as progress:
        count = 0
        for block in blocks:
            progress.update(count)
            count += block.count(" nodes:\n") if isinstance(block, str) else 1
            yield block


def _print_dumps(
    session: Session, arguments: argparse.Namespace, noted: Callable[[Selection], Selection], has_own_hooks: bool
) -> None:
    """Blocks are printed one by one here, so they need no origins, are freed at once, and can be shared out."""
    gc.set_threshold(10 * OBJECTS_BETWEEN_COLLECTIONS)  # discarded blocks leave no cycles to collect
    selector = session.selector(keep_origins=False)
    blocks: Iterable[Dag | str] = session.dags
    # A user's hooks, and the check of intrinsic numbers in a table without names, carry state from block to block.
    has_state = has_own_hooks or (session.table.imported and not session.table.intrinsic_numbers)
    if not (has_state or session.compilation or arguments.function):
        processes = workers.process_count(arguments.input, arguments.jobs)
        blocks = workers.share_out(arguments.input, session.dags, selector, output.dump_text, processes)
    for block in _with_progress(blocks):
        if isinstance(block, str):
            sys.stdout.write(block)
        else:
            sys.stdout.write(output.dump_text(noted(selector.select(block))))
            block.discard()


def _print(session: Session, selections: Iterable[Selection], emit: str | None) -> None:
    if emit is None and sys.stdout.isatty():
        from isel.render.listing import print_listing

        print_listing(output.assembly_lines(session, selections))
    else:
        sys.stdout.writelines(output.text(session, selections, emit or "asm"))


def _check(session: Session, emit: str | None) -> int:
    """The report is the result, unless `--emit` asks for another."""
    from isel.tools.check.check import Checker

    checker = Checker(session, lambda line: print(line, file=sys.stderr if emit else sys.stdout))
    selections = map(checker.check, _select(session))
    if emit:
        _print(session, selections, emit)
    for _ in selections:
        pass
    return int(not checker.finish())
