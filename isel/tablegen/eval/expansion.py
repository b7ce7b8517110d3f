"""Unrolls loops and copies the bodies of multiclasses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from isel.tablegen.errors import TableGenError
from isel.tablegen.eval.keeper import RecordKeeper
from isel.tablegen.eval.operators.operations import If, choose
from isel.tablegen.eval.prototypes import Check, Entry, Loop, Prototype
from isel.tablegen.eval.resolvers import RecordResolver, Resolver, Term, bind
from isel.tablegen.eval.terms import items_of
from isel.tablegen.spelling import brief
from isel.tablegen.values import Value

Sink: TypeAlias = Callable[[Entry], None]


class Expansion:
    """One pass over some entries. In the `final` one, every loop must run.

    `defm` holds the position of the `defm` that asks for the pass, if one does.
    """

    def __init__(self, keeper: RecordKeeper, final: bool, sink: Sink, defm: tuple[int, ...] = ()) -> None:
        self._keeper = keeper
        self._context = keeper.context
        self._final = final
        self._sink = sink
        self._defm = defm
        self._values: dict[str, Value] = {}
        self._deferred: dict[str, Term] = {}
        self._provides = 0

    def run(self, entries: list[Entry], resolver: Resolver | None = None) -> None:
        if resolver is not None:
            self._values = dict(resolver)  # type: ignore[arg-type]
            self._deferred = resolver.deferred or {}
            self._provides = resolver.provides
        self._context.budget.spend(0, len(entries))
        self._expand(entries, self._sink)

    def _resolver(self, in_record: bool = True) -> Resolver:
        resolver = bind(self._context, self._values, self._provides, in_record)
        if self._deferred:
            resolver.deferred = self._deferred.copy()
        return resolver

    def _expand(self, entries: list[Entry], sink: Sink) -> None:
        self._context.budget.spend(len(entries))
        adds_defs = sink == self._keeper.add
        shared = None
        for entry in entries:
            if isinstance(entry, Prototype):
                if shared is None or adds_defs:  # a new def can change what a !cast gives
                    shared = self._resolver()
                sink(entry.substituted(shared, self._defm))
            else:
                try:
                    if isinstance(entry, Check):
                        sink(entry.substituted(self._resolver(False)))
                    else:
                        self._loop(entry, sink)
                except TableGenError as error:
                    if error.position is None:
                        error.notes += [("instantiated here", position) for position in self._defm]
                    raise error.at(entry.position) from None

    def _loop(self, loop: Loop, sink: Sink) -> None:
        value = self._resolver(False).apply(loop.items)
        if self._final and isinstance(value, If):
            test, yes, no = value.args
            value = choose(RecordResolver(self._context, None).apply(test), yes, no, value.type)
        items = items_of(value)
        if items is None:
            if self._final:
                what = "the list of this foreach" if loop.variable else "the condition of this if"
                shown = value.args[0] if isinstance(value, If) and not loop.variable else value
                raise TableGenError(f"{what} does not resolve: {brief(shown)}")
            kept = Loop(loop.position, loop.variable, value, [])
            self._expand(loop.entries, kept.entries.append)
            sink(kept)
        elif loop.variable is None:
            if items:
                self._expand(loop.entries, sink)
        else:
            name, outer_values, outer_provides = loop.variable.name, self._values, self._provides
            self._values = outer_values.copy()
            self._provides |= self._context.needs_of_name[name]
            self._context.budget.spend(0, len(items) * _least_size(loop.entries))
            for self._values[name] in self._context.budget.counted(items):  # noqa: B020
                self._expand(loop.entries, sink)
            self._values, self._provides = outer_values, outer_provides


def _least_size(entries: list[Entry]) -> int:
    """How many records the entries are sure to make."""
    size = 0
    for entry in entries:
        if isinstance(entry, Loop):
            size += len(items_of(entry.items) or ()) * _least_size(entry.entries)
        else:
            size += isinstance(entry, Prototype)
    return size


def prototypes_in(entries: list[Entry]) -> Iterator[Prototype]:
    for entry in entries:
        if isinstance(entry, Prototype):
            yield entry
        elif isinstance(entry, Loop):
            yield from prototypes_in(entry.entries)
