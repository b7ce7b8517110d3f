"""Holds a table against a log, to see whether its names for operations and types are right."""

from __future__ import annotations

from collections.abc import Iterable

from isel.dag.nodes import Dag
from isel.select import events
from isel.select.replay.block import BlockReplay
from isel.select.replay.decode import LogDecoder
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.table.model import Table
from isel.table.steps import Op

_BY_NAME = (Op.SWITCH_OPCODE, Op.SWITCH_TYPE, Op.CHECK_OPCODE)


def count_own_matches(table: Table, dags: Iterable[Dag], triple: str) -> tuple[int, int]:
    """In how many of LLVM's matches isel finds the same operations and types, and how many there are.

    Raises `ForeignLogError` if the log is not this table's at all.
    """
    selector, decoder = Selector(table, Settings(triple)), LogDecoder(table)
    matched: list[bool] = []
    agrees = True

    def listen(event: events.Event) -> None:
        nonlocal agrees
        if isinstance(event, events.NodeStarted):
            agrees = True
        elif isinstance(event, events.Replayed) and event.step.op in _BY_NAME:
            agrees = False
        elif isinstance(event, events.Matched):
            matched.append(agrees)

    for dump in filter(None, (dag.dump for dag in dags)):
        BlockReplay(dump, decoder.visits(dump), selector.checks, selector.vocabulary).run(listen)
    return sum(matched), len(matched)
