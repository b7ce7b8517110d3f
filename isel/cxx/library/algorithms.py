"""The free functions on ranges, iterators and tuples."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cmp_to_key
from typing import Any

from isel.cxx.arithmetic import binary, unary
from isel.cxx.library.containers import Tie, Tuple, Vector, between
from isel.cxx.modelled import Model, lenient, spelled, writing
from isel.cxx.places import Place, Pointer
from isel.cxx.values import I64, U64, CxxValue, Object, StuckError, UnknownError, boolean, elements, instance, integer


def _split(arguments: Sequence[CxxValue]) -> tuple[Sequence[CxxValue], CxxValue]:
    """The elements, given as a range or as two iterators, and the last argument."""
    if len(arguments) not in (2, 3):
        raise UnknownError("this form of a C++ algorithm is not modelled")
    return elements(arguments[0]) if len(arguments) == 2 else between(*arguments[:2]), arguments[-1]


def _test(given: CxxValue) -> Callable[[CxxValue], bool]:
    if not callable(given):
        raise UnknownError("a C++ algorithm is given what is not a function")
    return lambda item: boolean(given(item))


def _equal_to(wanted: CxxValue) -> Callable[[CxxValue], bool]:
    return lambda item: boolean(binary("==", item, wanted))


def _search(
    make_test: Callable[[CxxValue], Callable[[CxxValue], bool]], finish: Callable[[Any], CxxValue]
) -> Callable[..., CxxValue]:
    def search(*arguments: CxxValue) -> CxxValue:
        items, last = _split(arguments)
        return finish(map(make_test(last), items))

    return search


def _finder(make_test: Callable[[CxxValue], Callable[[CxxValue], bool]]) -> Callable[..., CxxValue]:
    def find(*arguments: CxxValue) -> CxxValue:
        items, last = _split(arguments)
        index = next((index for index, item in enumerate(items) if make_test(last)(item)), len(items))
        return binary("+", arguments[0], index) if len(arguments) == 3 else Pointer.into(arguments[0], index)

    return find


def _swap(first: Place, second: Place) -> None:
    old = first.get()
    first.set(second.get())
    second.set(old)


def _store(start: CxxValue, items: Sequence[CxxValue]) -> CxxValue:
    if not isinstance(start, Pointer):
        raise StuckError("the C++ writes through an iterator that is not modelled")
    for index, item in enumerate(items):
        place = start.operate("[]", index)
        place.set(place.kind.convert(item))
    return binary("+", start, len(items))


def _written(function: Callable[..., CxxValue]) -> Model:
    """It writes through an iterator, which cannot be made unknown."""
    return Model(function, has_effects=True)


def _sort(place: Place, precedes: CxxValue = None) -> None:
    def is_before(first: Any, second: Any) -> bool:
        return boolean(precedes(first, second) if callable(precedes) else binary("<", first, second))

    vector = instance(place.get(), Vector)
    place.set(vector.like(sorted(vector.items, key=cmp_to_key(lambda a, b: is_before(b, a) - is_before(a, b)))))


def _pick(operator: str, *given: CxxValue) -> CxxValue:
    values = [it for it in given if not hasattr(it, "convert")]
    best, *others = elements(values[0]) if len(values) == 1 else values
    for other in others:
        best = other if boolean(binary(operator, other, best)) else best
    return given[0].convert(best) if hasattr(given[0], "convert") else best  # type: ignore[union-attr]


class _Numbered(Tuple):
    """An element of `enumerate`."""

    methods = spelled({"index": lambda it: it.items[0], "value": lambda it: it.items[1]})


def _sequence(*given: CxxValue) -> Vector:
    bounds = [integer(it) for it in given if not isinstance(it, Object)]
    return Vector(range(*bounds[:2]))


def _append_range(place: Place, more: CxxValue) -> None:
    old = instance(place.get(), Vector)
    place.set(old.like(old.items, old.converted(elements(more))))


def _both(name: str) -> str:
    return f"{name} std::{name}"


ALGORITHMS = spelled(
    {
        _both("any_of"): _search(_test, any),
        _both("all_of"): _search(_test, all),
        _both("none_of"): _search(_test, lambda answers: not any(answers)),
        _both("count_if"): _search(_test, lambda answers: I64(sum(answers))),
        _both("count"): _search(_equal_to, lambda answers: I64(sum(answers))),
        "is_contained": _search(_equal_to, any),
        _both("find"): _finder(_equal_to),
        _both("find_if"): _finder(_test),
        "all_equal is_splat": lambda items: all(map(_equal_to(elements(items)[0]), elements(items))),
        "std::swap": writing(_swap, 0, 1),
        "std::copy": _written(lambda first, last, target: _store(target, between(first, last))),
        "std::fill": _written(lambda first, last, item: _store(first, [item] * len(between(first, last)))),
        "std::reverse": _written(lambda first, last: _store(first, between(first, last)[::-1])),
        "transform": _written(lambda items, target, function: _store(target, list(map(function, elements(items))))),
        "sort stable_sort": writing(_sort),
        "std::min": lambda *given: _pick("<", *given),
        "std::max": lambda *given: _pick(">", *given),
        "std::clamp": lambda value, low, high: _pick("<", _pick(">", value, low), high),
        "std::abs abs llabs": lambda value: _pick(">", value, unary("-", value)),
        "std::move std::forward std::ref std::cref to_underlying": Model(lambda *given: given[-1], places=(0, 1)),
        "std::begin": Model(lambda place: Pointer.into(place), places=[0]),
        "std::end": Model(lambda place: Pointer.into(place, len(elements(place.get()))), places=[0]),
        "std::next": lambda iterator, count=1: binary("+", iterator, count),
        "std::prev": lambda iterator, count=1: binary("-", iterator, count),
        "std::distance": lambda first, last: I64(len(between(first, last))),
        "std::size size array_lengthof range_size": lambda items: U64(len(elements(items))),
        "hasSingleElement": lambda items: len(elements(items)) == 1,
        "make_range": lambda first, last: Vector(between(first, last)),
        "makeArrayRef": lambda first, last=None: Vector(
            between(first, last) if last is not None else getattr(first, "items", [first])
        ),
        "to_vector": lambda *given: Vector(elements(given[-1])),
        "make_early_inc_range": lambda items: items.early() if hasattr(items, "early") else Vector(elements(items)),
        "reverse": lambda items: Vector(elements(items)[::-1]),
        "drop_begin": lambda items, count=1: Vector(elements(items)[integer(count) :]),
        "drop_end": lambda items, count=1: Vector(elements(items)[: len(elements(items)) - integer(count)]),
        "enumerate": lambda items: Vector([_Numbered((U64(i), it)) for i, it in enumerate(elements(items))]),
        "zip zip_equal": lambda *ranges: Vector([Tuple(row) for row in zip(*map(elements, ranges), strict=False)]),
        "seq": _sequence,
        "append_range": writing(_append_range),
        "std::make_pair std::make_tuple": lenient(lambda *parts: Tuple(parts)),
        "std::tie": Model(lambda *places: Tie(places), places=range(16)),
        "std::get": lambda index, parts: elements(parts)[integer(index)],
        "call_once": Model(lambda flag, function: function(), takes_unknown=True),
    }
)
