"""The target as plain data, for the table to carry."""

from __future__ import annotations

from functools import cache

from isel.compiler.target.fields import listed, operand_list, place_of, property_names, qualified
from isel.compiler.target.generated import generated_parts
from isel.compiler.target.properties import EFFECT_FIELDS, declared_effects
from isel.compiler.target.target import Target
from isel.compiler.versions import Dialect
from isel.table.description import (
    Description,
    Feature,
    HwMode,
    Instruction,
    Operand,
    Operator,
    PatternPredicate,
    Processor,
    Register,
    RegisterClass,
)
from isel.tablegen.records import Record, RecordSet


def describe_target(target: Target) -> Description:
    """All but the instructions, the patterns, and the code that they use."""
    records, universe = target.records, target.universe
    return Description(
        target=target.record.name,
        pattern_predicates=tuple(
            PatternPredicate(it.name, it.get("CondString", ""), place_of(it)) for it in records.derived("Predicate")
        ),
        operators=tuple(map(_operator, records.derived("SDNode"))),
        intrinsics=tuple([intrinsic.describe() for intrinsic in target.intrinsics.values()]),
        registers=tuple(Register(it.name, it.symbol, it.number, it.assembly) for it in target.registers.registers),
        register_classes=tuple(_register_class(it, target) for it in target.registers.classes),
        features=tuple(map(_feature, records.derived("SubtargetFeature"))),
        processors=_processors(records),
        generated=() if "IselPrelude" in records.defs else generated_parts(target),
        type_numbers=tuple(zip(universe.names, universe.numbers, strict=True)),
        modes=tuple(
            HwMode(it.name, condition_of(it, target.dialect)) for it in universe.modes if target.dialect.types_by_mode
        ),
    )


def condition_of(mode: Record, dialect: Dialect) -> str:
    """The C++ that says whether a hardware mode is on."""
    if not dialect.modes_have_predicates:
        return f'(MF->getSubtarget().checkFeatures("{mode.string("Features")}"))'
    conditions = [predicate.string("CondString") for predicate in mode.records("Predicates")]
    return " && ".join(f"({condition})" for condition in conditions if condition)


def _operator(record: Record) -> Operator:
    profile = record.record("TypeProfile")
    counts = profile.integer("NumResults"), profile.integer("NumOperands")
    return Operator(record.name, record.string("Opcode"), *counts, property_names(record))


def _register_class(record: Record, target: Target) -> RegisterClass:
    universe = target.universe
    masks = [mask for it in record.records("RegTypes") for mask in universe.declared(it).masks.values()]
    types = dict.fromkeys(name for mask in masks for name in universe.list_names(mask))
    members = tuple([register.symbol for register in target.registers.members(record)])
    return RegisterClass(record.name, qualified(record, f"{record.name}RegClassID"), tuple(types), members)


def _flags(record: Record, field: str) -> tuple[str, ...]:
    return tuple(it.string("Name") for it in listed(record, field))


def _processors(records: RecordSet) -> tuple[Processor, ...]:
    features = {
        it.string("Name"): _flags(it, "Features") + _flags(it, "TuneFeatures") for it in records.derived("Processor")
    }
    for alias in records.derived("ProcessorAlias"):
        if alias.get("Alias") in features and "Name" in alias:  # the class is a target's own
            features.setdefault(alias.string("Name"), features[alias["Alias"]])
    return tuple(Processor(*entry) for entry in features.items())


def _feature(record: Record) -> Feature:
    field = record.get("FieldName") or record.get("Attribute", "")
    value, text = record.get("Value", ""), record.get("Desc", "")
    return Feature(record.name, record.string("Name"), field, value, text, _flags(record, "Implies"))


def _operand(record: Record, name: str) -> Operand:
    holder = record.record("RegClass") if record.is_a("RegisterOperand") else record
    register_class = holder.name if holder.is_a("RegisterClass") else ""
    parts = operand_list(record, "MIOperandInfo") if record.get("MIOperandInfo") else ()
    method = record.get("PrintMethod", "printOperand")
    return Operand(name, record.name, register_class, method, tuple((part.name, label) for part, label in parts))


class InstructionDescriber:
    """Instructions are many and much alike, so their descriptions share parts."""

    def __init__(self) -> None:
        self._operand = cache(_operand)
        self._symbols = cache(lambda registers: tuple(qualified(it, it.name) for it in registers))
        self._flags: dict[tuple[str, ...], tuple[str, ...]] = {}

    def describe(self, record: Record, settled_effects: int | None) -> Instruction:
        """The effects are those that patterns have settled, if any pattern uses the instruction."""
        outputs = [self._operand(*entry) for entry in operand_list(record, "OutOperandList")]
        inputs = [self._operand(*entry) for entry in operand_list(record, "InOperandList")]
        sides = [tuple([it for it in side if it.record != "variable_ops"]) for side in (outputs, inputs)]
        effects = declared_effects(record) if settled_effects is None else settled_effects
        flags = [field for field, value in record.fields() if value is True and field not in EFFECT_FIELDS]
        flags += [field for field, effect in EFFECT_FIELDS.items() if effects & effect]
        if len(sides[0]) + len(sides[1]) < len(outputs) + len(inputs):
            flags.append("variadic")
        return Instruction(
            record.name,
            qualified(record, record.name),
            sides[0],
            sides[1],
            str(record.get("AsmString", "")),
            self._flags.setdefault(tuple(flags), tuple(flags)),
            self._symbols(listed(record, "Defs")),
            self._symbols(listed(record, "Uses")),
            str(record.get("Constraints", "")),
            place_of(record),
            tuple([it.name for it in listed(record, "Predicates") if it.get("CondString")]),
        )
