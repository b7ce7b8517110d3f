"""The steps that recognise one pattern's source, and record its operands."""

from __future__ import annotations

from isel.compiler.matcher import tree
from isel.compiler.matcher.steps import Step, Steps
from isel.compiler.matcher.type_checks import KnownTypes
from isel.compiler.patterns.nodes import Node, PatternFault
from isel.compiler.patterns.terms import Term
from isel.compiler.target.symbols import (
    GLUE_IN,
    GLUE_OUT,
    HAS_CHAIN,
    MEMORY_OPERAND,
    Complex,
    Fragment,
    IntrinsicCall,
    Literal,
    Operator,
)
from isel.compiler.target.target import Target
from isel.support.valuetypes import shape
from isel.table import description as kinds
from isel.tablegen.records import Record

_ANY_VALUE = frozenset({kinds.REGISTER_CLASS, kinds.SUBREGISTER_INDEX})
_SPLATS = {"immAllOnesV": tree.CheckImmAllOnesV, "immAllZerosV": tree.CheckImmAllZerosV}
_MASKS = {"and": tree.CheckAndImm, "or": tree.CheckOrImm}


class Match:
    """`structure` comes before the pattern's predicate, and `complex_checks` after it."""

    def __init__(self, source: Term, target: Target, fragments: dict[str, Fragment], steps: Steps) -> None:
        self._source = source
        self._target = target
        self._fragments = fragments
        self._steps = steps
        self._moves_to_siblings = target.dialect.moves_to_siblings
        self._known = KnownTypes(source, target.universe.unknown)
        self._complex: list[tuple[Term, Complex, int]] = []
        self.slot_count = 0
        self.slots: dict[str, int] = {}
        self.complex_slots: dict[str, int] = {}  # the first of the operands that a complex pattern gave
        self.chain_slots: list[int] = []
        self.register_inputs: list[tuple[Record, int]] = []
        self.structure = self._visit(source, self._known.root, 0)
        _opcode_first(self.structure)
        self.complex_checks = [self._check_complex(*entry) for entry in self._complex]
        del self._known

    def _record(self, note: str) -> Step:
        self.slot_count += 1
        return self._steps[tree.Record, None, self.slot_count - 1, note]

    def _record_once(self, names: list[str]) -> Step:
        """A name that comes again must be the same value again."""
        slots = self.slots
        slot = next((slots[name] for name in names if name in slots), None) if len(names) > 1 else slots.get(names[0])
        for name in names:
            slots[name] = self.slot_count if slot is None else slot
        return self._record("$" + ",$".join(names)) if slot is None else self._steps[tree.CheckSame, slot]

    def _visit(self, term: Term, node: Node, depth: int) -> list[Step]:
        """A node's types are checked after its children, so that patterns that differ only in types share more."""
        unchecked = self._known.learn(node, term.types)
        predicates, _, marks = term.notes
        found = []
        if term.binding or marks:
            names = [term.binding] if term.binding else []
            names += [f"pred:{scope}:{formal}" for scope, formal in marks]
            found.append(self._record_once(names))
            if found[0].is_check:
                return found
        if term.symbol.is_leaf:
            found += self._leaf(term, depth)
        elif isinstance(term.symbol, Operator):
            found += self._operator(term, term.symbol, node, depth)
        elif isinstance(term.symbol, Complex):
            found.append(self._record_once([":".join([term.symbol.name, *(child.binding for child in term.children)])]))
            if not found[-1].is_check:
                self._complex.append((term, term.symbol, self.slot_count - 1))
        for name, scope in predicates:
            fragment = self._fragments[name]
            slots = tuple([self._marked(scope, formal, fragment) for formal in fragment.formals]) if scope else ()
            found.append(self._steps[tree.CheckPredicate, fragment.predicate, slots])
        for result in unchecked:
            found.append(self._steps[tree.CheckType, term.types[result].simple, None, result])
        return found

    def _marked(self, scope: int, formal: str, fragment: Fragment) -> int:
        slot = self.slots.get(f"pred:{scope}:{formal}")
        if slot is None:
            raise PatternFault(f"operand ${formal} of '{fragment}' cannot be passed to its predicate")
        return slot

    def _leaf(self, term: Term, depth: int) -> list[Step]:
        symbol, steps = term.symbol, self._steps
        if symbol.kind in _ANY_VALUE or symbol.name in ("?", "srcvalue"):
            return []
        if isinstance(symbol, Literal):
            check = steps[tree.CheckInteger, symbol.value]
            return [check] if depth else [self._opcode_of("imm"), check]
        assert symbol.record is not None
        if isinstance(symbol, Complex):
            if not term.binding:
                raise PatternFault(f"complex pattern '{symbol}' needs a name, as in {symbol}:$addr")
            self._complex.append((term, symbol, self.slots[term.binding]))
            return []
        if symbol.kind == kinds.VALUE_TYPE:
            name = self._target.universe.declared(symbol.record).simple or symbol.name
            return [] if term.binding else [steps[tree.CheckValueType, name]]
        if symbol.kind == kinds.CONDITION_CODE:
            return [steps[tree.CheckCondCode, f"ISD::{symbol.name}"]]
        if symbol.kind == kinds.REGISTER:
            self.register_inputs.append((symbol.record, self.slot_count))
            return [self._record(f"physreg input {symbol.name}")]
        if symbol.name in _SPLATS:
            is_splat = shape(term.types[0].simple).is_scalable and self._target.dialect.scalable_splats
            check = steps[(_SPLATS[symbol.name],)]
            return [check] if depth else [self._opcode_of("splat_vector" if is_splat else "build_vector"), check]
        instead = "imm or timm" if symbol.kind == kinds.OPERAND else "a register class or a type"
        raise PatternFault(f"'{symbol}' cannot be matched: write {instead} in its place", related=symbol.record)

    def _opcode_of(self, name: str) -> Step:
        return self._steps.opcode(self._target.dag_operator(self._target.required(name)))

    def _operator(self, term: Term, symbol: Operator, node: Node, depth: int) -> list[Step]:
        steps, properties = self._steps, symbol.properties
        opcode = steps.opcode(
            self._target.dag_operator(symbol.carrier) if isinstance(symbol, IntrinsicCall) else symbol
        )
        if symbol.name in _MASKS and (mask := _mask(term)) is not None:
            found = [opcode, steps[_MASKS[symbol.name], mask]][bool(depth) :]
            self._add_child(found, self._visit(term.children[0], node.children[0], depth + 1), 0)
            return found
        found = [opcode]
        if properties & MEMORY_OPERAND:
            found.append(steps[(tree.RecordMemRef,)])
        if properties & HAS_CHAIN:
            self.chain_slots.append(self.slot_count)
            found.append(self._record(f"'{symbol.name}' chained node"))
            if depth > 1 or (depth and self._root_has_other_inputs()):
                found.append(steps[(tree.CheckFoldableChainNode,)])
        if properties & GLUE_OUT and depth:
            found.append(self._record(f"'{symbol.name}' glue output node"))
            self.slot_count -= 1  # LLVM leaves this slot out of its count, and so numbers the later ones too low
        if properties & GLUE_IN:
            found.append(steps[(tree.CaptureGlueInput,)])
        number = 1 if properties & HAS_CHAIN else 0
        for child, child_node in zip(term.children, node.children):  # noqa: B905
            self._add_child(found, self._visit(child, child_node, depth + 1), number)
            number += 1
        return found

    def _root_has_other_inputs(self) -> bool:
        root = self._source.symbol
        if isinstance(root, IntrinsicCall) or not isinstance(root, Operator):
            return True
        return root.operand_count > 1 or bool(root.properties & (HAS_CHAIN | GLUE_IN))

    def _add_child(self, found: list[Step], inside: list[Step], number: int) -> None:
        """MoveChild 1, Record, CheckType i32, MoveParent  becomes  RecordChild1, CheckChild1Type i32."""
        steps = self._steps
        outside = []
        for step in inside:
            child_form = steps.child_form(step, number)
            if child_form is None:
                break
            outside.append(child_form)
        rest = inside[len(outside) :]
        if self._moves_to_siblings and found[-1].kind == "MoveParent" and (rest or not _worth_going_up(inside)):
            found[-1] = steps[tree.MoveSibling, number]
            rest = inside
        else:
            found += outside
            if not rest:
                return
            found.append(steps[tree.MoveChild, number])
        _opcode_first(rest)
        found += rest
        found.append(steps[(tree.MoveParent,)])

    def _check_complex(self, term: Term, symbol: Complex, slot: int) -> Step:
        first = position = self.slot_count
        for named in (term,) if symbol.is_leaf else term.children:
            self.complex_slots[named.binding] = position
            position += named.symbol.machine_operands
        self.slot_count += symbol.machine_operands
        if symbol.info.has_chain:
            self.chain_slots.append(self.slot_count)
            self.slot_count += 1
        return self._steps[tree.CheckComplexPat, symbol.info, slot, first, term.binding]


def _mask(term: Term) -> int | None:
    """The constant of an `and` or `or` that may match with fewer bits, when the others are known anyway."""
    if len(term.children) != 2 or term.predicates or term.children[1].predicates:
        return None
    literal = term.children[1].symbol
    return literal.value if isinstance(literal, Literal) and (literal.value & 0xFFFFFFFF).bit_count() != 1 else None


def _opcode_first(steps: list[Step]) -> None:
    """An opcode check that leads its sequence can become a case of a switch."""
    if len(steps) > 1 and steps[1].operator and steps[0].kind == "Record":
        steps[:2] = steps[1], steps[0]


def _worth_going_up(inside: list[Step]) -> bool:
    """Whether the child forms of these steps are preferred to a move from the previous child."""
    if len(inside) == 2:
        return inside[0].kind in ("Record", "CheckInteger", "CheckSame") and inside[1].kind == "CheckType"
    return len(inside) < 2
