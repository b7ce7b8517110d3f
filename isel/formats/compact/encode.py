"""Write the compact encoding of a table. Equal tails of the decision tree are written once."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from isel.formats.compact.format import EXPLICIT_CHILD, JUMP, KINDS, LABEL_POOLS, SUBJECT_SHIFT, SYMBOLIC_INTEGER
from isel.formats.compact.plan import Run, plan
from isel.formats.compact.rows import rows
from isel.formats.operands import variable, write_operands
from isel.support.monitor import SILENT, Monitor
from isel.support.tuples import NamedTuple
from isel.table.model import COMPACT, LLVM_LAYOUT, Table
from isel.table.steps import BRANCHES, Op, Step

_KIND_OF = {op: kind for kind, (op, _) in enumerate(KINDS) if kind != SYMBOLIC_INTEGER}
_TYPES_OF_SHORT_FORMS = ("i8", "i16", "i32", "i64")  # which LLVM's layout may use without their being in the pool
_COPIED_TAIL = 12  # bytes; a jump to a shorter tail would save little and take a step


class _Tail(NamedTuple):
    """Items from some point to the ends of the tree, already written."""

    start: int  # from the end of the table
    copy: bytes  # its bytes, if it is short and has no branch


def compact(table: Table, monitor: Monitor = SILENT) -> Table:
    """The table in the compact encoding. It keeps LLVM's layout beside it."""
    pools = {  # it has one for all types, and one for all names
        "type_pool": _extended(table.type_pool, [*_TYPES_OF_SHORT_FORMS, *table.mode_pool]),
        "name_pool": _extended(table.name_pool, table.cond_code_pool),
    }
    table = table.replaced(pools, LLVM_LAYOUT)
    writer = _Writer(table)
    flattened = list(rows(table, monitor))
    results = bytearray(2 * len(table.finish_patterns))
    for row in flattened:
        if row.instruction:
            number = writer.number_of("instruction_pool", row.instruction)
            results[2 * row.number : 2 * row.number + 2] = number.to_bytes(2, "little")
    for run in reversed(plan(flattened)):
        writer.write(run)
    return table.replaced({COMPACT: writer.code(), "results": bytes(results)}, COMPACT)


def _extended(pool: Sequence[str], symbols: Sequence[str]) -> list[str]:
    known = set(pool)
    return [*pool, *(symbol for symbol in dict.fromkeys(symbols) if symbol not in known)]


class _Writer:
    """Writes from the end to the start, so that every link leads forward, to something whose place is known."""

    def __init__(self, table: Table) -> None:
        self._numbers = {pool: {name: n for n, name in enumerate(names)} for pool, names in table.pools.items()}
        self._pieces: list[bytes] = []
        self._size = 0
        self._items: dict[tuple[object, ...], bytes] = {}
        self._tails: dict[Hashable, _Tail] = {}  # by their first item and what follows it
        self._starts: dict[Run, int] = {}

    def number_of(self, pool: str, symbol: Hashable) -> int:
        return self._numbers[pool][symbol]

    def code(self) -> bytes:
        return b"".join(reversed(self._pieces))

    def _prepend(self, piece: bytes) -> None:
        self._pieces.append(piece)
        self._size += len(piece)

    def write(self, run: Run) -> None:
        *items, last = map(self._item, run.steps)
        is_branch = run.steps[-1].op in BRANCHES
        links = self._links(run) if is_branch else ()
        tail = self._tails.get((last, links))
        if tail is None:
            self._prepend(last + self._entries(run.steps[-1].op, links) if is_branch else last)
            tail = self._tails[last, links] = _Tail(self._size, b"" if is_branch else last)
        while items and (items[-1], tail.start) in self._tails:
            tail = self._tails[items.pop(), tail.start]
        if items and tail.start != self._size:
            self._prepend(tail.copy or bytes([JUMP]) + variable(self._size - tail.start))
        for item in reversed(items):
            self._prepend(item)
            copy = item + tail.copy if tail.copy and len(item + tail.copy) <= _COPIED_TAIL else b""
            following = tail.start
            tail = self._tails[item, following] = _Tail(self._size, copy)
        self._starts[run] = tail.start

    def _item(self, step: Step) -> bytes:
        key = step[:9]
        if key not in self._items:
            kind = SYMBOLIC_INTEGER if step.op == Op.EMIT_INTEGER and step.symbol else _KIND_OF[step.op]
            subject = min(step.child + 1, EXPLICIT_CHILD)
            code = bytearray([kind | subject << SUBJECT_SHIFT])
            if subject == EXPLICIT_CHILD:
                code += variable(step.child)
            write_operands(KINDS[kind][1], step, code, self.number_of, {})
            self._items[key] = bytes(code)
        return self._items[key]

    def _links(self, run: Run) -> tuple[tuple[int, int, int], ...]:
        """The label, the start and the advance of the pattern counter, for each branch."""
        op = run.steps[-1].op
        links = []
        for label, branch in run.branches:
            number = label if isinstance(label, int) else self.number_of(LABEL_POOLS[op], label)
            links.append((number, self._starts.pop(branch), branch.first - run.first))
        return tuple(links if op == Op.SCOPE else sorted(links))

    def _entries(self, op: Op, links: tuple[tuple[int, int, int], ...]) -> bytes:
        """Entries of one width, sorted by label, so that a switch can be searched by bisection."""
        labels = [label for label, _, _ in links]
        distances = [self._size - start for _, start, _ in links]
        advances = [advance for _, _, advance in links]
        label_width = max(_width(2 * label if label >= 0 else ~(2 * label)) or 1 for label in labels or [0])
        label_width = {Op.SCOPE: 0, Op.SWITCH_OPCODE: max(label_width, 2)}.get(op, label_width)
        distance_width, advance_width = _width(max(distances, default=0)) or 1, _width(max(advances, default=0))
        code = bytearray(variable(len(links)))
        code.append(label_width | (distance_width - 1) << 4 | advance_width << 6)
        for label, distance, advance in zip(labels, distances, advances, strict=True):
            code += label.to_bytes(label_width, "little", signed=True)
            code += distance.to_bytes(distance_width, "little") + advance.to_bytes(advance_width, "little")
        return bytes(code)


def _width(number: int) -> int:
    return (number.bit_length() + 7) // 8
