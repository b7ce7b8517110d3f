"""Size and work of the compact encoding against LLVM's layout, on the same table and the same nodes.

    python -m tests.bench.encoding TABLE [--intrinsics FILE] FOLDER...

A FOLDER holds NAME.log, NAME.json and NAME.ll for each case. Every item that runs counts as one: the root switch, each
scope, each skipped check, each step that builds the result, and each jump of the compact encoding.
"""

import argparse
import json
from pathlib import Path

from isel.dag.dump.printer import format_dag
from isel.dag.dump.reader import read_dags
from isel.formats.load import load_table
from isel.ir.module import read_ir
from isel.select import events
from isel.select.selector import Selector
from isel.select.settings import Settings
from isel.table.model import COMPACT
from isel.table.steps import NOWHERE
from isel.targets.registry import hooks_for


class ItemCounter:
    """A listener. Between two events the interpreter runs in a line, so the items are those on that line."""

    def __init__(self, table):
        self.table = table
        self.matches = self.items = 0
        self._positions = set()
        self._line = NOWHERE

    def __call__(self, event):
        match event:
            case events.TableStarted():
                self.matches += 1
                self._positions = set()
                self._count(0)
                self._line = event.position
            case events.Entered() | events.Switched():
                self._run_to(NOWHERE)
                self._line = event.position
            case events.Skipped():
                self._run_to(NOWHERE)
                self._count(event.position)
            case events.Failed() | events.Matched():
                self._run_to(event.position)

    def _run_to(self, last):
        position, self._line = self._line, NOWHERE
        while position != NOWHERE:
            self._count(position)
            position = NOWHERE if position == last else self.table.steps[position].next

    def _count(self, position):
        if position not in self._positions:
            self._positions.add(position)
            self.items += 1 + (self.table.encoding == COMPACT and self.table.steps.is_after_jump(position))


def select_all(table, logs):
    """The counter, and the selected DAGs."""
    counter, selected = ItemCounter(table), []
    for log in logs:
        case = json.loads(log.with_suffix(".json").read_text())
        options = dict(option.lstrip("-").partition("=")[::2] for option in case["options"])
        ir = read_ir(log.with_suffix(".ll"))
        settings = Settings(case["triple"], case["cpu"], case["features"], case["opt"], options, ir=ir)
        selector = Selector(table, settings, hooks_for(table))
        selected += [format_dag(selector.select(dag, counter).dag) for dag in read_dags(log)]
    return counter, selected


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table")
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--intrinsics")
    arguments = parser.parse_intermixed_args()
    table = load_table(arguments.table, intrinsics=arguments.intrinsics, encoding=COMPACT)
    layout = table.llvm_layout
    print(f"bytes: {table.size:,} against {layout.size:,}, ratio {table.size / layout.size:.3f}")
    for folder in arguments.folders:
        logs = sorted(folder.glob("*.log"))
        (ours, selected), (theirs, expected) = select_all(table, logs), select_all(layout, logs)
        if selected != expected or ours.matches != theirs.matches:
            raise SystemExit(f"{folder.name}: the encodings select differently")
        print(
            f"{folder.name}: {ours.matches:,} matches, {ours.items / ours.matches:.1f} items each "
            f"against {theirs.items / theirs.matches:.1f}, ratio {ours.items / theirs.items:.3f}"
        )


if __name__ == "__main__":
    main()
