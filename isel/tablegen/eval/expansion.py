"""Unrolls loops and copies the bodies of multiclasses."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from isel.tablegen.eval.bindings import Bindings, Completion, bind
from isel.tablegen.eval.drafts import Check, Draft, Entry, Loop
from isel.tablegen.eval.operations import Choice, choose
from isel.tablegen.eval.terms import items_of
from isel.tablegen.eval.world import World
from isel.tablegen.spelling import brief
from isel.tablegen.values import Fault, Term, Value

Sink: TypeAlias = Callable[[Entry], None]


class Expansion:
    """One pass over some entries. In the `final` one, every loop must run."""

    def __init__(self, world: World, final: bool, sink: Sink, site: tuple[int, ...] = ()) -> None:
        self._world = world
        self._final = final
        self._sink = sink
        self._site = site
        self._values: dict[str, Value] = {}
        self._deferred: dict[str, Term] = {}
        self._offers = 0

    def run(self, entries: list[Entry], bindings: Bindings | None = None) -> None:
        if bindings is not None:
            self._values = dict(bindings)  # type: ignore[arg-type]
            self._deferred = bindings.deferred or {}
            self._offers = bindings.offers
        self._world.spend(0, len(entries))
        self._expand(entries, self._sink)

    def _bindings(self, in_record: bool = True) -> Bindings:
        bindings = bind(self._world, self._values, self._offers, in_record)
        if self._deferred:
            bindings.deferred = self._deferred.copy()
        return bindings

    def _expand(self, entries: list[Entry], sink: Sink) -> None:
        self._world.spend(len(entries))
        adds_defs = sink == self._world.add_entry
        shared = None
        for entry in entries:
            if isinstance(entry, Draft):
                if shared is None or adds_defs:  # a new def can change what a !cast gives
                    shared = self._bindings()
                sink(entry.substituted(shared, self._site))
            else:
                try:
                    if isinstance(entry, Check):
                        sink(entry.substituted(self._bindings(False)))
                    else:
                        self._loop(entry, sink)
                except Fault as fault:
                    if fault.position is None:
                        fault.notes += [("instantiated here", position) for position in self._site]
                    raise fault.at(entry.position) from None

    def _loop(self, loop: Loop, sink: Sink) -> None:
        value = self._bindings(False).apply(loop.items)
        if self._final and isinstance(value, Choice):
            test, yes, no = value.args
            value = choose(Completion(self._world, None).apply(test), yes, no, value.type)
        items = items_of(value)
        if items is None:
            if self._final:
                what = "the list of this foreach" if loop.variable else "the condition of this if"
                shown = value.args[0] if isinstance(value, Choice) and not loop.variable else value
                raise Fault(f"{what} does not resolve: {brief(shown)}")
            kept = Loop(loop.position, loop.variable, value, [])
            self._expand(loop.entries, kept.entries.append)
            sink(kept)
        elif loop.variable is None:
            if items:
                self._expand(loop.entries, sink)
        else:
            name, outer_values, outer_offers = loop.variable.name, self._values, self._offers
            self._values = outer_values.copy()
            self._offers |= self._world.kinds_of_name[name]
            self._world.spend(0, len(items) * _least_size(loop.entries))
            for self._values[name] in self._world.paced(items):  # noqa: B020
                self._expand(loop.entries, sink)
            self._values, self._offers = outer_values, outer_offers


def _least_size(entries: list[Entry]) -> int:
    """How many records the entries are sure to make."""
    size = 0
    for entry in entries:
        if isinstance(entry, Loop):
            size += len(items_of(entry.items) or ()) * _least_size(entry.entries)
        else:
            size += isinstance(entry, Draft)
    return size


def drafts_in(entries: list[Entry]) -> Iterator[Draft]:
    for entry in entries:
        if isinstance(entry, Draft):
            yield entry
        elif isinstance(entry, Loop):
            yield from drafts_in(entry.entries)
