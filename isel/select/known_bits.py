"""The bits of a value that LLVM's `computeKnownBits` would know.

Every bit reported is one that LLVM knows too. Where LLVM may know more (a target's node, an address whose alignment
the dump omits, an operation not modelled here), `is_exact` is false, and a test that needs more is unknown.
"""

from __future__ import annotations

from collections.abc import Callable

from isel.cxx.library.integers import low_bits, trailing_ones
from isel.cxx.values import Unknown
from isel.dag.nodes import CONSTANTS, Value
from isel.support.tuples import NamedTuple
from isel.support.valuetypes import shape, sign_extend, zero_extend

_MAX_DEPTH = 6  # LLVM's
_OPAQUE = frozenset({"ISD::CopyFromReg", "ISD::UNDEF", "ISD::Register", "ISD::FP_TO_SINT", "ISD::FP_TO_UINT"})
_RESIZES = frozenset({"ISD::ZERO_EXTEND", "ISD::SIGN_EXTEND", "ISD::ANY_EXTEND", "ISD::TRUNCATE"})
_SHIFTS = frozenset({"ISD::SHL", "ISD::SRL", "ISD::SRA"})

_Frame = Callable[[int], int]


class KnownBits(NamedTuple):
    zero: int = 0
    one: int = 0
    is_exact: bool = True


_IN_DOUBT = KnownBits(is_exact=False)


def bits_are(value: Value, mask: int, wanted: int, known: KnownBits | None = None) -> bool | Unknown:
    """Whether LLVM knows that each bit of `mask` is `wanted`, 0 or 1, in `value`."""
    known = known or known_bits(value)
    same, opposite = (known.one, known.zero) if wanted else (known.zero, known.one)
    if not mask & ~same:
        return True
    if known.is_exact or mask & opposite:
        return False
    return doubt_about(value)


def doubt_about(value: Value) -> Unknown:
    return Unknown(f"it depends on which bits of {value.node.id or value.node.name} LLVM can prove")


def known_bits(value: Value, depth: int = 0, frame: _Frame = lambda index: 1) -> KnownBits:
    """`frame` gives the least alignment that a stack object is known to have."""
    kind = shape(value.type)
    if not kind.is_integer or kind.is_vector or kind.bits > 1024:
        return _IN_DOUBT
    if value.node.opcode in CONSTANTS:
        return KnownBits(zero_extend(~value.node.value, kind.bits), zero_extend(value.node.value, kind.bits))
    if depth >= _MAX_DEPTH or value.node.opcode in _OPAQUE:
        return KnownBits()
    zero, one, is_exact = _of_operation(value, kind.bits, depth + 1, frame)
    return KnownBits(zero_extend(zero, kind.bits), zero_extend(one, kind.bits), is_exact)


def _of_operation(value: Value, bits: int, depth: int, frame: _Frame) -> KnownBits:
    node = value.node
    opcode, operands = node.opcode, node.operands
    if opcode in ("ISD::FrameIndex", "ISD::TargetFrameIndex") and isinstance(node.value, int):
        return KnownBits(frame(node.value) - 1, is_exact=False)
    if opcode == "ISD::LOAD":
        return _of_load(value)
    if opcode in _RESIZES and len(operands) == 1:
        return _resized(opcode, known_bits(operands[0], depth, frame), shape(operands[0].type).bits)
    if opcode == "ISD::SELECT" and len(operands) == 3:
        first, second = known_bits(operands[1], depth, frame), known_bits(operands[2], depth, frame)
        is_exact = (first.is_exact and second.is_exact) or KnownBits() in (first, second)
        return KnownBits(first.zero & second.zero, first.one & second.one, is_exact)
    if len(operands) != 2 or value.result:
        return _IN_DOUBT
    left = known_bits(operands[0], depth, frame)
    if operands[1].node.opcode == "ISD::VALUETYPE":
        return _narrowed(opcode, left, min(shape(operands[1].node.value).bits, bits))
    if opcode in _SHIFTS:
        return _shifted(opcode, left, operands[1], bits)
    return _combined(opcode, left, known_bits(operands[1], depth, frame), bits, bool(node.flags))


def _of_load(value: Value) -> KnownBits:
    memory = value.node.memory
    if memory is None or value.result:
        return _IN_DOUBT
    is_exact = "range" not in memory.metadata and memory.place != "constant-pool"
    loaded = min(shape(memory.memory_type).bits, 1024)
    return KnownBits(-1 << loaded if memory.extension == "zext" and loaded else 0, 0, is_exact)


def _resized(opcode: str, known: KnownBits, bits: int) -> KnownBits:
    if not 0 < bits <= 1024:
        return _IN_DOUBT
    if opcode == "ISD::ZERO_EXTEND":
        return known._replace(zero=known.zero | -1 << bits)
    if opcode == "ISD::SIGN_EXTEND":
        return known._replace(zero=sign_extend(known.zero, bits), one=sign_extend(known.one, bits))
    return known


def _narrowed(opcode: str, known: KnownBits, bits: int) -> KnownBits:
    if opcode == "ISD::AssertZext":
        return _resized("ISD::ZERO_EXTEND", known._replace(one=known.one & low_bits(bits)), bits)
    if opcode == "ISD::SIGN_EXTEND_INREG":
        return _resized("ISD::SIGN_EXTEND", known, bits)
    return KnownBits() if opcode == "ISD::AssertSext" and known == KnownBits() else _IN_DOUBT


def _shifted(opcode: str, known: KnownBits, amount: Value, bits: int) -> KnownBits:
    if amount.node.opcode not in CONSTANTS or not 0 <= (count := amount.node.value) < bits:
        return _IN_DOUBT
    if opcode == "ISD::SHL":
        is_exact = known.is_exact and not (known.zero | known.one) >> bits - 1  # `nsw` may keep a known sign
        return KnownBits(known.zero << count | low_bits(count), known.one << count, is_exact)
    extended = _resized("ISD::ZERO_EXTEND" if opcode == "ISD::SRL" else "ISD::SIGN_EXTEND", known, bits)
    return extended._replace(zero=extended.zero >> count, one=extended.one >> count)


def _combined(opcode: str, left: KnownBits, right: KnownBits, bits: int, has_flags: bool) -> KnownBits:
    is_exact = left.is_exact and right.is_exact
    if opcode == "ISD::AND":
        return KnownBits(left.zero | right.zero, left.one & right.one, is_exact)
    if opcode == "ISD::OR":
        return KnownBits(left.zero & right.zero, left.one | right.one, is_exact)
    if opcode == "ISD::XOR":
        zero = left.zero & right.zero | left.one & right.one
        return KnownBits(zero, left.zero & right.one | left.one & right.zero, is_exact or KnownBits() in (left, right))
    if opcode == "ISD::ADD":
        return _sum(left, right, is_exact and not has_flags)
    if opcode == "ISD::SUB" and KnownBits() in (left, right) and not has_flags and not left.zero >> bits - 1:
        return KnownBits()
    if opcode == "ISD::MUL":
        zeros = trailing_ones(left.zero) + trailing_ones(right.zero)
        return KnownBits(low_bits(zeros), 0, left == right == KnownBits() and not has_flags)
    return _IN_DOUBT


def _sum(left: KnownBits, right: KnownBits, is_exact: bool) -> KnownBits:
    # A bit is known where both operands' bits are, and the carry into it is the same in the least and greatest sum.
    least, greatest = left.one + right.one, ~left.zero + ~right.zero
    known = (left.zero | left.one) & (right.zero | right.one) & ~(least ^ greatest)
    return KnownBits(known & ~least, known & least, is_exact)
