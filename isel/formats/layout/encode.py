"""Encode a matcher tree in LLVM's layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from typing import Any, TypeAlias

from isel.compiler.matcher import tree
from isel.formats.encoded import EncodedTable
from isel.formats.layout import versions
from isel.formats.layout.operand_lists import lay_out
from isel.formats.layout.type_numbers import type_numbers
from isel.formats.layout.writer import Writer
from isel.formats.pools import Pools
from isel.table import steps
from isel.table.description import Description
from isel.table.model import LLVM_LAYOUT, Header, Table, instruction_sections, intrinsic_sections
from isel.table.modes import is_by_mode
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


def encode(matcher: list[tree.Item], description: Description, llvm: int, name: str = "") -> Table:
    """The table that `llvm-tblgen` of that version writes for this tree."""
    name = name or description.target
    numbering = _Numbering(matcher, llvm)
    pools, operand_lists = _pools(matcher, description, llvm)
    encoder = _Encoder(Writer(name, llvm, pools), numbering)
    encoder.sequence(matcher or ([] if versions.closing(llvm) else [tree.Scope([])]))  # an array cannot be empty
    described = ("patterns", "pattern_predicates", "dropped", "operators", "registers", "register_classes", "features")
    sections = {
        "header": [Header(description.target, llvm)],
        "fragments": description.node_predicates,
        **{section: getattr(description, section) for section in (*described, "processors", "modes", "generated")},
        **intrinsic_sections(description.intrinsics),
        **instruction_sections(description.instructions),
        **numbering.sections(),
        **encoder.sections(),
        **pools.sections(),
        "operand_lists": operand_lists,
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


def _pools(matcher: list[tree.Item], description: Description, llvm: int) -> tuple[Pools, bytes]:
    """With what must be numbered before any item is written, and the operand lists."""
    numeric = llvm >= versions.NUMERIC_TYPES
    pools = Pools((dict(description.type_numbers) or type_numbers(llvm)) if numeric else {})
    if llvm < versions.OPERAND_LISTS:
        return pools, b""
    by_mode: Counter[str] = Counter()
    lists = []
    for item in _items(matcher):
        is_node = type(item) is tree.EmitNode
        types = item.types if is_node else (getattr(item, "type", ""),)
        if any(map(is_by_mode, types)):
            by_mode.update(types)
        if is_node:
            lists.append(item.slots)
    pools.assign("mode_pool", ((type, number) for number, (type, _) in enumerate(by_mode.most_common())))
    array, indexes = lay_out(lists)
    pools.assign("operand_lists", indexes.items())
    return pools, array


class _Encoder:
    """Turns items into steps for the writer, and notes where each lands."""

    def __init__(self, writer: Writer, numbering: _Numbering) -> None:
        self._writer = writer
        self._numbering = numbering
        self._encoded: dict[tree.Item, _Encoded] = {}
        self._symbol_values: dict[str, int] = {}
        # Each of these is keyed by the distance from the end of the table.
        self._notes: dict[int, str] = {}
        self._finishes: dict[int, int] = {}
        self._overflow: dict[int, int] = {}

    def sequence(self, items: Sequence[Any]) -> None:
        writer = self._writer
        for item in reversed(items):
            kind = type(item)
            if kind in _BRANCHES:
                writer.branch(_BRANCHES[kind], _bodies(item), self.sequence)
            elif kind is tree.EmitNode:
                self._node(item)
            else:
                piece, overflow, note = self._encoded.get(item) or self._encode(item)
                writer.prepend(piece)
                if note:
                    self._notes[writer.size] = note
                for index, value in overflow:
                    self._overflow[writer.size - index] = value
                if kind is tree.CompleteMatch:
                    self._finishes[writer.size] = item.pattern

    def _node(self, node: tree.EmitNode) -> None:
        writer, op = self._writer, Op.EMIT_NODE if node.pattern is None else Op.MORPH_NODE_TO
        writer.prepend(writer.node(op, node.instruction, node.types, node.slots, _flags(node)))
        if node.pattern is not None:
            self._finishes[writer.size] = node.pattern
        elif node.types:
            self._notes[writer.size] = f"Results ={_slot_list(node.new_slot, len(node.types))}"
        if node.deactivation_symbol:
            writer.prepend(writer.item(Step(Op.CAPTURE_DEACTIVATION_SYMBOL), {}))

    def _encode(self, item: tree.Item) -> _Encoded:
        number = self._numbering.number(item)
        step = _step(item, number)
        if isinstance(item, tree.EmitInteger) and item.symbol and item.value >= 0:
            self._symbol_values[item.symbol] = item.value
        wide = (item.number if isinstance(item, tree.EmitRegister | tree.EmitCopyToReg) else number) > 255
        overflow: dict[int, int] = {}
        self._encoded[item] = self._writer.item(step, overflow, wide), tuple(overflow.items()), _note(item)
        return self._encoded[item]

    def sections(self) -> dict[str, Any]:
        def offsets(by_distance: dict[int, Any]) -> list[int]:
            return [self._writer.size - distance for distance in reversed(by_distance)]

        overflow = zip(offsets(self._overflow), reversed(self._overflow.values()), strict=True)
        return {
            LLVM_LAYOUT: self._writer.code(),
            "overflow": [number for pair in overflow for number in pair],
            "finish_offsets": offsets(self._finishes),
            "finish_patterns": list(reversed(self._finishes.values())),
            "note_offsets": offsets(self._notes),
            "note_texts": list(reversed(self._notes.values())),
            "valued_symbols": list(self._symbol_values),
            "values_of_symbols": list(self._symbol_values.values()),
        }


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
