"""Intrinsics: their numbers, signatures and effects."""

from __future__ import annotations

from dataclasses import dataclass

from isel.compiler.target.properties import MAY_LOAD, MAY_STORE, SIDE_EFFECT
from isel.compiler.target.typesets import TypeSet, TypeUniverse
from isel.table.description import Intrinsic
from isel.tablegen.records import Record, RecordSet

_OVERLOADED = frozenset({"iAny", "fAny", "vAny", "iPTRAny", "pAny", "Any"})
_PARTS_OF_MEMORY = frozenset({"IntrArgMemOnly", "IntrInaccessibleMemOnly", "IntrInaccessibleMemOrArgMemOnly"})
_ALLOWED = {
    frozenset({"IntrWrite"}): "IntrReadMem",
    frozenset({"IntrRead"}): "IntrWriteMem",
    frozenset({"IntrRead", "IntrWrite"}): "IntrNoMem",
}


@dataclass(frozen=True, slots=True)
class IntrinsicInfo:
    record: Record
    ir_name: str
    number: int
    results: tuple[TypeSet, ...]
    parameters: tuple[TypeSet, ...]
    properties: tuple[str, ...]

    @property
    def effects(self) -> int:
        """What an instruction that implements it inherits. Free access to all memory counts as a side effect."""
        names = set(self.properties)
        effects = SIDE_EFFECT * ("IntrHasSideEffects" in names)
        if "IntrNoMem" not in names:
            effects |= MAY_LOAD * ("IntrWriteMem" not in names) | MAY_STORE * ("IntrReadMem" not in names)
            if effects & MAY_LOAD and effects & MAY_STORE and not names & _PARTS_OF_MEMORY:
                effects |= SIDE_EFFECT
        return effects

    @property
    def carrier(self) -> str:
        """The operator of a call."""
        return "intrinsic_void" if not self.results else "intrinsic_w_chain" if self.effects else "intrinsic_wo_chain"

    def describe(self) -> Intrinsic:
        results, parameters = (tuple([it.simple for it in side]) for side in (self.results, self.parameters))
        return Intrinsic(self.record.name, self.ir_name, self.number, results, parameters, self.properties)


def read_intrinsics(records: RecordSet, universe: TypeUniverse) -> dict[Record, IntrinsicInfo]:
    """Numbered from 1: those of no target first, then target by target, each by its name in IR."""
    keyed = [(it.get("TargetPrefix", ""), _ir_name(it), it.id, it) for it in records.derived("Intrinsic")]
    signatures: dict[object, tuple[tuple[TypeSet, ...], tuple[TypeSet, ...]]] = {}
    intrinsics = {}
    for number, (_, ir_name, _, record) in enumerate(sorted(keyed), 1):
        written = record.items("RetTypes"), record.items("ParamTypes")
        if written not in signatures:
            types = _signature(record, universe)
            signatures[written] = types[: len(written[0])], types[len(written[0]) :]
        intrinsics[record] = IntrinsicInfo(record, ir_name, number, *signatures[written], _properties(record))
    return intrinsics


def _properties(record: Record) -> tuple[str, ...]:
    """By name. `IntrWrite<[]>`, which has none, says what `IntrReadMem` does, and the reverse."""
    written = record.records("IntrProperties")
    names = tuple([it.name for it in written if not it.anonymous])
    denied = frozenset([it.superclasses[-1] for it in written if it.get("MemLoc") == ()])
    return (*names, _ALLOWED[denied]) if denied in _ALLOWED else names


def _ir_name(record: Record) -> str:
    if not record.name.startswith("int_"):
        raise record.error(f"the name of intrinsic '{record.name}' must start with 'int_'")
    return str(record.get("LLVMName") or "llvm." + record.name[4:].replace("_", "."))


def _is_dependent(intrinsic_type: Record) -> bool:
    return intrinsic_type.is_a("LLVMMatchType") or intrinsic_type.is_a("LLVMDependentType")


def _signature(record: Record, universe: TypeUniverse) -> tuple[TypeSet, ...]:
    """A type that must match an overloaded one is only as exact as that: the two are not tied together."""
    written = record.records("RetTypes") + record.records("ParamTypes")
    overloaded = [it for it in written if _has_overload_index(it, universe)]
    signature = []
    for it in written:
        if _is_dependent(it):
            number = it.integer("OverloadIndex" if "OverloadIndex" in it else "Number")
            if not 0 <= number < len(overloaded):
                raise record.error(f"'{record.name}' matches overloaded type {number}, which it does not have")
            it = overloaded[number]
        signature.append(universe.declared(it.record("VT")))
    return tuple(signature)


def _has_overload_index(intrinsic_type: Record, universe: TypeUniverse) -> bool:
    if _is_dependent(intrinsic_type):
        return intrinsic_type.is_a("LLVMPartiallyDependentType")
    return universe.declared(intrinsic_type.record("VT")).simple in _OVERLOADED
