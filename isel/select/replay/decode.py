"""Follows LLVM's own matcher log through the table that it came from.

Every line must be one that this table could have produced at that point; otherwise the table is refused. A log that
is cut at either end is followed from its first offset on.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Final

from isel.dag.dump.syntax import Head, NodeSyntaxError, parse_leaf, parse_line
from isel.dag.dump.text import DumpText, without_addresses
from isel.dag.opcodes import folded, symbol_for
from isel.support.diagnostics import IselError, Location, Note
from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.steps import FAST_CHECKS, FINISHING, NOWHERE, Op, Role, Step

SKIPPED: Final = "skipped"
FAILED: Final = "failed"
SWITCHED: Final = "switched"

_MOST_NODES_KEPT = 200_000
_NAME = r"\w+: ([a-zA-Z]\w{0,20}(?:,[a-zA-Z]\w{0,20})*) = ([\w:.]+)"
_TURN = "ISEL: Starting selection on root node: "
_NUMBER = r"(\d{1,12})"
_LINE = (
    rf"Match failed at index {_NUMBER}|Continuing at {_NUMBER}"
    rf"|Skipped scope entry \(due to false predicate\) at index {_NUMBER}, continuing at {_NUMBER}"
    rf"|(OpcodeSwitch|TypeSwitch)(?:\[[^\]\n]{{0,40}}\])? from {_NUMBER} to {_NUMBER}|Initial Opcode index to {_NUMBER}"
    r"|ISEL: (Starting pattern match|Match complete|Starting selection)(?: on root node: ([^\n]*))?"
    r"|(?:Morphed|Created) node: ([^\n]*)|selection DAG: ([^\n]*)|^ *(t\d+): ([^\n]*)"
)


class Move(NamedTuple):
    kind: str
    offset: int
    target: int = NOWHERE  # where a switch went


class LoggedNode(NamedTuple):
    """A node as it was when a line of the log printed it."""

    id: str
    head: Head
    operands: list[str]

    @property
    def name(self) -> str:
        return self.head[1]


class LoggedMatch:
    """One run of the table on one node."""

    __slots__ = ("finish", "is_lost", "moves", "nodes", "results", "root", "title")

    def __init__(self, title: str, root: str, nodes: dict[str, str]) -> None:
        self.title = title  # of the block
        self.root = root  # the node's line; empty if the log is cut before it
        self.nodes = nodes  # the lines of the block's last dump, by id
        self.moves: list[Move] = []
        self.results: list[str] = []
        self.finish: Step | None = None
        self.is_lost = False  # every alternative failed. With neither this nor `finish`, the log is cut

    @property
    def first_offset(self) -> int:
        """The first item that the match is known to have reached."""
        return self.moves[0].offset if self.moves else self.finish.offset if self.finish else 0


class Visit(NamedTuple):
    """A node's turn. If the table did not run, hand-written code took the node, or selection leaves it alone."""

    node: LoggedNode
    matches: list[tuple[LoggedMatch, list[LoggedNode]]]  # each with the nodes that it made


class _Place(NamedTuple):
    step: Step
    scopes: tuple[tuple[Step, int], ...]  # the alternatives that hold it, outermost first


class ForeignLogError(Exception):
    """The argument says what in the log the table cannot have done."""


def read_matches(chunks: Iterable[str], name: str, table: Table) -> Iterator[LoggedMatch]:
    """The matches in the log's order, in memory that does not grow with their number."""
    decoder = LogDecoder(table.llvm_layout)
    pattern, line = re.compile(_LINE, re.M), 1
    refusal: IselError | None = None
    for chunk in chunks:
        for found in pattern.finditer(chunk):
            if refusal is not None:
                raise refusal
            try:
                ended = decoder.read(found)
            except ForeignLogError as fault:
                place = Location(name, line + chunk.count("\n", 0, found.start()), 0, found[0])
                hint = Note("give the .inc of the build that wrote the log, or the .td of its exact revision")
                refusal = IselError(f"this log is not from the table {table.name}: {fault}", place, [hint])
                if not (found[0][-1].isdigit() and decoder.has_followed and chunk[found.end() :] in ("", "\n")):
                    raise refusal from None
                continue  # if nothing follows, the text was only cut in the middle of a number
            if ended is not None:
                yield ended
        line += chunk.count("\n")
    if (last := decoder.end_match()) is not None:
        yield last


class LogDecoder:
    def __init__(self, table: Table) -> None:
        self._steps = table.steps
        self._size = len(table.code)
        self._places: dict[int, _Place] = {}
        self._title = self._root = ""
        self._nodes: dict[str, str] = {}
        self._match: LoggedMatch | None = None
        self._position: int | None = None  # where the match goes on; None where that is not known
        self._frames: list[tuple[Step, int]] | None = None  # after a failure, the scopes yet to be resumed

    def visits(self, dump: DumpText) -> list[Visit]:
        """Those of the block, from the log that follows its dump."""
        visits = []
        for turn in without_addresses("".join(dump.matching)).split(_TURN)[1:]:
            self._root, _, steps = turn.partition("\n")
            ended = [*map(self.read, re.finditer(_LINE, steps, re.M)), self.end_match()]
            matches = [(match, list(map(_node, match.results))) for match in ended if match]
            visits.append(Visit(_node(self._root), matches))
        return visits

    def read(self, found: re.Match[str]) -> LoggedMatch | None:
        """Take in one line, and give the match that it ends, if any."""
        failed, resumed, skipped, after, switch, at, to, initial, milestone, root, made, title, id, text = (
            found.groups()
        )
        if id is not None:
            if len(self._nodes) < _MOST_NODES_KEPT:
                self._nodes[id] = text
        elif failed is not None:
            self._fail(int(failed))
        elif resumed is not None:
            self._resume(int(resumed))
        elif skipped is not None:
            self._skip(int(skipped), int(after))
        elif switch is not None:
            self._switch(Op.SWITCH_OPCODE if switch == "OpcodeSwitch" else Op.SWITCH_TYPE, int(at), int(to))
        elif initial is not None:
            self._begin_at(int(initial))
        elif made is not None:
            self._current().results.append(made.strip())
        elif title is not None:
            ended = self.end_match()
            self._title, self._nodes = title.strip(), {}
            return ended
        else:
            return self._pass_milestone(milestone, root)
        return None

    @property
    def has_followed(self) -> bool:
        return len(self._places) > 1

    def end_match(self) -> LoggedMatch | None:
        ended, self._match, self._position, frames = self._match, None, None, self._frames
        self._frames = None
        if ended is not None:
            ended.is_lost = frames == []
        return ended if ended is not None and (ended.moves or ended.finish) else None

    def _pass_milestone(self, milestone: str, root: str | None) -> LoggedMatch | None:
        if milestone == "Match complete":
            self._complete()
        ended = self.end_match()
        if root is not None:
            self._root = root.strip()
        if milestone == "Starting pattern match":
            self._current()
            self._position = 0 if self._steps[0].op is not Op.SWITCH_OPCODE else None
        return ended

    def _complete(self) -> None:
        match, position = self._match, self._position
        if match is None:
            return
        made = re.match(_NAME, match.results[-1]) if match.results else None
        if position is None and not match.moves and (root := re.match(_NAME, match.root)):
            position = self._start_for(root[2], root[1], made[2] if made else "")
        if position is None:
            return
        match.finish = finish = self._straight_from(position)
        if finish.op not in FINISHING:
            raise ForeignLogError(f"a match cannot be complete before the switch at offset {finish.offset}")
        if made and finish.op is Op.MORPH_NODE_TO and not _makes(finish, made[2]):
            raise ForeignLogError(f"the match would end in {finish.symbol.rpartition('::')[2]}, not {made[2]}")

    def _start_for(self, name: str, types: str, made: str) -> int:
        """The first match of a run does not log where it starts."""
        first = self._steps[0]
        kind = "WO_CHAIN" if "ch" not in types.split(",") else "VOID" if types.startswith("ch") else "W_CHAIN"
        opcode = f"ISD::INTRINSIC_{kind}" if name.startswith("llvm.") else symbol_for(name) or name
        alike = (target for label, target in first.cases.items() if folded(str(label)) == folded(opcode))
        # A target may print a node under another name than its patterns use, or change it before the table runs.
        making = (target for target in first.targets if _makes(self._straight_from(target), made))
        start = first.cases.get(opcode) or next(alike, None) or next(making, None)
        if start is None:
            raise ForeignLogError(f"it has no pattern for {name}")
        return start

    def _current(self) -> LoggedMatch:
        if self._match is None:
            self._match = LoggedMatch(self._title, self._root, self._nodes)
        return self._match

    def _begin_at(self, offset: int) -> None:
        first = self._steps[0]
        if offset and (first.op is not Op.SWITCH_OPCODE or offset not in first.targets):
            raise ForeignLogError(f"no operation's patterns start at offset {offset}")
        self._current()
        self._position = offset

    def _fail(self, offset: int) -> None:
        step, scopes = self._reach(offset)
        if step.op.role in (Role.BUILD, Role.FINISH, Role.NOTHING):
            raise ForeignLogError(f"the item at offset {offset} cannot fail")
        if step.op is not Op.SCOPE:  # a scope fails when all of it was skipped, which the log has said already
            self._current().moves.append(Move(FAILED, offset))
        self._position, self._frames = None, list(scopes)

    def _resume(self, offset: int) -> None:
        if self._frames is None and self._position is None:
            return  # the log is cut before the failure
        if not self._frames or (frame := self._frames.pop())[0].ends[frame[1]] != offset:
            raise ForeignLogError(f"matching would not continue at offset {offset}")
        self._go_past(*frame)

    def _go_past(self, scope: Step, alternative: int) -> None:
        if alternative + 1 < len(scope.targets):
            self._position, self._frames = scope.targets[alternative + 1], None

    def _skip(self, offset: int, after: int) -> None:
        step, scopes = self._reach(offset)
        scope, alternative = scopes[-1] if scopes else (step, 0)
        if (
            step.op not in FAST_CHECKS
            or not scopes
            or (offset, after) != (scope.targets[alternative], scope.ends[alternative])
        ):
            raise ForeignLogError(f"no alternative spans the offsets {offset} to {after}")
        self._current().moves.append(Move(SKIPPED, offset))
        self._position = scope.offset
        self._go_past(scope, alternative)

    def _switch(self, op: Op, offset: int, target: int) -> None:
        step = self._reach(offset).step
        if step.op is not op or target not in step.targets:
            raise ForeignLogError(f"no such switch leads from offset {offset} to {target}")
        self._current().moves.append(Move(SWITCHED, offset, target))
        self._position = target

    def _reach(self, offset: int) -> _Place:
        """The item that the log names next, which the match must get to without a line in between."""
        position = self._position
        while position is not None and position < offset:
            step = self._steps[position]
            position = step.targets[0] if step.op is Op.SCOPE and step.targets else step.next
            if position == NOWHERE:
                break
        if (position is not None and position != offset) or self._frames is not None:
            raise ForeignLogError(f"matching would not come to offset {offset}")
        if offset not in self._places:
            self._places[offset] = self._find(offset)
        return self._places[offset]

    def _find(self, offset: int) -> _Place:
        position, scopes = 0, []
        while 0 <= position < offset < self._size:
            step = self._steps[position]
            index = bisect_right(step.targets, offset) - 1
            position = step.targets[index] if index >= 0 else step.next
            if step.op is Op.SCOPE:
                scopes.append((step, index))
        if position != offset:
            raise ForeignLogError(f"no item starts at offset {offset}")
        return _Place(self._steps[offset], tuple(scopes))

    def _straight_from(self, position: int) -> Step:
        """The finishing item that a match comes to if no check fails, or the switch that it meets first."""
        while True:
            step = self._steps[position]
            position = step.targets[0] if step.op is Op.SCOPE and step.targets else step.next
            if position == NOWHERE:
                return step


def _makes(finish: Step, instruction: str) -> bool:
    """Instructions without a name are numbered as they happen to be read."""
    ours = finish.symbol.rpartition("::")[2]
    return bool(ours) and (ours == instruction or all(it.startswith("anonymous_") for it in (ours, instruction)))


def _node(line: str) -> LoggedNode:
    id, _, text = line.strip().partition(": ")
    try:
        if not re.fullmatch(r"t\d{1,18}", id):
            raise NodeSyntaxError("it has no id")
        head, operands = parse_line(text)
        for operand in operands:
            parse_leaf(operand)
        return LoggedNode(id, head, operands)
    except NodeSyntaxError as fault:
        raise ForeignLogError(f"its line '{line[:60]}' cannot be read: {fault}") from None
