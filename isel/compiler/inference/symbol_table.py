"""The symbol that each record stands for in a pattern. It is made when a pattern first names it."""

from __future__ import annotations

from isel.compiler.faults import PatternFault
from isel.compiler.inference.instructions import InstructionCall, OperandKind
from isel.compiler.inference.nodes import PatternSymbol
from isel.compiler.inference.rules import TypeRule, TypeRules
from isel.compiler.inference.symbols import (
    Complex,
    Fragment,
    IntrinsicCall,
    Leaf,
    Literal,
    Operator,
    TransformCall,
)
from isel.compiler.target.fields import operand_list
from isel.compiler.target.target import Target
from isel.compiler.target.typesets import TypeSet
from isel.support.valuetypes import CHAIN, POINTER
from isel.table import description as kinds
from isel.tablegen.records import Record

_UNTYPED_LEAVES = frozenset({"node", "srcvalue", "zero_reg", "immAllOnesV", "immAllZerosV", "undef_tied_input"})


class SymbolTable:
    def __init__(self, target: Target) -> None:
        self.target = target
        self.universe = target.universe
        self.rules = TypeRules(target.universe, target.dialect)
        self.unset = Leaf(kinds.OTHER_LEAF, "?", None)
        self.operators: dict[Record, PatternSymbol] = {}
        self._leaves: dict[Record, Leaf] = {}
        self._literals: dict[int, Literal] = {}
        self._operand_kinds: dict[Record, OperandKind] = {}

    def literal(self, value: int) -> Literal:
        return self._literals.get(value) or self._literals.setdefault(value, Literal(value, self.rules))

    def leaf(self, record: Record) -> Leaf:
        return self._leaves.get(record) or self._leaves.setdefault(record, self._make_leaf(record))

    def operator(self, record: Record) -> PatternSymbol:
        return self.operators.get(record) or self.operators.setdefault(record, self._make_operator(record))

    def instruction(self, record: Record) -> InstructionCall:
        symbol = self.operator(record)
        if not isinstance(symbol, InstructionCall):
            raise record.error(f"'{record.name}' must be an instruction")
        return symbol

    def fragment(self, name: str) -> Fragment:
        symbol = self.operator(self.target.records.defs[name])
        assert isinstance(symbol, Fragment)
        return symbol

    def dag_operator(self, record: Record) -> Operator:
        symbol = self.operator(record)
        if not isinstance(symbol, Operator):
            raise record.error(f"'{record.name}' must be an SDNode")
        return symbol

    def declared(self, value_type: Record) -> TypeRule:
        return self.rules.within(self.universe.declared(value_type))

    def _exactly(self, name: str) -> TypeRule:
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

    def _operand_rule(self, record: Record) -> TypeRule | None:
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
            return Leaf(
                kinds.REGISTER, name, record, self.rules.within(self.target.register_types(record)), declared=True
            )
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

    def _make_operator(self, record: Record) -> PatternSymbol:
        if record.is_a("PatFrags"):
            return Fragment(record)
        if record.is_a("SDNode"):
            return Operator(record, self.rules)
        if record.is_a("Instruction"):
            return self._make_instruction(record)
        if record.is_a("SDNodeXForm"):
            return TransformCall(record)
        if intrinsic := self.target.intrinsics.get(record):
            return IntrinsicCall(self.target.required(intrinsic.carrier), intrinsic, self.rules)
        if record.is_a("ComplexPattern"):
            types = self.universe.declared(record.record("Ty"))
            is_typed = self.target.dialect.complex_calls_are_typed and types.simple != "Untyped"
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
        if record.get("Defs") and (types := self.target.register_types(record.records("Defs")[0])).simple not in (
            "",
            CHAIN,
        ):
            implicit = self.rules.within(types)
        return InstructionCall(record, sides[0], sides[1], is_variadic, implicit, self.rules.same)


def _is_register_class(record: Record) -> bool:
    return record.is_a("RegisterClass") or record.is_a("RegisterOperand") or record.is_a("RegisterClassLike")
