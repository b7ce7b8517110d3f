"""What the C++ asks about the bits of a value, and the free functions on nodes."""

from __future__ import annotations

from isel.cxx.kinds import Kind
from isel.cxx.library.alignment import LeastAlign
from isel.cxx.library.containers import Map, Vector
from isel.cxx.library.integers import APInt, KnownBits, low_bits, width
from isel.cxx.modelled import Model, declining, spelled, writing
from isel.cxx.places import Place
from isel.cxx.values import CxxValue, Object, Unknown, boolean, elements, instance, integer
from isel.dag.nodes import CONSTANTS, Node
from isel.select import known_bits as bits
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer, NodeValue, UseIterator, dag_value, pointer_of
from isel.support.valuetypes import shape, zero_extend

_FRAME_INDEXES = ("ISD::FrameIndex", "ISD::TargetFrameIndex")


def least_alignment(env: Environment, index: int) -> LeastAlign:
    """A dump does not give that of a stack object. But LLVM turns `add` into `or` only where the alignment allows it.

    So in a function that never takes a pointer for an integer, each `or` of the object's address is evidence.
    """
    context, least = env.context, 1
    if context.function is not None and not context.function.body.has_integer_pointers:
        seen: dict[int, int] = context.function_state.setdefault(least_alignment, {})
        if context.function_state.get(_FRAME_INDEXES) is not context.dag:
            context.function_state[_FRAME_INDEXES] = context.dag
            for node in filter(_is_offset_in_frame, context.dag.nodes):
                object, offset = (operand.node.value for operand in node.operands)
                seen[object] = max(seen.get(object, 1), 1 << offset.bit_length())
        least = seen.get(index, 1)
    return LeastAlign(least, Unknown("the dump does not give the alignment of a stack object"))


def _is_offset_in_frame(node: Node) -> bool:
    if node.opcode != "ISD::OR" or len(node.operands) != 2:
        return False
    base, offset = (operand.node for operand in node.operands)
    return base.opcode in _FRAME_INDEXES and offset.opcode in CONSTANTS and offset.value >= 0


def _known(argument: CxxValue) -> bits.KnownBits:
    env = instance(argument, NodeValue).env
    return bits.known_bits(dag_value(argument), frame=lambda index: least_alignment(env, index).least)


def _known_bits(dag: Object, argument: CxxValue, depth: CxxValue = 0) -> CxxValue:
    if isinstance(depth, APInt) or integer(depth):
        return Unknown("this form of the C++ function computeKnownBits() is not modelled")
    value, known = dag_value(argument), _known(argument)
    if not known.is_exact:
        return bits.doubt_about(value)
    return KnownBits.of(shape(value.type).bits, known.zero, known.one)


def _bits_are(argument: CxxValue, mask: int, wanted: int) -> CxxValue:
    return bits.bits_are(dag_value(argument), mask, wanted, _known(argument))


def _masked(wanted: int) -> Model:
    def test(dag: Object, value: CxxValue, mask: CxxValue, *more: CxxValue) -> CxxValue:
        if any(isinstance(it, APInt) or integer(it) for it in more):
            return Unknown("this form of the C++ function MaskedValueIsZero() is not modelled")
        return _bits_are(value, instance(mask, APInt).value, wanted)

    return declining(test)


def _share_no_bits(dag: Object, first: CxxValue, second: CxxValue) -> CxxValue:
    left, right = _known(first), _known(second)
    size = shape(dag_value(first).type).bits
    if size and left.zero | right.zero == low_bits(width(size)):
        return True
    # LLVM also recognises `x & m` beside `y & ~m`, whatever the bits of m.
    is_masked = any(
        dag_value(side).node.opcode in ("ISD::AND", "ISD::ZERO_EXTEND", "ISD::TRUNCATE") for side in (first, second)
    )
    if left.is_exact and right.is_exact and not is_masked:
        return False
    return Unknown("it depends on whether LLVM can prove that two operands share no bits")


def _is_base_with_offset(dag: Object, argument: CxxValue) -> CxxValue:
    pointer = pointer_of(argument)
    node = pointer.node
    if node.opcode not in ("ISD::ADD", "ISD::PTRADD", "ISD::OR", "ISD::XOR"):
        return False
    offset = pointer.operand(1).arrow().node
    if offset.opcode not in CONSTANTS or node.opcode == "ISD::ADD" or "disjoint" in node.flags:
        return offset.opcode in CONSTANTS
    if node.opcode != "ISD::OR":
        return Unknown(f"whether {node.name} adds an offset depends on LLVM's version")
    return _bits_are(pointer.operand(0), zero_extend(offset.value, shape(offset.type).bits), 0)


def is_or_of_frame_index(argument: CxxValue) -> CxxValue:
    pointer = pointer_of(argument)
    if not _is_offset_in_frame(pointer.node):
        return False
    base, offset = (operand.node.value for operand in pointer.node.operands)
    alignment = least_alignment(pointer.env, base)
    return offset < alignment.least or alignment.doubt


def _is_constant(argument: CxxValue, wanted: int) -> bool:
    pointer = pointer_of(argument)
    return pointer.node.opcode in CONSTANTS and pointer.constant() == pointer.constant().like(wanted)


def _is_a(*given: CxxValue) -> bool | Unknown:
    """The classes come first."""
    held = _subject(given[-1])
    if held is None:
        return False
    answers = [held.is_a(instance(kind, Kind).name.rpartition("::")[2]) for kind in given[:-1]]
    return any(it is True for it in answers) or next((it for it in answers if isinstance(it, Unknown)), False)


def _subject(value: CxxValue) -> Object | None:
    held = value.pointer() if isinstance(value, NodeValue) else value
    return None if held is None else instance(held, Object)


def _cast(kind: CxxValue, value: CxxValue) -> CxxValue:
    held = _subject(value)
    return held.as_a(instance(kind, Kind)) if isinstance(held, NodePointer) else held


def _checked_cast(kind: CxxValue, value: CxxValue) -> CxxValue:
    return _cast(kind, value) if boolean(_is_a(kind, value)) else None


def _search_operands(goal: CxxValue, visited: Place, pending: Place, limit: CxxValue = 0, prunes: CxxValue = 0) -> bool:
    """Goes on with a search that the caller keeps the state of."""
    wanted, seen, rest = pointer_of(goal), instance(visited.get(), Map), list(elements(pending.get()))
    keys = dict(seen.entries)
    while rest and wanted not in keys and not 0 < integer(limit) <= len(keys):
        user = pointer_of(rest.pop())
        for operand in user.node.operands:
            if (found := NodePointer(user.env, operand.node)) not in keys:
                keys[found] = None
                rest.append(found)
    visited.set(seen.with_entries(keys))
    pending.set(instance(pending.get(), Vector).like(rest))
    return wanted in keys or 0 < integer(limit) <= len(keys)


# Methods of SelectionDAG.
DAG_QUERIES = spelled(
    {
        "computeKnownBits": Model(lambda dag, value, *more: _known_bits(dag, value, *more[:1]), may_decline=True),
        "MaskedValueIsZero": _masked(0),
        "MaskedValueIsAllOnes": _masked(1),
        "SignBitIsZero": declining(lambda dag, value: _bits_are(value, 1 << shape(dag_value(value).type).bits >> 1, 0)),
        "haveNoCommonBitsSet": declining(_share_no_bits),
        "isBaseWithConstantOffset": declining(_is_base_with_offset),
    }
)

NODE_FUNCTIONS = spelled(
    {
        "cast cast_or_null cast_if_present": _cast,
        "dyn_cast dyn_cast_or_null dyn_cast_if_present": _checked_cast,
        "isa isa_and_nonnull isa_and_present": _is_a,
        "SDNode::use_end SDNode::user_end": lambda: UseIterator((), gives_uses=False),
        "isNullConstant": lambda value: _is_constant(value, 0),
        "isOneConstant": lambda value: _is_constant(value, 1),
        "isAllOnesConstant": lambda value: _is_constant(value, -1),
        "isOrEquivalentToAdd": is_or_of_frame_index,
        "SDNode::hasPredecessorHelper": writing(_search_operands, 1, 2),
    }
)
