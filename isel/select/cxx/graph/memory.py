"""MemSDNode, its subclasses, and MachineMemOperand."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from isel.cxx.library.alignment import Align, Size
from isel.cxx.library.containers import Vector
from isel.cxx.modelled import Functions, declining, spelled
from isel.cxx.places import Pointer
from isel.cxx.values import I64, U32, U64, CxxValue, Object, Unknown, UnknownError, Unnumbered, instance, integer
from isel.dag.memory import MemoryOperand, parse_memory_operand
from isel.dag.nodes import Node
from isel.select.cxx.environment import Environment
from isel.select.cxx.graph.nodes import NodePointer
from isel.select.cxx.graph.types import PossibleTypes, ValueType
from isel.select.cxx.target.globals import pointer_value, pseudo_value
from isel.support.valuetypes import CHAIN, GLUE, shape

_ORDERINGS = {
    "": "NotAtomic",
    "unordered": "Unordered",
    "monotonic": "Monotonic",
    "acquire": "Acquire",
    "release": "Release",
    "acq_rel": "AcquireRelease",
    "seq_cst": "SequentiallyConsistent",
}
_EXTENSIONS = {"sext": "ISD::SEXTLOAD", "zext": "ISD::ZEXTLOAD", "anyext": "ISD::EXTLOAD"}
_QUALIFIERS = ("volatile", "non-temporal", "dereferenceable", "invariant")  # in the order of their bits, from the third
_FIRST_WITH_SIZE_TYPES = 13
_FIRST_WITH_LOCATION_SIZE = 19
_ELEMENTS = ("i1", "i8", "i16", "i32", "i64", "i128", "f16", "bf16", "f32", "f64", "f128")


class Access(Object):
    """A MachineMemOperand, which also plays its own MachinePointerInfo."""

    __slots__ = ("env", "memory")
    classes = ("MachineMemOperand", "MachinePointerInfo")
    is_handle = True

    def __init__(self, env: Environment, memory: MemoryOperand) -> None:
        self.env = env
        self.memory = memory

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Access) and self.memory == other.memory

    def __hash__(self) -> int:
        return hash(self.memory)

    def field(self, name: str) -> Any:
        return self.methods[f"get{name}"](self) if name in ("AddrSpace", "Offset") else NotImplemented

    def ordering(self, printed: str) -> CxxValue:
        return self.env.constant("AtomicOrdering::" + _ORDERINGS[printed])

    def merged_ordering(self) -> CxxValue:
        success, failure = self.memory.ordering, self.memory.failure_ordering
        if failure == "acquire":
            success = {"monotonic": "acquire", "release": "acq_rel"}.get(success, success)
        return self.ordering(failure if failure == "seq_cst" else success)

    def alignment(self) -> CxxValue:
        align = self.memory.align
        return Unknown("the dump does not give the alignment") if align is None else Align(align)

    def size(self, unit: int) -> CxxValue:
        if self.memory.bits is None or "vscale" in self.memory.size_type:
            return Unknown("the dump does not give the size of the access")
        size = (self.memory.bits + unit - 1) // unit
        return Size(size) if self.env.table.llvm >= _FIRST_WITH_LOCATION_SIZE else U64(size)

    def flags(self) -> CxxValue:
        memory = self.memory
        if not memory.qualifiers.issubset(_QUALIFIERS):
            return Unknown("the access has flags of the target's own")
        bits = [memory.is_load, memory.is_store, *(name in memory.qualifiers for name in _QUALIFIERS)]
        return sum(is_set << position for position, is_set in enumerate(bits))

    def scope(self) -> CxxValue:
        known = {"singlethread": 0, "": 1}.get(self.memory.scope)
        return Unknown("a dump does not give the number of a named scope") if known is None else known


_OF_BOTH = spelled(
    {
        "getAlign getAlignment": Access.alignment,
        "getAddressSpace getAddrSpace": lambda a: U32(a.memory.address_space),
        "getPointerInfo getMemOperand": lambda a: a,
        "isVolatile": lambda a: a.memory.is_volatile,
        "isNonTemporal": lambda a: "non-temporal" in a.memory.qualifiers,
        "isInvariant": lambda a: "invariant" in a.memory.qualifiers,
        "isDereferenceable": lambda a: "dereferenceable" in a.memory.qualifiers,
        "readMem isLoad": lambda a: a.memory.is_load,
        "writeMem isStore": lambda a: a.memory.is_store,
        "isAtomic": lambda a: bool(a.memory.ordering),
        "isSimple": lambda a: not a.memory.ordering and not a.memory.is_volatile,
        "isUnordered": lambda a: a.memory.ordering in ("", "unordered") and not a.memory.is_volatile,
        "getOrdering getSuccessOrdering": lambda a: a.ordering(a.memory.ordering),
        "getFailureOrdering": lambda a: a.ordering(a.memory.failure_ordering),
        "getMergedOrdering": Access.merged_ordering,
        "getSyncScopeID": Access.scope,
        "getRanges": lambda a: (
            Unknown("the dump does not give a load's range") if "range" in a.memory.metadata else None
        ),
    }
)
Access.methods = _OF_BOTH | spelled(
    {
        "getSize": lambda a: a.size(8),
        "getSizeInBits": lambda a: a.size(1),
        "getFlags": Access.flags,
        "getOffset": lambda a: I64.of(a.memory.offset),
        "getValue": lambda a: pointer_value(a.env, a.memory),
        "getPseudoValue": lambda a: pseudo_value(a.memory),
    }
)


def new_access(env: Environment, place: CxxValue, flags: CxxValue, size: CxxValue, alignment: CxxValue) -> Access:
    """Only a plain load from a place with a name, such as the constant pool."""
    bits = size.bits if isinstance(size, ValueType) else 8 * integer(size)
    if integer(flags) != 1 or integer(alignment) * 8 != bits or env.table.llvm < _FIRST_WITH_SIZE_TYPES:
        raise UnknownError("this form of the C++ function getMachineMemOperand() is not modelled")
    text = f"load (s{bits}) from {instance(place, Unnumbered).name}"
    return Access(env, instance(parse_memory_operand(text), MemoryOperand))


def access_of(pointer: NodePointer) -> Access:
    node = pointer.node
    if node.memory is None:
        raise UnknownError(f"the dump shows no memory operand for {node.id or node.name}")
    return Access(pointer.env, node.memory)


def _of_access(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda pointer: method(access_of(pointer))


def _memory_type(pointer: NodePointer) -> CxxValue:
    node = pointer.node
    if name := node.memory_type:
        return ValueType(name)
    doubt = Unknown(f"the dump does not give the type that {node.name} accesses")
    names = _possible_types(node, access_of(pointer).memory) if pointer.env.has_checkout else []
    if not any(name.startswith("v") for name in names[1:]):
        pointer.env.has_inferred = True
    return PossibleTypes(names, doubt) if len(names) > 1 else ValueType(names[0]) if names else doubt


def _possible_types(node: Node, memory: MemoryOperand) -> list[str]:
    """A dump gives only the size of what a target's own node accesses. A load that fills its results has their type."""
    bits = memory.bits
    if not bits or "vscale" in memory.size_type:
        return []
    results = [type for type in node.types if type not in (CHAIN, GLUE)]
    if results and len(set(results)) == 1 and (moved := shape(results[0])).bits * len(results) == bits:
        lanes = (moved.lanes or 1) * len(results)
        if len(results) == 1 or not moved.is_vector:
            return [f"v{lanes}{moved.element}" if lanes > 1 else results[0]]
    fitting = [element for element in _ELEMENTS if bits % shape(element).bits == 0]
    if len(results) == 1 and shape(results[0]).element_bits == bits:  # one lane, as for a broadcast
        return [element for element in fitting if shape(element).bits == bits]
    vectors = [f"v{bits // shape(element).bits}{element}" for element in fitting]
    return [element for element in fitting if shape(element).bits == bits] + vectors


def _base_pointer(pointer: NodePointer) -> CxxValue:
    index = {"ISD::LOAD": 1, "ISD::STORE": 2, "ISD::ATOMIC_LOAD": 1}.get(pointer.node.opcode)
    return Unknown("the C++ method getBasePtr() is not modelled here") if index is None else pointer.operand(index)


def _addressing_mode(pointer: NodePointer) -> CxxValue:
    return pointer.env.constant("ISD::" + (access_of(pointer).memory.indexing.upper().replace("-", "_") or "UNINDEXED"))


def _accesses(pointer: NodePointer) -> Vector:
    return Vector([Access(pointer.env, memory) for memory in pointer.node.memory_operands])


MEMORY_CLASSES: dict[str, Functions] = {
    "MemSDNode": {name: _of_access(method) for name, method in _OF_BOTH.items()}
    | spelled(
        {
            "getMemoryVT": _memory_type,
            "getChain": lambda p: p.operand(0),
            "getBasePtr": declining(_base_pointer),
            "getSrcValueOffset": lambda p: I64.of(access_of(p).memory.offset),
            "getExtensionType": lambda p: p.env.constant(
                _EXTENSIONS.get(access_of(p).memory.extension, "ISD::NON_EXTLOAD")
            ),
            "isTruncatingStore": lambda p: access_of(p).memory.extension == "trunc",
            "getAddressingMode": _addressing_mode,
            "isIndexed": lambda p: bool(access_of(p).memory.indexing),
            "isUnindexed": lambda p: not access_of(p).memory.indexing,
            "isExpandingLoad": lambda p: "expanding" in access_of(p).memory.modes,
            "isCompressingStore": lambda p: "compressing" in access_of(p).memory.modes,
        }
    ),
    "MachineSDNode": {
        "memoperands": _accesses,
        "memoperands_begin": lambda p: Pointer.into(_accesses(p)),
        "memoperands_end": lambda p: Pointer.into(_accesses(p), len(p.node.memory_operands)),
        "memoperands_empty": lambda p: not p.node.memory_operands,
    },
}


def _is_ordering(names: str) -> Callable[[Environment, CxxValue], bool]:
    return lambda env, value: bool(env.name_among(value, "AtomicOrdering::", [*names.split(), *_STRONGEST]))


_STRONGEST = ("AcquireRelease", "SequentiallyConsistent")
# Each takes the environment first.
ORDERING_FUNCTIONS = {
    "isAcquireOrStronger": _is_ordering("Acquire"),
    "isReleaseOrStronger": _is_ordering("Release"),
    "isStrongerThanMonotonic": _is_ordering("Acquire Release"),
}
