"""Where a table's bytes go, as text and as data for JSON."""

from __future__ import annotations

from collections.abc import Iterator

from isel.formats.stats import Share, table_stats
from isel.table.model import COMPACT, Table

_OPERATIONS_SHOWN = 10


def stats_json(table: Table) -> dict[str, object]:
    stats = table_stats(table)
    return {
        "target": table.target,
        "llvm": table.llvm,
        "encoding": table.encoding,
        **stats._asdict(),
        "kinds": [share._asdict() for share in stats.kinds],
        "operations": [{"name": name, "patterns": count, "bytes": size} for name, count, size in stats.operations],
    }


def stats_lines(table: Table) -> Iterator[str]:
    stats = table_stats(table)

    def rows(heading: str, counted: str, shares: list[Share], total: int) -> Iterator[str]:
        yield f"\n{heading:<36}{counted:>10}{'bytes':>11}{'share':>8}"
        yield from (f"{name:<36}{count:>10,}{size:>11,}{size / total:>8.1%}" for name, count, size in shares)

    yield f"{table.target}, LLVM {table.header.versions or table.llvm}: {stats.patterns:,} patterns"
    if table.encoding == COMPACT:
        ratio = stats.bytes / stats.llvm_bytes
        yield f"{stats.bytes:,} bytes in the compact encoding, {ratio:.0%} of the {stats.llvm_bytes:,} of LLVM's layout"
    else:
        yield f"{stats.bytes:,} bytes in LLVM's layout"
    yield from rows("item", "count", stats.kinds, stats.bytes)
    if stats.operations:
        yield from rows("root, in LLVM's layout", "patterns", stats.operations[:_OPERATIONS_SHOWN], stats.llvm_bytes)
