"""A pattern's immediates as values of the C++ evaluator: integers, APInts and APFloats that stand for every value.

Arithmetic on them makes terms, and a comparison forks the case. Whatever is not modelled here asks for a plain number,
and gets a case for each that the predicates allow.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import z3

from isel.cxx.arithmetic import COMPARISONS
from isel.cxx.library.floats import APFloat
from isel.cxx.library.integers import APInt, width
from isel.cxx.modelled import Functions, Model, spelled
from isel.cxx.values import I64, U32, U64, CxxValue, Integer, OpenInteger, Unknown, UnknownError, c_int, integer
from isel.meanings import bits, floats
from isel.meanings.case import MAX_VALUES, Case
from isel.meanings.registry import Term

_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_PROMOTED: tuple[type[int], ...] = (int, U32, I64, U64)
_SAME_FOR_BOTH_SIGNS: dict[str, Callable[[Term, Term], Term]] = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "&": lambda a, b: a & b,
    "|": lambda a, b: a | b,
    "^": lambda a, b: a ^ b,
}
_TOO_MANY = f"the C++ does something with an immediate that isel can follow for only {MAX_VALUES} values"


def _size(held: type[int]) -> int:
    return held.bits if issubclass(held, Integer) else 32


def _is_signed(held: type[int]) -> bool:
    return held.is_signed if issubclass(held, Integer) else True


def _held(value: CxxValue) -> type[int]:
    return value.held if isinstance(value, OpenInt) else type(value) if isinstance(value, Integer) else int


def _promoted(*values: CxxValue) -> type[int]:
    return _PROMOTED[max(_PROMOTED.index(held) if held in _PROMOTED else 0 for held in map(_held, values))]


def term_of(value: CxxValue, size: int) -> Term:
    """Any C++ integer, converted to this width."""
    if isinstance(value, OpenInt):
        return bits.extend(value.term, size, _is_signed(value.held))
    if isinstance(value, OpenAPInt):
        return bits.zext(value.term, size)
    return z3.BitVecVal(value.value if isinstance(value, APInt) else integer(value), size)


def _plain(case: Case, term: Term) -> int:
    value = case.number(term)
    if value is None:
        raise UnknownError(_TOO_MANY)
    return value


class OpenInt(OpenInteger):
    def __init__(self, case: Case, term: Term, held: type[int]) -> None:
        self.case = case
        self.term = bits.zext(term, _size(held))
        self.held = held

    def converted(self, held: type[int]) -> OpenInt:
        return OpenInt(self.case, term_of(self, _size(held)), held)

    def truth(self) -> bool:
        return self.case.decide(self.term != 0)

    def number(self) -> int:
        value = _plain(self.case, self.term)
        return self.held.of(value) if issubclass(self.held, Integer) else c_int(value)

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("u-", "u~"):
            own = self.converted(_promoted(self))
            return OpenInt(self.case, -own.term if operator == "u-" else ~own.term, own.held)
        if not isinstance(other, (int, OpenInt)):
            return NotImplemented
        return self._binary(operator[1:], other, self) if operator[0] == "r" else self._binary(operator, self, other)

    def _binary(self, operator: str, left: CxxValue, right: CxxValue) -> Any:
        is_shift = operator in ("<<", ">>")
        held = _promoted(left) if is_shift else _promoted(left, right)
        size, is_signed = _size(held), _is_signed(held)
        a, b = term_of(left, size), term_of(right, size)
        if operator in _RELATIONS:
            return self.case.decide(bits.compare(_RELATIONS[operator], a, b, is_signed))
        if is_shift:
            if self.case.decide(z3.UGE(term_of(right, 64), size)):
                return Unknown(f"C++ shifts a {size}-bit integer by as much or more")
            return OpenInt(self.case, a << b if operator == "<<" else a >> b if is_signed else z3.LShR(a, b), held)
        if operator in ("/", "%"):
            if self.case.decide(b == 0):
                return Unknown("C++ divides by zero")
            quotient, remainder = (a / b, z3.SRem(a, b)) if is_signed else (z3.UDiv(a, b), z3.URem(a, b))
            return OpenInt(self.case, quotient if operator == "/" else remainder, held)
        compute = _SAME_FOR_BOTH_SIGNS.get(operator)
        return OpenInt(self.case, compute(a, b), held) if compute else NotImplemented


def _is_power_of_2(a: Term) -> Term:
    return z3.And(a != 0, a & (a - 1) == 0)


def _is_mask(a: Term) -> Term:
    return z3.And(a != 0, a & (a + 1) == 0)


def _is_shifted_mask(a: Term) -> Term:
    return z3.And(a != 0, _is_mask(a | (a - 1)))


def _fits(a: Term, size: int, is_signed: bool, shift: int = 0) -> Term:
    low = min(size + shift, a.size())
    fits = (bits.sext_low(a, low) if is_signed else bits.zext_low(a, low)) == a if low else a == 0
    return z3.And(fits, a & ((1 << shift) - 1) == 0)


_COUNTS: dict[tuple[str, str], Callable[[Term], Term]] = {
    ("countTrailingZeros", "countr_zero"): bits.trailing_zeros,
    ("countTrailingOnes", "countr_one"): lambda a: bits.trailing_zeros(~a),
    ("countLeadingZeros", "countl_zero"): bits.leading_zeros,
    ("countLeadingOnes", "countl_one"): lambda a: bits.leading_zeros(~a),
    ("countPopulation", "popcount"): bits.count_ones,
}


def open_functions(case: Callable[[], Case]) -> Functions:
    """The functions of `isel.cxx.library.bits` that predicates apply to immediates which have many values."""

    def test(holds: Callable[[Term], Term], size: int) -> Callable[[CxxValue], bool]:
        return lambda value: case().decide(holds(term_of(value, size)))

    def fits(is_signed: bool, size: CxxValue, shift: CxxValue, value: CxxValue) -> bool:
        return case().decide(_fits(term_of(value, 64), width(size), is_signed, width(shift)))

    def count(counter: Callable[[Term], Term], held: type[int]) -> Callable[[CxxValue], OpenInt]:
        return lambda value: OpenInt(case(), counter(term_of(value, _size(_held(value)))), held)

    def logarithm(size: int) -> Callable[[CxxValue], OpenInt]:
        return lambda value: OpenInt(case(), size - 1 - bits.leading_zeros(term_of(value, size)), U32)

    def extension(held: type[int]) -> Model:
        def extend(value: CxxValue, size: CxxValue) -> OpenInt:
            return OpenInt(case(), bits.sext_low(term_of(value, _size(held)), width(size)), held)

        return Model(extend, template_is_last=True)

    tests = {"isPowerOf2": _is_power_of_2, "isMask": _is_mask, "isShiftedMask": _is_shifted_mask}
    return spelled(
        {
            "isInt isIntN": lambda size, value: fits(True, size, 0, value),
            "isUInt isUIntN": lambda size, value: fits(False, size, 0, value),
            "isShiftedInt": lambda size, shift, value: fits(True, size, shift, value),
            "isShiftedUInt": lambda size, shift, value: fits(False, size, shift, value),
            "SignExtend32": extension(int),
            "SignExtend64": extension(I64),
            **{f"{name}_{size}": test(holds, size) for name, holds in tests.items() for size in (32, 64)},
            **{f"Log2_{size}": logarithm(size) for size in (32, 64)},
            **{old: count(counter, U32) for (old, _), counter in _COUNTS.items()},
            **{f"{new} std::{new}": count(counter, int) for (_, new), counter in _COUNTS.items()},
        }
    )


class OpenAPInt(APInt):
    classes = ("APInt",)

    def __init__(self, case: Case, term: Term) -> None:
        self.case = case
        self.term = term
        self.bits = term.size()

    @property
    def value(self) -> int:  # type: ignore[override]
        return _plain(self.case, self.term)

    def method(self, name: str) -> Callable[..., Any] | None:
        return _APINT_METHODS.get(name) or super().method(name)

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator in ("u-", "u~"):
            return OpenAPInt(self.case, -self.term if operator == "u-" else ~self.term)
        if operator in ("==", "!="):
            return self.compare(_RELATIONS[operator], other, is_signed=False)
        if operator in _SAME_FOR_BOTH_SIGNS and self.bits <= 64:
            return OpenAPInt(self.case, _SAME_FOR_BOTH_SIGNS[operator](self.term, term_of(other, self.bits)))
        return super().operate(operator, other)

    def compare(self, relation: str, other: CxxValue, is_signed: bool) -> bool:
        """With an APInt of its width, or with a 64-bit integer."""
        size = max(self.bits, 64)
        theirs = term_of(other, other.bits if isinstance(other, APInt) else 64)
        a, b = (bits.extend(side, size, is_signed) for side in (self.term, theirs))
        return self.case.decide(bits.compare(relation, a, b, is_signed))


def _asks(holds: Callable[..., Term]) -> Callable[..., bool]:
    return lambda a, *sizes: a.case.decide(holds(a.term, *map(width, sizes)))


_APINT_METHODS = spelled(
    {
        "getZExtValue": lambda a: OpenInt(a.case, a.term, U64),
        "getSExtValue": lambda a: OpenInt(a.case, bits.sext(a.term, 64), I64),
        "trunc zext zextOrTrunc": lambda a, size: OpenAPInt(a.case, bits.zext(a.term, width(size))),
        "sext sextOrTrunc": lambda a, size: OpenAPInt(a.case, bits.sext(a.term, width(size))),
        "isIntN": _asks(lambda a, size: _fits(a, size, is_signed=False)),
        "isSignedIntN": _asks(lambda a, size: _fits(a, size, is_signed=True)),
        "isZero isNullValue": _asks(lambda a: a == 0),
        "isOne isOneValue": _asks(lambda a: a == 1),
        "isAllOnes isAllOnesValue": _asks(lambda a: a == -1),
        "isNegative": _asks(lambda a: a < 0),
        "isNonNegative": _asks(lambda a: a >= 0),
        "isPowerOf2": _asks(_is_power_of_2),
        "isMask": _asks(lambda a, size=None: _is_mask(a) if size is None else a == (1 << size) - 1),
        "isShiftedMask": lambda a: a.case.decide(_is_shifted_mask(a.term)),
        **{
            sign + relation: lambda a, b, relation=relation, sign=sign: a.compare(relation, b, sign == "s")
            for relation in ("lt", "le", "gt", "ge")
            for sign in "su"
        },
        **{
            " ".join(names): lambda a, counter=counter: OpenInt(a.case, counter(a.term), U32)
            for names, counter in _COUNTS.items()
        },
    }
)


class OpenFloat(APFloat):
    """It also stands for the `float` or `double` that it is converted to."""

    classes = ("APFloat",)

    def __init__(self, case: Case, pattern: Term, type: str) -> None:
        self.case = case
        self.pattern = pattern
        self.term = floats.from_bits(pattern, type)
        self.type = type

    def method(self, name: str) -> Callable[..., Any] | None:
        return super().method(name) if name == "getSemantics" else _APFLOAT_METHODS.get(name)

    def operate(self, operator: str, other: CxxValue) -> Any:
        if operator not in COMPARISONS or not isinstance(other, (int, float)):
            return Unknown("C++ computes with a float immediate")
        wide = z3.fpFPToFP(floats.NEAREST, self.term, z3.Float64())
        relation = "eq" if operator == "!=" else _RELATIONS[operator]
        return self.case.decide(floats.compare(relation, wide, floats.constant(float(other), wide))) != (
            operator == "!="
        )

    def is_exactly(self, other: CxxValue) -> bool:
        if not isinstance(other, (int, float)):
            raise UnknownError("C++ compares a float immediate with an APFloat")
        return self.case.decide(self.term == floats.constant(float(other), self.term))


def _is(*tests: Callable[[Term], Term]) -> Callable[[OpenFloat], bool]:
    return lambda a: a.case.decide(z3.And([test(a.term) for test in tests]))


_APFLOAT_METHODS = spelled(
    {
        "isZero": _is(z3.fpIsZero),
        "isPosZero": _is(z3.fpIsZero, z3.fpIsPositive),
        "isNegZero": _is(z3.fpIsZero, z3.fpIsNegative),
        "isInfinity": _is(z3.fpIsInf),
        "isPosInfinity": _is(z3.fpIsInf, z3.fpIsPositive),
        "isNegInfinity": _is(z3.fpIsInf, z3.fpIsNegative),
        "isNaN": _is(z3.fpIsNaN),
        "isNegative": lambda a: a.case.decide(a.pattern < 0),
        "isExactlyValue": OpenFloat.is_exactly,
        "convertToFloat convertToDouble": lambda a: a,
        "bitcastToAPInt": lambda a: OpenAPInt(a.case, a.pattern),
    }
)
