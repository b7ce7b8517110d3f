"""EVT, MVT and SDVTList."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from isel.cxx.arithmetic import COMPARISONS
from isel.cxx.kinds import ModelKind
from isel.cxx.library.alignment import Size
from isel.cxx.library.containers import Vector
from isel.cxx.library.integers import width
from isel.cxx.modelled import lenient, spelled
from isel.cxx.values import U32, U64, CxxValue, Object, Unknown, UnknownError, Unnumbered, boolean, instance
from isel.support.valuetypes import TypeShape, shape

INVALID = "INVALID_SIMPLE_VALUE_TYPE"
_TYPE_CLASSES = ("EVT", "MVT", "MVT::SimpleValueType", "LLT")
_SIZED = {"x86mmx": 64, "i64x8": 512, "x86amx": 8192}


class ValueType(Object):
    __slots__ = ("name",)
    classes = ("EVT", "MVT")  # it also plays the IR's Type and GlobalISel's LLT

    def __init__(self, name: str) -> None:
        self.name = name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ValueType) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    @property
    def shape(self) -> TypeShape:
        return shape(self.name)

    @property
    def size(self) -> Size:
        bits = self.shape.bits or _SIZED.get(self.name)
        if not bits:
            raise UnknownError(f"the C++ asks about the size of the type {self.name}")
        return Size(bits, self.shape.is_scalable)

    @property
    def bits(self) -> int:
        return int(instance(self.size.number(), int))

    def field(self, name: str) -> Any:
        return self if name in ("SimpleTy", "V") else NotImplemented

    def operate(self, operator: str, other: CxxValue) -> Any:
        if isinstance(other, PossibleTypes) or operator not in COMPARISONS:
            return NotImplemented
        if operator in ("==", "!="):
            return (self.name == type_name(other)) == (operator == "==")
        theirs = shape(type_name(other))
        if all(it.is_integer and not it.is_vector for it in (self.shape, theirs)):
            return COMPARISONS[operator](self.shape.bits, theirs.bits)
        return Unknown("the C++ compares types by their numbers")


def type_name(value: CxxValue) -> str:
    """A hook names a type by a string, which arrives as a symbol."""
    if isinstance(value, PossibleTypes):
        raise UnknownError(value.doubt)
    return value.name.removeprefix("MVT::") if isinstance(value, Unnumbered) else instance(value, ValueType).name


def _bits(value: CxxValue) -> int:
    return ValueType(type_name(value)).size.value


def _vector(element: CxxValue, count: CxxValue, is_scalable: CxxValue = False) -> ValueType:
    lanes = count if isinstance(count, Size) else Size(width(count), boolean(is_scalable))
    return ValueType(f"{'nx' * lanes.is_scalable}v{lanes.value}{type_name(element)}")


def _with_element(kind: ValueType, element: str) -> ValueType:
    return ValueType(kind.name.removesuffix(kind.shape.element) + element)


def _lanes(kind: ValueType) -> Size:
    if not kind.shape.is_vector:
        raise UnknownError(f"the C++ takes {kind.name} for a vector")
    return Size(kind.shape.lanes, kind.shape.is_scalable)


def _is_simple(kind: ValueType) -> CxxValue:
    element_bits, lanes = kind.shape.element_bits, kind.shape.lanes
    if kind.shape.is_integer and element_bits not in (1, 2, 4, 8, 16, 32, 64, 128):
        return False
    return lanes.bit_count() < 2 or element_bits == 32 or Unknown(f"whether {kind.name} is simple is not known")


ValueType.methods = spelled(
    {
        "getSimpleVT": lambda t: t,
        "getTypeForEVT": lenient(lambda t, context: t),
        "isSimple": _is_simple,
        "isValid": lambda t: t.name != INVALID,
        "getScalarType getVectorElementType": lambda t: ValueType(t.shape.element),
        "changeTypeToInteger changeVectorElementTypeToInteger": lambda t: _with_element(t, f"i{t.shape.element_bits}"),
        "changeVectorElementType changeElementType": lambda t, element: _with_element(t, type_name(element)),
        "getHalfNumVectorElementsVT": lambda t, *_: _vector(
            ValueType(t.shape.element), _lanes(t).value // 2, t.shape.is_scalable
        ),
        "getDoubleNumVectorElementsVT": lambda t, *_: _vector(
            ValueType(t.shape.element), _lanes(t).value * 2, t.shape.is_scalable
        ),
        "getSizeInBits getFixedSizeInBits": lambda t: t.size,
        "getStoreSize": lambda t: Size((t.size.value + 7) // 8, t.size.is_scalable),
        "getStoreSizeInBits": lambda t: Size((t.size.value + 7) // 8 * 8, t.size.is_scalable),
        "getScalarSizeInBits": lambda t: U64(ValueType(t.shape.element).bits),
        "getScalarStoreSize": lambda t: U64((ValueType(t.shape.element).bits + 7) // 8),
        "getVectorNumElements getVectorMinNumElements": lambda t: U32(_lanes(t).value),
        "getVectorElementCount": _lanes,
        "isInteger": lambda t: t.shape.is_integer,
        "isScalarInteger": lambda t: t.shape.is_integer and not t.shape.is_vector,
        "isFloatingPoint": lambda t: t.shape.is_float,
        "isVector": lambda t: t.shape.is_vector,
        "isScalableVector": lambda t: t.shape.is_scalable,
        "isFixedLengthVector": lambda t: t.shape.is_vector and not t.shape.is_scalable,
        "isRISCVVectorTuple": lambda t: t.name.startswith("riscv_nxv"),
        "isByteSized": lambda t: t.size.value % 8 == 0,
        "bitsEq": lambda t, other: t.size.value == _bits(other),
        "bitsLT": lambda t, other: t.size.value < _bits(other),
        "bitsLE": lambda t, other: t.size.value <= _bits(other),
        "bitsGT": lambda t, other: t.size.value > _bits(other),
        "bitsGE": lambda t, other: t.size.value >= _bits(other),
        **{
            f"is{bits}BitVector": lambda t, bits=bits: t.shape.is_vector and t.size == Size(bits)
            for bits in (16, 32, 64, 128, 256, 512, 1024)
        },
    }
)


class PossibleTypes(Object):
    """One of several types. What is true of them all is known."""

    classes = ("EVT", "MVT")

    def __init__(self, names: Sequence[str], doubt: Unknown) -> None:
        self.types = [ValueType(name) for name in dict.fromkeys(names)]
        self.doubt = doubt

    def _common(self, answers: list[Any]) -> Any:
        if all(answer == answers[0] for answer in answers):
            return answers[0]
        is_type = all(isinstance(answer, ValueType) for answer in answers)
        return PossibleTypes([answer.name for answer in answers], self.doubt) if is_type else self.doubt

    def method(self, name: str) -> Callable[..., Any] | None:
        model = ValueType.methods.get(name)
        return model and (lambda _, *given: self._common([model(type, *given) for type in self.types]))

    def field(self, name: str) -> Any:
        return self if name == "SimpleTy" else NotImplemented

    def operate(self, operator: str, other: CxxValue) -> Any:
        if isinstance(other, PossibleTypes):
            return self.doubt
        return self._common([type.operate(operator, other) for type in self.types])


class TypeList(Vector):
    __slots__ = ()
    classes = ("SDVTList",)

    def field(self, name: str) -> Any:
        return {"NumVTs": U32(len(self.items)), "VTs": Vector(self.items)}.get(name, NotImplemented)


class _TypeKind(ModelKind):
    def convert(self, value: CxxValue) -> CxxValue:
        return value if isinstance(value, PossibleTypes) else super().convert(value)


def _made(name: CxxValue = None) -> CxxValue:
    return name if isinstance(name, PossibleTypes) else ValueType(INVALID if name is None else type_name(name))


TYPE_KINDS = {
    **{name: _TypeKind(name, ValueType, _made, (PossibleTypes,)) for name in _TYPE_CLASSES},
    "SDVTList": ModelKind("SDVTList", TypeList, lambda: TypeList(())),
}
TYPE_FUNCTIONS = spelled(
    {
        "MVT::getIntegerVT": lambda bits: ValueType(f"i{width(bits)}"),
        "EVT::getIntegerVT": lenient(lambda context, bits: ValueType(f"i{width(bits)}")),
        "MVT::getFloatingPointVT EVT::getFloatingPointVT": lambda bits: ValueType(f"f{width(bits)}"),
        "MVT::getVectorVT": _vector,
        "MVT::getScalableVectorVT": lambda element, count: _vector(element, count, True),
        "EVT::getVectorVT": lenient(lambda context, *given: _vector(*given)),
    }
)
