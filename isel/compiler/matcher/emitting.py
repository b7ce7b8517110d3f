"""The steps that build one pattern's result from what its match recorded."""

from __future__ import annotations

from collections.abc import Callable

from isel.compiler.faults import PatternFault
from isel.compiler.inference.instructions import InstructionCall
from isel.compiler.inference.symbols import Literal, TransformCall
from isel.compiler.matcher import tree
from isel.compiler.matcher.matching import Match
from isel.compiler.matcher.tree import Item, shared
from isel.compiler.patterns.context import Context
from isel.compiler.patterns.terms import Pattern, Term
from isel.compiler.target.fields import qualified
from isel.compiler.target.properties import GLUE_IN, GLUE_OUT, HAS_CHAIN, MAY_LOAD, MAY_STORE, MEMORY_OPERAND, VARIADIC
from isel.support.valuetypes import shape, sign_extend
from isel.table import description as kinds
from isel.table.modes import types_by_mode
from isel.tablegen.records import Record


class Emission:
    def __init__(self, pattern: Pattern, match: Match, context: Context) -> None:
        self._pattern = pattern
        self._match = match
        self._context = context
        self._target = context.target
        self._slot_count = match.slot_count
        self._found: list[Item] = []

    def build(self, index: int) -> list[Item]:
        """`index` is the pattern's place in the ordered list."""
        pattern, found = self._pattern, self._found
        if self._match.chain_slots:
            found.append(shared(tree.EmitMergeInputChains, tuple(self._match.chain_slots)))
        values = self._emit(pattern.result, is_root=True)
        wanted = len(pattern.source.types) + len(self._extra_results())
        results = [values[place] for place in pattern.result_order if place < len(values)]
        # A value that the result lacks is replaced by slot 0. Back ends rely on this for values that nothing uses.
        results = (results + values[len(results) :] + [0] * wanted)[:wanted]
        root = pattern.source.symbol.properties
        return [*found, tree.CompleteMatch(tuple(results), index, bool(root & HAS_CHAIN), bool(root & GLUE_OUT))]

    def _extra_results(self) -> list[Record]:
        """The registers that the pattern sets, but for the one that is a result of the instruction anyway."""
        root = self._pattern.result.symbol
        counted = root.implicit_result if isinstance(root, InstructionCall) else None
        return [register for register in self._pattern.implicit_results if register is not counted]

    def _append(self, make: Callable[..., Item], *fields: object) -> list[int]:
        """Add a step that fills one new slot."""
        self._found.append(shared(make, *fields, self._slot_count))
        self._slot_count += 1
        return [self._slot_count - 1]

    def _append_node(self, node: tree.EmitNode) -> list[int]:
        self._found.append(node)
        self._slot_count += node.value_count
        return list(range(node.new_slot, self._slot_count))

    def _emit(self, term: Term, is_root: bool = False) -> list[int]:
        """Add the steps that make the term's values, and give their slots."""
        symbol = term.symbol
        if term.binding:
            slot = self._match.complex_slots.get(term.binding)
            if slot is None:
                slot = self._match.slots.get(term.binding)
                if slot is None:
                    raise PatternFault(f"${term.binding} is not recorded: a repeated name hides it")
                if symbol.name in ("imm", "fpimm"):
                    return self._append(tree.EmitConvertToTarget, slot)
            if slot + symbol.machine_operands > self._slot_count:
                wanted = f"{symbol}:${term.binding} stands for {symbol.machine_operands} operands"
                raise PatternFault(f"{wanted}, but the source gives fewer", related=symbol.record)
            return list(range(slot, slot + symbol.machine_operands))
        if isinstance(symbol, InstructionCall):
            return self._append_node(self._node(term, symbol, is_root))
        if isinstance(symbol, TransformCall):
            operands = self._emit(term.children[0])
            if not operands:
                raise PatternFault(f"the operand of transform '{symbol}' has no value")
            return self._append(tree.EmitNodeXForm, symbol.info, operands[0])
        return self._constant(term)

    def _constant(self, term: Term) -> list[int]:
        symbol, target = term.symbol, self._target
        record, value_type = symbol.record, term.types[0].name if term.types else ""
        if isinstance(symbol, Literal):
            widest = max(shape(name).bits for name in types_by_mode(value_type).values())
            bits = widest if target.dialect.sign_extends_literals else 0
            return self._append(tree.EmitInteger, value_type, sign_extend(symbol.value, min(bits or 64, 64)), "")
        if symbol.name == "zero_reg":
            return self._append(tree.EmitRegister, value_type, "", 0)
        if symbol.name == "undef_tied_input":
            undefined = self._context.symbols.instruction(target.required("IMPLICIT_DEF")).opcode
            return self._append_node(tree.EmitNode(undefined, (value_type,), (), new_slot=self._slot_count))
        if record and symbol.kind == kinds.REGISTER:
            register = target.registers.by_record[record]
            return self._append(tree.EmitRegister, value_type, register.symbol, register.number)
        if record and symbol.kind == kinds.SUBREGISTER_INDEX:
            number = target.subregister_numbers[record]
            return self._append(tree.EmitInteger, "i32", number, qualified(record, record.name))
        if record and record.is_a("RegisterOperand"):
            record = record.record("RegClass")
        if record and record.is_a("RegisterClass"):
            number = target.class_numbers[record] if target.dialect.numbers_register_classes else -1
            return self._append(tree.EmitInteger, "i32", number, qualified(record, f"{record.name}RegClassID"))
        raise PatternFault(f"'{symbol}' needs the name of an operand of the source, as in {symbol}:$x")

    @property
    def _serves_all_modes(self) -> bool:
        return self._target.dialect.types_by_mode and not self._pattern.mode_condition

    def _in_mode(self, term: Term) -> Term:
        modes = self._context.modes
        return modes.plainest(term) if self._serves_all_modes else modes.specialise(term, self._pattern.mode) or term

    def _operands(self, term: Term, instruction: InstructionCall) -> list[int]:
        slots: list[int] = []
        children, taken = term.children, 0
        for number, kind in enumerate(instruction.inputs):
            if kind.has_default and (number < instruction.first_optional or taken == len(children)):
                for default in self._context.default_operands.get(kind.record, ()):
                    slots += self._emit(self._in_mode(default))
                continue
            end = len(slots) + (len(kind.parts) or 1)
            while len(slots) < end:
                if taken == len(children):
                    raise PatternFault(f"'{instruction}' is given too few values for its operand {kind.record.name}")
                child = children[taken]
                slots += self._emit(child)[:1] if child.symbol.kind == kinds.INSTRUCTION else self._emit(child)
                taken += 1
        if instruction.is_variadic:
            for child in children[taken:]:
                slots += self._emit(child)
        return slots

    def _node(self, term: Term, instruction: InstructionCall, is_root: bool) -> tree.EmitNode:
        source, target = self._pattern.source, self._target
        slots = self._operands(term, instruction)
        types = [it.name for it in term.types]
        glue = source.properties if is_root else 0
        if is_root:
            for record, slot in self._match.register_inputs:
                register = target.registers.by_record[record]
                self._found.append(shared(tree.EmitCopyToReg, slot, register.symbol, register.number))
                glue |= GLUE_IN
            types += map(self._register_type, self._extra_results())
        return tree.EmitNode(
            instruction.opcode,
            tuple(types),
            tuple(slots),
            bool(source.properties & HAS_CHAIN) and _takes_chain(instruction, is_root),
            bool(glue & GLUE_IN),
            bool(glue & GLUE_OUT),
            bool(source.properties & MEMORY_OPERAND) and self._takes_memory(instruction, is_root),
            len(source.children) if is_root and source.symbol.properties & VARIADIC else None,
            bool(instruction.record.get("supportsDeactivationSymbol")),
            self._slot_count,
        )

    def _register_type(self, register: Record) -> str:
        classes, universe = self._target.registers.classes_of(register), self._target.universe
        types = universe.union(classes[0].records("RegTypes")[:1]) if classes else universe.unknown
        if not (names := universe.list_names(types.of_mode(self._pattern.mode))):
            raise PatternFault(f"it sets '{register.name}', which is in no register class", related=register)
        return types.canonical.name if self._serves_all_modes else names[0]

    def _takes_memory(self, instruction: InstructionCall, is_root: bool) -> bool:
        """The one instruction that accesses memory gets the memory operands; with none or several, the root does."""
        if _accessors(self._pattern.result) == 1:
            return bool(instruction.effects & (MAY_LOAD | MAY_STORE))
        return is_root


def _accessors(term: Term) -> int:
    if not isinstance(term.symbol, InstructionCall):
        return 0
    return bool(term.symbol.effects & (MAY_LOAD | MAY_STORE)) + sum(map(_accessors, term.children))


def _takes_chain(instruction: InstructionCall, is_root: bool) -> bool:
    record = instruction.record
    if instruction.effects or record.get("hasCtrlDep") or record.get("canFoldAsLoad"):
        return True
    return is_root if instruction.chained_by_pattern is None else instruction.chained_by_pattern
