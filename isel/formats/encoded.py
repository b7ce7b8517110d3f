"""A table together with the decoders of its bytes. Each is imported only if the table needs it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from isel.support.diagnostics import IselError, Location
from isel.table.description import PatternInfo
from isel.table.model import COMPACT, Table
from isel.table.steps import Step


class EncodedTable(Table):
    @cached_property
    def steps(self) -> Mapping[int, Step]:
        if self.encoding == COMPACT:
            from isel.formats.compact.decode import CompactSteps

            return CompactSteps(self)
        from isel.formats.layout.decode import LayoutSteps

        return LayoutSteps(self)

    @cached_property
    def patterns(self) -> Sequence[PatternInfo]:
        if self.imported:
            from isel.formats.inc.patterns import CommentedPatterns

            return CommentedPatterns(self)
        patterns: Sequence[PatternInfo] = self.sections.get("patterns", ())
        return patterns

    @cached_property
    def finish_patterns(self) -> Sequence[int]:  # type: ignore[override]
        numbers: Sequence[int] = self.sections.get("finish_patterns", ())
        if numbers and not 0 <= min(numbers) <= max(numbers) < len(self.patterns):
            raise IselError("damaged table: an item finishes a pattern that it does not have", Location(self.name))
        return numbers
