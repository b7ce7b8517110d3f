"""One entry for each pattern as it is written, which may be many in the table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable

from isel.support.tuples import NamedTuple
from isel.table.model import Table
from isel.table.pattern_text import PatternText


class Change(NamedTuple):
    kind: str
    before: PatternText | None
    after: PatternText | None
    detail: str = ""
    forms: int = 1  # the patterns of the table that changed alike, of which this is the first


def by_written_pattern(
    changes: list[Change], before: Table, after: Table, alike_by_detail: Iterable[str]
) -> list[Change]:
    """If all that a `def` in a multiclass makes has changed, that is one entry. Otherwise each `defm` has its own.

    Changes of the kinds in `alike_by_detail` go together only if they also say the same.
    """
    totals = [Counter(tuple(info.place) for info in table.patterns) for table in (before, after)]

    def definition(change: Change) -> tuple[Hashable, ...]:
        pattern = change.after or change.before
        assert pattern is not None
        return change.kind, change.detail * (change.kind in alike_by_detail), pattern.file, pattern.line

    changed = Counter(map(definition, changes))
    groups: dict[Hashable, list[Change]] = {}
    for index, change in enumerate(changes):
        pattern, is_after = change.after or change.before, change.after is not None
        assert pattern is not None
        key: Hashable = definition(change)
        if (before, after)[is_after].imported or not pattern.line:
            key = index  # an .inc does not say how its patterns were written
        elif pattern.instantiated_at and changed[definition(change)] < totals[is_after][pattern.file, pattern.line]:
            key = *definition(change)[:2], *pattern.instantiated_at[-1]
        groups.setdefault(key, []).append(change)
    return [alike[0]._replace(forms=len(alike)) for alike in groups.values()]
