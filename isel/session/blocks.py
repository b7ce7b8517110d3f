"""Picks blocks out of a log: by stage, by function and by `--block`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain

from isel.dag.dump.reader import STAGES, dags_in
from isel.dag.nodes import Dag
from isel.support.diagnostics import IselError, Location, did_you_mean

BEFORE_SELECTION = STAGES[-2]
_MAX_NAMES_REMEMBERED = 2000


def dags_at(stage: str, chunks: Iterable[str], name: str, may_be_absent: bool = False) -> Iterator[Dag]:
    """The dumps of one stage. With `may_be_absent`, a text without any gives none, in place of an error."""
    if may_be_absent:
        chunks, marker = iter(chunks), f"{stage} selection DAG:"
        previous = ""
        for chunk in chunks:
            if marker in chunk:
                chunks = chain([previous, chunk], chunks)
                break
            previous = chunk if not stage else ""
        else:
            return
    yield from dags_in(chunks, name, stage)


def of_function(dags: Iterable[Dag], wanted: str, name: str) -> Iterator[Dag]:
    others: set[str] = set()
    is_found = False
    for dag in dags:
        if dag.function == wanted:
            is_found = True
            yield dag
        elif len(others) < _MAX_NAMES_REMEMBERED:
            others.add(dag.function)
    if not is_found:
        raise IselError(f"there is no function '{wanted}'{did_you_mean(wanted, others)}", Location(name))


def is_chosen_block(wanted: str, title: str, name: str) -> bool:
    """`entry`, `3`, `bb.3` and `%bb.3` all name the block of that title and IR name. Nothing names every block."""
    label = title.partition(" ")[0].removeprefix("%")
    return wanted.lstrip("%") in ("", name, label, label.removeprefix("bb."))
