"""A trace as one self-contained page. All text goes into the page as JSON, and its script shows it as text."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from importlib.resources import files
from typing import Any

from isel.dag.dump.printer import format_node
from isel.dag.graphviz import drawn_nodes
from isel.dag.layout import layout
from isel.dag.nodes import Dag, Node, is_chain
from isel.support.diagnostics import IselError
from isel.support.source import read_text
from isel.support.valuetypes import GLUE, to_dump
from isel.table.bundled import path_of_place
from isel.table.model import Table
from isel.table.pattern_text import describe
from isel.tools.trace.answers import Answer, answer_entries
from isel.tools.trace.entries import Entry, entries
from isel.tools.trace.listing import Listed, TracedBlock, origin_key, rows_by_origin
from isel.tools.trace.program import Program

_SOURCE_LINES = 10


class TracePage:
    def __init__(self, table: Table, program: Program, verbose: bool = False) -> None:
        self._table = table
        self._program = program
        self._verbose = verbose
        self._data: dict[str, Any] = {"title": program.input.name, "table": table.name}
        self._data |= {"blocks": [], "listings": [], "sources": {}, "patterns": {}}
        self._before: dict[Dag, list[dict[str, Any]]] = {}
        self._listing: Sequence[Listed] | None = None  # of the function at hand
        self._rows: dict[int, list[int]] = {}  # of that listing, by the identity of their origin
        self._files: dict[str, list[str]] = {}

    def start_block(self, dag: Dag) -> None:
        """Call it before selection, which changes the DAG in place."""
        self._before[dag] = self._graph(dag)

    def finish_block(self, block: TracedBlock) -> None:
        dag, answers, listing = block
        if listing is not self._listing:
            self._listing, self._rows = listing, rows_by_origin(listing)
            self._data["listings"].append([line.text for line in listing])
        origins = [node.origin for node in dag.live_nodes() if node.origin and node.origin.covered]
        self._data["blocks"].append(
            {
                "title": dag.title or "the block",
                "before": self._before.pop(dag),
                "after": self._graph(dag),
                "listing": len(self._data["listings"]) - 1,
                "traces": {answer.trace.id: self._trace(answer) for answer in answers},
                "foldedInto": {id: origin.covered[0][0] for origin in origins for id, _ in origin.covered[1:]},
            }
        )

    def html(self) -> str:
        assets = files("isel.render")
        page, style, script = (assets.joinpath(f"trace.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
        data = json.dumps(self._data, separators=(",", ":")).replace("<", "\\u003c")  # nothing can close the element
        return page.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DATA*/", data)

    def _trace(self, answer: Answer) -> dict[str, Any]:
        trace = answer.trace
        attempts = entries(self._table, trace, self._verbose) if trace.attempts and not trace.failure else ()
        return {
            "line": trace.line.removesuffix(f", {trace.source}"),
            "failed": bool(trace.failure),
            "source": trace.source,
            "rows": self._rows.get(origin_key(trace.origin), []),
            "entries": list(map(self._entry, answer_entries(self._table, answer))),
            "attempts": list(map(self._entry, attempts)),
        }

    def _graph(self, dag: Dag) -> list[dict[str, Any]]:
        nodes = drawn_nodes(dag)
        return [drawn | self._place(node) for node, drawn in zip(nodes, _drawn(nodes), strict=True)]

    def _place(self, node: Node) -> dict[str, Any]:
        if (place := self._program.place_of(node.source)) is None:
            return {}
        self._data["sources"].setdefault(place.file, self._program.lines(place.file))
        return {"file": place.file, "at": place.line}

    def _entry(self, entry: Entry) -> dict[str, Any]:
        if entry.pattern is not None and entry.pattern not in self._data["patterns"]:
            self._data["patterns"][entry.pattern] = self._source(entry.pattern)
        return {field: value for field, value in entry._asdict().items() if value or value == 0}

    def _source(self, pattern: int) -> str:
        """The line that defines it, then its helpers. Where the files are not at hand, the pattern as compiled."""
        info = self._table.patterns[pattern]
        quoted = [self._statement(file, line) for file, line in reversed((info.place, *info.instantiated_at))]
        return "\n\n".join(filter(None, quoted)) or str(describe(self._table, pattern))

    def _statement(self, file: str, line: int) -> str:
        if file not in self._files:
            self._files[file] = []
            path = path_of_place(file)
            if path.endswith(".td") and os.path.isfile(path):  # a table from elsewhere must not make us quote any file
                with suppress(IselError):
                    self._files[file] = read_text(path).split("\n")
        lines = self._files[file][max(line - 1, 0) : line - 1 + _SOURCE_LINES]
        count = next((index + 1 for index, text in enumerate(lines) if text.rstrip().endswith((";", "}"))), len(lines))
        return "\n".join([f"// {os.path.basename(file)}:{line}", *lines[:count]]) if lines else ""


def _drawn(nodes: Sequence[Node]) -> list[dict[str, Any]]:
    numbers, places = {node: number for number, node in enumerate(nodes)}, layout(nodes)

    def edges(node: Node) -> list[tuple[int, str]]:
        inner = (operand for operand in node.operands if operand.node in numbers)
        return [(numbers[value.node], "glue" if value.type == GLUE else "chain" * is_chain(value)) for value in inner]

    return [
        {
            "id": node.id,
            "name": node.name,
            "types": ",".join(map(to_dump, node.types)),
            "line": format_node(node),
            "leaves": [operand.node.id or operand.label for operand in node.operands if operand.node not in numbers],
            "from": node.origin.covered[0][0] if node.origin and node.origin.covered else node.id,
            "machine": node.is_machine,
            "column": round(places[node][0], 2),
            "row": places[node][1],
            "edges": edges(node),
        }
        for node in nodes
    ]
