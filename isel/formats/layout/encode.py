"""Encode a matcher tree in LLVM's layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, TypeAlias

from isel.compiler.matcher import tree
from isel.formats.encoded import EncodedTable
from isel.formats.layout import versions
from isel.formats.layout.type_numbers import type_numbers
from isel.formats.layout.versions import Form
from isel.formats.operands import is_list, variable, write_operands
from isel.formats.pools import Pools
from isel.support.diagnostics import IselError, Location
from isel.table import steps
from isel.table.description import Description
from isel.table.model import LLVM_LAYOUT, Header, Table, instruction_sections, intrinsic_sections
from isel.table.steps import CURRENT, Op, Step

_Branch: TypeAlias = tree.Scope | tree.SwitchOpcode | tree.SwitchType
_Encoded: TypeAlias = tuple[bytes, tuple[tuple[int, int], ...], str]  # bytes, those that overflow, and a note
_BRANCHES = {tree.Scope: Op.SCOPE, tree.SwitchOpcode: Op.SWITCH_OPCODE, tree.SwitchType: Op.SWITCH_TYPE}
_PLAIN = {
    tree.RecordMemRef: Op.RECORD_MEMREF,
    tree.CaptureGlueInput: Op.CAPTURE_GLUE_INPUT,
    tree.MoveParent: Op.MOVE_PARENT,
    tree.CheckImmAllOnesV: Op.CHECK_IMM_ALL_ONES_V,
    tree.CheckImmAllZerosV: Op.CHECK_IMM_ALL_ZEROS_V,
    tree.CheckFoldableChainNode: Op.CHECK_FOLDABLE_CHAIN_NODE,
}
_OPERANDS = [Step._fields.index(name) for name in ("child", "value", "symbol", "types", "slots", "flags")]


def encode(matcher: list[tree.Item], description: Description, llvm: int, name: str = "") -> Table:
    """The table that `llvm-tblgen` of that version writes for this tree."""
    name = name or description.target
    numbering = _Numbering(matcher, llvm)
    encoder = _Encoder(name, llvm, numbering, description)
    encoder.prepend(b"\0")
    encoder.sequence(matcher)
    described = ("patterns", "pattern_predicates", "dropped", "operators", "registers", "register_classes", "features")
    sections = {
        "header": [Header(description.target, llvm)],
        "fragments": description.node_predicates,
        **{section: getattr(description, section) for section in (*described, "processors")},
        **intrinsic_sections(description.intrinsics),
        **instruction_sections(description.instructions),
        **numbering.sections(),
        **encoder.sections(),
    }
    return EncodedTable(name, sections)


def _bodies(branch: _Branch) -> list[tuple[str, list[tree.Item]]]:
    return [("", body) for body in branch.alternatives] if isinstance(branch, tree.Scope) else branch.cases


def _items(matcher: list[tree.Item]) -> Iterator[Any]:
    pending = [matcher]
    while pending:
        sequence = pending.pop()
        yield from sequence
        if sequence and isinstance(sequence[-1], _Branch):
            pending += [body for _, body in reversed(_bodies(sequence[-1]))]


def _numbered(item: Any) -> tuple[str, Hashable, object] | None:
    """For an item that runs C++: the section that lists the code, what makes two uses the same, and the entry."""
    kind = type(item)
    if kind is tree.CheckPatternPredicate:
        return "conditions", item.condition, item.condition
    if kind is tree.CheckPredicate:
        section = "operand_predicates" if item.predicate.takes_operands else "node_predicates"
        return section, item.predicate.code, item.predicate
    if kind is tree.CheckComplexPat:
        return "complex_patterns", item.pattern.name, item.pattern
    if kind is tree.EmitNodeXForm:
        return "transforms", item.transform.name, item.transform
    return None


class _Numbering:
    """Pieces of C++ count from 0 by first appearance. With short forms the most used come first, to get those."""

    def __init__(self, matcher: list[tree.Item], llvm: int) -> None:
        uses: dict[str, Counter[Hashable]] = {}
        self._entries: dict[tuple[str, Hashable], object] = {}
        for section, key, entry in filter(None, map(_numbered, _items(matcher))):
            if section not in uses:
                uses[section] = Counter()
            uses[section][key] += 1
            self._entries.setdefault((section, key), entry)
        self._numbers: dict[str, dict[Hashable, int]] = {}
        for section, counts in uses.items():
            by_use = llvm >= versions.SHORT_FORMS and section != "transforms"
            order = [key for key, _ in counts.most_common()] if by_use else counts
            self._numbers[section] = {key: number for number, key in enumerate(order)}

    def number(self, item: tree.Item) -> int:
        numbered = _numbered(item)
        return self._numbers[numbered[0]][numbered[1]] if numbered else 0

    def sections(self) -> dict[str, list[object]]:
        return {section: [self._entries[section, key] for key in keys] for section, keys in self._numbers.items()}


class _Encoder:
    """Writes from the end to the start, so that the size of a body is known when its header is written."""

    def __init__(self, name: str, llvm: int, numbering: _Numbering, description: Description) -> None:
        self._name = name
        self._llvm = llvm
        self._numbering = numbering
        numeric = llvm >= versions.NUMERIC_TYPES
        self._type_numbers = (dict(description.type_numbers) or type_numbers(llvm)) if numeric else {}
        self._pools = Pools(self._type_numbers)
        self._pieces: list[bytes] = []
        self._size = 0
        self._encoded: dict[tree.Item, _Encoded] = {}
        self._nodes: dict[Hashable, bytes] = {}
        self._forms: dict[Op, list[Form]] = {}
        for form in versions.forms(llvm).values():
            self._forms.setdefault(form.implied.op, []).append(form)
        self._symbol_values: dict[str, int] = {}
        # Each of these is keyed by the distance from the end of the table.
        self._notes: dict[int, str] = {}
        self._finishes: dict[int, int] = {}
        self._overflow: dict[int, int] = {}

    def prepend(self, piece: bytes) -> None:
        self._pieces.append(piece)
        self._size += len(piece)

    def sequence(self, items: Sequence[Any]) -> None:
        for item in reversed(items):
            kind = type(item)
            if kind in _BRANCHES:
                self._branch(item)
            elif kind is tree.EmitNode:
                self._node(item)
            else:
                piece, overflow, note = self._encoded.get(item) or self._encode(item)
                self.prepend(piece)
                if note:
                    self._notes[self._size] = note
                for index, value in overflow:
                    self._overflow[self._size - index] = value
                if kind is tree.CompleteMatch:
                    self._finishes[self._size] = item.pattern

    def _node(self, node: tree.EmitNode) -> None:
        """Many nodes differ only in their instruction, which is the two bytes after the opcode."""
        flags = _flags(node)
        shape = (node.types, node.slots, flags, node.pattern is None)
        if shape not in self._nodes:
            op = Op.EMIT_NODE if node.pattern is None else Op.MORPH_NODE_TO
            step = Step(op, symbol=node.instruction, types=node.types, slots=node.slots, flags=flags)
            self._nodes[shape] = self._bytes(step, {})
        piece = self._nodes[shape]
        number = self._pools.number_of("instruction_pool", node.instruction)
        if number > 0xFFFF:
            raise IselError("the table cannot hold over 65,536 instructions", Location(self._name))
        self.prepend(piece[:1] + number.to_bytes(2, "little") + piece[3:])
        if node.pattern is not None:
            self._finishes[self._size] = node.pattern
        elif node.types:
            self._notes[self._size] = f"Results ={_slot_list(node.new_slot, len(node.types))}"
        if node.deactivation_symbol:
            self.prepend(self._bytes(Step(Op.CAPTURE_DEACTIVATION_SYMBOL), {}))

    def _branch(self, branch: _Branch) -> None:
        op = _BRANCHES[type(branch)]
        self.prepend(b"\0")
        for label, body in reversed(_bodies(branch)):
            end = self._size
            self.sequence(body)
            head = bytearray(variable(self._size - end))
            if label:
                case = Step(op, symbol=label, types=(label,))
                write_operands([versions.label_field(op, self._llvm)], case, head, self._number_of, {})
            self.prepend(bytes(head))
        self.prepend(bytes([self._pools.number_of("form_pool", branch.kind)]))

    def _encode(self, item: tree.Item) -> _Encoded:
        number = self._numbering.number(item)
        step = _step(item, number)
        if isinstance(item, tree.EmitInteger) and item.symbol and item.value >= 0:
            self._symbol_values[item.symbol] = item.value
        wide = (item.number if isinstance(item, tree.EmitRegister | tree.EmitCopyToReg) else number) > 255
        overflow: dict[int, int] = {}
        self._encoded[item] = self._bytes(step, overflow, wide), tuple(overflow.items()), _note(item)
        return self._encoded[item]

    def _bytes(self, step: Step, overflow: dict[int, int], wide: bool = False) -> bytes:
        form = next((form for form in self._forms.get(step.op, ()) if _holds(form, step, wide)), None)
        if form is None:
            raise IselError(f"the tables of LLVM {self._llvm} cannot hold {step.op.spelling}", Location(self._name))
        code = bytearray([self._pools.number_of("form_pool", form.key)])
        try:
            write_operands(form.fields, step, code, self._number_of, overflow)
        except (OverflowError, ValueError):
            cause = "over 255 operands, or a number over 65,535"
            raise IselError(f"{step.symbol or step.op.spelling} has {cause}", Location(self._name)) from None
        return bytes(code)

    def _number_of(self, pool: str, symbol: str) -> int:
        if pool == "type_pool" and self._type_numbers and symbol not in self._type_numbers:
            raise IselError(f"LLVM {self._llvm} has no number for the type {symbol}", Location(self._name))
        return self._pools.number_of(pool, symbol)

    def sections(self) -> dict[str, Any]:
        def offsets(by_distance: dict[int, Any]) -> list[int]:
            return [self._size - distance for distance in reversed(by_distance)]

        overflow = zip(offsets(self._overflow), reversed(self._overflow.values()), strict=True)
        return {
            LLVM_LAYOUT: b"".join(reversed(self._pieces)),
            "overflow": [number for pair in overflow for number in pair],
            "finish_offsets": offsets(self._finishes),
            "finish_patterns": list(reversed(self._finishes.values())),
            "note_offsets": offsets(self._notes),
            "note_texts": list(reversed(self._notes.values())),
            "valued_symbols": list(self._symbol_values),
            "values_of_symbols": list(self._symbol_values.values()),
            **self._pools.sections(),
        }


def _holds(form: Form, step: Step, wide: bool) -> bool:
    if form.wide and not wide:
        return False
    for attribute in _OPERANDS:
        fields = [operand for operand in form.fields if operand.attribute == attribute]
        value: Any = step[attribute]
        if not fields and value != form.implied[attribute]:
            return False
        if fields and is_list(fields[0]) and not fields[0].counted and len(value) != len(fields):
            return False
    return True


def _step(item: Any, number: int) -> Step:
    child = getattr(item, "child", None)
    child = CURRENT if child is None else child
    match item:
        case tree.Record():
            return Step(Op.RECORD, slots=(child,))
        case tree.MoveChild():
            return Step(Op.MOVE_CHILD, child=child)
        case tree.MoveSibling():
            return Step(Op.MOVE_SIBLING, child=child)
        case tree.CheckSame():
            return Step(Op.CHECK_SAME, child=child, slots=(item.slot,))
        case tree.CheckPatternPredicate():
            return Step(Op.CHECK_PATTERN_PREDICATE, value=number)
        case tree.CheckPredicate() if item.predicate.takes_operands:
            return Step(Op.CHECK_PREDICATE_WITH_OPERANDS, value=number, slots=item.slots)
        case tree.CheckPredicate():
            return Step(Op.CHECK_PREDICATE, value=number)
        case tree.CheckOpcode():
            return Step(Op.CHECK_OPCODE, symbol=item.opcode)
        case tree.CheckType():
            op = Op.CHECK_TYPE_RES if item.result else Op.CHECK_TYPE
            return Step(op, child=child, value=item.result, types=(item.type,))
        case tree.CheckInteger():
            return Step(Op.CHECK_INTEGER, child=child, value=item.value)
        case tree.CheckCondCode():
            return Step(Op.CHECK_COND_CODE, child=child, symbol=item.code)
        case tree.CheckValueType():
            return Step(Op.CHECK_VALUE_TYPE, types=(item.type,))
        case tree.CheckComplexPat():
            return Step(Op.CHECK_COMPLEX_PAT, value=number, slots=(item.slot,))
        case tree.CheckAndImm():
            return Step(Op.CHECK_AND_IMM, value=item.mask)
        case tree.CheckOrImm():
            return Step(Op.CHECK_OR_IMM, value=item.mask)
    return Step(_PLAIN[type(item)]) if type(item) in _PLAIN else _result_step(item, number)


def _result_step(item: Any, number: int) -> Step:
    match item:
        case tree.EmitInteger():
            return Step(Op.EMIT_INTEGER, value=0 if item.symbol else item.value, symbol=item.symbol, types=(item.type,))
        case tree.EmitRegister():
            return Step(Op.EMIT_REGISTER, symbol=item.register, types=(item.type,))
        case tree.EmitConvertToTarget():
            return Step(Op.EMIT_CONVERT_TO_TARGET, slots=(item.slot,))
        case tree.EmitMergeInputChains():
            return Step(Op.EMIT_MERGE_INPUT_CHAINS, slots=item.slots)
        case tree.EmitCopyToReg():
            return Step(Op.EMIT_COPY_TO_REG, symbol=item.register, slots=(item.slot,))
        case tree.EmitNodeXForm():
            return Step(Op.EMIT_NODE_XFORM, value=number, slots=(item.slot,))
    return Step(Op.COMPLETE_MATCH, slots=item.slots)


def _flags(node: tree.EmitNode) -> int:
    return (
        steps.CHAIN * node.has_chain
        | steps.GLUE_INPUT * node.glue_input
        | steps.GLUE_OUTPUT * node.glue_output
        | steps.MEMREFS * node.has_memrefs
        | (0 if node.fixed_operands is None else (node.fixed_operands + 1) << 4)
    )


def _slot_list(first: int, count: int) -> str:
    return "".join(f" #{slot}" for slot in range(first, first + count))


def _note(item: tree.Item) -> str:
    match item:
        case tree.Record():
            return f"#{item.slot} = {item.note}"
        case tree.CheckPredicate():
            return f"Predicate_{item.predicate.name}"
        case tree.CheckComplexPat():
            return f"{item.pattern.function}:${item.note}{_slot_list(item.first_result, item.pattern.operand_count)}"
        case tree.EmitNodeXForm():
            return item.transform.name
    return ""
