"""The steps that recognise one pattern's source, and record its operands."""

from __future__ import annotations

from collections.abc import Callable

from isel.compiler.faults import PatternFault
from isel.compiler.inference.nodes import Node
from isel.compiler.inference.symbol_table import SymbolTable
from isel.compiler.inference.symbols import Complex, Fragment, IntrinsicCall, Literal, Operator
from isel.compiler.matcher import tree
from isel.compiler.matcher.tree import Item, shared
from isel.compiler.matcher.type_checks import KnownTypes
from isel.compiler.patterns.terms import Term
from isel.compiler.target.properties import GLUE_IN, GLUE_OUT, HAS_CHAIN, MEMORY_OPERAND
from isel.support.valuetypes import shape
from isel.table import description as kinds
from isel.table.modes import types_by_mode
from isel.tablegen.records import Record

_ANY_VALUE = frozenset({kinds.REGISTER_CLASS, kinds.SUBREGISTER_INDEX})
_SPLATS: dict[str, Item] = {"immAllOnesV": tree.CheckImmAllOnesV(), "immAllZerosV": tree.CheckImmAllZerosV()}
_MOVE_PARENT = tree.MoveParent()
_MASKS: dict[str, Callable[[int], Item]] = {"and": tree.CheckAndImm, "or": tree.CheckOrImm}


class Match:
    """`structure` comes before the pattern's predicate, and `complex_checks` after it."""

    def __init__(self, source: Term, symbols: SymbolTable) -> None:
        self._source = source
        self._symbols = symbols
        self._known = KnownTypes(source, symbols.universe.unknown)
        self._complex: list[tuple[Term, Complex, int]] = []
        self.slot_count = 0
        self.slots: dict[str, int] = {}
        self.complex_slots: dict[str, int] = {}  # the first of the operands that a complex pattern gave
        self.chain_slots: list[int] = []
        self.register_inputs: list[tuple[Record, int]] = []
        self.structure = self._visit(source, self._known.root, 0)
        self.complex_checks = [self._check_complex(*entry) for entry in self._complex]
        del self._known

    def _record(self, note: str) -> Item:
        self.slot_count += 1
        return shared(tree.Record, None, self.slot_count - 1, note)

    def _record_once(self, names: list[str]) -> Item:
        """A name that comes again must be the same value again."""
        slots = self.slots
        slot = next((slots[name] for name in names if name in slots), None) if len(names) > 1 else slots.get(names[0])
        for name in names:
            slots[name] = self.slot_count if slot is None else slot
        return self._record("$" + ",$".join(names)) if slot is None else shared(tree.CheckSame, slot)

    def _visit(self, term: Term, node: Node, depth: int) -> list[Item]:
        """A node's types are checked after its children, so that patterns that differ only in types share more."""
        unchecked = self._known.learn(node, term.types)
        predicates, _, marks = term.notes
        found: list[Item] = []
        if term.binding or marks:
            names = [term.binding] if term.binding else []
            names += [f"pred:{scope}:{formal}" for scope, formal in marks]
            found.append(self._record_once(names))
            if isinstance(found[0], tree.CheckSame):
                return found
        if term.symbol.is_leaf:
            found += self._leaf(term, depth)
        elif isinstance(term.symbol, Operator):
            found += self._operator(term, term.symbol, node, depth)
        elif isinstance(term.symbol, Complex):
            found.append(self._record_once([":".join([term.symbol.name, *(child.binding for child in term.children)])]))
            if isinstance(found[-1], tree.Record):
                self._complex.append((term, term.symbol, self.slot_count - 1))
        for name, scope in predicates:
            fragment = self._symbols.fragment(name)
            assert fragment.predicate is not None
            slots = tuple([self._marked(scope, formal, fragment) for formal in fragment.formals]) if scope else ()
            found.append(shared(tree.CheckPredicate, fragment.predicate, slots))
        for result in unchecked:
            found.append(shared(tree.CheckType, term.types[result].name, None, result))
        return found

    def _marked(self, scope: int, formal: str, fragment: Fragment) -> int:
        slot = self.slots.get(f"pred:{scope}:{formal}")
        if slot is None:
            raise PatternFault(f"operand ${formal} of '{fragment}' cannot be passed to its predicate")
        return slot

    def _leaf(self, term: Term, depth: int) -> list[Item]:
        symbol = term.symbol
        if symbol.kind in _ANY_VALUE or symbol.name in ("?", "srcvalue"):
            return []
        if isinstance(symbol, Literal):
            check: Item = shared(tree.CheckInteger, symbol.value)
            return [check] if depth else [self._opcode_of("imm"), check]
        assert symbol.record is not None
        if isinstance(symbol, Complex):
            if not term.binding:
                raise PatternFault(f"complex pattern '{symbol}' needs a name, as in {symbol}:$addr")
            self._complex.append((term, symbol, self.slots[term.binding]))
            return []
        if symbol.kind == kinds.VALUE_TYPE:
            name = self._symbols.universe.declared(symbol.record).simple or symbol.name
            return [] if term.binding else [shared(tree.CheckValueType, name)]
        if symbol.kind == kinds.CONDITION_CODE:
            return [shared(tree.CheckCondCode, f"ISD::{symbol.name}")]
        if symbol.kind == kinds.REGISTER:
            self.register_inputs.append((symbol.record, self.slot_count))
            return [self._record(f"physreg input {symbol.name}")]
        if symbol.name in _SPLATS:
            is_scalable = any(shape(name).is_scalable for name in types_by_mode(term.types[0].name).values())
            is_splat = is_scalable and self._symbols.target.dialect.scalable_splats
            check = _SPLATS[symbol.name]
            return [check] if depth else [self._opcode_of("splat_vector" if is_splat else "build_vector"), check]
        instead = "imm or timm" if symbol.kind == kinds.OPERAND else "a register class or a type"
        raise PatternFault(f"'{symbol}' cannot be matched: write {instead} in its place", related=symbol.record)

    def _opcode_of(self, name: str) -> Item:
        return check_opcode(self._symbols.dag_operator(self._symbols.target.required(name)))

    def _operator(self, term: Term, symbol: Operator, node: Node, depth: int) -> list[Item]:
        properties = symbol.properties
        opcode = check_opcode(
            self._symbols.dag_operator(symbol.carrier) if isinstance(symbol, IntrinsicCall) else symbol
        )
        if symbol.name in _MASKS and (mask := _mask(term)) is not None:
            # The mask's check covers the opcode too, but the table is entered by the opcode of the root.
            found = [_MASKS[symbol.name](mask)] if depth else [opcode, _MASKS[symbol.name](mask)]
            return found + self._operand(0, term.children[0], node.children[0], depth)
        found = [opcode]
        if properties & MEMORY_OPERAND:
            found.append(shared(tree.RecordMemRef))
        if properties & HAS_CHAIN:
            self.chain_slots.append(self.slot_count)
            found.append(self._record(f"'{symbol.name}' chained node"))
            if depth > 1 or (depth and self._root_has_other_inputs()):
                found.append(shared(tree.CheckFoldableChainNode))
        if properties & GLUE_OUT and depth:
            found.append(self._record(f"'{symbol.name}' glue output node"))
            self.slot_count -= 1  # LLVM leaves this slot out of its count, and so numbers the later ones too low
        if properties & GLUE_IN:
            found.append(shared(tree.CaptureGlueInput))
        number = 1 if properties & HAS_CHAIN else 0
        for child, child_node in zip(term.children, node.children):  # noqa: B905
            found += self._operand(number, child, child_node, depth)
            number += 1
        return found

    def _root_has_other_inputs(self) -> bool:
        root = self._source.symbol
        if isinstance(root, IntrinsicCall) or not isinstance(root, Operator):
            return True
        return root.operand_count > 1 or bool(root.properties & (HAS_CHAIN | GLUE_IN))

    def _operand(self, number: int, term: Term, node: Node, depth: int) -> list[Item]:
        return [shared(tree.MoveChild, number), *self._visit(term, node, depth + 1), _MOVE_PARENT]

    def _check_complex(self, term: Term, symbol: Complex, slot: int) -> Item:
        first = position = self.slot_count
        for named in (term,) if symbol.is_leaf else term.children:
            self.complex_slots[named.binding] = position
            position += named.symbol.machine_operands
        self.slot_count += symbol.machine_operands
        if symbol.info.has_chain:
            self.chain_slots.append(self.slot_count)
            self.slot_count += 1
        return shared(tree.CheckComplexPat, symbol.info, slot, first, term.binding)


def _mask(term: Term) -> int | None:
    """The constant of an `and` or `or` that may match with fewer bits, when the others are known anyway."""
    if len(term.children) != 2 or term.predicates or term.children[1].predicates:
        return None
    literal = term.children[1].symbol
    return literal.value if isinstance(literal, Literal) and (literal.value & 0xFFFFFFFF).bit_count() != 1 else None


def check_opcode(operator: Operator) -> Item:
    return shared(tree.CheckOpcode, operator.opcode, operator.result_count, operator.fixed_type)
