"""The subclasses of SDNode that hold a constant, a symbol, a register or the like."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from isel.cxx.library.alignment import Align, LeastAlign
from isel.cxx.library.containers import Vector
from isel.cxx.library.floats import APFloat
from isel.cxx.library.integers import APInt
from isel.cxx.modelled import Functions, lenient, spelled
from isel.cxx.values import (
    CONDITION_CODES,
    I64,
    U32,
    CxxValue,
    Enumerator,
    Object,
    Unknown,
    UnknownError,
    Unnumbered,
    instance,
    integer,
)
from isel.dag.floats import is_rounded
from isel.dag.nodes import Symbol
from isel.select.cxx.graph.nodes import NodePointer
from isel.select.cxx.graph.types import ValueType
from isel.select.cxx.target.globals import GlobalValue

CONDITIONS = {name: Enumerator.named(name, number) for number, name in enumerate(CONDITION_CODES)}
_FEW_BITS = 16  # a number that needs no more is taken not to be the rounded form of another


class Referent(Object):
    """The constant, block address or label that a node refers to. It can only be passed on to a new node."""

    is_handle = True

    def __init__(self, symbol: Symbol) -> None:
        self.symbol = symbol

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Referent) and self.symbol.text == other.symbol.text

    def __hash__(self) -> int:
        return hash(self.symbol.text)


class _ConstantInt(Object):
    is_handle = True
    methods = spelled(
        {
            "getValue": lambda it: it.value,
            **{name: lambda it, name=name: APInt.methods[name](it.value) for name in ("getSExtValue", "getZExtValue")},
        }
    )

    def __init__(self, value: APInt) -> None:
        self.value = value


def _held(pointer: NodePointer) -> Any:
    if pointer.node.value is None:
        raise UnknownError(f"the dump does not say what {pointer.node.name} holds")
    return pointer.node.value


def float_constant(pointer: NodePointer) -> APFloat:
    node, context = pointer.node, pointer.env.context
    if node.float_bits is not None:
        return APFloat(node.type, 0.0, node.float_bits)
    printed = APFloat(node.type, _held(pointer))
    if printed.value == 0 or not math.isfinite(printed.value) or context.dag.has_exact_floats or not is_rounded(node):
        return printed
    patterns = context.function.body.floats if context.function else ()
    literals = [APFloat("f64", 0.0, bits).value for bits in patterns]
    alike = {
        value for value in literals if f"{value:e}" == f"{node.value:e}" and APFloat(node.type, value).value == value
    }
    if len(alike) == 1:
        return APFloat(node.type, alike.pop())
    if printed.value in alike:
        raise UnknownError(f"the function has several constants that a dump prints as {node.value:e}")
    message = "a dump rounds floats to seven digits; where a pattern tests one, the printed value is used"
    context.reporter.note(message, once="rounded floats")
    is_short = node.value == printed.value and (math.frexp(printed.value)[0] * 2**_FEW_BITS).is_integer()
    printed.is_rounded = pointer.env.has_checkout and not is_short and printed.has_neighbour_printed_alike
    return printed


def _of_contents(contents: Callable[[NodePointer], Object], names: str) -> Functions:
    def forward(name: str) -> Callable[..., Any]:
        return lambda pointer, *given: (held := contents(pointer)).methods[name](held, *given)

    return {name: forward(name) for name in names.split()}


def _integer_type(bits: int) -> Callable[..., Any]:
    return lenient(lambda context: ValueType(f"i{bits}"))


def _pooled_integer(type: CxxValue, value: CxxValue, is_signed: CxxValue = False) -> Referent:
    held = instance(type, ValueType)
    printed = f"{held.name} {APInt(held.bits, integer(value)).signed}"
    return Referent(Symbol(printed, text=printed))


def _pool_alignment(pointer: NodePointer) -> CxxValue:
    """An integer that fits a register is naturally aligned, unless lowering asked for more."""
    type = _held(pointer).text.partition(" ")[0]
    if pointer.node.rank < 0 and type in ("i32", pointer.env.context.pointer_type):
        return Align(int(type[1:]) // 8)
    return LeastAlign(1, Unknown("the dump does not give a constant's alignment"))


def _lanes(pointer: NodePointer) -> Vector:
    return Vector(_held(pointer))


_SYMBOLIC = spelled(
    {"getOffset": lambda p: I64.of(_held(p).offset), "getTargetFlags": lambda p: U32.of(_held(p).target_flags)}
)
_INTEGER_TESTS = "isZero isNullValue isOne isAllOnes isAllOnesValue isMinSignedValue isMaxSignedValue"

LEAF_CLASSES: dict[str, Functions] = {
    "ConstantSDNode": {
        **_of_contents(NodePointer.constant, f"getZExtValue getSExtValue getLimitedValue {_INTEGER_TESTS}"),
        "getAPIntValue": NodePointer.constant,
        "getConstantIntValue": lambda p: _ConstantInt(p.constant()),
        "isOpaque": lambda p: p.node.name.startswith("Opaque"),
    },
    "ConstantFPSDNode": {
        **_of_contents(float_constant, "isExactlyValue isZero isNaN isInfinity isNegative"),
        "getValueAPF": float_constant,
        "getConstantFPValue": lambda p: p,
    },
    "GlobalAddressSDNode": {
        **_SYMBOLIC,
        "getGlobal": lambda p: GlobalValue(p.env, _held(p), is_thread_local="TLS" in p.node.opcode),
        "getAddressSpace": lambda p: GlobalValue(p.env, _held(p)).address_space(),
    },
    "ExternalSymbolSDNode": {**_SYMBOLIC, "getSymbol": lambda p: _held(p).name},
    "ConstantPoolSDNode": spelled(
        {
            **_SYMBOLIC,
            "getConstVal": lambda p: Referent(_held(p)),
            "isMachineConstantPoolEntry": lambda p: " " not in _held(p).text,  # IR has a type and a value
            "getAlign getAlignment": _pool_alignment,
        }
    ),
    "BlockAddressSDNode": {**_SYMBOLIC, "getBlockAddress": lambda p: Referent(_held(p))},
    "JumpTableSDNode": {**_SYMBOLIC, "getIndex": lambda p: int(_held(p).name)},
    "MCSymbolSDNode": {"getMCSymbol": lambda p: Referent(Symbol("", text=p.node.details))},
    "FrameIndexSDNode": {"getIndex": _held},
    "MDNodeSDNode": {"getMD": lambda p: Unknown("a dump does not show metadata")},
    "RegisterSDNode": {"getReg": lambda p: p.env.numbering.register(_held(p))},
    "CondCodeSDNode": {"get": lambda p: CONDITIONS[_held(p)]},
    "VTSDNode": {"getVT": lambda p: ValueType(_held(p))},
    "AssertAlignSDNode": {"getAlign": lambda p: Align(_held(p))},
    "AddrSpaceCastSDNode": {
        "getSrcAddressSpace": lambda p: U32(_held(p)[0]),
        "getDestAddressSpace": lambda p: U32(_held(p)[1]),
    },
    "ShuffleVectorSDNode": {"getMask": _lanes, "getMaskElt": lambda p, index: _lanes(p).element(integer(index))},
}


def _is_among(names: str) -> Callable[[CxxValue], bool]:
    return lambda code: integer(code) in [CONDITIONS[f"ISD::SET{name}"] for name in names.split()]


LEAF_FUNCTIONS = spelled(
    {
        **{f"Type::getInt{bits}Ty": _integer_type(bits) for bits in (8, 16, 32, 64)},
        "ConstantInt::get": _pooled_integer,
        "MachinePointerInfo::getConstantPool": lambda function: Unnumbered("constant-pool"),
        "isSignedIntSetCC ISD::isSignedIntSetCC": _is_among("GT GE LT LE"),
        "isUnsignedIntSetCC ISD::isUnsignedIntSetCC": _is_among("UGT UGE ULT ULE"),
        "isIntEqualitySetCC ISD::isIntEqualitySetCC": _is_among("EQ NE"),
    }
)
