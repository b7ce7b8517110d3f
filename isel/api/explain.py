"""`isel explain`: the cause and the fix of a failure, or LLVM's matcher log decoded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from isel.api.observer import Observer
from isel.dag.nodes import names_in
from isel.session.blocks import is_chosen_block
from isel.session.input import Input
from isel.session.request import Request
from isel.support.diagnostics import IselError, Location
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.tools.explain.explanation import Explanation
from isel.tools.explain.input import Explainer

if TYPE_CHECKING:
    from isel.select.replay.decode import LoggedMatch


class DecodedLog(NamedTuple):
    table: Table
    matches: Iterator[LoggedMatch]  # streamed, as a log may be of any size


class Explained(NamedTuple):
    failures: Sequence[Explanation]
    log: DecodedLog | None  # where the input holds a matcher log that the table can decode

    def document(self) -> dict[str, Any]:
        return {"failures": [failure.document() for failure in self.failures]}


def explain(source: Input, request: Request, observer: Observer, block: str = "", node: str = "") -> Explained:
    """`block` and `node` narrow a matcher log. An input with nothing to explain raises `NoFailureError`."""
    explainer = Explainer(source, request, observer.reporter)
    if explainer.has_log and request.table is not None:
        matches = _chosen_matches(explainer, request.function, block, node)
        return Explained(explainer.explanations, DecodedLog(request.table, matches))
    if node:
        raise IselError("--node needs --want, or a matcher log with its table; `isel trace` shows a node's selection")
    return Explained(explainer.explanations, None)


def _chosen_matches(explainer: Explainer, function: str, block: str, node: str) -> Iterator[LoggedMatch]:
    """After a failure, only the match that was lost, unless others are asked for."""
    is_filtered = node or function or block
    is_lost_only = explainer.explanations and not is_filtered
    matches: Iterable[LoggedMatch] = filter(None, [explainer.lost_match]) if is_lost_only else explainer.matches()
    is_found = False
    for match in matches:
        in_function, in_block = names_in(match.title)
        is_node = not node or match.root.startswith(f"{node}:")
        if is_node and function in ("", in_function) and is_chosen_block(block, match.title, in_block):
            is_found = True
            yield match
    if is_filtered and not is_found:
        raise IselError("the log does not show the table running on such a node", Location(explainer.name))
