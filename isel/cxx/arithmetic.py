"""C's conversions and operators, on an LP64 host.

Signed overflow wraps, as it does in the compilers that build LLVM. Division by zero and a shift past the width have no
dependable result, and are unknown.
"""

from __future__ import annotations

import math
import operator as python
from collections.abc import Callable
from typing import Any

from isel.cxx.values import (
    F32,
    I64,
    U32,
    U64,
    CxxValue,
    Enumerator,
    Integer,
    Object,
    OpenInteger,
    Unknown,
    Unnumbered,
    c_int,
    truth,
    unnumbered,
)

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": python.eq,
    "!=": python.ne,
    "<": python.lt,
    "<=": python.le,
    ">": python.gt,
    ">=": python.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", **{same: same for same in ("==", "!=", *"+*&|^")}}
# The types that integers are promoted to. Of two, the later one is their common type.
_PROMOTED: tuple[Callable[[int], int], ...] = (c_int, U32.of, I64.of, U64.of)


def truncated_quotient(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return -quotient if (left < 0) != (right < 0) else quotient


def truncated_remainder(left: int, right: int) -> int:
    return left - right * truncated_quotient(left, right)


INTEGER_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "/": truncated_quotient,
    "%": truncated_remainder,
    "&": python.and_,
    "|": python.or_,
    "^": python.xor,
}
_FLOAT_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "/": python.truediv,
}


def bits_of(value: int) -> int:
    return value.bits if isinstance(value, Integer) else 32


def _rank(value: int) -> int:
    if not isinstance(value, Integer) or value.bits < 32:
        return 0
    return (value.bits == 64) * 2 + (not value.is_signed)


def as_number(value: CxxValue) -> int | float | Unknown:
    if isinstance(value, (int, float, Unknown)):
        return value
    if isinstance(value, Unnumbered):
        return unnumbered(value)
    number = value.number() if isinstance(value, Object) else None
    return Unknown("C++ arithmetic on what is not a number") if number is None else number


def to_integer(value: CxxValue, wrap: Callable[[int], int]) -> CxxValue:
    if isinstance(value, Unnumbered):
        return value  # an enumerator kept in an integer is still that enumerator
    number = as_number(value)
    if isinstance(number, float):
        fits = math.isfinite(number) and wrap(int(number)) == int(number)
        return wrap(int(number)) if fits else Unknown("a C++ float does not fit its integer type")
    return number if isinstance(number, Unknown) else wrap(number)


def in_common_type(value: int | float, other: CxxValue) -> CxxValue:
    """The value of `?:`, whose type is that of both arms."""
    if type(value) is type(other):
        return value
    if isinstance(other, int) and isinstance(value, int):
        return _PROMOTED[max(_rank(value), _rank(other))](value)
    if isinstance(other, (int, float)):
        return F32.of(value) if float not in (type(value), type(other)) else float(value)
    return other if value < 0 and isinstance(other, Unknown) else value


def negation(value: CxxValue) -> bool | Unknown:
    known = truth(value)
    return known if isinstance(known, Unknown) else not known


def unary(operator: str, value: CxxValue) -> CxxValue:
    if operator == "!":
        return negation(value)
    if isinstance(value, Object) and (result := value.operate("u" + operator, None)) is not NotImplemented:
        return result  # type: ignore[no-any-return]
    number = as_number(value)
    if isinstance(number, Unknown):
        return number
    if isinstance(number, float):
        return Unknown("C++ applies ~ to a float") if operator == "~" else type(number)(float(f"{operator}1") * number)
    return _PROMOTED[_rank(number)](-number if operator == "-" else ~int(number) if operator == "~" else number)


def binary(operator: str, left: CxxValue, right: CxxValue) -> CxxValue:
    """Any operator but `&&`, `||`, `[]` and assignment."""
    if isinstance(left, int) and isinstance(right, int):
        return _on_integers(operator, left, right)
    if isinstance(left, Unknown):
        return left
    if isinstance(right, Unknown):
        return right
    result: CxxValue = left.operate(operator, right) if isinstance(left, Object) else NotImplemented
    if result is NotImplemented and isinstance(right, OpenInteger):
        result = right.operate("r" + operator, left)
    if result is NotImplemented and operator in _MIRRORED and isinstance(right, Object):
        result = right.operate(_MIRRORED[operator], left)
    if result is not NotImplemented:
        return result
    if operator in ("==", "!=") and (same := _identity(left, right)) is not None:
        return same if operator == "==" else negation(same)
    if operator == "+" and isinstance(left, str) and isinstance(right, (str, int)):
        return left + (right if isinstance(right, str) else chr(right & 0xFF))
    first, second = as_number(left), as_number(right)
    if isinstance(first, Unknown):
        return first
    if isinstance(second, Unknown):
        return second
    if isinstance(first, int) and isinstance(second, int):
        return _on_integers(operator, first, second)
    return _on_floats(operator, first, second)


def _identity(left: CxxValue, right: CxxValue) -> bool | Unknown | None:
    """Equality of what is not a number; None if the ordinary rules apply."""
    if isinstance(left, (Unnumbered, Enumerator)) and isinstance(right, (Unnumbered, Enumerator)):
        if ("::" + left.name).endswith("::" + right.name) or right.name.endswith("::" + left.name):
            return True
        return False if any(isinstance(side, Unnumbered) and side.is_distinct for side in (left, right)) else None
    if isinstance(left, str) and isinstance(right, str):
        return left == right
    if left is None or right is None:
        return negation(right if left is None else left)
    if isinstance(left, Object) and isinstance(right, Object) and left.is_handle and right.is_handle:
        return left == right
    return None


def _on_integers(operator: str, left: int, right: int) -> CxxValue:
    compare = COMPARISONS.get(operator)
    if compare and left >= 0 and right >= 0:
        return compare(left, right)
    if operator in ("<<", ">>"):
        bits = max(bits_of(left), 32)
        if not 0 <= right < bits:
            return Unknown(f"C++ shifts a {bits}-bit integer by {right}")
        return _PROMOTED[_rank(left)](left << right if operator == "<<" else left >> right)
    wrap = _PROMOTED[max(_rank(left), _rank(right))]
    if compare:
        return compare(wrap(left), wrap(right))
    if operator not in INTEGER_OPERATORS:
        return Unknown(f"C++ applies {operator} to an integer")
    if operator in "/%":
        if not right:
            return Unknown("C++ divides by zero")
        left, right = wrap(left), wrap(right)
    return wrap(INTEGER_OPERATORS[operator](left, right))


def _on_floats(operator: str, left: float, right: float) -> CxxValue:
    rounded: Callable[[float], float] = float if float in (type(left), type(right)) else F32.of
    first, second = rounded(left), rounded(right)
    if operator in COMPARISONS:
        return COMPARISONS[operator](first, second)
    if operator not in _FLOAT_OPERATORS or (operator == "/" and not second):
        return Unknown(f"C++ applies {operator} to floats for which it is not defined")
    return rounded(_FLOAT_OPERATORS[operator](first, second))
