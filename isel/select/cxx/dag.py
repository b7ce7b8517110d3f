"""What the C++ in patterns asks of the SelectionDAG, and the free functions on nodes."""

from __future__ import annotations

from collections.abc import Callable

from isel.cxx.modelled import instance, spelled
from isel.cxx.numbers import APInt, low_bits, width
from isel.cxx.values import CxxValue, Symbol, Unknown, UnknownError, integer, unsigned
from isel.dag.nodes import CONSTANTS, Value
from isel.select.cxx.nodes import NodePointer, NodeValue, Referent
from isel.select.cxx.types import Bits, type_name
from isel.select.hook_context import HookContext
from isel.select.known_bits import KnownBits, bits_are, known_bits
from isel.support.valuetypes import POINTER, shape, sign_extend


def _value(argument: CxxValue) -> Value:
    return instance(argument, NodePointer).value


def _type(context: HookContext, argument: CxxValue) -> str:
    name = type_name(argument)
    return context.pointer_type if name == POINTER else name


def _constant(context: HookContext, value: CxxValue, location: CxxValue, kind: CxxValue) -> CxxValue:
    name = _type(context, kind)
    if not shape(name).is_integer or shape(name).is_vector:
        return Unknown(f"the C++ makes a constant of type {name}")
    number = value.value if isinstance(value, APInt) else integer(value)
    return NodeValue(context, context.constant(sign_extend(number, width(shape(name).bits)), name))


def _immediate(name: str) -> Callable[..., CxxValue]:
    return lambda context, value, location: _constant(context, value, location, Symbol(name))


def _frame_index(context: HookContext, index: CxxValue, kind: CxxValue) -> CxxValue:
    number = integer(index)
    return NodeValue(context, context.leaf("ISD::TargetFrameIndex", _type(context, kind), number, f"<{number}>"))


def _same_symbol(context: HookContext, referent: CxxValue, kind: CxxValue, offset: int, flags: CxxValue) -> CxxValue:
    node = instance(referent, Referent).node
    if (_type(context, kind), offset, integer(flags)) != (node.type, node.value.offset, node.value.target_flags):
        return Unknown("the C++ makes a symbol with another type, offset or flags, which is not modelled")
    return NodeValue(context, context.to_target(node))


def _exact_bits(argument: CxxValue) -> KnownBits:
    value = _value(argument)
    known = known_bits(value)
    if not known.is_exact:
        raise UnknownError(f"it depends on which bits of {value.node.id or value.node.name} LLVM can prove")
    return known


def _known_bits(context: HookContext, argument: CxxValue, depth: CxxValue = False) -> CxxValue:
    if integer(depth):
        return Unknown("this form of the C++ function computeKnownBits() is not modelled")
    zero, one, _ = _exact_bits(argument)
    return Bits(shape(_value(argument).type).bits, zero, one)


def _share_no_bits(context: HookContext, first: CxxValue, second: CxxValue) -> CxxValue:
    left, right = known_bits(_value(first)), known_bits(_value(second))
    bits = shape(_value(first).type).bits
    if bits and left.zero | right.zero == low_bits(width(bits)):
        return True
    # LLVM also recognises `x & m` beside `y & ~m`, whatever the bits of m.
    is_masked = any(
        _value(side).node.opcode in ("ISD::AND", "ISD::ZERO_EXTEND", "ISD::TRUNCATE") for side in (first, second)
    )
    if left.is_exact and right.is_exact and not is_masked:
        return False
    return Unknown("it depends on whether LLVM can prove that two operands share no bits")


def _or_of_frame_index(context: HookContext, argument: CxxValue) -> CxxValue:
    pointer = instance(argument, NodePointer)
    base, offset = pointer.operand(0).node, pointer.operand(1).node
    if offset.opcode not in CONSTANTS or not base.opcode.endswith("FrameIndex") or offset.value < 0:
        return False
    return Unknown("the dump does not give the alignment of a stack object")


def _is_constant(argument: CxxValue, wanted: int) -> bool:
    pointer = instance(argument, NodePointer)
    return pointer.node.opcode in CONSTANTS and pointer.constant().value == pointer.constant().like(wanted).value


def _has_attribute(context: HookContext, *names: str) -> CxxValue:
    if context.function is None:
        return Unknown(f"it depends on whether the function is marked {' or '.join(names)}: give --ir")
    return any(name in context.function.attributes for name in names)


# Each takes the context first. A name answers whatever object the C++ asks it of.
DAG_FUNCTIONS = spelled(
    {
        "getTargetConstant getSignedTargetConstant": _constant,
        **{f"getI{bits}Imm": _immediate(f"i{bits}") for bits in (8, 16, 32, 64)},
        "getTargetFrameIndex": _frame_index,
        "getTargetGlobalAddress": lambda context, referent, location, kind, offset=False, flags=False: _same_symbol(
            context, referent, kind, integer(offset), flags
        ),
        "getTargetExternalSymbol": lambda context, referent, kind, flags=False: _same_symbol(
            context, referent, kind, 0, flags
        ),
        "SDLoc DebugLoc": lambda context, *origin: unsigned(0),
        "SDValue": lambda context, node, index: instance(node, NodePointer).result(integer(index)),
        "computeKnownBits": _known_bits,
        "MaskedValueIsZero": lambda context, value, mask: bits_are(_value(value), instance(mask, APInt).value, 0),
        "haveNoCommonBitsSet": _share_no_bits,
        "isOrEquivalentToAdd": _or_of_frame_index,
        "isNullConstant": lambda context, value: _is_constant(value, 0),
        "isOneConstant": lambda context, value: _is_constant(value, 1),
        "isAllOnesConstant": lambda context, value: _is_constant(value, -1),
        "shouldOptForSize hasOptSize optForSize": lambda context, *_: _has_attribute(context, "optsize", "minsize"),
        "hasMinSize": lambda context: _has_attribute(context, "minsize"),
        "hasOptNone": lambda context: _has_attribute(context, "optnone"),
        "checkFeatures": lambda context, features: context.subtarget.check(instance(features, str)),
    }
)
