"""Reads DAGs from whole `-debug-only=isel` logs, from some dumps, or from a list of nodes typed by hand.

The text is streamed, and only the block at hand is kept, or of a whole log the function. Lines that are not understood
are skipped outside a dump. Inside one, whatever could change its meaning is an `IselError` with the line.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from isel.dag.dump.evidence import dag_of
from isel.dag.dump.function_log import FunctionLog
from isel.dag.dump.linker import link
from isel.dag.dump.raw import sealed, unsealed
from isel.dag.dump.text import ID, NODE_LINE, DumpText
from isel.dag.nodes import Dag
from isel.support import pasted
from isel.support.diagnostics import IselError, Location, Note
from isel.support.source import StrPath, display_name, read_chunks

STAGES = (
    "Initial",
    "Optimized lowered",
    "Type-legalized",
    "Optimized type-legalized",
    "Vector-legalized",
    "Vector/type-legalized",
    "Optimized vector-legalized",
    "Legalized",
    "Optimized legalized",
    "Selected",
)
SELECTED = STAGES[-1]
MAX_DUMP_SIZE = 256 << 20

_MARKER = re.compile(r"election( DAG:|DAG has (?=\d)| begins| ends| on root node: )")
_CLEAN_RUN = re.compile(r"(?: *+t\d{1,18}: [^\n]*+\n)++", re.A)
_FIRST_NODE = rf"(?<![\w.%]){ID}\s*+:\s*+[\w,]*+\s*+="
_HEADER = rf"(?:(?:{'|'.join(STAGES)}) selection DAG:(?= %bb\.\d| BB#\d| *$)|SelectionDAG has \d+ nodes:(?= *$))"
_BEFORE_NAME = ("=== ", "# Machine code for", "# End machine code for", "Changing optimization", "Restoring opt")
_CANNOT_SELECT = "Cannot select:"


def read_dags(path: StrPath, stage: str = "") -> Iterator[Dag]:
    """The DAG of each block: the last dump before selection, or else every dump of `stage`."""
    return dags_in(read_chunks(path), display_name(path), stage)


def parse_dags(text: str, name: str = "<input>", stage: str = "") -> Iterator[Dag]:
    """The same for a string."""
    return dags_in([_with_plain_newlines(text)], name, stage)


def dags_in(chunks: Iterable[str], name: str, stage: str = "") -> Iterator[Dag]:
    """The same for pieces of text that each end with a whole line."""
    return map(dag_of, dumps_in(chunks, name, stage))


def dumps_in(chunks: Iterable[str], name: str, stage: str = "") -> Iterator[DumpText]:
    """The same dumps, not yet parsed."""
    scanner = _Scanner(name, stage)
    for chunk in sealed(_as_printed(chunks)):
        try:
            scanner.scan(chunk)
        except IselError:
            scanner.end_function()
            yield from scanner.take_ready()  # the blocks before the fault come first
            raise
        yield from scanner.take_ready()
    yield from scanner.finish()


def _as_printed(chunks: Iterable[str]) -> Iterator[str]:
    """Without colours and prefixes. A header shows the prefix, and in a bare list a node does."""
    chunks = map(pasted.plain, chunks)
    first = next(chunks, "")
    is_bare = not re.search(rf"(?m)election ?DAG|annot select|node: |^[ \t]*{ID}\s*:", first)
    prefixes = pasted.Prefixes(_FIRST_NODE if is_bare and re.search(_FIRST_NODE, first) else _HEADER)
    # A message may quote one dump and not another. A long log is not searched for that.
    sizes = first.count("SelectionDAG has ")
    is_clean = 0 < sizes == first.count("\nSelectionDAG has ") >= first.count(" selection DAG:") - 1
    yield first if is_clean else prefixes.removed(first)
    for chunk in chunks:
        is_clean = prefixes.current is None and ("\nSelectionDAG has " in chunk or "election" not in chunk)
        yield chunk if is_clean else prefixes.removed(chunk)


def parse_tree(text: str, name: str = "<input>", first_line: int = 1) -> Dag:
    """A pasted "Cannot select" tree, read leniently. Its first node is the root.

    An operand that is undefined, or whose line is damaged, becomes a node whose opcode and type are `UNKNOWN`.
    """
    return link(_tree_in(text, name, first_line))


def _tree_in(text: str, name: str, first_line: int) -> DumpText:
    dump = DumpText(Location(name, first_line))
    dump.is_tree = True
    lines = "".join(sealed([pasted.plain(_with_plain_newlines(text))])).split("\n")
    for number, line in enumerate(lines, first_line):
        if found := re.search(_FIRST_NODE, line, re.A):
            dump.add_line(number, line[found.start() :])
        elif "In function: " in line and dump.runs:
            dump.title = f"'{line.partition('In function: ')[2].strip()}:'"
            break
        elif _CANNOT_SELECT in line and dump.runs:
            break
    return dump


class _Scanner:
    """Finds the dumps in a text, and which of them are wanted."""

    def __init__(self, name: str, stage: str) -> None:
        self.name = name
        self.stage = stage
        self.line = 1  # the number of the next line
        self.ready: list[DumpText] = []
        self.waiting: list[DumpText] = []  # for the machine code that ends their function
        self.latest: DumpText | None = None  # the last dump, wanted or not
        self.candidate: DumpText | None = None  # the latest dump of the block at hand
        self.open: DumpText | None = None  # the dump whose lines are being collected
        self.size = 0
        self.after_blank = False
        self.stages_seen: set[str] = set()
        self.unoptimised = ""  # the function that the log last switched to -O0 for
        self.loose: list[tuple[int, str]] = []  # until a header is seen: lines that may be a bare list or a tree
        self.is_blank = True
        self.function = FunctionLog()

    def take_ready(self) -> list[DumpText]:
        ready, self.ready = self.ready, []
        return ready

    def end_function(self) -> None:
        self.ready += self.waiting
        self.waiting = []

    def scan(self, chunk: str) -> None:
        is_unterminated = not chunk.endswith("\n")
        if is_unterminated:
            chunk += "\n"
        self.is_blank = self.is_blank and chunk.isspace()
        position = 0
        while position < len(chunk):
            step = self._outside if self.open is None else self._inside
            end = step(chunk, position)
            self.line += chunk.count("\n", position, end)
            position = end
        if self.open is not None:
            self.open.ends_mid_line = is_unterminated and not self.after_blank

    def _outside(self, chunk: str, position: int) -> int:
        """Skip to the next line that matters and handle it. Returns where to go on."""
        start = _next_marked_line(chunk, position)
        if start > position:
            self._skip(chunk[position:start])
            return start
        end = chunk.index("\n", position)
        self._marked_line(chunk[position:end])
        return end + 1

    def _skip(self, text: str) -> None:
        if self.candidate is not None and self.candidate.matching:
            self.candidate.matching.append(text)
        if self.function.is_whole:
            self._read_machine_code(text)
        _, found, rest = text.rpartition("Changing optimization level for Function ")
        if found:
            self.unoptimised = rest.partition("\n")[0].strip()
        if not self.stages_seen and (self.loose or _CANNOT_SELECT in text or re.search(rf"{ID}\s*[:=]", text)):
            for number, line in enumerate(text[:-1].split("\n"), self.line):
                if "In function: " in line or _CANNOT_SELECT in line or _is_like_node(line):
                    self.loose.append((number, line))
                    self._grow(len(line))

    def _read_machine_code(self, text: str) -> None:
        self.function.read(text)
        if self.function.size > MAX_DUMP_SIZE:
            limit = f"one function's machine code is over the limit of {MAX_DUMP_SIZE >> 20} MB"
            raise IselError(limit, Location(self.name, self.line))
        if self.function.has_ended:
            self._release()
            self.end_function()

    def _marked_line(self, line: str) -> None:
        """The first marker counts, as any other is part of a name."""
        marker, candidate = _MARKER.search(line), self.candidate
        assert marker is not None
        before, rest = line[: marker.start()].removesuffix(" s"), line[marker.end() :]
        match marker[1]:
            case " on root node: ":
                if (found := re.match(NODE_LINE, rest, re.A)) and candidate is not None and not self.stage:
                    candidate.visits.append((found[1], found[2]))
                    candidate.matching.append(f"{line}\n")
                    self._grow(len(line))
            case " DAG:":
                stage = max((stage for stage in STAGES if before.endswith(stage)), key=len, default="")
                if stage and (before.strip() == stage or re.search(_HEADER, line)):
                    self._open(stage, unsealed(rest.strip()))
            case " begins":
                self.function.is_whole = True
            case " ends":
                self._release()
            case "DAG has " if line.lstrip().startswith("SelectionDAG"):
                self._open("", "")
                self._declare(line)

    def _open(self, stage: str, title: str) -> None:
        candidate = self.candidate
        if stage == SELECTED and candidate is not None and title == candidate.title:
            self.function.is_whole = True  # before the block is released, which must then wait for the machine code
        if candidate is not None and not (
            stage != SELECTED and title == candidate.title and _follows(stage, candidate.stage)
        ):
            self._release()
        self.open = dump = DumpText(Location(self.name, self.line), stage, title)
        latest = self.latest
        continues_block = latest is not None and title == latest.title and _follows(stage, latest.stage)
        if latest is None or self.function.has_begun_code or (title.startswith("%bb.0 ") and not continues_block):
            self.end_function()
            self.function = FunctionLog(title)
        dump.function = self.function
        self.function.is_whole |= stage in (STAGES[0], SELECTED)
        if stage == SELECTED and latest and continues_block:
            latest.selected = dump
        self.latest = dump
        if self.unoptimised and title.partition("'")[2].startswith(f"{self.unoptimised}:"):
            dump.opt_level = 0
        if stage == self.stage if self.stage else stage != SELECTED:
            self.candidate = dump
        self.stages_seen.add(stage)
        self.loose = []
        self.size = 0
        self.after_blank = False

    def _release(self) -> None:
        if self.candidate is not None:
            (self.waiting if self.function.is_whole else self.ready).append(self.candidate)
            self.candidate = None

    def _declare(self, line: str) -> None:
        number = line.partition("SelectionDAG has ")[2].partition(" ")[0]
        if self.open is not None and number.isdecimal() and len(number) < 19:
            self.open.declared = int(number)

    def _grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_DUMP_SIZE:
            raise IselError(f"one block is over the limit of {MAX_DUMP_SIZE >> 20} MB", Location(self.name, self.line))

    def _inside(self, chunk: str, position: int) -> int:
        dump = self.open
        assert dump is not None
        if run := _CLEAN_RUN.match(chunk, position):
            dump.runs.append((self.line, run[0]))
            self._grow(run.end() - position)
            self.after_blank = False
            return run.end()
        end = chunk.index("\n", position)
        line = chunk[position:end]
        if "SelectionDAG has " in line and dump.declared is None and not dump.runs:
            self._declare(line)
        elif _next_marked_line(line, 0) < len(line):
            self.open = None
            return position
        elif dump.add_line(self.line, line):
            self._grow(len(line) + 1)
            self.after_blank = False
        elif not line or line.isspace():
            self.after_blank = True
        elif self.after_blank and dump.runs and not re.match(rf"\s*{ID}\b", line):
            self.open = None
            return position
        elif dump is self.candidate and _is_like_node(line):
            raise _malformed(self.name, self.line, line)
        return end + 1

    def finish(self) -> Iterator[DumpText]:
        self._release()
        self.end_function()
        if self.ready:
            yield from self.ready
        elif not self.stages_seen and not self.stage:
            yield self._without_header()
        elif self.stage and self.stage not in self.stages_seen:
            raise IselError(f"there is no '{self.stage} selection DAG' here", Location(self.name))
        elif not self.stage and self.stages_seen == {SELECTED}:
            raise IselError("there are only DAGs from after selection here", Location(self.name), [_HOW_TO_DUMP])

    def _without_header(self) -> DumpText:
        if self.is_blank:
            raise IselError("the file is empty", Location(self.name))
        starts = [index for index, (_, line) in enumerate(self.loose) if _CANNOT_SELECT in line]
        if starts:
            number, line = self.loose[starts[0]]
            if "intrinsic" in line and "=" not in line:
                hint = Note("`isel explain` reads such messages")
                raise IselError("this message names an intrinsic, and has no DAG", Location(self.name, number), [hint])
            return _tree_in("\n".join(line for _, line in self.loose[starts[0] :]), self.name, number)
        first = next(filter(None, (re.search(_FIRST_NODE, line, re.A) for _, line in self.loose)), None)
        before = first.string[: first.start()] if first else ""
        if not self.loose or before.endswith("node: ") or not (first or re.match(rf"\s*{ID}", self.loose[0][1])):
            raise IselError("there is no DAG here", Location(self.name), [_HOW_TO_DUMP])
        dump = DumpText(Location(self.name, self.loose[0][0]))
        for number, line in self.loose:
            line = line.removeprefix(before)
            if not dump.add_line(number, line) and _is_like_node(line):
                raise _malformed(self.name, number, line)
        return dump


_HOW_TO_DUMP = Note(
    "expected a log of `llc -debug-only=isel`, an 'Optimized legalized selection DAG' from one, "
    "or lines such as 't7: i32 = add t2, t4'"
)


def _with_plain_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _next_marked_line(text: str, position: int) -> int:
    """Where it starts, or else the end of the text. The words do not count inside a name."""
    while marker := _MARKER.search(text, position):
        start = max(text.rfind("\n", position, marker.start()) + 1, position)
        if not text.startswith(_BEFORE_NAME, start) and not text.count('"', start, marker.start()) % 2:
            return start
        position = text.find("\n", marker.end()) + 1 or len(text)
    return len(text)


def _follows(stage: str, earlier: str) -> bool:
    return bool(stage and earlier) and STAGES.index(stage) > STAGES.index(earlier)


def _is_like_node(line: str) -> bool:
    """Whether skipping the line might lose a node, or the end of one that was wrapped."""
    text = line.lstrip()
    if text.startswith(("#", ";", "//")):
        return False
    start = rf"{ID}\s*+(?:[:=,]|$)|{ID} .*=|%?\w+: [\w,]+ = |,|\w+:(?:[ifv]\d\w*|ch)\b"
    return bool(re.search(_FIRST_NODE, line, re.A) or re.match(start, text))


def _malformed(name: str, number: int, line: str) -> IselError:
    return IselError("expected a node, such as 't7: i32 = add t2, t4'", Location(name, number, 0, line.strip()))
