"""Bit vectors with unresolved parts. They are kept as runs of bits, not bit by bit."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeAlias

from isel.tablegen.eval.resolvers import UNRESOLVED, Resolver, Term
from isel.tablegen.spelling import Speller
from isel.tablegen.types import BIT, bits_type
from isel.tablegen.values import Bits, Value

# The bits from `low` up under the mask `ones` are those of `term` from `source` up: (low, ones, term, source).
Run: TypeAlias = tuple[int, int, Term, int]
Span: TypeAlias = tuple[int, int]  # the lowest bit, and how many


class BitOf(Term):
    __slots__ = ("base", "number")

    def __init__(self, base: Term, number: int) -> None:
        self.base = base
        self.number = number
        self.type = BIT
        self.needs = base.needs

    def resolve(self, resolver: Resolver) -> Value:
        return bit_of(self.base.resolve(resolver), self.number)

    def parts(self) -> tuple[Value, ...]:
        return (self.base,)

    def spell(self, speller: Speller) -> str:
        return f"{speller.one(self.base)}{{{self.number}}}"


class BitsTerm(Term):
    __slots__ = ("runs", "unset", "value", "width")

    def __init__(self, width: int, value: int, unset: int, runs: list[Run]) -> None:
        self.width = width
        self.value = value
        self.unset = unset
        self.runs = runs
        self.type = bits_type(width)
        needs = UNRESOLVED
        for run in runs:
            needs |= run[2].needs
        self.needs = needs

    def resolve(self, resolver: Resolver) -> Value:
        result = resolver.get(self)
        if result is not None:
            return result
        value, unset, provides = self.value, self.unset, resolver.provides
        runs: list[Run] = []
        for run in self.runs:
            low, ones, term, source = run
            if not term.needs & provides:
                runs.append(run)
                continue
            part = term.resolve(resolver)
            if part.__class__ is bool or part.__class__ is int:
                if part:
                    value |= (part >> source & ones) << low
            elif part.__class__ is Bits and not part.unset:
                value |= (part.value >> source & ones) << low
            elif part is term:
                runs.append(run)
            else:
                known, missing = _cut(part, source, ones, low, runs)
                value |= known
                if resolver.final:
                    # `Inst{4-0} = Rd` goes on saying where Rd belongs, though Rd has no value.
                    runs += [(start, (1 << count) - 1, term, source + start - low) for start, count in _spans(missing)]
                else:
                    unset |= missing
        result = resolver[self] = BitsTerm(self.width, value, unset, runs) if runs else Bits(self.width, value, unset)
        return result

    def parts(self) -> tuple[Value, ...]:
        return tuple(run[2] for run in self.runs)

    def each_bit(self) -> list[Value]:
        """From the lowest."""
        bits = Bits(self.width, self.value, self.unset).each_bit()
        for low, ones, term, source in self.runs:
            for step in range(ones.bit_length()):
                bits[low + step] = bit_of(term, source + step)
        return bits

    def spell(self, speller: Speller) -> str:
        return f"{{ {speller.joined(reversed(self.each_bit()))} }}"


def bit_of(value: Value, number: int) -> Value:
    if value.__class__ is Bits or value.__class__ is BitsTerm:
        for low, ones, term, source in value.runs if value.__class__ is BitsTerm else ():
            if number >= low and ones >> (number - low):
                return bit_of(term, source + number - low)
        return None if value.unset >> number & 1 else bool(value.value >> number & 1)
    if isinstance(value, Term):
        return value if value.type is BIT else BitOf(value, number)
    return bool(value >> number & 1) if isinstance(value, int) else None


def _spans(mask: int) -> Iterator[Span]:
    while mask:
        lowest = mask & -mask
        run = mask & ~(mask + lowest)
        yield lowest.bit_length() - 1, run.bit_count()
        mask ^= run


def _cut(value: Value, source: int, ones: int, low: int, runs: list[Run]) -> tuple[int, int]:
    """Move bits of `value` from `source` to `low`: return the set and the unset ones, and add the rest to `runs`."""
    if value.__class__ is BitsTerm:
        wanted = ones << source
        for start, run_ones, term, origin in value.runs:
            if overlap := wanted & run_ones << start:
                first = max(start, source)
                runs.append((low + first - source, overlap >> first, term, origin + first - start))
    elif isinstance(value, Term):
        runs.append((low, ones, value, source))
        return 0, 0
    elif isinstance(value, int):
        return (value >> source & ones) << low, 0
    elif value.__class__ is not Bits:
        return 0, ones << low
    return (value.value >> source & ones) << low, (value.unset >> source & ones) << low


def _make(width: int, value: int, unset: int, runs: list[Run]) -> Value:
    return BitsTerm(width, value, unset, runs) if runs else Bits(width, value, unset)


def gather(pieces: list[tuple[Value, int, int]]) -> Value:
    """The bits made of each (value, its lowest bit, how many) in turn, from the lowest."""
    width = value = unset = 0
    runs: list[Run] = []
    for piece, source, count in pieces:
        known, missing = _cut(piece, source, (1 << count) - 1, width, runs)
        value |= known
        unset |= missing
        width += count
    return _make(width, value, unset, runs)


def overwrite(old: Bits | BitsTerm, spans: list[Span], new: Value) -> Value:
    """`old` with the bits of `new`, from its lowest, in `spans`."""
    replaced = value = unset = source = 0
    runs: list[Run] = []
    for low, count in spans:
        ones = (1 << count) - 1
        known, missing = _cut(new, source, ones, low, runs)
        value |= known
        unset |= missing
        replaced |= ones << low
        source += count
    for run in old.runs if isinstance(old, BitsTerm) else ():
        low, ones, term, source = run
        if ones << low & replaced:
            kept = _spans(ones << low & ~replaced)
            runs += [(start, (1 << count) - 1, term, source + start - low) for start, count in kept]
        else:
            runs.append(run)
    runs.sort(key=lambda run: run[0])
    return _make(old.width, old.value & ~replaced | value, old.unset & ~replaced | unset, runs)
