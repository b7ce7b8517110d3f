"""Where the bytes of a table go."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from isel.formats.compact.decode import read_item
from isel.formats.layout.decode import LayoutSteps
from isel.formats.layout.versions import closing
from isel.support.tuples import NamedTuple
from isel.table.model import COMPACT, Table
from isel.table.steps import BRANCHES, FINISHING, Op


class Share(NamedTuple):
    name: str
    items: int
    bytes: int


class Stats(NamedTuple):
    patterns: int  # finishing items of LLVM's layout
    bytes: int
    llvm_bytes: int
    kinds: list[Share]  # by the kind of item; these add up to `bytes`
    operations: list[Share]  # of LLVM's layout, by the root's opcode; the items are patterns


def table_stats(table: Table) -> Stats:
    counts: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for kind, count, size in _compact_items(table) if table.encoding == COMPACT else _layout_items(table):
        counts[kind] += count
        sizes[kind] += size
    kinds = [Share(kind, counts[kind], size) for kind, size in sizes.most_common() if size]
    layout = table.llvm_layout
    return Stats(len(table.finish_patterns), table.size, layout.size, kinds, _operations(layout))


def _compact_items(table: Table) -> Iterator[tuple[str, int, int]]:
    offset = 0
    while offset < len(table.code):
        step, _, end = read_item(table, offset)
        yield "jump" if step is None else step.op.spelling, 1, end - offset
        offset = end
    yield "instruction array", len(table.finish_patterns), table.size - len(table.code)


def _layout_items(table: Table) -> Iterator[tuple[str, int, int]]:
    end = len(closing(table.llvm))
    yield "end", 1, end
    yield "operand lists", 1, len(table.operand_lists)
    limits = [len(table.code) - end]  # where each body that is yet to finish ends, the next one last
    for step, _ in LayoutSteps(table).sweep():
        size = step.next - step.offset
        if step.op in BRANCHES or step.op in FINISHING:
            size = limits.pop() - step.offset - (sum(step.ends) - sum(step.targets))
            limits += reversed(step.ends)
        yield step.op.spelling, 1, size


def _operations(layout: Table) -> list[Share]:
    root, finishes = layout.steps[0], layout.finish_offsets
    ends = dict(zip(root.targets, root.ends, strict=True))
    shares = [
        Share(str(opcode), bisect_left(finishes, ends[start]) - bisect_left(finishes, start), ends[start] - start)
        for opcode, start in (root.cases.items() if root.op == Op.SWITCH_OPCODE else ())
    ]
    return sorted(shares, key=lambda share: -share.bytes)
