"""A target's records as symbols, each made when a pattern first names it."""

from __future__ import annotations

from functools import cached_property

from isel.compiler.patterns.nodes import PatternFault
from isel.compiler.patterns.rules import Rule, Rules
from isel.compiler.patterns.typesets import TypeSet, TypeUniverse
from isel.compiler.target.class_numbers import number_classes
from isel.compiler.target.instructions import InstructionCall, OperandKind, operand_list
from isel.compiler.target.intrinsics import read_intrinsics
from isel.compiler.target.registers import RegisterFile
from isel.compiler.target.symbols import (
    Complex,
    Fragment,
    IntrinsicCall,
    Leaf,
    Literal,
    Operator,
    Symbol,
    TransformCall,
)
from isel.compiler.versions import Dialect, numeric_order
from isel.support.diagnostics import IselError, Location, Note
from isel.support.valuetypes import CHAIN, POINTER
from isel.table import description as kinds
from isel.tablegen.records import Record, RecordSet

_UNTYPED_LEAVES = frozenset({"node", "srcvalue", "zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"})


class Target:
    def __init__(self, records: RecordSet, dialect: Dialect) -> None:
        self.records = records
        self.dialect = dialect
        self.record = _only_target(records)
        self.universe = TypeUniverse(records, dialect)
        self.rules = Rules(self.universe, dialect)
        self.registers = RegisterFile(records, self.universe, dialect)
        self.intrinsics = read_intrinsics(records, self.universe)
        self.unset = Leaf(kinds.OTHER_LEAF, "?", None)
        self.operators: dict[Record, Symbol] = {}
        self._leaves: dict[Record, Leaf] = {}
        self._literals: dict[int, Literal] = {}
        self._operand_kinds: dict[Record, OperandKind] = {}
        self._register_types: dict[Record, TypeSet] = {}

    def required(self, name: str) -> Record:
        if name not in self.records.defs:
            raise self.record.error(f"this target needs a def '{name}': include \"llvm/Target/Target.td\"")
        return self.records.defs[name]

    def literal(self, value: int) -> Literal:
        return self._literals.get(value) or self._literals.setdefault(value, Literal(value, self.rules))

    def leaf(self, record: Record) -> Leaf:
        return self._leaves.get(record) or self._leaves.setdefault(record, self._make_leaf(record))

    def operator(self, record: Record) -> Symbol:
        return self.operators.get(record) or self.operators.setdefault(record, self._make_operator(record))

    def instruction(self, record: Record) -> InstructionCall:
        symbol = self.operator(record)
        if not isinstance(symbol, InstructionCall):
            raise record.error(f"'{record.name}' must be an instruction")
        return symbol

    def dag_operator(self, record: Record) -> Operator:
        symbol = self.operator(record)
        if not isinstance(symbol, Operator):
            raise record.error(f"'{record.name}' must be an SDNode")
        return symbol

    def register_types(self, register: Record) -> TypeSet:
        if register not in self._register_types:
            self._register_types[register] = self.registers.types_of(register)
        return self._register_types[register]

    @cached_property
    def class_numbers(self) -> dict[Record, int]:
        return number_classes(self.registers, self.subregister_numbers, self.universe)

    @cached_property
    def subregister_numbers(self) -> dict[Record, int]:
        indexes = sorted(self.records.derived("SubRegIndex"), key=lambda index: numeric_order(index.name))
        return {index: number for number, index in enumerate(indexes, 1)}

    def declared(self, value_type: Record) -> Rule:
        return self.rules.within(self.universe.declared(value_type))

    def _exactly(self, name: str) -> Rule:
        return self.rules.within(self.universe.named(name))

    def _class_types(self, record: Record) -> TypeSet:
        if record.is_a("RegisterOperand"):
            record = record.record("RegClass")
        if not record.is_a("HwModeSelect"):
            return self.universe.union(record.records("RegTypes"))
        classes = self.universe.by_mode(record)
        return self.universe.intern({mode: self._class_types(it).of_mode(mode) for mode, it in classes.items()})

    def operand_kind(self, record: Record) -> OperandKind:
        if record not in self._operand_kinds:
            self._operand_kinds[record] = self._make_operand_kind(record)
        return self._operand_kinds[record]

    def _make_operand_kind(self, record: Record) -> OperandKind:
        entries = operand_list(record, "MIOperandInfo") if record.get("MIOperandInfo") else ()
        parts = tuple(OperandKind(part, self._operand_rule(part), (), has_default=False) for part, _ in entries)
        has_default = record.is_a("OperandWithDefaultOps") and bool(record.dag("DefaultOps").args)
        return OperandKind(record, self._operand_rule(record), parts, has_default)

    def _operand_rule(self, record: Record) -> Rule | None:
        if record.is_a("unknown_class") or record.is_a("ValueType"):
            return None
        if record.is_a("Operand"):
            return self.declared(record.record("Type"))
        if record.is_a("PointerLikeRegClass"):
            return self._exactly(POINTER)
        if _is_register_class(record):
            return self.rules.within(self._class_types(record))
        raise record.error(f"'{record.name}' cannot be an operand: it is neither a register class nor an Operand")

    def _make_leaf(self, record: Record) -> Leaf:
        name = record.name
        if _is_register_class(record):
            as_number = None if record.is_a("RegisterOperand") else self._exactly("i32")
            return Leaf(kinds.REGISTER_CLASS, name, record, self.operand_kind(record).rule, as_number, declared=True)
        if record.is_a("Register"):
            return Leaf(kinds.REGISTER, name, record, self.rules.within(self.register_types(record)), declared=True)
        if record.is_a("SubRegIndex"):
            return Leaf(kinds.SUBREGISTER_INDEX, name, record, self._exactly("i32"))
        if record.is_a("ValueType"):
            return Leaf(kinds.VALUE_TYPE, name, record, self.declared(record), self._exactly(CHAIN), declared=True)
        if record.is_a("CondCode"):
            return Leaf(kinds.CONDITION_CODE, name, record, self._exactly(CHAIN))
        if record.is_a("ComplexPattern"):
            return Complex(record, self.declared(record.record("Ty")), is_leaf=True)
        if record.is_a("PointerLikeRegClass"):
            return Leaf(kinds.REGISTER_CLASS, name, record, self._exactly(POINTER))
        if name in _UNTYPED_LEAVES:
            return Leaf(kinds.OTHER_LEAF, name, record)
        if record.is_a("Operand"):
            kind = self.operand_kind(record)
            leaf = Leaf(kinds.OPERAND, name, record, kind.rule)
            leaf.machine_operands = len(kind.parts) or 1
            return leaf
        is_callable = any(map(record.is_a, ("Instruction", "Intrinsic", "SDNodeXForm")))
        raise PatternFault(f"'{name}' cannot be an operand" + f": write ({name} ...)" * is_callable, related=record)

    def _make_operator(self, record: Record) -> Symbol:
        if record.is_a("PatFrags"):
            return Fragment(record)
        if record.is_a("SDNode"):
            return Operator(record, self.rules)
        if record.is_a("Instruction"):
            return self._make_instruction(record)
        if record.is_a("SDNodeXForm"):
            return TransformCall(record)
        if intrinsic := self.intrinsics.get(record):
            return IntrinsicCall(self.required(intrinsic.carrier), intrinsic, self.rules)
        if record.is_a("ComplexPattern"):
            types = self.universe.declared(record.record("Ty"))
            is_typed = self.dialect.complex_calls_are_typed and types.simple != "Untyped"
            return Complex(record, self.rules.within(types) if is_typed else None, is_leaf=False)
        raise PatternFault(f"'{record.name}' cannot be the operator of a pattern", related=record)

    def _make_instruction(self, record: Record) -> InstructionCall:
        sides: list[list[tuple[OperandKind, str]]] = [[], []]
        is_variadic = False
        for side, field in zip(sides, ("OutOperandList", "InOperandList"), strict=True):
            for operand, name in operand_list(record, field):
                if operand.name == "variable_ops":
                    is_variadic = True
                else:
                    side.append((self.operand_kind(operand), name))
        implicit = None
        if record.get("Defs") and (types := self.register_types(record.records("Defs")[0])).simple not in ("", CHAIN):
            implicit = self.rules.within(types)
        return InstructionCall(record, sides[0], sides[1], is_variadic, implicit, self.rules.same)


def _is_register_class(record: Record) -> bool:
    return record.is_a("RegisterClass") or record.is_a("RegisterOperand") or record.is_a("RegisterClassLike")


def _only_target(records: RecordSet) -> Record:
    targets = records.derived("Target")
    if not targets:
        where = Location(records.files[0].path) if records.files else None
        raise IselError("there is no target: add a def of class Target, such as `def MyTarget : Target`", where)
    if len(targets) > 1:
        other = Note(f"'{targets[0].name}' is the other", targets[0].location)
        raise IselError(f"'{targets[1].name}' is a second def of class Target", targets[1].location, [other])
    return targets[0]
