"""C++ functions that are modelled in Python, and how one is called."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from isel.cxx.kinds import accepts, first_unknown
from isel.cxx.places import Fixed, Operand, Place
from isel.cxx.values import CxxValue, StuckError, Unknown, UnknownError

Functions: TypeAlias = Mapping[str, Callable[..., Any]]


class Model:
    """A function that needs more than the values of its arguments, or does more than return one."""

    def __init__(
        self,
        function: Callable[..., Any],
        places: Sequence[int] = (),
        writes: bool = False,
        takes_unknown: bool = False,
        has_effects: bool = False,
        may_decline: bool = False,
        template_is_last: bool = False,
    ) -> None:
        self.function = function
        self.places = places  # the arguments that it takes by reference; a method's object is the first
        self.writes = writes  # it may assign to them
        self.takes_unknown = takes_unknown  # otherwise an unknown argument makes the result unknown
        self.has_effects = has_effects  # outside the variables, so that nothing can go on if it is unknown
        self.may_decline = may_decline  # if its result is unknown, the checkout's own definition is run
        self.template_is_last = template_is_last  # a template argument stands in for its last argument

    def __call__(self, *arguments: Any) -> Any:
        return self.function(*arguments)


def spelled(table: Functions) -> dict[str, Callable[..., Any]]:
    """A table in which a key lists the spellings that LLVM's versions have for one function."""
    return {name: function for names, function in table.items() for name in names.split()}


def writing(function: Callable[..., Any], *places: int, takes_unknown: bool = False) -> Model:
    """It gets these arguments as places, and may assign to them."""
    return Model(function, places or (0,), True, takes_unknown)


def mutator(function: Callable[..., CxxValue], takes_unknown: bool = False) -> Model:
    """A method that changes its object into what `function` returns."""

    def mutate(place: Place, *arguments: CxxValue) -> Place:
        if not accepts(function, 1 + len(arguments)):
            raise UnknownError("this form of the C++ method is not modelled")
        place.set(function(place.get(), *arguments))
        return place

    return writing(mutate, takes_unknown=takes_unknown)


def effect(function: Callable[..., Any]) -> Model:
    return Model(function, has_effects=True)


def lenient(function: Callable[..., Any]) -> Model:
    """It can do its work with unknown arguments."""
    return Model(function, takes_unknown=True)


def declining(function: Callable[..., Any]) -> Model:
    return Model(function, may_decline=True)


_PLAIN = Model(print)


def invoke(
    name: str, function: Callable[..., Any], this: Operand, template: Sequence[CxxValue], operands: Sequence[Operand]
) -> Operand:
    """`this` is None for a free function."""
    model = _PLAIN
    if type(function) is Model:
        model, function = function, function.function
    if template:
        operands = [*operands, *template] if model.template_is_last else [*template, *operands]
    if this is not None:
        operands = [this, *operands]
    arguments: list[Any] = [it.get() if isinstance(it, Place) else it for it in operands]
    places = [index for index in model.places if index < len(operands)]
    doubt = None
    if not model.takes_unknown:
        doubt = first_unknown(
            [it for index, it in enumerate(arguments) if index not in places] if places else arguments
        )
    for index in places:
        arguments[index] = operands[index] if isinstance(operands[index], Place) else Fixed(arguments[index])
    try:
        if doubt is None and accepts(function, len(arguments)):
            return function(*arguments)  # type: ignore[no-any-return]
    except StuckError:
        raise
    except UnknownError as fault:
        doubt = fault.unknown
    if doubt is None:
        doubt = Unknown(f"this form of the C++ function {name}() is not modelled")
    if model.has_effects:
        raise StuckError(doubt)
    for index in places if model.writes else ():
        if not isinstance(arguments[index], Fixed):
            arguments[index].set(doubt)
    return doubt
