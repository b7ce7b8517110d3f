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
from isel.tools.trace.collect import NodeTrace
from isel.tools.trace.entries import Entry, entries

_SOURCE_LINES = 10


class TracePage:
    def __init__(self, table: Table, title: str, verbose: bool = False) -> None:
        self._table = table
        self._verbose = verbose
        self._data: dict[str, Any] = {"title": title, "table": table.name, "blocks": [], "patterns": {}}
        self._files: dict[str, list[str]] = {}

    def start_block(self, dag: Dag) -> None:
        """Call it before selection, which changes the DAG in place."""
        self._data["blocks"].append({"title": dag.title or "the block", "before": _graph(dag)})

    def finish_block(self, dag: Dag, traces: Sequence[NodeTrace]) -> None:
        origins = [node.origin for node in dag.live_nodes() if node.origin and node.origin.covered]
        self._data["blocks"][-1].update(
            after=_graph(dag),
            traces={trace.id: self._trace(trace) for trace in traces},
            foldedInto={id: origin.covered[0][0] for origin in origins for id, _ in origin.covered[1:]},
        )

    def html(self) -> str:
        assets = files("isel.render")
        page, style, script = (assets.joinpath(f"trace.{kind}").read_text("utf-8") for kind in ("html", "css", "js"))
        data = json.dumps(self._data, separators=(",", ":")).replace("<", "\\u003c")  # nothing can close the element
        return page.replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).replace("/*DATA*/", data)

    def _trace(self, trace: NodeTrace) -> dict[str, Any]:
        shown = [self._entry(entry) for entry in entries(self._table, trace, self._verbose)]
        return {"line": trace.line, "failed": bool(trace.failure), "entries": shown}

    def _entry(self, entry: Entry) -> dict[str, Any]:
        if entry.pattern is not None and entry.pattern not in self._data["patterns"]:
            self._data["patterns"][entry.pattern] = self._source(entry.pattern)
        return {field: value for field, value in entry._asdict().items() if value or value == 0}

    def _source(self, pattern: int) -> str:
        """The `def` and the `defm`s that led to it. Where the files are not at hand, the pattern as compiled."""
        info = self._table.patterns[pattern]
        quoted = [self._statement(file, line) for file, line in (info.place, *info.instantiated_at)]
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


def _graph(dag: Dag) -> list[dict[str, Any]]:
    nodes = drawn_nodes(dag)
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
