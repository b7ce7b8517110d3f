"""Align, TypeSize and ElementCount."""

from __future__ import annotations

from typing import Any

from isel.cxx.arithmetic import COMPARISONS
from isel.cxx.kinds import ModelKind
from isel.cxx.library.containers import Optional
from isel.cxx.modelled import spelled
from isel.cxx.values import U32, U64, CxxValue, Object, Unknown, boolean, integer


class Align(Object):
    __slots__ = ("value",)
    methods = spelled({"value": lambda align: U64(align.value)})

    def __init__(self, value: int) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Align) and self.value == other.value

    def __hash__(self) -> int:
        return hash(self.value)

    def number(self) -> int:
        return U64(self.value)


class LeastAlign(Object):
    """An alignment of which only a lower bound is known."""

    classes = ("Align",)
    methods = spelled({"value": lambda align: align})

    def __init__(self, least: int, doubt: Unknown) -> None:
        self.least = least
        self.doubt = doubt

    def number(self) -> Unknown:
        return self.doubt

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator not in COMPARISONS:
            return NotImplemented
        compare, bound = COMPARISONS[operator], integer(other)
        answers = {compare(value, bound) for value in (self.least, max(self.least, bound), 1 << 64)}
        return answers.pop() if len(answers) == 1 else self.doubt


class Size(Object):
    """A number of bits, bytes or elements, which may be a multiple of `vscale`."""

    __slots__ = ("is_scalable", "value")
    classes = ("TypeSize",)

    def __init__(self, value: int, is_scalable: bool = False) -> None:
        self.value = value
        self.is_scalable = is_scalable

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Size) and (self.value, self.is_scalable) == (other.value, other.is_scalable)

    def __hash__(self) -> int:
        return hash(self.value)

    def number(self) -> int | Unknown:
        return Unknown("the C++ takes a scalable size for a number") if self.is_scalable else U64(self.value)

    def truth(self) -> bool:
        return self.value != 0

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("==", "!=") and isinstance(other, Size):
            return (self == other) == (operator == "==")
        return Size(self.value * integer(other), True) if operator == "*" and self.is_scalable else NotImplemented


Size.methods = spelled(
    {
        "getValue getFixedValue getFixedSize": Size.number,
        "getKnownMinValue getKnownMinSize": lambda size: U64(size.value),
        "hasValue isPrecise": lambda size: True,
        "isScalable": lambda size: size.is_scalable,
        "isFixed": lambda size: not size.is_scalable,
        "isZero": lambda size: not size.value,
        "isKnownMultipleOf": lambda size, factor: size.value % integer(factor) == 0,
        "divideCoefficientBy": lambda size, divisor: Size(size.value // integer(divisor), size.is_scalable),
    }
)


def _align(value: CxxValue = 1) -> CxxValue:
    return value if isinstance(value, LeastAlign) else Align(integer(value))


def _maybe_align(value: CxxValue = 0) -> CxxValue:
    return Optional(_align(value)) if isinstance(value, LeastAlign) or integer(value) else Optional()


ALIGNMENT_KINDS = {
    "Align": ModelKind("Align", Align, _align),
    "MaybeAlign": ModelKind("MaybeAlign", Optional, _maybe_align, (Align, int)),
    **{
        name: ModelKind(name, Size, lambda value=0, is_scalable=False: Size(integer(value), boolean(is_scalable)))
        for name in ("TypeSize", "ElementCount", "LocationSize")
    },
}
ALIGNMENT_FUNCTIONS = spelled(
    {
        "TypeSize::Fixed TypeSize::getFixed ElementCount::getFixed": lambda value: Size(integer(value)),
        "TypeSize::Scalable TypeSize::getScalable ElementCount::getScalable": lambda value: Size(integer(value), True),
        "Log2": lambda align: U32(integer(align).bit_length() - 1),
        "isAligned": lambda align, value: integer(value) % integer(align) == 0,
        "commonAlignment": lambda align, offset: Align((both := integer(align) | integer(offset)) & -both),
    }
)
