"""The properties of an SDNode, as bits. Three of them are also the effects of an instruction."""

from __future__ import annotations

from typing import Final

from isel.compiler.target.fields import property_names
from isel.tablegen.records import Record

COMMUTATIVE: Final = 1 << 0
ASSOCIATIVE: Final = 1 << 1
HAS_CHAIN: Final = 1 << 2
GLUE_OUT: Final = 1 << 3
GLUE_IN: Final = 1 << 4
MAY_STORE: Final = 1 << 5
MAY_LOAD: Final = 1 << 6
SIDE_EFFECT: Final = 1 << 7
MEMORY_OPERAND: Final = 1 << 8
VARIADIC: Final = 1 << 9

_PROPERTIES = {
    "SDNPCommutative": COMMUTATIVE,
    "SDNPAssociative": ASSOCIATIVE,
    "SDNPHasChain": HAS_CHAIN,
    "SDNPOutGlue": GLUE_OUT,
    "SDNPInGlue": GLUE_IN,
    "SDNPOptInGlue": GLUE_IN,
    "SDNPMayStore": MAY_STORE,
    "SDNPMayLoad": MAY_LOAD,
    "SDNPSideEffect": SIDE_EFFECT,
    "SDNPMemOperand": MEMORY_OPERAND,
    "SDNPVariadic": VARIADIC,
}
EFFECT_FIELDS = {"mayLoad": MAY_LOAD, "mayStore": MAY_STORE, "hasSideEffects": SIDE_EFFECT}


def properties_of(record: Record) -> int:
    return sum({_PROPERTIES.get(name, 0) for name in property_names(record)})


def declared_effects(instruction: Record) -> int:
    """Those of an instruction that no pattern speaks for. It has side effects unless it says otherwise."""
    return sum([effect for field, effect in EFFECT_FIELDS.items() if instruction.get(field, effect == SIDE_EFFECT)])
