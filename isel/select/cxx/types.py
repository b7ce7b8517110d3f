"""Value types, sizes and known bits, as the C++ in patterns sees them."""

from __future__ import annotations

from isel.cxx.modelled import Modelled, instance, spelled
from isel.cxx.numbers import APInt, width
from isel.cxx.values import CxxValue, Int, Symbol, Unknown, UnknownError, uint64, unsigned
from isel.support.valuetypes import TypeShape, shape


class ValueType(Modelled):
    """EVT and MVT."""

    __slots__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def shape(self) -> TypeShape:
        found = shape(self.name)
        if not found.bits:
            raise UnknownError(f"the C++ asks about the size or kind of the type {self.name}")
        return found

    @property
    def bits(self) -> int:
        if self.shape.is_scalable:
            raise UnknownError(f"the C++ asks for the size of the scalable type {self.name}")
        return self.shape.bits

    def field(self, name: str) -> CxxValue:
        return self if name == "SimpleTy" else super().field(name)

    def operate(self, operator: str, other: CxxValue) -> CxxValue:
        if operator in ("==", "!="):
            return (self.name == type_name(other)) == (operator == "==")
        return super().operate(operator, other)


def type_name(value: CxxValue) -> str:
    return value.name.removeprefix("MVT::") if isinstance(value, Symbol) else instance(value, ValueType).name


def _bits(value: CxxValue) -> int:
    return ValueType(type_name(value)).bits


def _to_integer(kind: ValueType) -> ValueType:
    return ValueType(kind.name.removesuffix(kind.shape.element) + f"i{kind.shape.element_bits}")


ValueType.methods = spelled(
    {
        "getSimpleVT": lambda t: t,
        "getScalarType getVectorElementType": lambda t: ValueType(shape(t.name).element),
        "changeTypeToInteger changeVectorElementTypeToInteger": _to_integer,
        "getSizeInBits getFixedSizeInBits": lambda t: Size(t.bits),
        "getStoreSize": lambda t: Size((t.bits + 7) // 8),
        "getStoreSizeInBits": lambda t: Size((t.bits + 7) // 8 * 8),
        "getScalarSizeInBits": lambda t: uint64(t.shape.element_bits),
        "getVectorNumElements getVectorMinNumElements": lambda t: unsigned(t.shape.lanes),
        "isInteger": lambda t: t.shape.is_integer,
        "isScalarInteger": lambda t: t.shape.is_integer and not t.shape.is_vector,
        "isFloatingPoint": lambda t: t.shape.is_float,
        "isVector": lambda t: shape(t.name).is_vector,
        "isScalableVector": lambda t: shape(t.name).is_scalable,
        "isFixedLengthVector": lambda t: shape(t.name).is_vector and not t.shape.is_scalable,
        "bitsEq": lambda t, other: t.bits == _bits(other),
        "bitsLT": lambda t, other: t.bits < _bits(other),
        "bitsLE": lambda t, other: t.bits <= _bits(other),
        "bitsGT": lambda t, other: t.bits > _bits(other),
        "bitsGE": lambda t, other: t.bits >= _bits(other),
        **{
            f"is{bits}BitVector": lambda t, bits=bits: shape(t.name).is_vector and t.bits == bits
            for bits in (16, 32, 64, 128, 256, 512)
        },
    }
)


class Size(Modelled):
    """Align and TypeSize, which compare with integers."""

    __slots__ = ("value",)
    methods = spelled({"value getValue getFixedValue getFixedSize getKnownMinValue": lambda size: size.number()})

    def __init__(self, value: int) -> None:
        self.value = value

    def number(self) -> Int:
        return uint64(self.value)

    def truth(self) -> bool:
        return self.value != 0


class Bits(Modelled):
    """KnownBits."""

    __slots__ = ("one", "zero")
    methods = spelled(
        {
            "getBitWidth": lambda bits: unsigned(bits.zero.bits),
            "countMinTrailingZeros": lambda bits: bits.zero.call("countr_one", (), ()),
            "countMinLeadingZeros": lambda bits: bits.zero.call("countl_one", (), ()),
            "isNonNegative": lambda bits: bits.zero.signed < 0,
            "isNegative": lambda bits: bits.one.signed < 0,
        }
    )

    def __init__(self, bits: int, zero: int, one: int) -> None:
        self.zero, self.one = APInt(bits, zero), APInt(bits, one)

    def field(self, name: str) -> CxxValue:
        return {"Zero": self.zero, "One": self.one}.get(name) or Unknown(f"the C++ member {name} is not modelled")


TYPE_FUNCTIONS = spelled(
    {
        "EVT MVT": lambda name: ValueType(type_name(name)),
        "MVT::getIntegerVT": lambda bits: ValueType(f"i{width(bits)}"),
        "Align": lambda value: Size(width(value)),
    }
)
