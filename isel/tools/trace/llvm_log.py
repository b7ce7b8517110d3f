"""Writes the selector's events as LLVM's `-debug-only=isel` matcher log."""

from __future__ import annotations

from collections.abc import Callable

from isel.dag.dump.printer import format_node
from isel.select import events
from isel.support.valuetypes import to_dump
from isel.table.model import Table
from isel.table.steps import Op


class LlvmLog:
    """A listener. Select with `table.llvm_layout`, so that the offsets are LLVM's. `write` gets whole lines."""

    def __init__(self, table: Table, write: Callable[[str], object]) -> None:
        self._table = table
        self._write = write
        self._is_first_match = True  # LLVM builds its opcode index then, and does not log the jump
        self._morphs = False

    def __call__(self, event: events.Event) -> None:
        if text := self._text(event):
            self._write(text + "\n")

    def _text(self, event: events.Event) -> str:
        match event:
            case events.Skipped(step, _, _, next_offset):
                where = f"at index {step.offset}, continuing at {next_offset}"
                return f"  Skipped scope entry (due to false predicate) {where}"
            case events.Failed(step):
                return f"  Match failed at index {step.offset}"
            case events.Resumed(_, _, next_offset):
                return f"  Continuing at {next_offset}"
            case events.Switched():
                return self._switch(event)
            case events.NodeStarted(node):
                return f"\nISEL: Starting selection on root node: {format_node(node)}"
            case events.TableStarted(_, _, offset):
                is_first, self._is_first_match = self._is_first_match, False
                is_indexed = self._table.steps[0].op == Op.SWITCH_OPCODE and not is_first
                return "ISEL: Starting pattern match" + (f"\n  Initial Opcode index to {offset}" if is_indexed else "")
            case events.Assumed(step, _, _, unknown):
                return f"  Unknown at index {step.offset}: {unknown.reason}"
            case events.Emitted(node):
                return f"  Created node: {format_node(node)}"
            case events.Matched(_, step):
                self._morphs = step.op == Op.MORPH_NODE_TO
            case events.Selected(_, result, origin) if not origin.hook:
                return (f"  Morphed node: {format_node(result)}\n" if self._morphs else "") + "ISEL: Match complete!"
            case events.BlockStarted(dag):
                return f"===== Instruction selection begins: %bb.{dag.block_number or 0} '{dag.block}'"
            case events.BlockFinished():
                return "\n===== Instruction selection ends:"
        return ""

    def _switch(self, event: events.Switched) -> str:
        step, offset = event.step, event.offset
        if step.op == Op.SWITCH_TYPE:
            return f"  TypeSwitch[{to_dump(event.subject.type)}] from {step.offset} to {offset}"
        return f"  OpcodeSwitch from {step.offset} to {offset}"
