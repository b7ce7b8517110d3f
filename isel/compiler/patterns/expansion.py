"""One written pattern becomes several: its commuted variants, and a copy for each hardware mode."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from isel.compiler.patterns.context import Context
from isel.compiler.patterns.terms import Pattern
from isel.compiler.patterns.variants import Variants


def expand(patterns: list[Pattern], context: Context) -> list[Pattern]:
    """A new pattern is numbered after all written ones, so it loses a tie against them."""
    numbers = count(1 + max(record.id for record in context.target.records.defs.values()))
    if context.dialect.variants_before_modes:
        return _split_modes(_add_variants(patterns, context, numbers), context, numbers)
    return _add_variants(_split_modes(patterns, context, numbers), context, numbers)


def _add_variants(patterns: list[Pattern], context: Context, numbers: Iterator[int]) -> list[Pattern]:
    variants = Variants(context.terms, context.dialect, patterns)
    extended = list(patterns)
    for pattern in patterns:
        with context.faults.blaming(pattern.record):
            for source in variants.new_sources(pattern):
                extended.append(pattern.rewritten(source, pattern.result, next(numbers)))
                extended[-1].is_variant = True
    return extended


def _split_modes(patterns: list[Pattern], context: Context, numbers: Iterator[int]) -> list[Pattern]:
    split = []
    for pattern in patterns:
        if not pattern.source.varies and not pattern.result.varies:
            split.append(pattern)
            continue
        if context.dialect.types_by_mode and (whole := context.modes.whole(pattern)):
            split.append(whole)
            continue
        copies = context.modes.split(pattern)
        for copy in () if context.dialect.types_by_mode else copies:
            copy.number = next(numbers)
        split += copies
        if not copies and not pattern.is_variant:
            context.drop(pattern.record, "no hardware mode", "in each mode, some value of it has no type")
    return split
